// Builds a scene in code and renders it: a gold ball on a grey floor, under the sky.
#include <firn.h>
#include <stdio.h>

static bool build(firn_scene *scene, firn_error *error) {
    firn_material gold = firn_material_default(), paint = firn_material_default();
    gold.base_color[1] = 0.77f;
    gold.base_color[2] = 0.34f;
    gold.roughness = 0.2f;
    paint.metallic = 0;
    for (int i = 0; i < 3; i++) paint.base_color[i] = 0.5f;

    firn_primitive floor = {
        .vertex_count = 4,
        .triangle_count = 2,
        .positions = (float[]){-2, 0, 2, 2, 0, 2, 2, 0, -2, -2, 0, -2},
        .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
        .material = firn_scene_add_material(scene, &paint, error),
    };
    firn_sphere ball = {.center = {0, 1, 0}, .radius = 1, .material = firn_scene_add_material(scene, &gold, error)};
    return floor.material.id && ball.material.id && firn_scene_add_sphere(scene, &ball, error) &&
           firn_scene_add_instance(scene, firn_scene_add_mesh(scene, &floor, 1, error), nullptr, error);
}

int main(int count, char **words) {
    firn_settings settings = firn_settings_default();
    settings.size[0] = 640;
    settings.size[1] = 360;
    settings.spp = 16;
    settings.env = "sky";

    firn_error error = {};
    firn_scene *scene = firn_scene_create(&error);
    firn_device *device = firn_device_open(nullptr, &error);
    firn_image *image = build(scene, &error) ? firn_render(device, scene, &settings, &error) : nullptr;
    bool saved = firn_image_save(image, count > 1 ? words[1] : "ball.png", &error);
    if (!saved) fprintf(stderr, "%s\n", error.message);

    firn_image_free(image);
    firn_device_close(device);
    firn_scene_free(scene);
    return saved ? 0 : 1;
}
