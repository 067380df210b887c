// Computes the kernels' tables (kernel/layout.h) and writes them to the file named, for the build to embed.
#include <stdio.h>

#include "kernel/albedo.h"
#include "kernel/lobes.h"

static Tables tables;

// Point i of a Fibonacci lattice.
static vec2 lattice_point(uint i, uint count) {
    return vec2((float)fmod(i * 0.6180339887498949, 1.0), ((float)i + 0.5f) / (float)count);
}

static float step_value(uint step, uint steps) { return (float)step / (float)(steps - 1); }

static vec3 view_toward(float root, vec2 side) {
    float cosine = max(square(root), 1e-4f);
    return vec3(side * (sqrt(1 - cosine * cosine) / length(side)), cosine);
}

static vec3 view_at(uint step) { return view_toward(step_value(step, ALBEDO_STEPS), vec2(1, 0)); }

static vec2 alpha_at(uint step) { return vec2(max(square(step_value(step, ALBEDO_STEPS)), 1e-5f)); }

// The inverse of glass_axis.
static float eta_at(uint step) {
    float side = 2 * step_value(step, GLASS_STEPS) - 1;
    float contrast = side * abs(side) * GLASS_CONTRAST + 1e-4f;
    return (1 + contrast) / (1 - contrast);
}

// What a sample of the visible normals carries to `light`, before the Fresnel term.
static float unmasked(vec3 view, vec3 light, vec2 alpha, float cap) {
    return ggx_visibility(view, light, alpha) * abs(light.z) / ggx_reflection_odds(view, alpha, cap);
}

static vec2 integrate_reflection(vec3 view, vec2 alpha, uint count) {
    float cap = ggx_reflection_cap(view, alpha);
    vec2 sum = 0;
    for (uint i = 0; i < count; i++) {
        vec3 h = ggx_visible_normal(view, alpha, cap, lattice_point(i, count));
        vec3 light = reflect(-view, h);
        float grazing = schlick_weight(dot(view, h));
        if (light.z > 0) sum += vec2(1 - grazing, grazing) * unmasked(view, light, alpha, cap);
    }
    return sum / (float)count;
}

static vec2 integrate_grain(uint index) {
    vec4 place;
    for (int axis = 0; axis < 4; axis++, index /= GRAIN_STEPS)
        place[axis] = step_value(index % GRAIN_STEPS, GRAIN_STEPS);
    vec2 alpha = ggx_alpha(max(place.z, 0.01f), place.w);
    return integrate_reflection(view_toward(place.x, vec2(place.y, 1 - place.y)), alpha, 987);
}

static float integrate_sheen(vec3 view, uint step) {
    const uint count = 4181;
    float roughness = mix(LEAST_SHEEN_ROUGHNESS, 1.0f, step_value(step, ALBEDO_STEPS)), sum = 0;
    for (uint i = 0; i < count; i++) sum += sheen_evaluate(roughness, view, uniform_cone(lattice_point(i, count), 1));
    return sum / ((float)count * uniform_cone_pdf(1));
}

static vec4 integrate_glass(vec3 view, vec2 alpha, float eta) {
    const uint count = 987;
    vec3 sum = 0;
    for (uint i = 0; i < count; i++) {
        vec3 h = ggx_visible_normal(view, alpha, 1, lattice_point(i, count));
        vec3 back = reflect(-view, h), through = refracted(view, h, eta);
        float reflected = back.z > 0 ? unmasked(view, back, alpha, 1) : 0;
        float transmitted = through.z < 0 ? unmasked(view, through, alpha, 1) : 0;
        float cosine = refracted_cosine(dot(view, h), eta);
        float grazing = schlick_weight(eta < 1 ? cosine : dot(view, h));
        float gain = reflected - transmitted;
        sum += cosine == 0 ? vec3(reflected, 0, 0) : vec3(transmitted, (1 - grazing) * gain, grazing * gain);
    }
    return vec4(sum / (float)count, 0);
}

// Bit r of the result is the parity of those bits of `digits` whose place is a subset or a superset of r.
static uint pascal(uint digits, bool supersets) {
    uint result = 0;
    for (uint r = 0; r < 32; r++)
        for (uint c = 0; c < 32; c++)
            if ((r & c) == (supersets ? r : c)) result ^= (digits >> c & 1) << r;
    return result;
}

// The one point among the first 4^(level + 1) of Sobol's whose first `level` digits are zero in both coordinates, and
// whose next digits are those given. Its reversed x is in the low half of the result, and its y in the high half.
static uint corner_point(uint level, uint x_digit, uint y_digit) {
    for (uint x = x_digit << level;; x += 2u << level) {
        uint y = pascal(x, true);
        if ((y & ((2u << level) - 1)) == y_digit << level) return (x & 0xffff) | y << 16;
    }
}

// At 4^k samples a pixel has one point in each cell of a grid of 2^k a side. Digit k of its shift says in which quarter
// of the cell, as the points that stand for the other digits leave that digit alone. Any n consecutive rows of Pascal's
// triangle are invertible on n digits, so the pixels of each aligned block of 2^n a side fill all the finer cells.
static void fill_pixel_shifts(void) {
    enum { LEVELS = 14, PIXEL_BITS = 12 };
    for (uint level = 0; level < LEVELS; level++) {
        uint steps[2] = {corner_point(level, 1, 0), corner_point(level, 0, 1)};
        for (uint reversed = 0; reversed < 1u << PIXEL_BITS; reversed++) {
            uint pixel[2] = {};
            for (uint bit = 0; bit < PIXEL_BITS; bit++)
                pixel[bit % 2] |= (reversed >> (PIXEL_BITS - 1 - bit) & 1) << bit / 2;
            for (uint axis = 0; axis < 2; axis++)
                if (pascal(pixel[axis], false) >> level & 1) tables.pixel_shifts[reversed] ^= steps[axis];
        }
    }
}

int main(int argc, char **argv) {
    const uint layer = ALBEDO_STEPS * ALBEDO_STEPS;
    for (uint i = 0; i < layer; i++) {
        tables.ggx_albedo[i] = integrate_reflection(view_at(i % ALBEDO_STEPS), alpha_at(i / ALBEDO_STEPS), 4181);
        tables.sheen_albedo[i] = integrate_sheen(view_at(i % ALBEDO_STEPS), i / ALBEDO_STEPS);
    }
#pragma omp parallel for
    for (uint i = 0; i < sizeof tables.grain_albedo / sizeof(vec2); i++) tables.grain_albedo[i] = integrate_grain(i);
#pragma omp parallel for
    for (uint i = 0; i < GLASS_STEPS * layer; i++)
        tables.glass_albedo[i] =
            integrate_glass(view_at(i % ALBEDO_STEPS), alpha_at(i % layer / ALBEDO_STEPS), eta_at(i / layer));
    fill_pixel_shifts();
    for (uint i = 0; i < 256; i++) {
        double coded = i / 255.0;
        tables.from_srgb[i] = (float)(coded <= 0.04045 ? coded / 12.92 : pow((coded + 0.055) / 1.055, 2.4));
    }

    FILE *file = argc == 2 ? fopen(argv[1], "wb") : nullptr;
    return file && fwrite(&tables, sizeof tables, 1, file) == 1 && fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
