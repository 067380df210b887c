#include "support/bounced_rays.h"

#include "kernel/camera.h"
#include "kernel/surface.h"

uint32_t camera_rays(const Shot *shot, Ray *rays) {
    world = shot->packed->world;
    uvec2 grid = (world.camera.size + TILE_SIDE - 1) / TILE_SIDE;
    uint32_t count = 0;
    for (uint32_t tile = 0; tile < grid.x * grid.y; tile++)
        for (uint32_t i = 0; i < TILE_PIXELS; i++) {
            uvec2 pixel = tile_pixel(tile % grid.x | tile / grid.x << 16, i);
            if (in_picture(pixel)) rays[count++] = camera_ray(vec2(pixel) + vec2(0.47f, 0.55f), vec2(0.0f));
        }
    return count;
}

uint32_t bounce_rays(const Shot *shot, Ray *rays, const Hit *hits, uint32_t count) {
    world = shot->packed->world;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (hits[i].instance == NONE) continue;
        Surface surface = surface_at(hits[i]);
        vec3 facing = dot(surface.normal, rays[i].direction) < 0 ? surface.normal : -surface.normal;
        vec2 u = vec2(uvec2(hash(rays[i].seed), hash(~rays[i].seed)) >> 8) * 0x1p-24f;
        vec3 direction = out_of_frame(frame_around(facing), cosine_hemisphere(u));
        rays[kept++] = ray_make(surface_exit(surface, facing), direction, 0, FAR, false);
    }
    return kept;
}
