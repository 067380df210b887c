// All that the renderer asks of a device. The CPU and Vulkan each fill in one table.
#pragma once

#include "kernel/display.h"
#include "kernel/ray.h"
#include "pack/changes.h"

// A packed scene set up on a device, with a film. Each device's own struct starts with this one.
typedef struct Stage Stage;

typedef struct {
    const char *name;
    double seconds;
} PassTime;

enum { MOST_PASSES = 20 };

// While the host reads one screen, the device fills the other.
enum { SCREENS = 2 };

// What `show` made, in memory that is the stage's.
typedef struct {
    const uint32_t *pixels; // Null where it is not done yet.
    const MeterCell *cells;
} Shown;

typedef struct {
    // `packed` outlives the stage.
    Stage *(*create)(firn_device *device, Packed *packed, firn_error *error);
    void (*destroy)(Stage *stage);

    // Takes the parts of the packed scene that have changed. A restart follows.
    bool (*update)(Stage *stage, const Changes *changes, firn_error *error);
    // Takes the packed scene's view again, and clears the film. At most `most_samples` a pixel will follow.
    bool (*restart)(Stage *stage, uint32_t most_samples, firn_error *error);
    // Sets the list that batches and `measure` go by. It is the caller's, and stands until the next.
    bool (*choose_tiles)(Stage *stage, const uint32_t *tiles, uint32_t count, firn_error *error);
    // Adds at most `batch_paths` samples to the film, and may return before they are done. The rest wait for them.
    bool (*sample)(Stage *stage, Batch batch, firn_error *error);
    // Brings `rays` and `passes` up to date.
    bool (*finish)(Stage *stage, firn_error *error);
    // tile_noise, for each tile in the list.
    bool (*measure)(Stage *stage, float dark, vec2 *noise, firn_error *error);
    // Each pixel's means. `guides` may be null.
    bool (*read)(Stage *stage, vec4 *colors, Guide *guides, firn_error *error);
    // Copy the film's sums as they are, out of it and into it.
    bool (*store)(Stage *stage, PixelSum *sums, Guide *guides, firn_error *error);
    bool (*restore)(Stage *stage, const PixelSum *sums, const Guide *guides, firn_error *error);

    // In real-time mode, renders one frame from the packed scene's camera and settings as they stand, and may return
    // before it is done. It replaces what the film holds with one sample a pixel. The frames before it count too,
    // unless it is `fresh`, as it must be after any change to the scene or its lights, or the size or the settings have
    // changed.
    bool (*frame)(Stage *stage, bool fresh, firn_error *error);

    // Fills a screen from the film, and may return before that is done.
    bool (*show)(Stage *stage, uint32_t screen, Display display, firn_error *error);
    // Also brings `passes` and `device_bytes` up to date, as far as work has finished.
    bool (*shown)(Stage *stage, uint32_t screen, bool wait, Shown *shown, firn_error *error);
    bool (*pick)(Stage *stage, const Ray *ray, Hit *hit, firn_error *error);
    // As firn_session_reload_shaders. Null where the device has no shaders.
    bool (*reload)(Stage *stage, const char *folder, bool *changed, firn_error *error);

    // The closest hit of each ray, for tests and benchmarks. `seconds` is the time of traversal alone.
    bool (*trace)(Stage *stage, const Ray *rays, Hit *hits, uint32_t count, double *seconds, firn_error *error);

    void (*close)(firn_device *device);
} DeviceCalls;

// Each device's own struct starts with this one.
struct firn_device {
    const DeviceCalls *calls;
    char name[256];
    uint64_t memory; // What a GPU has for firn, in bytes. 0 on the CPU.
};

struct Stage {
    const DeviceCalls *calls;
    const char *tracer;
    uint32_t batch_paths; // The size of batch that suits the device now: a tile's pixels or more.
    double batch_seconds; // If above 0, no batch should take longer.
    uint64_t rays;
    uint64_t uploaded_bytes;
    uint64_t scene_bytes, device_bytes; // On a GPU: the scene with its trees, and the most held at once.
    double compile_seconds;
    // A GPU's `trace` first runs the rays for this many seconds without a pause, to raise its clocks.
    double trace_warming;
    PassTime passes[MOST_PASSES]; // Where the device times them.
};

// Sizes the next batches by how long one took. They grow quickly, but never far past what has been timed.
static inline void stage_time_batch(Stage *stage, uint32_t paths, double seconds, double wanted_seconds,
                                    uint32_t most) {
    if (stage->batch_seconds > 0) wanted_seconds = fmin(wanted_seconds, stage->batch_seconds);
    double fitting = paths * fmin(wanted_seconds / seconds, 8);
    if (seconds < wanted_seconds) fitting = fmax(fitting, stage->batch_paths);
    stage->batch_paths = (uint32_t)fmax(fmin(fitting, most), TILE_PIXELS);
}

static inline uint32_t batch_size(Batch batch) { return batch.tile_count * batch.sample_count * TILE_PIXELS; }
