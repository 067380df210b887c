// How packs stack, how they meet the built-in shapes, and what their faults are answered with.
#include <string.h>

#include "blocks/diorama.h"
#include "formats/firn/layout.h"

static const uint32_t RED = 0xff0000ff, GREEN = 0xff00ff00, BLUE = 0xffff0000;

static Sighting top_of(int x) { return SIGHT(x + 0.5, 2, 0.5, 0, -1, 0); }

static const Blob *text_blob(const char *text) {
    Blob *blob = blob_new();
    put_bytes(blob, text, strlen(text));
    return blob;
}

static const Blob *png_blob(uint32_t texel) {
    char path[PATH_SIZE];
    Bytes bytes;
    firn_error error;
    assert_true(path_join(pack_begin(), "assets/one.png", path));
    pack_png("one.png", 1, 1, &texel);
    assert_ok(file_read(path, &bytes, &error), error);
    Blob *blob = blob_new();
    put_bytes(blob, bytes.data, bytes.size);
    bytes_free(&bytes);
    return blob;
}

TEST(textures_alone_dress_the_built_in_shapes) {
    pack_begin();
    pack_png("minecraft/textures/block/oak_planks.png", 1, 1, &RED);
    pack_png("minecraft/textures/block/stone_bricks.png", 1, 1, &GREEN);
    pack_png("minecraft/textures/block/oak_log_top.png", 1, 1, &BLUE);
    diorama_load(DIORAMA({"oak_slab"}, {"stone_brick_wall", {1}}, {"oak_log", {2}}, {"oak_log[axis=x]", {3}}));
    assert_string_equal(loaded_warnings(), "");
    assert_true(top_of(0).color.r == 1 && top_of(0).t == 1.5);
    assert_true(top_of(1).color.g == 1 && top_of(2).color.b == 1 && top_of(3).color.b < 0.5f);
    assert_true(SIGHT(5, 0.5, 0.5, -1, 0, 0).color.b == 1);
}

TEST(a_model_may_build_on_a_vanilla_parent_that_no_pack_has) {
    pack_begin();
    pack_png("mod/textures/block/a.png", 1, 1, &BLUE);
    pack_json("mod/blockstates/step.json", "{'variants': {'': {'model': 'mod:block/step'}}}");
    pack_json(
        "mod/models/block/step.json",
        "{'parent': 'minecraft:block/slab', 'textures': {'top': 'mod:block/a', 'side': '#top', 'bottom': '#top'}}");
    diorama_load(DIORAMA({"mod:step"}));
    assert_true(top_of(0).color.b == 1 && top_of(0).t == 1.5);
}

TEST(a_block_that_the_game_draws_in_code_keeps_its_built_in_shape) {
    pack_begin();
    pack_json("minecraft/blockstates/chest.json", "{'variants': {'': {'model': 'block/chest'}}}");
    pack_json("minecraft/models/block/chest.json", "{'textures': {'particle': 'block/oak_planks'}}");
    diorama_load(DIORAMA({"chest"}));
    assert_near(top_of(0).t, 2 - 14.0 / 16, 1e-6);
}

TEST(the_last_pack_wins_file_by_file_and_may_be_a_zip_with_a_folder_and_overlays) {
    const char *meta = "{\"overlays\": {\"entries\": [{\"formats\": [1, 20], \"directory\": \"old\"}, {\"min_format\": "
                       "21, \"max_format\": [80, 1], \"directory\": \"new\"}]}}";
    const char *zip = zip_save("mod.jar",
                               (Member[]){{"p/assets/minecraft/textures/block/dirt.png", png_blob(GREEN)},
                                          {"p/old/assets/minecraft/textures/block/dirt.png", png_blob(RED)},
                                          {"p/new/assets/minecraft/textures/block/sand.png", png_blob(BLUE)},
                                          {"p/pack.mcmeta", text_blob(meta)},
                                          {}},
                               true);
    const char *folder = pack_begin(), *path = DIORAMA({"stone"}, {"dirt", {1}}, {"sand", {2}});
    pack_png("minecraft/textures/block/stone.png", 1, 1, &RED);
    pack_png("minecraft/textures/block/dirt.png", 1, 1, &RED);
    LOAD(path, .packs = {folder, zip}, .pack_count = 2);
    assert_true(top_of(0).color.r == 1 && top_of(1).color.g == 1 && top_of(2).color.b == 1);
    LOAD(path, .packs = {zip, folder}, .pack_count = 2);
    assert_true(top_of(1).color.r == 1);
}

