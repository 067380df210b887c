// A scene on a Vulkan device. Its parts, in the order that they come into play:
//
//   upload.c      the packed arrays, in device-local memory
//   voxels.c      the volumes' pages, and edits to them
//   structures.c  acceleration structures, for the tracers that use the device's own ray tracing
//   passes.c      a pipeline for each pass, specialised to the scene; shelf.c keeps them for the next
//   film.c        the film and the wavefront's queues; reading the picture back
//   waves.c       the commands for a batch, in either schedule
//   frame.c       the commands for a real-time frame
//   raster.c      its first visibility, where that is rasterised
//   screens.c     a session's frames and picks
#pragma once

#include "kernel/wavefront.h"
#include "pack/realtime.h"
#include "voxel/view.h"
#include "vulkan/rhi/gpu_graphics.h"
#include "vulkan/rhi/gpu_ray_pipeline.h"
#include "vulkan/rhi/gpu_top_level.h"
#include "vulkan/vulkan_device.h"

// Those before PASS_MEASURE are timed.
typedef enum {
    PASS_GENERATE,
    PASS_TRACE,
    PASS_SHADE,
    PASS_SHADOW,
    PASS_GLAZED,
    PASS_ACCUMULATE,
    PASS_LOOP,
    PASS_RASTER, // From here on, real-time mode's.
    PASS_IDENTIFY,
    PASS_CAMERA,
    PASS_GBUFFER,
    PASS_OCCLUSION,
    PASS_LIGHTS,
    PASS_REQUEUE,
    PASS_HISTORY,
    PASS_FILTER,
    PASS_COMPOSE,
    PASS_ANTIALIAS,
    PASS_MEASURE,
    PASS_RESOLVE,
    PASS_DISPLAY,
    PASS_PICK,
    PASS_COUNT
} PassName;

// A bit for each PassName.
typedef uint32_t PassSet;

// The film's and the wavefront's arrays that the host reads, writes or launches from.
typedef struct {
    GpuRange sums, guides, tiles, ray_counts, queues, origins, directions, hit_points, hit_names;
} FilmRanges;

// The place of an array that may change, in the scene's memory.
typedef struct {
    GpuRange range;
    uint64_t room; // Bytes.
} Slot;

typedef struct {
    VoxelCopy copy;
    List(Slot) pages;
    Slot table, media;
    VoxelModels models; // With the device's addresses.
} DeviceVoxels;

typedef struct {
    uint64_t pixels, tiles, paths, queues;
} FilmRoom;

typedef struct {
    Stage base;
    VulkanDevice *device;
    GpuContext *context;
    GpuCommands *commands;
    GpuStaging staging;
    Packed *packed;
    firn_tracer tracer;
    firn_schedule schedule;

    World world; // With the device's addresses.
    GpuBuffer uniforms[GPU_UNIFORM_BINDINGS];
    GpuArena scene_memory;
    struct {
#define DECLARE(Element, name) Slot name;
        PACKED_ARRAYS(DECLARE)
#undef DECLARE
        Slot sky_radiance, sky_odds, filter_offsets;
    } slots;
    DeviceVoxels *voxels;                        // For each volume.
    GpuBottomLevels bottom_levels, shape_levels; // Of rigid meshes; of spheres, volumes and deforming meshes.
    GpuTopLevel top_level;
    Pass passes[PASS_COUNT];
    uint32_t features[FEATURE_COUNT]; // That the passes were made for.
    bool passes_suspect;              // One has failed, or the shaders have changed: no other stage may have them.

    Wavefront wave; // Likewise.
    GpuArena film_memory;
    FilmRanges ranges;
    FilmRoom room; // What the film's memory was reserved for.
    uint32_t tile_count, rounds;
    struct {
        GpuTicket ticket;
        uint32_t paths;
    } waves[GPU_SUBMISSIONS + 1]; // The latest, by their tickets.

    Frames frames;
    GpuArena frame_memory;
    GpuRange blurred_sky;
    GpuTarget target;
    GpuBuffer raster_names;

    struct {
        GpuBuffer buffer;
        GpuTicket ticket;
    } screens[SCREENS];
    GpuBuffer picked;
} VulkanStage;

extern const DeviceCalls VULKAN_CALLS;
void stage_drop_spare(VulkanDevice *device);

// Sets a kernel's ARRAY to an address on the device.
#define POINT_AT(array, address) ((array).at = (typeof((array).at))(uintptr_t)(address))

