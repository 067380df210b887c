// What animations can move, and following it. Such meshes are never flattened, so that a pose changes their instances
// and the vertices of those that deform, and nothing else.
#include "pack/steps.h"
#include "scene/rig.h"

Mobility *mesh_mobilities(const firn_scene *scene, firn_error *error) {
    Mobility *mobilities;
    if (!ALLOCATE(mobilities, scene->meshes.count, error)) return nullptr;
    for (size_t i = 0; i < scene->rigs.count; i++) {
        const Rig *rig = &scene->rigs.at[i];
        for (size_t k = 0; k < rig->attachments.count; k++)
            if (rig->attachments.at[k].kind == ATTACHED_INSTANCE)
                mobilities[scene->instances.at[rig->attachments.at[k].index].mesh] = MESH_MOVES;
        for (size_t k = 0; k < rig->deformers.count; k++) mobilities[rig->deformers.at[k].mesh.id - 1] = MESH_DEFORMS;
    }
    return mobilities;
}

static bool move_instances(Packed *packed, const firn_scene *scene) {
    for (size_t i = 0; i < packed->posed.unplaced.count; i++)
        if (!transform_is_point(&scene->instances.at[packed->posed.unplaced.at[i]].transform)) return false;
    Range instances = packed->posed.instances;
    for (uint32_t i = instances.first; i < instances.first + instances.count; i++) {
        const firn_transform *transform = &scene->instances.at[packed->instance_objects.at[i] - 1].transform;
        if (!transform_can_be_undone(transform)) return false;
        firn_transform relative = packed_relative(packed, transform);
        instance_move(&packed->instances.at[i], &relative);
    }
    return true;
}

// The deforming meshes end every array, so they are cut off and packed again. `alike` tells whether they fit as before.
static bool deform_meshes(Packed *packed, const firn_scene *scene, bool *alike, firn_error *error) {
    uint32_t first = packed_first_deformed(packed);
    if (first == packed->meshes.count) return true;
    size_t vertices = packed->vertices.count, extras = packed->extras.count;
    packed->vertices.count = packed->posed.first_vertex;
    packed->extras.count = packed->posed.first_extra;
    packed->triangles.count = packed->meshes.at[first].triangles.first;
    packed->geometries.count = packed->geometry_objects.count = packed->meshes.at[first].geometries.first;
    firn_transform identity = firn_transform_identity();
    for (size_t i = 0; i < packed->posed.deformed.count; i++) {
        const Mesh *source = &scene->meshes.at[packed->posed.deformed.at[i]];
        const PackedMesh *mesh = &packed->meshes.at[first + i];
        *alike &= source->primitive_count == mesh->geometries.count && source->triangle_count == mesh->triangles.count;
        if (!pack_primitives(packed, source, 0, &identity, error)) return false;
    }
    *alike &= packed->vertices.count == vertices && packed->extras.count == extras;
    return true;
}

bool repack_pose(Packed *packed, const firn_scene *scene, Changes *changes, firn_error *error) {
    bool alike = !packed->posed.flattens && move_instances(packed, scene);
    if (alike && !deform_meshes(packed, scene, &alike, error)) return false;
    uint32_t flags = 0;
    for (size_t i = packed->posed.first_geometry; i < packed->geometries.count; i++)
        flags |= packed->geometries.at[i].flags;
    // Which solids meet depends on where they are.
    changes->everything |= !alike || has(flags, MATERIAL_SOLID);
    changes->emitters |= has(flags, MATERIAL_EMITS_FRONT);
    changes->boxes = true;
    return true;
}
