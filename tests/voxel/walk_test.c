#include "kernel/voxel_walk.h"
#include "voxel/grid.h"

static VoxelHit trace(VoxelVolume view, vec3 origin, vec3 direction) {
    return voxel_trace(view, (VoxelRay){origin, direction, 0, INFINITY});
}

static firn_voxel visible(firn_voxel voxel) { return grid_medium(voxel) == 0 ? 0 : voxel; }

// Cell by cell in double precision (Amanatides and Woo, 1987). `margin` is the least distance by which the ray missed
// an edge or one of its own ends a face.
static VoxelHit plain_walk(const Grid *grid, VoxelRay ray, double *margin) {
    ivec3 cell;
    *margin = HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        double start = (double)ray.origin[i] + (double)ray.t_min * (double)ray.direction[i];
        cell[i] = (int)floor(start);
        if (ray.direction[i] != 0) *margin = fmin(*margin, fabs(start - round(start)));
    }
    double speed = sqrt((double)dot(ray.direction, ray.direction));
    for (int step = 0; step < 12 * GRID_SIDE; step++) {
        double exits[3];
        int axis = 0;
        for (int i = 0; i < 3; i++) {
            double plane = cell[i] + (ray.direction[i] > 0);
            exits[i] = ray.direction[i] == 0 ? HUGE_VAL : (plane - (double)ray.origin[i]) / (double)ray.direction[i];
            if (exits[i] < exits[axis]) axis = i;
        }
        double t = exits[axis], runner_up = fmin(exits[(axis + 1) % 3], exits[(axis + 2) % 3]);
        *margin = fmin(*margin, speed * fmin(runner_up - t, fabs((double)ray.t_max - t)));
        firn_voxel left = grid_get(grid, cell);
        if (t > (double)ray.t_max) return (VoxelHit){.left = grid_medium(left) > 0 ? left : 0};

        cell[axis] += ray.direction[axis] > 0 ? 1 : -1;
        firn_voxel entered = grid_get(grid, cell);
        if (grid_medium(left) >= 0 && grid_medium(entered) != grid_medium(left))
            return (VoxelHit){
                true, (float)t, 2 * axis + (ray.direction[axis] < 0), visible(left), visible(entered), cell, 0,
                NONE, 0};
    }
    return (VoxelHit){};
}

static vec3 random_point(uint64_t *seed) {
    vec3 point;
    for (int i = 0; i < 3; i++) point[i] = random_float(seed);
    return point;
}

static VoxelRay random_ray(uint64_t *seed) {
    VoxelRay ray = {.origin = (random_point(seed) * 1.6f - 0.3f) * GRID_SIDE, .t_max = INFINITY};
    ray.direction = (random_point(seed) * GRID_SIDE - ray.origin) * 0.1f;
    int zeros = random_below(seed, 3) == 0 ? random_below(seed, 7) : 0;
    for (int i = 0; i < 3; i++)
        if (zeros >> i & 1) ray.direction[i] = random_below(seed, 2) ? 0.0f : -0.0f;
    if (random_below(seed, 3) == 0) ray.t_min = 5 * random_float(seed);
    if (random_below(seed, 3) == 0) ray.t_max = ray.t_min + 8 * random_float(seed);
    return ray;
}

static void check_against_plain_walk(uint64_t seed, ivec3 low, firn_voxel last, bool with_far_voxel) {
    enum { RAYS = 6000 };
    Grid *grid = grid_random(&seed, low, last);
    firn_volume *volume = grid_volume(grid, last);
    if (with_far_voxel) fill_box(volume, -low - 70001, -low - 70001, STONE);
    VoxelVolume view = view_of(volume, low);
    int compared = 0, hits = 0;
    for (int i = 0; i < RAYS; i++) {
        double margin;
        VoxelRay ray = random_ray(&seed);
        VoxelHit hit = voxel_trace(view, ray), expected = plain_walk(grid, ray, &margin);
        if (margin < 1e-3) continue;
        compared++;
        assert_int_equal(hit.found, expected.found);
        assert_int_equal(hit.left, expected.left);
        if (!hit.found) continue;
        hits++;
        assert_near(hit.t, expected.t, 1e-6f * expected.t);
        assert_int_equal(hit.face, expected.face);
        assert_int_equal(hit.entered, expected.entered);
        assert_true(all(equal(hit.cell, expected.cell)));
    }
    assert_true(compared > RAYS / 2 && hits > RAYS / 10);
    firn_volume_free(volume);
    free(grid);
}

TEST(rays_meet_what_a_plain_grid_walk_meets) {
    // Opaque only; glass as the last material; all kinds; and palettes of every width.
    const firn_voxel lasts[] = {LAMP, GLASS, BARRIER, 200};
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t place = seed;
        check_against_plain_walk(seed, random_cell(&place, 100) - 70, lasts[seed % COUNT_OF(lasts)], false);
    }
}

