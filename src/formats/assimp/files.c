// The file system that Assimp sees: read only, and no wider than assets.h allows.
#include <string.h>

#include "base/input.h"
#include "formats/assimp/reader.h"
#include "formats/magic.h"

typedef struct {
    struct aiFile calls; // First, so that a pointer to it is one to the whole.
    Input input;
    uint64_t start; // Past a byte-order mark, which most of Assimp's parsers would take for a word.
    uint64_t position;
    bool is_wavefront;
} File;

static size_t file_size(struct aiFile *calls) { return ((File *)calls)->input.size - ((File *)calls)->start; }

static size_t file_tell(struct aiFile *calls) { return ((File *)calls)->position; }

// The line moves up over each one's second byte, and is padded at its end. A line that goes on past the text cannot be.
void plain_spaces(char *text, size_t size) {
    char *end = text + size;
    for (char *from = text; (from = memmem(from, (size_t)(end - from), "\xc2\xa0", 2));) {
        char *to = from, *line_end = from;
        while (line_end < end && *line_end != '\n' && *line_end != '\r') line_end++;
        for (; from < line_end; from++) {
            bool found = from + 1 < line_end && memcmp(from, "\xc2\xa0", 2) == 0;
            if (found) from[0] = from[1] = ' ';
            if (found && line_end < end) from++;
            *to++ = *from;
        }
        memset(to, ' ', (size_t)(line_end - to));
    }
}

void trim_end(char *text) {
    for (size_t end = strlen(text); end > 0 && strchr(" \t", text[end - 1]);) text[--end] = 0;
}

static size_t file_take(struct aiFile *calls, char *data, size_t size, size_t count) {
    File *file = (File *)calls;
    size_t left = size > 0 ? (file_size(calls) - file->position) / size : 0;
    if (count > left) count = left;
    if (!input_read(&file->input, file->start + file->position, size * count, (uint8_t *)data, &(firn_error){}))
        return 0;
    if (file->is_wavefront) plain_spaces(data, size * count);
    file->position += size * count;
    return count;
}

// An offset that leads backward wraps around.
static aiReturn file_seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    size_t position = offset + (origin == aiOrigin_CUR   ? file_tell(calls)
                                : origin == aiOrigin_END ? file_size(calls)
                                                         : 0);
    if (position > file_size(calls)) return aiReturn_FAILURE;
    ((File *)calls)->position = position;
    return aiReturn_SUCCESS;
}

static void file_flush(struct aiFile *) {}

static bool find_file(Import *import, const char *name, char path[static PATH_SIZE]) {
    while (strncmp(name, "./", 2) == 0) name += 2;
    if (strcmp(name, import->name) == 0) return path_resolve(import->path, path);
    firn_error cause;
    bool found = assets_find(&import->assets, name, SEARCH_PATH_ENDS, path, &cause);
    if (!found && !import->missed_file.message[0]) error_set(&import->missed_file, "%.300s: %s", name, cause.message);
    if (!path_has_extension(name, ".mtl")) return found;
    if (found) json_object_set_new_nocheck(import->libraries, path, json_true());
    if (!found && !import->missed_library.message[0])
        error_set(&import->missed_library, "the materials in %.300s are left out: %s", name, cause.message);
    return found;
}

static void read_opening(Import *import, File *file) {
    static const char MARK[] = "\xef\xbb\xbf";
    char opening[128] = "";
    Bytes bytes = {(uint8_t *)opening, file_take(&file->calls, opening, 1, sizeof opening - 1)};
    file->position = 0;
    if (has_magic(bytes, "\xff\xfe") || has_magic(bytes, "\xfe\xff"))
        import->wide_text = import->wide_text || bytes.size < 4 || (bytes.data[2] != '<' && bytes.data[3] != '<');
    file->start = has_magic(bytes, MARK) ? strlen(MARK) : 0;
    Bytes text = {bytes.data + file->start, bytes.size - file->start};
    if (has_magic(text, "# Blender") || (has_magic(text, "ply") && strstr(opening, " Blender ")))
        import->from_blender = true;
}

static struct aiFile *file_open(struct aiFileIO *system, const char *given, const char *mode) {
    Import *import = (Import *)system->UserData;
    char path[PATH_SIZE];
    firn_error cause;
    File *file;
    char name[PATH_SIZE];
    snprintf(name, sizeof name, "%s", given);
    if (strcmp(name, import->name) != 0) trim_end(name);
    if (mode[0] != 'r' || !find_file(import, name, path) || !ALLOCATE(file, 1, &cause)) return nullptr;
    if (!input_open(&file->input, path, &cause)) {
        free(file);
        return nullptr;
    }
    file->calls = (struct aiFile){.ReadProc = file_take,
                                  .TellProc = file_tell,
                                  .FileSizeProc = file_size,
                                  .SeekProc = file_seek,
                                  .FlushProc = file_flush};
    file->is_wavefront = path_has_extension(name, ".obj") || path_has_extension(name, ".mtl");
    read_opening(import, file);
    return &file->calls;
}

static void file_close(struct aiFileIO *, struct aiFile *calls) {
    input_close(&((File *)calls)->input);
    free(calls);
}

struct aiFileIO import_file_system(Import *import) {
    return (struct aiFileIO){file_open, file_close, (aiUserData)import};
}
