// Energy is neither made nor lost: white things vanish in a white furnace, and closed rooms sum as a geometric series.
#include "light/floor.h"

static const float ROUGHNESSES[] = {0, 0.2f, 0.5f, 1};

static firn_material plastic(float roughness) {
    firn_material material = metal(roughness);
    material.metallic = 0;
    return material;
}

static firn_material coated(float roughness) {
    firn_material material = plastic(0.4f);
    material.clearcoat = 1;
    material.clearcoat_roughness = roughness;
    return material;
}

static firn_material all_layers(float roughness) {
    firn_material material = thin_glass(roughness);
    material.metallic = material.transmission = material.clearcoat = material.specular = 0.5f;
    material.clearcoat_roughness = 0.3f;
    return material;
}

static firn_material velvet(float roughness) {
    firn_material material = plastic(0.5f);
    floats_store(material.sheen_color, grey(1));
    material.sheen_roughness = roughness;
    return material;
}

static firn_material brushed(float roughness) {
    firn_material material = metal(roughness);
    material.anisotropy = 0.8f;
    return material;
}

static firn_material filmed_wax(float roughness) {
    firn_material material = solid_glass(roughness);
    material.transmission = material.diffuse_transmission = 0.8f;
    material.iridescence = 1;
    material.iridescence_ior = 2;
    material.ior = 1.15f;
    return material;
}

static firn_material (*const KINDS[])(float) = {metal,      plastic, coated,  thin_glass, solid_glass,
                                                all_layers, velvet,  brushed, filmed_wax};

typedef void Adder(firn_scene *scene, firn_material material, dvec3 center);

// A row for each kind of material and a column for each roughness. They stand far apart in depth, so that each block
// of the picture answers for one of them.
static void check_furnace(Adder *add) {
    const uint32_t rows = COUNT_OF(KINDS), columns = COUNT_OF(ROUGHNESSES), side = 8;
    firn_scene *scene = rigs_scene();
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            add(scene, KINDS[row](ROUGHNESSES[column]),
                xyz(2.0 * column + 1 - columns, rows - 2.0 * row - 1, -5.0 * (row * columns + column)));
    const firn_image *image = RENDER(scene, FRONT_VIEW "--ortho %u --size %ux%u --env 1,1,1 --spp 32 --bounces 48",
                                     2 * rows, columns * side, rows * side);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++) {
            dvec3 mean = block_mean(image, side, column, row);
            if (!(fabs(mean.x - 1) < 0.03)) fail_msg("kind %u at roughness number %u gives %g", row, column, mean.x);
        }
    assert_color(picture_mean(image), grey(1), 0.004);
}

static void add_exact_sphere(firn_scene *scene, firn_material material, dvec3 center) {
    add_sphere(scene, material, center, 1);
}

static void add_smooth_ball(firn_scene *scene, firn_material material, dvec3 center) {
    add_shape(scene, material, ball_shape(), placed(center, xyz(0.3, 0.4, 0.5), grey(1)));
}

static void add_bumpy_ball(firn_scene *scene, firn_material material, dvec3 center) {
    const uint8_t slopes[4][4] = {{190, 128, 240, 255}, {128, 60, 235, 255}, {80, 170, 238, 255}, {128, 128, 255, 255}};
    firn_texture_use *bumps = &material.textures[FIRN_TEXTURE_NORMAL];
    *bumps = add_texture(scene, 2, 2, (const uint8_t *)slopes);
    bumps->scale[0] = bumps->scale[1] = 5;
    add_smooth_ball(scene, material, center);
}

TEST(white_spheres_vanish_in_a_furnace) { check_furnace(add_exact_sphere); }
TEST(smooth_shaded_meshes_vanish_in_a_furnace) { check_furnace(add_smooth_ball); }
TEST(normal_mapped_meshes_vanish_in_a_furnace) { check_furnace(add_bumpy_ball); }

