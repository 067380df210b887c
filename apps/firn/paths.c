#include "paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

void file_name(const char *path, char name[static PATH_MAX]) {
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/') end--;
    size_t start = end;
    while (start > 0 && path[start - 1] != '/') start--;
    snprintf(name, PATH_MAX, "%.*s", (int)(end - start), path + start);
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

// With a slash at the end.
static bool find_folder(const char *path, Path *folder) {
    const char *slash = strrchr(path, '/');
    Path given;
    snprintf(given.text, sizeof given.text, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    if (!realpath(given.text, folder->text) || strlen(folder->text) + 1 == sizeof folder->text) return false;
    size_t length = strlen(folder->text);
    if (length > 1) memcpy(folder->text + length, "/", sizeof "/");
    return true;
}

Path way_to_file(const char *file, const char *origin) {
    Path from, to, way;
    snprintf(way.text, sizeof way.text, "%s", file);
    if (!find_folder(origin, &from) || !find_folder(file, &to)) return way;
    size_t shared = 0, length = 0;
    for (size_t i = 0; from.text[i] && from.text[i] == to.text[i]; i++)
        if (from.text[i] == '/') shared = i + 1;
    for (const char *at = from.text + shared; *at && length + sizeof "../" < sizeof way.text; at++)
        if (*at == '/') length += snprintf(way.text + length, sizeof "../", "../");
    const char *slash = strrchr(file, '/');
    snprintf(way.text + length, sizeof way.text - length, "%s%s", to.text + shared, slash ? slash + 1 : file);
    return way;
}

// A terminal or a pipe may be both read and written.
bool is_same_file(const char *one, const char *other) {
    struct stat first, second;
    if (stat(one, &first) == 0)
        return S_ISREG(first.st_mode) && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
               first.st_ino == second.st_ino;
    return strcmp(way_to_file(one, other).text, way_to_file(other, other).text) == 0;
}

void make_folders_for(const char *path) {
    Path folder;
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)(slash - path), path);
        mkdir(folder.text, 0777);
    }
}
