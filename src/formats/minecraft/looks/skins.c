// The materials of a model's faces, and its light. A block gives as much light as its level says, however small the
// part that glows: a torch's flame is far brighter than a lamp's side.
#include "formats/minecraft/looks/compiler.h"

enum { MOST_GLOWS = 32 };
static const float MOST_RADIANCE = 400, GLASS_IOR = 1.4f, FLAME_ALBEDO = 0.1f;

// What glows of a face: the rectangle, in shares of its edges, and the luminance times the area.
typedef struct {
    ModelImage image;
    vec2 low, high;
    float power;
    bool mostly; // More than half of what shows of the face.
} Glow;

static float draft_area(const Draft *draft) { return length(cross(draft->along, draft->across)); }

static Glow measure_glow(const ModelSet *set, const Draft *draft, ModelImage image, ModelImage color) {
    TexelBox box = draft_texels(draft, image), lit = {box.end, box.low};
    float sum = 0;
    int glowing = 0, shown = 0;
    for (int y = box.low.y; y < box.end.y; y++)
        for (int x = box.low.x; x < box.end.x; x++) {
            uint32_t texel = texel_at(set, image, x, y);
            shown += color.size != image.size || texel_shows(texel_at(set, color, x, y));
            if ((texel & 0xffffff) == 0) continue;
            glowing++;
            sum += luminance(color_decode(texel_unpack(texel).rgb));
            lit = (TexelBox){min(lit.low, ivec2(x, y)), max(lit.end, ivec2(x, y) + 1)};
        }
    ivec2 count = box.end - box.low;
    Glow glow = {image, 0, 1, sum / (float)(count.x * count.y) * draft_area(draft), 2 * glowing > shown};
    vec2 size = image_extent(image);
    for (int i = 0; i < 2; i++) { // A face may reach past the image, whose edge then repeats.
        if (fabsf(draft->uv_span[i]) < 1e-6f) continue;
        float a = ((lit.low[i] == box.low[i] ? -1e6f : (float)lit.low[i] / size[i]) - draft->uv[i]) / draft->uv_span[i];
        float b = ((lit.end[i] == box.end[i] ? 1e6f : (float)lit.end[i] / size[i]) - draft->uv[i]) / draft->uv_span[i];
        glow.low[i] = clamp(min(a, b), 0.0f, 1.0f);
        glow.high[i] = clamp(max(a, b), 0.0f, 1.0f);
    }
    return glow;
}

// What a pack marks as glowing comes before a guess.
typedef enum { GLOW_MARKED, GLOW_BRIGHT, GLOW_WHOLE } GlowRule;

static bool measure_glows(Compiler *compiler, GlowRule rule, Glow *glows, float *total) {
    *total = 0;
    for (size_t i = 0; i < compiler->drafts.count; i++) {
        const Draft *draft = &compiler->drafts.at[i];
        Picture *picture = &compiler->pictures.at[draft->picture];
        ModelImage image = picture->maps[SKIN_EMISSION];
        if (image.size == 0 && (rule != GLOW_MARKED || draft->light > 0)) {
            bool whole = rule == GLOW_WHOLE || draft->light > 0;
            if (!make_glow(compiler, picture, whole)) return false;
            image = picture->glows[whole];
        }
        glows[i] = image.size != 0 ? measure_glow(compiler->set, draft, image, picture->color) : (Glow){};
        *total += glows[i].power;
    }
    return true;
}

// The radiance of a white texel, or 0 where each face has its own.
static bool find_glows(Compiler *compiler, Glow *glows, float *radiance) {
    const BlockFacts *facts = &compiler->block.facts;
    float wanted = luminance(facts->emission), total = 0, area = 0;
    if (!measure_glows(compiler, GLOW_MARKED, glows, &total)) return false;
    for (GlowRule rule = facts->kind == KIND_LAMP ? GLOW_WHOLE : GLOW_BRIGHT;
         wanted > 0 && total == 0 && rule <= GLOW_WHOLE; rule++)
        if (!measure_glows(compiler, rule, glows, &total)) return false;
    // A lamp is as bright a surface whatever its shape, so that shallow lava looks like deep.
    for (size_t i = 0; i < compiler->drafts.count; i++) area += draft_area(&compiler->drafts.at[i]);
    *radiance = total > 0 ? min(wanted * (facts->kind == KIND_LAMP ? area : SIDES) / total, MOST_RADIANCE) : 0;
    return true;
}

