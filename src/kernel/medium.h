// What a ray travels through. A medium is one word: NONE for the open air, a material, or a nest.
//
// A nest lists the solids that a ray is in, where solids overlap or lie within each other (Schmidt and Budge 2002,
// "Simple Nested Dielectrics in Ray Traced Images"). The first fills the space. That is the smallest, as ice displaces
// a drink, or among those of like size the last one entered.
#ifndef KERNEL_MEDIUM_H
#define KERNEL_MEDIUM_H

#include "kernel/surface.h"

// Below this mark are four values of Material.nested, the first lowest.
CONSTANT uint MEDIUM_NEST = 0x10000000u;
CONSTANT uint NEST_BITS = 7u;
CONSTANT uint NEST_LAST = 21u;

KERNEL uint medium_nest(uint medium) { return HAS_NESTING && medium >> 28u == 1u ? medium - MEDIUM_NEST : 0u; }
KERNEL uint nest_medium(uint nest) { return nest == 0u ? NONE : nest % MEDIUM_NEST + MEDIUM_NEST; }
KERNEL Nested nest_first(uint nest) { return world.nested.at[(nest & MOST_NESTED) - 1u]; }

KERNEL uint nest_with(uint nest, uint solid) {
    uint shift = 0u;
    while (shift < NEST_LAST && nest >> shift != 0u && nest_first(nest >> shift).most < nest_first(solid).least)
        shift += NEST_BITS;
    return nest % (1u << shift) | (solid | (nest >> shift) << NEST_BITS) << shift;
}

KERNEL uint nest_without(uint nest, uint solid) {
    for (uint shift = 0u; shift <= NEST_LAST; shift += NEST_BITS)
        if (((nest >> shift) & MOST_NESTED) == solid)
            return nest % (1u << shift) | (nest >> (shift + NEST_BITS)) << shift;
    return nest;
}

// NONE for the open air.
KERNEL uint medium_material(uint medium) { return medium_nest(medium) != 0u ? nest_first(medium).material : medium; }

KERNEL float medium_ior(uint medium) { return medium == NONE ? 1.0f : world.materials.at[medium_material(medium)].ior; }

KERNEL float medium_scattering(uint medium) {
    return HAS_CLOUDS && medium != NONE ? world.materials.at[medium_material(medium)].absorption.w : 0.0f;
}

// The share of light that is not absorbed.
KERNEL vec3 medium_tint(uint medium, float span) {
    return medium == NONE ? vec3(1.0f) : exp(-world.materials.at[medium_material(medium)].absorption.xyz * span);
}

// The share that is not turned aside either.
KERNEL vec3 medium_transmittance(uint medium, float span) {
    float scattering = medium_scattering(medium);
    return medium_tint(medium, span) * (scattering > 0.0f ? exp(-scattering * span) : 1.0f);
}

// Tells the surface of a nested solid what lies on its two sides, from the medium that a ray remembers.
KERNEL Surface surface_among(Surface surface, Material material, bool from_front, uint remembered) {
    if (!HAS_NESTING || material.nested == 0u) return surface;
    uint nest = medium_nest(remembered);
    uint outside = from_front ? nest : nest_without(nest, material.nested);
    surface.outside = nest_medium(outside);
    surface.inside = nest_medium(outside != nest ? nest : nest_with(nest, material.nested));
    return surface;
}

// The same material fills both sides, so there is no boundary here.
KERNEL bool surface_is_submerged(Surface surface) {
    return HAS_NESTING && surface.inside != NONE && medium_material(surface.inside) == medium_material(surface.outside);
}

KERNEL uint medium_inside(Surface surface) {
    return HAS_NESTING && surface.inside != NONE ? surface.inside : surface.material;
}

// The medium that a ray crossed to reach the surface. What the surface knows overrules what the ray remembers, so a
// camera may start inside glass or water.
KERNEL uint medium_before(Surface surface, Material material, bool from_front, uint remembered) {
    if (from_front) return surface.outside != NONE ? surface.outside : remembered;
    return has(material.flags, MATERIAL_SOLID) ? medium_inside(surface) : remembered;
}

// The medium that a ray enters when it crosses the surface.
KERNEL uint medium_beyond(Surface surface, Material material, bool from_front, uint before) {
    if (!has(material.flags, MATERIAL_SOLID)) return before;
    return from_front ? medium_inside(surface) : surface.outside;
}

#endif
