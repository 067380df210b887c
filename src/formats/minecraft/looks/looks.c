#include "base/error.h"
#include "base/words.h"
#include "formats/minecraft/looks/blockstates.h"
#include "formats/minecraft/looks/compiler.h"
#include "formats/minecraft/looks/shapes.h"
#include "voxel/volume.h"

enum { MOST_ALTERNATIVES = 256, MOST_LISTED = 12 };

bool looks_open(Looks *looks, const firn_load_options *options, firn_error *error) {
    looks->shapes = options->blocks == FIRN_BLOCKS_MODELS ? shapes_built_in() : nullptr;
    return packs_open(&looks->packs, options, error);
}

void looks_close(Looks *looks) { packs_close(&looks->packs); }

static void name_block(const Looks *looks, const BlockState *state, Block *block) {
    *block = (Block){.state = *state, .facts = block_facts(state)};
    snprintf(block->name, sizeof block->name, "%.*s", TEXT_ARGUMENTS(state->name));
    block->base = block->facts.name ? block_base(block->facts.name) : "";
    block->shape = shapes_match(looks->shapes, "blocks", block->facts.name ? block->name : "");
}

static const json_t *pack_blockstate(Looks *looks, const Block *block) {
    if (looks->packs.stack.count == 0) return nullptr;
    const char *former = block_former_name(block->name);
    const json_t *file = packs_json(&looks->packs, "blockstates", block->name, "the world", blockstate_check);
    return file || !former ? file : packs_json(&looks->packs, "blockstates", former, "the world", blockstate_check);
}

// A built-in block may also name a property in its variables.
static bool shape_mentions(const json_t *shape, const char *key) {
    char braced[BLOCK_NAME_SIZE];
    snprintf(braced, sizeof braced, "{%s}", key);
    json_t *textures = json_object_get(shape, "textures");
    for (void *member = json_object_iter(textures); member; member = json_object_iter_next(textures, member))
        if (strstr(json_string_value(json_object_iter_value(member)), braced)) return true;
    return blockstate_mentions(shape, key);
}

bool looks_depend_on(Looks *looks, const BlockState *state, const char *key) {
    Block block;
    name_block(looks, state, &block);
    const json_t *file;
#pragma omp critical(packs)
    file = pack_blockstate(looks, &block);
    return shape_mentions(block.shape, key) || blockstate_mentions(file, key);
}

bool looks_is_solid(const Looks *looks, const BlockState *state) {
    Block block;
    name_block(looks, state, &block);
    const json_t *model = json_object_get(blockstate_parts(block.shape, state).at[0], "model");
    const char *parent = json_string_value(json_object_get(model, "parent"));
    return parent && (strstr(parent, "cube") || strstr(parent, "orientable") || strstr(parent, "grass_block") ||
                      strstr(parent, "snowy"));
}

// A fluid's source stands 8/9 high, and each level 1/9 lower. Sixty-fourths add exactly to a cell's height.
static float water_level(const Block *block) {
    if (!block_is_wet(&block->state, &block->facts)) return 0;
    if (!block_is(&block->state, "surface", "true")) return 1;
    int level = strcmp(block->name, "water") == 0 ? block_property(&block->state, "level").data[0] - '0' : 0;
    return roundf(64.0f * (float)(8 - level) / 9) / 64;
}

static bool is_cube(const Compiler *compiler, const VoxelModel *model) {
    const uint32_t sides = ALL_SIDES | ALL_SIDES << BOX_PASSABLE_SHIFT;
    const ModelSet *set = compiler->set;
    bool cube = model->box_count > 0 && (set->boxes.at[model->first_box].high.w & sides) == ALL_SIDES;
    for (uint32_t i = 0; i < model->box_count; i++) cube = cube && box_is_full(set->boxes.at[model->first_box + i]);
    for (size_t i = 0; i < compiler->drafts.count; i++)
        cube = cube && !has(set->faces.at[compiler->drafts.at[i].face].kind, FACE_CLEAR);
    return cube;
}

// False where a model is missing or, like a chest's, is left to the game's code.
static bool are_drawable(Looks *looks, const Parts *parts, const size_t *picks, const char *file) {
    for (size_t i = 0; i < parts->count; i++)
        if (!chain_of(looks, part_choice(parts->at[i], picks[i]), file).elements) return false;
    return parts->count > 0;
}

static bool add_model(Compiler *compiler, const Parts *parts, const size_t *picks, const char *file, double odds) {
    VoxelModel model = {
        .first_box = (uint32_t)compiler->set->boxes.count, .odds = (float)odds, .level = water_level(&compiler->block)};
    compiler->drafts.count = 0;
    for (size_t i = 0; i < parts->count; i++) {
        Chain chain = chain_of(compiler->looks, part_choice(parts->at[i], picks[i]), file);
        if (!add_elements(compiler, &chain)) return false;
    }
    model.box_count = (uint32_t)compiler->set->boxes.count - model.first_box;
    model.cube = is_cube(compiler, &model);
    return finish_faces(compiler, &model) && list_push(&compiler->set->models, compiler->error, model);
}

