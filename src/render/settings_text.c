// Settings from text, and back.
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/words.h"
#include "render/settings.h"

static const char *const FLAG_WORDS[] = {"off", "on", nullptr};
static const char NUMBERED_DEVICE[] = "vulkan:";

static bool parse_choice(const char *const *choices, const char *text, uint32_t *chosen, firn_error *error) {
    char all[256] = "";
    for (*chosen = 0; choices[*chosen]; ++*chosen) {
        if (strcmp(choices[*chosen], text) == 0) return true;
        text_append(all, sizeof all, "%s%s", *chosen > 0 ? ", " : "", choices[*chosen]);
    }
    error_set(error, "'%s' is not one of %s", text, all);
    return error_suggest(error, text, choices);
}

static bool parse_choices(const char *const *choices, const char *text, uint32_t *bits, firn_error *error) {
    *bits = 0;
    do {
        char word[64] = "";
        uint32_t chosen;
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        text_append(word, sizeof word, "%.*s", (int)length, text);
        if (!parse_choice(choices, word, &chosen, error)) return false;
        *bits |= 1u << chosen;
        text += length;
    } while (*text++);
    return true;
}

static bool parse_numbers(const Setting *setting, const char *text, double *values, firn_error *error) {
    const firn_setting *about = &setting->about;
    if (!numbers_parse(text, setting->crossed ? "xX" : ",", values, about->count))
        return error_set(error, "expected %s (%s), not '%s'", about->count > 1 ? "numbers" : "a number", about->syntax,
                         text);
    for (size_t i = 0; i < about->count; i++)
        if (!setting_check_number(setting, values[i], error)) return false;
    return true;
}

static bool parse_wholes(const Setting *setting, const char *text, uint32_t *field, firn_error *error) {
    double values[MOST_NUMBERS];
    if (!parse_numbers(setting, text, values, error)) return false;
    for (size_t i = 0; i < setting->about.count; i++) field[i] = (uint32_t)values[i];
    return true;
}

// A real setting's only choice, if it has one, is its word for "not given".
static bool parse_reals(const Setting *setting, const char *text, double *field, firn_error *error) {
    if (!setting->about.choices || strcmp(text, setting->about.choices[0]) != 0)
        return parse_numbers(setting, text, field, error);
    *field = (double)NAN;
    return true;
}

// The corners may come in any order, as they do in the game's own commands.
static bool parse_crop(const Setting *setting, const char *text, firn_load_options *load, firn_error *error) {
    double corners[MOST_NUMBERS];
    if (!parse_numbers(setting, text, corners, error)) return false;
    for (int i = 0; i < 3; i++) {
        load->crop[i] = (int32_t)fmin(corners[i], corners[i + 3]);
        load->crop[i + 3] = (int32_t)fmax(corners[i], corners[i + 3]);
    }
    load->cropped = true;
    return true;
}

static bool parse_device(const Setting *setting, const char *text, firn_device_options *device, firn_error *error) {
    static const Setting INDEX = {.about = {.syntax = "vulkan:N", .type = FIRN_SETTING_WHOLE, .count = 1, .most = 255}};
    device->indexed = strncmp(text, NUMBERED_DEVICE, strlen(NUMBERED_DEVICE)) == 0;
    uint32_t type = FIRN_DEVICE_VULKAN;
    bool ok = device->indexed ? parse_wholes(&INDEX, text + strlen(NUMBERED_DEVICE), &device->index, error)
                              : parse_choice(setting->about.choices, text, &type, error);
    device->type = type;
    return ok;
}

