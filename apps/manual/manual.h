// The man page and the shells' completions, made at build time from the tables of commands and settings.
#pragma once

#include <stdio.h>

#include "firn/arguments.h"

void write_man_page(FILE *stream);
void write_bash(FILE *stream);
void write_zsh(FILE *stream);
void write_fish(FILE *stream);

// With a backslash before each of the `special` characters.
void write_escaped(FILE *stream, const char *text, const char *special);
