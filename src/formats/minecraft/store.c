#include "formats/minecraft/store.h"

#include <libdeflate.h>
#include <string.h>
#include <zip.h>

#include "base/error.h"

enum { MOST_ARCHIVED_BYTES = 1 << 30 }; // In one file.
enum { MOST_FOLDERS = 4096, MOST_FOLDER_DEPTH = 8 };

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const StoreEntry *)a)->name, ((const StoreEntry *)b)->name);
}

static void sort_entries(Store *store) {
    if (store->entries.count > 1) qsort(store->entries.at, store->entries.count, sizeof(StoreEntry), compare_entries);
}

static bool add_entry(Store *store, const char *name, uint64_t index, firn_error *error) {
    if (!list_reserve(&store->entries, 1, error)) return false;
    char *copy = memory_copy(name, strlen(name) + 1, 1, error);
    if (!copy) return false;
    // Some Windows programs write their own separator into archives.
    for (char *at = copy; store->archive && *at; at++) *at = *at == '\\' ? '/' : *at;
    store->entries.at[store->entries.count++] = (StoreEntry){copy, index};
    return true;
}

bool store_open_folder(Store *store, const char *path, const firn_load_options *options, firn_error *error) {
    *store = (Store){.options = options};
    return path_resolve(path, store->folder) || error_set(error, "cannot find the folder");
}

bool store_open_archive(Store *store, const char *path, const firn_load_options *options, firn_error *error) {
    int code;
    *store = (Store){.options = options, .archive = zip_open(path, ZIP_RDONLY, &code)};
    if (!store->archive) {
        zip_error_t cause;
        zip_error_init_with_code(&cause, code);
        error_set(error, "cannot read the archive, which may be cut short: %s", zip_error_strerror(&cause));
        zip_error_fini(&cause);
        return false;
    }
    mtx_init(&store->archive_lock, mtx_plain);
    for (zip_int64_t i = 0; i < zip_get_num_entries(store->archive, 0); i++) {
        const char *name = zip_get_name(store->archive, i, 0);
        if (name && !strstr(name, "__MACOSX") && !add_entry(store, name, i, error)) return false;
    }
    sort_entries(store);
    return true;
}

static bool is_world_part(const char *name) {
    return strcmp(name, "region") == 0 || strcmp(name, "dimensions") == 0 || strcmp(name, "db") == 0 ||
           strncmp(name, "DIM", 3) == 0;
}

typedef struct {
    Store *store;
    int folders_left; // Links can make a tree endless.
} Walk;

// `prefix` is empty or ends in a slash. A folder that is no world may hold some, as a server's does, so the walk enters
// every subfolder at the top; below, only the parts of a world.
static bool list_below(Walk *walk, const char *prefix, int depth, firn_error *error) {
    char path[PATH_SIZE], name[PATH_SIZE];
    Listing listing;
    if (depth > MOST_FOLDER_DEPTH || !path_join(walk->store->folder, prefix, path)) return true;
    if (walk->folders_left-- == 0) return error_set(error, "not one world: it has over %d folders", MOST_FOLDERS);
    if (!folder_list(path, &listing, error)) return depth > 0 && !strstr(prefix, "region/");
    bool ok = true, enters_all = depth == 0 || strstr(prefix, "dimensions/");
    for (size_t i = 0; ok && i < listing.count; i++) {
        const char *last = listing.names[i];
        int length = snprintf(name, sizeof name - 1, "%s%s", prefix, last);
        if (!path_join(walk->store->folder, name, path)) continue;
        if ((enters_all || is_world_part(last)) && path_kind(path) == PATH_FOLDER) {
            memcpy(name + length, "/", sizeof "/");
            ok = list_below(walk, name, depth + 1, error);
        } else {
            ok = add_entry(walk->store, name, 0, error);
        }
    }
    listing_free(&listing);
    return ok;
}

bool store_list_folder(Store *store, firn_error *error) {
    if (!list_below(&(Walk){store, MOST_FOLDERS}, "", 0, error)) return false;
    sort_entries(store);
    return true;
}

void store_close(Store *store) {
    if (store->archive) {
        zip_discard(store->archive);
        mtx_destroy(&store->archive_lock);
    }
    for (size_t i = 0; i < store->entries.count; i++) free(store->entries.at[i].name);
    free(store->entries.at);
}

static bool lies_in(const char *resolved, const char *folder) {
    char top[PATH_SIZE];
    if (!path_resolve(folder, top)) return false;
    size_t length = strlen(top);
    return strncmp(resolved, top, length) == 0 && (resolved[length] == '/' || length == 1);
}

