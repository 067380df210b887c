// What a view is made from, as plain values that threads can copy.
#pragma once

#include <firn.h>

#include "../firn/paths.h"

enum { PATH_BYTES = PATH_MAX, INPUTS_BYTES = 8 * PATH_BYTES };

// Settings with room for their texts, which are empty where they are not given.
typedef struct {
    firn_settings settings;
    char camera[PATH_BYTES], env[PATH_BYTES], animation[PATH_BYTES];
} Setup;

Setup setup_from(const firn_settings *settings);
// The result points into the setup.
firn_settings setup_settings(const Setup *setup);
// As firn_settings_set. An empty text brings the default back. After a failure the setup is as it was.
[[nodiscard]] bool setup_set(Setup *setup, const char *name, const char *text, firn_error *error);

// Paths, each ended by a zero byte.
typedef struct {
    char text[INPUTS_BYTES];
    size_t count;
} Inputs;

[[nodiscard]] bool inputs_from(const char *const *paths, size_t count, Inputs *inputs, firn_error *error);
const char *inputs_at(const Inputs *inputs, size_t index);
// As firn_settings_read, for each in turn.
[[nodiscard]] bool inputs_read_settings(const Inputs *inputs, firn_settings *settings, firn_error *error);
