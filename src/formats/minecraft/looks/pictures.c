// Textures as models use them: which texels are holes, what translucent ones let through, and LabPBR's maps.
#include "base/error.h"
#include "formats/minecraft/looks/compiler.h"
#include "formats/minecraft/looks/shapes.h"

enum { MOST_SIDE = 8192 };

static float ramp(float x, float low, float high) { return clamp((x - low) / (high - low), 0.0f, 1.0f); }
static size_t texel_count(ModelImage image) { return (size_t)image_width(image) * image_height(image); }
static uint32_t *texels_of(const Compiler *compiler, ModelImage image) {
    return &compiler->set->texels.at[image.first_texel];
}

// `texels` may be NULL, and is not among the set's own.
static bool add_image(Compiler *compiler, uint32_t size, const void *texels, ModelImage *image) {
    auto list = &compiler->set->texels;
    *image = (ModelImage){(uint32_t)list->count, size};
    if (list->count + texel_count(*image) > MOST_MODEL_TEXELS)
        return error_set(compiler->error, "the blocks' textures have over %d texels", MOST_MODEL_TEXELS);
    if (!list_reserve(list, texel_count(*image), compiler->error)) return false;
    list->count += texel_count(*image);
    if (texels) memcpy(texels_of(compiler, *image), texels, texel_count(*image) * sizeof(uint32_t));
    return true;
}

// The image has no size where no pack has the texture.
static bool load_image(Compiler *compiler, const char *id, const char *suffix, const char *referrer,
                       ModelImage *image) {
    char whole[RESOURCE_SIZE];
    snprintf(whole, sizeof whole, "%s%s", id, suffix);
    Bitmap bitmap = packs_bitmap(&compiler->looks->packs, whole, referrer);
    bool fits = max(bitmap.width, bitmap.height) <= MOST_SIDE;
    if (!fits) packs_warn(&compiler->looks->packs, whole, "a block's texture may have at most 8192 texels a side");
    bool ok = !bitmap.rgba || !fits || add_image(compiler, bitmap.width | bitmap.height << 16, bitmap.rgba, image);
    free(bitmap.rgba);
    return ok;
}

// The game blends a texel over what is behind it. Here it filters that instead, and scatters as it nears opaque.
static bool make_translucent(Compiler *compiler, Picture *picture, bool glassy) {
    if (!add_image(compiler, picture->color.size, nullptr, &picture->maps[SKIN_TRANSMISSION])) return false;
    uint32_t *colors = texels_of(compiler, picture->color),
             *shares = texels_of(compiler, picture->maps[SKIN_TRANSMISSION]);
    for (size_t i = 0; i < texel_count(picture->color); i++) {
        vec4 texel = texel_unpack(colors[i]);
        colors[i] = texel_pack(vec4(mix(vec3(1.0f), texel.rgb, min(1.6f * texel.a, 1.0f)), glassy || texel.a > 0));
        shares[i] = texel_pack(vec4(1 - texel.a * texel.a * texel.a));
    }
    return true;
}

static bool judge_alpha(Compiler *compiler, Picture *picture, bool glassy) {
    size_t count = texel_count(picture->color), partial = 0, unseen = 0;
    vec4 sum = {};
    for (const uint32_t *texel = texels_of(compiler, picture->color);
         texel < texels_of(compiler, picture->color) + count; texel++) {
        vec4 value = texel_unpack(*texel);
        partial += value.a > 0.05f && value.a < 0.95f;
        unseen += value.a < 0.5f;
        sum += vec4(value.rgb, 1) * value.a;
    }
    if ((partial > count / 4 || (glassy && partial + unseen > 0)) && !make_translucent(compiler, picture, glassy))
        return false;
    // Rounding can take a hit into the hole beside it, so holes have a colour too.
    for (uint32_t *texel = texels_of(compiler, picture->color); texel < texels_of(compiler, picture->color) + count;
         texel++) {
        if (texel_shows(*texel)) continue;
        *texel = texel_pack(vec4(sum.rgb / max(sum.a, 1e-6f), 0));
        picture->has_holes = true;
    }
    return true;
}

