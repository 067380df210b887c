// The files that an input refers to. It may read from its own folder tree, from a textures, maps or materials folder
// beside that, and from the folders that its user added. No link leads out of those, and nothing uses the network.
#pragma once

#include "base/file.h"
#include "base/memory.h"

typedef struct {
    char *path;  // Absolute.
    size_t root; // The length of the part that names one of the roots.
} AssetEntry;

typedef struct {
    List(char *) roots;       // Absolute, with links followed. The first is the input's folder.
    List(AssetEntry) entries; // Everything in the roots, shallowest first. Listed when a file is first missed.
} Assets;

// Close it after a failure too.
[[nodiscard]] bool assets_open(Assets *assets, const char *input, const firn_load_options *options, firn_error *error);
void assets_close(Assets *assets);

// Where to look for a file that is not at the path given. Case and the kind of slash never matter.
typedef enum {
    SEARCH_NOWHERE,   // For models, and worlds, which may be folders.
    SEARCH_PATH_ENDS, // At every end of its path, from each root. For data, where a namesake would yield garbage.
    SEARCH_EVERYWHERE // By name alone too, and then as a PNG or a JPEG. For images.
} AssetSearch;

// `reference` is a path as a file spells it, relative to the input or not.
[[nodiscard]] bool assets_find(Assets *assets, const char *reference, AssetSearch search, char path[static PATH_SIZE],
                               firn_error *error);
