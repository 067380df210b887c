// The one table of settings, and where each lives in firn_settings.
#pragma once

#include "firn.h"

enum { MOST_NUMBERS = 6 }; // In one setting.

typedef struct {
    firn_setting about;
    size_t offset;
    uint32_t initial; // The default of a whole number. Others start as "not given", or as their first choice.
    bool crossed;     // Its numbers have an x between them, not a comma.
} Setting;

// How firn_load_options holds the paths of a setting that may be repeated.
typedef struct {
    const char *at[FIRN_MOST_ASSETS];
    size_t count;
} SettingPaths;

// Suggests the nearest name where there is no such setting.
const Setting *setting_find(const char *name, firn_error *error);

// Whether firn_settings_set has set it, even to its default.
bool setting_is_named(const firn_settings *settings, const char *name);

// The numbers of a whole or real setting. False where it is not given.
bool setting_numbers(const Setting *setting, const firn_settings *settings, double values[static MOST_NUMBERS]);
[[nodiscard]] bool setting_check_number(const Setting *setting, double value, firn_error *error);

[[nodiscard]] bool settings_check(const firn_settings *settings, firn_error *error);

// Which settings differ, among those that a render reads.
typedef struct {
    bool camera, size, others;
} SettingsChange;

SettingsChange settings_compare(const firn_settings *a, const firn_settings *b);
