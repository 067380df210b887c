// The volumes on the device. After the first upload, only the ranges that edits wrote follow.
#include "voxel/volume.h"
#include "vulkan/stage.h"

// A page starts with just the room that it needs, and moves to a whole page's when an edit makes it grow.
static bool grow_page(VulkanStage *stage, Slot *page, uint64_t size, firn_error *error) {
    if (size <= page->room) return true;
    Slot old = *page;
    page->room = old.room > 0 ? VOXEL_PAGE_WORDS * sizeof(uint32_t) : size;
    if (!gpu_arena_reserve(&stage->scene_memory, page->room, &page->range, error)) return false;
    if (old.room == 0) return true;
    if (!gpu_begin(stage->commands, error)) return false;
    gpu_copy(stage->commands, &old.range.block, &page->range.block,
             (VkBufferCopy){old.range.offset, page->range.offset, old.room});
    return true;
}

static bool upload_page_table(VulkanStage *stage, DeviceVoxels *device, const VoxelChanges *changes,
                              firn_error *error) {
    VoxelPage *table;
    bool ok = ALLOCATE(table, changes->page_count, error);
    for (uint32_t i = 0; ok && i < changes->page_count; i++) {
        uint64_t size = i + 1 < changes->page_count ? VOXEL_PAGE_WORDS * sizeof(uint32_t) : changes->last_page_bytes;
        ok = (i < device->pages.count || list_push(&device->pages, error, (Slot){})) &&
             grow_page(stage, &device->pages.at[i], size, error);
        if (ok) POINT_AT(table[i], slot_address(&device->pages.at[i]));
    }
    ok = ok && slot_upload(stage, &device->table, table, changes->page_count * sizeof *table, error);
    free(table);
    return ok;
}

static bool upload_pages(VulkanStage *stage, DeviceVoxels *device, const firn_volume *source, firn_error *error) {
    VoxelChanges changes;
    if (!volume_changes(source, &device->copy, &changes, error)) return false;
    bool ok = upload_page_table(stage, device, &changes, error);
    for (const VoxelRange *range = changes.ranges.at; ok && range < changes.ranges.at + changes.ranges.count; range++)
        ok = slot_patch(stage, &device->pages.at[range->page], range->offset, range->data, range->size, error);
    free(changes.ranges.at);
    return ok;
}

// Models never change, so they are uploaded once.
static bool upload_models(VulkanStage *stage, DeviceVoxels *device, const ModelSet *models, firn_error *error) {
    if (!models || device->models.present) return true;
    device->models = models->view;
    VkDeviceAddress address;
#define UPLOAD(Element, name)                                                                                          \
    gpu_arena_upload(&stage->scene_memory, models->name.at, models->name.count * sizeof(Element), &address, error) &&  \
        (POINT_AT(device->models.name, address), true) &&
    return MODEL_ARRAYS(UPLOAD) true;
#undef UPLOAD
}

// Snapshots of one volume that are placed in a row share their pages.
bool voxels_upload(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    size_t count = packed->volumes.count;
    Volume *volumes = memory_copy(packed->volumes.at, count, sizeof *volumes, error);
    bool ok = volumes && (stage->voxels || ALLOCATE(stage->voxels, count, error));
    for (size_t i = 0, owner = 0; ok && i < count; i++) {
        VoxelVolume *voxels = &volumes[i].voxels;
        if (voxels->media.at != packed->volumes.at[owner].voxels.media.at) owner = i;
        ok = (owner != i || upload_pages(stage, &stage->voxels[i], packed->volume_sources.at[i], error)) &&
             upload_models(stage, &stage->voxels[owner], packed->volume_sources.at[i]->store->models, error) &&
             slot_upload(stage, &stage->voxels[i].media, voxels->media.at,
                         voxels->material_count * sizeof *voxels->media.at, error);
        POINT_AT(voxels->pages, slot_address(&stage->voxels[owner].table));
        voxels->models = stage->voxels[owner].models;
        POINT_AT(voxels->media, slot_address(&stage->voxels[i].media));
    }
    ok = ok && slot_upload(stage, &stage->slots.volumes, volumes, count * sizeof *volumes, error);
    POINT_AT(stage->world.volumes, slot_address(&stage->slots.volumes));
    if (ok && count > 0) stage->world.lone_volume = volumes[0];
    free(volumes);
    return ok;
}

void voxels_free(VulkanStage *stage) {
    for (size_t i = 0; stage->voxels && i < stage->packed->volumes.count; i++) free(stage->voxels[i].pages.at);
    free(stage->voxels);
}
