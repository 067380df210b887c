// How flags override a scene file.
#include <string.h>

#include "formats/scene_file/parts.h"

bool override_loading(firn_settings *settings, const firn_load_options *flags, firn_error *error) {
    firn_settings given = firn_settings_default();
    given.load = *flags;
    const firn_setting *setting;
    char text[TEXT_SIZE];
    for (size_t i = 0; (setting = firn_setting_at(i)); i++)
        if (is_load_option(setting) && !is_for_users_only(setting) && get_unusual(&given, setting, text) &&
            !set_all(settings, setting, text, error))
            return false;
    return true;
}

static bool is_given(const firn_settings *settings, const char *name) {
    size_t row = 0;
    while (strcmp(firn_setting_at(row)->name, name) != 0) row++;
    char text[TEXT_SIZE];
    return (settings->named[row / 64] >> row % 64 & 1) || get_unusual(settings, firn_setting_at(row), text);
}

// A flag also sets aside the file's other ways to say the same.
static bool is_overridden(const firn_settings *flags, const char *name) {
    static const char *const RIVALS[][2] = {
        {"camera", "eye"},  {"camera", "target"},   {"camera", "up"}, {"camera", "fov"}, {"camera", "ortho"},
        {"camera", "zoom"}, {"camera", "panorama"}, {"spp", "time"},  {"spp", "noise"},  {"time", "spp"},
        {"time", "noise"},  {"noise", "spp"},       {"noise", "time"}};
    for (size_t i = 0; i < COUNT_OF(RIVALS); i++)
        if (strcmp(RIVALS[i][1], name) == 0 && is_given(flags, RIVALS[i][0])) return true;
    return is_given(flags, name);
}

static bool take_settings(firn_settings *settings, const firn_settings *file, firn_error *error) {
    firn_settings merged = *settings;
    const firn_setting *setting;
    char text[TEXT_SIZE];
    for (size_t i = 0; (setting = firn_setting_at(i)); i++) {
        if (is_load_option(setting) || is_overridden(settings, setting->name) || !get_unusual(file, setting, text))
            continue;
        firn_settings tried = merged;
        if (!set_all(&tried, setting, text, error)) return false;
        if (firn_settings_check(&tried, &(firn_error){})) merged = tried;
    }
    *settings = merged;
    return true;
}

bool firn_settings_read(firn_settings *settings, const char *path, firn_error *error) {
    if (!is_scene_file(path)) return true;
    SceneReader reader;
    bool ok = reader_open(&reader, path, &settings->load, error) && take_settings(settings, &reader.settings, error);
    reader_close(&reader);
    return ok || error_prefix(error, "%s", path);
}
