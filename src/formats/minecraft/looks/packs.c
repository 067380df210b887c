#include "formats/minecraft/looks/packs.h"

#include "base/error.h"
#include "formats/image/image.h"
#include "formats/minecraft/looks/animation.h"
#include "formats/minecraft/nbt.h"

enum { MOST_FILE_BYTES = 256 << 20, MOST_WARNINGS = 10 };
static const char FILE_NAME_KEY[] = "firn:file";

void packs_warn(Packs *packs, const char *file, const char *message) {
    firn_error text;
    error_set(&text, "%s: %s", file, message);
    if (json_object_get(packs->warned, text.message)) return;
    json_object_set_new_nocheck(packs->warned, text.message, json_true());
    if (json_object_size(packs->warned) <= MOST_WARNINGS) warning("%s", text.message);
}

static bool leaves_pack(const char *path) {
    return path[0] == '/' || strchr(path, '\\') || text_starts(text_bytes(path), text_bytes("../")) ||
           strstr(path, "/../") || text_ends(text_bytes(path), "/..");
}

typedef struct {
    Pack *pack;
    char path[3 * RESOURCE_SIZE];
} PackFile;

static firn_error name_of(const PackFile *file) {
    firn_error name;
    error_set(&name, "%s: %s", file->pack->path, file->path);
    return name;
}

// Reads one of the two. False after a warning.
static bool read_file(Packs *packs, const PackFile *file, JsonCheck *check, Document *document, Bitmap *bitmap) {
    StoredFile stored;
    Buffer scratch = {};
    Bytes bytes;
    firn_error error;
    bool ok = stored_file_open(&file->pack->store, file->path, &stored, &error) &&
              (stored.size <= MOST_FILE_BYTES || error_set(&error, "it has over %d MiB", MOST_FILE_BYTES >> 20)) &&
              stored_file_read(&stored, 0, stored.size, &scratch, &bytes, &error) &&
              (document ? document_parse(document, bytes, &error) : bitmap_decode(bytes, bitmap, &error));
    stored_file_close(&stored);
    free(scratch.at);
    if (ok && check) check(document);
    if (ok && !(document && document->failed)) return true;
    packs_warn(packs, name_of(file).message, ok ? document->failure.message : error.message);
    return false;
}

// The newest version of the game that an overlay is for.
static double newest_format(const json_t *overlay) {
    const json_t *newest = json_object_get(overlay, "max_format"), *range = json_object_get(overlay, "formats");
    if (!newest)
        newest = json_is_array(range)    ? json_array_get(range, 1)
                 : json_is_object(range) ? json_object_get(range, "max_inclusive")
                                         : range;
    return json_number_value(json_is_array(newest) ? json_array_get(newest, 0) : newest);
}

static void add_overlays(Packs *packs, Pack *pack) {
    PackFile file = {.pack = pack};
    Document document = {};
    snprintf(file.path, sizeof file.path, "%spack.mcmeta", pack->roots[0]);
    if (store_has(&pack->store, file.path)) read_file(packs, &file, nullptr, &document, nullptr);
    const json_t *entries = json_object_get(json_object_get(document.root, "overlays"), "entries");
    double newest = 0;
    for (size_t i = 0; i < json_array_size(entries); i++)
        newest = fmax(newest, newest_format(json_array_get(entries, i)));
    for (size_t i = 0; i < json_array_size(entries) && pack->root_count <= MOST_OVERLAYS; i++) {
        const char *folder = json_string_value(json_object_get(json_array_get(entries, i), "directory"));
        if (!folder || newest_format(json_array_get(entries, i)) < newest) continue;
        char *root = pack->roots[pack->root_count];
        snprintf(root, RESOURCE_SIZE, "%.*s%s/", RESOURCE_SIZE / 2, pack->roots[0], folder);
        if (leaves_pack(root)) packs_warn(packs, name_of(&file).message, "the folder of an overlay leaves the pack");
        pack->root_count += !leaves_pack(root);
    }
    document_free(&document);
}

// A pack is often zipped with its folder around it.
static bool find_archive_root(Packs *packs, Pack *pack) {
    int length = -1;
    for (size_t i = 0; i < pack->store.entries.count; i++) {
        const char *name = pack->store.entries.at[i].name, *assets = strstr(name, "assets/");
        if (leaves_pack(name)) {
            PackFile file = {.pack = pack};
            snprintf(file.path, sizeof file.path, "%s", name);
            packs_warn(packs, name_of(&file).message, "its path leaves the archive, so it is ignored");
        } else if (assets && (assets == name || assets[-1] == '/') && (length < 0 || assets - name < length)) {
            length = (int)(assets - name);
            snprintf(pack->roots[0], RESOURCE_SIZE, "%.*s", length, name);
        }
    }
    return length >= 0;
}

