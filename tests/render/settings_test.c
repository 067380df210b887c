#include <string.h>

#include "base/words.h"
#include "formats/json_print.h"
#include "render/props.h"
#include "render/schema.h"

static const char *refusal(const char *name, const char *text) {
    static firn_error error;
    firn_settings settings = firn_settings_default();
    assert_false(firn_settings_set(&settings, name, text, &error) && firn_settings_check(&settings, &error));
    return error.message;
}

TEST(text_reaches_the_field_that_it_names) {
    firn_settings settings = SETTINGS("size", "640X480", "eye", "-1, 2.5,3e2", "device", "vulkan:2", "tonemap", "agx",
                                      "crop", "5,-5,0,-1,9,0", "aov", "depth,albedo", "assets", "a", "assets", "b",
                                      "exposure", "+1", "exposure", "auto", "seed", "4294967295");
    assert_true(settings.size[0] == 640 && settings.size[1] == 480);
    assert_true(settings.eye[0] == -1 && settings.eye[1] == 2.5 && settings.eye[2] == 300);
    assert_true(settings.device.type == FIRN_DEVICE_VULKAN && settings.device.indexed && settings.device.index == 2);
    assert_int_equal(settings.tonemap, FIRN_TONEMAP_AGX);
    assert_memory_equal(settings.load.crop, ((int32_t[]){-1, -5, 0, 5, 9, 0}), sizeof settings.load.crop);
    assert_int_equal(settings.aov, FIRN_AOV_ALBEDO | FIRN_AOV_DEPTH);
    assert_int_equal(settings.load.asset_count, 2);
    assert_true(isnan(settings.exposure));
    assert_int_equal(settings.seed, UINT32_MAX);
}

TEST(values_read_back_as_they_were_written) {
    static const char *const PAIRS[][2] = {{"size", "3x2"},
                                           {"eye", "0.1,-20000000.5,0.30000000000000004"},
                                           {"device", "vulkan:1"},
                                           {"panorama", "on"},
                                           {"crop", "-1,-2,-3,4,5,6"},
                                           {"aov", "albedo,depth"},
                                           {"env", "a b.hdr"},
                                           {"filter", "box"},
                                           {"assets", "maps"}};
    char text[128];
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        firn_settings settings = SETTINGS(PAIRS[i][0], PAIRS[i][1]);
        assert_true(firn_settings_get(&settings, PAIRS[i][0], text, sizeof text));
        assert_string_equal(text, PAIRS[i][1]);
        assert_false(firn_settings_get(&settings, "fov", text, sizeof text));
    }
}

TEST(bad_values_are_refused_by_name) {
    static const char *const PAIRS[][2] = {
        {"spp", "0"},      {"spp", "-1"},   {"spp", "1.5"},      {"spp", "16k"},         {"spp", ""},
        {"size", "0x10"},  {"size", "640"}, {"size", "32769x1"}, {"seed", "4294967296"}, {"fov", "180"},
        {"fov", "nan"},    {"time", "inf"}, {"time", "1e999"},   {"time", "1,5"},        {"eye", "1,2"},
        {"eye", "1,2,3,"}, {"up", "0,0,0"}, {"env", "-1,0,0"},   {"device", "vulkan:"},  {"aov", "depth,"}};
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) assert_contains(refusal(PAIRS[i][0], PAIRS[i][1]), PAIRS[i][0]);
}

TEST(a_misspelling_gets_the_nearest_word) {
    assert_contains(refusal("bonuces", "1"), "did you mean 'bounces'");
    assert_contains(refusal("filter", "blackman"), "did you mean 'blackman-harris'");
    assert_contains(refusal("tonemap", "ACES"), "did you mean 'aces'");
    assert_null(strstr(refusal("mode", "xylophone"), "did you mean"));
}

TEST(fields_set_in_code_are_checked_too) {
    firn_error error;
    firn_settings settings = firn_settings_default();
    assert_ok(firn_settings_check(&settings, &error), error);
    settings.eye[0] = 1;
    assert_false(firn_settings_check(&settings, &error));
    settings = firn_settings_default();
    settings.filter = 3;
    assert_false(firn_settings_check(&settings, &error));
    settings = SETTINGS("fov", "40", "ortho", "2");
    assert_false(firn_settings_check(&settings, &error));
}

