#include "arguments.h"

#include <stdio.h>
#include <string.h>

#include "paths.h"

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

// No file that the command writes may take the place of one that it reads, or of another that it writes.
static bool check_files_apart(const Arguments *arguments, firn_error *error) {
    static const Option WRITTEN[] = {OPTION_OUTPUT, OPTION_STATS, OPTION_REPORT, OPTION_TRANSFORMS, OPTION_CHECKPOINT};
    const char *env = arguments->settings.env;
    for (size_t i = 0; i < sizeof WRITTEN / sizeof *WRITTEN; i++) {
        const char *path = arguments->options[WRITTEN[i]], *name = OPTIONS[WRITTEN[i]].name;
        if (!path) continue;
        bool is_read = env && file_exists(env) && is_same_file(path, env);
        for (size_t k = 0; k < arguments->input_count; k++) is_read |= is_same_file(path, arguments->inputs[k]);
        if (is_read) return firn_error_set(error, "--%s would replace %s, which is an input", name, path);
        for (size_t k = 0; k < i; k++)
            if (arguments->options[WRITTEN[k]] && is_same_file(path, arguments->options[WRITTEN[k]]))
                return firn_error_set(error, "--%s and --%s would both write %s", OPTIONS[WRITTEN[k]].name, name, path);
    }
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
    return firn_settings_check(&arguments->settings, error) && check_files_apart(arguments, error);
}