// LabPBR 1.3 keeps x and y of a normal in red and green, with y downward.
static void convert_normals(Compiler *compiler, ModelImage image) {
    for (uint32_t *texel = texels_of(compiler, image); texel < texels_of(compiler, image) + texel_count(image);
         texel++) {
        vec2 slope = (2 * texel_unpack(*texel).xy - 1) * vec2(1, -1);
        *texel = texel_pack(vec4(0.5f * vec3(slope, safe_sqrt(1 - dot(slope, slope))) + 0.5f, 1));
    }
}

// Its specular map has smoothness in red, metals from 230 up in green, and emission below 255 in alpha.
static bool convert_specular(Compiler *compiler, Picture *picture) {
    enum { FIRST_METAL = 230, BRIGHTEST = 254 };
    ModelImage map = picture->maps[SKIN_METALLIC_ROUGHNESS], color = picture->color,
               *emission = &picture->maps[SKIN_EMISSION];
    for (size_t i = 0; i < texel_count(map); i++) {
        uvec4 bytes = unpack_bytes(texels_of(compiler, map)[i]);
        texels_of(compiler, map)[i] = texel_pack(vec4(0, 1 - (float)bytes.r / 255, bytes.g >= FIRST_METAL, 1));
        size_t x = i % image_width(map) * image_width(color) / image_width(map),
               y = i / image_width(map) * image_height(color) / image_height(map);
        vec4 under = texel_unpack(texel_at(compiler->set, color, (int)x, (int)y));
        if (bytes.a == 0 || bytes.a > BRIGHTEST || under.a < 0.5f) continue;
        if (emission->size == 0) {
            if (!add_image(compiler, map.size, nullptr, emission)) return false;
            memset(texels_of(compiler, *emission), 0, texel_count(map) * sizeof(uint32_t));
        }
        texels_of(compiler, *emission)[i] =
            texel_pack(vec4(color_encode(color_decode(under.rgb) * (float)bytes.a / (float)BRIGHTEST), 1));
    }
    return true;
}

static bool load_picture(Compiler *compiler, const char *id, const char *referrer, Picture *picture) {
    if (!load_image(compiler, id, "", referrer, &picture->color)) return false;
    if (picture->color.size == 0) return true;
    if (!load_image(compiler, id, "_n", referrer, &picture->maps[SKIN_NORMAL]) ||
        !load_image(compiler, id, "_s", referrer, &picture->maps[SKIN_METALLIC_ROUGHNESS]))
        return false;
    convert_normals(compiler, picture->maps[SKIN_NORMAL]);
    return convert_specular(compiler, picture);
}

// What a picture is made from: a pack's texture, or else a sprite.
typedef struct {
    const char *id, *referrer;
    const char *sprite;
    vec3 color, light;
} Source;

// The number is NONE where no pack has the texture.
static bool picture_from(Compiler *compiler, const Source *source, uint32_t *number) {
    bool glassy = compiler->block.facts.kind == KIND_GLASS;
    char key[2 * RESOURCE_SIZE];
    snprintf(key, sizeof key, "%d %s %x %x", glassy, source->id ? source->id : source->sprite,
             texel_pack(vec4(sqrt(source->color), source->id != nullptr)), texel_pack(vec4(source->light, 0)));
    const json_t *known = json_object_get(compiler->picture_numbers, key);
    *number = known ? (uint32_t)json_integer_value(known) : NONE;
    if (known) return true;

    Picture picture = {};
    uint32_t texels[SPRITE_SIDE * SPRITE_SIDE];
    if (!source->id) sprite_draw(source->sprite, source->color, source->light, texels);
    if (!(source->id ? load_picture(compiler, source->id, source->referrer, &picture)
                     : add_image(compiler, SPRITE_SIDE | SPRITE_SIDE << 16, texels, &picture.color)))
        return false;
    if (picture.color.size != 0) {
        *number = (uint32_t)compiler->pictures.count;
        if (!judge_alpha(compiler, &picture, glassy) || !list_push(&compiler->pictures, compiler->error, picture))
            return false;
    }
    json_object_set_new_nocheck(compiler->picture_numbers, key, json_integer(*number));
    return true;
}

