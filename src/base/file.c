#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/words.h"

static bool system_error(const char *action, firn_error *error) {
    return error_set(error, "cannot %s: %s", action, strerror(errno));
}

static bool read_all(int descriptor, size_t limit, Bytes *bytes, firn_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return system_error("read", error);
    if (!S_ISREG(status.st_mode)) return error_set(error, "cannot read: not a regular file");
    size_t size = (size_t)status.st_size < limit ? (size_t)status.st_size : limit;
    uint8_t *data;
    if (!ALLOCATE(data, size + 1, error)) return false;
    *bytes = (Bytes){data, 0};
    while (bytes->size < size) {
        ssize_t got = read(descriptor, data + bytes->size, size - bytes->size);
        if (got == 0) break;
        if (got < 0 && errno != EINTR) return system_error("read", error);
        if (got > 0) bytes->size += (size_t)got;
    }
    return true;
}

bool file_read(const char *path, Bytes *bytes, firn_error *error) {
    return file_read_start(path, SIZE_MAX, bytes, error);
}

bool file_read_start(const char *path, size_t limit, Bytes *bytes, firn_error *error) {
    *bytes = (Bytes){};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // Opening a pipe would otherwise wait for ever.
    if (descriptor < 0) return system_error("read", error);
    bool ok = read_all(descriptor, limit, bytes, error);
    close(descriptor);
    if (!ok) bytes_free(bytes);
    return ok;
}

void bytes_free(Bytes *bytes) {
    free((void *)bytes->data);
    *bytes = (Bytes){};
}

bool stream_write(FILE *stream, const void *data, size_t size, firn_error *error) {
    return fwrite(data, 1, size, stream) == size || system_error("write", error);
}

PathKind path_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return PATH_ABSENT;
    return S_ISREG(status.st_mode) ? PATH_FILE : S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_OTHER;
}

uint64_t file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
    return (uint64_t)status.st_mtim.tv_sec * 1'000'000'000 + (uint64_t)status.st_mtim.tv_nsec + status.st_ino;
}

bool path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), suffix = strlen(extension);
    return length >= suffix && strcasecmp(path + length - suffix, extension) == 0;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_folder(const char *path, char folder[static PATH_SIZE]) {
    int length = (int)(path_name(path) - path);
    snprintf(folder, PATH_SIZE, "%.*s", length > 1 ? length - 1 : 1, length > 0 ? path : ".");
}

bool path_join(const char *folder, const char *name, char path[static PATH_SIZE]) {
    return snprintf(path, PATH_SIZE, "%s/%s", folder, name) < PATH_SIZE;
}

bool path_resolve(const char *path, char resolved[static PATH_SIZE]) { return realpath(path, resolved) != nullptr; }

void path_relative(const char *folder, const char *path, char relative[static PATH_SIZE]) {
    size_t shared = 0; // Up to a slash or the end, in both.
    for (size_t i = 0;; i++) {
        if ((folder[i] == '/' || !folder[i]) && (path[i] == '/' || !path[i])) shared = i;
        if (!folder[i] || folder[i] != path[i]) break;
    }
    *relative = 0;
    for (const char *at = folder + shared; *at; at++)
        if (at[0] == '/' && at[1]) text_append(relative, PATH_SIZE, "../");
    text_append(relative, PATH_SIZE, "%s", path[shared] ? path + shared + 1 : ".");
}

bool path_in_cache(const char *name, char path[static PATH_SIZE]) {
    const char *given = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char cache[PATH_SIZE], ours[PATH_SIZE];
    if (given && given[0] == '/') {
        snprintf(cache, sizeof cache, "%s", given);
    } else if (!home || !path_join(home, ".cache", cache)) {
        return false;
    }
    if (!path_join(cache, "firn", ours)) return false;
    mkdir(cache, 0700);
    mkdir(ours, 0700);
    return path_kind(ours) == PATH_FOLDER && path_join(ours, name, path);
}

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

bool folder_list(const char *path, Listing *listing, firn_error *error) {
    *listing = (Listing){};
    DIR *folder = opendir(path);
    if (!folder) return system_error("list", error);
    List(char *) names = {};
    bool ok = true;
    for (struct dirent *entry = readdir(folder); ok && entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        ok = list_push(&names, error, memory_copy(entry->d_name, strlen(entry->d_name) + 1, 1, error)) &&
             names.at[names.count - 1];
    }
    closedir(folder);
    *listing = (Listing){names.at, names.count};
    if (!ok) listing_free(listing);
    if (listing->count > 1) qsort(listing->names, listing->count, sizeof *listing->names, compare_names);
    return ok;
}

void listing_free(Listing *listing) {
    for (size_t i = 0; i < listing->count; i++) free(listing->names[i]);
    free(listing->names);
    *listing = (Listing){};
}

bool output_open(Output *output, const char *path, firn_error *error) {
    *output = (Output){};
    PathKind kind = path_kind(path);
    if (kind == PATH_FOLDER) return error_set(error, "cannot write: it is a folder");
    // A device or a pipe must not be replaced, nor the file that /dev/stdout leads to.
    if (kind == PATH_OTHER || strncmp(path, "/dev/std", strlen("/dev/std")) == 0) {
        output->stream = fopen(path, "abe");
        return output->stream || system_error("write", error);
    }
    if (kind == PATH_FILE && access(path, W_OK) != 0) return system_error("write", error);
    if (!path_resolve(path, output->path)) snprintf(output->path, PATH_SIZE, "%s", path);

    char folder[PATH_SIZE], name[64];
    path_folder(output->path, folder);
    unsigned long long chance; // Machines that share a folder may also share a process's number.
    if (getrandom(&chance, sizeof chance, 0) != sizeof chance) return system_error("write", error);
    snprintf(name, sizeof name, ".firn-%016llx.part", chance);
    if (!path_join(folder, name, output->temporary)) return error_set(error, "cannot write: the path is too long");
    output->stream = fopen(output->temporary, "wbxe");
    if (!output->stream) return system_error("write", error);
    struct stat older;
    if (stat(output->path, &older) == 0) fchmod(fileno(output->stream), older.st_mode & 0777);
    return true;
}

bool output_close(Output *output, bool written, firn_error *error) {
    bool replaces = output->temporary[0] != 0;
    if (written &&
        (fflush(output->stream) != 0 || ferror(output->stream) || (replaces && fdatasync(fileno(output->stream)) != 0)))
        written = system_error("write", error);
    if (fclose(output->stream) != 0 && written) written = system_error("write", error);
    if (replaces && written && rename(output->temporary, output->path) != 0) written = system_error("write", error);
    if (replaces && !written) unlink(output->temporary);
    return written;
}
