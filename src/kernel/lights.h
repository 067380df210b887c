// All lights together: choosing one for a point, and the density of that choice for a light that a bounce found.
//
// The candidates are each sun, the sky and the light tree. Half the odds go by the irradiance that each would give if
// nothing were in the way. The other half are spread evenly, because indoors the brightest is often hidden.
//
// Emission up to 1 paints screens and labels, and bounces find it without fireflies. A tree of nothing else keeps its
// even part only where it gives a fair share of the light.
#ifndef KERNEL_LIGHTS_H
#define KERNEL_LIGHTS_H

#include "kernel/emitters.h"
#include "kernel/light_tree.h"
#include "kernel/sky.h"

STRUCT(Candidates) {
    vec4 tree; // The importance of the root's children.
    float total;
    float count;
    float tree_count; // What the tree adds to it.
};

CONSTANT float FAIR_SHARE = 1.0f / 32.0f;

KERNEL float sun_importance(Sun sun, Receiver receiver) {
    float cosine = is_airborne(receiver) ? 1.0f : dot(receiver.normal, sun.direction.xyz);
    return sun.irradiance.w * max((receiver.two_sided ? abs(cosine) : cosine) + sqrt(2.0f * sun.direction.w), 0.0f);
}

KERNEL Candidates candidates_add(Candidates candidates, float importance) {
    candidates.total += importance;
    candidates.count += importance > 0.0f ? 1.0f : 0.0f;
    return candidates;
}

KERNEL Candidates candidates_for(Receiver receiver) {
    Candidates candidates = {vec4(0.0f), 0.0f, 0.0f, 0.0f};
    if (HAS_EMITTERS && world.emitter_count > 0u) candidates.tree = light_importance(0u, receiver);
    candidates = candidates_add(candidates, world.sky.irradiance);
    for (uint i = 0u; i < world.sun_count; i++)
        candidates = candidates_add(candidates, sun_importance(world.suns.at[i], receiver));

    float tree = sum4(candidates.tree);
    candidates.total += tree;
    if (tree > 0.0f)
        candidates.tree_count = world.has_lamps != 0u ? 1.0f : min(tree / candidates.total / FAIR_SHARE, 1.0f);
    candidates.count += candidates.tree_count;
    return candidates;
}

KERNEL float odds_of(Candidates candidates, float importance, float count) {
    return importance > 0.0f ? 0.5f * (importance / candidates.total + count / candidates.count) : 0.0f;
}

KERNEL float candidate_odds(Candidates candidates, float importance) { return odds_of(candidates, importance, 1.0f); }
KERNEL float candidate_tree_odds(Candidates candidates) {
    return odds_of(candidates, sum4(candidates.tree), candidates.tree_count);
}

KERNEL LightSample sun_sample(Sun sun, float odds, vec2 u) {
    LightSample light = {sun.direction.xyz, vec3(0.0f), sun.irradiance.xyz, odds, true, sun.direction.w > 0.0f, true};
    if (!light.sized) return light;
    light.direction = out_of_frame(frame_around(sun.direction.xyz), uniform_cone(u, sun.direction.w));
    light.radiance *= uniform_cone_pdf(sun.direction.w);
    light.pdf *= uniform_cone_pdf(sun.direction.w);
    return light;
}

KERNEL LightSample light_sample(Receiver receiver, vec2 u, float u_choice) {
    Candidates candidates = candidates_for(receiver);

    float odds = candidate_tree_odds(candidates);
    if (HAS_EMITTERS && u_choice < odds) {
        Choice choice = light_tree_choose(candidates.tree, receiver, u_choice / odds);
        if (choice.index == NONE) return light_none();
        LightSample light = emitter_sample(world.emitters.at[choice.index], receiver.position, u);
        light.pdf *= odds * choice.odds;
        return light;
    }
    u_choice -= odds;

    odds = candidate_odds(candidates, world.sky.irradiance);
    if (u_choice < odds) {
        SkySample drawn = sky_sample(u);
        LightSample light = {drawn.direction, vec3(0.0f), sky_radiance(drawn.uv), odds * drawn.pdf, true, true, false};
        return light;
    }

    for (uint i = 0u; i < world.sun_count; i++) {
        u_choice -= odds;
        odds = candidate_odds(candidates, sun_importance(world.suns.at[i], receiver));
        if (u_choice < odds) return sun_sample(world.suns.at[i], odds, u);
    }
    return light_none();
}

// In the functions below, a bounce from `receiver` had the density `pdf`, or zero if no light was sampled there.

// The share of an emitter's light that the bounce counts.
KERNEL float emission_weight(Hit hit, Surface surface, Receiver receiver, float pdf) {
    uint emitter = HAS_EMITTERS && pdf > 0.0f ? emitter_at(hit) : NONE;
    if (emitter == NONE) return 1.0f;
    Candidates candidates = candidates_for(receiver);
    float odds = candidate_tree_odds(candidates) * light_tree_odds(emitter, receiver);
    return mis_weight(pdf, odds * emitter_pdf(world.emitters.at[emitter], hit, surface, receiver.position));
}

// What the bounce counts of the light from a direction in which it met nothing.
KERNEL vec3 distant_radiance(vec3 direction, Receiver receiver, float pdf, bool sees_sun) {
    vec2 uv = sky_coordinates(direction);
    vec3 radiance = sky_radiance(uv);
    bool in_sun = false;
    if (sees_sun && world.sun_count > 0u) {
        vec4 disc = world.suns.at[0].direction;
        in_sun = dot(direction - disc.xyz, direction - disc.xyz) < 2.0f * disc.w;
    }
    if (!in_sun && (pdf == 0.0f || world.sky.irradiance == 0.0f)) return radiance;

    Candidates candidates = candidates_for(receiver);
    if (pdf > 0.0f && world.sky.irradiance > 0.0f)
        radiance *= mis_weight(pdf, candidate_odds(candidates, world.sky.irradiance) * sky_pdf(uv, direction));
    if (!in_sun) return radiance;

    Sun sun = world.suns.at[0];
    float density = uniform_cone_pdf(sun.direction.w);
    float weight =
        pdf > 0.0f ? mis_weight(pdf, candidate_odds(candidates, sun_importance(sun, receiver)) * density) : 1.0f;
    return radiance + sun.irradiance.xyz * (density * weight);
}

#endif
