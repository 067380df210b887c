// Animations of nodes and of morph weights, as linear tracks.
#include <string.h>

#include "formats/assimp/reader.h"

static const double USUAL_TICKS_PER_SECOND = 25; // For a file that does not say.

// One animation on its way into the rig.
typedef struct {
    Import *import;
    double ticks_per_second;
    Track *tracks;
    size_t count;
    float *times, *values; // The last track's, to be filled.
} Take;

static bool begin_track(Take *take, uint32_t node, TrackTarget target, size_t key_count, size_t width) {
    Import *import = take->import;
    if (!POOL_ALLOCATE(&import->rig.pool, take->times, key_count, import->error) ||
        !POOL_ALLOCATE(&import->rig.pool, take->values, key_count * width, import->error))
        return false;
    if (key_count > 0)
        take->tracks[take->count++] =
            (Track){node, target, INTERPOLATION_LINEAR, key_count, width, take->times, take->values};
    return true;
}

static bool add_vectors(Take *take, uint32_t node, TrackTarget target, const struct aiVectorKey *keys, size_t count) {
    if (!begin_track(take, node, target, count, 3)) return false;
    for (size_t i = 0; i < count; i++) {
        take->times[i] = (float)(keys[i].mTime / take->ticks_per_second);
        memcpy(&take->values[3 * i], &keys[i].mValue, 3 * sizeof(float));
    }
    return true;
}

static bool add_node_channel(Take *take, const struct aiNodeAnim *channel) {
    uint32_t node = import_find_node(take->import, channel->mNodeName.data);
    if (node == 0) return true;
    if (!begin_track(take, node, TRACK_ROTATION, channel->mNumRotationKeys, 4)) return false;
    for (size_t i = 0; i < channel->mNumRotationKeys; i++) {
        struct aiQuaternion turn = channel->mRotationKeys[i].mValue;
        take->times[i] = (float)(channel->mRotationKeys[i].mTime / take->ticks_per_second);
        memcpy(&take->values[4 * i], (float[]){turn.x, turn.y, turn.z, turn.w}, 4 * sizeof(float));
    }
    return add_vectors(take, node, TRACK_TRANSLATION, channel->mPositionKeys, channel->mNumPositionKeys) &&
           add_vectors(take, node, TRACK_SCALE, channel->mScalingKeys, channel->mNumScalingKeys);
}

static bool add_morph_channel(Take *take, const struct aiMeshMorphAnim *channel) {
    const struct aiScene *file = take->import->file;
    struct aiString name = channel->mName;
    name.data[strcspn(name.data, "*")] = 0; // The FBX importer may add the number of a mesh.
    uint32_t number = import_find_node(take->import, name.data);
    const struct aiNode *node = take->import->nodes.at[number];
    if (!node || node->mNumMeshes == 0 || node->mMeshes[0] >= file->mNumMeshes) return true;
    size_t width = file->mMeshes[node->mMeshes[0]]->mNumAnimMeshes;
    if (!begin_track(take, number, TRACK_WEIGHTS, channel->mNumKeys, width)) return false;
    for (size_t i = 0; i < channel->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &channel->mKeys[i];
        take->times[i] = (float)(key->mTime / take->ticks_per_second);
        for (size_t k = 0; k < key->mNumValuesAndWeights; k++)
            if (key->mValues[k] < width) take->values[width * i + key->mValues[k]] = (float)key->mWeights[k];
    }
    return true;
}

static bool add_animation(Import *import, const struct aiAnimation *animation) {
    Take take = {import, .ticks_per_second =
                             animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : USUAL_TICKS_PER_SECOND};
    size_t most_tracks = 3 * (size_t)animation->mNumChannels + animation->mNumMorphMeshChannels;
    const char *name = pool_copy_text(&import->rig.pool, animation->mName.data, import->error);
    bool ok = name && POOL_ALLOCATE(&import->rig.pool, take.tracks, most_tracks, import->error);
    for (size_t i = 0; ok && i < animation->mNumChannels; i++) ok = add_node_channel(&take, animation->mChannels[i]);
    for (size_t i = 0; ok && i < animation->mNumMorphMeshChannels; i++)
        ok = add_morph_channel(&take, animation->mMorphMeshChannels[i]);
    return ok && list_push(&import->rig.animations, import->error, (Animation){name, take.tracks, take.count});
}

bool import_animations(Import *import) {
    for (size_t i = 0; i < import->file->mNumAnimations; i++)
        if (!add_animation(import, import->file->mAnimations[i])) return false;
    return true;
}
