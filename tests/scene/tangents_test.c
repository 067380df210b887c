#include "scene/scene.h"
#include "support/gltf_builder.h"

static const float FACING_Z[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
static const uint32_t QUAD_INDICES[] = {0, 1, 2, 0, 2, 3};

// A scene that holds the primitive, under a material with a texture in `slot`.
static firn_scene *with_map(firn_primitive primitive, firn_texture_slot slot, uint32_t uv_set) {
    firn_error error = {};
    firn_scene *scene = firn_scene_create(&error);
    firn_material material = firn_material_default();
    material.textures[slot].texture = firn_scene_add_texture(scene, 1, 1, (uint8_t[]){128, 128, 255, 255}, &error);
    material.textures[slot].uv_set = uv_set;
    primitive.material = firn_scene_add_material(scene, &material, &error);
    assert_ok(firn_scene_add_mesh(scene, &primitive, 1, &error).id, error);
    return scene;
}

static firn_primitive quad(const float *uvs) {
    return (firn_primitive){4, 2, QUAD_POSITIONS, FACING_Z, .uvs = {uvs}, .indices = QUAD_INDICES};
}

static const firn_primitive *result(const firn_scene *scene) { return scene->meshes.at[0].primitives; }

static const float *corner_tangent(const firn_primitive *primitive, size_t corner) {
    return &primitive->tangents[4 * (size_t)primitive->indices[corner]];
}

static void assert_corners(const firn_scene *scene, size_t first, size_t end, const float tangent[static 4]) {
    for (size_t corner = first; corner < end; corner++)
        for (int i = 0; i < 4; i++) assert_near(corner_tangent(result(scene), corner)[i], tangent[i], 1e-6);
}

static void assert_quad(firn_primitive primitive, const float tangent[static 4]) {
    firn_scene *scene = with_map(primitive, FIRN_TEXTURE_NORMAL, 0);
    assert_corners(scene, 0, 6, tangent);
    firn_scene_free(scene);
}

TEST(the_tangent_follows_u_and_the_bitangent_points_up_the_image) {
    assert_quad(quad(QUAD_UVS), (float[]){1, 0, 0, 1});
    assert_quad(quad((float[]){1, 1, 0, 1, 0, 0, 1, 0}), (float[]){-1, 0, 0, -1});
    assert_quad(quad((float[]){0, 0, 1, 0, 1, 1, 0, 1}), (float[]){1, 0, 0, -1});
    assert_quad(quad((float[]){0, 0, 0, 1e-20f, 1e-20f, 1e-20f, 1e-20f, 0}), (float[]){0, 1, 0, 1});
}

TEST(given_tangents_stay_unless_they_are_all_zero) {
    firn_primitive primitive = quad(QUAD_UVS);
    primitive.tangents = (float[]){0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1};
    assert_quad(primitive, (float[]){0, 1, 0, -1});
    primitive.tangents = (float[16]){[3] = 1, [4] = NAN};
    assert_quad(primitive, (float[]){1, 0, 0, 1});
}

TEST(only_a_normal_map_asks_for_tangents_and_they_follow_its_uv_set) {
    firn_primitive primitive = quad((float[8]){});
    primitive.uvs[1] = QUAD_UVS;
    firn_scene *scene = with_map(primitive, FIRN_TEXTURE_CLEARCOAT_NORMAL, 1);
    assert_corners(scene, 0, 6, (float[]){1, 0, 0, 1});
    firn_scene_free(scene);
    scene = with_map(primitive, FIRN_TEXTURE_BASE_COLOR, 1);
    assert_null(result(scene)->tangents);
    firn_scene_free(scene);
}

TEST(vertices_on_a_mirror_seam_are_doubled_with_all_their_attributes) {
    firn_primitive primitive = quad((float[]){0, 1, 1, 1, 1, 0, 1, 1}); // Folded along the diagonal.
    primitive.colors = (float[16]){[8] = 0.5f};
    firn_scene *scene = with_map(primitive, FIRN_TEXTURE_NORMAL, 0);
    const firn_primitive *split = result(scene);
    assert_int_equal(split->vertex_count, 6);
    assert_corners(scene, 0, 3, (float[]){1, 0, 0, 1});
    assert_corners(scene, 3, 6, (float[]){0, 1, 0, -1});
    for (size_t i = 0; i < 6; i++) {
        assert_memory_equal(&split->positions[3 * split->indices[i]], &QUAD_POSITIONS[3 * QUAD_INDICES[i]], 12);
        assert_memory_equal(&split->colors[4 * split->indices[i]], &primitive.colors[4 * QUAD_INDICES[i]], 16);
    }
    firn_scene_free(scene);
}

TEST(equal_vertices_share_a_mean_that_is_weighted_by_angle) {
    // At the origin: a corner of 90 degrees whose u runs along +X, and one of 45 degrees whose u runs along +Y.
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, -0.0f, 0, 0, 0, 1, 0, -1, 1, 0};
    const float uvs[] = {0, 0, 1, 0, 0, -1, 0, 0, 1, 0, 1, -1};
    firn_scene *scene = with_map((firn_primitive){6, 2, positions, FACING_Z, .uvs = {uvs}}, FIRN_TEXTURE_NORMAL, 0);
    const float mean[] = {2 / sqrtf(5), 1 / sqrtf(5), 0, 1};
    assert_corners(scene, 0, 1, mean);
    assert_corners(scene, 3, 4, mean);
    firn_scene_free(scene);
}