TEST(a_build_twenty_million_blocks_out_is_as_sharp_as_at_the_origin) {
    check_against_plain_walk(1, (ivec3){20'000'003, -61, -19'999'998}, BARRIER, false);
    check_against_plain_walk(2, (ivec3){20'000'003, -61, -19'999'998}, GLASS, true);
    check_against_plain_walk(3, ivec3(-FIRN_VOXEL_LIMIT + 80000), GLASS, true);
}

TEST(a_ray_crosses_forty_million_empty_cells_in_few_steps) {
    firn_volume *volume = volume_with_materials(STONE);
    ivec3 near = {-20'000'000, 3, 5}, far = {20'000'001, 3, 5};
    fill_box(volume, near, near, STONE);
    fill_box(volume, far, far, STONE);
    VoxelHit hit = trace(view_of(volume, near), (vec3){1.5f, 0.5f, 0.5f}, (vec3){1, 0, 0});
    assert_true(hit.found && all(equal(hit.cell, far - near)));
    assert_uint_in_range(hit.steps, 1, 4 * VOXEL_MOST_LEVELS);
    firn_volume_free(volume);
}

TEST(rays_along_grid_lines_hit_the_same_with_either_zero) {
    firn_volume *volume = volume_with_materials(STONE);
    fill_box(volume, ivec3(-2), ivec3(1), STONE);
    VoxelVolume view = view_of(volume, ivec3(0));
    for (int face = 0; face < 6; face++)
        for (int zeros = 0; zeros < 8; zeros++)
            for (int line = -3; line <= 2; line++) {
                vec3 origin = vec3((float)line), direction;
                for (int i = 0; i < 3; i++) direction[i] = zeros >> i & 1 ? -0.0f : 0.0f;
                origin[face / 2] = face % 2 ? 10 : -10;
                direction[face / 2] = face % 2 ? -2 : 2;
                VoxelHit hit = trace(view, origin, direction);
                assert_int_equal(hit.found, line >= -2 && line < 2); // A cell holds its low sides, not its high ones.
                assert_true(!hit.found ||
                            (hit.t == 4 && hit.face == (uint)face && hit.cell[(face / 2 + 1) % 3] == line));
            }
    firn_volume_free(volume);
}

TEST(no_ray_slips_out_of_a_shell_whose_voxels_share_only_edges) {
    enum { RADIUS = 9 };
    uint64_t seed = 5;
    firn_volume *volume = volume_with_materials(STONE);
    for (int x = -RADIUS; x <= RADIUS; x++)
        for (int y = abs(x) - RADIUS; y <= RADIUS - abs(x); y++) {
            ivec3 cell = {x, y, RADIUS - abs(x) - abs(y)};
            fill_box(volume, cell, cell, STONE);
            fill_box(volume, -cell, -cell, STONE);
        }
    VoxelVolume view = view_of(volume, ivec3(0));
    for (int i = 0; i < 40000; i++) {
        vec3 origin = i % 2 ? random_point(&seed) : vec3(random_cell(&seed, 5) - 2) * 0.5f;
        vec3 corner = vec3(random_cell(&seed, 2 * RADIUS + 1) - RADIUS);
        if (!all(equal(corner, origin))) assert_true(trace(view, origin, corner - origin).found);
    }
    firn_volume_free(volume);
}

TEST(water_and_waterlogged_plants_are_one_body_that_ends_at_the_bounds) {
    firn_volume *volume = volume_with_materials(BARRIER);
    fill_box(volume, ivec3(0), ivec3(15), WATER); // Exactly the root.
    fill_box(volume, ivec3(4), (ivec3){15, 8, 8}, KELP);
    VoxelVolume view = view_of(volume, ivec3(0));
    VoxelHit out = trace(view, (vec3){0.5f, 5.5f, 5.5f}, (vec3){1, 0, 0});
    assert_true(out.found && out.t == 15.5f && out.face == 0 && out.left == KELP && out.entered == 0);
    VoxelHit back = trace(view, (vec3){15.5f, 5.5f, 5.5f}, (vec3){-1, 0, 0});
    assert_true(back.found && back.t == 15.5f && back.face == 1 && back.left == WATER && back.cell.x == -1);
    firn_volume_free(volume);
}

