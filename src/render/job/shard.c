#include "render/job/shard.h"

#include <jansson.h>
#include <string.h>

#include "base/error.h"
#include "base/words.h"
#include "formats/image/image.h"
#include "render/settings.h"

enum { VERSION = 1, MOST_NAMED = 12 };

// What a shard passes on to the picture, under the settings' names. Those that shape the samples are also in its
// identity; the others may be replaced when merging.
static const char *const PASSED_ON[] = {"spp",     "mode",     "transparent", "ground",     "aov",
                                        "denoise", "exposure", "tonemap",     "time-of-day"};

typedef struct {
    uint32_t index, count;
    firn_settings settings;
    Identity identity;
} Shard;

Goal shard_goal(Goal whole, uint32_t index, uint32_t count) {
    Goal part = whole;
    part.first_sample = (uint64_t)whole.most_samples * index / count;
    part.most_samples = (uint64_t)whole.most_samples * (index + 1) / count - part.first_sample;
    return part;
}

bool shard_mark(firn_image *image, const Shot *shot, const firn_settings *settings, const firn_job_options *options,
                firn_error *error) {
    Identity identity;
    if (!identity_of(shot, settings, &identity, error)) return false;
    json_t *note = json_pack("{si si si ss}", "version", VERSION, "shard", options->shard, "shards", options->shards,
                             "identity", identity.text);
    firn_settings shown = shot_display_settings(shot, settings);
    char value[128];
    for (size_t i = 0; i < COUNT_OF(PASSED_ON); i++)
        if (firn_settings_get(&shown, PASSED_ON[i], value, sizeof value))
            json_object_set_new(note, PASSED_ON[i], json_string(value));
    image->shard = json_dumps(note, JSON_COMPACT);
    image->denoise = FIRN_OFF;
    json_decref(note);
    return image->shard || error_set(error, "cannot describe the shard");
}

static bool parse_note(json_t *note, Shard *shard, firn_error *error) {
    json_int_t version = json_integer_value(json_object_get(note, "version")), index, count;
    const char *identity;
    if (version == 0) return error_set(error, "it is not a shard: `firn render --shard` makes those");
    if (version != VERSION)
        return error_set(error, "it is of version %lld, and this firn reads version %d", version, VERSION);
    *shard = (Shard){.settings = firn_settings_default()};
    for (size_t i = 0; i < COUNT_OF(PASSED_ON); i++) {
        const char *value = json_string_value(json_object_get(note, PASSED_ON[i]));
        if (value && !firn_settings_set(&shard->settings, PASSED_ON[i], value, error)) return false;
    }
    if (json_unpack(note, "{sI sI ss}", "shard", &index, "shards", &count, "identity", &identity) != 0 || index < 0 ||
        index >= count || count > shard->settings.spp)
        return error_set(error, "the shard's description is damaged");
    shard->index = index;
    shard->count = count;
    snprintf(shard->identity.text, sizeof shard->identity.text, "%s", identity);
    return true;
}

// Only the header is read, so that a mistake in the last of many large files shows at once.
static bool read_shard(const char *path, Shard *shard, firn_error *error) {
    enum { MOST_HEADER_BYTES = 1 << 16 };
    char text[2 * sizeof(Identity)];
    uint32_t size[2];
    Bytes start;
    bool ok =
        file_read_start(path, MOST_HEADER_BYTES, &start, error) && exr_read_note(start, text, sizeof text, size, error);
    bytes_free(&start);
    json_t *note = ok ? json_loads(text, 0, nullptr) : nullptr;
    ok = ok && parse_note(note, shard, error);
    json_decref(note);
    if (ok) memcpy(shard->settings.size, size, sizeof size);
    return (ok && firn_settings_check(&shard->settings, error)) || error_prefix(error, "%s", path);
}

static bool check_alike(const Shard *shard, const Shard *first, firn_error *error) {
    if (!identity_match(&shard->identity, &first->identity, error)) return false;
    if (shard->settings.spp != first->settings.spp)
        return error_set(error, "it was made with --spp %u, not --spp %u", shard->settings.spp, first->settings.spp);
    if (shard->settings.aov != first->settings.aov) return error_set(error, "it was made with another --aov");
    return shard->count == first->count ||
           error_set(error, "it is one of %u shards, not of %u", shard->count, first->count);
}

