#pragma once

#include "setup.h"

// The `firn render` command that makes this view, quoted for a POSIX shell. The caller frees it. Where a scene file
// gives a setting that the view leaves to firn, which no flag can say, `lacking` is set to its name.
char *command_line(const Inputs *inputs, const Setup *setup, const char *output, const char **lacking,
                   firn_error *error);
