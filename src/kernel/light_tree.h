// Choosing among many nearby lights by what each can give a point (Conty Estevez and Kulla 2018, "Importance Sampling
// of Many Lights with Adaptive Tree Splitting"). Nodes have four children, which are weighed as one vector.
#ifndef KERNEL_LIGHT_TREE_H
#define KERNEL_LIGHT_TREE_H

#include "kernel/warps.h"
#include "kernel/world.h"

// The point that is to be lit.
STRUCT(Receiver) {
    vec3 position;
    vec3 normal; // Zero for a point in fog or a cloud, which takes light from all around.
    bool two_sided;
};

KERNEL bool is_airborne(Receiver receiver) {
    return (HAS_FOG || HAS_CLOUDS) && dot(receiver.normal, receiver.normal) == 0.0f;
}

KERNEL vec4 sine_of(vec4 cosine) { return sqrt(max(1.0f - cosine * cosine, vec4(0.0f))); }

// cos(max(0, a - b)), from the cosine of a and the cosine and sine of b.
KERNEL vec4 cosine_closer(vec4 cos_a, vec4 cos_b, vec4 sin_b) {
    return mix(vec4(1.0f), cos_a * cos_b + sine_of(cos_a) * sin_b, lessThan(cos_a, cos_b));
}

// About the irradiance from each child. It is zero only where the child can give none.
KERNEL vec4 light_importance(uint node_index, Receiver receiver) {
    LightNode node = world.light_nodes.at[node_index];
    vec4 x = node.x - receiver.position.x;
    vec4 y = node.y - receiver.position.y;
    vec4 z = node.z - receiver.position.z;
    vec4 squared = max(x * x + y * y + z * z, vec4(1e-30f));
    vec4 inverse = inversesqrt(squared);

    // The angle that the child's sphere spans. From inside it, light may come from anywhere.
    vec4 sin_span = min(node.radius * inverse, vec4(1.0f));
    vec4 cos_span = mix(vec4(-1.0f), sine_of(sin_span), lessThan(sin_span, vec4(1.0f)));
    sin_span = mix(vec4(0.0f), sin_span, lessThan(sin_span, vec4(1.0f)));

    vec4 arrives = (x * receiver.normal.x + y * receiver.normal.y + z * receiver.normal.z) * inverse;
    arrives = cosine_closer(receiver.two_sided ? abs(arrives) : arrives, cos_span, sin_span);
    if (is_airborne(receiver)) arrives = vec4(1.0f);
    vec4 leaves = -(x * node.axis_x + y * node.axis_y + z * node.axis_z) * inverse;
    bvec4 behind_plane = equal(max(leaves, 1.0f - node.cos_cone), vec4(0.0f));
    leaves = cosine_closer(cosine_closer(leaves, node.cos_cone, node.sin_cone), cos_span, sin_span);
    leaves = mix(leaves, vec4(0.0f), behind_plane);

    vec4 importance = node.power * max(arrives, vec4(0.0f)) * leaves / max(squared, 0.25f * node.radius * node.radius);
    return mix(vec4(0.0f), min(importance, vec4(FAR)), lessThan(node.reach, leaves));
}

// An emitter, or NONE. `importance` is the root's.
KERNEL Choice light_tree_choose(vec4 importance, Receiver receiver, float u) {
    Choice chosen = {0u, 1.0f, u};
    while (sum4(importance) > 1e-36f) {
        Choice child = choose_of_four(importance, chosen.rest);
        chosen.index = world.light_nodes.at[chosen.index].child[child.index];
        chosen.odds *= child.odds;
        chosen.rest = child.rest;
        if (has(chosen.index, LIGHT_LEAF)) {
            chosen.index &= ~LIGHT_LEAF;
            return chosen;
        }
        importance = light_importance(chosen.index, receiver);
    }
    chosen.index = NONE;
    return chosen;
}

// The centre and the radius of the sphere around an emitter.
KERNEL vec4 light_tree_sphere(uint emitter) {
    uint link = world.emitters.at[emitter].parent;
    LightNode node = world.light_nodes.at[link / 4u];
    return vec4(node.x[link % 4u], node.y[link % 4u], node.z[link % 4u], node.radius[link % 4u]);
}

KERNEL float light_tree_odds(uint emitter, Receiver receiver) {
    float odds = 1.0f;
    for (uint link = world.emitters.at[emitter].parent; link != NONE; link = world.light_nodes.at[link / 4u].parent) {
        vec4 importance = light_importance(link / 4u, receiver);
        odds *= sum4(importance) > 1e-36f ? importance[link % 4u] / sum4(importance) : 0.0f;
    }
    return odds;
}

#endif
