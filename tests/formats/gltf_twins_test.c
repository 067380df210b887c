// Compressed files against their plain twins, and the choices that a file offers.
#include <meshoptimizer.h>
#include <string.h>

#include "formats/image/image.h"
#include "support/gltf_builder.h"

typedef struct {
    double xyz[3];
} Point;

typedef List(Point) Points;

static Points triangle_centers(const firn_scene *scene) {
    Points points = {};
    firn_error error;
    for (const MeshPlacement *placed = scene->instances.at; placed < scene->instances.at + scene->instances.count;
         placed++) {
        const Mesh *mesh = &scene->meshes.at[placed->mesh];
        for (const firn_primitive *part = mesh->primitives; part < mesh->primitives + mesh->primitive_count; part++) {
            for (size_t triangle = 0; triangle < part->triangle_count; triangle++) {
                dvec3 sum = {};
                for (size_t i = 0; i < 3; i++)
                    sum += dvec3_widen(&part->positions[3 * part->indices[3 * triangle + i]]);
                Point center;
                dvec3_store(center.xyz, transform_point(&placed->transform, sum / 3));
                assert_ok(list_push(&points, &error, center), error);
            }
        }
    }
    return points;
}

// Encoders put triangles in another order, so each is compared with the nearest of the twin's.
static void assert_same_triangles(const firn_scene *plain, const firn_scene *twin) {
    Points a = triangle_centers(plain), b = triangle_centers(twin);
    assert_int_equal(a.count, b.count);
    Bounds bounds = scene_bounds(plain);
    for (size_t i = 0; i < a.count; i++) {
        double nearest = HUGE_VAL;
        for (size_t k = 0; k < b.count; k++)
            nearest = fmin(nearest, dvec3_length(dvec3_load(a.at[i].xyz) - dvec3_load(b.at[k].xyz)));
        assert_near(nearest, 0, 0.004 * bounds_radius(&bounds));
    }
    free(a.at);
    free(b.at);
}

static double mean_difference(const Bitmap *a, const Bitmap *b) {
    assert_true(a->width == b->width && a->height == b->height);
    size_t count = 4 * (size_t)a->width * a->height, total = 0;
    for (size_t i = 0; i < count; i++) total += abs(a->rgba[i] - b->rgba[i]);
    return (double)total / (double)count;
}

TEST(each_compressed_corpus_file_matches_its_plain_twin_at_rest_and_in_motion) {
    static const struct {
        const char *plain, *twin;
        double texel_tolerance;
    } PAIRS[] = {
        {"scenes/khronos/Box.glb", "scenes/khronos/Box-Draco/Box.gltf", 0},
        {"scenes/khronos/RiggedFigure.glb", "scenes/khronos/RiggedFigure-Draco/RiggedFigure.gltf", 0},
        {"scenes/khronos/MorphPrimitivesTest.glb", "scenes/khronos/MorphPrimitivesTest-Draco/MorphPrimitivesTest.gltf",
         0},
        {"scenes/khronos/AnimatedMorphCube.glb", "scenes/khronos/AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf",
         0},
        {"scenes/khronos/Fox.glb", "scenes/derived/Fox-meshopt.glb", 0},
        {"scenes/khronos/Fox.glb", "scenes/derived/Fox-webp-lossy.glb", 2},
        {"scenes/khronos/TextureCoordinateTest.glb", "scenes/derived/TextureCoordinateTest-webp-lossless.glb", 0},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        const char *warnings = capture_warnings();
        firn_scene *plain = load_or_fail(corpus_path(PAIRS[i].plain), nullptr);
        firn_scene *twin = load_or_fail(corpus_path(PAIRS[i].twin), nullptr);
        assert_string_equal(warnings, "");
        assert_int_equal(plain->textures.count, twin->textures.count);
        for (size_t k = 0; k < plain->textures.count; k++)
            assert_near(mean_difference(&plain->textures.at[k], &twin->textures.at[k]), 0, PAIRS[i].texel_tolerance);
        assert_same_triangles(plain, twin);
        firn_error error;
        assert_ok(firn_scene_pose(plain, nullptr, 0.7, &error) && firn_scene_pose(twin, nullptr, 0.7, &error), error);
        assert_same_triangles(plain, twin);
        firn_scene_free(plain);
        firn_scene_free(twin);
    }
}

// The quad, with its positions in a compressed view over a buffer that holds nothing.
static Model compressed_quad(const char *extension, const char *members, size_t cut) {
    float filtered[12];
    uint8_t encoded[1024];
    meshopt_encodeFilterExp(filtered, 4, 12, 16, QUAD_POSITIONS, meshopt_EncodeExpSeparate);
    size_t size = meshopt_encodeVertexBuffer(encoded, sizeof encoded, filtered, 4, 12);
    Model model = model_quad();
    size_t offset = model.binary.count;
    model_add_view(&model, encoded, size);
    model_set(&model, "extensionsRequired", "['%s']", extension);
    model_set(&model, "buffers/1", "{'byteLength': 48}");
    model_set(&model, "bufferViews/0",
              "{'buffer': 1, 'byteLength': 48, 'extensions': {'%s': {'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu,"
              " 'count': 4, %s}}}",
              extension, offset, size - cut, members);
    return model;
}

