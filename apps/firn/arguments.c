#include "arguments.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FLAGS = 256, NAME_SIZE = 64 };

Flag command_flag(const Command *command, size_t index) {
    for (Option option = 0; option < OPTION_COUNT; option++)
        if ((command->options[option] || option == OPTION_HELP) && index-- == 0)
            return (Flag){&OPTIONS[option], option};
    const firn_setting *setting;
    for (size_t i = 0; (setting = firn_setting_at(i)); i++) {
        bool taken = command->settings == SETTINGS_ALL || (command->settings == SETTINGS_LOADING && setting->loading) ||
                     (command->settings == SETTINGS_DISPLAY && strcmp(setting->group, "Display") == 0);
        if (taken && index-- == 0) break;
    }
    return (Flag){setting, OPTION_COUNT};
}

static bool find_flag(const Command *command, const char *word, Flag *flag, firn_error *error) {
    const char *start = word + strspn(word, "-"), *names[MOST_FLAGS + 1] = {};
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    bool is_long = start == word + 2;
    const char *meant = is_long ? name : strcmp(name, "o") == 0 ? "output" : strcmp(name, "h") == 0 ? "help" : "";
    for (size_t i = 0; i < MOST_FLAGS && (*flag = command_flag(command, i)).about; i++) {
        names[i] = flag->about->name;
        if (strcmp(names[i], meant) == 0) return true;
    }
    firn_error_set(error, "%s has no flag %.*s", command->name, (int)strcspn(word, "="), word);
    const char *nearest = firn_nearest_word(name, names);
    return nearest && firn_error_set(error, "%s; did you mean --%s?", error->message, nearest);
}

// Takes the flag at words[*at], and the next word too if that is its value.
static bool take_flag(const Command *command, const char **words, size_t count, size_t *at, Arguments *arguments,
                      firn_error *error) {
    Flag flag;
    if (!find_flag(command, words[*at], &flag, error)) return false;
    const char *name = flag.about->name, *equals = strchr(words[*at], '='), *value = equals ? equals + 1 : "on";
    bool takes_value = flag.about->type != FIRN_SETTING_FLAG;
    if (takes_value && !equals) value = *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0 ? words[++*at] : "";
    if (*value == 0) return firn_error_set(error, "--%s needs a value", name);
    if (flag.option == OPTION_COUNT) return firn_settings_set(&arguments->settings, name, value, error);
    if (equals && !takes_value) return firn_error_set(error, "--%s takes no value", name);
    arguments->options[flag.option] = value;
    return true;
}

bool arguments_parse(const Command *command, const char **words, size_t count, Arguments *arguments,
                     firn_error *error) {
    *arguments = (Arguments){.inputs = words, .settings = firn_settings_default()};
    bool flags_ended = false;
    for (size_t at = 0; at < count; at++) {
        if (flags_ended || words[at][0] != '-') {
            words[arguments->input_count++] = words[at];
        } else if (strcmp(words[at], "--") == 0) {
            flags_ended = true;
        } else if (!take_flag(command, words, count, &at, arguments, error)) {
            return false;
        }
    }
    if (arguments->options[OPTION_HELP]) return true;
    if (command->takes_inputs && arguments->input_count == 0)
        return firn_error_set(error, "%s needs an input", command->name);
    if (!command->takes_inputs && arguments->input_count > 0)
        return firn_error_set(error, "%s takes no input, but got '%s'", command->name, words[0]);
    return firn_settings_check(&arguments->settings, error);
}

bool read_input_settings(Arguments *arguments, firn_error *error) {
    for (size_t i = 0; i < arguments->input_count; i++)
        if (!firn_settings_read(&arguments->settings, arguments->inputs[i], error)) return false;
    return true;
}

firn_scene *load_inputs(const Arguments *arguments, firn_error *error) {
    firn_scene *scene = firn_scene_create(error);
    const firn_settings *settings = &arguments->settings;
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->input_count; i++)
        ok = firn_scene_add_file(scene, arguments->inputs[i], &settings->load, error);
    if (ok && firn_scene_pose(scene, settings->animation, settings->at, error)) return scene;
    firn_scene_free(scene);
    return nullptr;
}
