#include "formats/assets.h"

#include <string.h>

#include "base/error.h"

enum { MOST_ENTRIES = 50'000 }; // An input may lie in a home folder, whose whole tree would take minutes to list.

static const char *const SIBLING_NAMES[] = {"textures", "maps", "materials"};

static char lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter; }

// The length of the whole names that both paths end with, in any case.
static size_t shared_ending(const char *a, const char *b) {
    size_t i = strlen(a), k = strlen(b), shared = 0;
    for (size_t length = 1; i > 0 && k > 0 && lower_case(a[--i]) == lower_case(b[--k]); length++)
        if ((i == 0 || a[i - 1] == '/') && (k == 0 || b[k - 1] == '/')) shared = length;
    return shared;
}

static char *copy_text(const char *text, firn_error *error) { return memory_copy(text, strlen(text) + 1, 1, error); }

static bool join(const char *folder, const char *name, char path[static PATH_SIZE]) {
    return path_join(strcmp(folder, "/") == 0 ? "" : folder, name, path);
}

// A folder that is reached through no link.
static bool is_plain_folder(const char *path) {
    char resolved[PATH_SIZE];
    return path_kind(path) == PATH_FOLDER && path_resolve(path, resolved) && strcmp(path, resolved) == 0;
}

static bool add_root(Assets *assets, const char *folder, firn_error *error) {
    char resolved[PATH_SIZE];
    if (path_kind(folder) != PATH_FOLDER || !path_resolve(folder, resolved))
        return error_set(error, "the assets folder %s is not there", folder);
    return list_push(&assets->roots, error, copy_text(resolved, error)) && assets->roots.at[assets->roots.count - 1];
}

static bool add_siblings(Assets *assets, firn_error *error) {
    char parent[PATH_SIZE], path[PATH_SIZE];
    path_folder(assets->roots.at[0], parent);
    Listing listing;
    if (!folder_list(parent, &listing, &(firn_error){})) return true;
    bool ok = true;
    for (size_t i = 0; i < listing.count; i++)
        for (size_t k = 0; ok && k < COUNT_OF(SIBLING_NAMES); k++)
            if (shared_ending(listing.names[i], SIBLING_NAMES[k]) && join(parent, listing.names[i], path) &&
                is_plain_folder(path))
                ok = add_root(assets, path, error);
    listing_free(&listing);
    return ok;
}

bool assets_open(Assets *assets, const char *input, const firn_load_options *options, firn_error *error) {
    *assets = (Assets){};
    char folder[PATH_SIZE];
    path_folder(input, folder);
    bool ok = add_root(assets, folder, error) && add_siblings(assets, error);
    for (size_t i = 0; ok && i < options->asset_count; i++) ok = add_root(assets, options->assets[i], error);
    return ok;
}

void assets_close(Assets *assets) {
    for (size_t i = 0; i < assets->roots.count; i++) free(assets->roots.at[i]);
    for (size_t i = 0; i < assets->entries.count; i++) free(assets->entries.at[i].path);
    free(assets->roots.at);
    free(assets->entries.at);
    *assets = (Assets){};
}

static bool add_entry(Assets *assets, const char *path, size_t root, firn_error *error) {
    if (!list_reserve(&assets->entries, 1, error)) return false;
    AssetEntry entry = {copy_text(path, error), root};
    return entry.path && list_push(&assets->entries, error, entry);
}

static bool add_contents(Assets *assets, AssetEntry folder, firn_error *error) {
    Listing listing;
    if (!is_plain_folder(folder.path) || !folder_list(folder.path, &listing, &(firn_error){})) return true;
    bool ok = true;
    char path[PATH_SIZE];
    for (size_t i = 0; ok && i < listing.count; i++)
        if (listing.names[i][0] != '.' && join(folder.path, listing.names[i], path))
            ok = add_entry(assets, path, folder.root, error);
    listing_free(&listing);
    return ok;
}

// Breadth first and all roots together, so that the limit cuts only the depths.
static bool list_entries(Assets *assets, firn_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < assets->roots.count; i++)
        ok = add_entry(assets, assets->roots.at[i], strlen(assets->roots.at[i]), error);
    for (size_t i = 0; ok && i < assets->entries.count; i++)
        if (i < assets->roots.count || assets->entries.count < MOST_ENTRIES)
            ok = add_contents(assets, assets->entries.at[i], error);
    return ok;
}

static bool resolve_file(const char *path, char resolved[static PATH_SIZE]) {
    return path_resolve(path, resolved) && path_kind(resolved) == PATH_FILE;
}

