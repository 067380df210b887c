#include "voxel/materials.h"

#include <float.h>
#include <string.h>
#include <xxhash.h>

#include "base/error.h"
#include "base/memory.h"
#include "kernel/voxel_node.h"

firn_voxel_material firn_voxel_material_default(void) {
    return (firn_voxel_material){
        .color = {0.5f, 0.5f, 0.5f},
        .roughness = 1,
        .ior = 1.5f,
        .attenuation_color = {1, 1, 1},
        .attenuation_distance = INFINITY,
    };
}

void voxel_materials_start(VoxelMaterials *materials) { mtx_init(&materials->lock, mtx_plain); }

void voxel_materials_end(VoxelMaterials *materials) {
    for (uint32_t i = 1; i <= materials->last; i++) free(materials->at[i]);
    mtx_destroy(&materials->lock);
}

static bool settle_parameters(firn_voxel_material *material, firn_error *error) {
    const struct {
        const char *name;
        float *values;
        int count;
        float least, most;
    } fields[] = {
        {"color", material->color, 3, 0, 1},
        {"roughness", &material->roughness, 1, 0, 1},
        {"metallic", &material->metallic, 1, 0, 1},
        {"transmission", &material->transmission, 1, 0, 1},
        {"ior", &material->ior, 1, 1, 1000},
        {"attenuation_color", material->attenuation_color, 3, 0, 1},
        {"attenuation_distance", &material->attenuation_distance, 1, 1e-20f, INFINITY},
        {"scattering", &material->scattering, 1, 0, 1e9f},
        {"emission", material->emission, 3, 0, FLT_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        for (float *value = fields[i].values; value < fields[i].values + fields[i].count; value++) {
            if (!(*value >= fields[i].least && *value <= fields[i].most))
                return error_set(error, "its %s must lie between %g and %g, not %g", fields[i].name,
                                 (double)fields[i].least, (double)fields[i].most, (double)*value);
            *value += 0.0f; // Turns -0 into 0, so that equal numbers have equal bytes.
        }
    return true;
}

// The slot that holds the name, or the free one where it belongs.
static size_t name_slot(const VoxelMaterials *materials, const char *name, firn_voxel *found) {
    size_t slot = XXH3_64bits(name, strlen(name)) % MATERIAL_SLOTS;
    for (;; slot = (slot + 1) % MATERIAL_SLOTS) {
        *found = materials->by_name[slot];
        if (*found == 0 || strcmp(materials->at[*found]->name, name) == 0) return slot;
    }
}

firn_voxel voxel_materials_find(const VoxelMaterials *materials, const char *name) {
    firn_voxel found;
    name_slot(materials, name, &found);
    return found;
}

uint32_t voxel_materials_medium(VoxelMaterials *materials, firn_voxel voxel) {
    const void *optics = &materials->at[voxel]->parameters;
    if (materials->at[voxel]->parameters.invisible) return VOXEL_CLEAR;
    if (materials->at[voxel]->parameters.transmission == 0) return VOXEL_OPAQUE;
    for (size_t slot = XXH3_64bits(optics, MATERIAL_OPTICS_BYTES) % MATERIAL_SLOTS;;
         slot = (slot + 1) % MATERIAL_SLOTS) {
        if (materials->by_optics[slot] == 0) materials->by_optics[slot] = voxel;
        firn_voxel first = materials->by_optics[slot];
        if (memcmp(&materials->at[first]->parameters, optics, MATERIAL_OPTICS_BYTES) == 0) return first;
    }
}

static firn_voxel add_locked(VoxelMaterials *materials, const char *name, const firn_voxel_material *parameters,
                             firn_error *error) {
    firn_voxel voxel;
    size_t slot = name_slot(materials, name, &voxel);
    if (voxel != 0) return voxel;
    if (materials->last == MOST_VOXEL_MATERIALS)
        return error_set(error, "a volume holds at most %d materials", MOST_VOXEL_MATERIALS);

    size_t name_bytes = strlen(name) + 1;
    NamedMaterial *added = memory_allocate(1, sizeof *added + name_bytes, error);
    if (!added) return 0;
    added->parameters = *parameters;
    memcpy(added->name, name, name_bytes);

    voxel = materials->last + 1;
    materials->at[voxel] = added;
    materials->media[voxel] = voxel_materials_medium(materials, voxel);
    if (parameters->invisible) materials->any_invisible = true;
    materials->last = voxel;
    materials->by_name[slot] = voxel;
    return voxel;
}

firn_voxel voxel_materials_add(VoxelMaterials *materials, const char *name, const firn_voxel_material *parameters,
                               firn_error *error) {
    if (!name || !parameters) return error_set(error, "a voxel material needs a name and parameters");
    if (strlen(name) > MOST_NAME_BYTES)
        return error_set(error, "a voxel material's name has at most %d bytes", MOST_NAME_BYTES);
    firn_voxel_material settled = *parameters;
    if (!settle_parameters(&settled, error)) return error_prefix(error, "voxel material \"%.200s\"", name);

    firn_voxel voxel = voxel_materials_find(materials, name);
    if (voxel != 0) return voxel;
    mtx_lock(&materials->lock);
    voxel = add_locked(materials, name, &settled, error);
    mtx_unlock(&materials->lock);
    return voxel;
}

bool voxel_materials_check(const VoxelMaterials *materials, uint32_t voxel, firn_error *error) {
    return voxel <= materials->last || error_set(error, "material %u is not in this volume", voxel);
}

uint64_t voxel_materials_bytes(const VoxelMaterials *materials) {
    uint64_t bytes = 0;
    for (uint32_t i = 1; i <= materials->last; i++)
        bytes += sizeof(NamedMaterial) + sizeof materials->media[i] + strlen(materials->at[i]->name) + 1;
    return bytes;
}
