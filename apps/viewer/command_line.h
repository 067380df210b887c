#pragma once

#include "setup.h"

// The `firn render` command that makes this view, quoted for a POSIX shell. The caller frees it.
char *command_line(const Inputs *inputs, const Setup *setup, const char *output, firn_error *error);
