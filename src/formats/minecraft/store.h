// The files of a world, alike whether they lie in a folder or in a zip archive. Nothing is ever written.
#pragma once

#include <threads.h>

#include "base/input.h"
#include "formats/minecraft/decompress.h"

typedef struct {
    char *name;     // From the top of the store, with '/' between folders.
    uint64_t index; // In an archive.
} StoreEntry;

typedef struct {
    const firn_load_options *options;
    char folder[PATH_SIZE]; // Resolved; empty for an archive.
    struct zip *archive;
    mtx_t archive_lock;
    List(StoreEntry) entries; // In byte order.
} Store;

// A store that failed to open must be closed too.
[[nodiscard]] bool store_open_folder(Store *store, const char *path, const firn_load_options *options,
                                     firn_error *error);
[[nodiscard]] bool store_open_archive(Store *store, const char *path, const firn_load_options *options,
                                      firn_error *error);
// Fills a folder's entries from those subfolders that can hold blocks. An archive lists all of its own on opening.
[[nodiscard]] bool store_list_folder(Store *store, firn_error *error);
void store_close(Store *store);

bool store_has(const Store *store, const char *name);

// On disk it is read in pieces; from an archive it is unpacked whole.
typedef struct {
    uint64_t size;
    bool on_disk;
    Input input;
    Buffer contents;
} StoredFile;

// Thread-safe.
[[nodiscard]] bool stored_file_open(Store *store, const char *name, StoredFile *file, firn_error *error);
// Up to `size` bytes: fewer at the end of the file. They may lie in `scratch`. Thread-safe.
[[nodiscard]] bool stored_file_read(const StoredFile *file, uint64_t offset, size_t size, Buffer *scratch, Bytes *bytes,
                                    firn_error *error);
void stored_file_close(StoredFile *file);