static void append_cell(char *page, size_t size, const char *text) {
    for (; *text; text++) text_append(page, size, "%s%c", *text == '|' ? "\\" : "", *text);
}

static void append_row(char *page, size_t size, const firn_setting *setting) {
    text_append(page, size, "| `--%s%s", setting->name, setting->syntax ? " " : "");
    if (setting->syntax) append_cell(page, size, setting->syntax);
    for (size_t i = 0; setting->type == FIRN_SETTING_CHOICE && setting->choices[i]; i++)
        text_append(page, size, "%s%s", i > 0 ? "\\|" : " ", setting->choices[i]);
    text_append(page, size, "` | %s", setting->help);
    for (size_t i = 0; setting->type == FIRN_SETTING_CHOICES && setting->choices[i]; i++)
        text_append(page, size, "%s%s", i > 0 ? ", " : ": ", setting->choices[i]);
    char initial[64];
    firn_settings defaults = firn_settings_default();
    firn_settings_get(&defaults, setting->name, initial, sizeof initial);
    text_append(page, size, " | %s |", setting->fallback ? setting->fallback : initial);
    if (setting->count > 0) text_append(page, size, " %.10g to %.10g", setting->least, setting->most);
    text_append(page, size, " |\n");
}

// With FIRN_UPDATE_DOCS set, this writes the page's tables instead.
TEST(the_reference_page_matches_the_table) {
    static char page[1 << 16];
    const char *path = FIRN_SOURCE "/docs/settings.md", *group = "";
    firn_error error;
    Bytes stored;
    assert_ok(file_read(path, &stored, &error), error);
    const char *text = (const char *)stored.data, *tables = strstr(text, "\n## ");
    text_append(page, sizeof page, "%.*s", (int)(tables ? (size_t)(tables - text) : stored.size), text);
    const firn_setting *setting;
    for (size_t i = 0; (setting = firn_setting_at(i)); i++) {
        if (strcmp(group, setting->group) != 0)
            text_append(page, sizeof page, "\n## %s\n\n| Flag | Meaning | Default | Range |\n|---|---|---|---|\n",
                        setting->group);
        group = setting->group;
        append_row(page, sizeof page, setting);
    }
    bool same = strcmp(page, text) == 0;
    bytes_free(&stored);
    if (getenv("FIRN_UPDATE_DOCS")) {
        assert_ok(firn_output_write(path, page, strlen(page), &error), error);
    } else if (!same) {
        fail_msg("docs/settings.md is out of date: run FIRN_UPDATE_DOCS=1 ./dev test -R render/settings");
    }
}

TEST(the_scene_files_schema_matches_the_tables) {
    const char *path = FIRN_SOURCE "/docs/scene-file.schema.json";
    json_t *stored = json_load_file(path, 0, nullptr), *fresh = json_deep_copy(stored);
    assert_non_null(stored);
    schema_refresh(fresh);
    bool same = json_equal(stored, fresh);
    if (getenv("FIRN_UPDATE_DOCS")) {
        FILE *stream = fopen(path, "we");
        assert_non_null(stream);
        json_print(stream, fresh);
        same = fclose(stream) == 0;
    }
    json_decref(stored);
    json_decref(fresh);
    if (!same) fail_msg("%s is out of date: run FIRN_UPDATE_DOCS=1 ./dev test -R render/settings", path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_reaches_the_field_that_it_names),
        cmocka_unit_test(values_read_back_as_they_were_written),
        cmocka_unit_test(bad_values_are_refused_by_name),
        cmocka_unit_test(a_misspelling_gets_the_nearest_word),
        cmocka_unit_test(fields_set_in_code_are_checked_too),
        cmocka_unit_test(the_reference_page_matches_the_table),
        cmocka_unit_test(the_scene_files_schema_matches_the_tables),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
