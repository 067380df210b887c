// Smaller copies of textures, each half the size of the last, for rays too wide to tell texels apart.
#include "kernel/texture.h"
#include "pack/steps.h"

// A smaller texture fits the caches as it is, and a pixel's samples average it exactly.
enum { LEAST_TEXELS = 128 * 128 };
enum { LINEAR_STEPS = 8192 };

typedef struct {
    uint8_t to_srgb[LINEAR_STEPS + 1];
    const float *from_srgb;
} Coding;

static vec4 texel_value(const Coding *coding, uint32_t texel, uint32_t flags) {
    uvec4 bytes = unpack_bytes(texel);
    vec4 value = vec4(ivec4(bytes)) * (1.0f / 255);
    if (has(flags, TEXTURE_SRGB))
        value.xyz = vec3(coding->from_srgb[bytes.x], coding->from_srgb[bytes.y], coding->from_srgb[bytes.z]);
    return value;
}

// Colours are averaged as light. Where a material is cut out, they count by their alpha.
static uint32_t mean_texel(const Coding *coding, uvec4 texels, uint32_t flags) {
    vec4 sum = 0;
    float alpha = 0;
    for (int i = 0; i < 4; i++) {
        vec4 value = texel_value(coding, texels[i], flags);
        sum += vec4(value.xyz, 1) * (has(flags, TEXTURE_CUTOUT) ? value.w + 1e-4f : 1);
        alpha += value.w;
    }
    vec4 mean = vec4(sum.xyz / sum.w, 0.25f * alpha);
    ivec4 bytes = ivec4(mean * 255.0f + 0.5f);
    if (has(flags, TEXTURE_SRGB)) {
        ivec3 steps = ivec3(mean.xyz * (float)LINEAR_STEPS + 0.5f);
        bytes.xyz = ivec3(coding->to_srgb[steps.x], coding->to_srgb[steps.y], coding->to_srgb[steps.z]);
    }
    return (uint32_t)bytes.x | (uint32_t)bytes.y << 8 | (uint32_t)bytes.z << 16 | (uint32_t)bytes.w << 24;
}

// Of an odd side, the middle texel is left out.
static void halve(const Coding *coding, Texture from, uint32_t *to) {
    uvec2 size = from.size / 2;
#pragma omp parallel for if (size.x * size.y > LEAST_TEXELS)
    for (uint32_t y = 0; y < size.y; y++) {
        uint32_t top = from.start + (2 * y + (2 * y >= size.y ? from.size.y % 2 : 0)) * from.size.x;
        for (uint32_t x = 0; x < size.x; x++) {
            uint32_t corner = top + 2 * x + (2 * x >= size.x ? from.size.x % 2 : 0);
            to[y * size.x + x] =
                mean_texel(coding, texels_at(from, corner + uvec4(0, 1, from.size.x, from.size.x + 1)), from.flags);
        }
    }
}

static bool make_mips(Packed *packed, const Coding *coding, Texture *texture, firn_error *error) {
    uint32_t *mips;
    if (!list_reserve(&packed->mips, 1, error) || !ALLOCATE(mips, texture_mip_texels(*texture), error)) return false;
    packed->mips.at[packed->mips.count++] = mips;
    texture->mips.at = mips;
    texture->last_level = (uint32_t)findMSB(min(texture->size.x, texture->size.y));
    for (uint32_t level = 1; level <= texture->last_level; level++)
        halve(coding, texture_level(*texture, level - 1), &mips[texture_level(*texture, level).start]);
    return true;
}

// Orders uses by their image, and then by how its texels are averaged.
static int compare_uses(const void *a, const void *b) {
    const Texture *first = *(Texture *const *)a, *second = *(Texture *const *)b;
    if (first->texels.at != second->texels.at)
        return (uintptr_t)first->texels.at < (uintptr_t)second->texels.at ? -1 : 1;
    const uint32_t averaging = TEXTURE_SRGB | TEXTURE_CUTOUT | TEXTURE_SHARP;
    return (int)(first->flags & averaging) - (int)(second->flags & averaging);
}

Texture **textures_by_image(Texture *textures, size_t count, firn_error *error) {
    Texture **sorted;
    if (!ALLOCATE(sorted, count, error)) return nullptr;
    for (size_t i = 0; i < count; i++) sorted[i] = &textures[i];
    qsort(sorted, count, sizeof *sorted, compare_uses);
    return sorted;
}

bool pack_mips(Packed *packed, firn_error *error) {
    if (packed->textures.count == 0) return true;
    Coding coding = {.from_srgb = pack_tables()->from_srgb};
    for (uint32_t step = 0, byte = 0; step <= LINEAR_STEPS; step++) {
        while (byte < 255 && (float)step / LINEAR_STEPS > 0.5f * (coding.from_srgb[byte] + coding.from_srgb[byte + 1]))
            byte++;
        coding.to_srgb[step] = (uint8_t)byte;
    }
    Texture **sorted = textures_by_image(packed->textures.at, packed->textures.count, error);
    bool ok = sorted != nullptr;
    for (size_t i = 0; ok && i < packed->textures.count; i++) {
        Texture *texture = sorted[i];
        if (has(texture->flags, TEXTURE_SHARP) || texture->size.x * texture->size.y < LEAST_TEXELS) continue;
        if (i > 0 && compare_uses(&sorted[i - 1], &sorted[i]) == 0) {
            texture->mips = sorted[i - 1]->mips;
            texture->last_level = sorted[i - 1]->last_level;
        } else {
            ok = make_mips(packed, &coding, texture, error);
        }
    }
    free(sorted);
    return ok;
}
