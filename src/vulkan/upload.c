// Copies the packed scene to the device, and gives the world the addresses there. Later, what has changed.
#include "vulkan/stage.h"

#define UPLOAD(array, data, size)                                                                                      \
    (gpu_arena_upload(&stage->scene_memory, (data), (size), &address, error) && (POINT_AT(array, address), true))

// An array that is the same as the last one is not uploaded again.
typedef struct {
    const uint32_t *source;
    VkDeviceAddress address;
} LastTexels;

static bool upload_once(VulkanStage *stage, Uints *texels, size_t count, LastTexels *last, firn_error *error) {
    if (!texels->at) return true;
    bool ok = texels->at == last->source ||
              gpu_arena_upload(&stage->scene_memory, texels->at, count * sizeof *texels->at, &last->address, error);
    last->source = texels->at;
    POINT_AT(*texels, last->address);
    return ok;
}

static bool upload_texels(VulkanStage *stage, Texture *textures, size_t count, firn_error *error) {
    Texture **sorted = textures_by_image(textures, count, error);
    LastTexels image = {}, mips = {};
    bool ok = sorted != nullptr;
    for (size_t i = 0; ok && i < count; i++)
        ok = upload_once(stage, &sorted[i]->texels, (size_t)sorted[i]->size.x * sorted[i]->size.y, &image, error) &&
             upload_once(stage, &sorted[i]->mips, texture_mip_texels(*sorted[i]), &mips, error);
    free(sorted);
    return ok;
}

static bool upload_textures(VulkanStage *stage, firn_error *error) {
    size_t count = stage->packed->textures.count;
    Texture *textures = memory_copy(stage->packed->textures.at, count, sizeof *textures, error);
    VkDeviceAddress address;
    bool ok = textures && upload_texels(stage, textures, count, error) &&
              UPLOAD(stage->world.textures, textures, count * sizeof *textures);
    free(textures);
    return ok;
}

#define UPLOAD_SLOT(array, slot, data, size)                                                                           \
    (slot_upload(stage, &stage->slots.slot, (data), (size), error) &&                                                  \
     (POINT_AT(stage->world.array, slot_address(&stage->slots.slot)), true))
#define UPLOAD_LIST(name) UPLOAD_SLOT(name, name, packed->name.at, packed->name.count * sizeof *packed->name.at)
#define PATCH_LIST(name, first, count)                                                                                 \
    slot_patch(stage, &stage->slots.name, (first) * sizeof *packed->name.at, &packed->name.at[first],                  \
               (count) * sizeof *packed->name.at, error)

bool slot_patch(VulkanStage *stage, const Slot *slot, uint64_t offset, const void *data, size_t size,
                firn_error *error) {
    stage->base.uploaded_bytes += size;
    return size == 0 || gpu_upload(&stage->staging, &slot->range.block, slot->range.offset + offset, data, size, error);
}

// The room that a slot leaves is lost, so one that grows takes enough to do that seldom.
bool slot_upload(VulkanStage *stage, Slot *slot, const void *data, size_t size, firn_error *error) {
    if (slot->range.block.handle && size <= slot->room) return slot_patch(stage, slot, 0, data, size, error);
    slot->room = slot->range.block.handle ? size + size / 2 : size;
    stage->base.uploaded_bytes += size;
    return gpu_arena_reserve(&stage->scene_memory, slot->room, &slot->range, error) &&
           gpu_upload_fresh(&stage->staging, &slot->range.block, slot->range.offset, data, size, error);
}

static bool upload_sky(VulkanStage *stage, bool new_map, firn_error *error) {
    const Packed *packed = stage->packed;
    const Sky *sky = &packed->world.sky;
    Sky before = stage->world.sky;
    stage->world.sky = *sky;
    stage->world.sky.radiance = before.radiance;
    stage->world.sky.odds = before.odds;
    return !new_map ||
           (UPLOAD_SLOT(sky.radiance, sky_radiance, sky->radiance.at, 3 * sizeof(float) * sky->size.x * sky->size.y) &&
            UPLOAD_SLOT(sky.odds, sky_odds, packed->sky_odds.at, packed->sky_odds.count * sizeof(float)));
}