static Skin skin_of(const Compiler *compiler, const Draft *draft, const Glow *glow, float radiance) {
    const Picture *picture = &compiler->pictures.at[draft->picture];
    firn_voxel_material plain = block_material(
        &(BlockState){}, &(BlockFacts){.kind = compiler->block.facts.kind == KIND_METAL ? KIND_METAL : KIND_OPAQUE},
        FIRN_BLOCKS_MODELS);
    Skin skin = {.color = {draft->color.r, draft->color.g, draft->color.b},
                 .roughness = plain.roughness,
                 .metallic = plain.metallic,
                 .ior = plain.ior};
    memcpy(skin.maps, picture->maps, sizeof skin.maps);
    if (skin.maps[SKIN_METALLIC_ROUGHNESS].size != 0) skin.roughness = skin.metallic = 1;
    if (skin.maps[SKIN_TRANSMISSION].size != 0) {
        skin.maps[SKIN_METALLIC_ROUGHNESS] = (ModelImage){};
        skin.roughness = skin.metallic = 0;
        skin.transmission = 1;
        skin.ior = GLASS_IOR;
    }
    // Daylight, or the next flame's, on top of a face's own light would wash out its colour.
    for (int i = 0; i < 3 && glow->mostly && radiance > 1; i++) skin.color[i] *= FLAME_ALBEDO;
    skin.maps[SKIN_EMISSION] = glow->power > 0 ? glow->image : (ModelImage){};
    for (int i = 0; i < 3 && glow->power > 0; i++) skin.emission[i] = radiance;
    return skin;
}

static bool give_skin(Compiler *compiler, const Skin *skin, ModelFace *face) {
    const json_t *known = json_object_getn(compiler->skin_numbers, (const char *)skin, sizeof *skin);
    uint32_t number = (uint32_t)(known ? (size_t)json_integer_value(known) : compiler->set->skins.count);
    face->kind |= number << 8;
    if (known) return true;
    json_object_setn_new_nocheck(compiler->skin_numbers, (const char *)skin, sizeof *skin, json_integer(number));
    return list_push(&compiler->set->skins, compiler->error, *skin);
}

static bool add_glow(Compiler *compiler, const Draft *draft, const Glow *glow, float radiance, VoxelModel *model) {
    vec2 size = glow->high - glow->low, middle = (glow->low + glow->high) / 2;
    ModelGlow added = {.plane = compiler->set->faces.at[draft->face].plane,
                       .middle = vec4(draft->corner + draft->along * middle.x + draft->across * middle.y, 0),
                       .power = glow->power * radiance,
                       .area = draft_area(draft) * size.x * size.y,
                       .face = draft->face,
                       .along = vec4(draft->along * size.x, 0),
                       .across = vec4(draft->across * size.y, 0)};
    if (!(added.area > 0 && added.power > 0) || model->glow_count == MOST_GLOWS) return true;
    model->glow_count++;
    model->power += added.power;
    return list_push(&compiler->set->glows, compiler->error, added);
}

bool finish_faces(Compiler *compiler, VoxelModel *model) {
    Glow *glows;
    float shared;
    bool ok = ALLOCATE(glows, compiler->drafts.count, compiler->error) && find_glows(compiler, glows, &shared);
    // Faces on the cell's sides are mostly hidden, as in a lake of lava. Where others glow, bounces alone find them.
    bool glows_within = false;
    for (size_t i = 0; ok && i < compiler->drafts.count; i++)
        glows_within |= glows[i].power > 0 && !compiler->drafts.at[i].outermost;
    model->first_glow = (uint32_t)compiler->set->glows.count;
    for (size_t i = 0; ok && i < compiler->drafts.count; i++) {
        const Draft *draft = &compiler->drafts.at[i];
        float radiance = shared > 0 ? shared : level_radiance(draft->light > 0 ? draft->light : BRIGHTEST_LEVEL);
        Skin skin = skin_of(compiler, draft, &glows[i], radiance);
        ok = give_skin(compiler, &skin, &compiler->set->faces.at[draft->face]) &&
             ((glows_within && draft->outermost) || add_glow(compiler, draft, &glows[i], radiance, model));
    }
    free(glows);
    return ok;
}