static bool is_allowed(const Assets *assets, const char *resolved) {
    for (size_t i = 0; i < assets->roots.count; i++) {
        size_t length = strlen(assets->roots.at[i]);
        if (strncmp(resolved, assets->roots.at[i], length) == 0 && (length == 1 || resolved[length] == '/'))
            return true;
    }
    return false;
}

// The file whose path ends most like `wanted`. Among equals, one whose name has the same case wins, then the
// shallowest.
static bool find_namesake(const Assets *assets, const char *wanted, AssetSearch search, char path[static PATH_SIZE]) {
    size_t best = 0;
    for (size_t i = 0; i < assets->entries.count; i++) {
        const AssetEntry *entry = &assets->entries.at[i];
        size_t shared = shared_ending(entry->path, wanted);
        if (shared == 0 || (search == SEARCH_PATH_ENDS && shared + 1 < strlen(entry->path) - entry->root)) continue;
        size_t score = 2 * shared + (strcmp(path_name(entry->path), path_name(wanted)) == 0);
        char resolved[PATH_SIZE];
        if (score > best && resolve_file(entry->path, resolved) && is_allowed(assets, resolved)) {
            best = score;
            memcpy(path, resolved, PATH_SIZE);
        }
    }
    return best > 0;
}

static bool find_as_named(Assets *assets, const char *reference, AssetSearch search, char path[static PATH_SIZE],
                          firn_error *error) {
    static const char FILE_SCHEME[] = "file://";
    if (strncmp(reference, FILE_SCHEME, strlen(FILE_SCHEME)) == 0) reference += strlen(FILE_SCHEME);
    char wanted[PATH_SIZE], joined[PATH_SIZE];
    if (snprintf(wanted, sizeof wanted, "%s", reference) >= PATH_SIZE) return error_set(error, "the path is too long");
    for (char *at = strchr(wanted, '\\'); at; at = strchr(at, '\\')) *at = '/';

    bool exists = wanted[0] == '/' ? path_resolve(wanted, path)
                                   : join(assets->roots.at[0], wanted, joined) && path_resolve(joined, path);
    exists = exists && (search == SEARCH_NOWHERE || path_kind(path) == PATH_FILE);
    if (exists && is_allowed(assets, path)) return true;
    if (search != SEARCH_NOWHERE) {
        if (assets->entries.count == 0 && !list_entries(assets, error)) return false;
        if (find_namesake(assets, wanted, search, path)) return true;
    }

    const char *scheme_end = strstr(wanted, "://"); // A single letter before it is a Windows drive.
    if (scheme_end && scheme_end > wanted + 1)
        return error_set(error, "firn does not use the network; put the file beside the input");
    if (!exists && search == SEARCH_NOWHERE) return error_set(error, "not found");
    if (!exists) return error_set(error, "not found; if it is in another folder, name that with --assets");
    char folder[PATH_SIZE];
    path_folder(path, folder);
    return error_set(error, "it is outside the input's folders; allow it with --assets \"%s\"",
                     path_kind(path) == PATH_FOLDER ? path : folder);
}

// Model sites convert a download's images and leave the old names in the model, and users convert what firn cannot
// decode.
static bool find_converted(Assets *assets, const char *reference, char path[static PATH_SIZE]) {
    static const char *const EXTENSIONS[] = {".png", ".jpg", ".jpeg"};
    const char *dot = strrchr(path_name(reference), '.');
    for (size_t i = 0; dot && i < COUNT_OF(EXTENSIONS); i++) {
        char renamed[PATH_SIZE];
        snprintf(renamed, sizeof renamed, "%.*s%s", (int)(dot - reference), reference, EXTENSIONS[i]);
        if (find_as_named(assets, renamed, SEARCH_EVERYWHERE, path, &(firn_error){})) return true;
    }
    return false;
}

static bool is_undecodable(const char *image) {
    return path_has_extension(image, ".ktx2") || path_has_extension(image, ".dds") || path_has_extension(image, ".psd");
}

bool assets_find(Assets *assets, const char *reference, AssetSearch search, char path[static PATH_SIZE],
                 firn_error *error) {
    if (search != SEARCH_EVERYWHERE) return find_as_named(assets, reference, search, path, error);
    if (is_undecodable(reference))
        return find_converted(assets, reference, path) || find_as_named(assets, reference, search, path, error);
    return find_as_named(assets, reference, search, path, error) || find_converted(assets, reference, path);
}