static bool parse_value(const Setting *setting, const char *text, firn_settings *settings, firn_error *error) {
    void *field = (char *)settings + setting->offset;
    firn_load_options *load = &settings->load;
    uint32_t chosen;
    if (*text == 0) return error_set(error, "the value is empty");
    switch (setting->about.type) {
    case FIRN_SETTING_WHOLE: return parse_wholes(setting, text, field, error);
    case FIRN_SETTING_REAL: return parse_reals(setting, text, field, error);
    case FIRN_SETTING_CHOICE: return parse_choice(setting->about.choices, text, field, error);
    case FIRN_SETTING_CHOICES: return parse_choices(setting->about.choices, text, field, error);
    case FIRN_SETTING_BOX: return parse_crop(setting, text, load, error);
    case FIRN_SETTING_DEVICE: return parse_device(setting, text, &settings->device, error);
    case FIRN_SETTING_TEXT: *(const char **)field = text; break;
    case FIRN_SETTING_FLAG:
        if (!parse_choice(FLAG_WORDS, text, &chosen, error)) return false;
        *(bool *)field = chosen;
        break;
    case FIRN_SETTING_FOLDERS:
        SettingPaths *paths = field;
        if (paths->count >= FIRN_MOST_ASSETS) return error_set(error, "the limit is %d folders", FIRN_MOST_ASSETS);
        paths->at[paths->count++] = text;
        break;
    }
    return true;
}

bool firn_settings_set(firn_settings *settings, const char *name, const char *text, firn_error *error) {
    const Setting *setting = setting_find(name, error);
    if (!setting) return false;
    firn_settings changed = *settings;
    if (!parse_value(setting, text, &changed, error)) return error_prefix(error, "--%s", name);
    size_t row = 0;
    while (firn_setting_at(row) != &setting->about) row++;
    changed.named[row / 64] |= (uint64_t)1 << row % 64;
    *settings = changed;
    return true;
}

static void append_item(char *text, size_t size, const char *separator, const char *item) {
    text_append(text, size, "%s%s", *text ? separator : "", item);
}

static void format_numbers(const Setting *setting, const firn_settings *settings, char *text, size_t size) {
    double values[MOST_NUMBERS];
    if (setting->about.type == FIRN_SETTING_BOX) {
        if (!settings->load.cropped) return;
        for (size_t i = 0; i < MOST_NUMBERS; i++) values[i] = settings->load.crop[i];
    } else if (!setting_numbers(setting, settings, values)) {
        return;
    }
    for (size_t i = 0; i < setting->about.count; i++) {
        char number[NUMBER_SIZE];
        number_format(values[i], number);
        append_item(text, size, setting->crossed ? "x" : ",", number);
    }
}

static void format_choices(const firn_setting *about, uint32_t value, char *text, size_t size) {
    for (uint32_t i = 0; about->choices[i]; i++)
        if (about->type == FIRN_SETTING_CHOICES ? value >> i & 1 : value == i)
            append_item(text, size, ",", about->choices[i]);
}

bool firn_settings_get(const firn_settings *settings, const char *name, char *text, size_t size) {
    const Setting *setting = setting_find(name, &(firn_error){});
    if (size > 0) *text = 0;
    if (!setting || size == 0) return false;
    const void *field = (const char *)settings + setting->offset;
    switch (setting->about.type) {
    case FIRN_SETTING_FLAG: text_append(text, size, "%s", FLAG_WORDS[*(const bool *)field]); break;
    case FIRN_SETTING_WHOLE:
    case FIRN_SETTING_REAL:
    case FIRN_SETTING_BOX: format_numbers(setting, settings, text, size); break;
    case FIRN_SETTING_CHOICE:
    case FIRN_SETTING_CHOICES: format_choices(&setting->about, *(const uint32_t *)field, text, size); break;
    case FIRN_SETTING_DEVICE:
        format_choices(&setting->about, settings->device.type, text, size);
        if (settings->device.indexed) text_append(text, size, ":%u", settings->device.index);
        break;
    case FIRN_SETTING_TEXT:
        if (*(const char *const *)field) text_append(text, size, "%s", *(const char *const *)field);
        break;
    case FIRN_SETTING_FOLDERS:
        const SettingPaths *paths = field;
        for (size_t i = 0; i < paths->count; i++) append_item(text, size, "\n", paths->at[i]);
        break;
    }
    return *text != 0;
}
