// Files and paths. Messages give the cause alone; the caller adds the name that its user knows the file by.
#pragma once

#include <stdio.h>

#include "firn.h"

enum { PATH_SIZE = 4096 };

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

// Reads a whole regular file. A zero byte follows its contents.
[[nodiscard]] bool file_read(const char *path, Bytes *bytes, firn_error *error);
// The same, but no more than the first `limit` bytes.
[[nodiscard]] bool file_read_start(const char *path, size_t limit, Bytes *bytes, firn_error *error);
void bytes_free(Bytes *bytes);

[[nodiscard]] bool stream_write(FILE *stream, const void *data, size_t size, firn_error *error);

typedef enum { PATH_ABSENT, PATH_FILE, PATH_FOLDER, PATH_OTHER } PathKind;
PathKind path_kind(const char *path);
// A number that changes when a regular file is written or replaced. 0 for anything else.
uint64_t file_stamp(const char *path);

// Compares without regard to case. `extension` starts with its dot.
bool path_has_extension(const char *path, const char *extension);
// The part after the last slash.
const char *path_name(const char *path);
// The part before the last slash, or ".".
void path_folder(const char *path, char folder[static PATH_SIZE]);
// False where the result is too long.
[[nodiscard]] bool path_join(const char *folder, const char *name, char path[static PATH_SIZE]);
// The absolute path, with links followed. False where nothing is there.
[[nodiscard]] bool path_resolve(const char *path, char resolved[static PATH_SIZE]);
// The way from a folder to a path, both as path_resolve gives them.
void path_relative(const char *folder, const char *path, char relative[static PATH_SIZE]);
// Where `name` goes in the user's cache folder, which this creates. False where there is none.
[[nodiscard]] bool path_in_cache(const char *name, char path[static PATH_SIZE]);

// The names in a folder, in byte order.
typedef struct {
    char **names;
    size_t count;
} Listing;

[[nodiscard]] bool folder_list(const char *path, Listing *listing, firn_error *error);
void listing_free(Listing *listing);

// A file that takes its name only once it is whole, so that a failure leaves an older one as it was.
typedef struct {
    FILE *stream;
    char path[PATH_SIZE], temporary[PATH_SIZE];
} Output;

[[nodiscard]] bool output_open(Output *output, const char *path, firn_error *error);
// Ends an open output: keeps it if `written` is true and every write reached the disk, and removes it otherwise.
bool output_close(Output *output, bool written, firn_error *error);
