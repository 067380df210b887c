#include "formats/minecraft/block_table.h"

#include <math.h>
#include <threads.h>

#include "base/memory.h"
#include "base/srgb.h"

enum { BRIGHTEST_LEVEL = 15 };
static const float BRIGHTEST_RADIANCE = 4; // The noon sun gives a white surface about a third of this.

typedef struct {
    const char *state, *kind, *color; // Where the kind is "=", `color` is the block's present name.
    const char *light, *glow;         // May be NULL.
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
        row->kind = strtok_r(nullptr, " ", &words);
        row->color = strtok_r(nullptr, " ", &words);
        row->light = strtok_r(nullptr, " ", &words);
        row->glow = strtok_r(nullptr, " ", &words);
    }
}

static int compare_state(const void *state, const void *row) { return strcmp(state, ((const Row *)row)->state); }

static const Row *find_row(const char *state) {
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, split_rows);
    const Row *row = bsearch(state, rows, row_count, sizeof *rows, compare_state);
    return row && row->kind[0] == '=' ? find_row(row->color) : row;
}

static void read_color(const char *hex, float scale, float color[static 3]) {
    unsigned long packed = strtoul(hex, nullptr, 16);
    for (int i = 0; i < 3; i++) color[i] = scale * srgb_to_linear((packed >> (16 - 8 * i) & 0xff) / 255.0f);
}

// A smooth, clear body that takes its colour from absorption over `distance` blocks.
static void make_clear(firn_voxel_material *material, float ior, float distance) {
    for (int i = 0; i < 3; i++) {
        material->attenuation_color[i] = material->color[i];
        material->color[i] = 1;
    }
    material->attenuation_distance = distance;
    material->transmission = 1;
    material->roughness = 0;
    material->ior = ior;
}

static firn_voxel_material row_material(const Row *row) {
    firn_voxel_material material = firn_voxel_material_default();
    read_color(row->color, 1, material.color);
    material.invisible = strcmp(row->kind, "invisible") == 0;
    if (strcmp(row->kind, "metal") == 0) { // Not wholly, as builders use iron for white and gold for yellow.
        material.metallic = 0.7f;
        material.roughness = 0.4f;
    } else if (strcmp(row->kind, "glass") == 0) { // Real glass a metre thick would displace the view through a window.
        make_clear(&material, 1.2f, 1.5f);
    } else if (strcmp(row->kind, "water") == 0) {
        make_clear(&material, 1.333f, 4);
    } else if (strcmp(row->kind, "ice") == 0) { // Half cloudy, so that it stands out from the water under it.
        make_clear(&material, 1.31f, 2);
        read_color(row->color, 1, material.color);
        material.transmission = 0.5f;
    }
    if (row->light) {
        float level = strtof(row->light, nullptr) / BRIGHTEST_LEVEL;
        read_color(row->glow, BRIGHTEST_RADIANCE * level * level, material.emission);
    }
    return material;
}

BlockLook block_look(const BlockState *state) {
    BlockLook look = {.material = firn_voxel_material_default()};
    char key[BLOCK_NAME_SIZE - sizeof "minecraft"];
    snprintf(key, sizeof key, "%.*s", TEXT_ARGUMENTS(state->name));
    const Row *block = find_row(key);
    if (!block) {
        snprintf(look.name, sizeof look.name, "%s%s", strchr(key, ':') ? "" : "minecraft:", key);
        return look;
    }
    const Row *row = block;
    for (size_t i = 0; i < state->property_count && row == block; i++) {
        const Property *property = &state->properties[i];
        snprintf(key, sizeof key, "%s[%.*s=%.*s]", block->state, TEXT_ARGUMENTS(property->key),
                 TEXT_ARGUMENTS(property->value));
        const Row *variant = find_row(key);
        if (variant) row = variant;
    }
    snprintf(look.name, sizeof look.name, "minecraft:%s", row->state);
    look.material = row_material(row);
    look.known = true;
    return look;
}
