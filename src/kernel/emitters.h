// The leaves of the light tree: lamps and glowing shapes. A point drawn on a shape is a Hit like any other, so its
// emission and its density come from the same code whether light sampling or a bounce found it.
#ifndef KERNEL_EMITTERS_H
#define KERNEL_EMITTERS_H

#include "kernel/face_clusters.h"
#include "kernel/material.h"

STRUCT(LightSample) {
    vec3 direction; // Toward the light.
    vec3 target;    // Where the shadow ray ends, unless the light is `distant`.
    vec3 radiance;  // For a light of no size, irradiance. Zero where no light was found.
    float pdf;      // For a light of no size, the odds of choosing it.
    bool distant;
    bool sized;          // A bounce can find it too.
    bool crosses_solids; // Its light is followed straight through smooth solid glass.
};

KERNEL LightSample light_none() {
    LightSample none = {vec3(0.0f, 1.0f, 0.0f), vec3(0.0f), vec3(0.0f), 1.0f, true, false, false};
    return none;
}

KERNEL Ray light_ray(LightSample light, vec3 origin) {
    vec3 offset = light.target - origin;
    return ray_make(origin, light.distant ? light.direction : normalize_or(offset, light.direction), 0.0f,
                    light.distant ? FAR : length(offset) * (1.0f - 2.0f * ROUNDING), false);
}

KERNEL LightSample lamp_sample(Lamp lamp, vec3 from) {
    vec3 offset = lamp.position.xyz - from;
    float squared = max(dot(offset, offset), 1e-30f);
    vec3 direction = offset * inversesqrt(squared);
    float cone = clamp(-dot(direction, lamp.direction.xyz) * lamp.cone_scale + lamp.cone_offset, 0.0f, 1.0f);
    float window = max(1.0f - square(squared * lamp.position.w), 0.0f);
    LightSample light = {
        direction, lamp.position.xyz, lamp.intensity.xyz * (cone * cone * window / squared), 1.0f, false, false, true};
    return light;
}

// The depth of the cone that the unit sphere fills, seen from a point at this squared distance. Zero from inside.
KERNEL float sphere_cone_depth(float squared) {
    return squared <= 1.0f ? 0.0f : 1.0f / (squared * (1.0f + sqrt(1.0f - 1.0f / squared)));
}

// Uniform over the directions in which the unit sphere is seen.
KERNEL vec3 sphere_visible_point(vec3 from, vec2 u) {
    float squared = dot(from, from);
    vec3 ray = uniform_cone(u, sphere_cone_depth(squared));
    vec2 aside = ray.xy * sqrt(squared);
    float depth = safe_sqrt(1.0f - dot(aside, aside));
    vec3 point = vec3(aside * ray.z - ray.xy * depth, dot(aside, ray.xy) + depth * ray.z);
    return out_of_frame(frame_around(normalize_or(from, vec3(0.0f, 1.0f, 0.0f))), point);
}

KERNEL EmitterPoint emitter_point(Emitter emitter, vec3 from, vec2 u) {
    if (is_sphere(emitter.instance)) {
        vec3 local = affine_point(world.instances.at[emitter.instance].to_object, from);
        return emitter_point_at(hit_make(emitter.instance, 0u, sphere_visible_point(local, u), 0.0f));
    }
    if (is_volume(emitter.instance)) return cluster_point(emitter.instance, world.clusters.at[emitter.index], from, u);
    return emitter_point_at(hit_make(emitter.instance, emitter.index, vec3(uniform_triangle(u), 0.0f), 0.0f));
}

// The density, over directions from `from`, with which emitter_point draws this point.
KERNEL float emitter_pdf(Emitter emitter, EmitterPoint point, Surface surface, vec3 from) {
    if (is_sphere(emitter.instance)) {
        vec3 local = affine_point(world.instances.at[emitter.instance].to_object, from);
        float depth = sphere_cone_depth(dot(local, local));
        return depth > 0.0f ? uniform_cone_pdf(depth) : 0.0f;
    }
    if (is_volume(emitter.instance)) surface.area *= 2.0f * CAST(float, cluster_size(world.clusters.at[emitter.index]));
    if (is_on_model(point.hit))
        surface.area = point.density > 0.0f ? surface.area / (point.density * square(MODEL_FACET_EDGE)) : 0.0f;
    vec3 offset = surface.position - from;
    float squared = dot(offset, offset);
    float facing = abs(dot(surface.normal, offset)) * inversesqrt(squared);
    return facing * surface.area > squared * 1e-30f ? squared / (facing * surface.area) : 0.0f;
}

KERNEL float emitter_pdf(Emitter emitter, Hit hit, Surface surface, vec3 from) {
    EmitterPoint point = emitter_point_at(hit);
    if (is_on_model(hit)) point.density = glow_density(hit, affine_point(instance_at(hit.instance).to_object, from));
    return emitter_pdf(emitter, point, surface, from);
}

// The emitter that a hit lies on, or NONE where light sampling leaves that part out.
KERNEL uint emitter_at(Hit hit) {
    uint first = instance_at(hit.instance).first_emitter;
    if (first == NONE) return NONE;
    if (is_sphere(hit.instance)) return hit.primitive == 0u ? first : NONE; // Only its near side is drawn.
    if (is_volume(hit.instance)) return cluster_emitter_at(hit);
    Geometry geometry = world.geometries.at[world.triangles.at[hit.primitive].w];
    uint rank = world.emitter_ranks.at[geometry.first_emitter + hit.primitive - geometry.first_triangle];
    return rank == NONE ? NONE : first + rank;
}

KERNEL LightSample emitter_sample(Emitter emitter, vec3 from, vec2 u) {
    if (emitter.instance == NONE) return lamp_sample(world.lamps.at[emitter.index], from);
    EmitterPoint point = emitter_point(emitter, from, u);
    if (HAS_MODELS && point.hit.instance == NONE) return light_none();
    Surface surface = surface_at(point.hit);
    float pdf = emitter_pdf(emitter, point, surface, from);
    if (!(pdf > 0.0f)) return light_none();

    Material material = world.materials.at[surface.material];
    vec3 offset = surface.position - from;
    vec3 direction = normalize(offset);
    vec3 radiance = surface_emission(surface, material, -direction) * material_coverage(material, surface.paint);
    surface.clearance += ROUNDING * length(offset); // The shadow ray's own rounding grows with its length.
    LightSample light = {direction, surface_exit(surface, -direction), radiance, pdf, false, true, false};
    return light;
}

#endif
