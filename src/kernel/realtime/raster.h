// First visibility by rasterising. The rasteriser only names each pixel's triangle, and the camera's ray then finds its
// hit on that (Burns and Hunt 2013, "The Visibility Buffer"), so all later steps are those of a traced frame.
#ifndef KERNEL_REALTIME_RASTER_H
#define KERNEL_REALTIME_RASTER_H

#include "kernel/realtime/state.h"
#include "kernel/triangle.h"

// A rasteriser needs a near plane. Where the camera has none, it is at this share of the scene's reach.
CONSTANT float NEAREST_SHARE = 1e-7f;

// Depth falls from 1 at the near plane to 0 at the far one, which suits floats.
KERNEL vec4 clip_position(vec3 position) {
    Camera camera = world.camera;
    vec3 seen = camera_space(camera, position);
    bool perspective = camera.projection == PROJECTION_PERSPECTIVE;
    float near = perspective ? max(camera.near, NEAREST_SHARE * realtime.reach) : camera.near;
    float far = min(camera.far, max(realtime.reach, 2.0f * near));
    float w = perspective ? -seen.z : 1.0f;
    vec2 screen = seen.xy / camera.half_extent * vec2(1.0f, -1.0f) - 2.0f * w * realtime.jitter / vec2(camera.size);
    return vec4(screen, vec2((far + seen.z) / (far - near) * (perspective ? near : 1.0f), w));
}

KERNEL vec3 corner_position(uint triangle, uint corner) {
    return vertex_position(world.vertices.at[world.triangles.at[triangle][corner]]);
}

// `name` is the triangle and the instance. A ray that just misses the triangle is taken to meet its edge.
KERNEL Hit raster_hit(Ray ray, uvec2 name) {
    if (name.y == NONE) return hit_none(ray.t_max);
    if (HAS_INSTANCES) ray = ray_into(world.instances.at[name.y].to_object, ray);
    vec3 a = corner_position(name.x, 0u) - ray.origin;
    vec3 b = corner_position(name.x, 1u) - ray.origin;
    vec3 c = corner_position(name.x, 2u) - ray.origin;
    vec3 weights = triangle_weights(shear_for(ray.direction, 1.0f / ray.direction), a, b, c);
    weights = sum3(weights) != 0.0f ? max(weights / sum3(weights), vec3(0.0f)) : vec3(1.0f);
    weights /= sum3(weights);
    float t = dot(a * weights.x + b * weights.y + c * weights.z, ray.direction) / dot(ray.direction, ray.direction);
    return hit_make(name.y, name.x, vec3(weights.yz, 0.0f), max(t, ray.t_min));
}

#endif