// One for each way to pick the parts' choices. Where those are too many, later parts keep their first. `drawn` is set
// if a pack's models serve.
static bool add_alternatives(Compiler *compiler, const json_t *blockstate, bool *drawn) {
    const Block *block = &compiler->block;
    Parts parts = blockstate_parts(blockstate, &block->state), built_in = blockstate_parts(block->shape, &block->state);
    size_t count = 1, sizes[MOST_PARTS];
    for (size_t i = 0; i < parts.count; i++)
        count *= sizes[i] = count * part_size(parts.at[i]) <= MOST_ALTERNATIVES ? part_size(parts.at[i]) : 1;
    double sum = 0;
    for (size_t number = 0; number < count; number++) {
        size_t picks[MOST_PARTS];
        double odds = 1;
        for (size_t i = 0, rest = number; i < parts.count; rest /= sizes[i++]) {
            picks[i] = rest % sizes[i];
            if (sizes[i] > 1) odds *= part_odds(parts.at[i], picks[i]);
        }
        sum = number + 1 < count ? fmin(sum + odds, (double)BELOW_ONE) : 1;
        const char *file = packs_file_name(blockstate);
        bool drawable = are_drawable(compiler->looks, &parts, picks, file);
        *drawn |= drawable;
        if (!add_model(compiler, drawable ? &parts : &built_in, drawable ? picks : (size_t[MOST_PARTS]){}, file, sum))
            return false;
    }
    return true;
}

// A pack may replace a model and count on the game's blockstate to name it.
static json_t *implied_blockstate(Looks *looks, const Block *block) {
    char id[RESOURCE_SIZE];
    snprintf(id, sizeof id, "block/%s", block->name);
    if (!block->facts.name || *block->facts.defaults ||
        !packs_json(&looks->packs, "models", id, "the world", model_check))
        return nullptr;
    return json_pack("{s{s{ss}}}", "variants", "", "model", id);
}

// The names of blocks to warn of, as the keys of objects.
typedef struct {
    json_t *unknown, *untextured;
} Faults;

static void note(json_t *names, const char *material) {
    json_object_setn_new_nocheck(names, material, strcspn(material, "["), json_true());
}

static bool add_block(Compiler *compiler, const char *material, uint32_t *first, Faults *faults) {
    BlockState given = block_state_from_text(text_bytes(material)), state = block_completed(&given);
    Block *block = &compiler->block;
    name_block(compiler->looks, &state, block);
    block->base_shape = shapes_match(compiler->looks->shapes, "blocks", block->base);
    block->model = *first = (uint32_t)compiler->set->models.count;

    const json_t *blockstate = pack_blockstate(compiler->looks, block);
    json_t *implied = blockstate ? nullptr : implied_blockstate(compiler->looks, block);
    bool drawn = false, ok = add_alternatives(compiler, blockstate ? blockstate : implied, &drawn);
    json_decref(implied);
    if (!ok) return false;
    if (!drawn && !block->facts.name) note(faults->unknown, material);
    if (block->lacks_texture) note(faults->untextured, material);

    // Open water and barriers need no model, and rays cross them faster without.
    const VoxelModel *model = &compiler->set->models.at[*first];
    if (model->odds == 1 && model->box_count == 0 &&
        (model->level == 1 || (model->level == 0 && block->facts.kind == KIND_INVISIBLE))) {
        compiler->set->models.count--;
        *first = 0;
    }
    return true;
}

static void warn_of(json_t *names, const char *path, const char *what) {
    char list[MOST_LISTED * BLOCK_NAME_SIZE] = "";
    size_t count = 0;
    for (void *name = json_object_iter(names); name && count < MOST_LISTED; name = json_object_iter_next(names, name))
        text_append(list, sizeof list, "%s%s", count++ ? ", " : "", json_object_iter_key(name));
    if (json_object_size(names) > count)
        text_append(list, sizeof list, " and %zu more", json_object_size(names) - count);
    if (count > 0) warning("%s: %s: %s", path, what, list);
    json_decref(names);
}

static const char UNKNOWN[] = "unknown blocks are drawn as grey cubes";

bool looks_make_models(Looks *looks, const firn_volume *volume, const char *path, ModelSet *set, firn_error *error) {
    Compiler compiler = {looks, set, error, .picture_numbers = json_object(), .skin_numbers = json_object()};
    Faults faults = {json_object(), json_object()};
    size_t count;
    firn_voxel *order = volume_materials_by_name(volume, &count, error);
    bool ok =
        order && list_push(&set->models, error, (VoxelModel){.odds = 1}) && list_push(&set->turns, error, (Affine){});
    for (size_t i = 0; ok && i < count; i++)
        ok = add_block(&compiler, firn_volume_material_name(volume, order[i]), &set->of_voxel.at[order[i]], &faults);
    warn_of(faults.unknown, path, UNKNOWN);
    warn_of(faults.untextured, path, "no pack has some textures of these blocks, which are plain there");
    free(order);
    free(compiler.pictures.at);
    free(compiler.drafts.at);
    json_decref(compiler.picture_numbers);
    json_decref(compiler.skin_numbers);
    return ok;
}

bool looks_warn_of_unknown(const firn_volume *volume, const char *path, firn_error *error) {
    size_t count;
    firn_voxel *order = volume_materials_by_name(volume, &count, error);
    if (!order) return false;
    json_t *unknown = json_object();
    for (size_t i = 0; i < count; i++) {
        const char *material = firn_volume_material_name(volume, order[i]);
        BlockState state = block_state_from_text(text_bytes(material));
        if (!block_facts(&state).name) note(unknown, material);
    }
    warn_of(unknown, path, UNKNOWN);
    free(order);
    return true;
}
