#include "render/props.h"

firn_settings props_settings(const char *const *pairs) {
    firn_error error;
    firn_settings settings = firn_settings_default();
    for (; *pairs; pairs += 2) assert_ok(firn_settings_set(&settings, pairs[0], pairs[1], &error), error);
    return settings;
}

firn_scene *props_scene(void) {
    firn_error error;
    firn_scene *scene = firn_scene_create(&error);
    assert_ok(scene, error);
    return scene;
}

void props_add_square(firn_scene *scene, firn_transform transform, float emission) {
    firn_error error = {};
    firn_material material = firn_material_default();
    for (int i = 0; i < 3; i++) material.emission[i] = emission;
    firn_primitive square = {.vertex_count = 4,
                             .triangle_count = 2,
                             .positions = (float[]){-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0},
                             .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
                             .material = firn_scene_add_material(scene, &material, &error)};
    assert_ok(firn_scene_add_instance(scene, firn_scene_add_mesh(scene, &square, 1, &error), &transform, &error),
              error);
}

void props_add_camera(firn_scene *scene, firn_camera camera, const double eye[static 3]) {
    firn_error error;
    camera.transform = firn_transform_look_at(eye, (double[3]){}, (double[]){0, 1, 0});
    assert_ok(firn_scene_add_camera(scene, &camera, &error), error);
}
