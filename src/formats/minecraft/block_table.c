#include "formats/minecraft/block_table.h"

#include <stdarg.h>
#include <threads.h>

#include "base/memory.h"
#include "base/srgb.h"

static const float BRIGHTEST_RADIANCE = 4;  // The noon sun gives a white surface about a third of this.
static const char WATER_COLOR[] = "7cc4ec"; // What is left of white light after six blocks.
static const char *const KINDS[] = {"opaque", "thin", "lamp", "metal", "glass", "ice", "water", "invisible"};

typedef struct {
    const char *state, *kind, *color; // Where the kind is "=", `color` is the block's present name.
    const char *defaults;
    const char *light, *glow; // May be NULL.
} Row;

static char text[] = {
#embed "blocks.txt" suffix(, 0)
};

enum { SHORTEST_ROW = 16 };
static Row rows[sizeof text / SHORTEST_ROW];
static size_t row_count;

static void split_rows(void) {
    char *lines, *words;
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(nullptr, "\n", &lines)) {
        if (line[0] == '#') continue;
        Row *row = &rows[row_count++];
        row->state = strtok_r(line, " ", &words);
        const char **fields[] = {&row->kind, &row->color, &row->defaults, &row->light, &row->glow};
        for (size_t i = 0; i < COUNT_OF(fields); i++) *fields[i] = strtok_r(nullptr, " ", &words);
    }
}

static int compare_state(const void *state, const void *row) { return strcmp(state, ((const Row *)row)->state); }

[[gnu::format(printf, 1, 2)]] static const Row *find_row(const char *format, ...) {
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, split_rows);
    char state[BLOCK_NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state, sizeof state, format, arguments);
    va_end(arguments);
    const Row *row = bsearch(state, rows, row_count, sizeof *rows, compare_state);
    return row && row->kind[0] == '=' ? find_row("%s", row->color) : row;
}

vec3 color_from_hex(const char *hex) {
    unsigned long packed = strtoul(hex, nullptr, 16);
    vec3 color;
    for (int i = 0; i < 3; i++) color[i] = srgb_to_linear((packed >> (16 - 8 * i) & 0xff) / 255.0f);
    return color;
}

float level_radiance(float level) { return BRIGHTEST_RADIANCE * level * level / (BRIGHTEST_LEVEL * BRIGHTEST_LEVEL); }

BlockFacts block_facts(const BlockState *state) {
    const Row *block = find_row("%.*s", TEXT_ARGUMENTS(state->name)), *row = nullptr;
    if (!block) return (BlockFacts){.defaults = "", .color = vec3(0.5f)};
    BlockFacts facts = {block->state, block->defaults + (block->defaults[0] == '-'),
                        .color = color_from_hex(block->color)};
    while (strcmp(KINDS[facts.kind], block->kind) != 0) facts.kind++;
    for (const Property *property = state->properties; !row && property < state->properties + state->property_count;
         property++)
        row = find_row("%s[%.*s=%.*s]", block->state, TEXT_ARGUMENTS(property->key), TEXT_ARGUMENTS(property->value));
    if (row) facts.light_key = strchr(row->state, '[') + 1;
    if (!row) row = block;
    if (row->light) facts.emission = color_from_hex(row->glow) * level_radiance((float)strtol(row->light, nullptr, 10));
    return facts;
}

BlockState block_completed(const BlockState *state) {
    BlockFacts facts = block_facts(&(BlockState){.name = state->name});
    BlockState completed = {.name = facts.name ? text_bytes(facts.name) : state->name};
    block_set_all(&completed, text_bytes(facts.defaults));
    for (size_t i = 0; i < state->property_count; i++) {
        Property property = state->properties[i];
        // Before 1.16 a wall's sides were true or false.
        if (facts.name && text_ends(completed.name, "_wall") && !text_is(property.key, "up") &&
            !text_is(property.key, "waterlogged") && !text_is(property.key, "surface")) {
            if (text_is(property.value, "true")) property.value = text_bytes("low");
            if (text_is(property.value, "false")) property.value = text_bytes("none");
        }
        block_set(&completed, property.key, property.value);
    }
    // A falling fluid stands as high as its source.
    bool fluid = text_is(completed.name, "water") || text_is(completed.name, "lava");
    Bytes level = block_property(&completed, "level");
    if (fluid && (level.size != 1 || level.data[0] < '0' || level.data[0] > '7'))
        block_set_all(&completed, text_bytes("level=0"));
    return completed;
}