[[nodiscard]] static inline bool range_upload(VulkanStage *stage, GpuRange to, const void *data, size_t size,
                                              firn_error *error) {
    return gpu_upload(&stage->staging, &to.block, to.offset, data, size, error);
}

[[nodiscard]] static inline bool range_download(VulkanStage *stage, GpuRange from, void *data, size_t size,
                                                firn_error *error) {
    return gpu_download(&stage->staging, &from.block, from.offset, data, size, error);
}

static inline VkDeviceAddress slot_address(const Slot *slot) { return slot->range.block.address + slot->range.offset; }
// Replaces a slot's array, and moves the slot if it has too little room.
[[nodiscard]] bool slot_upload(VulkanStage *stage, Slot *slot, const void *data, size_t size, firn_error *error);
// Replaces some bytes within a slot's room.
[[nodiscard]] bool slot_patch(VulkanStage *stage, const Slot *slot, uint64_t offset, const void *data, size_t size,
                              firn_error *error);

[[nodiscard]] bool upload_scene(VulkanStage *stage, firn_error *error);
[[nodiscard]] bool upload_changes(VulkanStage *stage, const Changes *changes, firn_error *error);
// The camera and the settings, with `world` and `wave` as they stand.
[[nodiscard]] bool upload_view(VulkanStage *stage, firn_error *error);

[[nodiscard]] bool voxels_upload(VulkanStage *stage, firn_error *error);
void voxels_free(VulkanStage *stage);

[[nodiscard]] bool structures_build(VulkanStage *stage, firn_error *error);
// Builds `shape_levels` and the top level, in place of any that there are.
[[nodiscard]] bool structures_place(VulkanStage *stage, firn_error *error);

// Those that the packed scene's mode, as it stands, runs.
PassSet passes_for_mode(const VulkanStage *stage);
// Compiles those that are not there yet.
[[nodiscard]] bool passes_require(VulkanStage *stage, PassSet wanted, firn_error *error);
// Compiles the mode's anew, for other features or shaders, and drops the rest. After a failure they are as they were.
[[nodiscard]] bool passes_replace(VulkanStage *stage, firn_error *error);
// Leaves them on the device's shelf.
void passes_release(VulkanStage *stage);
const char *pass_label(PassName name);
// Follows a pass, whose time then counts for `name`.
void pass_end(VulkanStage *stage, PassName name);
// Runs a pass with a thread for each of `count` items, or for each item of a queue.
void pass_run(VulkanStage *stage, PassName name, const Launch *launch, uint32_t count);
void pass_run_queue(VulkanStage *stage, PassName name, const Launch *launch, uint32_t kind);

bool raster_is_chosen(const VulkanStage *stage);
[[nodiscard]] bool raster_prepare(VulkanStage *stage, firn_error *error);
// Leaves each pixel's triangle and instance in `raster_names`.
void raster_record(VulkanStage *stage);
void raster_destroy(VulkanStage *stage);

void waves_report_times(VulkanStage *stage);
void screens_destroy(VulkanStage *stage);

// As in DeviceCalls.
[[nodiscard]] bool screens_show(Stage *base, uint32_t index, Display display, firn_error *error);
[[nodiscard]] bool screens_shown(Stage *base, uint32_t index, bool wait, Shown *shown, firn_error *error);
[[nodiscard]] bool screens_pick(Stage *base, const Ray *ray, Hit *hit, firn_error *error);
[[nodiscard]] bool film_restart(Stage *base, uint32_t most_samples, firn_error *error);
[[nodiscard]] bool film_choose_tiles(Stage *base, const uint32_t *tiles, uint32_t count, firn_error *error);
[[nodiscard]] bool film_measure(Stage *base, float dark, vec2 *noise, firn_error *error);
[[nodiscard]] bool film_read(Stage *base, vec4 *colors, Guide *guides, firn_error *error);
[[nodiscard]] bool film_store(Stage *base, PixelSum *sums, Guide *guides, firn_error *error);
[[nodiscard]] bool film_restore(Stage *base, const PixelSum *sums, const Guide *guides, firn_error *error);
[[nodiscard]] bool frame_render(Stage *base, bool fresh, firn_error *error);
[[nodiscard]] bool waves_sample(Stage *base, Batch batch, firn_error *error);
[[nodiscard]] bool waves_finish(Stage *base, firn_error *error);
[[nodiscard]] bool waves_trace(Stage *base, const Ray *rays, Hit *hits, uint32_t count, double *seconds,
                               firn_error *error);
