// Settings as JSON. A value passes through the text that its flag takes, so the table of settings is all that is known
// of them here.
#include <string.h>

#include "base/words.h"
#include "formats/scene_file/parts.h"

enum { MOST_KEYS = 255 };

static const firn_setting *setting_named(const char *name) {
    const firn_setting *setting;
    for (size_t i = 0; (setting = firn_setting_at(i)) && strcmp(setting->name, name) != 0;) i++;
    return setting;
}

bool is_for_users_only(const firn_setting *setting) { return strcmp(setting->name, "assets") == 0; }

bool is_load_option(const firn_setting *setting) {
    return setting->loading && strcmp(setting->name, "animation") != 0 && strcmp(setting->name, "at") != 0;
}

// Whether the syntax, such as "none|sky|R,G,B|FILE", takes the text for a path.
static bool is_path(const firn_setting *setting, const char *text) {
    const char *syntax = setting->syntax ? setting->syntax : "";
    if (!strstr(syntax, "FILE") && !strstr(syntax, "PATH") && !strstr(syntax, "DIR")) return false;
    for (const char *word = syntax, *bar; (bar = strchr(word, '|')); word = bar + 1)
        if (strlen(text) == (size_t)(bar - word) && strncmp(text, word, strlen(text)) == 0) return false;
    return !numbers_parse(text, ",", (double[3]){}, 3);
}

static const char *separator(const firn_setting *setting) {
    if (setting->type == FIRN_SETTING_FOLDERS) return "\n";
    return setting->count > 1 && strchr(setting->syntax, 'x') ? "x" : ",";
}

bool get_unusual(const firn_settings *settings, const firn_setting *setting, char text[static TEXT_SIZE]) {
    char usual[TEXT_SIZE];
    firn_settings defaults = firn_settings_default();
    firn_settings_get(&defaults, setting->name, usual, sizeof usual);
    return firn_settings_get(settings, setting->name, text, TEXT_SIZE) && strcmp(text, usual) != 0;
}

static bool set_lasting(firn_settings *settings, const firn_setting *setting, const char *text, firn_error *error) {
    if (setting->type == FIRN_SETTING_TEXT || setting->type == FIRN_SETTING_FOLDERS) text = text_intern(text, error);
    return text && firn_settings_set(settings, setting->name, text, error);
}

// Cuts the next value out of what firn_settings_get wrote. NULL after the last.
static char *next_value(const firn_setting *setting, char **rest) {
    return strsep(rest, setting->type == FIRN_SETTING_TEXT ? "" : separator(setting));
}

bool set_all(firn_settings *settings, const firn_setting *setting, char *text, firn_error *error) {
    if (setting->type != FIRN_SETTING_FOLDERS) return set_lasting(settings, setting, text, error);
    for (char *value; (value = next_value(setting, &text));)
        if (!set_lasting(settings, setting, value, error)) return false;
    return true;
}

// ---- Reading

static bool append_value(SceneReader *reader, const json_t *object, const firn_setting *setting, const json_t *value,
                         char text[static TEXT_SIZE]) {
    char word[PATH_SIZE];
    const char *added = json_is_boolean(value) ? json_is_true(value) ? "on" : "off" : json_string_value(value);
    if (json_is_number(value)) {
        number_format(json_number_value(value), word);
        added = word;
    } else if (!added) {
        return document_fail(&reader->document, object, setting->name, "must be what --%s takes", setting->name);
    } else if (is_path(setting, added)) {
        if (!reader_find(reader, object, setting->name, added, SEARCH_NOWHERE, word)) return false;
        added = word;
    }
    text_append(text, TEXT_SIZE, "%s%s", *text ? separator(setting) : "", added);
    return strlen(text) + 1 < TEXT_SIZE || document_fail(&reader->document, object, setting->name, "is too long");
}

static bool read_setting(SceneReader *reader, const json_t *object, const firn_setting *setting,
                         firn_settings *settings) {
    Document *document = &reader->document;
    const json_t *value = document_member(object, setting->name);
    if (!value || (json_is_array(value) && json_array_size(value) == 0)) return true;
    if (is_for_users_only(setting))
        return document_fail(document, object, setting->name, "only the flag --%s can set this", setting->name);
    char text[TEXT_SIZE] = "";
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++)
        if (!append_value(reader, object, setting, json_is_array(value) ? json_array_get(value, i) : value, text))
            return false;
    if (set_all(settings, setting, text, &document->cause) && firn_settings_check(settings, &document->cause))
        return true;
    const char *message = document->cause.message, *after_flag = message + strlen("--") + strlen(setting->name);
    bool names_flag = strstr(message, ": ") == after_flag;
    return document_fail(document, object, setting->name, "%s", names_flag ? after_flag + strlen(": ") : message);
}

bool read_settings(SceneReader *reader, const json_t *object, const char *const other_keys[], firn_settings *settings) {
    const char *keys[MOST_KEYS + 1] = {}, **end = keys;
    const firn_setting *setting;
    for (size_t i = 0; (setting = firn_setting_at(i)); i++)
        if (!other_keys || setting->loading) *end++ = setting->name;
    const char **settings_end = end;
    while (other_keys && *other_keys) *end++ = *other_keys++;
    bool ok = document_allow_keys(&reader->document, object, keys);
    for (const char **key = keys; ok && key < settings_end; key++)
        ok = !document_member(object, *key) || read_setting(reader, object, setting_named(*key), settings);
    return ok && !reader->document.failed;
}

// ---- Writing

static json_t *write_word(const firn_setting *setting, const char *text) {
    char path[PATH_SIZE];
    double number;
    if (setting->type == FIRN_SETTING_FLAG) return json_boolean(strcmp(text, "on") == 0);
    if (setting->count > 0 && numbers_parse(text, "", &number, 1)) return write_number(number);
    return json_string_nocheck(is_path(setting, text) && path_resolve(text, path) ? path : text);
}

json_t *write_settings(const firn_settings *settings, SettingsUse use) {
    json_t *object = json_object();
    const firn_setting *setting;
    char text[TEXT_SIZE];
    for (size_t i = 0; (setting = firn_setting_at(i)); i++) {
        bool of_this_machine = is_for_users_only(setting) || strcmp(setting->group, "Device") == 0;
        bool wanted = use == FOR_LOADING ? setting->loading : !is_load_option(setting);
        if (of_this_machine || !wanted || !get_unusual(settings, setting, text)) continue;
        json_t *values = json_array();
        for (char *rest = text, *value; (value = next_value(setting, &rest));)
            json_array_append_new(values, write_word(setting, value));
        json_object_set(object, setting->name, json_array_size(values) == 1 ? json_array_get(values, 0) : values);
        json_decref(values);
    }
    return object;
}

void relate_setting_paths(SceneWriter *writer, json_t *settings) {
    FOR_MEMBERS(member, settings) {
        const firn_setting *setting = setting_named(json_object_iter_key(member));
        json_t *value = json_object_iter_value(member);
        for (size_t i = 0; setting && i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
            json_t *word = json_is_array(value) ? json_array_get(value, i) : value;
            const char *text = json_string_value(word);
            json_t *relative = text && *text == '/' && is_path(setting, text) ? writer_path(writer, text) : nullptr;
            if (relative) json_string_set(word, json_string_value(relative));
            json_decref(relative);
        }
    }
}
