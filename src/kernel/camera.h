// From a pixel to a ray.
#ifndef KERNEL_CAMERA_H
#define KERNEL_CAMERA_H

#include "kernel/ray.h"
#include "kernel/warps.h"
#include "kernel/world.h"

// Samples are spread as the pixel filter is, so each counts fully and for one pixel only (Ernst et al. 2006, "Filter
// Importance Sampling").
KERNEL float filter_offset(float u) {
    float place = u * CAST(float, FILTER_STEPS);
    uint i = CAST(uint, place);
    return mix(world.camera.filter_offsets.at[i], world.camera.filter_offsets.at[i + 1u], fract(place));
}

// The width of a pixel at a distance from the camera.
KERNEL float pixel_width(float span) {
    float height = world.camera.projection == PROJECTION_PANORAMA ? PI : 2.0f * world.camera.half_extent.y;
    return height / CAST(float, world.camera.picture_rows) *
           (world.camera.projection == PROJECTION_ORTHOGRAPHIC ? 1.0f : span);
}

// `point` is in pixels from the picture's top left corner.
KERNEL Ray camera_ray(vec2 point, vec2 u_lens) {
    Camera camera = world.camera;
    vec2 screen = (point / vec2(uvec2(camera.size.x, camera.picture_rows)) * 2.0f - 1.0f) * vec2(1.0f, -1.0f);
    vec3 origin = vec3(0.0f);
    vec3 direction = vec3(0.0f, 0.0f, -1.0f);
    if (camera.projection == PROJECTION_PERSPECTIVE) {
        direction.xy = screen * camera.half_extent;
    } else if (camera.projection == PROJECTION_ORTHOGRAPHIC) {
        origin.xy = screen * camera.half_extent;
    } else {
        vec2 around = unit_circle(0.5f * screen.x);
        vec2 up = unit_circle(0.25f * screen.y);
        direction = vec3(around.y * up.x, up.y, -around.x * up.x);
    }
    if (camera.lens_radius > 0.0f && camera.projection != PROJECTION_PANORAMA) {
        vec2 lens = uniform_disc(u_lens) * camera.lens_radius;
        origin.xy += lens;
        direction.xy -= lens / camera.focus_distance;
    }
    float slant = length(direction);
    return ray_make(affine_point(camera.to_world, origin), affine_vector(camera.to_world, direction / slant),
                    camera.near * slant, min(camera.far * slant, FAR), true);
}

// A position in the camera's own space, where it looks along -z.
KERNEL vec3 camera_space(Camera camera, vec3 position) {
    return affine_normal(camera.to_world, position - affine_origin(camera.to_world));
}

// The point, in pixels, at which a pinhole shows a position. What is behind it or far aside lies off the picture.
KERNEL vec2 camera_point(Camera camera, vec3 position) {
    vec3 seen = camera_space(camera, position);
    vec2 screen = seen.xy / camera.half_extent;
    if (camera.projection == PROJECTION_PERSPECTIVE) screen = seen.z < 0.0f ? screen / -seen.z : vec2(FAR);
    if (camera.projection == PROJECTION_PANORAMA)
        screen = vec2(atan(seen.x, -seen.z), 2.0f * atan(seen.y, length(seen.xz))) * (1.0f / PI);
    return (clamp(screen, vec2(-9.0f), vec2(9.0f)) * vec2(0.5f, -0.5f) + 0.5f) * vec2(camera.size);
}

#endif
