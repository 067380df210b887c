// Chunks of every layout and compression, in region files.
#include <libdeflate.h>
#include <string.h>

#include "worlds/loaded.h"

enum { CELLS = 4096 };

static const char *save_alone(const Blob *chunk) {
    Blob *region = region_new();
    region_add(region, 0, 0, chunk, AS_ZLIB);
    return blob_save(region, "r.0.0.mca");
}

static Blob *level_chunk(int version) {
    Blob *chunk = tree_new();
    tag_number(chunk, TAG_INT, "DataVersion", version);
    tag_compound(chunk, "Level");
    return chunk;
}

static Blob *closed(Blob *chunk, int compounds) {
    for (int i = 0; i < compounds; i++) tag_end(chunk);
    return chunk;
}

// Red wool at (1, 100, 2).
static Blob *mcregion_chunk(void) {
    enum { AT = 100 + 2 * 128 + 1 * 2048 };
    Blob *chunk = level_chunk(0);
    tag_bytes(chunk, "Blocks", (uint8_t[32768]){[AT] = 35}, 32768);
    tag_bytes(chunk, "Data", (uint8_t[16384]){[AT / 2] = 14}, 16384);
    return closed(chunk, 2);
}

// From (0, 16 * section, 0) along x: granite, a lit furnace, a mod's block, grass, and glazed terracotta.
static Blob *numeric_chunk(int section) {
    Blob *chunk = level_chunk(1343);
    tag_list(chunk, "Sections", TAG_COMPOUND, 1);
    tag_number(chunk, TAG_BYTE, "Y", section);
    tag_bytes(chunk, "Blocks", (uint8_t[CELLS]){1, 62, 0, 2, 250}, CELLS);
    tag_bytes(chunk, "Data", (uint8_t[CELLS / 2]){0x21}, CELLS / 2);
    tag_bytes(chunk, "Add", (uint8_t[CELLS / 2]){0, 0x03}, CELLS / 2);
    return closed(chunk, 3);
}

typedef enum { SPANNING, PADDED, FLAT } Layout;

// Index i is the block test:i.
static Blob *paletted_chunk(Layout layout, const uint16_t indices[static CELLS], size_t count, int bits) {
    static char names[CELLS][16];
    const char *states[CELLS];
    for (size_t i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "test:%zu", i);
        states[i] = names[i];
    }
    Blob *chunk = layout == FLAT ? tree_new() : level_chunk(layout == SPANNING ? 1976 : 2586);
    tag_list(chunk, layout == FLAT ? "sections" : "Sections", TAG_COMPOUND, 2);
    tag_number(chunk, TAG_BYTE, "Y", -1); // Only light.
    tag_end(chunk);
    tag_number(chunk, TAG_BYTE, "Y", 0);
    if (layout == FLAT) tag_compound(chunk, "block_states");
    tag_palette(chunk, layout == FLAT ? "palette" : "Palette", states, count);
    if (bits) tag_packed(chunk, layout == FLAT ? "data" : "BlockStates", indices, CELLS, bits, layout == SPANNING);
    return closed(chunk, 3);
}

// Stone, then the spellings of 26.3.
static Blob *newest_chunk(void) {
    Blob *chunk = tree_new();
    tag_number(chunk, TAG_INT, "DataVersion", 99999);
    tag_list(chunk, "sections", TAG_COMPOUND, 2);
    for (int section = 0; section < 2; section++) {
        tag_number(chunk, TAG_BYTE, "Y", section);
        tag_compound(chunk, "block_states");
        tag_packed(chunk, "data", (uint16_t[CELLS]){1, 2}, CELLS, 4, false);
        if (section == 0) {
            tag_list(chunk, "palette", TAG_STRING, 3);
            tag_string(chunk, nullptr, "minecraft:air");
            tag_string(chunk, nullptr, "minecraft:redstone_lamp");
            tag_string(chunk, nullptr, "minecraft:campfire");
        } else {
            tag_list(chunk, "palette", TAG_COMPOUND, 3);
            tag_string(chunk, "", "minecraft:air");
            tag_end(chunk);
            tag_string(chunk, "id", "minecraft:stone");
            tag_end(chunk);
            tag_string(chunk, "id", "minecraft:redstone_lamp");
            tag_compound(chunk, "properties");
            tag_string(chunk, "lit", "true");
            closed(chunk, 2);
        }
        closed(chunk, 2);
    }
    return closed(chunk, 1);
}

