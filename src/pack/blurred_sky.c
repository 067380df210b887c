// The environment map as GGX's lobes see it, for kernel/realtime/environment.h.
#include "pack/realtime.h"
#include "pack/steps.h"

enum { TEXELS = BLUR_WIDTH * BLUR_HEIGHT };
static_assert(BLUR_LEVELS == 4, "the levels are computed as one vector");

typedef struct {
    vec3 direction, radiance;
    float solid_angle; // Up to a factor.
} Patch;

// How much of a texel of the map lies between two coordinates, which are in texels.
static float overlap(uint32_t texel, vec2 span) { return min(span.y, (float)texel + 1) - max(span.x, (float)texel); }

static Patch patch_at(const Sky *sky, uint32_t index) {
    vec2 cell = vec2(uvec2(index % BLUR_WIDTH, index / BLUR_WIDTH)), cells = vec2(uvec2(BLUR_WIDTH, BLUR_HEIGHT));
    vec2 low = cell / cells * vec2(sky->size), high = (cell + 1) / cells * vec2(sky->size);
    vec4 sum = 0;
    for (uint32_t y = (uint32_t)low.y; (float)y < high.y; y++) {
        float row = overlap(y, vec2(low.y, high.y)) * sinf(PI * ((float)y + 0.5f) / (float)sky->size.y);
        for (uint32_t x = (uint32_t)low.x; (float)x < high.x; x++)
            sum += vec4(vec3_load(&sky->radiance.at[3 * ((size_t)y * sky->size.x + x)]), 1) *
                   (row * overlap(x, vec2(low.x, high.x)));
    }
    vec3 direction = globe_direction((cell + 0.5f) / cells);
    return (Patch){direction, sum.xyz / sum.w, length(direction.xz)};
}

// Each lobe is that of a surface seen head-on.
static void blur_texel(const Patch *patches, uint32_t index, vec4 alphas, float *levels) {
    vec4 squares = alphas * alphas, total = 0, sums[3] = {};
    for (const Patch *patch = patches; patch < patches + TEXELS; patch++) {
        float cosine = dot(patch->direction, patches[index].direction);
        if (cosine <= 0) continue;
        vec4 spread = 0.5f * (1 + cosine) * (squares - 1) + 1;
        vec4 weights = cosine * patch->solid_angle / (spread * spread);
        total += weights;
        for (int channel = 0; channel < 3; channel++) sums[channel] += weights * patch->radiance[channel];
    }
    for (uint32_t level = 0; level < BLUR_LEVELS; level++)
        for (int channel = 0; channel < 3; channel++)
            levels[3 * (level * TEXELS + index) + channel] = sums[channel][level] / total[level];
}

bool pack_blurred_sky(Packed *packed, firn_error *error) {
    const Sky *sky = &packed->world.sky;
    if (packed->blurred_sky.count > 0 || sky->size.x * sky->size.y <= 1) return true;
    Patch *patches;
    if (!list_reserve(&packed->blurred_sky, BLURRED_SKY_FLOATS, error) || !ALLOCATE(patches, TEXELS, error))
        return false;
    vec4 roughness = exp(log(LEAST_BLUR) * vec4(3, 2, 1, 0) / (BLUR_LEVELS - 1.0f));
#pragma omp parallel
    {
#pragma omp for
        for (uint32_t i = 0; i < TEXELS; i++) patches[i] = patch_at(sky, i);
#pragma omp for
        for (uint32_t i = 0; i < TEXELS; i++) blur_texel(patches, i, roughness * roughness, packed->blurred_sky.at);
    }
    packed->blurred_sky.count = BLURRED_SKY_FLOATS;
    free(patches);
    return true;
}
