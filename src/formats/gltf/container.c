// The GLB container: a header, a JSON chunk and perhaps a binary one. Anything else is taken as JSON text.
#include "base/cursor.h"
#include "formats/gltf/reader.h"
#include "formats/magic.h"

enum { CHUNK_JSON = 0x4e4f534a, CHUNK_BINARY = 0x004e4942, HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static bool read_chunks(Cursor cursor, Bytes *json, Bytes *binary, firn_error *error) {
    for (size_t index = 0; index == 0 || (cursor.left >= CHUNK_HEADER_SIZE && !binary->data); index++) {
        size_t size = cursor_little(&cursor, 4), type = cursor_little(&cursor, 4);
        Bytes chunk = cursor_take(&cursor, size, 1);
        if (cursor.overrun) return error_set(error, "GLB chunk %zu is truncated", index);
        if (index == 0 && type != CHUNK_JSON) return error_set(error, "the first GLB chunk is not JSON");
        if (index == 0) *json = chunk;
        if (type == CHUNK_BINARY) *binary = chunk;
    }
    while (json->size > 0 && json->data[json->size - 1] == 0) json->size--; // Some writers pad with zeros, not spaces.
    return true;
}

bool gltf_split_container(Bytes file, Bytes *json, Bytes *binary, firn_error *error) {
    *json = file;
    *binary = (Bytes){};
    if (has_magic(file, "version https://git-lfs"))
        return error_set(error, "it is a Git LFS pointer, not the model; fetch that with `git lfs pull`");
    if (!has_magic(file, "glTF")) return true;

    Cursor cursor = cursor_over(file);
    cursor_take(&cursor, 4, 1);
    size_t version = cursor_little(&cursor, 4), length = cursor_little(&cursor, 4);
    if (cursor.overrun) return error_set(error, "the GLB header is truncated");
    if (version != 2) return error_set(error, "it is GLB version %zu, and firn reads version 2", version);
    if (length > file.size)
        return error_set(error, "the file is truncated: it has %zu of its %zu bytes", file.size, length);
    if (length < HEADER_SIZE) return error_set(error, "the GLB header gives a length of only %zu bytes", length);
    return read_chunks(cursor_over(cursor_take(&cursor, length - HEADER_SIZE, 1)), json, binary, error);
}
