#include "tracers/tracing.h"

#include <string.h>

void trace_rays(const Shot *shot, const Ray *rays, Hit *hits, uint32_t count) {
    firn_error error;
    assert_ok(shot->stage->calls->trace(shot->stage, rays, hits, count, &(double){0}, &error), error);
}

static dvec3 random_point(uint64_t *seed, double reach) {
    dvec3 point;
    for (int i = 0; i < 3; i++) point[i] = reach * (2 * (double)random_float(seed) - 1);
    return point;
}

// The long ones make the builder split space.
static void add_loose_triangles(firn_scene *scene, uint64_t *seed) {
    enum { COUNT = 1000, COPIES = 20 };
    float corners[COUNT][3][3];
    for (int i = 0; i < COUNT; i++) {
        dvec3 center = random_point(seed, 4);
        for (int k = 0; k < 3; k++) floats_store(corners[i][k], center + random_point(seed, i % 2 ? 0.5 : 0.1));
        if (i % 10 == 0) floats_store(corners[i][0], random_point(seed, 4));
        if (i % 100 == 1) memcpy(corners[i][1], corners[i][0], sizeof corners[i][0]);
    }
    for (int i = 0; i < COPIES; i++) memcpy(corners[COUNT - 1 - i], corners[3], sizeof corners[3]);
    firn_primitive loose = shape_primitive(scene, &(Shape){}, matte(grey(1)));
    loose = (firn_primitive){3 * COUNT, COUNT, (const float *)corners, .material = loose.material};
    add_instance(scene, add_mesh(scene, loose), firn_transform_identity());
}

firn_scene *jumble_scene(void) {
    firn_scene *scene = rigs_scene();
    uint64_t seed = 7;
    add_loose_triangles(scene, &seed);
    Shape shapes[] = {ball_shape(), box_shape(grey(-1), grey(1))};
    firn_mesh_id meshes[2];
    for (int i = 0; i < 2; i++) meshes[i] = add_mesh(scene, shape_primitive(scene, &shapes[i], matte(grey(1))));
    for (int i = 0; i < 24; i++) {
        dvec3 position = random_point(&seed, 4), turn = random_point(&seed, 2);
        dvec3 scale = (0.6 + random_point(&seed, 0.4)) * xyz(i % 3 ? 1 : -1, 1, 1);
        add_instance(scene, meshes[i % 4 > 0], placed(position, turn, scale));
        add_sphere(scene, matte(grey(1)), random_point(&seed, 4), 0.02 * (i + 1));
        if (i % 4 == 0) add_box(scene, matte(grey(1)), position + 0.5, position + 1.5);
    }
    return scene;
}
