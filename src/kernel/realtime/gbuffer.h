// From the camera's ray to the G-buffer. The ray goes on through glass and off mirrors, and the first other surface
// takes the pixel, so that what is seen in them has shadows and occlusion too.
#ifndef KERNEL_REALTIME_GBUFFER_H
#define KERNEL_REALTIME_GBUFFER_H

#include "kernel/realtime/environment.h"
#include "kernel/realtime/rays.h"

// The distance of the environment, for reprojection. Its square is still a float.
CONSTANT float SKY_DISTANCE = 1e17f;
// A sampled light sees no narrower lobe than this, since the denoiser could not tell its highlight from noise.
CONSTANT float LEAST_SAMPLED_ALPHA = 0.1f;
// A black surface asks for this share of a key light, so that visibility is known there too.
CONSTANT float LEAST_KEY_SHARE = 1e-6f;

KERNEL Path gbuffer_start(uvec2 pixel) {
    Path path = {frame_ray(pixel), vec3(1.0f), 0.0f, vec3(0.0f), NONE, 0u, 0u, 0u, true};
    return path;
}

// The environment's radiance is denser in a medium, as the throughput expects of what it finds there.
KERNEL vec3 environment_throughput(Path path) {
    return HAS_GLASS ? path.throughput * square(medium_ior(path.medium)) : path.throughput;
}

// Sampled light is filtered without the surface's colour, which keeps textures sharp.
KERNEL vec3 sampled_tint(uint pixel) { return max(realtime.guides.at[pixel].albedo.xyz, vec3(0.01f)); }

// How far a shadow ray must start behind the pixel's place to reach a light that shines through. Zero where none does.
KERNEL float stop_depth(Stop stop) { return stop.bsdf.translucent_odds > 0.0f ? 2.0f * stop.surface.clearance : 0.0f; }

KERNEL void light_by_keys(uint pixel, Stop stop, vec3 position, vec3 throughput) {
    Bsdf bsdf = stop.bsdf;
    float through = stop_depth(stop);
    for (uint key = 0u; key < key_count(); key++) {
        LightSample light = key_light(key, position);
        vec3 local = into_frame(bsdf.frame, light.direction);
        vec3 response = vec3(0.0f);
        if (local.z > 0.0f || through > 0.0f)
            response = max(throughput * bsdf_evaluate(bsdf, local).value, vec3(LEAST_KEY_SHARE * abs(local.z)));
        realtime.key_lights[key].at[pixel] = vec4(response * light.radiance, through);
    }
    if (key_count() > 0u) realtime.arrived[ARRIVED_KEYS].at[pixel] = vec4(0.0f);
}

// The light's ambient share arrives at once, and the rest along the ray.
KERNEL Shadow light_by_sample(uint pixel, Stop stop, vec3 throughput, Randoms u) {
    Receiver receiver = stop_receiver(stop);
    vec2 u_point = vec2(u.x.y, u.y.y);
    LightSample light = other_light(receiver, u_point, u.y.z);
    stop.bsdf.gloss.alpha = max(stop.bsdf.gloss.alpha, vec2(LEAST_SAMPLED_ALPHA));
    stop.bsdf.coat.alpha = max(stop.bsdf.coat.alpha, vec2(LEAST_SAMPLED_ALPHA));
    vec3 response = bsdf_evaluate(stop.bsdf, into_frame(stop.bsdf.frame, light.direction)).value;
    vec3 radiance = throughput * response * light.radiance / (light.pdf * sampled_tint(pixel));
    if (!is_finite(sum3(radiance))) radiance = vec3(0.0f);
    realtime.arrived[ARRIVED_SAMPLED].at[pixel] = vec4(radiance * realtime.settings.ambient, 0.0f);
    return shadow_toward(light_softened(light, receiver.position, u_point), receiver.position, stop.facing,
                         stop_depth(stop), radiance * (1.0f - realtime.settings.ambient));
}

