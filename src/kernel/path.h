// The steps of a path. A schedule calls them in this order:
//
//     path_start, then until the path ends: trace its ray, path_step, trace the shadow ray that the step asks for.
//
// The loop schedule (kernel/loop.h) does so for one path at a time. The wavefront schedule runs each over a queue.
#ifndef KERNEL_PATH_H
#define KERNEL_PATH_H

#include "kernel/data_modes.h"
#include "kernel/ground.h"
#include "kernel/path_in_air.h"

// The step on the ground, which kernel/ground.h explains.
KERNEL Shadow path_step_on_ground(INOUT(Path, path), Surface surface, Material material, Randoms u,
                                  INOUT(Tally, tally)) {
    Shadow shadow = {path[0].ray, vec3(0.0f), NONE, false};
    bool spent = path[0].bounces >= world.settings.bounces;
    vec3 direction = path[0].ray.direction;
    if (!spent && u.y.w < ground_polish(-direction.y)) {
        path[0].ray =
            ray_make(surface_exit(surface, surface.normal), reflect(direction, surface.normal), 0.0f, FAR, false);
        path[0].pdf = 0.0f;
        path[0].bounces++;
        path[0].flags |= PATH_OFF_GROUND;
        path[0].alive = true;
        return shadow;
    }

    bool caught = world.settings.transparent != 0u && path[0].bounces + path[0].passes == 0u;
    vec3 background = caught ? vec3(1.0f) : sky_radiance(sky_coordinates(direction));
    if (caught) tally[0].guide.albedo.w = CAUGHT;
    tally[0].radiance += path[0].throughput * background;
    if (spent) return shadow;

    Stop stop = stop_make(path[0], surface, material, ground_look(surface, material, background), true);
    path_leave_guide(path, stop.bsdf, tally);
    shadow = path_sample_light(path[0], stop, vec2(u.x.y, u.y.y), u.y.z);
    // Alpha can only darken, so a lamp leaves no pool of light in it, and its shadow takes about its share of the
    // light.
    bool lamp_is_caught = caught && shadow.crosses_solids && shadow.ray.t_max < FAR;
    if (lamp_is_caught) shadow.radiance /= 1.0f + luminance(shadow.radiance);
    if (lamp_is_caught || shadow.ray.t_max >= FAR) tally[0].radiance -= shadow.radiance;
    path_scatter(path, stop, 0.0f, u);
    if (path[0].alive)
        tally[0].radiance -=
            path[0].throughput * distant_radiance(path[0].ray.direction, path_receiver(path[0]), path[0].pdf, true);
    return shadow;
}

// The step of a path whose ray has come to its end.
KERNEL Shadow path_arrive(INOUT(Path, path), Hit hit, Sampler source, INOUT(Tally, tally)) {
    Shadow shadow = {path[0].ray, vec3(0.0f), NONE, false};
    if (hit.instance == NONE) {
        path_escape(path[0], tally);
        return shadow;
    }
    uint step_number = path[0].bounces + path[0].passes;
    if (step_number == 0u) {
        tally[0].guide.albedo.w = 1.0f;
        tally[0].guide.normal.w = hit.t;
    }

    Surface surface = surface_widen(surface_at(hit), path_width(path[0], hit.t));
    Material material = world.materials.at[surface.material];
    path[0].flags &= ~PATH_OFF_GROUND;
    if (HAS_GROUND && has(material.flags, MATERIAL_GROUND))
        return path_step_on_ground(path, surface, material, sampler_draw(source, step_number + 1u), tally);
    if (step_number == 0u) path_cross_haze(path, hit.t, tally); // Before the ground, haze would show where it is.
    vec3 view = -path[0].ray.direction;
    bool from_front = dot(surface.normal, view) > 0.0f;
    surface = surface_among(surface, material, from_front, path[0].medium);
    path_cross_medium(path, surface, material, from_front, hit.t);
    vec3 emission = surface_emission(surface, material, view) * path_glare(path[0], material);
    if (max3(emission) > 0.0f) {
        tally[0].radiance +=
            path[0].throughput * emission * emission_weight(hit, surface, path_receiver(path[0]), path[0].pdf);
        // The denoiser keeps only the detail that a guide shows, and a screen's picture is all emission.
        if (has(path[0].flags, PATH_NEEDS_GUIDE) &&
            (material_has_texture(material, SLOT_EMISSION) || skin_has_map(material, SLOT_EMISSION)))
            tally[0].guide.albedo.xyz += path_guide_albedo(path[0], emission);
    }

    bool spent = path[0].bounces >= world.settings.bounces;
    if (spent && !(HAS_GLASS && has(material.flags, MATERIAL_CLEAR)) && !is_unlit(material)) return shadow;
    Look look = surface_look(surface, material, from_front);
    if (is_unlit(material)) {
        tally[0].radiance += path[0].throughput * look.color;
        path_leave_guide(path, look.color, look.normal, tally);
        return shadow;
    }
    bool disperses = surface_disperses(surface, material);
    float wavelength = disperses ? sampler_draw(source, 0u).x.z : 0.0f;
    if (disperses) look.eta = surface_eta_at(surface, from_front, wavelength);
    Stop stop = stop_make(path[0], surface, material, look, from_front);
    path_leave_guide(path, stop.bsdf, tally);
    Randoms u = sampler_draw(source, step_number + 1u);
    if (!spent && bsdf_rough_odds(stop.bsdf) > 0.0f)
        shadow = path_sample_light(path[0], stop, vec2(u.x.y, u.y.y), u.y.z);
    path_scatter(path, stop, hit.t, u);
    return disperses ? path_take_color(path, surface, shadow, from_front, wavelength) : shadow;
}

// Takes in what the path's ray found, and sends the path on or ends it.
KERNEL Shadow path_step(INOUT(Path, path), Hit hit, Sampler source, INOUT(Tally, tally)) {
    Shadow shadow = {path[0].ray, vec3(0.0f), NONE, false};
    path[0].alive = false;
    if (HAS_DATA_MODE && world.settings.mode != MODE_PATH) {
        tally[0] = data_mode_tally(path[0].ray, hit);
        return shadow;
    }
    float turn = anything_scatters() ? path_fly(path, hit, source) : FAR;
    shadow = turn < FAR ? path_step_in_air(path, hit, turn, source, tally) : path_arrive(path, hit, source, tally);
    if (is_foggy()) shadow.radiance *= exp(-fog_depth(shadow.ray));
    return shadow;
}

#endif
