// Bringing a packed scene up to date with its scene, part by part.
#pragma once

#include "pack/packed.h"

// The parts that a device must take again.
typedef struct {
    bool materials; // With the geometries' flags.
    bool voxels;
    bool pose;  // The posed instances, and the deforming meshes.
    bool boxes; // Those have changed, or a volume has outgrown its packed_shape_box.
    bool suns, sky_map;
    bool emitters;   // With the lamps, the light tree and the geometries.
    Range instances; // Those whose first emitter may have changed.
    bool everything; // The change reaches into the trees, so the scene must be packed anew.
} Changes;

static inline bool changes_any(const Changes *changes) {
    return changes->materials || changes->voxels || changes->pose || changes->suns || changes->emitters ||
           changes->everything;
}

// `scene` is the one that was packed. After a failure, or with `everything`, `packed` is only fit to be freed.
[[nodiscard]] bool pack_changes(Packed *packed, const firn_scene *scene, const firn_settings *settings,
                                const View *view, const Environment *environment, Changes *changes, firn_error *error);
