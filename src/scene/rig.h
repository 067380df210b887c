// What a file has that can move: its nodes, its animations, and the parts of the scene that follow them. A reader fills
// a rig once, and pose.c can then pose the scene any number of times without the file.
#pragma once

#include "base/pool.h"
#include "scene/scene.h"
#include "scene/track.h"

enum : uint32_t { NO_NODE = UINT32_MAX };

typedef struct {
    double translation[3], rotation[4], scale[3];
} NodeParts;

static const NodeParts NO_PARTS = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

typedef struct {
    uint32_t parent;     // An earlier node, or NO_NODE.
    firn_transform rest; // Relative to the parent.
    NodeParts parts;     // Where a track replaces some of these, the others stay.

    // The pose last taken.
    const Track *tracks[TRACK_TARGET_COUNT];
    firn_transform world; // In the file's space.
    bool moved;           // Since the pose before.
} RigNode;

typedef struct {
    const char *name;
    const Track *tracks;
    size_t track_count;
} Animation;

typedef struct {
    uint32_t node;
    firn_transform inverse_bind;
} Joint;

typedef struct {
    uint32_t joint; // One past the skin's last counts for nothing.
    float weight;
} Influence;

// What a weight of 1 adds, three numbers a vertex. Any may be NULL.
typedef struct {
    const float *positions, *normals, *tangents;
} MorphTarget;

typedef struct {
    firn_primitive shape;
    const Influence *influences;
    size_t influence_count; // For each vertex.
    const MorphTarget *targets;
    size_t target_count;
} RestPrimitive;

// One of the scene's meshes that is made anew from its shape at rest: first morphed, then skinned.
typedef struct {
    uint32_t node; // It takes this node's animated weights, and vertices that no joint holds stay with it.
    RestPrimitive *primitives;
    size_t primitive_count;
    const Joint *joints;
    size_t joint_count;
    const double *rest_weights;
    size_t weight_count;

    // Set by rig_add_deformer.
    firn_mesh_id mesh;
    double *weights; // In the pose last taken.
    bool mirrored;   // The skinned mesh is built as its mirror image and mirrored back, which turns its faces over.
} Deformer;

typedef struct {
    enum { ATTACHED_INSTANCE, ATTACHED_LIGHT, ATTACHED_CAMERA } kind;
    size_t index; // In the scene's list of that kind.
    uint32_t node;
    firn_transform local;     // Lights and cameras look along its -Z.
    firn_transform placement; // From the file's space to the scene's. Set by rig_attach.
} Attachment;

struct Rig {
    Pool pool; // Owns every array that the lists point to.
    List(RigNode) nodes;
    List(Animation) animations;
    List(Deformer) deformers;
    List(Attachment) attachments;
    bool posed; // The scene shows the pose that the nodes hold.

    // What it shows unless firn_scene_pose names others.
    const Animation *own_animation; // May be NULL.
    double own_seconds;             // May be NaN.
};

// ---- For readers

// Its number is the count of nodes before it.
[[nodiscard]] bool rig_add_node(Rig *rig, uint32_t parent, const firn_transform *rest, const NodeParts *parts,
                                firn_error *error);
// Adds a mesh to the scene, which is empty until the rig is taken. A skinned one is placed too: where it is follows
// from its joints alone.
firn_mesh_id rig_add_deformer(Rig *rig, firn_scene *scene, Deformer deformer, firn_error *error);
// Lets something that the scene has follow a node. Call it once the animations are in.
[[nodiscard]] bool rig_attach(Rig *rig, Attachment attachment, firn_error *error);
// Shows the rest pose, and moves the rig into the scene if it has animations. The caller frees what is left.
[[nodiscard]] bool scene_take_rig(firn_scene *scene, Rig *rig, firn_error *error);
void rig_free(Rig *rig);

// ---- pose.c

// `animation` and `seconds` are as for firn_scene_pose, which has the rules.
[[nodiscard]] bool rig_pose(Rig *rig, firn_scene *scene, const Animation *animation, double seconds, firn_error *error);

// ---- deform.c

// Replaces the deformer's mesh with one for the weights that it holds and the pose that the nodes do.
[[nodiscard]] bool deformer_apply(const Deformer *deformer, const Rig *rig, firn_scene *scene, firn_error *error);

static const firn_transform MIRROR = {{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
