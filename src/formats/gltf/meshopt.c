// EXT_meshopt_compression and KHR_meshopt_compression, through meshoptimizer.
#include <meshoptimizer.h>

#include "formats/gltf/reader.h"

typedef enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES } Mode;
typedef enum { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL, FILTER_COLOR } Filter;

static const char *const MODE_NAMES[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", nullptr};
static const char *const FILTER_NAMES[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", nullptr};

static typeof(meshopt_decodeVertexBuffer) *const DECODERS[] = {meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                                               meshopt_decodeIndexSequence};
static typeof(meshopt_decodeFilterOct) *const FILTERS[] = {nullptr, meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                                                           meshopt_decodeFilterExp, meshopt_decodeFilterColor};

enum { WIDEST_VERTEX = 256 };
enum { MOST_RATIO = 1024 }; // One byte of each of a block's 256 vertices takes at least two bits.

// The library takes these for granted.
static bool is_decodable(Mode mode, Filter filter, size_t count, size_t stride) {
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) && (mode == MODE_INDICES || count % 3 == 0);
    if (filter == FILTER_NONE || filter == FILTER_EXPONENTIAL)
        return stride > 0 && stride <= WIDEST_VERTEX && stride % 4 == 0;
    return stride == 8 || (stride == 4 && filter != FILTER_QUATERNION);
}

bool gltf_decode_meshopt(Gltf *gltf, const json_t *extension, Bytes encoded, Bytes *decoded) {
    Document *document = gltf->document;
    document_require(document, extension, "count");
    size_t count = document_size(document, extension, "count", 0);
    size_t stride = document_size(document, extension, "byteStride", 0);
    Mode mode = (Mode)document_choice(document, extension, "mode", MODE_NAMES);
    Filter filter = (Filter)document_choice(document, extension, "filter", FILTER_NAMES);
    if (document->failed || !is_decodable(mode, filter, count, stride))
        return document_fail(document, extension, nullptr,
                             "%zu elements of %zu bytes do not suit mode %s and filter %s", count, stride,
                             MODE_NAMES[mode], FILTER_NAMES[filter]);
    if (count > MOST_RATIO * encoded.size / stride)
        return document_fail(document, extension, "count", "%zu compressed bytes cannot hold %zu elements of %zu",
                             encoded.size, count, stride);

    uint8_t *data = pool_allocate(&gltf->pool, count, stride, &document->cause);
    if (!data) return document_blame(document, extension, nullptr);
    if (DECODERS[mode](data, count, stride, encoded.data, encoded.size) != 0)
        return document_fail(document, extension, nullptr, "the compressed data is damaged");
    if (FILTERS[filter]) FILTERS[filter](data, count, stride);
    *decoded = (Bytes){data, count * stride};
    return true;
}
