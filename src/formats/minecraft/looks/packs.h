// A stack of resource packs, each a folder, a zip or a jar. Of files with one name, the last pack's counts. A faulty
// file gets a warning that names it, and then counts as absent.
#pragma once

#include "formats/document.h"
#include "formats/minecraft/store.h"
#include "scene/scene.h"

enum { MOST_OVERLAYS = 16, RESOURCE_SIZE = 1024 };

typedef struct {
    const char *path;
    Store store;
    size_t root_count;
    char roots[1 + MOST_OVERLAYS][RESOURCE_SIZE]; // The folders that hold an "assets": its own, then its overlays'.
} Pack;

typedef struct {
    List(Pack *) stack;
    uint32_t tick;
    json_t *files;  // Those asked for, by kind and name: their contents, or null.
    json_t *warned; // The warnings given.
} Packs;

// Packs that failed to open must be closed too.
[[nodiscard]] bool packs_open(Packs *packs, const firn_load_options *options, firn_error *error);
void packs_close(Packs *packs);

// Records a failure in the document unless it is well formed.
typedef void JsonCheck(Document *document);

// `id` is "path" or "namespace:path", and `referrer` names the file that it stands in.
// NULL where no pack has it. It lasts until the packs close.
const json_t *packs_json(Packs *packs, const char *kind, const char *id, const char *referrer, JsonCheck *check);
// The name, with its pack, of a file that packs_json has given.
const char *packs_file_name(const json_t *file);
// Of an animated texture, the frame at the tick. The caller frees `rgba`, which is NULL where no pack has it.
Bitmap packs_bitmap(Packs *packs, const char *id, const char *referrer);

// Gives each warning once.
void packs_warn(Packs *packs, const char *file, const char *message);
