// Small files that claim too much. Each must be refused, with its cause, within caps on memory and processor time.
#include <libdeflate.h>
#include <string.h>

#include "production/files.h"
#include "support/gltf_builder.h"
#include "support/image_builder.h"
#include "worlds/writer.h"

// AddressSanitizer reserves terabytes of addresses, so there its own cap stands in.
#if __has_feature(address_sanitizer)
#define CAPS "ulimit -t 30; export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=2000"
#else
#define CAPS "ulimit -t 10; ulimit -v 2000000"
#endif
static const char UNDER_CAPS[] = CAPS "; OMP_NUM_THREADS=2 exec \"$@\"";

#define CAPPED(...)                                                                                                    \
    program_wait(program_start(                                                                                        \
        (const char *const[]){"/bin/sh", "-c", UNDER_CAPS, "sh", FIRN_PROGRAM, __VA_ARGS__, nullptr}, -1))
#define RENDER(input, ...) CAPPED("render", input, SMALL, "--spp=1", "-o", "a.pfm" __VA_OPT__(, ) __VA_ARGS__)
#define assert_refused(outcome, cause) assert_contains(assert_status(outcome, 1).err, cause)

TEST(pictures) {
    write_square("square.glb");
    assert_contains(assert_status(RENDER("square.glb", "--size=32769x1"), 2).err, "32768");
    if (!__has_feature(address_sanitizer))
        assert_refused(RENDER("square.glb", "--size=32768x32768"), "a picture of 32768x32768: too large for memory");
}

TEST(textures_and_environment_maps) {
    write_square("square.glb");
    write_text("wide.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 30000\n\2\2\x75\x30");
    assert_refused(RENDER("square.glb", "--env=wide.hdr"), "wide.hdr: ");
    write_text("wide.pfm", "PF\n100000 100000\n-1\n");
    assert_refused(RENDER("square.glb", "--env=wide.pfm"), "wide.pfm: ");

    SmallFile png = spell_png((PngSpelling){40000, 40000, 8, SPELLED_RGBA, .rows = LITERAL("\0\1\2\3\4")});
    scratch_file("wide.png", png.data, png.size);
    Model model = model_quad();
    model_add_texture(&model, "{'uri':'wide.png'}");
    assert_contains(assert_status(RENDER(model_save(&model, "wide.glb")), 0).err, "40000x40000");
}

// Found by fuzzing: a size within the limit took its 5 GB before the file was seen to be too short for it.
TEST(environment_maps_that_end_after_their_header) {
    write_square("square.glb");
    write_text("empty.hdr", "#?RADIANCE\n\n-Y 20000 +X 20000\n\2\2\x4e\x20");
    assert_refused(RENDER("square.glb", "--env=empty.hdr"), "truncated");
    write_text("empty.pfm", "PF\n20000 20000\n-1\n");
    assert_refused(RENDER("square.glb", "--env=empty.pfm"), "truncated");

    static const char WINDOW[] = "dataWindow\0box2i\0\20\0\0";
    assert_status(FIRN("render", "square.glb", SMALL, "--spp=1", "--size=1x1", "-o", "empty.exr"), 0);
    Bytes exr;
    firn_error error;
    assert_ok(file_read(scratch_path("empty.exr"), &exr, &error), error);
    uint8_t *window = memmem(exr.data, exr.size, WINDOW, sizeof WINDOW);
    assert_non_null(window);
    memcpy(window + sizeof WINDOW, (int32_t[]){0, 0, 19999, 19999}, 4 * sizeof(int32_t));
    scratch_file("empty.exr", exr.data, exr.size);
    bytes_free(&exr);
    assert_refused(RENDER("square.glb", "--env=empty.exr"), "truncated");
}

TEST(decompressed_size) {
    enum { ZEROS = 80 << 20 };
    Blob *packed = blob_new(), *region = region_new();
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    void *zeros = calloc(ZEROS, 1);
    packed->size = libdeflate_gzip_compress(compressor, zeros, ZEROS, packed->data, sizeof packed->data);
    libdeflate_free_compressor(compressor);
    free(zeros);
    assert_true(packed->size > 0);
    region_add(region, 0, 0, blob_new(), AS_GZIP | AS_EXTERNAL);
    blob_save(packed, "c.0.0.mcc");
    assert_refused(RENDER(blob_save(region, "r.0.0.mca")), "more than the limit of 64 MiB");
}

TEST(nesting) {
    Blob *tree = tree_new();
    for (int i = 0; i < 50'000; i++) tag_compound(tree, "a");
    assert_refused(RENDER(blob_save(tree, "deep.nbt")), "512");
    static char brackets[1 << 20];
    memset(brackets, '[', sizeof brackets - 1);
    write_text("deep.gltf", brackets);
    assert_refused(RENDER("deep.gltf"), "depth");
    write_text("deep.json", brackets);
    assert_refused(RENDER("deep.json"), "depth");
}

// An accessor without a view is all zeros, and takes no room in the file.
TEST(instances) {
    Model model = model_quad();
    model_set(&model, "accessors/4", "{'componentType':5126,'type':'VEC3','count':20000000}");
    model_set(&model, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "4");
    assert_refused(RENDER(model_save(&model, "crowd.glb")), "more than 16000000 instances");
}

// Found by fuzzing: their boxes' centres were NaN, which became an index.
TEST(instances_that_reach_past_the_largest_float) {
    enum { COUNT = 200 };
    float places[COUNT][3];
    for (int i = 0; i < 3 * COUNT; i++) places[i / 3][i % 3] = i % 5 == 0 ? 3e38f : i % 7 == 0 ? -3e38f : (float)i;
    Model model = model_quad();
    model_set(&model, "accessors/4", "{'bufferView':%zu,'componentType':5126,'type':'VEC3','count':%d}",
              model_add_view(&model, places, sizeof places), COUNT);
    model_set(&model, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "4");
    assert_status(RENDER(model_save(&model, "vast.glb")), 0);
}

// Found by fuzzing.
TEST(an_accessor_of_billions_of_zeros) {
    Model model = model_quad();
    model_set(&model, "accessors/4", "{'componentType':5125,'type':'SCALAR','count':4294967295}");
    model_set(&model, "meshes/0/primitives/0/indices", "4");
    assert_refused(RENDER(model_save(&model, "zeros.glb")), "limit of 192000000");
}

// Found by fuzzing: a few nodes describe a glowing slab whose faces would take minutes to list.
TEST(glowing_voxels) {
    firn_error error;
    firn_volume *volume = firn_volume_create(&error);
    firn_voxel_material lava = firn_voxel_material_default();
    lava.emission[0] = 1;
    firn_voxel voxel = firn_volume_add_material(volume, "lava", &lava, &error);
    assert_ok(firn_volume_fill_box(volume, (int32_t[]){0, 0, 0}, (int32_t[]){59999, 40, 59999}, voxel, &error) &&
                  firn_volume_save(volume, scratch_path("lava.firn"), &error),
              error);
    firn_volume_free(volume);
    assert_refused(RENDER("lava.firn"), "too many voxels give light");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures),
        cmocka_unit_test(textures_and_environment_maps),
        cmocka_unit_test(environment_maps_that_end_after_their_header),
        cmocka_unit_test(decompressed_size),
        cmocka_unit_test(nesting),
        cmocka_unit_test(instances),
        cmocka_unit_test(instances_that_reach_past_the_largest_float),
        cmocka_unit_test(an_accessor_of_billions_of_zeros),
        cmocka_unit_test(glowing_voxels),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