TEST(mcregion_chunks_run_upward_first) {
    Blob *region = region_new();
    region_add(region, 3, 4, mcregion_chunk(), AS_ZLIB);
    assert_int_equal(LOAD(blob_save(region, "r.-1.2.mcr")), 1);
    assert_string_equal(name_at(-512 + 48 + 1, 100, 1024 + 64 + 2), "red_wool");
}

TEST(numeric_blocks_get_modern_names) {
    assert_int_equal(LOAD(save_alone(numeric_chunk(0))), 5);
    const char *const names[] = {"granite", "furnace[lit=true]", "id:768", "grass_block",
                                 "black_glazed_terracotta[facing=south]"};
    for (int x = 0; x < 5; x++) assert_string_equal(name_at(x, 0, 0), names[x]);
}

TEST(packed_indices_of_every_width_and_layout_come_back) {
    uint64_t seed = 1;
    for (Layout layout = SPANNING; layout <= FLAT; layout++)
        for (int bits = 4; bits <= 12; bits++) {
            size_t count = bits == 4 ? 2 : (1 << (bits - 1)) + 1;
            uint16_t indices[CELLS];
            for (int i = 0; i < CELLS; i++) indices[i] = i / 100 % 3 ? random_bits(&seed) % count : count - 1;
            assert_int_equal(LOAD(save_alone(paletted_chunk(layout, indices, count, bits))), CELLS);
            for (int i = 0; i < CELLS; i++)
                assert_int_equal(strtol(name_at(i % 16, i / 256, i / 16 % 16) + strlen("test:"), nullptr, 10),
                                 indices[i]);
        }
}

TEST(a_palette_of_one_needs_no_data) {
    assert_int_equal(LOAD(save_alone(paletted_chunk(FLAT, (uint16_t[CELLS]){}, 1, 0))), CELLS);
}

TEST(blocks_that_do_not_fit_their_palette_are_damage) {
    assert_contains(REFUSAL(save_alone(paletted_chunk(FLAT, (uint16_t[CELLS]){[4095] = 17}, 17, 5))),
                    "chunk 0, 0: section 0: a block is outside its palette of 17 entries");
    assert_contains(REFUSAL(save_alone(paletted_chunk(FLAT, (uint16_t[CELLS]){}, 17, 4))), "256 words");
}

TEST(future_versions_go_by_their_tags_and_a_bare_name_is_the_default_state) {
    assert_int_equal(LOAD(save_alone(newest_chunk())), 4);
    assert_true(material_at(0, 0, 0)->emission[0] == 0); // A lamp is off by default, and a campfire burns.
    assert_true(material_at(1, 0, 0)->emission[0] > 0);
    assert_string_equal(name_at(0, 16, 0), "stone");
    assert_string_equal(name_at(1, 16, 0), "redstone_lamp[lit=true]");
}

static Blob *mixed_region(int type) {
    Blob *region = region_new();
    region_add(region, 0, 0, chunk_with("stone", -1, "full"), type);
    region_add(region, 1, 0, numeric_chunk(19), type == AS_LZ4 ? AS_GZIP : type);
    region_add(region, 2, 0, paletted_chunk(SPANNING, (uint16_t[CELLS]){16}, 17, 5), type);
    region_add(region, 3, 0, newest_chunk(), type == AS_LZ4 ? AS_ZLIB : type);
    return region;
}

TEST(every_compression_version_and_height_can_share_a_file) {
    for (int type = AS_GZIP; type <= AS_LZ4; type++) {
        assert_int_equal(LOAD(blob_save(mixed_region(type), "r.0.0.mca")), 1 + 5 + CELLS + 4);
        assert_string_equal(name_at(0, -16, 0), "stone");
        assert_string_equal(name_at(16, 304, 0), "granite");
    }
}

