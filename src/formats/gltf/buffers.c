// Buffers, and the views that are ranges of them.
#include "base/cursor.h"
#include "formats/gltf/reader.h"

static bool read_uri(Gltf *gltf, const char *uri, Bytes *bytes, firn_error *error) {
    if (gltf_is_data_uri(uri)) return gltf_decode_data_uri(uri, bytes, error);
    char path[PATH_SIZE];
    return (gltf_find_file(gltf, uri, SEARCH_PATH_ENDS, path, error) && file_read(path, bytes, error)) ||
           error_prefix(error, "%.500s", uri);
}

static bool load_buffer(Gltf *gltf, GltfItem buffer) {
    Document *document = gltf->document;
    Bytes *bytes = &gltf->buffers[buffer.index];
    const char *uri = document_text(document, buffer.json, "uri", nullptr);
    if (uri) {
        if (!read_uri(gltf, uri, bytes, &document->cause)) return document_blame(document, buffer.json, "uri");
    } else if (buffer.index == 0 && gltf->binary_chunk.data) {
        *bytes = gltf->binary_chunk;
    } else {
        return document_fail(document, buffer.json, nullptr, "has no \"uri\", and no GLB chunk holds it");
    }
    size_t length = document_size(document, buffer.json, "byteLength", 0);
    return length <= bytes->size ||
           document_fail(document, buffer.json, nullptr, "%s is truncated: it has %zu of its %zu bytes",
                         uri && !gltf_is_data_uri(uri) ? uri : "the data", bytes->size, length);
}

// A compressed view names its range in the same way as a plain one.
static bool find_range(Gltf *gltf, const json_t *view, Bytes *bytes) {
    Document *document = gltf->document;
    GltfItem buffer = gltf_follow_required(gltf, view, "buffer", GLTF_BUFFERS);
    document_require(document, view, "byteLength");
    size_t offset = document_size(document, view, "byteOffset", 0);
    size_t length = document_size(document, view, "byteLength", 0);
    if (document->failed || (!gltf->buffers[buffer.index].data && !load_buffer(gltf, buffer))) return false;

    Cursor cursor = cursor_over(gltf->buffers[buffer.index]);
    cursor_take(&cursor, offset, 1);
    *bytes = cursor_take(&cursor, length, 1);
    return !cursor.overrun ||
           document_fail(document, view, nullptr, "bytes %zu to %zu are out of range: its buffer has %zu", offset,
                         offset + length, gltf->buffers[buffer.index].size);
}

bool gltf_view_bytes(Gltf *gltf, GltfItem view, Bytes *bytes) {
    const json_t *compressed = gltf_extension(gltf, view.json, "KHR_meshopt_compression");
    if (!compressed) compressed = gltf_extension(gltf, view.json, "EXT_meshopt_compression");
    if (!compressed) return find_range(gltf, view.json, bytes);
    Bytes *decoded = &gltf->decoded_views[view.index];
    bool ok = decoded->data ||
              (find_range(gltf, compressed, bytes) && gltf_decode_meshopt(gltf, compressed, *bytes, decoded));
    *bytes = *decoded;
    return ok;
}

void gltf_free_buffers(Gltf *gltf) {
    for (size_t i = 0; gltf->buffers && i < gltf_count(gltf, GLTF_BUFFERS); i++)
        if (gltf->buffers[i].data != gltf->binary_chunk.data) bytes_free(&gltf->buffers[i]);
}
