// Light sampling draws directions with the density that a bounce assumes when it finds the same light. Were the two to
// differ, their shares would not add up to one.
#include "kernel/bvh_walk.h"
#include "kernel/lights.h"
#include "light/blocks.h"
#include "support/chi_square.h"

static const Receiver UPRIGHT = {{0.1f, 0.2f, -0.3f}, {0, 1, 0}, false};
static const Receiver GLASS = {{-1.4f, 1.1f, 0.6f}, {0.6f, 0, 0.8f}, true};

// A speck around the camera keeps the origin where it is.
static void pack(firn_scene *scene, const char *flags) {
    add_sphere(scene, matte(grey(1)), grey(0), 0.01);
    firn_error error;
    Packed *packed = rigs_shot(scene, rigs_settings("--eye 0,0,0 --target 0,0,-1 %s", flags))->packed;
    assert_ok(pack_bvh(packed, &error), error);
    world = packed->world;
}

// The densities of all the lights that lie in one direction, hidden or not.
typedef struct {
    float sum;
    float wanted;
    bool found; // One of them is `wanted`.
} Densities;

static void densities_add(Densities *densities, float density) {
    densities->sum += density;
    densities->found |= abs(density - densities->wanted) <= 0.01f * density;
}

static void add_emitters(Densities *densities, Receiver receiver, vec3 direction) {
    const float bounce_pdf = 1e-8f;
    Ray ray = ray_make(receiver.position, direction, 0, FAR, false);
    for (Hit hit; (hit = bvh_closest(ray)).instance != NONE; ray.t_min = hit.t * 1.00001f) {
        Surface surface = surface_at(hit);
        if (max3(surface_emission(surface, world.materials.at[surface.material], -direction)) == 0) continue;
        // The power heuristic, solved for the other density.
        densities_add(densities, bounce_pdf * sqrt(1 / emission_weight(hit, surface, receiver, bounce_pdf) - 1));
    }
}

static Densities densities_toward(Receiver receiver, vec3 direction, float wanted) {
    Densities densities = {.wanted = wanted};
    Candidates candidates = candidates_for(receiver);
    if (world.emitter_count > 0) add_emitters(&densities, receiver, direction);
    if (world.sky.irradiance > 0)
        densities_add(&densities, candidate_odds(candidates, world.sky.irradiance) *
                                      sky_pdf(sky_coordinates(direction), direction));
    for (const Sun *sun = world.suns.at; sun < world.suns.at + world.sun_count; sun++)
        if (square(length(direction - sun->direction.xyz)) < 2 * sun->direction.w)
            densities_add(&densities,
                          candidate_odds(candidates, sun_importance(*sun, receiver)) / (2 * PI * sun->direction.w));
    return densities;
}

static float light_pdf(const void *receiver, vec3 at) {
    return densities_toward(*(const Receiver *)receiver, at, 0).sum;
}

// A draw that misstates its own density is dropped, which the total then shows.
static bool draw_light(const void *context, vec4 u, vec3 *drawn) {
    const Receiver *receiver = context;
    LightSample light = light_sample(*receiver, u.xy, u.z);
    *drawn = light.direction;
    return light.sized && max3(light.radiance) > 0 && densities_toward(*receiver, light.direction, light.pdf).found;
}

static bool fits_at(Receiver receiver) { return fits_on_sphere(draw_light, light_pdf, &receiver); }

static const char *spotted_map(void) {
    enum { WIDTH = 24, HEIGHT = 11 };
    static char flags[PATH_SIZE + 64];
    float rgb[3 * WIDTH * HEIGHT];
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(rgb); i++) rgb[i] = 0.1f + 20 * powf(random_float(&seed), 30);
    rgb[0] = rgb[COUNT_OF(rgb) - 1] = 100; // At the poles and on the seam.
    snprintf(flags, sizeof flags, "--env %s --env-rotate 70", environment_file(WIDTH, HEIGHT, rgb));
    return flags;
}

TEST(a_turned_map_is_drawn_by_its_pdf) {
    pack(rigs_scene(), spotted_map());
    assert_true(fits_at(UPRIGHT));
}

TEST(the_sky_and_its_sun_are_drawn_by_their_pdf) {
    pack(rigs_scene(), "--env sky --sun 40,12");
    assert_true(fits_at(UPRIGHT));
}

static void add_glowing_triangles(firn_scene *scene) {
    firn_material both_sides = glowing(xyz(1, 2, 3));
    both_sides.double_sided = true;
    add_quad(scene, both_sides, (Quad){{1, 1, 1}, {0.8, 0.3, 0}, {0, 0.2, 0.9}});
    Shape box = box_shape(grey(-1), grey(1));
    firn_mesh_id mesh = add_mesh(scene, shape_primitive(scene, &box, glowing(grey(2))));
    add_instance(scene, mesh, placed(xyz(-2, 3, 0), xyz(0.4, 0.2, 0), xyz(1, 0.3, 0.6)));
    add_instance(scene, mesh, placed(xyz(0, 0.5, -3), xyz(0, 1, 0.5), xyz(-0.4, 0.9, 0.5)));
}

TEST(glowing_triangles_are_drawn_by_their_pdf_however_they_are_placed) {
    firn_scene *scene = rigs_scene();
    add_glowing_triangles(scene);
    pack(scene, "");
    assert_true(fits_at(UPRIGHT));
}

