// The four families of schematics.
#include <string.h>

#include "worlds/loaded.h"

static Blob *sized(Blob *tree, int width, int height, int length) {
    tag_number(tree, TAG_SHORT, "Width", width);
    tag_number(tree, TAG_SHORT, "Height", height);
    tag_number(tree, TAG_SHORT, "Length", length);
    return tree;
}

enum { WIDTH = 19, HEIGHT = 2, LENGTH = 3, COUNT = WIDTH * HEIGHT * LENGTH };

// Air, stone and a lit lamp in turn. The lamp's number takes two bytes.
static Blob *sponge(int version) {
    Blob *tree = tree_new(), *data = blob_new();
    if (version == 3) tag_compound(tree, "Schematic");
    sized(tree, WIDTH, HEIGHT, LENGTH);
    if (version == 3) tag_compound(tree, "Blocks");
    tag_compound(tree, "Palette");
    tag_number(tree, TAG_INT, "minecraft:redstone_lamp[powered=false,lit=true]", 300);
    tag_number(tree, TAG_INT, "minecraft:air", 5);
    tag_number(tree, TAG_INT, "stone", 0);
    tag_end(tree);
    for (int i = 0; i < COUNT; i++) put_big(data, (int[]){5, 0, 0xac02}[i % 3], i % 3 == 2 ? 2 : 1);
    tag_bytes(tree, version == 3 ? "Data" : "BlockData", data->data, data->size);
    for (int i = 0; i < (version == 3 ? 3 : 1); i++) tag_end(tree);
    return tree;
}

TEST(sponge_schematics_are_read_whatever_their_version_name_and_compression) {
    const char *const names[] = {"", "stone", "redstone_lamp[lit=true]"};
    for (int version = 1; version <= 3; version++) {
        const char *path = blob_save(compressed(sponge(version), version), version == 1 ? "a.schematic" : "a.schem");
        assert_int_equal(LOAD(path), COUNT / 3 * 2);
        for (int i = 0; i < COUNT; i++)
            assert_string_equal(name_at(i % WIDTH, i / WIDTH / LENGTH, i / WIDTH % LENGTH), names[i % 3]);
        assert_int_equal(LOAD(path, .cropped = true, .crop = {16, 1, 0, 18, 1, 0}), 2);
    }
}

// Blue wool, then the id 257.
static Blob *mcedit(bool schematica) {
    Blob *tree = sized(tree_new(), 2, 1, 1);
    tag_bytes(tree, "Blocks", (uint8_t[]){schematica ? 7 : 35, 1}, 2);
    tag_bytes(tree, "Data", (uint8_t[]){11, 0}, 2);
    tag_bytes(tree, "AddBlocks", (uint8_t[]){schematica ? 0x01 : 0x10}, 1);
    if (schematica) {
        tag_compound(tree, "SchematicaMapping");
        tag_number(tree, TAG_SHORT, "minecraft:wool", 7);
        tag_number(tree, TAG_SHORT, "mod:pipe", 257);
        tag_end(tree);
    }
    tag_end(tree);
    return tree;
}

TEST(numeric_schematics_follow_their_writer) {
    for (int schematica = 0; schematica < 2; schematica++) {
        assert_int_equal(LOAD(blob_save(compressed(mcedit(schematica), AS_GZIP), "a.schematic")), 2);
        assert_string_equal(name_at(0, 0, 0), "blue_wool");
        assert_string_equal(name_at(1, 0, 0), schematica ? "mod:pipe" : "id:257");
    }
}

TEST(sides_are_unsigned) {
    Blob *tree = sized(tree_new(), 40000, 1, 1);
    tag_bytes(tree, "Blocks", (uint8_t[40000]){[39999] = 1}, 40000);
    tag_end(tree);
    LOAD(blob_save(tree, "long.schematic"));
    assert_string_equal(name_at(39999, 0, 0), "stone");
}

static void tag_vector(Blob *tree, const char *name, int x, int y, int z) {
    tag_compound(tree, name);
    tag_number(tree, TAG_INT, "x", x);
    tag_number(tree, TAG_INT, "y", y);
    tag_number(tree, TAG_INT, "z", z);
    tag_end(tree);
}

static const char *const FIVE_STATES[] = {"air", "stone", "dirt", "sand", "clay"};

