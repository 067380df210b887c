// Iridescence: interference in a thin film, summed over the spectrum in closed form (Belcour and Barla 2017, "A
// Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence"), with Schlick's formula at both of
// its faces, as in glTF.
#ifndef KERNEL_THIN_FILM_H
#define KERNEL_THIN_FILM_H

#include "kernel/ggx.h"

// The colour of the spectrum cos(2 pi path / wavelength), for a difference of paths in nanometres. Four Gaussians over
// the wavenumber stand for the CIE's curves: X's two, Y and Z.
KERNEL vec3 fringe_color(float path) {
    vec4 wavenumbers = vec4(1.6810e-3f, 2.2399e-3f, 1.7953e-3f, 2.2084e-3f);
    vec4 variances = vec4(4.3278e-9f, 4.5282e-9f, 9.3046e-9f, 6.6121e-9f);
    vec4 waves = -cos(2.0f * PI * (fract(wavenumbers * path) - 0.5f)) * exp(-variances * square(2.0f * PI * path));
    vec3 xyz = vec3(mix(waves.x, waves.y, 0.15380f), waves.z, waves.w);
    // To Rec. 709, with each row scaled so that a flat spectrum is white.
    return vec3(dot(xyz, vec3(2.68965f, -1.27586f, -0.41379f)), dot(xyz, vec3(-1.02211f, 1.97829f, 0.04382f)),
                dot(xyz, vec3(0.06122f, -0.22449f, 1.16327f)));
}

// A film in air, from one direction.
STRUCT(Film) {
    float ior;
    vec2 grazing; // Schlick's weight above the film and in it.
    vec3 once;    // The fringes of light that has crossed it down and up once,
    vec3 twice;   // and twice.
};

KERNEL Film film_make(float ior, float thickness, float cosine) {
    float inside = refracted_cosine(cosine, ior);
    float path = 2.0f * ior * thickness * inside;
    Film film = {ior, vec2(schlick_weight(cosine), schlick_weight(inside)), fringe_color(path),
                 fringe_color(2.0f * path)};
    return film;
}

// Over a base that reflects `f0` when it is bare.
KERNEL vec3 film_reflectance(Film film, vec3 f0) {
    vec3 root = sqrt(min(f0, vec3(0.999999f)));
    vec3 contrast = (1.0f + root - film.ior * (1.0f - root)) / (1.0f + root + film.ior * (1.0f - root));
    float top = mix(square((film.ior - 1.0f) / (film.ior + 1.0f)), 1.0f, film.grazing.x);
    vec3 bottom = mix(contrast * contrast, vec3(1.0f), film.grazing.y);
    vec3 trapped = min(top * bottom, vec3(0.9999f));
    vec3 returned = square(1.0f - top) * bottom / (1.0f - trapped);
    // The amplitude left after a round trip, whose sign turns at a denser base.
    vec3 echo = mix(-sqrt(trapped), sqrt(trapped), lessThan(contrast, vec3(0.0f)));
    vec3 fringes = 2.0f * (returned - (1.0f - top)) * echo * (film.once + echo * film.twice);
    return clamp(top + returned + fringes, vec3(0.0f), vec3(1.0f));
}

// The two ends of Schlick's curve.
STRUCT(Fresnel) {
    vec3 f0;
    vec3 f90;
};

// Moves a curve so that it passes through the film's reflectance. The lobes and their albedo tables then need to know
// nothing of films.
KERNEL Fresnel film_over(Film film, Fresnel bare, float factor) {
    vec3 reflectance = film_reflectance(film, bare.f0);
    float grazing = film.grazing.x;
    vec3 f0 = max(reflectance - grazing, vec3(0.0f)) / max(1.0f - grazing, 1e-4f);
    vec3 f90 = min((reflectance + 1e-9f) / (grazing + 1e-9f), vec3(1.0f));
    Fresnel mixed = {mix(bare.f0, f0, factor), mix(bare.f90, f90, factor)};
    return mixed;
}

#endif