TEST(glowing_spheres_are_drawn_by_their_pdf_near_and_far) {
    firn_scene *scene = rigs_scene();
    add_sphere(scene, glowing(grey(1)), xyz(1, 1.2, 0), 1.3);
    add_sphere(scene, glowing(grey(1e5)), xyz(-40, 50, 10), 0.2);
    pack(scene, "");
    assert_true(fits_at(UPRIGHT));
}

TEST(a_glowing_label_gets_few_samples_under_the_sun_and_a_lamp_as_faint_gets_many) {
    for (int lamp = 0; lamp < 2; lamp++) {
        firn_scene *scene = rigs_scene();
        add_sphere(scene, glowing(grey(lamp ? 4 : 1)), xyz(1, 3, 0), lamp ? 0.05 : 0.1);
        pack(scene, "--env sky --sun 40,60");
        float odds = candidate_tree_odds(candidates_for(UPRIGHT));
        assert_true(lamp ? odds > 1.0f / 6 : odds > 0 && odds < 0.05f);
        assert_true(fits_at(UPRIGHT));
    }
}

// A frame around a hole, across four tiles, and a block of another material in the hole.
static void add_glowing_voxels(firn_scene *scene) {
    firn_voxel_material material = matte_block(grey(0));
    floats_store(material.emission, grey(1));
    firn_error error;
    firn_volume *volume = blocks_create();
    blocks_fill(volume, material, ivec3(-6, 5, -4), ivec3(8, 5, 7));
    assert_ok(firn_volume_fill_box(volume, (int32_t[]){-2, 5, -1}, (int32_t[]){3, 5, 4}, 0, &error), error);
    floats_store(material.emission, grey(9));
    blocks_fill(volume, material, ivec3(0, 5, 1), ivec3(1, 6, 2));
    blocks_place(scene, volume, placed(xyz(0, 0.5, 0), xyz(0.2, 0.5, 0), xyz(-0.5, 0.4, 0.3)));
}

TEST(clusters_of_voxel_faces_are_drawn_by_their_pdf) {
    firn_scene *scene = rigs_scene();
    add_glowing_voxels(scene);
    pack(scene, "");
    assert_true(fits_at(UPRIGHT));
}

TEST(all_kinds_together_are_drawn_by_their_pdf_from_both_sides_of_glass) {
    firn_scene *scene = rigs_scene();
    add_glowing_triangles(scene);
    add_glowing_voxels(scene);
    add_sphere(scene, glowing(grey(3)), xyz(-2, -1, -1), 0.5);
    add_lamp(scene, xyz(0, 1, 2), grey(2));
    add_sun(scene, xyz(1, 1, 0), grey(1));
    pack(scene, spotted_map());
    assert_true(fits_at(GLASS));
}

enum { LAMPS = 300, CHOICES = 50'000 };

static void add_random_lamp(firn_scene *scene, uint64_t *seed) {
    vec4 u = random_vec4(seed);
    firn_light light = {u.x < 0.5f ? FIRN_LIGHT_SPOT : FIRN_LIGHT_POINT, .outer_angle = 0.1f + 1.4f * u.y};
    dvec3_store(light.position, __builtin_convertvector(random_direction(seed) * (2 + 5 * u.z), dvec3));
    dvec3_store(light.direction, __builtin_convertvector(random_direction(seed), dvec3));
    floats_store(light.intensity, grey(0.1 + (double)u.w));
    add_light(scene, light);
}

static void check_choices(Receiver receiver, uint64_t *seed) {
    double observed[LAMPS] = {}, expected[LAMPS];
    for (uint i = 0; i < LAMPS; i++) {
        expected[i] = CHOICES * (double)light_tree_odds(i, receiver);
        LightSample light = emitter_sample(world.emitters.at[i], receiver.position, vec2(0));
        if (max3(light.radiance) > 0 && (receiver.two_sided || dot(light.direction, receiver.normal) > 0))
            assert_true(expected[i] > 0);
    }
    for (int i = 0; i < CHOICES; i++) {
        Choice choice = light_tree_choose(light_importance(0, receiver), receiver, random_float(seed));
        if (choice.index == NONE) continue;
        assert_near(CHOICES * (double)choice.odds / expected[choice.index], 1, 1e-5);
        observed[choice.index]++;
    }
    assert_true(fits_counts(observed, expected, LAMPS));
}

TEST(the_light_tree_chooses_by_its_odds_and_leaves_out_no_light_that_shines) {
    firn_scene *scene = rigs_scene();
    uint64_t seed = 3;
    for (int i = 0; i < LAMPS; i++) add_random_lamp(scene, &seed);
    pack(scene, "");
    assert_int_equal(world.emitter_count, LAMPS);
    check_choices(UPRIGHT, &seed);
    check_choices(GLASS, &seed);
}

SUITE(LIGHT_TESTS, RIG_TEST(a_turned_map_is_drawn_by_its_pdf), RIG_TEST(the_sky_and_its_sun_are_drawn_by_their_pdf),
      RIG_TEST(glowing_triangles_are_drawn_by_their_pdf_however_they_are_placed),
      RIG_TEST(glowing_spheres_are_drawn_by_their_pdf_near_and_far),
      RIG_TEST(a_glowing_label_gets_few_samples_under_the_sun_and_a_lamp_as_faint_gets_many),
      RIG_TEST(clusters_of_voxel_faces_are_drawn_by_their_pdf),
      RIG_TEST(all_kinds_together_are_drawn_by_their_pdf_from_both_sides_of_glass),
      RIG_TEST(the_light_tree_chooses_by_its_odds_and_leaves_out_no_light_that_shines));

int main(void) { return rigs_run_on_cpu(&LIGHT_TESTS); }