TEST(both_meshopt_extensions_decode_and_filter_and_refuse_what_cannot_be) {
    static const char *const EXTENSIONS[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};
    static const char RIGHT[] = "'byteStride': 12, 'mode': 'ATTRIBUTES', 'filter': 'EXPONENTIAL'";
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        Model model = compressed_quad(EXTENSIONS[i], RIGHT, 0);
        firn_scene *scene = model_load(&model);
        assert_memory_equal(scene->meshes.at[0].primitives->positions, QUAD_POSITIONS, sizeof QUAD_POSITIONS);
        firn_scene_free(scene);
        model = compressed_quad(EXTENSIONS[i], RIGHT, 9);
        model_assert_refused(&model, "bufferViews[0]", "damaged");
        model = compressed_quad(EXTENSIONS[i], "'byteStride': 12, 'mode': 'ATTRIBUTES', 'filter': 'OCTAHEDRAL'", 0);
        model_assert_refused(&model, "bufferViews[0]", "do not suit");
    }
}

// Found by fuzzing: the count alone took 16 GB. Equal vertices are the best case of the codec.
TEST(meshopt_data_may_claim_what_it_can_hold_and_no_more) {
    enum { COUNT = 3 << 16 };
    static const float ZEROS[COUNT][3];
    static uint8_t encoded[1 << 16];
    size_t size = meshopt_encodeVertexBufferLevel(encoded, sizeof encoded, ZEROS, COUNT, sizeof *ZEROS, 3, 1);
    assert_uint_in_range(size, 1, sizeof ZEROS / 1000);
    const size_t counts[] = {COUNT, 1 << 30};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        Model model = model_quad();
        size_t offset = model.binary.count;
        model_add_view(&model, encoded, size);
        model_set(&model, "bufferViews/0/extensions/KHR_meshopt_compression",
                  "{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu, 'byteStride': 12, 'count': %zu}", offset, size,
                  counts[i]);
        if (i == 0) firn_scene_free(model_load(&model));
        if (i == 1) assert_load_refused(model_save(&model, "claims.glb"), "cannot hold");
    }
}

TEST(damaged_draco_data_is_refused) {
    Model model = model_quad();
    model_set(&model, PRIMITIVE "extensions/KHR_draco_mesh_compression", "{'bufferView': 0, 'attributes': {}}");
    model_assert_refused(&model, "primitives[0].extensions.KHR_draco_mesh_compression", "damaged");
}

TEST(a_picture_saved_as_webp_reads_back_with_exact_alpha) {
    uint8_t texels[16 * 16][4];
    for (size_t i = 0; i < COUNT_OF(texels); i++) memcpy(texels[i], (uint8_t[]){200, 120, 40, (uint8_t)(i | 1)}, 4);
    Bitmap written = {16, 16, texels[0]}, read;
    char *data;
    size_t size;
    FILE *stream = open_memstream(&data, &size);
    firn_error error;
    assert_ok(webp_write(stream, &written, true, &error), error);
    fclose(stream);
    assert_ok(bitmap_decode((Bytes){(uint8_t *)data, size}, &read, &error), error);
    assert_near(mean_difference(&written, &read), 0, 1.5);
    for (size_t i = 0; i < COUNT_OF(texels); i++) assert_int_equal(read.rgba[4 * i + 3], i | 1);
    free(read.rgba);
    free(data);
}

static const char *file_with_choices(void) {
    Model model = model_quad();
    model_set(&model, "nodes/1", "{'mesh': 0, 'translation': [5, 0, 0]}");
    model_set(&model, "scenes/1", "{'name': 'far', 'nodes': [1]}");
    model_set(&model, "materials", "[{'name': 'plain'}, {'name': 'red'}]");
    model_set(&model, PRIMITIVE "material", "0");
    model_set(&model, PRIMITIVE "extensions/KHR_materials_variants/mappings", "[{'material': 1, 'variants': [2, 1]}]");
    model_set(&model, "extensions/KHR_materials_variants/variants", "[{'name': 'day'}, {'name': 'night'}, {}]");
    return model_save(&model, "choices.glb");
}

TEST(a_scene_and_a_variant_are_chosen_by_name_or_index) {
    static const struct {
        firn_load_options options;
        double left;
        const char *material;
    } CASES[] = {{{}, 0, "plain"},
                 {{.scene = "far", .variant = "night"}, 5, "red"},
                 {{.scene = "1", .variant = "day"}, 5, "plain"},
                 {{.scene = "0", .variant = "2"}, 0, "red"}};
    const char *path = file_with_choices();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        firn_scene *scene = load_or_fail(path, &CASES[i].options);
        assert_near(firn_scene_describe(scene).min[0], CASES[i].left, 0);
        assert_string_equal(firn_scene_material_name(scene, scene->meshes.at[0].primitives->material),
                            CASES[i].material);
        firn_scene_free(scene);
    }
    firn_error error = {};
    assert_null(firn_scene_load(path, &(firn_load_options){.variant = "nigth"}, &error));
    assert_contains(error.message, "variant 0 'day', variant 1 'night', variant 2; did you mean 'night'?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_compressed_corpus_file_matches_its_plain_twin_at_rest_and_in_motion),
        cmocka_unit_test(both_meshopt_extensions_decode_and_filter_and_refuse_what_cannot_be),
        cmocka_unit_test(meshopt_data_may_claim_what_it_can_hold_and_no_more),
        cmocka_unit_test(damaged_draco_data_is_refused),
        cmocka_unit_test(a_picture_saved_as_webp_reads_back_with_exact_alpha),
        cmocka_unit_test(a_scene_and_a_variant_are_chosen_by_name_or_index),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