bool block_is_wet(const BlockState *state, const BlockFacts *facts) {
    return facts->kind == KIND_WATER || block_is(state, "waterlogged", "true");
}

// A smooth, clear body that takes a colour from absorption over `distance` blocks.
static firn_voxel_material clear_material(vec3 color, float ior, float distance) {
    return (firn_voxel_material){.color = {1, 1, 1},
                                 .transmission = 1,
                                 .ior = ior,
                                 .attenuation_color = {color.r, color.g, color.b},
                                 .attenuation_distance = distance};
}

firn_voxel_material block_material(const BlockState *state, const BlockFacts *facts, firn_blocks blocks) {
    bool cubes = blocks == FIRN_BLOCKS_CUBES;
    bool unseen = facts->kind == KIND_INVISIBLE || (cubes && facts->kind == KIND_THIN);
    if (block_is_wet(state, facts) && (!cubes || unseen || facts->kind == KIND_WATER))
        return clear_material(color_from_hex(WATER_COLOR), 1.333f, 6);
    // Real glass a metre thick would displace the view through a window.
    if (cubes && facts->kind == KIND_GLASS) return clear_material(facts->color, 1.2f, 1.5f);

    firn_voxel_material material = firn_voxel_material_default();
    if (cubes && facts->kind == KIND_ICE) { // Half cloudy, so that it stands out from the water under it.
        material = clear_material(facts->color, 1.31f, 2);
        material.transmission = 0.5f;
    } else if (facts->kind == KIND_METAL) { // Not wholly, as builders use iron for white and gold for yellow.
        material.metallic = 0.7f;
        material.roughness = 0.4f;
    }
    for (int i = 0; i < 3; i++) {
        material.color[i] = facts->color[i];
        material.emission[i] = facts->emission[i];
    }
    material.invisible = unseen;
    return material;
}

// The block that one of a family is made of, where `stem` is its name without the family's.
static const Row *find_stuff(Bytes stem) {
    static const char *const ENDINGS[] = {"_planks", "", "s", "_block", "_wool"};
    const Row *row = nullptr;
    for (size_t i = 0; i < COUNT_OF(ENDINGS) && !row; i++) row = find_row("%.*s%s", TEXT_ARGUMENTS(stem), ENDINGS[i]);
    return row;
}

const char *block_base(const char *name) {
    static const char *const STARTS[] = {"waxed_", "infested_", "potted_", "petrified_"};
    static const char *const FAMILIES[] = {
        "_slab", "_stairs",       "_wall",  "_fence",  "_fence_gate", "_button", "_pressure_plate",
        "_sign", "_hanging_sign", "_shelf", "_carpet", "_bed",        "_banner", "_pane"};
    static const char *const SWAPS[][2] = {{"wall_", ""},
                                           {"_wood", "_log"},
                                           {"_hyphae", "_stem"},
                                           {"light_weighted_pressure_plate", "gold_block"},
                                           {"heavy_weighted_pressure_plate", "iron_block"}};
    const Row *row = nullptr;
    for (size_t i = 0; i < COUNT_OF(STARTS) && !row; i++)
        if (text_starts(text_bytes(name), text_bytes(STARTS[i]))) row = find_row("%s", name + strlen(STARTS[i]));
    for (size_t i = 0; i < COUNT_OF(SWAPS) && !row; i++) {
        const char *part = strstr(name, SWAPS[i][0]);
        if (part) row = find_row("%.*s%s%s", (int)(part - name), name, SWAPS[i][1], part + strlen(SWAPS[i][0]));
    }
    for (size_t i = 0; i < COUNT_OF(FAMILIES) && !row; i++)
        if (text_ends(text_bytes(name), FAMILIES[i]))
            row = find_stuff((Bytes){(const uint8_t *)name, strlen(name) - strlen(FAMILIES[i])});
    return row ? block_base(row->state) : name;
}

const char *block_former_name(const char *name) {
    const Row *block = find_row("%s", name);
    for (const Row *row = rows; block && row < rows + row_count; row++)
        if (row->kind[0] == '=' && strcmp(row->color, name) == 0) return row->state;
    return nullptr;
}