static void copy_lone_instance(VulkanStage *stage) {
    if (!stage->packed->features[FEATURE_BVH]) stage->world.lone_instance = stage->packed->instances.at[LONE_INSTANCE];
}

bool upload_scene(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    stage->world = packed->world;
    copy_lone_instance(stage);
    VkDeviceAddress address;
#define UPLOAD_EACH(Element, name) UPLOAD_LIST(name) &&
    return PACKED_ARRAYS(UPLOAD_EACH) upload_textures(stage, error) && voxels_upload(stage, error) &&
           UPLOAD(stage->world.tables, pack_tables(), sizeof(Tables)) && upload_sky(stage, true, error);
#undef UPLOAD_EACH
}

static bool upload_emitters(VulkanStage *stage, Range instances, firn_error *error) {
    const Packed *packed = stage->packed;
    stage->world.emitter_count = packed->world.emitter_count;
    stage->world.cluster_table_size = packed->world.cluster_table_size;
    return UPLOAD_LIST(lamps) && UPLOAD_LIST(emitters) && UPLOAD_LIST(emitter_ranks) && UPLOAD_LIST(light_nodes) &&
           UPLOAD_LIST(clusters) && UPLOAD_LIST(cluster_table) &&
           PATCH_LIST(instances, instances.first, instances.count);
}

// A list that has outgrown its slot goes whole.
#define UPLOAD_TAIL(name, first)                                                                                       \
    (packed->name.count * sizeof *packed->name.at > stage->slots.name.room                                             \
         ? UPLOAD_LIST(name)                                                                                           \
         : PATCH_LIST(name, first, packed->name.count - (first)))

// The meshes' roots follow node 0.
static bool upload_bvh_top(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    return UPLOAD_TAIL(bvh_nodes, packed->top.first_node) && PATCH_LIST(bvh_nodes, 0, 1) &&
           PATCH_LIST(bvh_nodes, 1 + packed_first_deformed(packed), packed->posed.deformed.count) &&
           UPLOAD_TAIL(bvh_triangles, packed->top.first_triangle);
}

static bool upload_pose(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    if (!PATCH_LIST(instances, packed->posed.instances.first, packed->posed.instances.count)) return false;
    if (packed->posed.deformed.count == 0) return true;
    const PackedMesh *first = &packed->meshes.at[packed_first_deformed(packed)];
    return UPLOAD_TAIL(vertices, packed->posed.first_vertex) && UPLOAD_TAIL(extras, packed->posed.first_extra) &&
           UPLOAD_TAIL(triangles, first->triangles.first) && UPLOAD_TAIL(geometries, first->geometries.first);
}

bool upload_changes(VulkanStage *stage, const Changes *changes, firn_error *error) {
    const Packed *packed = stage->packed;
    stage->world.sun_count = packed->world.sun_count;
    copy_lone_instance(stage);
    return (!changes->materials || UPLOAD_LIST(materials)) &&
           (!(changes->materials || changes->emitters) || UPLOAD_LIST(geometries)) &&
           (!(changes->materials || changes->voxels) || voxels_upload(stage, error)) &&
           (!changes->pose || upload_pose(stage, error)) &&
           (!changes->boxes || stage->tracer != FIRN_TRACER_BVH || upload_bvh_top(stage, error)) &&
           (!changes->suns || (UPLOAD_LIST(suns) && upload_sky(stage, changes->sky_map, error))) &&
           (!changes->emitters || upload_emitters(stage, changes->instances, error));
}

bool upload_view(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    stage->world.camera = packed->world.camera;
    stage->world.settings = packed->world.settings;
    stage->world.has_lamps = packed->world.has_lamps;
    stage->world.sky.rotation = packed->world.sky.rotation;
    return UPLOAD_SLOT(camera.filter_offsets, filter_offsets, packed->filter_offsets, sizeof packed->filter_offsets) &&
           gpu_upload(&stage->staging, &stage->uniforms[0], 0, &stage->world, sizeof stage->world, error) &&
           gpu_upload(&stage->staging, &stage->uniforms[1], 0, &stage->wave, sizeof stage->wave, error);
}