TEST(the_last_of_65535_materials_can_be_transparent) {
    firn_error error;
    firn_volume *volume = volume_with_materials(MOST_VOXEL_MATERIALS - 1);
    firn_voxel_material ice = grid_material(GLASS);
    ice.ior = 1.31f;
    assert_int_equal(firn_volume_add_material(volume, "ice", &ice, &error), MOST_VOXEL_MATERIALS);
    assert_int_equal(firn_volume_add_material(volume, "more", &ice, &error), 0);
    assert_contains(error.message, "at most 65535 materials");

    fill_box(volume, ivec3(0), ivec3(2), MOST_VOXEL_MATERIALS);
    VoxelHit hit = trace(view_of(volume, ivec3(0)), vec3(0.5f), (vec3){0, 1, 0});
    assert_true(hit.found && hit.t == 2.5f && hit.left == MOST_VOXEL_MATERIALS && hit.entered == 0);
    firn_volume_free(volume);
}

TEST(nodes_far_beyond_four_gibibytes_are_reached) {
    firn_error error;
    VoxelStore *store = store_create(&error);
    firn_voxel_material stone = grid_material(STONE);
    Cube cube = voxel_materials_add(&store->materials, "stone", &stone, &error);
    store->words = (MOST_PAGES - 1) * VOXEL_PAGE_WORDS - 9; // As if the earlier pages were full.
    for (int level = BRICK_LEVEL; level <= ROOT_LEVEL; level++) {
        EncodedNode node;
        node_encode(level, (Cube[NODE_CHILDREN]){cube}, &node);
        assert_ok(cube = store_place(store, &node, &error), error);
    }
    firn_volume *volume = volume_create(store, cube, &error);
    const int32_t least = -FIRN_VOXEL_LIMIT, corner[3] = {least, least, least};
    VoxelVolume view = volume_view(volume, &(VoxelBox){{least, least, least}, {least, least, least}}, corner);
    VoxelHit hit = trace(view, (vec3){0.5f, 3, 0.5f}, (vec3){0, -1, 0});
    assert_true(hit.found && hit.t == 2 && hit.entered == STONE);
    assert_int_equal(store_claim(store, VOXEL_PAGE_WORDS, &error), 0);
    assert_contains(error.message, "16 GiB");
    firn_volume_free(volume);
}

TEST(rays_that_are_no_rays_miss_and_an_empty_volume_is_never_hit) {
    firn_volume *volume = volume_with_materials(STONE);
    assert_false(trace(view_of(volume, ivec3(0)), vec3(-1.0f), vec3(1.0f)).found);
    fill_box(volume, ivec3(-5), ivec3(5), STONE);
    VoxelVolume view = view_of(volume, ivec3(0));
    assert_false(trace(view, vec3(0.5f), vec3(0.0f)).found);
    for (int axis = 0; axis < 3; axis++) {
        const float bad[] = {NAN, INFINITY, -INFINITY};
        for (size_t i = 0; i < COUNT_OF(bad); i++) {
            vec3 spoiled = vec3(1.0f);
            spoiled[axis] = bad[i];
            assert_false(trace(view, spoiled * -9.0f, vec3(1.0f)).found);
            assert_false(trace(view, vec3(-9.0f), spoiled).found);
        }
    }
    firn_volume_free(volume);
}

TEST(a_probe_gives_the_material_and_where_the_tree_ends) {
    firn_volume *volume = volume_with_materials(LAMP);
    fill_box(volume, ivec3(-8), ivec3(7), STONE); // Around the origin, and still one node of 4x4x4 bricks.
    fill_box(volume, (ivec3){1, 2, 3}, (ivec3){1, 2, 3}, LAMP);
    VoxelVolume view = view_of(volume, ivec3(1));
    assert_int_equal(view.levels, 2);
    VoxelProbe lamp = voxel_probe(view, (ivec3){0, 1, 2}), stone = voxel_probe(view, (ivec3){-5, -9, -9});
    assert_true(lamp.material == LAMP && lamp.depth == 1 && lamp.child == 1 + 4 * 3 + 16 * 2);
    assert_true(stone.material == STONE && stone.depth == 0 && stone.child == 1);
    assert_int_equal(voxel_probe(view, ivec3(-10)).depth, -1);
    firn_volume_free(volume);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_what_a_plain_grid_walk_meets),
        cmocka_unit_test(a_build_twenty_million_blocks_out_is_as_sharp_as_at_the_origin),
        cmocka_unit_test(a_ray_crosses_forty_million_empty_cells_in_few_steps),
        cmocka_unit_test(rays_along_grid_lines_hit_the_same_with_either_zero),
        cmocka_unit_test(no_ray_slips_out_of_a_shell_whose_voxels_share_only_edges),
        cmocka_unit_test(water_and_waterlogged_plants_are_one_body_that_ends_at_the_bounds),
        cmocka_unit_test(the_last_of_65535_materials_can_be_transparent),
        cmocka_unit_test(nodes_far_beyond_four_gibibytes_are_reached),
        cmocka_unit_test(rays_that_are_no_rays_miss_and_an_empty_volume_is_never_hit),
        cmocka_unit_test(a_probe_gives_the_material_and_where_the_tree_ends),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
