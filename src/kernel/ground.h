// A floor that shows only what the scene does to it: shadows, bounced light and reflections.
//
// A ray that meets it takes the background behind it. The floor is then lit like a matt surface of that colour, and
// what the very same samples would have brought from an empty scene is taken away again. Wherever nothing is in their
// way the two cancel exactly, so the background stays as clean as it was (Debevec 1998, "Rendering Synthetic Objects
// into Real Scenes").
#ifndef KERNEL_GROUND_H
#define KERNEL_GROUND_H

#include "kernel/material.h"
#include "kernel/sky.h"

// The odds that a ray is mirrored. The floor is polished, but it never becomes a full mirror.
KERNEL float ground_polish(float cosine) { return mix(0.08f, 0.5f, schlick_weight(cosine)); }

// The matt surface that would look like this background under the open sky. With no sky it is plain grey.
KERNEL Look ground_look(Surface surface, Material material, vec3 background) {
    Look look = surface_look(surface, material, true);
    if (max3(world.sky.level.xyz) > 0.0f)
        look.color = min(background / max(world.sky.level.xyz, vec3(1e-20f)), vec3(2.0f));
    return look;
}

#endif
