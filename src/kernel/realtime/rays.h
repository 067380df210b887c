// Real-time mode's lights, and the shadow rays that go to them and to the environment.
#ifndef KERNEL_REALTIME_RAYS_H
#define KERNEL_REALTIME_RAYS_H

#include "kernel/realtime/state.h"

KERNEL LightSample sun_centre(uint index, float odds) {
    Sun sun = world.suns.at[index];
    sun.direction.w = 0.0f;
    return sun_sample(sun, odds, vec2(0.0f));
}

KERNEL LightSample key_light(uint key, vec3 from) {
    if (key < realtime.key_suns) return sun_centre(key, 1.0f);
    return lamp_sample(world.lamps.at[key - realtime.key_suns], from);
}

// A point on a glowing shape counts for no more than this solid angle, or one right beside it would be a firefly.
CONSTANT float WIDEST_EMITTER = 4.0f * PI;

// One of the lights that are not key lights. The light tree and the further suns have equal odds.
KERNEL LightSample other_light(Receiver receiver, vec2 u, float u_choice) {
    uint suns = world.sun_count - realtime.key_suns;
    float tree_odds = world.emitter_count == realtime.key_lamps ? 0.0f : suns == 0u ? 1.0f : 0.5f;
    if (u_choice >= tree_odds) {
        uint sun = CAST(uint, (u_choice - tree_odds) / (1.0f - tree_odds) * CAST(float, suns));
        return sun_centre(realtime.key_suns + min(sun, suns - 1u), (1.0f - tree_odds) / CAST(float, suns));
    }
    if (!HAS_EMITTERS) return light_none();
    Choice choice = light_tree_choose(light_importance(0u, receiver), receiver, u_choice / tree_odds);
    if (choice.index == NONE) return light_none();
    Emitter emitter = world.emitters.at[choice.index];
    if (emitter.instance == NONE && realtime.key_lamps > 0u) return light_none();
    LightSample light = emitter_sample(emitter, receiver.position, u);
    light.pdf = max(light.pdf, 1.0f / WIDEST_EMITTER) * tree_odds * choice.odds;
    return light;
}

// Moves a light of no size to a point on a disc that faces `from`.
KERNEL LightSample light_softened(LightSample light, vec3 from, vec2 u) {
    if (light.sized) return light;
    float radius = radius_at(realtime.settings.light_radius, light.distant ? 1.0f : length(light.target - from));
    vec3 aside = out_of_frame(frame_around(light.direction), vec3(uniform_disc(u) * radius, 0.0f));
    light.target += aside;
    if (light.distant) light.direction = normalize(light.direction + aside);
    return light;
}

// A light behind the true surface is hidden without a ray, unless the surface is translucent and so has a `depth`.
KERNEL Shadow shadow_toward(LightSample light, vec3 from, vec3 facing, float depth, vec3 radiance) {
    bool through = HAS_TRANSLUCENCY && depth > 0.0f && dot(facing, light.direction) < 0.0f;
    Ray ray = light_ray(light, through ? from - depth * facing : from);
    Shadow shadow = {ray, through || dot(facing, ray.direction) > 0.0f ? radiance : vec3(0.0f), NONE,
                     light.crosses_solids};
    return shadow;
}

KERNEL Shadow occlusion_ray(uvec2 pixel, Place place, vec3 facing) {
    Randoms u = sampler_draw(sampler_for(pixel, realtime.frame), STEP_OCCLUSION);
    vec3 direction = out_of_frame(frame_around(place.normal), cosine_hemisphere(vec2(u.x.x, u.y.x)));
    if (dot(direction, facing) < 0.0f) direction = reflect(direction, facing);
    float reach = radius_at(realtime.settings.ao_radius, realtime.radiance.at[pixel_index(pixel)].w);
    Shadow shadow = {ray_make(place.position, direction, 0.0f, reach, false), vec3(1.0f), NONE, true};
    return shadow;
}

KERNEL Shadow key_ray(uvec2 pixel, Place place, vec3 facing, uint key, uint turn) {
    uint samples = realtime.settings.shadow_samples;
    Randoms u = sampler_draw(sampler_for(pixel, realtime.frame * samples + turn), STEP_KEY_LIGHTS);
    LightSample light = light_softened(key_light(key, place.position), place.position, vec2(u.x[key], u.y[key]));
    vec4 asked = realtime.key_lights[key].at[pixel_index(pixel)];
    return shadow_toward(light, place.position, facing, asked.w, asked.xyz / CAST(float, samples));
}

// Ray `number` of a pixel that shows a surface. Its light belongs in the image ray_image(number).
KERNEL Shadow pixel_ray(uvec2 pixel, uint number) {
    Place place = place_unpack(realtime.places.at[pixel_index(pixel)]);
    vec3 facing = unpack_direction(realtime.sky_light.at[pixel_index(pixel)].w);
    if (number == RAY_OCCLUSION) return occlusion_ray(pixel, place, facing);
    return key_ray(pixel, place, facing, (number - 1u) % key_count(), (number - 1u) / key_count());
}

#endif