static bool check_none_missing(const char *const *ordered, uint32_t count, firn_error *error) {
    char list[256] = "";
    uint32_t missing = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!ordered[i] && ++missing <= MOST_NAMED)
            text_append(list, sizeof list, "%s%u/%u", *list ? ", " : "", i, count);
    if (missing > MOST_NAMED) text_append(list, sizeof list, " and %u more", missing - MOST_NAMED);
    return missing == 0 ||
           error_set(error, missing > 1 ? "the shards %s are missing" : "the shard %s is missing", list);
}

// Puts each path at its shard's index, so that the sum does not depend on the order in which they were named.
static bool order_shards(const char *const *paths, size_t count, const Shard *first, const char **ordered,
                         firn_error *error) {
    for (size_t i = 0; i < count; i++) {
        Shard shard;
        if (!read_shard(paths[i], &shard, error)) return false;
        if (!check_alike(&shard, first, error))
            return error_prefix(error, "%s does not go with %s", paths[i], paths[0]);
        if (ordered[shard.index])
            return error_set(error, "%s and %s are both shard %u/%u", ordered[shard.index], paths[i], shard.index,
                             shard.count);
        ordered[shard.index] = paths[i];
    }
    return check_none_missing(ordered, first->count, error);
}

// A running mean, in which what all shards agree on, such as an alpha of 1, stays exact.
static void blend(float *mean, const float *part, size_t count, float share) {
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) mean[i] += (part[i] - mean[i]) * share;
}

static bool add_shard(const char *path, float share, firn_image *part, firn_image *image, firn_error *error) {
    Channel channels[MOST_CHANNELS];
    size_t count = image_channels(part, true, channels);
    Bytes bytes;
    bool ok =
        file_read(path, &bytes, error) && exr_read_channels(bytes, part->width, part->height, channels, count, error);
    bytes_free(&bytes);
    if (!ok) return error_prefix(error, "%s", path);
    blend(image->rgba, part->rgba, 4 * image_pixel_count(image), share);
    if (image->guides) blend(image->guides, part->guides, GUIDE_FLOATS * image_pixel_count(image), share);
    return true;
}

static firn_image *add_shards(const char *const *ordered, const Shard *first, firn_error *error) {
    firn_settings settings = first->settings;
    firn_image *image = image_create(&settings, settings.size[0], settings.size[1], error);
    settings.aov = FIRN_AOV_ALBEDO;
    firn_image *part = image ? image_create(&settings, settings.size[0], settings.size[1], error) : nullptr;
    // Ids are no mean: every shard has the same.
    bool ok = part && (!(image->aov & FIRN_AOV_ID) || ALLOCATE(part->ids, ID_FLOATS * image_pixel_count(part), error));
    for (uint32_t i = 0; ok && i < first->count; i++) {
        Goal goal = shard_goal(goal_from(&settings), i, first->count);
        image->stats.spp += goal.most_samples;
        ok = add_shard(ordered[i], (float)goal.most_samples / (float)image->stats.spp, part, image, error);
    }
    if (ok) {
        image->ids = part->ids;
        part->ids = nullptr;
    }
    firn_image_free(part);
    if (ok) return image;
    firn_image_free(image);
    return nullptr;
}

static void replace_display(firn_settings *own, const firn_settings *given) {
    if (given->denoise != FIRN_AUTO || setting_is_named(given, "denoise")) own->denoise = given->denoise;
    if (!isnan(given->exposure) || setting_is_named(given, "exposure")) own->exposure = given->exposure;
    if (given->tonemap != FIRN_TONEMAP_AUTO) own->tonemap = given->tonemap;
}

firn_image *firn_merge(const char *const *paths, size_t count, const firn_settings *settings, firn_error *error) {
    Shard first;
    const char **ordered = nullptr;
    if (count == 0) error_missing(error, "shard");
    if (count == 0 || !read_shard(paths[0], &first, error)) return nullptr;
    if (settings) replace_display(&first.settings, settings);
    bool ok = ALLOCATE(ordered, first.count, error) && order_shards(paths, count, &first, ordered, error);
    firn_image *image = ok ? add_shards(ordered, &first, error) : nullptr;
    free(ordered);
    return image_finish(image, error);
}
