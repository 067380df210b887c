// A path, and what can happen to it. kernel/path.h puts these together.
#ifndef KERNEL_PATH_STATE_H
#define KERNEL_PATH_STATE_H

#include "kernel/camera.h"
#include "kernel/dispersion.h"
#include "kernel/film.h"
#include "kernel/lights.h"
#include "kernel/random.h"
#include "kernel/scattering.h"

// Passing straight through thin glass is no bounce, as it is none for a shadow ray, up to this many times a path.
CONSTANT uint FREE_PASSES = 8u;
// Paths this short never end by chance, nor do those with this much throughput. Indoors most light comes late in a
// path, and ending it at a throughput of 1 cost more in noise than it saved in rays.
CONSTANT uint SURE_BOUNCES = 3u;
CONSTANT float SURE_THROUGHPUT = 0.25f;

CONSTANT uint PATH_NEEDS_GUIDE = 1u; // It has met only mirrors and smooth glass.
CONSTANT uint PATH_LIT = 2u;         // It has had a bounce at which the lights were sampled.
CONSTANT uint PATH_SUN_COUNTED = 4u; // It has refracted since, and that shadow ray went to the sun in its place.
CONSTANT uint PATH_TWO_SIDED = 8u;   // That bounce took light from both sides.
CONSTANT uint PATH_OFF_GROUND = 16u; // The ground has just mirrored it.
CONSTANT uint PATH_SPECTRAL = 32u; // Its throughput has the colour of its wavelength.

STRUCT(Path) {
    Ray ray; // Its origin is the last bounce, also after passes.
    vec3 throughput;
    float pdf;   // Of the last bounce; zero for the camera and for a single direction.
    vec3 normal; // At the last bounce.
    uint medium;
    uint bounces, passes, flags;
    bool alive;
};

// Light that counts if the ray is open.
STRUCT(Shadow) {
    Ray ray;
    vec3 radiance; // Zero asks for no ray.
    uint medium;
    bool crosses_solids;
};

KERNEL Path path_start(uvec2 pixel, Sampler source) {
    Randoms u = sampler_draw(source, 0u);
    vec2 point = vec2(picture_pixel(pixel)) + 0.5f + vec2(filter_offset(u.x.x), filter_offset(u.y.x));
    Path path = {
        camera_ray(point, vec2(u.x.y, u.y.y)), vec3(1.0f), 0.0f, vec3(0.0f), NONE, 0u, 0u, PATH_NEEDS_GUIDE, true};
    return path;
}

KERNEL Receiver path_receiver(Path path) {
    Receiver receiver = {path.ray.origin, path.normal, has(path.flags, PATH_TWO_SIDED)};
    return receiver;
}

// The width of the cone that the ray stands for: half a pixel, which keeps textures crisp, or a hundredth of the lobe
// that it was drawn from. Only the last stretch counts, so the width is never overstated.
KERNEL float path_width(Path path, float t) {
    return path.pdf > 0.0f ? 0.01f * t * inversesqrt(max(path.pdf, 0.1f)) : 0.5f * pixel_width(t);
}

// A guide must be free of noise that the denoiser would keep, such as a wavelength's hue. A lucky way through fog lifts
// a sample above 1, and cutting that off would flatten bright textures.
KERNEL vec3 path_guide_albedo(Path path, vec3 color) {
    vec3 throughput = path.throughput;
    if (HAS_DISPERSION && has(path.flags, PATH_SPECTRAL)) throughput = vec3(sum3(throughput) / 3.0f);
    return is_foggy() ? min(throughput, vec3(2.0f)) * min(color, vec3(1.0f)) : min(throughput * color, vec3(1.0f));
}

KERNEL void path_escape(Path path, INOUT(Tally, tally)) {
    if (HAS_GROUND && has(path.flags, PATH_OFF_GROUND)) { // The ground mirrors the scene alone.
        path.ray.direction.y = -path.ray.direction.y;
        path.bounces--;
        if (path.bounces + path.passes == 0u) tally[0].guide.albedo.w -= 1.0f;
    }
    if (world.settings.transparent != 0u && path.bounces + path.passes == 0u) return;
    vec3 radiance =
        distant_radiance(path.ray.direction, path_receiver(path), path.pdf, !has(path.flags, PATH_SUN_COUNTED));
    tally[0].radiance += path.throughput * radiance;
    if (has(path.flags, PATH_NEEDS_GUIDE)) tally[0].guide.albedo.xyz += path_guide_albedo(path, radiance);
}