// Two boxes of the five states in turn, one of which extends backward.
static Blob *litematic(int height) {
    uint16_t indices[COUNT];
    for (int i = 0; i < COUNT; i++) indices[i] = i % 5;
    Blob *tree = tree_new();
    tag_compound(tree, "Regions");
    for (int sign = -1; sign <= 1; sign += 2) {
        tag_compound(tree, sign < 0 ? "back" : "forth");
        tag_vector(tree, "Position", sign, 7, 0);
        tag_vector(tree, "Size", sign * WIDTH, height, sign * LENGTH);
        tag_palette(tree, "BlockStatePalette", FIVE_STATES, 5);
        tag_packed(tree, "BlockStates", indices, COUNT, 3, true);
        tag_end(tree);
    }
    tag_end(tree);
    tag_end(tree);
    return tree;
}

TEST(litematic_boxes_ascend_from_their_low_corner) {
    LOAD(blob_save(compressed(litematic(HEIGHT), AS_GZIP), "a.litematic"));
    for (int i = 0; i < COUNT; i++) {
        int x = i % WIDTH, y = 7 + i / WIDTH / LENGTH, z = i / WIDTH % LENGTH;
        assert_string_equal(name_at(1 + x, y, z), i % 5 ? FIVE_STATES[i % 5] : "");
        assert_string_equal(name_at(x - WIDTH, y, z - LENGTH + 1), i % 5 ? FIVE_STATES[i % 5] : "");
    }
}

// Block i lies at (40 i, 1, 2).
static Blob *structure(int version, const char *const states[static 3]) {
    Blob *tree = tree_new();
    tag_list(tree, "blocks", TAG_COMPOUND, 3);
    for (int i = 0; i < 3; i++) {
        tag_list(tree, "pos", TAG_INT, 3);
        for (int axis = 0; axis < 3; axis++) tag_number(tree, TAG_INT, nullptr, axis ? axis : 40 * i);
        tag_number(tree, TAG_INT, "state", i);
        tag_end(tree);
    }
    bool alternatives = version > 1343;
    if (alternatives) tag_list(tree, "palettes", TAG_LIST, 2);
    tag_palette(tree, alternatives ? nullptr : "palette", states, 3);
    if (alternatives) tag_palette(tree, nullptr, FIVE_STATES + 2, 3);
    tag_number(tree, TAG_INT, "DataVersion", version);
    tag_end(tree);
    return tree;
}

TEST(a_structure_takes_its_first_palette) {
    assert_int_equal(LOAD(blob_save(compressed(structure(3465, FIVE_STATES), AS_GZIP), "a.nbt")), 2);
    assert_string_equal(name_at(80, 1, 2), "dirt");
}

TEST(names_from_before_1_13_keep_their_old_meaning) {
    LOAD(blob_save(structure(1343, (const char *[]){"grass", "wool color silver", "planks variant birch"}), "a.nbt"));
    assert_string_equal(name_at(0, 1, 2), "grass_block");
    assert_string_equal(name_at(40, 1, 2), "light_gray_wool");
    assert_string_equal(name_at(80, 1, 2), "birch_planks");
}

TEST(a_refusal_gives_the_cause) {
    assert_contains(REFUSAL(blob_save(litematic(60000), "a.litematic")), "region \"back\": its data holds fewer");
    assert_contains(REFUSAL(scratch_file("a.schem", "<html>", 6)), "not NBT");
    assert_contains(REFUSAL(scratch_file("a.nbt", "\x0a\0\0\0", 4)), "holds no blocks");
    assert_contains(REFUSAL(scratch_file("a.mcstructure", "\x0a\0\0\0", 4)), "Bedrock");
}

TEST(damaged_schematics_never_crash) {
    assert_survives_damage(sponge(3), "a.schem");
    assert_survives_damage(compressed(sponge(2), AS_GZIP), "a.schem");
    assert_survives_damage(mcedit(true), "a.schematic");
    assert_survives_damage(litematic(HEIGHT), "a.litematic");
    assert_survives_damage(structure(1343, FIVE_STATES), "a.nbt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sponge_schematics_are_read_whatever_their_version_name_and_compression),
        cmocka_unit_test(numeric_schematics_follow_their_writer),
        cmocka_unit_test(sides_are_unsigned),
        cmocka_unit_test(litematic_boxes_ascend_from_their_low_corner),
        cmocka_unit_test(a_structure_takes_its_first_palette),
        cmocka_unit_test(names_from_before_1_13_keep_their_old_meaning),
        cmocka_unit_test(a_refusal_gives_the_cause),
        cmocka_unit_test(damaged_schematics_never_crash),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