TEST(degenerate_input_gives_no_nan) {
    assert_quad(quad((float[8]){}), (float[]){0, 0, 0, 1});
    assert_quad(quad(nullptr), (float[]){0, 0, 0, 1});
    firn_primitive primitive = quad(QUAD_UVS);
    primitive.normals = (float[12]){NAN};
    assert_quad(primitive, (float[]){1, 0, 0, 1});

    static const float ODD[] = {0, 0, 1, -1, 1e-42f, 1e17f, 3e38f, INFINITY};
    uint64_t seed = 5;
    for (int round = 0; round < 500; round++) {
        float values[32];
        for (size_t i = 0; i < 32; i++) values[i] = ODD[random_bits(&seed) % (COUNT_OF(ODD) - (i < 12 ? 2 : 0))];
        primitive = (firn_primitive){4, 2, values, values + 12, .uvs = {values + 24}, .indices = QUAD_INDICES};
        firn_scene *scene = with_map(primitive, FIRN_TEXTURE_NORMAL, 0);
        for (size_t corner = 0; corner < 6; corner++) {
            double length = dvec3_length(dvec3_widen(corner_tangent(result(scene), corner)));
            assert_true(length == 0 || fabs(length - 1) < 1e-6);
        }
        firn_scene_free(scene);
    }
}

// Makes the file's tangents again, and compares them at every corner.
static void assert_reproduced(const char *name, double degrees) {
    firn_scene *file = load_or_fail(corpus_path(name), nullptr);
    size_t corners = 0;
    for (const Mesh *mesh = file->meshes.at; mesh < file->meshes.at + file->meshes.count; mesh++) {
        const firn_primitive *given = mesh->primitives;
        if (!given->tangents) continue;
        firn_primitive bare = *given;
        bare.tangents = nullptr;
        firn_scene *scene = with_map(bare, FIRN_TEXTURE_NORMAL, 0);
        for (size_t i = 0; i < 3 * given->triangle_count; i++, corners++) {
            const float *theirs = corner_tangent(given, i), *ours = corner_tangent(result(scene), i);
            assert_true(dvec3_dot(dvec3_normalize(dvec3_widen(theirs)), dvec3_widen(ours)) > cos(degrees * M_PI / 180));
            assert_near(ours[3], theirs[3], 0);
        }
        firn_scene_free(scene);
    }
    assert_true(corners > 0);
    firn_scene_free(file);
}

TEST(the_tangents_in_real_files_are_reproduced) {
    assert_reproduced("scenes/khronos/NormalTangentMirrorTest.glb", 1);
    assert_reproduced("scenes/khronos/GlassVaseFlowers.glb", 1);
    assert_reproduced("scenes/benchmark/lantern-field.glb", 6); // A tenth of its corners differ by 1 to 5 degrees.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tangent_follows_u_and_the_bitangent_points_up_the_image),
        cmocka_unit_test(given_tangents_stay_unless_they_are_all_zero),
        cmocka_unit_test(only_a_normal_map_asks_for_tangents_and_they_follow_its_uv_set),
        cmocka_unit_test(vertices_on_a_mirror_seam_are_doubled_with_all_their_attributes),
        cmocka_unit_test(equal_vertices_share_a_mean_that_is_weighted_by_angle),
        cmocka_unit_test(degenerate_input_gives_no_nan),
        cmocka_unit_test(the_tangents_in_real_files_are_reproduced),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
