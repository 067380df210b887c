// Poses a scene: tracks move nodes, and only what follows a node that moved is made anew.
#include <string.h>

#include "base/error.h"
#include "base/names.h"
#include "scene/rig.h"

// Leaves out an animation that competes with one already playing: it is another take, such as a run after a walk.
static void play_unless_taken(Rig *rig, const Animation *animation) {
    const Track *end = animation->tracks + animation->track_count;
    for (const Track *track = animation->tracks; track < end; track++)
        if (rig->nodes.at[track->node].tracks[track->target]) return;
    for (const Track *track = animation->tracks; track < end; track++)
        rig->nodes.at[track->node].tracks[track->target] = track;
}

static void choose_tracks(Rig *rig, const Animation *animation, double seconds) {
    for (size_t i = 0; i < rig->nodes.count; i++) memset(rig->nodes.at[i].tracks, 0, sizeof rig->nodes.at[i].tracks);
    if (animation) {
        play_unless_taken(rig, animation);
    } else if (!isnan(seconds)) {
        for (size_t i = 0; i < rig->animations.count; i++) play_unless_taken(rig, &rig->animations.at[i]);
    }
}

static firn_transform local_transform(const RigNode *node, double seconds) {
    NodeParts parts = node->parts;
    double *values[] = {
        [TRACK_TRANSLATION] = parts.translation, [TRACK_ROTATION] = parts.rotation, [TRACK_SCALE] = parts.scale};
    bool animated = false;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (!node->tracks[i]) continue;
        track_sample(node->tracks[i], seconds, values[i], node->tracks[i]->width);
        animated = true;
    }
    return animated ? transform_from_parts(parts.translation, parts.rotation, parts.scale) : node->rest;
}

static void move_nodes(Rig *rig, double seconds) {
    for (size_t i = 0; i < rig->nodes.count; i++) {
        RigNode *node = &rig->nodes.at[i];
        firn_transform world = local_transform(node, seconds);
        if (node->parent != NO_NODE) world = transform_compose(&rig->nodes.at[node->parent].world, &world);
        node->moved = !transform_equals(&world, &node->world);
        node->world = world;
    }
}

// Animators hide things by scaling them to nothing. A light or a camera then keeps the direction that it had.
static bool move_attachment(const Rig *rig, const Attachment *attachment, firn_scene *scene, firn_error *error) {
    firn_transform world = transform_compose(&rig->nodes.at[attachment->node].world, &attachment->local);
    world = transform_compose(&attachment->placement, &world);
    if (!transform_is_finite(&world)) return error_set(error, "the animation gives a transform that is not finite");
    bool flat = transform_determinant(&world) == 0;
    if (attachment->kind == ATTACHED_INSTANCE) {
        scene->instances.at[attachment->index].transform = world;
        scene->replaced.poses++;
    } else if (attachment->kind == ATTACHED_LIGHT) {
        firn_light *light = &scene->lights.at[attachment->index];
        dvec3_store(light->position, transform_column(&world, 3));
        if (!flat) dvec3_store(light->direction, -dvec3_normalize(transform_column(&world, 2)));
        scene_note_light(scene, attachment->index);
    } else if (!flat) {
        scene->cameras.at[attachment->index].transform = world;
        scene->replaced.cameras++;
    }
    return true;
}

static bool joints_moved(const Rig *rig, const Deformer *deformer) {
    for (size_t i = 0; i < deformer->joint_count; i++)
        if (rig->nodes.at[deformer->joints[i].node].moved) return true;
    return deformer->joint_count > 0 && rig->nodes.at[deformer->node].moved;
}

static bool pose_deformer(const Rig *rig, Deformer *deformer, firn_scene *scene, double seconds, firn_error *error) {
    size_t count = deformer->weight_count;
    double *weights = memory_copy(deformer->rest_weights, count, sizeof *weights, error);
    if (!weights) return false;
    const Track *track = rig->nodes.at[deformer->node].tracks[TRACK_WEIGHTS];
    if (track) track_sample(track, seconds, weights, count < track->width ? count : track->width);
    bool stale = !rig->posed || joints_moved(rig, deformer);
    for (size_t i = 0; i < count; i++) {
        stale = stale || weights[i] != deformer->weights[i];
        deformer->weights[i] = weights[i];
    }
    free(weights);
    scene->replaced.poses += stale;
    return !stale || deformer_apply(deformer, rig, scene, error);
}

bool rig_pose(Rig *rig, firn_scene *scene, const Animation *animation, double seconds, firn_error *error) {
    choose_tracks(rig, animation, seconds);
    if (isnan(seconds)) seconds = 0;
    move_nodes(rig, seconds);
    bool ok = true;
    for (size_t i = 0; ok && i < rig->attachments.count; i++) {
        const Attachment *attachment = &rig->attachments.at[i];
        if (!rig->posed || rig->nodes.at[attachment->node].moved) ok = move_attachment(rig, attachment, scene, error);
    }
    for (size_t i = 0; ok && i < rig->deformers.count; i++)
        ok = pose_deformer(rig, &rig->deformers.at[i], scene, seconds, error);
    rig->posed = ok;
    return ok;
}

// Animations are counted through all the rigs. NULL past the last one.
static const Animation *animation_at(const firn_scene *scene, size_t index) {
    for (size_t i = 0; i < scene->rigs.count; i++) {
        const Rig *rig = &scene->rigs.at[i];
        if (index < rig->animations.count) return &rig->animations.at[index];
        index -= rig->animations.count;
    }
    return nullptr;
}

bool firn_scene_animation(const firn_scene *scene, size_t index, firn_animation *about) {
    const Animation *animation = animation_at(scene, index);
    if (!animation) return false;
    *about = (firn_animation){.name = animation->name};
    for (const Track *track = animation->tracks; track < animation->tracks + animation->track_count; track++)
        about->seconds = fmax(about->seconds, (double)track->times[track->key_count - 1]);
    return true;
}

static const char *animation_name(const void *scene, size_t index) { return animation_at(scene, index)->name; }

// The rig's own counterpart of the animation that `wanted` picked, if it has one.
static const Animation *counterpart(const Rig *rig, const Animation *picked, const char *wanted) {
    for (size_t i = 0; picked && i < rig->animations.count; i++)
        if (&rig->animations.at[i] == picked || strcmp(rig->animations.at[i].name, wanted) == 0)
            return &rig->animations.at[i];
    return nullptr;
}

bool firn_scene_pose(firn_scene *scene, const char *animation, double seconds, firn_error *error) {
    if (!scene) return error_missing(error, "scene");
    Names names = {"animation", "the scene", 0, animation_name, scene};
    for (size_t i = 0; i < scene->rigs.count; i++) names.count += scene->rigs.at[i].animations.count;
    size_t index = 0;
    if (animation && !names_find(&names, animation, &index, error)) return false;
    const Animation *picked = animation ? animation_at(scene, index) : nullptr;

    for (size_t i = 0; i < scene->rigs.count; i++) {
        Rig *rig = &scene->rigs.at[i];
        const Animation *played = counterpart(rig, picked, animation);
        bool passed_over = picked && !played && !rig->own_animation;
        double time = passed_over || isnan(seconds) ? rig->own_seconds : seconds;
        if (!rig_pose(rig, scene, played ? played : rig->own_animation, time, error)) return false;
    }
    return true;
}
