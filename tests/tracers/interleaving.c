// The CPU's tracer, compiled here for the plainest processor, against the one that the device has chosen.
#include "cpu/tracer.h"
#include "light/blocks.h"
#include "support/chi_square.h"
#include "tracers/tracing.h"

enum { RAYS = 3000 };

static void assert_same_hit(Hit a, Hit b) {
    assert_true(a.instance == b.instance && a.primitive == b.primitive && a.t == b.t && all(equal(a.point, b.point)));
}

// Returns how many of the rays hit.
static uint check_rays(firn_scene *scene, const Ray rays[static RAYS]) {
    static Hit hits[RAYS];
    static Query closest[RAYS], shadows[RAYS], *list[RAYS];
    const Shot *shot = rigs_shot(scene, rigs_settings("--eye 0,0,0 --target 0,0,-1 --size 32x32"));
    trace_rays(shot, rays, hits, RAYS);
    firn_error error;
    Tree tree;
    assert_ok(tree_build(&tree, shot->packed, &error), error);
    world = shot->packed->world;
    traced_tree = &tree;
    for (uint i = 0; i < RAYS; i++) (list[RAYS - 1 - i] = &closest[i])->ray = rays[i];
    for (uint first = 0, count = 0; first < RAYS; first += count++)
        trace_all_closest(&list[first], min(count, RAYS - first));
    for (uint i = 0; i < RAYS; i++) (list[i] = &shadows[i])->ray = rays[i];
    trace_all_shadows(list, RAYS);
    uint found = 0;
    for (uint i = 0; i < RAYS; i++) {
        assert_same_hit(closest[i].hit, hits[i]);
        assert_same_hit(trace_closest(rays[i]), hits[i]);
        assert_int_equal(shadows[i].shadow, hits[i].instance == NONE ? SHADOW_OPEN : SHADOW_BLOCKED);
        assert_int_equal(trace_shadow(rays[i]), shadows[i].shadow);
        found += hits[i].instance != NONE;
    }
    traced_tree = nullptr;
    tree_free(&tree);
    return found;
}

TEST(a_rays_answer_depends_neither_on_its_company_nor_on_the_processor) {
    rigs_only("cpu");
    firn_scene *scene = jumble_scene();
    firn_volume *volume = blocks_create();
    blocks_fill(volume, matte_block(grey(1)), ivec3(0), ivec3(1));
    blocks_place(scene, volume, firn_transform_identity());
    firn_material veil = matte(grey(1));
    veil.alpha_mode = FIRN_ALPHA_BLEND;
    veil.base_color[3] = 0.3f;
    add_quad(scene, veil, wall(grey(0), 4));
    static Ray rays[RAYS];
    uint64_t seed = 3;
    for (uint i = 0; i < RAYS; i++)
        rays[i] = ray_make(8 * random_vec4(&seed).xyz - 4, random_direction(&seed), 0, FAR, false);
    rays[5].origin.x = rays[6].direction.y = NAN;
    rays[7].origin.z = rays[8].direction.x = INFINITY;
    rays[9].direction = vec3(0.0f);
    assert_uint_in_range(check_rays(scene, rays), RAYS / 4, RAYS * 3 / 4);
}

// Each triangle is the lower left half of a square. A ray along the pile meets every box, so its walker fills up.
TEST(a_ray_that_meets_every_box_of_a_deep_tree_finds_the_one_triangle_in_its_way) {
    rigs_only("cpu");
    enum { COUNT = 1 << 15 };
    static float corners[COUNT][3][3];
    for (int i = 0; i < COUNT; i++) {
        double z = -exp2(60.0 * i / COUNT - 50), side = i == COUNT / 2 ? 3 : 1;
        for (int k = 0; k < 3; k++) floats_store(corners[i][k], xyz(side * (k == 1), side * (k == 2), z));
    }
    firn_scene *scene = rigs_scene();
    firn_primitive pile = shape_primitive(scene, &(Shape){}, matte(grey(1)));
    pile = (firn_primitive){3 * COUNT, COUNT, (const float *)corners, .material = pile.material};
    add_instance(scene, add_mesh(scene, pile), firn_transform_identity());
    static Ray rays[RAYS];
    for (uint i = 0; i < RAYS; i++)
        rays[i] =
            ray_make(vec3(i % 30 ? 5 : 0.9f, 0.9f, i % 60 ? 0 : -2000), vec3(0, 0, i % 60 ? -1 : 1), 0, FAR, false);
    assert_int_equal(check_rays(scene, rays), RAYS / 30);
}

SUITE(INTERLEAVING_TESTS, RIG_TEST(a_rays_answer_depends_neither_on_its_company_nor_on_the_processor),
      RIG_TEST(a_ray_that_meets_every_box_of_a_deep_tree_finds_the_one_triangle_in_its_way));
