// Writes an OpenEXR file. Bands of rows are compressed in parallel and stored in order.
#include <openexr.h>
#include <string.h>

#include "base/error.h"
#include "formats/image/image.h"

enum { ZIP_LEVEL = 1 }; // The low bits of rendered floats are noise, which no effort shrinks.

typedef struct {
    exr_context_t context;
    uint32_t width, height;
    const Channel *channels;
    size_t channel_count;
    const char *note;
    List(uint8_t) file; // The library goes back to fill in a table, which a pipe would not allow.
} Target;

static void ignore_message(exr_const_context_t, exr_result_t, const char *) {}

static int64_t write_at(exr_const_context_t, void *user, const void *data, uint64_t size, uint64_t offset,
                        exr_stream_error_func_ptr_t) {
    Target *target = user;
    firn_error ignored;
    if (offset + size > target->file.count) {
        if (!list_reserve(&target->file, offset + size - target->file.count, &ignored)) return -1;
        target->file.count = offset + size;
    }
    memcpy(&target->file.at[offset], data, size);
    return (int64_t)size;
}

static exr_result_t write_header(const Target *target) {
    int part;
    exr_result_t result = exr_add_part(target->context, nullptr, EXR_STORAGE_SCANLINE, &part);
    if (!result)
        result = exr_initialize_required_attr_simple(target->context, part, (int32_t)target->width,
                                                     (int32_t)target->height, EXR_COMPRESSION_ZIP);
    for (size_t i = 0; !result && i < target->channel_count; i++)
        result = exr_add_channel(target->context, part, target->channels[i].name, EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    if (!result && target->note) result = exr_attr_set_string(target->context, part, "firn", target->note);
    return result ? result : exr_write_header(target->context);
}

// The encoder lists the channels by name, whatever their order in the target.
static void aim_channels(const Target *target, exr_encode_pipeline_t *encoder, size_t y) {
    for (int i = 0; i < encoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder->channels[i];
        const Channel *source = target->channels;
        while (strcmp(source->name, channel->channel_name) != 0) source++;
        channel->encode_from_ptr = (const uint8_t *)&source->values[y * target->width * source->stride];
        channel->user_pixel_stride = (int32_t)(source->stride * sizeof(float));
        channel->user_line_stride = channel->user_pixel_stride * (int32_t)target->width;
    }
}

static exr_result_t compress_band(const Target *target, int y, exr_encode_pipeline_t *encoder) {
    exr_chunk_info_t chunk;
    exr_result_t result = exr_write_scanline_chunk_info(target->context, 0, y, &chunk);
    if (!result) result = exr_encoding_initialize(target->context, 0, &chunk, encoder);
    if (!result) aim_channels(target, encoder, y);
    if (!result) result = exr_encoding_choose_default_routines(target->context, 0, encoder);
    encoder->yield_until_ready_fn = encoder->write_fn = nullptr; // The caller stores the band when its turn comes.
    return result ? result : exr_encoding_run(target->context, 0, encoder);
}

static exr_result_t write_bands(const Target *target) {
    int32_t band_height;
    exr_result_t result = exr_get_scanlines_per_chunk(target->context, 0, &band_height);
    if (result) return result;
#pragma omp parallel for ordered schedule(dynamic)
    for (int y = 0; y < (int)target->height; y += band_height) {
        exr_encode_pipeline_t encoder = {};
        exr_result_t compressed = compress_band(target, y, &encoder);
#pragma omp ordered
        {
            if (!result) result = compressed;
            if (!result)
                result = exr_write_scanline_chunk(target->context, 0, y, encoder.compressed_buffer,
                                                  encoder.compressed_bytes);
        }
        exr_encoding_destroy(target->context, &encoder);
    }
    return result;
}

bool exr_write(FILE *stream, uint32_t width, uint32_t height, const Channel *channels, size_t count, const char *note,
               firn_error *error) {
    Target target = {.width = width, .height = height, .channels = channels, .channel_count = count, .note = note};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = ignore_message;
    setup.user_data = &target;
    setup.write_fn = write_at;
    setup.zip_level = ZIP_LEVEL;
    exr_result_t result = exr_start_write(&target.context, "memory", EXR_WRITE_FILE_DIRECTLY, &setup);
    if (!result) result = write_header(&target);
    if (!result) result = write_bands(&target);
    exr_finish(&target.context);
    bool ok = result ? error_set(error, "OpenEXR: %s", exr_get_default_error_message(result))
                     : stream_write(stream, target.file.at, target.file.count, error);
    free(target.file.at);
    return ok;
}