// The air between the camera and the first surface dims it and adds the colour of the horizon.
KERNEL void path_cross_haze(INOUT(Path, path), float span, INOUT(Tally, tally)) {
    if (max3(world.sky.haze.xyz) == 0.0f) return;
    vec3 kept = exp(-world.sky.haze.xyz * max(span - world.camera.clear_span, 0.0f));
    vec3 direction = path[0].ray.direction;
    direction.y = max(direction.y, 0.02f);
    tally[0].radiance += path[0].throughput * (1.0f - kept) * sky_radiance(sky_coordinates(direction));
    path[0].throughput *= kept;
}

KERNEL void path_cross_medium(INOUT(Path, path), Surface surface, Material material, bool from_front, float t) {
    if (!HAS_GLASS) return;
    path[0].medium = medium_before(surface, material, from_front, path[0].medium);
    path[0].throughput *= medium_tint(path[0].medium, t - path[0].ray.t_min);
}

// Gives the path the colour of its wavelength, once. What a solid reflects from outside hardly varies with the
// wavelength, and is spared the noise.
KERNEL Shadow path_take_color(INOUT(Path, path), Surface surface, Shadow shadow, bool from_front, float place) {
    if (has(path[0].flags, PATH_SPECTRAL)) return shadow;
    if (!from_front || dot(shadow.ray.direction, surface.normal) < 0.0f) shadow.radiance *= spectrum_color(place);
    if (from_front && dot(path[0].ray.direction, surface.normal) > 0.0f) return shadow;
    path[0].throughput *= spectrum_color(place);
    path[0].flags |= PATH_SPECTRAL;
    return shadow;
}

// A block's flame is as bright as it must be to light a room. Seen so, it would be a white blot.
KERNEL float path_glare(Path path, Material material) {
    if (!HAS_MODELS || path.bounces > 0u || !has(material.flags, MATERIAL_SKIN)) return 1.0f;
    return world.settings.most_glare / max(material.emission.x, world.settings.most_glare);
}

// Where a path stands.
STRUCT(Stop) {
    Surface surface;
    Bsdf bsdf;
    vec3 facing;        // The true normal, on the side from which the path came.
    uint medium_beyond; // What it enters if it crosses the surface.
};

KERNEL Stop stop_make(Path path, Surface surface, Material material, Look look, bool from_front) {
    Stop stop = {surface, bsdf_make(look, -path.ray.direction), from_front ? surface.normal : -surface.normal,
                 HAS_GLASS ? medium_beyond(surface, material, from_front, path.medium) : NONE};
    return stop;
}

KERNEL Receiver stop_receiver(Stop stop) {
    Receiver receiver = {surface_exit(stop.surface, stop.facing), stop.bsdf.frame.z, bsdf_transmits(stop.bsdf)};
    return receiver;
}

// What a sampled light counts for, where a bounce would find it with the density `pdf`.
KERNEL float light_weight(LightSample light, float pdf) {
    return light.pdf > 0.0f ? (light.sized ? mis_weight(light.pdf, pdf) : 1.0f) / light.pdf : 0.0f;
}

// Next-event estimation.
KERNEL Shadow path_sample_light(Path path, Stop stop, vec2 u, float u_choice) {
    LightSample light = light_sample(stop_receiver(stop), u, u_choice);
    vec3 local = into_frame(stop.bsdf.frame, light.direction);
    bool crosses = dot(stop.facing, light.direction) < 0.0f;
    Response response = bsdf_evaluate(stop.bsdf, local);
    // A shading normal must not let light through a wall, nor hold it back in glass.
    float weight = crosses == (local.z < 0.0f) ? light_weight(light, response.pdf) : 0.0f;

    Ray ray = light_ray(light, surface_exit(stop.surface, light.direction));
    Shadow shadow = {ray, path.throughput * response.value * light.radiance * weight,
                     crosses ? stop.medium_beyond : path.medium, light.crosses_solids};
    return shadow;
}

