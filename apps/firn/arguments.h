#pragma once

#include "command.h"

extern const firn_setting OPTIONS[OPTION_COUNT];

// One of a command's flags: an option or a setting.
typedef struct {
    const firn_setting *about;
    Option option; // OPTION_COUNT for a setting.
} Flag;

// `about` is NULL past the command's last flag.
Flag command_flag(const Command *command, size_t index);

// Reads the words that follow the command's name, and moves the inputs among them to the front.
[[nodiscard]] bool arguments_parse(const Command *command, const char **words, size_t count, Arguments *arguments,
                                   firn_error *error);
