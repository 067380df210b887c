// The step of a path that fog or a cloud turns aside before it reaches a surface.
#ifndef KERNEL_PATH_IN_AIR_H
#define KERNEL_PATH_IN_AIR_H

#include "kernel/path_state.h"

// Flights take their numbers from steps that no path reaches.
CONSTANT uint FIRST_FLIGHT_STEP = 4096u;

KERNEL bool anything_scatters() { return is_foggy() || (HAS_CLOUDS && world.clouds != 0u); }

// The medium that the path's ray lies in. The camera's ray learns it from what it meets.
KERNEL uint path_medium(Path path, Hit hit) {
    if (!HAS_GLASS || hit.instance == NONE) return NONE;
    if (path.bounces > 0u) return path.medium;
    Surface surface = surface_at(hit);
    Material material = world.materials.at[surface.material];
    bool from_front = dot(surface.normal, path.ray.direction) < 0.0f;
    return medium_before(surface_among(surface, material, from_front, path.medium), material, from_front, path.medium);
}

// Returns the distance at which the path turns, or FAR. One that has no bounce left is only dimmed.
KERNEL float path_fly(INOUT(Path, path), Hit hit, Sampler source) {
    Ray ray = path[0].ray;
    ray.t_max = hit.t;
    path[0].medium = path_medium(path[0], hit);
    float scattering = medium_scattering(path[0].medium);
    if (!is_foggy() && scattering == 0.0f) return FAR;
    if (path[0].bounces >= world.settings.bounces) {
        path[0].throughput *= exp(-fog_depth(ray) - scattering * (ray.t_max - ray.t_min));
        return FAR;
    }

    Randoms u = sampler_draw(source, FIRST_FLIGHT_STEP + path[0].bounces + path[0].passes);
    if (scattering > 0.0f) ray.t_max = min(ray.t_min + depth_of(u.y.x) / scattering, hit.t);
    Flight flight = {FAR, 1.0f};
    if (is_foggy()) flight = fog_flight(ray, has(path[0].flags, PATH_NEEDS_GUIDE), u.x);
    path[0].throughput *= flight.weight;
    return ray.t_max < hit.t ? min(ray.t_max, flight.t) : flight.t;
}

KERNEL Shadow path_step_in_air(INOUT(Path, path), Hit hit, float t, Sampler source, INOUT(Tally, tally)) {
    uint step_number = path[0].bounces + path[0].passes;
    Ray ray = path[0].ray;
    if (step_number == 0u) { // In front of nothing, the fog covers as much of the pixel as it turns aside.
        tally[0].guide.albedo.w = hit.instance == NONE ? path[0].throughput.x : 1.0f;
        tally[0].guide.normal.w = hit.instance == NONE ? t : hit.t;
    }
    path[0].throughput *= medium_tint(path[0].medium, t - ray.t_min);
    path_leave_guide(path, vec3(1.0f), vec3(0.0f), tally);

    Randoms u = sampler_draw(source, step_number + 1u);
    Receiver receiver = {ray.origin + t * ray.direction, vec3(0.0f), true};
    LightSample light = light_sample(receiver, vec2(u.x.y, u.y.y), u.y.z);
    float phase = phase_evaluate(dot(light.direction, ray.direction));
    Shadow shadow = {light_ray(light, receiver.position),
                     path[0].throughput * light.radiance * (phase * light_weight(light, phase)), path[0].medium,
                     light.crosses_solids};

    vec3 turn = phase_sample(vec2(u.x.x, u.y.x));
    path[0].ray =
        ray_make(receiver.position, normalize(out_of_frame(frame_around(ray.direction), turn)), 0.0f, FAR, false);
    path[0].pdf = phase_evaluate(turn.z);
    path[0].normal = receiver.normal;
    path[0].flags = PATH_LIT | (path[0].flags & PATH_SPECTRAL);
    path[0].bounces++;
    path[0].alive = path_survives(path, u.x.w);
    return shadow;
}

#endif