// The light of a shadow ray that met nothing.
KERNEL vec3 open_light(Shadow shadow) {
    if (!HAS_GLASS || shadow.ray.t_max >= FAR) return shadow.radiance;
    return shadow.radiance * medium_transmittance(shadow.medium, shadow.ray.t_max);
}

KERNEL void path_bounce(INOUT(Path, path), Stop stop, BsdfSample drawn) {
    // A shading normal can send a ray to the wrong side of the true surface. Folding it back loses no energy.
    vec3 direction = normalize(out_of_frame(stop.bsdf.frame, drawn.scatter.direction));
    if ((dot(direction, stop.facing) < 0.0f) != drawn.transmits) direction = reflect(direction, stop.facing);
    vec3 origin = surface_exit(stop.surface, drawn.transmits ? -stop.facing : stop.facing);
    path[0].ray = ray_make(origin, direction, 0.0f, FAR, false);
    path[0].pdf = drawn.scatter.pdf;
    path[0].bounces++;
    if (drawn.transmits) path[0].medium = stop.medium_beyond;

    if (drawn.scatter.kind == SCATTER_ROUGH) {
        Receiver receiver = stop_receiver(stop);
        path[0].normal = receiver.normal;
        path[0].flags = PATH_LIT | (receiver.two_sided ? PATH_TWO_SIDED : 0u) |
                        (path[0].flags & (PATH_NEEDS_GUIDE | PATH_SPECTRAL));
    } else if (drawn.scatter.kind == SCATTER_REFRACTED && has(path[0].flags, PATH_LIT)) {
        path[0].flags |= PATH_SUN_COUNTED;
    }
}

// The ray keeps its origin and its density, so that the light which it finds is weighed against that of the shadow ray
// which crossed the same pane.
KERNEL void path_pass(INOUT(Path, path), Stop stop, float t) {
    float slope = max(abs(dot(stop.facing, path[0].ray.direction)), 0.01f);
    path[0].ray.t_min = t * (1.0f + 2.0f * ROUNDING) + stop.surface.clearance / slope;
    if (path[0].passes < FREE_PASSES) {
        path[0].passes++;
    } else {
        path[0].bounces++;
    }
}

// Russian roulette. Radiance is denser in a medium, which the throughput reflects and the odds should not.
KERNEL bool path_survives(INOUT(Path, path), float u) {
    float carried = max3(path[0].throughput) * (HAS_GLASS ? square(medium_ior(path[0].medium)) : 1.0f);
    float odds = min(carried / SURE_THROUGHPUT, 1.0f);
    if (path[0].bounces < SURE_BOUNCES) return odds > 0.0f;
    path[0].throughput /= odds;
    return u < odds;
}

KERNEL void path_scatter(INOUT(Path, path), Stop stop, float t, Randoms u) {
    BsdfSample drawn = bsdf_sample(stop.bsdf, vec2(u.x.x, u.y.x), u.x.z);
    if (drawn.scatter.kind == SCATTER_LOST) return;
    path[0].throughput *= drawn.scatter.weight;
    if (HAS_GLASS && drawn.scatter.kind == SCATTER_STRAIGHT) {
        path_pass(path, stop, t);
    } else {
        path_bounce(path, stop, drawn);
    }
    Ray ray = path[0].ray;
    path[0].alive = path[0].bounces <= world.settings.bounces && is_finite(sum3(ray.direction + path[0].throughput)) &&
                    ray.t_min < ray.t_max && path_survives(path, u.x.w);
}

KERNEL void path_leave_guide(INOUT(Path, path), vec3 albedo, vec3 normal, INOUT(Tally, tally)) {
    if (!has(path[0].flags, PATH_NEEDS_GUIDE)) return;
    tally[0].guide.albedo.xyz += path_guide_albedo(path[0], albedo);
    tally[0].guide.normal.xyz += normal;
    path[0].flags &= ~PATH_NEEDS_GUIDE;
}

KERNEL void path_leave_guide(INOUT(Path, path), Bsdf bsdf, INOUT(Tally, tally)) {
    if (has(path[0].flags, PATH_NEEDS_GUIDE) && (bsdf_rough_odds(bsdf) >= 0.01f || sum4(bsdf.odds) == 0.0f))
        path_leave_guide(path, bsdf.albedo, bsdf.frame.z, tally);
}

#endif