TEST(a_length_that_is_one_byte_short_is_read) {
    Blob *region = region_with("stone");
    region->data[8192 + 3]--;
    assert_int_equal(LOAD(blob_save(region, "r.0.0.mca")), 1);
}

TEST(unfinished_chunks_are_present_unless_left_out) {
    const char *const statuses[] = {"full",      "minecraft:full", "postprocessed",
                                    "fullchunk", "empty",          "minecraft:carvers"};
    Blob *region = region_new();
    for (int x = 0; x < 6; x++) region_add(region, x, 0, chunk_with("stone", 0, statuses[x]), AS_ZLIB);
    region_add(region, 6, 0, numeric_chunk(0), AS_ZLIB);
    assert_int_equal(LOAD(blob_save(region, "r.0.0.mca")), 6 + 5);
    assert_int_equal(LOAD(blob_save(region, "r.0.0.mca"), .chunks = FIRN_CHUNKS_FINISHED), 4 + 5);
}

TEST(a_renamed_region_lies_where_its_chunks_say) {
    Blob *chunk = chunk_with("stone", 0, "full"), *region = region_new();
    chunk->size--;
    tag_number(chunk, TAG_INT, "xPos", -31);
    tag_number(chunk, TAG_INT, "zPos", 66);
    region_add(region, 1, 2, closed(chunk, 1), AS_ZLIB);
    LOAD(blob_save(region, "r.0.0 (copy).mca"));
    assert_string_equal(name_at(-31 * 16, 0, 66 * 16), "stone");
}

TEST(a_region_of_entities_is_named_as_such) {
    Blob *chunk = tree_new();
    tag_list(chunk, "Entities", TAG_COMPOUND, 0);
    assert_contains(REFUSAL(save_alone(closed(chunk, 1))), "entities");
}

TEST(nesting_has_a_limit) {
    for (int depth = 512; depth <= 513; depth++) {
        Blob *chunk = chunk_with("stone", 0, "full");
        chunk->size--;
        for (int i = 1; i < depth; i++) tag_compound(chunk, "");
        const char *path = save_alone(closed(chunk, depth));
        if (depth == 512) assert_int_equal(LOAD(path), 1);
        if (depth == 513) assert_contains(REFUSAL(path), "more than 512 deep");
    }
}

TEST(unpacked_size_has_a_limit) {
    size_t size = (64 << 20) + 1;
    void *zeros = calloc(size, 1);
    Blob *packed = blob_new(), *region = region_new();
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    packed->size = libdeflate_zlib_compress(compressor, zeros, size, packed->data, sizeof packed->data);
    libdeflate_free_compressor(compressor);
    free(zeros);
    region_add(region, 0, 0, packed, AS_PLAIN);
    region->data[8192 + 4] = AS_ZLIB;
    assert_contains(REFUSAL(blob_save(region, "r.0.0.mca")), "limit of 64 MiB");
}

TEST(damaged_regions_and_chunks_never_crash) {
    assert_survives_damage(mixed_region(AS_PLAIN), "r.0.0.mca");
    assert_survives_damage(mixed_region(AS_LZ4), "renamed.mca");
    assert_survives_damage(mcregion_chunk(), "chunk.nbt");
    assert_survives_damage(newest_chunk(), "chunk.nbt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mcregion_chunks_run_upward_first),
        cmocka_unit_test(numeric_blocks_get_modern_names),
        cmocka_unit_test(packed_indices_of_every_width_and_layout_come_back),
        cmocka_unit_test(a_palette_of_one_needs_no_data),
        cmocka_unit_test(blocks_that_do_not_fit_their_palette_are_damage),
        cmocka_unit_test(future_versions_go_by_their_tags_and_a_bare_name_is_the_default_state),
        cmocka_unit_test(every_compression_version_and_height_can_share_a_file),
        cmocka_unit_test(a_length_that_is_one_byte_short_is_read),
        cmocka_unit_test(unfinished_chunks_are_present_unless_left_out),
        cmocka_unit_test(a_renamed_region_lies_where_its_chunks_say),
        cmocka_unit_test(a_region_of_entities_is_named_as_such),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(unpacked_size_has_a_limit),
        cmocka_unit_test(damaged_regions_and_chunks_never_crash),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