TEST(a_map_of_one_white_texel_gives_a_flat_picture_of_a_white_sphere) {
    firn_scene *scene = rigs_scene();
    add_sphere(scene, matte(grey(1)), grey(0), 0.9);
    assert_flat(RENDER(scene, FRONT_VIEW "--env %s", environment_file(1, 1, (float[]){1, 1, 1})), grey(1), 1e-5);
}

TEST(an_index_of_zero_is_a_mirror_and_an_index_of_one_is_no_surface) {
    const dvec3 color = {0.8, 0.4, 0.2};
    firn_material materials[] = {plastic(0), thin_glass(0), solid_glass(0),
                                 plastic(0), thin_glass(0), solid_glass(0.5f)};
    firn_scene *scene = rigs_scene();
    for (int i = 0; i < 6; i++) {
        materials[i].ior = i < 3 ? 0 : 1;
        floats_store(materials[i].base_color, color);
        add_sphere(scene, materials[i], xyz(2 * i - 5, 0, -100 * i), 1.5);
    }
    // Each sphere's middle pixels.
    const firn_image *image = RENDER(scene, FRONT_VIEW "--size 18x3 --env 1,1,1");
    const dvec3 expected[] = {grey(1), grey(1), grey(1), color, color * color, color * color};
    for (uint32_t i = 0; i < 6; i++) assert_color(pixel_at(image, 3 * i + 1, 1), expected[i], 1e-3);
}

static const dvec3 WALL_ALBEDO = {0.7, 0.5, 0.2};
#define IN_ROOM "--eye 0.2,0.1,0.3 --target 1,0.5,-1 --fov 100 --spp 64 "

static firn_material glowing_wall(void) {
    firn_material material = matte(WALL_ALBEDO);
    floats_store(material.emission, grey(1));
    return material;
}

static void check_series(const firn_scene *room) {
    const dvec3 albedo = WALL_ALBEDO;
    assert_flat(RENDER(room, IN_ROOM "--bounces 0"), grey(1), 1e-6);
    assert_color(picture_mean(RENDER(room, IN_ROOM "--bounces 1")), 1 + albedo, 0.005);
    assert_color(picture_mean(RENDER(room, IN_ROOM "--bounces 2")), 1 + albedo + albedo * albedo, 0.005);
    assert_color(picture_mean(RENDER(room, IN_ROOM "--bounces 24")), 1 / (1 - albedo), 0.015);
}

TEST(a_glowing_room_sums_its_bounces) {
    firn_scene *room = rigs_scene();
    add_box(room, glowing_wall(), xyz(1, 2, 1.5), xyz(-1, -1, -1));
    add_sphere(room, glowing_wall(), xyz(0.4, 0, -0.5), 0.3);
    check_series(room);
}

TEST(the_inside_of_a_glowing_sphere_sums_its_bounces) {
    firn_material material = glowing_wall();
    material.double_sided = true;
    firn_scene *room = rigs_scene();
    add_sphere(room, material, grey(0), 2);
    check_series(room);
}

// Here the lights are sampled, so the two strategies' weights must add up for every lobe.
TEST(white_things_vanish_in_a_room_of_lights) {
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        firn_scene *room = rigs_scene();
        add_box(room, glowing(grey(1)), grey(6), grey(-6));
        add_sphere(room, KINDS[kind](0.5f), grey(0), 1.42);
        assert_color(picture_mean(RENDER(room, FRONT_VIEW "--spp 64 --bounces 24")), grey(1), 0.02);
    }
}

SUITE(FURNACE_TESTS, RIG_TEST(white_spheres_vanish_in_a_furnace), RIG_TEST(smooth_shaded_meshes_vanish_in_a_furnace),
      RIG_TEST(normal_mapped_meshes_vanish_in_a_furnace),
      RIG_TEST(a_map_of_one_white_texel_gives_a_flat_picture_of_a_white_sphere),
      RIG_TEST(an_index_of_zero_is_a_mirror_and_an_index_of_one_is_no_surface),
      RIG_TEST(a_glowing_room_sums_its_bounces), RIG_TEST(the_inside_of_a_glowing_sphere_sums_its_bounces),
      RIG_TEST(white_things_vanish_in_a_room_of_lights));
