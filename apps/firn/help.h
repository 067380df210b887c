#pragma once

#include <stdio.h>

#include "command.h"

#define HELP_STATUSES "0 done, 1 bad input or failure, 2 bad usage, 130 interrupted."

typedef struct {
    char usage[256];   // Such as "--size WxH".
    char meaning[512]; // With its default.
} FlagHelp;

FlagHelp help_flag(const firn_setting *flag);

void help_overview(FILE *stream);
void help_command(const Command *command);
