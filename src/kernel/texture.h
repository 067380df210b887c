// Texture lookup. It reads plain memory on every device, so no size limit applies and all devices filter alike.
#ifndef KERNEL_TEXTURE_H
#define KERNEL_TEXTURE_H

#include "kernel/world.h"

// Brings a coordinate into [0, 1].
KERNEL float wrap_coordinate(float x, uint wrap) {
    if (wrap == WRAP_REPEAT) x = fract(x);
    if (wrap == WRAP_MIRROR) x = 1.0f - abs(2.0f * fract(0.5f * x) - 1.0f);
    return x > 0.0f ? min(x, 1.0f) : 0.0f;
}

// Takes a texel at most one step outside the image.
KERNEL uint wrap_texel(int texel, uint size, uint wrap) {
    if (CAST(uint, texel) < size) return CAST(uint, texel);
    return (texel < 0) == (wrap == WRAP_REPEAT) ? size - 1u : 0u;
}

// A copy has at most a quarter of the last one's texels, so all of them fit in a third of the image's.
KERNEL uint texture_mip_texels(Texture image) { return image.size.x * image.size.y / 3u + 1u; }

KERNEL Texture texture_level(Texture image, uint level) {
    if (level == 0u) return image;
    uint texels = image.size.x * image.size.y;
    image.start = (texels - (texels >> (2u * level - 2u))) / 3u;
    image.texels = image.mips;
    image.size = image.size >> level;
    return image;
}

// The smallest copy whose texels are no larger than a patch, of which `areas` gives the size in each UV set.
KERNEL Texture texture_for_patch(Texture image, vec2 areas) {
    float stretch = abs(image.uv_matrix.x * image.uv_matrix.w - image.uv_matrix.y * image.uv_matrix.z);
    float texels =
        (has(image.flags, TEXTURE_UV1) ? areas.y : areas.x) * stretch * CAST(float, image.size.x *image.size.y);
    return texture_level(
        image, texels >= 4.0f ? min(CAST(uint, findMSB(CAST(uint, min(texels, 1e9f)))) / 2u, image.last_level) : 0u);
}

// The indices of the four texels around a point, and the point's place between them.
STRUCT(Footprint) {
    uvec4 texels;
    vec2 fraction;
};

// `uvs` holds both sets.
KERNEL Footprint texture_footprint(Texture image, vec4 uvs) {
    vec2 uv = has(image.flags, TEXTURE_UV1) ? uvs.zw : uvs.xy;
    uv = vec2(dot(image.uv_matrix.xy, uv), dot(image.uv_matrix.zw, uv)) + image.uv_offset;
    uvec2 wrap = uvec2(image.wrap & 0xffu, image.wrap >> 8u);
    vec2 point = vec2(wrap_coordinate(uv.x, wrap.x), wrap_coordinate(uv.y, wrap.y)) * vec2(ivec2(image.size)) - 0.5f;
    vec2 corner = floor(point);
    ivec2 texel = ivec2(corner);
    uint left = wrap_texel(texel.x, image.size.x, wrap.x);
    uint right = wrap_texel(texel.x + 1, image.size.x, wrap.x);
    uint top = image.start + wrap_texel(texel.y, image.size.y, wrap.y) * image.size.x;
    uint bottom = image.start + wrap_texel(texel.y + 1, image.size.y, wrap.y) * image.size.x;
    Footprint footprint = {uvec4(top + left, top + right, bottom + left, bottom + right),
                           has(image.flags, TEXTURE_NEAREST) ? floor(point - corner + 0.5f) : point - corner};
    return footprint;
}

KERNEL uvec4 texels_at(Texture image, uvec4 i) {
    return uvec4(image.texels.at[i.x], image.texels.at[i.y], image.texels.at[i.z], image.texels.at[i.w]);
}

KERNEL vec4 texel_decode(uint texel, bool srgb) {
    uvec4 bytes = unpack_bytes(texel);
    vec4 plain = vec4(ivec4(bytes)) * (1.0f / 255.0f);
    if (!srgb) return plain;
    return vec4(world.tables.at[0].from_srgb[bytes.x], world.tables.at[0].from_srgb[bytes.y],
                world.tables.at[0].from_srgb[bytes.z], plain.w);
}

// Interpolates so that equal texels give exactly their value: a roughness of 0 stays smooth, and an alpha of 1 opaque.
KERNEL vec4 between(vec4 a, vec4 b, float t) { return a + (b - a) * t; }

// The texel that holds a point, or the nearest at the image's edge.
KERNEL vec4 texture_read_crisp(Texture image, vec2 uv) {
    return texel_decode(image.texels.at[texel_index(image.size, uv)], has(image.flags, TEXTURE_SRGB));
}

KERNEL vec4 texture_read(Texture image, vec4 uvs) {
    Footprint at = texture_footprint(image, uvs);
    uvec4 texels = texels_at(image, at.texels);
    bool srgb = has(image.flags, TEXTURE_SRGB);
    return between(between(texel_decode(texels.x, srgb), texel_decode(texels.y, srgb), at.fraction.x),
                   between(texel_decode(texels.z, srgb), texel_decode(texels.w, srgb), at.fraction.x), at.fraction.y);
}

KERNEL float texture_alpha(Texture image, vec4 uvs) {
    Footprint at = texture_footprint(image, uvs);
    vec4 alphas = vec4(ivec4(texels_at(image, at.texels) >> 24u)) * (1.0f / 255.0f);
    vec4 rows = between(alphas.xzxz, alphas.ywyw, at.fraction.x);
    return between(rows, rows.yyyy, at.fraction.y).x;
}

KERNEL bool material_has_texture(Material material, uint slot) {
    return HAS_TEXTURES && has(material.textured, 1u << slot);
}

// The textures that a model's skin may have without FEATURE_TEXTURES, as they are only ever read crisply.
KERNEL bool skin_has_map(Material material, uint slot) {
    return HAS_MODELS && has(material.flags, MATERIAL_SKIN) && has(material.textured, 1u << slot);
}

KERNEL Texture material_texture(Material material, uint slot) {
    return world.textures.at[material.first_texture + CAST(uint, bitCount(material.textured & ((1u << slot) - 1u)))];
}

#endif