static bool open_pack(Packs *packs, Pack *pack, const firn_load_options *options, firn_error *error) {
    char assets[PATH_SIZE];
    PathKind kind = path_kind(pack->path);
    if (kind != PATH_FOLDER && kind != PATH_FILE) return error_set(error, "there is no such file or folder");
    if (!(kind == PATH_FOLDER ? store_open_folder : store_open_archive)(&pack->store, pack->path, options, error))
        return false;
    if (kind == PATH_FILE ? !find_archive_root(packs, pack)
                          : !path_join(pack->path, "assets", assets) || path_kind(assets) != PATH_FOLDER)
        return error_set(error, "not a resource pack: it has no \"assets\" folder");
    pack->root_count = 1;
    add_overlays(packs, pack);
    return true;
}

bool packs_open(Packs *packs, const firn_load_options *options, firn_error *error) {
    *packs = (Packs){.tick = options->frame, .files = json_object(), .warned = json_object()};
    if (options->pack_count > FIRN_MOST_ASSETS) return error_set(error, "the limit is %d packs", FIRN_MOST_ASSETS);
    for (size_t i = 0; i < options->pack_count; i++) {
        Pack *pack;
        if (!list_reserve(&packs->stack, 1, error) || !ALLOCATE(pack, 1, error)) return false;
        packs->stack.at[packs->stack.count++] = pack;
        pack->path = options->packs[i];
        if (!open_pack(packs, pack, options, error)) return error_prefix(error, "the pack %s", pack->path);
    }
    return true;
}

void packs_close(Packs *packs) {
    if (json_object_size(packs->warned) > MOST_WARNINGS)
        warning("the packs have %zu more faults", json_object_size(packs->warned) - MOST_WARNINGS);
    for (size_t i = 0; i < packs->stack.count; i++) {
        store_close(&packs->stack.at[i]->store);
        free(packs->stack.at[i]);
    }
    free(packs->stack.at);
    json_decref(packs->files);
    json_decref(packs->warned);
}

// The files of one name, from the top of the stack down.
typedef struct {
    char name[2 * RESOURCE_SIZE];
    size_t packs_left, roots_left;
    PackFile file;
} Search;

static Search search_for(Packs *packs, const char *kind, const char *id, const char *extension, const char *referrer) {
    Search search = {.packs_left = packs->stack.count};
    const char *colon = strchr(id, ':'), *path = colon ? colon + 1 : id;
    Bytes space = colon ? (Bytes){(const uint8_t *)id, colon - id} : text_bytes("minecraft");
    snprintf(search.name, sizeof search.name, "assets/%.*s/%s/%s%s", TEXT_ARGUMENTS(space), kind, path, extension);
    if (search.packs_left > 0 && (leaves_pack(search.name) || leaves_pack(path))) {
        firn_error cause;
        error_set(&cause, "the path \"%s\" leaves the pack", id);
        packs_warn(packs, referrer, cause.message);
        search.packs_left = 0;
    }
    return search;
}

static bool search_next(Packs *packs, Search *search) {
    PackFile *file = &search->file;
    while (search->roots_left > 0 || search->packs_left > 0) {
        if (search->roots_left == 0) {
            file->pack = packs->stack.at[--search->packs_left];
            search->roots_left = file->pack->root_count;
        }
        snprintf(file->path, sizeof file->path, "%s%s", file->pack->roots[--search->roots_left], search->name);
        if (store_has(&file->pack->store, file->path)) return true;
    }
    return false;
}

const json_t *packs_json(Packs *packs, const char *kind, const char *id, const char *referrer, JsonCheck *check) {
    if (packs->stack.count == 0) return nullptr;
    Search search = search_for(packs, kind, id, ".json", referrer);
    if (search.packs_left == 0) return nullptr;
    json_t *found = json_object_get(packs->files, search.name);
    while (!found && search_next(packs, &search)) {
        Document document = {};
        if (read_file(packs, &search.file, check, &document, nullptr)) {
            json_object_set_new(document.root, FILE_NAME_KEY, json_string_nocheck(name_of(&search.file).message));
            json_object_set_nocheck(packs->files, search.name, document.root);
            found = json_object_get(packs->files, search.name);
        }
        document_free(&document);
    }
    if (!found) json_object_set_new_nocheck(packs->files, search.name, json_null());
    return json_is_object(found) ? found : nullptr;
}

const char *packs_file_name(const json_t *file) {
    const char *name = json_string_value(json_object_get(file, FILE_NAME_KEY));
    return name ? name : "a built-in model";
}

Bitmap packs_bitmap(Packs *packs, const char *id, const char *referrer) {
    for (Search search = search_for(packs, "textures", id, ".png", referrer); search_next(packs, &search);) {
        Bitmap bitmap;
        if (!read_file(packs, &search.file, nullptr, nullptr, &bitmap)) continue;
        Document meta = {};
        strncat(search.file.path, ".mcmeta", sizeof search.file.path - strlen(search.file.path) - 1);
        bool described = store_has(&search.file.pack->store, search.file.path) &&
                         read_file(packs, &search.file, animation_check, &meta, nullptr);
        animation_keep_frame(described ? json_object_get(meta.root, "animation") : nullptr, packs->tick, &bitmap);
        document_free(&meta);
        return bitmap;
    }
    return (Bitmap){};
}