// shapes.txt describes paints.
static bool picture_from_paint(Compiler *compiler, const char *paint, vec3 tint, uint32_t *number) {
    const Block *block = &compiler->block;
    char expanded[RESOURCE_SIZE], id[2 * RESOURCE_SIZE], *rest = expanded;
    block_expand(block, paint, expanded);
    char *names = strsep(&rest, "~"), *sprite = strsep(&rest, "~");
    *number = NONE;
    for (const char *name;
         *number == NONE && compiler->looks->packs.stack.count > 0 && (name = strsep(&names, "|")) && *name;)
        for (int old = 0; old < 2 && *number == NONE; old++) { // Before 1.13 the folder was "blocks".
            snprintf(id, sizeof id, "block%s/%s", old ? "s" : "", name);
            if (!picture_from(compiler, &(Source){.id = id, .referrer = block->name}, number)) return false;
        }
    if (*number != NONE) return true;
    if (!sprite || !*sprite)
        sprite = (char *)json_string_value(
            json_object_get(shapes_match(compiler->looks->shapes, "grains", block->base), "sprite"));
    vec3 color = rest && *rest ? color_from_hex(rest) : block->facts.color, light = block->facts.emission;
    return picture_from(compiler,
                        &(Source){.sprite = sprite,
                                  .color = min(color / tint, vec3(1.0f)),
                                  .light = max3(light) > 0 ? light / max3(light) : color},
                        number);
}

bool find_picture(Compiler *compiler, const Chain *chain, const char *reference, vec3 tint, uint32_t *number) {
    const char *file, *texture = chain_texture(compiler, chain, reference, &file);
    if (texture && strchr(texture, '~')) return picture_from_paint(compiler, texture, tint, number);
    *number = NONE;
    if (texture && !picture_from(compiler, &(Source){.id = texture, .referrer = file}, number)) return false;
    compiler->block.lacks_texture |= *number == NONE;
    return *number != NONE || picture_from_paint(compiler, "~smooth", tint, number);
}

// A flame is bright and has a colour, or is nearly white. Stone, iron and wood around it are neither.
static float flame_share(vec3 encoded) {
    float peak = max3(encoded), saturation = 1 + max3(-encoded) / max(peak, 1e-6f);
    return saturation > 0.3f ? ramp(peak, 0.7f, 0.9f) : ramp(peak, 0.86f, 0.94f);
}

bool make_glow(Compiler *compiler, Picture *picture, bool whole) {
    if (picture->glows[whole].size != 0) return true;
    if (!add_image(compiler, picture->color.size, nullptr, &picture->glows[whole])) return false;
    for (size_t i = 0; i < texel_count(picture->color); i++) {
        vec4 texel = texel_unpack(texels_of(compiler, picture->color)[i]);
        float share = texel.a < 0.5f ? 0 : whole ? 1 : flame_share(texel.rgb);
        texels_of(compiler, picture->glows[whole])[i] =
            texel_pack(vec4(color_encode(color_decode(texel.rgb) * share), 1));
    }
    return true;
}

TexelBox draft_texels(const Draft *draft, ModelImage image) {
    const float slack = 1e-3f; // Of a texel.
    vec2 size = image_extent(image);
    vec2 a = draft->uv * size, b = (draft->uv + draft->uv_span) * size;
    vec2 low = clamp(floor(min(a, b) + slack), vec2(0.0f), size - 1);
    return (TexelBox){ivec2(low), ivec2(clamp(floor(max(a, b) - slack) + 1, low + 1, size))};
}
