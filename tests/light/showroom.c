#include "light/showroom.h"

static void add_balls(firn_scene *scene, const firn_transform *whole, bool instanced) {
    const firn_transform places[] = {
        placed(xyz(-1.2, 0.5, 0), xyz(0.3, 0.5, 0.1), grey(0.5)),
        placed(xyz(0, 0.4, -1), xyz(0, 1, 0.4), xyz(-0.8, 0.4, 0.3)),
        placed(xyz(1.2, 0.6, 0), xyz(2, 0, 0), xyz(0.3, 0.6, 0.4)),
    };
    firn_material material = metal(0.6f);
    material.metallic = 0.5f;
    floats_store(material.base_color, xyz(0.9, 0.5, 0.2));
    Shape ball = ball_shape();
    firn_mesh_id mesh = {};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (i == 0 || !instanced) mesh = add_mesh(scene, shape_primitive(scene, &ball, material));
        add_instance(scene, mesh, transform_compose(whole, &places[i]));
    }
}

firn_scene *showroom_scene(Showroom room) {
    firn_scene *scene = rigs_scene();
    firn_transform whole = placed(room.position, grey(0), grey(room.scale));
    firn_material glass = solid_glass(0);
    floats_store(glass.attenuation_color, xyz(0.5, 0.9, 0.7));
    glass.attenuation_distance = (float)room.scale;
    add_shape(scene, matte(grey(0.7)), quad_shape((Quad){grey(0), {4, 0.1, 0}, {0, -0.05, -4}}), whole);
    add_shape(scene, glass, box_shape(xyz(-0.8, 0.1, 0.7), xyz(-0.1, 0.6, 1.1)), whole);
    add_shape(scene, glowing(grey(2)), quad_shape(ceiling(xyz(0, 3, 0), 1)), whole);
    add_balls(scene, &whole, room.instanced);
    add_sphere(scene, matte(xyz(0.2, 0.4, 0.9)), transform_point(&whole, xyz(0.5, 0.35, 0.8)), 0.3 * room.scale);
    add_lamp(scene, transform_point(&whole, xyz(2, 2, 2)), grey(5 * room.scale * room.scale));
    add_sun(scene, xyz(-3, 1, 1), grey(1));
    return scene;
}

firn_settings showroom_settings(Showroom room) {
    firn_settings settings = rigs_settings("--size 16x16 --spp 32 --fov 45 --env 0.2,0.2,0.3");
    dvec3_store(settings.eye, room.position + xyz(0.3, 2.2, 3.4) * room.scale);
    dvec3_store(settings.target, room.position);
    return settings;
}