KERNEL void gbuffer_settle(uint pixel, Path path, Stop stop, Look look) {
    Surface surface = stop.surface;
    Place place = {surface_exit(surface, stop.facing),
                   dot(surface.normal, stop.facing) > 0.0f ? surface.smooth_normal : -surface.smooth_normal};
    realtime.places.at[pixel] = place_pack(place);
    realtime.guides.at[pixel].albedo.xyz = min(path.throughput * stop.bsdf.albedo, vec3(1.0f));
    realtime.guides.at[pixel].normal.xyz = stop.bsdf.frame.z;
    vec3 sky_light = environment_throughput(path) * environment_light(stop.bsdf, look, -path.ray.direction);
    realtime.sky_light.at[pixel] = uvec4(floatBitsToUint(sky_light), pack_direction(stop.facing));
    if (realtime.occludes != 0u) realtime.arrived[ARRIVED_SKY].at[pixel] = vec4(0.0f);
    light_by_keys(pixel, stop, place.position, path.throughput);
}

// Sends the path on, and returns the light that glass reflects, which is the environment's.
KERNEL vec3 gbuffer_follow(INOUT(Path, path), Stop stop, Look look, vec2 u) {
    Bsdf bsdf = stop.bsdf;
    BsdfSample drawn = {scatter_make(SCATTER_MIRRORED, mirrored(bsdf.view), bsdf.albedo), false};
    vec3 reflected = vec3(0.0f);
    if (HAS_GLASS && look.transmission > 0.0f) {
        drawn.scatter.direction = glass_sample(bsdf.glass, bsdf.view, u, BELOW_ONE).direction;
        drawn.scatter.weight = vec3(1.0f);
        drawn.transmits = drawn.scatter.direction.z < 0.0f;
    }
    if (drawn.transmits) {
        vec3 fresnel = glass_fresnel(bsdf.glass, bsdf.view.z);
        drawn.scatter.weight = glass_passes(bsdf.glass, fresnel);
        reflected = environment_throughput(path[0]) * fresnel *
                    environment_reflection(bsdf.frame.z, -path[0].ray.direction, look.roughness);
    }
    path[0].throughput *= drawn.scatter.weight;
    path[0].flags = PATH_SUN_COUNTED;                                     // Its tiny disc would sparkle.
    bool culls = path[0].ray.culls && drawn.transmits && bsdf.glass.thin; // Beyond a pane it is still the camera's ray.
    path_bounce(path, stop, drawn);
    path[0].ray.culls = culls;
    return reflected;
}

// A material that is partly glass is, by chance, all glass or none in each frame.
KERNEL Look look_decided(Look look, float u) {
    float glass = HAS_GLASS ? look.transmission * (1.0f - look.metallic) : 0.0f;
    look.transmission = u < glass ? 1.0f : 0.0f;
    look.metallic = u < glass ? 0.0f : min(look.metallic / (1.0f - glass), 1.0f);
    return look;
}

KERNEL bool is_mirror(float metallic, float roughness) { return metallic > 0.9f && roughness <= MIRROR_ROUGHNESS; }

// Adds to what the surfaces before have left.
KERNEL void gbuffer_add(uint pixel, bool first, vec3 radiance, float span) {
    vec4 before = first ? vec4(0.0f) : realtime.radiance.at[pixel];
    realtime.radiance.at[pixel] = before + vec4(radiance, span);
}

// Fog and clouds veil what lies beyond with the environment's light and the suns', and have no shadows in them.
KERNEL vec3 gbuffer_veil(INOUT(Path, path), Hit hit) {
    if (!anything_scatters()) return vec3(0.0f);
    Ray ray = path[0].ray;
    ray.t_max = hit.t;
    float depth = fog_depth(ray) + medium_scattering(path_medium(path[0], hit)) * (hit.t - ray.t_min);
    vec3 light = environment_radiance(ray.direction, 1.0f);
    for (uint i = 0u; i < world.sun_count; i++)
        light += world.suns.at[i].irradiance.xyz * phase_evaluate(dot(world.suns.at[i].direction.xyz, ray.direction));
    light *= environment_throughput(path[0]) * opacity_of(depth);
    path[0].throughput *= exp(-depth);
    return light;
}

