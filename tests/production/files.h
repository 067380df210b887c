// The scratch folder, as the program leaves it.
#pragma once

#include <jansson.h>

#include "cli/program.h"

#define SMALL "--device", "cpu", "--size=16x12", "--env=1,1,1", "--denoise=off"

// The unit square of the XY plane, as a GLB file.
void write_square(const char *name);
void write_text(const char *name, const char *text);

bool is_there(const char *name);
// Fails the test after a minute.
void wait_for_file(const char *name);
void assert_same_files(const char *one, const char *other);
// Between two 8-bit pictures.
int largest_difference(const char *one, const char *other);
// The names in a folder, each followed by a space. The text lasts until the next call.
const char *names_in(const char *folder);
