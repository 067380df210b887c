#include "formats/vox/graph.h"

#include <math.h>

#include "base/error.h"

// Nodes can share children, so a few hundred bytes can ask for any number of instances. A visit costs the bytes of its
// node, and at least VISIT_COST.
enum { MOST_DEPTH = 256, MOST_VISITS = 1 << 20, VISIT_COST = 128, NO_ROTATION = 4 };

static const VoxPose IDENTITY = {.columns = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

typedef struct {
    const VoxFile *file;
    uint32_t frame;
    VoxInstances *instances;
    int64_t budget;
    int32_t path[MOST_DEPTH]; // The ids from the root down.
} Walk;

// The keys of an animation on either side of a frame. Before the first key and after the last, both are that key.
typedef struct {
    struct {
        double frame;
        Dictionary values;
        int32_t model;
    } before, after;
} Keys;

static Keys take_keys(Cursor *cursor, bool with_models, uint32_t frame) {
    Keys keys = {.before.frame = -HUGE_VAL, .after.frame = HUGE_VAL, .after.model = -1};
    for (int32_t left = take_int(cursor); left > 0 && !cursor->overrun; left--) {
        typeof(keys.before) key = {.model = with_models ? take_int(cursor) : 0};
        key.values = take_dictionary(cursor);
        key.frame = dictionary_number(key.values, "_f", 0);
        if (key.frame <= frame && key.frame >= keys.before.frame) keys.before = key;
        if (key.frame > frame && key.frame < keys.after.frame) keys.after = key;
    }
    if (isinf(keys.before.frame)) keys.before = keys.after;
    if (isinf(keys.after.frame)) keys.after = keys.before;
    return keys;
}

static Cell read_translation(Dictionary values) {
    char text[VOX_VALUE_SIZE], *at = text;
    dictionary_text(values, "_t", text);
    Cell translation = 0;
    for (int axis = 0; axis < 3; axis++) translation[axis] = (int64_t)fmax(fmin(strtod(at, &at), INT32_MAX), INT32_MIN);
    return translation;
}

// Bits 0-1 and 2-3 give the column of the first two rows' entries, and bits 4 to 6 negate the rows.
static bool read_rotation(Dictionary values, VoxPose *pose, firn_error *error) {
    double number = dictionary_number(values, "_r", NO_ROTATION);
    int code = number >= 0 && number <= UINT8_MAX ? (int)number : 0;
    int first = code & 3, second = code >> 2 & 3;
    if (first == 3 || second == 3 || first == second) return error_set(error, "%g is no rotation", number);
    const int columns[] = {first, second, 3 - first - second};
    for (int row = 0; row < 3; row++) pose->columns[columns[row]][row] = code >> (4 + row) & 1 ? -1 : 1;
    return true;
}

// Translations move evenly between keys. A rotation holds until the next key, as voxels allow only quarter turns.
static bool pose_in_frame(const Keys *keys, uint32_t frame, VoxPose *pose, firn_error *error) {
    *pose = (VoxPose){.translation = read_translation(keys->before.values)};
    if (keys->after.frame > keys->before.frame) {
        double share = (frame - keys->before.frame) / (keys->after.frame - keys->before.frame);
        Cell way = read_translation(keys->after.values) - pose->translation;
        for (int axis = 0; axis < 3; axis++) pose->translation[axis] += llround(share * (double)way[axis]);
    }
    return read_rotation(keys->before.values, pose, error);
}

static bool visit(Walk *walk, int32_t id, const VoxPose *pose, int depth, firn_error *error);

static bool visit_transform(Walk *walk, Cursor *cursor, const VoxPose *parent, int depth, firn_error *error) {
    int32_t child = take_int(cursor);
    take_int(cursor); // Reserved.
    const VoxNode *layer = vox_find_node(&walk->file->layers, take_int(cursor));
    Keys keys = take_keys(cursor, false, walk->frame);
    if (cursor->overrun || (layer && layer->hidden)) return true;
    VoxPose own, pose;
    if (!pose_in_frame(&keys, walk->frame, &own, error)) return error_prefix(error, "node %d", walk->path[depth]);
    for (int axis = 0; axis < 3; axis++) pose.columns[axis] = vox_rotate(parent, own.columns[axis]);
    pose.translation = vox_rotate(parent, own.translation) + parent->translation;
    return visit(walk, child, &pose, depth + 1, error);
}

static bool visit_group(Walk *walk, Cursor *cursor, const VoxPose *pose, int depth, firn_error *error) {
    Cursor children = cursor_over(cursor_take(cursor, cursor_little(cursor, 4), 4));
    while (children.left > 0)
        if (!visit(walk, take_int(&children), pose, depth + 1, error)) return false;
    return true;
}

static bool visit_shape(Walk *walk, Cursor *cursor, const VoxPose *pose, int depth, firn_error *error) {
    Keys keys = take_keys(cursor, true, walk->frame);
    if (cursor->overrun || isinf(keys.before.frame)) return true;
    if ((size_t)keys.before.model >= walk->file->models.count)
        return error_set(error, "node %d: there is no model %d", walk->path[depth], keys.before.model);
    // A voxel's centre turns about the model's, to floor(R (v + 1/2 - floor(size / 2)) + t).
    VoxInstance instance = {&walk->file->models.at[keys.before.model], *pose};
    instance.pose.translation += vox_rotate(pose, 1 - 2 * (instance.model->size >> 1)) >> 1;
    return list_push(walk->instances, error, instance);
}

static bool visit(Walk *walk, int32_t id, const VoxPose *pose, int depth, firn_error *error) {
    const VoxNode *node = vox_find_node(&walk->file->nodes, id);
    if (!node) return error_set(error, "the scene graph has no node %d", id);
    for (int i = 0; i < depth; i++)
        if (walk->path[i] == id) return error_set(error, "the scene graph has a cycle through node %d", id);
    if (depth == MOST_DEPTH) return error_set(error, "the scene graph is more than %d nodes deep", MOST_DEPTH);
    walk->budget -= node->rest.size > VISIT_COST ? (int64_t)node->rest.size : VISIT_COST;
    if (walk->budget < 0) return error_set(error, "the scene graph unfolds to over %d nodes", MOST_VISITS);
    if (node->hidden) return true;

    walk->path[depth] = id;
    Cursor cursor = cursor_over(node->rest);
    auto enter = node->type == VOX_TRANSFORM ? visit_transform : node->type == VOX_GROUP ? visit_group : visit_shape;
    return enter(walk, &cursor, pose, depth, error) &&
           (!cursor.overrun || error_set(error, "node %d is cut short", id));
}

bool vox_instances(const VoxFile *file, uint32_t frame, VoxInstances *instances, firn_error *error) {
    if (file->nodes.count == 0) { // In files from before the scene graph, the models are frames.
        size_t index = frame < file->models.count ? frame : file->models.count - 1;
        return list_push(instances, error, (VoxInstance){&file->models.at[index], IDENTITY});
    }
    Walk walk = {.file = file, .frame = frame, .instances = instances, .budget = (int64_t)MOST_VISITS * VISIT_COST};
    return visit(&walk, 0, &IDENTITY, 0, error);
}
