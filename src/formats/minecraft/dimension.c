#include "formats/minecraft/dimension.h"

#include <string.h>

#include "base/error.h"

const char BEDROCK_MESSAGE[] =
    "this is from Minecraft's Bedrock Edition, and firn reads only the Java Edition's files: "
    "convert it first, for example with Chunker";

// A folder with region files in it.
typedef struct {
    const char *file; // The first of them.
    int length;       // Of the folder's name, with its slash.
    int world_length; // The same for the folder of its world.
    char dimension[DIMENSION_SIZE];
    bool anvil; // A world converted from McRegion keeps its old files, which then do not count.
} Place;

typedef List(Place) Places;

const char *dimension_short_name(const char *dimension) {
    if (strncmp(dimension, "minecraft:", strlen("minecraft:")) == 0) dimension += strlen("minecraft:");
    if (strcmp(dimension, "the_nether") == 0 || strcmp(dimension, "DIM-1") == 0) return "nether";
    if (strcmp(dimension, "the_end") == 0 || strcmp(dimension, "DIM1") == 0) return "end";
    return dimension;
}

// Cuts the last part off a path, and returns that part.
static const char *pop_part(char *path, int *length) {
    if (*length == 0) return "";
    path[--*length] = 0;
    *length = (int)(path_name(path) - path);
    return path + *length;
}

// The layouts are WORLD/region, WORLD/DIMn/region and WORLD/dimensions/NAMESPACE/NAME/region. Any other folder is an
// overworld by itself. False for the folders whose region files hold no blocks.
static bool place_of(const char *file, Place *place) {
    int length = (int)(path_name(file) - file);
    *place = (Place){.file = file, .length = length, .world_length = length, .dimension = "overworld"};
    char path[PATH_SIZE];
    if (snprintf(path, sizeof path, "%s", file) >= PATH_SIZE) return false;
    const char *last = pop_part(path, &length);
    if (strcmp(last, "region") != 0) return strcmp(last, "entities") != 0 && strcmp(last, "poi") != 0;

    place->world_length = length;
    const char *name = pop_part(path, &length);
    if (strncmp(name, "DIM", 3) == 0 && name[3] && strchr("-0123456789", name[3])) {
        place->world_length = length;
        snprintf(place->dimension, DIMENSION_SIZE, "%s", dimension_short_name(name));
        return true;
    }
    for (int name_end = place->world_length - 1; length > 0;) { // The name may have slashes of its own.
        int name_start = length;
        const char *space = pop_part(path, &length);
        int parent = length - (int)strlen("dimensions/");
        if (parent < 0 || strncmp(file + parent, "dimensions/", length - parent) != 0) continue;
        char full[DIMENSION_SIZE];
        snprintf(full, sizeof full, "%s:%.*s", space, name_end - name_start, file + name_start);
        snprintf(place->dimension, DIMENSION_SIZE, "%s", dimension_short_name(full));
        place->world_length = parent;
        break;
    }
    return true;
}

static bool holds(const Place *place, const char *file) {
    return path_name(file) - file == place->length && strncmp(file, place->file, place->length) == 0;
}

static bool find_places(const Store *store, Places *places, firn_error *error) {
    for (size_t i = 0; i < store->entries.count; i++) {
        const char *file = store->entries.at[i].name;
        if (!region_name(file).placed) continue;
        if (places->count == 0 || !holds(&places->at[places->count - 1], file)) {
            Place place;
            if (!place_of(file, &place)) continue;
            if (!list_push(places, error, place)) return false;
        }
        places->at[places->count - 1].anvil |= path_has_extension(file, ".mca");
    }
    return true;
}

static bool explain_absence(const Store *store, firn_error *error) {
    bool has_level = false;
    for (size_t i = 0; i < store->entries.count; i++) {
        const char *file = store->entries.at[i].name;
        if (path_has_extension(file, ".ldb") || path_has_extension(file, "db/CURRENT") ||
            strcmp(path_name(file), "levelname.txt") == 0)
            return error_set(error, "%s", BEDROCK_MESSAGE);
        has_level = has_level || strcmp(path_name(file), "level.dat") == 0;
    }
    return error_set(error, "%s: there are no region files (region/r.X.Z.mca)",
                     has_level ? "this Minecraft world has no blocks that firn can read" : "not a Minecraft world");
}

// The outermost world wins, as a backup may lie inside it; within one world, the layout of 26.1 does.
static const Place *best_place(const Places *places, const char *dimension) {
    const Place *best = nullptr;
    for (const Place *place = places->at; place < places->at + places->count; place++) {
        if (strcmp(place->dimension, dimension) != 0) continue;
        if (!best || place->world_length < best->world_length ||
            (place->world_length == best->world_length && place->length > best->length))
            best = place;
    }
    return best;
}

static bool list_dimensions(const Places *places, const char *wanted, firn_error *error) {
    error_set(error, "there is no dimension \"%s\"; it has ", wanted);
    for (size_t i = 0; i < places->count && strlen(error->message) < sizeof error->message - 1; i++) {
        size_t first = 0;
        while (strcmp(places->at[first].dimension, places->at[i].dimension) != 0) first++;
        if (first == i) error_set(error, "%s%s%s", error->message, i ? ", " : "", places->at[i].dimension);
    }
    return false;
}

static const Place *choose_place(const Places *places, const char *path, const char *wanted, firn_error *error) {
    const Place *chosen = best_place(places, wanted ? dimension_short_name(wanted) : "overworld");
    if (!chosen && wanted) {
        list_dimensions(places, wanted, error);
        return nullptr;
    }
    if (!chosen) {
        chosen = best_place(places, places->at[0].dimension);
        warning("%s: there is no overworld, so the dimension %s is read", path, chosen->dimension);
    }
    bool rivalled = false;
    for (const Place *place = places->at; place < places->at + places->count; place++)
        rivalled = rivalled || (place != chosen && strcmp(place->dimension, chosen->dimension) == 0);
    if (rivalled) warning("%s: of the several worlds in it, ./%.*s is read", path, chosen->length, chosen->file);
    return chosen;
}

bool dimension_regions(const Store *store, const char *path, const char *dimension, RegionNames *regions,
                       Dimension *chosen, firn_error *error) {
    Places places = {};
    bool ok = find_places(store, &places, error) && (places.count > 0 || explain_absence(store, error));
    const Place *place = ok ? choose_place(&places, path, dimension, error) : nullptr;
    ok = place != nullptr;
    if (ok) {
        snprintf(chosen->name, sizeof chosen->name, "%s", place->dimension);
        snprintf(chosen->world, sizeof chosen->world, "%.*s", place->world_length, place->file);
    }
    for (size_t i = 0; ok && i < store->entries.count; i++) {
        const char *file = store->entries.at[i].name;
        bool repeated = i > 0 && strcmp(file, store->entries.at[i - 1].name) == 0;
        if (!repeated && holds(place, file) && region_name(file).placed &&
            path_has_extension(file, ".mca") == place->anvil)
            ok = list_push(regions, error, region_name(file));
    }
    free(places.at);
    return ok;
}
