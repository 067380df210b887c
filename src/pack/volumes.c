// Voxel volumes and their materials. The voxels themselves stay where they are.
#include "pack/steps.h"
#include "voxel/view.h"

// A voxel that lets light through is a solid, so that touching ones form a body.
static firn_material material_from(const firn_voxel_material *voxel) {
    firn_material material = firn_material_default();
    for (int i = 0; i < 3; i++) {
        material.base_color[i] = voxel->color[i];
        material.emission[i] = voxel->invisible ? 0 : voxel->emission[i];
        material.attenuation_color[i] = voxel->attenuation_color[i];
    }
    material.roughness = voxel->roughness;
    material.metallic = voxel->metallic;
    material.transmission = voxel->transmission;
    material.ior = voxel->ior;
    material.attenuation_distance = voxel->attenuation_distance;
    material.volume = true;
    // A wholly rough voxel is matt.
    if (voxel->roughness == 1 && voxel->transmission == 0) material.specular = 0;
    return material;
}

// The cell nearest to the origin, among those in the box around the voxels.
static void choose_anchor(const firn_transform *relative, const VoxelBox *bounds, int32_t anchor[static 3]) {
    firn_transform inverse = transform_inverse(relative);
    for (int i = 0; i < 3; i++)
        anchor[i] = (int32_t)fmin(fmax(floor(inverse.rows[i][3]), bounds->low[i]), bounds->high[i]);
}

static bool pack_volume(Packed *packed, const firn_scene *scene, const VolumePlacement *placement, firn_error *error) {
    VoxelBox bounds = placement->cells;
    if (voxel_box_is_empty(&bounds) || transform_determinant(&placement->transform) == 0) return true;

    firn_transform relative = packed_relative(packed, &placement->transform);
    int32_t anchor[3];
    choose_anchor(&relative, &bounds, anchor);
    dvec3 start = transform_point(&relative, (dvec3){anchor[0], anchor[1], anchor[2]});
    for (int i = 0; i < 3; i++) relative.rows[i][3] = start[i];

    Volume volume = {
        .voxels = volume_view(placement->volume, &bounds, anchor),
        .instance = (uint32_t)packed->instances.count,
        .material_base = (uint32_t)packed->materials.count - 1,
    };
    for (uint32_t voxel = 1; voxel < volume.voxels.material_count; voxel++) {
        firn_material material = material_from(firn_volume_material(placement->volume, (firn_voxel)voxel));
        if (!pack_material(packed, scene, &material, error)) return false;
    }
    return pack_instance(packed, SHAPE_VOLUME, (uint32_t)packed->volumes.count, &relative, error) &&
           list_push(&packed->volumes, error, volume) && list_push(&packed->volume_sources, error, placement->volume);
}

bool pack_volumes(Packed *packed, const firn_scene *scene, firn_error *error) {
    for (size_t i = 0; i < scene->volumes.count; i++)
        if (!pack_volume(packed, scene, &scene->volumes.at[i], error)) return false;
    return true;
}
