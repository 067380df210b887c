// A packed scene as Embree holds it, sharing the packed arrays.
//
// At the top, geometry i is the packed geometry i for those of mesh 0. After them comes an array of instances for each
// other mesh, and last one user geometry for all shapes.
#pragma once

#include "cpu/embree.h"
#include "pack/packed.h"

[[nodiscard]] RTCScene embree_scene_create(RTCDevice device, const Packed *packed, firn_error *error);
// Takes the shapes' boxes again.
[[nodiscard]] bool embree_scene_refit(RTCDevice device, RTCScene top, const Packed *packed, firn_error *error);

// Where in the packed scene a hit on a triangle lies.
typedef struct {
    uint32_t instance, geometry;
} EmbreePlace;

static inline EmbreePlace embree_place(const Packed *packed, const struct RTCHit *hit) {
    if (hit->instID[0] == RTC_INVALID_GEOMETRY_ID) return (EmbreePlace){0, hit->geomID};
    const PackedMesh *mesh = &packed->meshes.at[hit->instID[0] - packed->meshes.at[0].geometries.count + 1];
    return (EmbreePlace){mesh->instances.first + hit->instPrimID[0], mesh->geometries.first + hit->geomID};
}
