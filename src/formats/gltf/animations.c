// Animations, read into the rig as tracks.
#include <string.h>

#include "formats/gltf/accessors.h"

static const char *const TARGETS[TRACK_TARGET_COUNT] = {"translation", "rotation", "scale", "weights"};
static const size_t COMPONENTS[TRACK_TARGET_COUNT] = {3, 4, 3, 1}; // In an element of the output.

// Channels share accessors, times above all, so each is converted once.
static const GltfCurve *read_curve(Gltf *gltf, const json_t *sampler, const char *key, size_t width, Pool *scratch) {
    GltfItem item = gltf_follow_required(gltf, sampler, key, GLTF_ACCESSORS);
    Accessor accessor;
    if (!item.json || !accessor_open(gltf, sampler, key, width, width, scratch, &accessor)) return nullptr;
    GltfCurve *curve = &gltf->curves[item.index];
    if (curve->values) return curve;
    curve->count = accessor.count;
    curve->values = pool_allocate(&gltf->rig.pool, curve->count, width * sizeof(float), &gltf->document->cause);
    if (!curve->values) {
        document_blame(gltf->document, item.json, nullptr);
        return nullptr;
    }
    for (size_t i = 0; i < curve->count; i++) accessor_element(&accessor, i, &curve->values[width * i]);
    for (size_t i = 0; i < curve->count * width; i++)
        if (!isfinite(curve->values[i])) curve->values[i] = 0;
    return curve;
}

// False also for a sampler that is left out with a warning.
static bool read_sampler(Gltf *gltf, const json_t *sampler, Pool *scratch, Track *track) {
    static const char *const INTERPOLATIONS[] = {"LINEAR", "STEP", "CUBICSPLINE", nullptr};
    track->interpolation = (Interpolation)document_choice(gltf->document, sampler, "interpolation", INTERPOLATIONS);
    const GltfCurve *times = read_curve(gltf, sampler, "input", 1, scratch);
    const GltfCurve *values = read_curve(gltf, sampler, "output", COMPONENTS[track->target], scratch);
    if (!times || !values) return false;

    size_t due = times->count * (track->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    if (due == 0 || values->count < due) {
        gltf_notice(gltf, GLTF_NOTICE_SAMPLER, sampler,
                    "samplers with fewer values than their times need are left out");
        return false;
    }
    track->key_count = times->count;
    track->width = track->target == TRACK_WEIGHTS ? values->count / due : COMPONENTS[track->target];
    track->times = times->values;
    track->values = values->values;
    return true;
}

// False also for a channel that animates something other than a node.
static bool read_channel(Gltf *gltf, const json_t *channel, const json_t *samplers, Track *track) {
    Document *document = gltf->document;
    const json_t *target = document_object(document, channel, "target");
    GltfItem item = gltf_follow(gltf, target, "node", GLTF_NODES);
    const char *path = document_text(document, target, "path", "");
    *track = (Track){};
    while (track->target < TRACK_TARGET_COUNT && strcmp(path, TARGETS[track->target]) != 0) track->target++;
    if (!item.json || track->target == TRACK_TARGET_COUNT) return false;

    size_t index = document_size(document, channel, "sampler", 0);
    if (index >= json_array_size(samplers))
        return document_fail(document, channel, "sampler", "index %zu is out of range: the animation has %zu", index,
                             json_array_size(samplers));
    GltfNode *node = &gltf->nodes[item.index];
    node->morphing = node->morphing || track->target == TRACK_WEIGHTS;
    track->node = node->rigged;
    Pool scratch = {};
    bool ok = read_sampler(gltf, json_array_get(samplers, index), &scratch, track);
    pool_free(&scratch);
    return ok;
}

static bool read_animation(Gltf *gltf, const json_t *json) {
    Document *document = gltf->document;
    Rig *rig = &gltf->rig;
    const json_t *channels = document_objects(document, json, "channels");
    const json_t *samplers = document_objects(document, json, "samplers");
    const char *name = pool_copy_text(&rig->pool, document_text(document, json, "name", ""), &document->cause);
    Track *tracks;
    if (!name || !POOL_ALLOCATE(&rig->pool, tracks, json_array_size(channels), &document->cause))
        return document_blame(document, json, nullptr);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(channels) && !document->failed; i++)
        count += read_channel(gltf, json_array_get(channels, i), samplers, &tracks[count]);
    return list_push(&rig->animations, &document->cause, (Animation){name, tracks, count}) ||
           document_blame(document, json, nullptr);
}

bool gltf_read_animations(Gltf *gltf) {
    for (size_t i = 0; i < gltf_count(gltf, GLTF_ANIMATIONS) && !gltf->document->failed; i++)
        read_animation(gltf, gltf_at(gltf, GLTF_ANIMATIONS, i));
    return !gltf->document->failed;
}
