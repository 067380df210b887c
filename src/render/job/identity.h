// What makes two renders' samples fit to be added: the same scene, and the same settings but for those that say how
// many samples to take, on which device, and how to show them. It is text, a line for each, so that a refusal can name
// the difference.
#pragma once

#include "render/shot.h"

typedef struct {
    char text[4096];
} Identity;

[[nodiscard]] bool identity_of(const Shot *shot, const firn_settings *given, Identity *identity, firn_error *error);
// The message tells what `found` was made with, and what `expected` has instead.
[[nodiscard]] bool identity_match(const Identity *found, const Identity *expected, firn_error *error);
