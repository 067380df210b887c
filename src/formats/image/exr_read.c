// Reads the first part of an OpenEXR file at full resolution. Its chunks, tiles or bands of rows, decode in parallel.
#include <openexr.h>

#include "base/cursor.h"
#include "base/error.h"
#include "formats/image/codecs.h"

typedef struct {
    exr_context_t context;
    exr_attr_box2i_t window;
    bool tiled, grey;
    int32_t chunk_width, chunk_height;
    RadianceMap *map;
} Source;

static void stay_silent(exr_const_context_t, exr_result_t, const char *) {}
static int64_t total_size(exr_const_context_t, void *bytes) { return (int64_t)((Bytes *)bytes)->size; }

static int64_t read_at(exr_const_context_t, void *bytes, void *buffer, uint64_t size, uint64_t offset,
                       exr_stream_error_func_ptr_t) {
    Cursor cursor = cursor_over(*(Bytes *)bytes);
    cursor_take(&cursor, offset, 1);
    Bytes taken = cursor_take(&cursor, size < cursor.left ? size : cursor.left, 1);
    if (taken.size > 0) memcpy(buffer, taken.data, taken.size);
    return (int64_t)taken.size;
}

static bool succeeded(exr_result_t result, firn_error *error) {
    return result == EXR_ERR_SUCCESS ||
           error_set(error, "OpenEXR: the file is truncated or damaged (%s)", exr_get_default_error_message(result));
}

static bool has_channel(const exr_attr_chlist_t *channels, const char *name) {
    for (int i = 0; i < channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &channels->entries[i];
        if (strcmp(channel->name.str, name) == 0) return channel->x_sampling == 1 && channel->y_sampling == 1;
    }
    return false;
}

static bool choose_channels(Source *source, firn_error *error) {
    const exr_attr_chlist_t *channels;
    if (!succeeded(exr_get_channels(source->context, 0, &channels), error)) return false;
    if (has_channel(channels, "R") && has_channel(channels, "G") && has_channel(channels, "B")) return true;
    for (int i = 0; i < channels->num_channels; i++)
        if (strcmp(channels->entries[i].name.str, "RY") == 0)
            return error_set(error, "OpenEXR: it holds luminance and chroma; save it as RGB");
    source->grey = true;
    return has_channel(channels, "Y") || error_set(error, "OpenEXR: it has neither R, G and B channels nor a Y");
}

static bool read_layout(Source *source, firn_error *error) {
    exr_storage_t storage;
    if (!succeeded(exr_get_storage(source->context, 0, &storage), error) ||
        !succeeded(exr_get_data_window(source->context, 0, &source->window), error))
        return false;
    source->tiled = storage == EXR_STORAGE_TILED;
    if (!source->tiled && storage != EXR_STORAGE_SCANLINE) return error_set(error, "OpenEXR: it is a deep image");

    exr_attr_box2i_t box = source->window;
    if (!radiance_map_allocate(source->map, (int64_t)box.max.x - box.min.x + 1, (int64_t)box.max.y - box.min.y + 1,
                               error))
        return false;
    source->chunk_width = (int32_t)source->map->width;
    return succeeded(source->tiled
                         ? exr_get_tile_sizes(source->context, 0, 0, 0, &source->chunk_width, &source->chunk_height)
                         : exr_get_scanlines_per_chunk(source->context, 0, &source->chunk_height),
                     error);
}

// Points the colour channels at `corner`, the chunk's first texel in the map. The others are skipped.
static void aim_channels(const Source *source, exr_decode_pipeline_t *decoder, float *corner) {
    const char *names = source->grey ? "Y" : "RGB";
    for (int i = 0; i < decoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder->channels[i];
        const char *found = strlen(channel->channel_name) == 1 ? strchr(names, channel->channel_name[0]) : nullptr;
        channel->decode_to_ptr = found ? (uint8_t *)&corner[found - names] : nullptr;
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = 3 * sizeof(float);
        channel->user_line_stride = (int32_t)(3 * sizeof(float) * source->map->width);
    }
}

static exr_result_t decode_chunk(const Source *source, int column, int row) {
    int x = column * source->chunk_width, y = row * source->chunk_height;
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t decoder = {};
    exr_result_t result = source->tiled
                              ? exr_read_tile_chunk_info(source->context, 0, column, row, 0, 0, &chunk)
                              : exr_read_scanline_chunk_info(source->context, 0, source->window.min.y + y, &chunk);
    if (!result) result = exr_decoding_initialize(source->context, 0, &chunk, &decoder);
    if (!result) aim_channels(source, &decoder, &source->map->rgb[3 * ((size_t)y * source->map->width + x)]);
    if (!result) result = exr_decoding_choose_default_routines(source->context, 0, &decoder);
    if (!result) result = exr_decoding_run(source->context, 0, &decoder);
    exr_decoding_destroy(source->context, &decoder);
    return result;
}

static bool decode_chunks(const Source *source, size_t file_size, firn_error *error) {
    RadianceMap *map = source->map;
    if (map->width > INT32_MAX / (3 * sizeof(float))) return error_set(error, "OpenEXR: its rows are too long");
    int columns = ((int)map->width - 1) / source->chunk_width + 1;
    int rows = ((int)map->height - 1) / source->chunk_height + 1;
    // A table holds the offset of each chunk, so a small file cannot ask for a long loop.
    if ((size_t)columns * rows > file_size / sizeof(uint64_t)) return succeeded(EXR_ERR_INCOMPLETE_CHUNK_TABLE, error);
    exr_result_t result = EXR_ERR_SUCCESS;
#pragma omp parallel for schedule(dynamic) reduction(max : result)
    for (int i = 0; i < columns * rows; i++)
        if (result <= EXR_ERR_SUCCESS) result = decode_chunk(source, i % columns, i / columns);
    if (!succeeded(result, error)) return false;

    for (size_t i = 0; source->grey && i < (size_t)map->width * map->height; i++)
        map->rgb[3 * i + 1] = map->rgb[3 * i + 2] = map->rgb[3 * i];
    return true;
}

bool decode_exr(Bytes bytes, RadianceMap *map, firn_error *error) {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = stay_silent;
    setup.user_data = &bytes;
    setup.read_fn = read_at;
    setup.size_fn = total_size;
    Source source = {.map = map};
    bool ok = succeeded(exr_start_read(&source.context, "memory", &setup), error) && choose_channels(&source, error) &&
              read_layout(&source, error) && decode_chunks(&source, bytes.size, error);
    exr_finish(&source.context);
    return ok;
}
