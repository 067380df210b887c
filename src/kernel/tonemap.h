// Curves that fit any radiance to a screen. They take and give linear Rec. 709.
#ifndef KERNEL_TONEMAP_H
#define KERNEL_TONEMAP_H

#include "kernel/algebra.h"

// In the order of firn_tonemap.
CONSTANT uint TONEMAP_NEUTRAL = 1u; // And any before it.
CONSTANT uint TONEMAP_MATTE = 2u;
CONSTANT uint TONEMAP_AGX = 3u;
CONSTANT uint TONEMAP_ACES = 4u;
CONSTANT uint TONEMAP_NONE = 5u;

KERNEL vec3 rows_times(vec3 red, vec3 green, vec3 blue, vec3 c) {
    return vec3(dot(red, c), dot(green, c), dot(blue, c));
}
KERNEL vec3 raised(vec3 c, float power) { return exp(log(max(c, vec3(1e-10f))) * power); }

// Khronos PBR Neutral. It takes off the white that a glossy surface adds to its colour. Taken off a matte one, that
// would turn brown to orange and shade to black.
KERNEL vec3 tonemap_neutral(vec3 c, bool glossy) {
    const float fresnel = 0.04f, knee = 0.8f - fresnel, desaturation = 0.15f;
    float least = -max3(-c);
    if (glossy) c -= least < 2.0f * fresnel ? least - least * least / (4.0f * fresnel) : fresnel;
    float peak = max3(c);
    if (peak <= knee) return c;
    float shown = 1.0f - square(1.0f - knee) / (peak + 1.0f - 2.0f * knee);
    return mix(vec3(shown), c * (shown / peak), 1.0f / (desaturation * (peak - shown) + 1.0f));
}

// Sobotka's AgX, with Wrensch's polynomial for its contrast curve.
KERNEL vec3 tonemap_agx(vec3 c) {
    const float darkest = -12.47393f, brightest = 4.026069f, gamma = 2.2f; // Stops -10 and +6.5 from middle grey.
    vec3 inset = rows_times(vec3(0.842479f, 0.078434f, 0.079224f), vec3(0.042328f, 0.878469f, 0.079166f),
                            vec3(0.042376f, 0.078434f, 0.879143f), c);
    vec3 stops = log(max(inset, vec3(1e-10f))) / log(2.0f);
    vec3 x = clamp((stops - darkest) / (brightest - darkest), vec3(0.0f), vec3(1.0f));
    vec3 y = (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x - 0.00232f;
    return raised(rows_times(vec3(1.196879f, -0.098021f, -0.099030f), vec3(-0.052897f, 1.151903f, -0.098961f),
                             vec3(-0.052972f, -0.098043f, 1.151074f), y),
                  gamma);
}

// Hill's fit to the ACES reference rendering and its sRGB output transform.
KERNEL vec3 tonemap_aces(vec3 c) {
    const float gain = 1.0f / 0.6f; // As in three.js: middle grey stays about where the other curves put it.
    vec3 x = rows_times(vec3(0.59719f, 0.35458f, 0.04823f), vec3(0.07600f, 0.90834f, 0.01566f),
                        vec3(0.02840f, 0.13383f, 0.83777f), c * gain);
    vec3 y = (x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.432951f) + 0.238081f);
    return rows_times(vec3(1.60475f, -0.53108f, -0.07367f), vec3(-0.10208f, 1.10813f, -0.00605f),
                      vec3(-0.00327f, -0.07276f, 1.07602f), y);
}

KERNEL vec3 tonemap(uint curve, vec3 c) {
    c = min(max(vec3(0.0f), c), vec3(1e9f)); // Drops NaN, and keeps the curves' squares finite.
    if (curve <= TONEMAP_MATTE) return tonemap_neutral(c, curve != TONEMAP_MATTE);
    if (curve == TONEMAP_AGX) return tonemap_agx(c);
    return curve == TONEMAP_ACES ? tonemap_aces(c) : c;
}

#endif
