#include "formats/minecraft/chunk.h"

#include "base/error.h"
#include "formats/minecraft/biomes.h"
#include "formats/minecraft/packing.h"

enum { MCREGION_HEIGHT = 128, MCREGION_CELLS = MCREGION_HEIGHT * SECTION_SIDE * SECTION_SIDE };

static bool is_finished(Nbt status) {
    Bytes name = block_state_from_text(nbt_contents(status, NBT_STRING)).name;
    return status.type == NBT_ABSENT || text_is(name, "full") || text_is(name, "fullchunk") ||
           text_is(name, "postprocessed");
}

bool chunk_from_nbt(Nbt root, Chunk *chunk) {
    *chunk = (Chunk){};
    Nbt x = {}, z = {}, status = {}, level = {};
    const NbtWanted fields[] = {NBT_FIELD("xPos", &x),
                                NBT_FIELD("zPos", &z),
                                NBT_FIELD("Status", &status),
                                NBT_FIELD("sections", &chunk->sections),
                                NBT_FIELD("Sections", &chunk->sections),
                                NBT_FIELD("Blocks", &chunk->blocks),
                                NBT_FIELD("Data", &chunk->data),
                                NBT_FIELD("Biomes", &chunk->biomes),
                                NBT_FIELD("Level", &level),
                                {}};
    nbt_pick_all(root, fields);
    nbt_pick_all(level, fields); // Before 1.18, everything is one level down.
    chunk->x = (int32_t)nbt_integer(x, 0);
    chunk->z = (int32_t)nbt_integer(z, 0);
    chunk->finished = is_finished(status);
    return x.type != NBT_ABSENT || level.type == NBT_COMPOUND || chunk->sections.type == NBT_LIST;
}

// The arrays of a chunk from before 1.13: an id's low byte, its high 4 bits, and a data value.
typedef struct {
    const uint8_t *ids, *additions, *data;
} LegacyArrays;

static bool legacy_arrays(Nbt blocks, Nbt additions, Nbt data, size_t count, LegacyArrays *arrays, firn_error *error) {
    Bytes ids = nbt_contents(blocks, NBT_BYTES), high = nbt_contents(additions, NBT_BYTES);
    Bytes values = nbt_contents(data, NBT_BYTES);
    *arrays = (LegacyArrays){ids.data, high.size ? high.data : nullptr, values.size ? values.data : nullptr};
    return (ids.size == count && (!high.size || high.size == count / 2) &&
            (!values.size || values.size == count / 2)) ||
           error_set(error, "its arrays do not hold %zu blocks", count);
}

static inline firn_voxel legacy_voxel(const LegacyArrays *arrays, size_t index, Palette *palette) {
    unsigned id = arrays->ids[index] | (arrays->additions ? nibble_at(arrays->additions, index) << 8 : 0);
    return palette_legacy_voxel(palette, id, arrays->data ? nibble_at(arrays->data, index) : 0);
}

static bool put_mcregion(const Chunk *chunk, Cell corner, Palette *palette, firn_error *error) {
    LegacyArrays arrays;
    if (!legacy_arrays(chunk->blocks, (Nbt){}, chunk->data, MCREGION_CELLS, &arrays, error)) return false;
    for (corner.y = 0; corner.y < MCREGION_HEIGHT; corner.y += SECTION_SIDE) {
        firn_voxel cells[SECTION_CELLS], *cell = cells;
        for (int64_t y = corner.y; y < corner.y + SECTION_SIDE; y++)
            for (int z = 0; z < SECTION_SIDE; z++)
                for (int x = 0; x < SECTION_SIDE; x++)
                    *cell++ = legacy_voxel(&arrays, (x * SECTION_SIDE + z) * MCREGION_HEIGHT + y, palette);
        canvas_put(palette->canvas, corner, cells);
    }
    return true;
}

typedef struct {
    Nbt y;
    Nbt palette, words, biomes;
    Nbt blocks, additions, data;
} Section;

static Section section_from_nbt(Nbt compound) {
    Section section = {};
    Nbt states = {};
    nbt_pick(compound, NBT_FIELD("Y", &section.y), NBT_FIELD("block_states", &states),
             NBT_FIELD("Palette", &section.palette), NBT_FIELD("BlockStates", &section.words),
             NBT_FIELD("Blocks", &section.blocks), NBT_FIELD("Add", &section.additions),
             NBT_FIELD("Data", &section.data), NBT_FIELD("biomes", &section.biomes));
    nbt_pick(states, NBT_FIELD("palette", &section.palette), NBT_FIELD("data", &section.words));
    return section;
}

// Sets `filled` if the section holds blocks.
static bool put_section(const Section *section, Cell corner, Palette *palette, bool *filled, firn_error *error) {
    if (!canvas_check_range(corner, SECTION_SIDE, error)) return false;
    if (!canvas_reaches(palette->canvas, corner, SECTION_SIDE)) return true;
    firn_voxel cells[SECTION_CELLS];
    if (section->palette.type == NBT_LIST) {
        Bytes words = nbt_contents(section->words, NBT_LONGS);
        if (!palette_read(palette, section->palette, error)) return false;
        if (palette->count == 0 && words.size == 0) return true;
        if (palette->count == 1) {
            *filled = palette->voxels[0] != 0;
            canvas_put_uniform(palette->canvas, corner, palette->voxels[0]);
            return true;
        }
        if (!unpack_section(words, palette, cells, error)) return false;
    } else if (section->blocks.type != NBT_ABSENT) {
        LegacyArrays arrays;
        if (!legacy_arrays(section->blocks, section->additions, section->data, SECTION_CELLS, &arrays, error))
            return false;
        for (size_t i = 0; i < SECTION_CELLS; i++) cells[i] = legacy_voxel(&arrays, i, palette);
    } else { // It holds only light.
        return section->words.type == NBT_ABSENT || error_set(error, "it has blocks but no palette");
    }
    *filled = true;
    canvas_put(palette->canvas, corner, cells);
    return true;
}

bool chunk_put(const Chunk *chunk, Palette *palette, firn_error *error) {
    Cell corner = SECTION_SIDE * (Cell){chunk->x, 0, chunk->z};
    if (!canvas_check_range(corner, SECTION_SIDE, error)) return false;
    SurveyedChunk surveyed = {.x = chunk->x, .z = chunk->z};
    if (chunk->sections.type != NBT_LIST && chunk->blocks.type != NBT_ABSENT) {
        surveyed.sections = MCREGION_HEIGHT / SECTION_SIDE;
        if (!put_mcregion(chunk, corner, palette, error)) return false;
    }
    Nbt biomes = chunk->biomes; // From 1.18, those of the highest section with blocks stand for the column.
    int32_t highest = INT32_MIN;
    for (NbtWalk element = nbt_elements(chunk->sections); nbt_next(&element);) {
        Section section = section_from_nbt(element.value);
        int32_t y = (int32_t)nbt_integer(section.y, 0);
        corner.y = (int64_t)y * SECTION_SIDE;
        bool filled = false;
        if (!put_section(&section, corner, palette, &filled, error)) return error_prefix(error, "section %d", y);
        surveyed.sections += filled;
        if (!filled || y < highest || section.biomes.type == NBT_ABSENT) continue;
        highest = y;
        biomes = section.biomes;
    }
    if (surveyed.sections == 0) return true;
    biomes_read(biomes, surveyed.biomes);
    return survey_add(&palette->import->survey, &surveyed, error);
}
