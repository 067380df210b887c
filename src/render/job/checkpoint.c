#include "render/job/checkpoint.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"
#include "base/input.h"

static const char MAGIC[] = "FIRNFILM";
enum { VERSION = 1, PARTS = 3 };

typedef struct {
    void *data;
    size_t size;
} Part;

// What follows the header, before the checksum.
static void list_parts(const Checkpoint *checkpoint, Part parts[static PARTS]) {
    size_t pixels = (size_t)checkpoint->size.x * checkpoint->size.y;
    parts[0] = (Part){checkpoint->seconds, checkpoint->size.y * sizeof *checkpoint->seconds};
    parts[1] = (Part){checkpoint->sums, pixels * sizeof *checkpoint->sums};
    parts[2] = (Part){checkpoint->guides, pixels * sizeof *checkpoint->guides};
}

static uint64_t checksum_of(const CheckpointHeader *header, const Part parts[static PARTS]) {
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    XXH3_64bits_update(&state, header, sizeof *header);
    for (int i = 0; i < PARTS; i++) XXH3_64bits_update(&state, parts[i].data, parts[i].size);
    return XXH3_64bits_digest(&state);
}

static bool read_header(const Input *input, const CheckpointHeader *expected, CheckpointHeader *header,
                        firn_error *error) {
    *header = (CheckpointHeader){};
    size_t size = input->size < sizeof *header ? input->size : sizeof *header;
    if (!input_read(input, 0, size, (uint8_t *)header, error)) return false;
    if (memcmp(header->magic, MAGIC, sizeof header->magic) != 0) return error_set(error, "it is not a checkpoint");
    if (header->version != VERSION)
        return error_set(error, "it is of version %u, and this firn reads version %d", header->version, VERSION);
    if (size < sizeof *header || header->identity.text[sizeof header->identity.text - 1] != 0)
        return error_set(error, "it is damaged");
    return identity_match(&header->identity, &expected->identity, error) &&
           (header->first_sample == expected->first_sample ||
            error_set(error, "it is of another shard: its samples start at %u, not %u", header->first_sample,
                      expected->first_sample));
}

static bool read_film(const Input *input, const CheckpointHeader *header, Checkpoint *checkpoint, firn_error *error) {
    Part parts[PARTS];
    list_parts(checkpoint, parts);
    uint64_t offset = sizeof *header, checksum;
    for (int i = 0; i < PARTS; offset += parts[i++].size)
        if (!input_read(input, offset, parts[i].size, parts[i].data, error)) return false;
    return input_read(input, offset, sizeof checksum, (uint8_t *)&checksum, error) &&
           ((checksum == checksum_of(header, parts) && offset + sizeof checksum == input->size) ||
            error_set(error, "it is damaged: its checksum does not match"));
}

static bool check_counts(const Checkpoint *checkpoint, uint32_t most_wanted, firn_error *error) {
    float most = 0;
    bool valid = true;
    for (size_t y = 0; y < checkpoint->size.y; y++) valid &= checkpoint->seconds[y] >= 0;
    for (size_t i = 0; i < (size_t)checkpoint->size.x * checkpoint->size.y; i++) {
        float samples = checkpoint->sums[i].lost.w;
        valid &= samples >= 0 && samples <= MOST_SAMPLES;
        most = fmaxf(most, samples);
    }
    if (!valid) return error_set(error, "it is damaged");
    return most <= (float)most_wanted ||
           error_set(error, "it has %.0f samples a pixel, more than the %u asked for", (double)most, most_wanted);
}

static bool read_file(Checkpoint *checkpoint, uint32_t most_wanted, firn_error *error) {
    Input input;
    if (!input_open(&input, checkpoint->path, error)) return false;
    CheckpointHeader header;
    bool ok = read_header(&input, &checkpoint->header, &header, error) &&
              read_film(&input, &header, checkpoint, error) && check_counts(checkpoint, most_wanted, error);
    input_close(&input);
    return ok;
}

bool checkpoint_open(Checkpoint *checkpoint, const char *path, const Shot *shot, const firn_settings *settings,
                     Goal goal, firn_error *error) {
    *checkpoint = (Checkpoint){.path = path,
                               .header = {.version = VERSION, .first_sample = goal.first_sample},
                               .size = {shot->view.width, shot->view.height}};
    memcpy(checkpoint->header.magic, MAGIC, sizeof checkpoint->header.magic);
    size_t pixels = (size_t)checkpoint->size.x * checkpoint->size.y;
    if (!firn_output_check(path, error) || !identity_of(shot, settings, &checkpoint->header.identity, error) ||
        !ALLOCATE(checkpoint->seconds, checkpoint->size.y, error) || !ALLOCATE(checkpoint->sums, pixels, error) ||
        !ALLOCATE(checkpoint->guides, pixels, error))
        return false;
    return path_kind(path) == PATH_ABSENT ||
           read_file(checkpoint, settings->spp > 0 ? goal.most_samples : MOST_SAMPLES, error) ||
           error_prefix(error, "%s: cannot resume from it, and it is left as it is", path);
}

bool checkpoint_save(const Checkpoint *checkpoint, firn_error *error) {
    Output output;
    if (!output_open(&output, checkpoint->path, error)) return error_prefix(error, "%s", checkpoint->path);
    Part parts[PARTS];
    list_parts(checkpoint, parts);
    bool ok = stream_write(output.stream, &checkpoint->header, sizeof checkpoint->header, error);
    for (int i = 0; ok && i < PARTS; i++) ok = stream_write(output.stream, parts[i].data, parts[i].size, error);
    ok = ok &&
         stream_write(output.stream, &(uint64_t){checksum_of(&checkpoint->header, parts)}, sizeof(uint64_t), error);
    return output_close(&output, ok, error) || error_prefix(error, "%s", checkpoint->path);
}

void checkpoint_free(Checkpoint *checkpoint) {
    free(checkpoint->seconds);
    free(checkpoint->sums);
    free(checkpoint->guides);
    *checkpoint = (Checkpoint){};
}
