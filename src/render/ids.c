// An id must not be a blend, so it comes from one ray through the middle of the pixel and of the lens. The CPU traces
// those, which leaves the film alone and gives the same ids whatever the device and the mode.
#include "render/ids.h"

#include "cpu/cpu_device.h"
#include "kernel/camera.h"
#include "kernel/surface.h"

enum { RUN_RAYS = 1 << 16 };

static uint32_t object_of(const Packed *packed, Hit hit) {
    uint32_t object = packed->instance_objects.at[hit.instance];
    return object > 0 ? object : packed->geometry_objects.at[packed->triangles.at[hit.primitive].w];
}

static bool trace_pixels(Stage *stage, const Packed *packed, float *ids, firn_error *error) {
    uvec2 size = packed->world.camera.size;
    Ray *rays;
    Hit *hits = nullptr;
    bool ok = ALLOCATE(rays, RUN_RAYS, error) && ALLOCATE(hits, RUN_RAYS, error);
    world = packed->world;
    for (uint32_t first = 0; ok && first < size.x * size.y; first += RUN_RAYS) {
        uint32_t count = min(size.x * size.y - first, CAST(uint, RUN_RAYS));
        for (uint32_t i = 0; i < count; i++)
            rays[i] = camera_ray(vec2(uvec2((first + i) % size.x, (first + i) / size.x)) + 0.5f, vec2(0.0f));
        ok = stage->calls->trace(stage, rays, hits, count, &(double){}, error);
        for (uint32_t i = 0; ok && i < count; i++) {
            uint32_t object = hits[i].instance == NONE ? 0 : object_of(packed, hits[i]);
            float *pixel = &ids[(size_t)(first + i) * ID_FLOATS];
            pixel[ID_OBJECT] = (float)object;
            pixel[ID_MATERIAL] = object > 0 ? (float)(surface_at(hits[i]).material + 1) : 0;
        }
    }
    free(rays);
    free(hits);
    return ok;
}

static bool trace_on_cpu(Packed *packed, float *ids, firn_error *error) {
    firn_device *device = cpu_device_open(error);
    Stage *stage = device ? device->calls->create(device, packed, error) : nullptr;
    bool ok = stage && trace_pixels(stage, packed, ids, error);
    if (stage) stage->calls->destroy(stage);
    firn_device_close(device);
    return ok;
}

float *ids_trace(Stage *stage, Packed *packed, firn_error *error) {
    uvec2 size = packed->world.camera.size;
    float *ids;
    if (ALLOCATE(ids, (size_t)size.x * size.y * ID_FLOATS, error) &&
        (stage_is_on_cpu(stage) ? trace_pixels(stage, packed, ids, error) : trace_on_cpu(packed, ids, error)))
        return ids;
    free(ids);
    return nullptr;
}
