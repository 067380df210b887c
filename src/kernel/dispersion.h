// Dispersion. Each sample has a wavelength, given as a place from 0 to 1 in the spectrum. It counts only once the path
// enters a solid that disperses, and the path then takes on its colour.
#ifndef KERNEL_DISPERSION_H
#define KERNEL_DISPERSION_H

#include "kernel/medium.h"

CONSTANT float SHORTEST_WAVELENGTH = 430.0f;
CONSTANT float LONGEST_WAVELENGTH = 650.0f;

// Three overlapping bands, which are white on average and equally bright everywhere, so only the hue is noisy.
KERNEL vec3 spectrum_color(float place) {
    float red = clamp(3.0f * place - 1.5f, 0.0f, 1.0f);
    float blue = clamp(1.5f - 3.0f * place, 0.0f, 1.0f);
    return 3.0f * vec3(red, 1.0f - red - blue, blue);
}

KERNEL float medium_dispersion(uint medium) {
    return medium == NONE ? 0.0f : world.materials.at[medium_material(medium)].dispersion;
}

// Cauchy's formula, through the index at Fraunhofer's d line and the Abbe number.
KERNEL float medium_ior_at(uint medium, float place) {
    float spread = (523655.0f / square(mix(SHORTEST_WAVELENGTH, LONGEST_WAVELENGTH, place)) - 1.5168f) / 20.0f;
    float ior = medium_ior(medium);
    return max(ior + (ior - 1.0f) * medium_dispersion(medium) * spread, 1.0f);
}

KERNEL bool surface_disperses(Surface surface, Material material) {
    return HAS_DISPERSION && has(material.flags, MATERIAL_SOLID) && !surface_is_submerged(surface) &&
           material.dispersion + medium_dispersion(surface.outside) > 0.0f;
}

KERNEL float surface_eta_at(Surface surface, bool from_front, float place) {
    float eta = medium_ior_at(surface.material, place) / medium_ior_at(surface.outside, place);
    return from_front ? eta : 1.0f / eta;
}

#endif