static bool open_on_disk(const Store *store, const char *name, StoredFile *file, firn_error *error) {
    char path[PATH_SIZE], resolved[PATH_SIZE];
    if (!path_join(store->folder, name, path) || !path_resolve(path, resolved))
        return error_set(error, "the file is missing");
    bool allowed = lies_in(resolved, store->folder);
    for (size_t i = 0; i < store->options->asset_count; i++)
        allowed = allowed || lies_in(resolved, store->options->assets[i]);
    if (!allowed) {
        path_folder(resolved, path);
        return error_set(error, "it is a link that leaves its folder; --assets %s would allow it", path);
    }
    file->on_disk = input_open(&file->input, resolved, error);
    file->size = file->input.size;
    return file->on_disk;
}

// Deflated data is left packed, so that threads can unpack it at once, and with a faster library than libzip's.
static bool is_left_packed(const zip_stat_t *status) {
    return status->comp_method == ZIP_CM_DEFLATE && status->size > 0;
}

static bool read_member(zip_t *archive, uint64_t index, zip_stat_t *status, Buffer *bytes, firn_error *error) {
    if (zip_stat_index(archive, index, 0, status) != 0) return error_set(error, "%s", zip_strerror(archive));
    bool packed = is_left_packed(status);
    if (status->size > MOST_ARCHIVED_BYTES || status->comp_size > MOST_ARCHIVED_BYTES)
        return error_set(error, "a file in an archive may have at most %d MiB", MOST_ARCHIVED_BYTES >> 20);
    if (status->encryption_method != ZIP_EM_NONE) return error_set(error, "it is protected by a password");
    size_t size = packed ? status->comp_size : status->size;
    if (!list_reserve(bytes, size + 1, error)) return false;
    zip_file_t *member = zip_fopen_index(archive, index, packed ? ZIP_FL_COMPRESSED : 0);
    if (!member) return error_set(error, "cannot unpack it: %s", zip_strerror(archive));
    bool ok = zip_fread(member, bytes->at, size) == (zip_int64_t)size;
    bytes->count = size;
    zip_fclose(member);
    return ok || error_set(error, "the archive is damaged here");
}

static const StoreEntry *find_entry(const Store *store, const char *name) {
    if (store->entries.count == 0) return nullptr;
    return bsearch(&(StoreEntry){.name = (char *)name}, store->entries.at, store->entries.count, sizeof(StoreEntry),
                   compare_entries);
}

bool store_has(const Store *store, const char *name) {
    char path[PATH_SIZE];
    if (store->archive) return find_entry(store, name) != nullptr;
    return path_join(store->folder, name, path) && path_kind(path) == PATH_FILE;
}

static bool open_in_archive(Store *store, const char *name, StoredFile *file, firn_error *error) {
    const StoreEntry *entry = find_entry(store, name);
    if (!entry) return error_set(error, "the file is missing");
    zip_stat_t status;
    mtx_lock(&store->archive_lock);
    bool ok = read_member(store->archive, entry->index, &status, &file->contents, error);
    mtx_unlock(&store->archive_lock);

    if (ok && is_left_packed(&status)) {
        Decompressor decompressor = {};
        Bytes packed = {file->contents.at, file->contents.count}, plain;
        ok = list_reserve(&decompressor.output, status.size, error) &&
             (decompress(&decompressor, COMPRESSION_DEFLATE, packed, status.size, &plain, error) ||
              error_set(error, "the archive is damaged here"));
        Buffer unpacked = decompressor.output;
        decompressor.output = file->contents;
        file->contents = unpacked;
        decompressor_free(&decompressor);
    }
    if (!ok) return false;
    file->size = status.size;
    return (file->size <= file->contents.count && libdeflate_crc32(0, file->contents.at, file->size) == status.crc) ||
           error_set(error, "the archive is damaged here");
}

bool stored_file_open(Store *store, const char *name, StoredFile *file, firn_error *error) {
    *file = (StoredFile){};
    bool ok = store->archive ? open_in_archive(store, name, file, error) : open_on_disk(store, name, file, error);
    if (!ok) stored_file_close(file);
    return ok;
}

bool stored_file_read(const StoredFile *file, uint64_t offset, size_t size, Buffer *scratch, Bytes *bytes,
                      firn_error *error) {
    *bytes = (Bytes){};
    if (offset >= file->size) return true;
    if (size > file->size - offset) size = file->size - offset;
    if (file->on_disk &&
        !(list_reserve(scratch, size, error) && input_read(&file->input, offset, size, scratch->at, error)))
        return false;
    *bytes = (Bytes){file->on_disk ? scratch->at : file->contents.at + offset, size};
    return true;
}

void stored_file_close(StoredFile *file) {
    if (file->on_disk) input_close(&file->input);
    free(file->contents.at);
    *file = (StoredFile){};
}