KERNEL void gbuffer_escape(uint pixel, Path path, vec3 veil) {
    bool first = path.bounces == 0u;
    Tally tally[1] = {tally_none()};
    if (!first || world.settings.transparent == 0u) tally[0].radiance = veil;
    path.throughput = environment_throughput(path);
    path_escape(path, tally);
    gbuffer_add(pixel, first, tally[0].radiance, first ? SKY_DISTANCE : 0.0f);
    realtime.places.at[pixel] = uvec4(0u, 0u, 0u, NO_DIRECTION);
    if (first) realtime.guides.at[pixel] = tally[0].guide;
    realtime.guides.at[pixel].albedo.xyz = min(tally[0].radiance, vec3(1.0f));
}

// Takes in what the path's ray found. The shadow ray's light belongs in the image ARRIVED_SAMPLED.
KERNEL Shadow gbuffer_step(INOUT(Path, path), Hit hit, uvec2 pixel) {
    uint i = pixel_index(pixel);
    Shadow shadow = {path[0].ray, vec3(0.0f), NONE, false};
    path[0].alive = false;
    vec3 veil = gbuffer_veil(path, hit);
    if (hit.instance == NONE) {
        gbuffer_escape(i, path[0], veil);
        return shadow;
    }
    bool first = path[0].bounces == 0u;
    Tally tally[1] = {tally_none()};
    tally[0].radiance = veil;
    if (first) {
        Guide guide = {vec4(0.0f, 0.0f, 0.0f, 1.0f), vec4(0.0f, 0.0f, 0.0f, hit.t)};
        realtime.guides.at[i] = guide;
    }
    Surface surface = surface_widen(surface_at(hit), pixel_width(hit.t));
    Material material = world.materials.at[surface.material];
    if (first && !(HAS_GROUND && has(material.flags, MATERIAL_GROUND))) path_cross_haze(path, hit.t, tally);
    vec3 view = -path[0].ray.direction;
    bool from_front = dot(surface.normal, view) > 0.0f;
    surface = surface_among(surface, material, from_front, path[0].medium);
    path_cross_medium(path, surface, material, from_front, hit.t);
    tally[0].radiance += path[0].throughput * surface_emission(surface, material, view) * path_glare(path[0], material);

    Randoms u = sampler_draw(sampler_for(pixel, realtime.frame), path[0].bounces);
    Look look = look_decided(surface_look(surface, material, from_front), u.x.z);
    if (HAS_GROUND && has(material.flags, MATERIAL_GROUND))
        look = ground_look(surface, material, sky_radiance(sky_coordinates(-view)));
    if (is_unlit(material)) {
        tally[0].radiance += path[0].throughput * look.color;
        look = look_blank(look.normal, false);
    }
    Stop stop = stop_make(path[0], surface, material, look, from_front);
    bool spent = path[0].bounces >= realtime.follows;
    if (look.transmission > 0.0f || (is_mirror(look.metallic, max(look.roughness, look_anisotropy(look))) && !spent)) {
        tally[0].radiance += gbuffer_follow(path, stop, look, vec2(u.x.x, u.y.x));
        path[0].alive = !spent;
    } else {
        gbuffer_settle(i, path[0], stop, look);
        if (realtime.samples_lights != 0u) shadow = light_by_sample(i, stop, path[0].throughput, u);
    }
    gbuffer_add(i, first, tally[0].radiance, hit.t);
    // Beyond the last glass that is followed lies the environment.
    if (spent && look.transmission > 0.0f) gbuffer_escape(i, path[0], vec3(0.0f));
    return shadow;
}

#endif
