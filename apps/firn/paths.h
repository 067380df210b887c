// Names of files, for the command line and the viewer.
#pragma once

#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} Path;

// In any case. `extension` starts with its dot.
bool has_extension(const char *path, const char *extension);
// The last part of a path, also where it ends with a slash.
void file_name(const char *path, char name[static PATH_MAX]);
bool file_exists(const char *path);
// Whether writing to one would replace the other, by whatever links.
bool is_same_file(const char *one, const char *other);
// The way to `file` from the folder that holds `origin`. Both folders must be there; otherwise it is `file` itself.
Path way_to_file(const char *file, const char *origin);
// Creates the folders that lead to a file. Writing it will tell if that failed.
void make_folders_for(const char *path);
