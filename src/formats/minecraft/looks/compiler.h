// What the steps share that compile one block's choices into a model: looks.c picks them, chain.c finds each one's
// elements and textures, boxes.c makes boxes of them, pictures.c prepares the textures and skins.c finishes the
// faces.
#pragma once

#include "base/srgb.h"
#include "formats/minecraft/looks/looks.h"
#include "scene/space.h"

// A texture, with the maps that follow from it.
typedef struct {
    ModelImage color;
    ModelImage maps[SKIN_MAPS]; // The emission here is that of a LabPBR map.
    ModelImage glows[2];        // What shines where a block gives light: its bright texels, or all. Made when needed.
    bool has_holes;
} Picture;

// A face, before it is known how bright the block's glow must be.
typedef struct {
    uint32_t face, picture;
    vec3 corner, along, across; // The edges go with u and with v.
    vec2 uv, uv_span;
    vec3 color;
    float light;    // The element's own level.
    bool outermost; // It lies on a side of the cell.
} Draft;

typedef struct {
    BlockState state;
    BlockFacts facts;
    char name[BLOCK_NAME_SIZE];
    const char *base;
    const json_t *shape, *base_shape; // Among the built-in blocks.
    uint32_t model;                   // Its first.
    bool lacks_texture;
} Block;

typedef struct {
    Looks *looks;
    ModelSet *set;
    firn_error *error;
    List(Picture) pictures;
    json_t *picture_numbers, *skin_numbers;
    List(Draft) drafts; // Of the model being made.
    Block block;
} Compiler;

// ---- chain.c ----

enum { MOST_PARENTS = 64 };

// A choice's model and its parents.
typedef struct {
    const json_t *choice;
    size_t count;
    const json_t *models[MOST_PARENTS];
    const json_t *elements; // NULL where none of them has any.
    const char *file;       // That has the elements.
    bool built_in;          // The choice is, and so may leave textures to its block.
} Chain;

// `referrer` names the file with the choice.
Chain chain_of(Looks *looks, const json_t *choice, const char *referrer);
void model_check(Document *document);
// Follows "#variable" to a texture's id or a paint. NULL where it leads nowhere.
const char *chain_texture(const Compiler *compiler, const Chain *chain, const char *reference, const char **file);
// Replaces the %, $ and {KEY} of a paint.
void block_expand(const Block *block, const char *text, char expanded[static RESOURCE_SIZE]);

// ---- boxes.c ----

[[nodiscard]] bool add_elements(Compiler *compiler, const Chain *chain);

// ---- pictures.c ----

// The number of the picture that a face's texture leads to. A sprite is drawn to have its block's colour under `tint`.
[[nodiscard]] bool find_picture(Compiler *compiler, const Chain *chain, const char *reference, vec3 tint,
                                uint32_t *number);
[[nodiscard]] bool make_glow(Compiler *compiler, Picture *picture, bool whole);

// The texels from `low` up to `end` that a face shows.
typedef struct {
    ivec2 low, end;
} TexelBox;

TexelBox draft_texels(const Draft *draft, ModelImage image);

static inline vec2 image_extent(ModelImage image) { return vec2(uvec2(image_width(image), image_height(image))); }
static inline uint32_t texel_at(const ModelSet *set, ModelImage image, int x, int y) {
    return set->texels.at[image.first_texel + (size_t)y * image_width(image) + x];
}

// ---- sprites.c ----

enum { SPRITE_SIDE = 16 };

// Colours are linear. `name` is one of sprites.txt.
void sprite_draw(const char *name, vec3 color, vec3 light, uint32_t texels[static SPRITE_SIDE * SPRITE_SIDE]);

// ---- skins.c ----

// Gives each draft's face its skin, and the model its glows.
[[nodiscard]] bool finish_faces(Compiler *compiler, VoxelModel *model);

// ---- Texels ----

// Between bytes and values from 0 to 1, with no transfer function.
static inline vec4 texel_unpack(uint32_t texel) { return vec4(ivec4(unpack_bytes(texel))) / 255.0f; }
static inline uint32_t texel_pack(vec4 value) {
    uvec4 bytes = uvec4(clamp(value, vec4(0.0f), vec4(1.0f)) * 255.0f + 0.5f);
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}
static inline vec3 color_decode(vec3 c) { return vec3(srgb_to_linear(c.r), srgb_to_linear(c.g), srgb_to_linear(c.b)); }
static inline vec3 color_encode(vec3 c) {
    return vec3(srgb_from_linear(c.r), srgb_from_linear(c.g), srgb_from_linear(c.b));
}
