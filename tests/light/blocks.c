#include "light/blocks.h"

firn_volume *blocks_create(void) {
    firn_error error;
    firn_volume *volume = firn_volume_create(&error);
    assert_ok(volume, error);
    return volume;
}

firn_voxel_material matte_block(dvec3 albedo) {
    firn_voxel_material material = firn_voxel_material_default();
    floats_store(material.color, albedo);
    material.roughness = 1;
    return material;
}

void blocks_fill(firn_volume *volume, firn_voxel_material material, ivec3 low, ivec3 high) {
    static int materials;
    char name[32];
    snprintf(name, sizeof name, "block %d", materials++);
    firn_error error;
    firn_voxel voxel = firn_volume_add_material(volume, name, &material, &error);
    assert_ok(voxel && firn_volume_fill_box(volume, (int32_t[]){low.x, low.y, low.z},
                                            (int32_t[]){high.x, high.y, high.z}, voxel, &error),
              error);
}

void blocks_place(firn_scene *scene, firn_volume *volume, firn_transform transform) {
    firn_error error;
    assert_ok(firn_scene_add_volume(scene, volume, &transform, &error), error);
    firn_volume_free(volume);
}
