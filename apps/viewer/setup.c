#include "setup.h"

#include <stdio.h>
#include <string.h>

Setup setup_from(const firn_settings *settings) {
    Setup setup = {.settings = *settings};
    snprintf(setup.camera, sizeof setup.camera, "%s", settings->camera ? settings->camera : "");
    snprintf(setup.env, sizeof setup.env, "%s", settings->env ? settings->env : "");
    snprintf(setup.animation, sizeof setup.animation, "%s", settings->animation ? settings->animation : "");
    setup.settings.camera = setup.settings.env = setup.settings.animation = nullptr;
    return setup;
}

firn_settings setup_settings(const Setup *setup) {
    firn_settings settings = setup->settings;
    settings.camera = *setup->camera ? setup->camera : nullptr;
    settings.env = *setup->env ? setup->env : nullptr;
    settings.animation = *setup->animation ? setup->animation : nullptr;
    return settings;
}

// Starts from the defaults, and copies every setting but the one.
static bool set_default(firn_settings *settings, const char *name, firn_error *error) {
    firn_settings copy = firn_settings_default();
    copy.load = settings->load;
    copy.animation = settings->animation;
    copy.at = settings->at;
    copy.camera = strcmp(name, "camera") == 0 ? nullptr : settings->camera;
    copy.env = strcmp(name, "env") == 0 ? nullptr : settings->env;
    const firn_setting *setting;
    for (size_t i = 0; (setting = firn_setting_at(i)); i++) {
        char text[PATH_BYTES];
        if (setting->loading || setting->type == FIRN_SETTING_TEXT || strcmp(setting->name, name) == 0) continue;
        if (firn_settings_get(settings, setting->name, text, sizeof text) &&
            !firn_settings_set(&copy, setting->name, text, error))
            return false;
    }
    *settings = copy;
    return true;
}

bool setup_set(Setup *setup, const char *name, const char *text, firn_error *error) {
    firn_settings settings = setup_settings(setup);
    if (!(*text ? firn_settings_set(&settings, name, text, error) : set_default(&settings, name, error)) ||
        !firn_settings_check(&settings, error))
        return false;
    *setup = setup_from(&settings);
    return true;
}

bool inputs_from(const char *const *paths, size_t count, Inputs *inputs, firn_error *error) {
    inputs->count = 0;
    for (size_t used = 0; inputs->count < count; inputs->count++) {
        size_t size = strlen(paths[inputs->count]) + 1;
        if (size > INPUTS_BYTES - used)
            return firn_error_set(error, "the inputs' paths are longer than %d bytes in all", INPUTS_BYTES);
        memcpy(&inputs->text[used], paths[inputs->count], size);
        used += size;
    }
    return true;
}

const char *inputs_at(const Inputs *inputs, size_t index) {
    const char *path = inputs->text;
    for (size_t i = 0; i < index; i++) path += strlen(path) + 1;
    return path;
}

bool inputs_read_settings(const Inputs *inputs, firn_settings *settings, firn_error *error) {
    for (size_t i = 0; i < inputs->count; i++)
        if (!firn_settings_read(settings, inputs_at(inputs, i), error)) return false;
    return true;
}
