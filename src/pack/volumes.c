// Voxel volumes and their materials. The voxels themselves stay where they are.
#include "pack/steps.h"
#include "scene/site.h"
#include "voxel/view.h"
#include "voxel/volume.h"

// A voxel that lets light through is a solid, so that touching ones form a body.
firn_material material_from_voxel(const firn_voxel_material *voxel) {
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
    material.scattering = voxel->scattering;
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

static Box voxels_box(const VoxelVolume *voxels) { return (Box){vec3(voxels->low.xyz), vec3(voxels->high.xyz + 1)}; }

static bool pack_skin(Packed *packed, const ModelSet *models, const Skin *skin, firn_error *error) {
    static const firn_texture_slot slots[SKIN_MAPS] = {FIRN_TEXTURE_METALLIC_ROUGHNESS, FIRN_TEXTURE_NORMAL,
                                                       FIRN_TEXTURE_EMISSION, FIRN_TEXTURE_TRANSMISSION};
    firn_voxel_material optics = skin_optics(skin);
    firn_material material = material_from_voxel(&optics);
    material.volume = false;
    if (skin->maps[SKIN_METALLIC_ROUGHNESS].size != 0) material.specular = 1;
    Bitmap maps[SKIN_MAPS];
    for (uint32_t i = 0; i < SKIN_MAPS; i++) {
        ModelImage map = skin->maps[i];
        if (map.size == 0) continue;
        maps[i] = (Bitmap){image_width(map), image_height(map), (uint8_t *)&models->texels.at[map.first_texel]};
        firn_texture_use *use = &material.textures[slots[i]];
        use->texture.id = i + 1;
        use->wrap[0] = use->wrap[1] = FIRN_WRAP_CLAMP;
        use->nearest = true;
    }
    if (!pack_material(packed, &(firn_scene){.textures = {.at = maps, .count = SKIN_MAPS}}, &material, error))
        return false;
    packed->materials.at[packed->materials.count - 1].flags |= MATERIAL_SKIN;
    return true;
}

bool pack_volume_materials(Packed *packed, const firn_scene *scene, size_t index, firn_error *error) {
    Volume *volume = &packed->volumes.at[index];
    volume->material_base = (uint32_t)packed->materials.count - 1;
    for (uint32_t voxel = 1; voxel < volume->voxels.material_count; voxel++) {
        firn_material material =
            material_from_voxel(firn_volume_material(packed->volume_sources.at[index], (firn_voxel)voxel));
        if (!pack_material(packed, scene, &material, error)) return false;
    }
    volume->skin_base = (uint32_t)packed->materials.count;
    const ModelSet *models = packed->volume_sources.at[index]->store->models;
    for (size_t i = 0; models && i < models->skins.count; i++)
        if (!pack_skin(packed, models, &models->skins.at[i], error)) return false;
    return true;
}

static bool pack_volume(Packed *packed, const firn_scene *scene, const VolumePlacement *placement, firn_error *error) {
    firn_transform relative = packed_relative(packed, &placement->transform);
    int32_t anchor[3];
    VoxelBox cells = site_shown_cells(placement, packed->roofless);
    choose_anchor(&relative, &cells, anchor);
    dvec3 start = transform_point(&relative, (dvec3){anchor[0], anchor[1], anchor[2]});
    for (int i = 0; i < 3; i++) relative.rows[i][3] = start[i];

    uint32_t index = (uint32_t)packed->volumes.count;
    Volume volume = {.voxels = volume_view(placement->volume, &cells, anchor),
                     .instance = (uint32_t)packed->instances.count};
    size_t object = scene->instances.count + scene->spheres.count + (size_t)(placement - scene->volumes.at) + 1;
    return pack_instance(packed, SHAPE_VOLUME, index, object, &relative, error) &&
           list_push(&packed->volumes, error, volume) && list_push(&packed->volume_sources, error, placement->volume) &&
           list_push(&packed->volume_boxes, error, voxels_box(&volume.voxels)) &&
           pack_volume_materials(packed, scene, index, error);
}

bool pack_volumes(Packed *packed, const firn_scene *scene, firn_error *error) {
    for (size_t i = 0; i < scene->volumes.count; i++)
        if (!voxel_box_is_empty(&scene->volumes.at[i].cells) &&
            !pack_volume(packed, scene, &scene->volumes.at[i], error))
            return false;
    return true;
}

// A box that must grow takes some cells more, so that a stroke along its edge seldom rebuilds the top level.
static bool grow_box(Box *box, Box needed) {
    const float spare_cells = 16;
    bvec3 below = lessThan(needed.low, box->low), above = lessThan(box->high, needed.high);
    *box = (Box){mix(box->low, needed.low - spare_cells, below), mix(box->high, needed.high + spare_cells, above)};
    return any(below) || any(above);
}

void repack_voxels(Packed *packed, const firn_scene *scene, Changes *changes) {
    for (size_t i = 0, index = 0; i < scene->volumes.count; i++) {
        const VolumePlacement *placement = &scene->volumes.at[i];
        if (voxel_box_is_empty(&placement->cells)) continue;
        VoxelVolume *voxels = &packed->volumes.at[index].voxels, before = *voxels;
        VoxelBox cells = site_shown_cells(placement, packed->roofless);
        *voxels =
            volume_view(placement->volume, &cells, (int32_t[]){before.anchor.x, before.anchor.y, before.anchor.z});
        changes->materials |= voxels->material_count != before.material_count;
        changes->boxes |= grow_box(&packed->volume_boxes.at[index], voxels_box(voxels));
        packed->volume_sources.at[index++] = placement->volume;
    }
}
