#pragma once

#include <stdio.h>

#include "command.h"

// `commands` ends with NULL.
void help_overview(FILE *stream, const Command *const *commands);
void help_command(const Command *command);