// The slab's own shape stands in.
static void check_fault(const char *file, const char *cause) {
    diorama_load(DIORAMA({"oak_slab"}, {"oak_slab[type=top]", {1}}));
    assert_contains(loaded_warnings(), file);
    assert_contains(loaded_warnings(), cause);
    assert_null(strstr(strstr(loaded_warnings(), cause) + 1, cause));
    assert_true(top_of(0).t == 1.5);
}

static void begin_with_slab(const char *model) {
    pack_begin();
    pack_json("minecraft/blockstates/oak_slab.json", "{'variants': {'': {'model': '%s'}}}", model);
}

TEST(a_faulty_file_is_named_once_with_its_cause) {
    begin_with_slab("a");
    pack_json("minecraft/models/a.json", "{'parent': 'b'}");
    pack_json("minecraft/models/b.json", "{'parent': 'minecraft:a'}");
    check_fault("assets/minecraft/models/a.json", "cycle");
    begin_with_slab("a");
    pack_json("minecraft/models/a.json", "{\n'elements': [,]}");
    check_fault("assets/minecraft/models/a.json", "line 2");
    begin_with_slab("a");
    pack_json("minecraft/models/a.json", "{'elements': [{'from': [0, 0], 'to': [1, 1, 1]}]}");
    check_fault("assets/minecraft/models/a.json", "elements[0].from");
    begin_with_slab("../../../../a");
    check_fault("assets/minecraft/blockstates/oak_slab.json", "leaves the pack");
    pack_begin();
    pack_json("minecraft/blockstates/oak_slab.json", "{'variants': {'': {'model': 'a', 'y': 45}}}");
    check_fault("assets/minecraft/blockstates/oak_slab.json", "multiple of 90");
    pack_begin();
    pack_json("minecraft/textures/block/oak_planks.png", "%s", "no picture");
    check_fault("assets/minecraft/textures/block/oak_planks.png", "oak_planks.png: ");
}

TEST(a_member_whose_path_leaves_the_archive_is_named) {
    const char *zip =
        zip_save("pack.zip", (Member[]){{"assets/a", text_blob("a")}, {"../outside.json", text_blob("{}")}, {}}, false);
    LOAD(DIORAMA({"stone"}), .packs = {zip}, .pack_count = 1);
    assert_contains(loaded_warnings(), "pack.zip: ../outside.json: its path leaves the archive");
}

TEST(what_is_no_pack_is_refused_by_name) {
    const char *path = DIORAMA({"stone"}),
               *zip = zip_save("world.zip", (Member[]){{"level.dat", text_blob("a")}, {}}, false);
    assert_contains(REFUSAL(path, .packs = {zip}, .pack_count = 1), "world.zip: not a resource pack");
    assert_contains(REFUSAL(path, .packs = {scratch_path("absent.zip")}, .pack_count = 1),
                    "absent.zip: there is no such");
    assert_contains(REFUSAL(path, .packs = {path}, .pack_count = 1), "cannot read the archive");
}

TEST(a_model_without_its_texture_is_neutral_and_listed_once) {
    pack_one_block("", "{'from': [0, 0, 0], 'to': [16, 8, 16], 'faces': {'up': {'texture': 'test:gone'}, 'down': "
                       "{'texture': '#loop'}}}");
    diorama_load(DIORAMA({"test:it"}, {"test:it[waterlogged=true]", {1}}));
    vec3 color = top_of(0).color;
    assert_true(top_of(0).t == 1.5 && color.r > 0.2f && color.r == color.g && color.g == color.b);
    assert_string_equal(strstr(loaded_warnings(), "there: "), "there: test:it\n");
}

static Bytes saved_bytes(const char *path) {
    Bytes bytes;
    firn_error error;
    assert_ok(firn_volume_save(firn_scene_volume(loaded_scene(), 0), path, &error) && file_read(path, &bytes, &error),
              error);
    return bytes;
}

