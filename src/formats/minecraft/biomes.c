#include "formats/minecraft/biomes.h"

#include "base/srgb.h"
#include "base/words.h"
#include "formats/minecraft/block_table.h"

typedef struct {
    const char *name;
    const char *colors[TINT_COUNT];
    double temperature, downfall;
} Row;

static char text[] = {
#embed "biomes.txt" suffix(, 0)
};
static Row rows[MOST_BIOMES];
static size_t row_count = 1;
static uint8_t by_old_id[256];

static uint8_t find_biome(Bytes name) {
    for (size_t i = 1; i < row_count; i++)
        if (text_is(name, rows[i].name)) return i;
    return 0;
}

static void split_rows(void) {
    char *lines, *words;
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(nullptr, "\n", &lines)) {
        if (line[0] == '#') continue;
        Row *row = &rows[row_count];
        row->name = strtok_r(line, " ", &words);
        for (uint32_t i = 0; i < TINT_COUNT; i++) row->colors[i] = strtok_r(nullptr, " ", &words);
        (void)numbers_parse(strtok_r(nullptr, " ", &words), "", &row->temperature, 1);
        (void)numbers_parse(strtok_r(nullptr, " ", &words), "", &row->downfall, 1);
        for (const char *id; (id = strtok_r(nullptr, " ", &words));) by_old_id[strtol(id, nullptr, 10)] = row_count;
        row_count++;
    }
    rows[0] = rows[find_biome(text_bytes("plains"))];
}

static void prepare(void) {
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, split_rows);
}

static uint64_t element_at(Bytes array, size_t index, size_t size) {
    Cursor cursor = cursor_over(array);
    cursor_take(&cursor, index, size);
    return cursor_big(&cursor, size);
}

// The top layer of its 4x4x4.
static void read_section(Nbt stored, uint8_t biomes[static CHUNK_BIOMES]) {
    enum { CELLS = 64, WORD_BITS = 64 };
    Nbt names = {}, data = {};
    nbt_pick(stored, NBT_FIELD("palette", &names), NBT_FIELD("data", &data));
    uint8_t palette[CELLS] = {};
    size_t count = 0, bits = 1;
    for (NbtWalk name = nbt_elements(names); count < CELLS && nbt_next(&name);)
        palette[count++] = find_biome(block_state_from_text(nbt_contents(name.value, NBT_STRING)).name);
    while ((size_t)1 << bits < count) bits++;
    for (size_t i = 0, cell = CELLS - CHUNK_BIOMES, in_word = WORD_BITS / bits; i < CHUNK_BIOMES; i++, cell++) {
        uint64_t word = element_at(nbt_contents(data, NBT_LONGS), cell / in_word, sizeof word);
        biomes[i] = palette[word >> cell % in_word * bits & ((1u << bits) - 1)];
    }
}

void biomes_read(Nbt stored, uint8_t biomes[static CHUNK_BIOMES]) {
    enum { COLUMNS = 256, SEA_LEVEL_CELL = 64 / 4 * CHUNK_BIOMES };
    prepare();
    if (stored.type == NBT_COMPOUND) read_section(stored, biomes);
    if (stored.type != NBT_BYTES && stored.type != NBT_INTS) return;
    size_t size = stored.type == NBT_INTS ? sizeof(uint32_t) : 1;
    Bytes ids = nbt_contents(stored, stored.type);
    for (size_t i = 0; i < CHUNK_BIOMES && ids.size >= COLUMNS * size; i++) {
        size_t middle_column = (i / 4 * 4 + 2) * 16 + i % 4 * 4 + 2;
        uint64_t id = element_at(ids, ids.size == COLUMNS * size ? middle_column : SEA_LEVEL_CELL + i, size);
        biomes[i] = id < COUNT_OF(by_old_id) ? by_old_id[id] : 0;
    }
}

vec3 plains_tint(uint32_t tint) {
    prepare();
    return color_from_hex(rows[0].colors[tint]);
}

static vec3 mapped_color(const Bitmap *map, const Row *row) {
    double temperature = fmin(fmax(row->temperature, 0), 1), wetness = row->downfall * temperature;
    size_t x = (size_t)((1 - temperature) * (map->width - 1)), y = (size_t)((1 - wetness) * (map->height - 1));
    const uint8_t *texel = &map->rgba[4 * (y * map->width + x)];
    return vec3(srgb_to_linear(texel[0] / 255.0f), srgb_to_linear(texel[1] / 255.0f),
                srgb_to_linear(texel[2] / 255.0f));
}

// Water absorbs as in the plains everywhere, and its surface filters the difference. Light crosses that twice.
static vec3 water_filter(const Row *row) {
    vec3 filter = sqrt(color_from_hex(row->colors[TINT_WATER]) / plains_tint(TINT_WATER));
    return min(filter * inversesqrt(max3(filter)), vec3(1.0f));
}

bool biome_tints(Packs *packs, ModelSet *set, firn_error *error) {
    static const char *const MAPS[TINT_WATER] = {"colormap/grass", "colormap/foliage", "colormap/dry_foliage"};
    prepare();
    if (!list_reserve(&set->tints, MOST_BIOMES * TINT_COUNT, error)) return false;
    set->tints.count = MOST_BIOMES * TINT_COUNT;
    for (uint32_t tint = 0; tint < TINT_COUNT; tint++) {
        Bitmap map = tint < TINT_WATER ? packs_bitmap(packs, MAPS[tint], "") : (Bitmap){};
        for (size_t i = 0; i < MOST_BIOMES; i++) {
            const Row *row = &rows[i < row_count ? i : 0];
            vec3 color = tint == TINT_WATER               ? water_filter(row)
                         : map.rgba && row->downfall >= 0 ? mapped_color(&map, row)
                                                          : color_from_hex(row->colors[tint]);
            // What is unknown counts only where nothing known is near.
            set->tints.at[i * TINT_COUNT + tint] = vec4(color, i == 0 ? 1e-5f : 1);
        }
        free(map.rgba);
    }
    return true;
}
