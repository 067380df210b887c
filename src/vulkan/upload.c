// Copies the packed scene to the device, and gives the world the addresses there.
#include "voxel/view.h"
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

// A page's ranges are all of it, for a copy that starts from nothing.
static bool upload_pages(VulkanStage *stage, const firn_volume *source, VoxelVolume *voxels, firn_error *error) {
    VoxelChanges changes;
    if (!volume_changes(source, &(VoxelCopy){}, &changes, error)) return false;
    VoxelPage *pages;
    VkDeviceAddress address;
    bool ok = ALLOCATE(pages, changes.page_count, error);
    for (const VoxelRange *range = changes.ranges.at; ok && range < changes.ranges.at + changes.ranges.count; range++)
        ok = UPLOAD(pages[range->page], range->data, range->size);
    ok = ok && UPLOAD(voxels->pages, pages, changes.page_count * sizeof *pages);
    free(pages);
    free(changes.ranges.at);
    return ok;
}

// Snapshots of one volume that are placed in a row share their pages.
static bool upload_volumes(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    size_t count = packed->volumes.count;
    Volume *volumes = memory_copy(packed->volumes.at, count, sizeof *volumes, error);
    VkDeviceAddress address;
    bool ok = volumes != nullptr;
    for (size_t i = 0; ok && i < count; i++) {
        VoxelVolume *voxels = &volumes[i].voxels;
        if (i > 0 && voxels->media.at == packed->volumes.at[i - 1].voxels.media.at) {
            voxels->pages = volumes[i - 1].voxels.pages;
        } else {
            ok = upload_pages(stage, packed->volume_sources.at[i], voxels, error);
        }
        ok = ok && UPLOAD(voxels->media, voxels->media.at, voxels->material_count * sizeof *voxels->media.at);
    }
    ok = ok && UPLOAD(stage->world.volumes, volumes, count * sizeof *volumes);
    free(volumes);
    return ok;
}

bool upload_scene(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    const Sky *sky = &packed->world.sky;
    World *copy = &stage->world;
    *copy = packed->world;
    VkDeviceAddress address;
#define UPLOAD_LIST(Element, name) UPLOAD(copy->name, packed->name.at, packed->name.count * sizeof(Element)) &&
    return PACKED_ARRAYS(UPLOAD_LIST) upload_textures(stage, error) && upload_volumes(stage, error) &&
           UPLOAD(copy->tables, pack_tables(), sizeof(Tables)) &&
           UPLOAD(copy->sky.radiance, sky->radiance.at, 3 * sizeof(float) * sky->size.x * sky->size.y) &&
           UPLOAD(copy->sky.odds, packed->sky_odds.at, packed->sky_odds.count * sizeof(float));
#undef UPLOAD_LIST
}

bool upload_view(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    VkDeviceAddress offsets;
    if (!gpu_arena_upload(&stage->film_memory, packed->filter_offsets, sizeof packed->filter_offsets, &offsets, error))
        return false;
    stage->world.camera = packed->world.camera;
    stage->world.settings = packed->world.settings;
    POINT_AT(stage->world.camera.filter_offsets, offsets);
    return gpu_upload(&stage->staging, &stage->uniforms[0], 0, &stage->world, sizeof stage->world, error) &&
           gpu_upload(&stage->staging, &stage->uniforms[1], 0, &stage->wave, sizeof stage->wave, error);
}