TEST(a_firn_file_keeps_models_textures_and_light_without_the_pack) {
    pack_begin();
    pack_png("minecraft/textures/block/oak_planks.png", 1, 1, &RED);
    diorama_load(DIORAMA({"torch", {2}}, {"water", {1}}, {"oak_slab"}));
    Sighting before[3] = {top_of(0), top_of(1), top_of(2)};
    const char *path = scratch_path("kept.firn");
    Bytes first = saved_bytes(path);
    LOAD(path);
    for (int x = 0; x < 3; x++)
        assert_true(top_of(x).t == before[x].t &&
                    all(equal(top_of(x).color + top_of(x).emission, before[x].color + before[x].emission)));
    diorama_load(DIORAMA({"oak_slab"}, {"water", {1}}, {"torch", {2}})); // Its materials get other numbers.
    Bytes second = saved_bytes(path);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
    bytes_free(&first);
    bytes_free(&second);
    pack_png("minecraft/textures/block/oak_planks.png", 1, 1, &BLUE);
    diorama_load(path);
    assert_true(top_of(0).color.b == 1);
}

TEST(the_worlds_that_display_every_block_load_cleanly_with_a_real_pack) {
    const char *pack = corpus_path("voxels/resourcepack/pixel_perfection_ce.zip");
    LOAD(corpus_path("voxels/worlds/blocks_1_16_5.zip"), .packs = {pack}, .pack_count = 1);
    assert_string_equal(loaded_warnings(), "");
}

TEST(changed_models_with_a_right_checksum_are_refused_or_safe_to_draw) {
    diorama_load(DIORAMA({"wall_torch"}, {"water", {1}}, {"grass_block", {2}}));
    const char *path = scratch_path("changed.firn");
    Bytes bytes = saved_bytes(path);
    const ModelSet *set = firn_scene_volume(loaded_scene(), 0)->store->models;
    size_t checked = bytes.size - sizeof(uint64_t),
           end = checked - set->texels.count * sizeof(uint32_t) - set->tints.count * sizeof(vec4);
    uint8_t *data = (uint8_t *)bytes.data;
    uint64_t seed = 3;
    int accepted = 0, refused = 0;
    for (size_t place = sizeof(FileHeader); place < end; place += 1 + random_bits(&seed) % 32) {
        uint8_t change = 1 << random_bits(&seed) % 8;
        data[place] ^= change;
        memcpy(data + checked, &(uint64_t){XXH3_64bits(data, checked)}, sizeof(uint64_t));
        scratch_file("changed.firn", data, bytes.size);
        data[place] ^= change;
        firn_volume *volume = firn_volume_load(path, &(firn_error){});
        *(volume ? &accepted : &refused) += 1;
        if (!volume) continue;
        firn_volume_free(volume);
        LOAD(path);
        for (int i = 0; i < 24; i++) SIGHT(0.125 * i, 2, 0.9, 0.01, -1, -0.02);
    }
    assert_true(accepted > 20 && refused > 20);
    bytes_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_alone_dress_the_built_in_shapes),
        cmocka_unit_test(a_model_may_build_on_a_vanilla_parent_that_no_pack_has),
        cmocka_unit_test(a_block_that_the_game_draws_in_code_keeps_its_built_in_shape),
        cmocka_unit_test(the_last_pack_wins_file_by_file_and_may_be_a_zip_with_a_folder_and_overlays),
        cmocka_unit_test(a_faulty_file_is_named_once_with_its_cause),
        cmocka_unit_test(a_member_whose_path_leaves_the_archive_is_named),
        cmocka_unit_test(what_is_no_pack_is_refused_by_name),
        cmocka_unit_test(a_model_without_its_texture_is_neutral_and_listed_once),
        cmocka_unit_test(a_firn_file_keeps_models_textures_and_light_without_the_pack),
        cmocka_unit_test(the_worlds_that_display_every_block_load_cleanly_with_a_real_pack),
        cmocka_unit_test(changed_models_with_a_right_checksum_are_refused_or_safe_to_draw),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
