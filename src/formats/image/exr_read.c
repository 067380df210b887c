// Reads the first part of an OpenEXR file at full resolution. Its chunks, tiles or bands of rows, decode in parallel.
#include <openexr.h>

#include "base/cursor.h"
#include "base/error.h"
#include "formats/image/codecs.h"

typedef struct {
    exr_context_t context;
    Bytes bytes;
    exr_attr_box2i_t window;
    int64_t width, height;
    bool tiled;
    int32_t chunk_width, chunk_height;
    const Channel *targets;
    size_t target_count;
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

static const exr_attr_chlist_entry_t *find_channel(const Source *source, const char *name) {
    const exr_attr_chlist_t *channels;
    if (exr_get_channels(source->context, 0, &channels) != EXR_ERR_SUCCESS) return nullptr;
    for (int i = 0; i < channels->num_channels; i++)
        if (strcmp(channels->entries[i].name.str, name) == 0) return &channels->entries[i];
    return nullptr;
}

static bool has_channel(const Source *source, const char *name) {
    const exr_attr_chlist_entry_t *channel = find_channel(source, name);
    return channel && channel->x_sampling == 1 && channel->y_sampling == 1;
}

// The caller finishes the context, also after a failure.
static bool read_header(Source *source, firn_error *error) {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = stay_silent;
    setup.user_data = &source->bytes;
    setup.read_fn = read_at;
    setup.size_fn = total_size;
    exr_storage_t storage;
    if (!succeeded(exr_start_read(&source->context, "memory", &setup), error) ||
        !succeeded(exr_get_storage(source->context, 0, &storage), error) ||
        !succeeded(exr_get_data_window(source->context, 0, &source->window), error))
        return false;
    source->tiled = storage == EXR_STORAGE_TILED;
    if (!source->tiled && storage != EXR_STORAGE_SCANLINE) return error_set(error, "OpenEXR: it is a deep image");

    source->width = (int64_t)source->window.max.x - source->window.min.x + 1;
    source->height = (int64_t)source->window.max.y - source->window.min.y + 1;
    source->chunk_width = (int32_t)source->width;
    return succeeded(source->tiled
                         ? exr_get_tile_sizes(source->context, 0, 0, 0, &source->chunk_width, &source->chunk_height)
                         : exr_get_scanlines_per_chunk(source->context, 0, &source->chunk_height),
                     error);
}

// `corner` is the index of the chunk's first pixel. Channels without a target are skipped.
static void aim_channels(const Source *source, exr_decode_pipeline_t *decoder, size_t corner) {
    for (int i = 0; i < decoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder->channels[i];
        const Channel *target = nullptr;
        for (size_t k = 0; k < source->target_count; k++)
            if (strcmp(source->targets[k].name, channel->channel_name) == 0) target = &source->targets[k];
        channel->decode_to_ptr = target ? (uint8_t *)&target->values[corner * target->stride] : nullptr;
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = (int32_t)((target ? target : source->targets)->stride * sizeof(float));
        channel->user_line_stride = (int32_t)(channel->user_pixel_stride * source->width);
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
    if (!result) aim_channels(source, &decoder, (size_t)y * source->width + x);
    if (!result) result = exr_decoding_choose_default_routines(source->context, 0, &decoder);
    if (!result) result = exr_decoding_run(source->context, 0, &decoder);
    exr_decoding_destroy(source->context, &decoder);
    return result;
}

static bool decode_chunks(const Source *source, firn_error *error) {
    if (source->width * source->targets->stride * sizeof(float) > INT32_MAX)
        return error_set(error, "OpenEXR: its rows are too long");
    int columns = ((int)source->width - 1) / source->chunk_width + 1;
    int rows = ((int)source->height - 1) / source->chunk_height + 1;
    // A table holds the offset of each chunk, so a small file cannot ask for a long loop.
    if ((size_t)columns * rows > source->bytes.size / sizeof(uint64_t))
        return succeeded(EXR_ERR_INCOMPLETE_CHUNK_TABLE, error);
    exr_result_t result = EXR_ERR_SUCCESS;
#pragma omp parallel for schedule(dynamic) reduction(max : result)
    for (int i = 0; i < columns * rows; i++)
        if (result <= EXR_ERR_SUCCESS) result = decode_chunk(source, i % columns, i / columns);
    return succeeded(result, error);
}

static bool decode_map(Source source, RadianceMap *map, firn_error *error) {
    bool grey = !has_channel(&source, "R") || !has_channel(&source, "G") || !has_channel(&source, "B");
    if (grey && find_channel(&source, "RY"))
        return error_set(error, "OpenEXR: it holds luminance and chroma; save it as RGB");
    if (grey && !has_channel(&source, "Y"))
        return error_set(error, "OpenEXR: it has neither R, G and B channels nor a Y");
    size_t most_chunks = source.bytes.size / sizeof(uint64_t);
    double room = (double)most_chunks * source.chunk_width * source.chunk_height;
    if (!radiance_map_allocate(map, source.width, source.height, room, error)) return false;
    source.targets = (Channel[]){{grey ? "Y" : "R", map->rgb, 3}, {"G", map->rgb + 1, 3}, {"B", map->rgb + 2, 3}};
    source.target_count = grey ? 1 : 3;
    if (!decode_chunks(&source, error)) return false;
    for (size_t i = 0; grey && i < (size_t)map->width * map->height; i++)
        map->rgb[3 * i + 1] = map->rgb[3 * i + 2] = map->rgb[3 * i];
    return true;
}

bool decode_exr(Bytes bytes, RadianceMap *map, firn_error *error) {
    Source source = {.bytes = bytes};
    bool ok = read_header(&source, error) && decode_map(source, map, error);
    exr_finish(&source.context);
    return ok;
}

bool exr_read_note(Bytes bytes, char *note, size_t capacity, uint32_t size[static 2], firn_error *error) {
    Source source = {.bytes = bytes};
    const char *text = "";
    bool ok = read_header(&source, error);
    if (ok) exr_attr_get_string(source.context, 0, "firn", nullptr, &text);
    snprintf(note, capacity, "%s", text ? text : "");
    size[0] = (uint32_t)source.width;
    size[1] = (uint32_t)source.height;
    exr_finish(&source.context);
    return ok;
}

bool exr_read_channels(Bytes bytes, uint32_t width, uint32_t height, const Channel *channels, size_t count,
                       firn_error *error) {
    Source source = {.bytes = bytes, .targets = channels, .target_count = count};
    bool ok = read_header(&source, error) && ((source.width == width && source.height == height) ||
                                              error_set(error, "it is not of the size %ux%u", width, height));
    for (size_t i = 0; ok && i < count; i++)
        ok = has_channel(&source, channels[i].name) || error_set(error, "it lacks the channel %s", channels[i].name);
    ok = ok && decode_chunks(&source, error);
    exr_finish(&source.context);
    return ok;
}
