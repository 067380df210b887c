// The two lists of a volume's faces: those that emit, and the greedy mesh.
#include "scene/scene.h"
#include "support/greedy_mesh.h"
#include "voxel/emitters.h"
#include "voxel/grid.h"

static bool is_exposed(const Grid *grid, ivec3 cell, int face) {
    int own = grid_medium(grid_get(grid, cell));
    cell[face / 2] += face % 2 ? 1 : -1;
    int other = grid_medium(grid_get(grid, cell));
    return own != 0 && other != -1 && other != own;
}

static EmitterClusters emitters_of(const firn_volume *volume) {
    firn_error error;
    EmitterClusters clusters;
    assert_ok(volume_emitters(volume, &clusters, &error), error);
    return clusters;
}

TEST(clusters_hold_each_exposed_emissive_face_once) {
    for (uint64_t run = 0; run < 4; run++) {
        uint64_t seed = run;
        Grid *grid = grid_random(&seed, -random_cell(&seed, 64), run % 2 ? BARRIER : LAMP);
        firn_volume *volume = grid_volume(grid, BARRIER);
        EmitterClusters clusters = emitters_of(volume);
        uint8_t *listed = calloc(GRID_CELLS, 1);
        for (const EmitterCluster *cluster = clusters.at; cluster < clusters.at + clusters.count; cluster++)
            for (int bit = 0; bit < 64; bit++) {
                if (!(cluster->mask >> bit & 1)) continue;
                int a = (cluster->face / 2 + 1) % 3, b = (cluster->face / 2 + 2) % 3;
                assert_true(cluster->cell[a] % CLUSTER_SIDE == 0 && cluster->cell[b] % CLUSTER_SIDE == 0);
                ivec3 cell = cell_load(cluster->cell) - grid->low;
                cell[a] += bit % CLUSTER_SIDE;
                cell[b] += bit / CLUSTER_SIDE;
                assert_int_equal(grid_get(grid, cell), cluster->material);
                uint8_t *faces = &listed[(cell.y * GRID_SIDE + cell.z) * GRID_SIDE + cell.x];
                assert_false(*faces >> cluster->face & 1);
                *faces |= 1 << cluster->face;
            }
        for (int i = 0; i < GRID_CELLS; i++) {
            bool emits = grid->cells[i] == LAMP || grid->cells[i] == GLOWING_GLASS;
            for (int face = 0; face < 6; face++)
                assert_int_equal(listed[i] >> face & 1, emits && is_exposed(grid, grid_cell(i), face));
        }
        assert_true(clusters.count > 0);
        free(listed);
        free(clusters.at);
        firn_volume_free(volume);
        free(grid);
    }
}

TEST(a_sea_of_lava_in_endless_rock_is_a_cluster_for_each_64_faces) {
    firn_volume *volume = volume_with_materials(LAMP);
    fill_box(volume, (ivec3){-9'000'000, -999, -9'000'000}, (ivec3){9'000'000, 10, 9'000'000}, STONE);
    fill_box(volume, (ivec3){-128, -256, -128}, (ivec3){127, 10, 127}, LAMP);
    EmitterClusters clusters = emitters_of(volume);
    assert_int_equal(clusters.count, 256 * 256 / 64);
    for (size_t i = 0; i < clusters.count; i++)
        assert_true(clusters.at[i].mask == UINT64_MAX && clusters.at[i].face == 3 && clusters.at[i].cell[1] == 10);
    free(clusters.at);
    firn_volume_free(volume);
}

TEST(the_order_of_clusters_does_not_depend_on_the_numbers_of_materials) {
    EmitterClusters clusters[2];
    for (int swapped = 0; swapped < 2; swapped++) {
        firn_volume *volume = volume_with_materials(BARRIER);
        for (int i = 0; i < 40; i++) {
            ivec3 cell = {2 * i - 40, 0, 2 * (i % 3)};
            fill_box(volume, cell, cell, i % 2 == swapped ? LAMP : GLOWING_GLASS);
        }
        clusters[swapped] = emitters_of(volume);
        firn_volume_free(volume);
    }
    assert_int_equal(clusters[0].count, clusters[1].count);
    for (size_t i = 0; i < clusters[0].count; i++) {
        clusters[1].at[i].material = LAMP + GLOWING_GLASS - clusters[1].at[i].material;
        assert_memory_equal(&clusters[0].at[i], &clusters[1].at[i], sizeof(EmitterCluster));
    }
    free(clusters[0].at);
    free(clusters[1].at);
}

static firn_scene *meshed(const firn_volume *volume, ivec3 low, ivec3 high) {
    firn_error error;
    firn_scene *scene = firn_scene_create(&error);
    assert_ok(greedy_mesh_add(scene, volume, &(VoxelBox){{low.x, low.y, low.z}, {high.x, high.y, high.z}}, &error),
              error);
    return scene;
}

TEST(a_cropped_box_meshes_to_twelve_triangles) {
    firn_volume *volume = volume_with_materials(STONE);
    fill_box(volume, ivec3(-9), ivec3(30), STONE);
    firn_scene *scene = meshed(volume, ivec3(-20), ivec3(4));
    firn_scene_info info = firn_scene_describe(scene);
    assert_int_equal(info.triangles, 12);
    assert_true(info.min[0] == -9 && info.max[2] == 5);
    firn_scene_free(scene);
    firn_volume_free(volume);
}

TEST(a_greedy_mesh_has_the_area_of_the_exposed_faces_in_each_direction) {
    uint64_t seed = 11;
    Grid *grid = grid_random(&seed, ivec3(-13), BARRIER);
    firn_volume *volume = grid_volume(grid, BARRIER);
    firn_scene *scene = meshed(volume, grid->low, grid->low + GRID_SIDE - 1);
    double areas[6] = {};
    const Mesh *mesh = scene->meshes.at;
    for (const firn_primitive *part = mesh->primitives; part < mesh->primitives + mesh->primitive_count; part++)
        for (size_t i = 0; i < part->triangle_count; i++) {
            dvec3 corners[3];
            for (int j = 0; j < 3; j++) corners[j] = dvec3_widen(&part->positions[3 * part->indices[3 * i + j]]);
            dvec3 normal = dvec3_cross(corners[1] - corners[0], corners[2] - corners[0]);
            for (int axis = 0; axis < 3; axis++) areas[2 * axis + (normal[axis] > 0)] += fabs(normal[axis]) / 2;
        }
    for (int face = 0; face < 6; face++) {
        int exposed = 0;
        for (int i = 0; i < GRID_CELLS; i++) exposed += is_exposed(grid, grid_cell(i), face);
        assert_near(areas[face], exposed, 0);
    }
    firn_scene_free(scene);
    firn_volume_free(volume);
    free(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clusters_hold_each_exposed_emissive_face_once),
        cmocka_unit_test(a_sea_of_lava_in_endless_rock_is_a_cluster_for_each_64_faces),
        cmocka_unit_test(the_order_of_clusters_does_not_depend_on_the_numbers_of_materials),
        cmocka_unit_test(a_cropped_box_meshes_to_twelve_triangles),
        cmocka_unit_test(a_greedy_mesh_has_the_area_of_the_exposed_faces_in_each_direction),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
