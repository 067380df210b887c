// MagicaVoxel files. Cells here are in the file's axes, with Z up.
#include <math.h>
#include <string.h>

#include "worlds/loaded.h"

#define INTS(blob, ...) put_bytes(blob, (int32_t[]){__VA_ARGS__}, sizeof(int32_t[]){__VA_ARGS__})

enum { HEADER_SIZE = 20 };

static Blob *file;
static size_t chunk_start;

static void begin_file(void) {
    file = blob_new();
    put_bytes(file, "VOX \x96\0\0\0MAIN\0\0\0\0\0\0\0\0", HEADER_SIZE);
    chunk_start = 0;
}

static void end_chunk(void) {
    uint32_t size = file->size - chunk_start, total = file->size - HEADER_SIZE;
    if (chunk_start) memcpy(file->data + chunk_start - 8, &size, 4);
    memcpy(file->data + HEADER_SIZE - 4, &total, 4);
}

static void begin_chunk(const char *id) {
    end_chunk();
    put_bytes(file, id, 4);
    INTS(file, 0, 0);
    chunk_start = file->size;
}

static const char *saved(void) {
    end_chunk();
    return blob_save(file, "model.vox");
}

// From "key=value,key=value".
static void dictionary(const char *pairs) {
    int count = 0;
    for (const char *at = pairs; *at; at++) count += *at == '=';
    INTS(file, count);
    for (int i = 0; i < 2 * count; i++) {
        int length = (int)strcspn(pairs, "=,");
        INTS(file, length);
        put_bytes(file, pairs, length);
        pairs += length + 1;
    }
}

// A full box, whose colours count up from `color`, x fastest.
static void model(int width, int depth, int height, int color) {
    begin_chunk("SIZE");
    INTS(file, width, depth, height);
    begin_chunk("XYZI");
    INTS(file, width * depth * height);
    for (int i = 0; i < width * depth * height; i++)
        put_bytes(file, (uint8_t[]){i % width, i / width % depth, i / width / depth, color + i}, 4);
}

static void node(const char *type, int id, const char *attributes) {
    begin_chunk(type);
    INTS(file, id);
    dictionary(attributes);
}

static void transform(int id, const char *attributes, int child, int layer, const char *frame) {
    node("nTRN", id, attributes);
    INTS(file, child, -1, layer, 1);
    dictionary(frame);
}

static void pair(int id, int first, int second) {
    node("nGRP", id, "");
    INTS(file, 2, first, second);
}

static void shape(int id, int model_index) {
    node("nSHP", id, "");
    INTS(file, 1, model_index, 0);
}

static int color_at(int x, int y, int z) {
    const char *name = name_at(x, z, -y - 1);
    return name[0] ? (int)strtol(name + strlen("color "), nullptr, 10) : 0;
}

static void assert_color(const firn_voxel_material *material, double red, double green, double blue) {
    assert_near(material->color[0], red, 1e-4);
    assert_near(material->color[1], green, 1e-4);
    assert_near(material->color[2], blue, 1e-4);
}

TEST(a_file_without_a_palette_has_the_default_one) {
    begin_file();
    model(255, 1, 1, 1);
    assert_int_equal(LOAD(saved()), 255);
    assert_color(material_at(0, 0, -1), 1, 1, 1);
    assert_color(material_at(1, 0, -1), 1, 1, 0.6038);             // ffffcc
    assert_color(material_at(214, 0, -1), 0, 0, 0.0331);           // 000033
    assert_color(material_at(215, 0, -1), 0.8550, 0, 0);           // ee0000
    assert_color(material_at(254, 0, -1), 0.0056, 0.0056, 0.0056); // 111111
}

TEST(unknown_chunks_before_the_palette_are_skipped) {
    begin_file();
    model(1, 1, 1, 2);
    begin_chunk("NEW!");
    put_bytes(file, "RGBA.", 5);
    begin_chunk("RGBA");
    put_bytes(file, (uint8_t[1024]){[4] = 255, 128, 0, 255}, 1024);
    LOAD(saved());
    assert_color(material_at(0, 0, -1), 1, 0.2159, 0);
}

static void rotate(int code, double v[static 3]) {
    int first = code & 3, second = code >> 2 & 3;
    const double rows[] = {v[first], v[second], v[3 - first - second]};
    for (int row = 0; row < 3; row++) v[row] = code & 16 << row ? -rows[row] : rows[row];
}

TEST(every_rotation_and_mirror_turns_odd_and_even_sides_about_the_centre) {
    for (int code = 0; code < 128; code++) {
        if ((code & 3) == 3 || (code >> 2 & 3) == 3 || (code & 3) == (code >> 2 & 3)) continue;
        char frame[64];
        snprintf(frame, sizeof frame, "_t=5 -7 11,_r=%d", code);
        begin_file();
        model(2, 3, 5, 1);
        transform(0, "", 1, -1, "_r=17,_t=100 0 0");
        transform(1, "", 2, -1, frame);
        shape(2, 0);
        assert_int_equal(LOAD(saved()), 30);
        for (int i = 0; i < 30; i++) {
            int x = i % 2 - 1, y = i / 2 % 3 - 1, z = i / 6 - 2;
            double v[] = {x + 0.5, y + 0.5, z + 0.5};
            rotate(code, v);
            for (int axis = 0; axis < 3; axis++) v[axis] += (double[]){5, -7, 11}[axis];
            rotate(17, v);
            assert_int_equal(color_at(floor(v[0]) + 100, floor(v[1]), floor(v[2])), i + 1);
        }
    }
}

// Two bars of 3 along x, the second placed as given.
static void two_bars(const char *attributes, int layer, const char *frame) {
    begin_file();
    model(3, 1, 1, 1);
    model(3, 1, 1, 11);
    transform(0, "", 1, -1, "");
    pair(1, 2, 4);
    transform(2, "", 3, 0, "");
    shape(3, 0);
    transform(4, attributes, 5, layer, frame);
    shape(5, 1);
    node("LAYR", 0, "_hidden=0");
    node("LAYR", 1, "_name=off,_hidden=1");
}

TEST(a_mirrored_model_touches_its_twin) {
    two_bars("", 0, "_r=20,_t=4 0 0");
    assert_int_equal(LOAD(saved()), 6);
    for (int x = -1; x < 5; x++) assert_int_equal(color_at(x, 0, 0), x < 2 ? x + 2 : 15 - x);
}

TEST(overlapping_voxels_count_once_and_the_later_stays) {
    two_bars("", 0, "_t=1 0 0");
    assert_int_equal(LOAD(saved()), 4);
    assert_int_equal(color_at(0, 0, 0), 11);
}

TEST(hidden_nodes_and_layers_are_left_out) {
    two_bars("_hidden=1", 0, "_t=9 0 0");
    assert_int_equal(LOAD(saved()), 3);
    two_bars("", 1, "_t=9 0 0");
    assert_int_equal(LOAD(saved()), 3);
}

static void animation(void) {
    begin_file();
    model(1, 1, 1, 1);
    model(1, 1, 1, 2);
    node("nTRN", 0, "");
    INTS(file, 1, -1, -1, 2);
    dictionary("_f=2,_t=0 0 0");
    dictionary("_f=6,_t=40 0 0");
    node("nSHP", 1, "");
    INTS(file, 2, 0);
    dictionary("_f=1");
    INTS(file, 1);
    dictionary("_f=4");
}

TEST(a_frame_chooses_the_model_and_moves_it) {
    const int places[] = {0, 0, 0, 10, 20, 30, 40, 40};
    animation();
    for (uint32_t frame = 0; frame < COUNT_OF(places); frame++) {
        assert_int_equal(LOAD(saved(), .frame = frame), 1);
        assert_int_equal(color_at(places[frame], 0, 0), frame < 4 ? 1 : 2);
    }
    begin_file();
    model(1, 1, 1, 1);
    model(2, 1, 1, 1);
    assert_int_equal(LOAD(saved()), 1);
    assert_int_equal(LOAD(saved(), .frame = 1), 2);
}

static void materials(void) {
    begin_file();
    model(5, 1, 1, 1);
    node("MATL", 1, "_type=_diffuse,_metal=1,_emit=1,_trans=1");
    node("MATL", 2, "_type=_metal,_metal=0.75,_rough=0.25");
    node("MATL", 3, "_type=_glass,_alpha=0.5,_ior=0.5,_metal=1,_d=0.05");
    node("MATL", 4, "_type=_emit,_emit=0.5,_flux=1");
    begin_chunk("MATT");
    INTS(file, 5, 2, 0x3f800000, 0x0b); // Clear glass, with plastic, roughness and the index of refraction.
    put_bytes(file, (float[]){1, 0.5f, 0.25f}, 12);
}

TEST(the_type_of_a_material_decides_which_sliders_count) {
    materials();
    LOAD(saved());
    const firn_voxel_material *diffuse = material_at(0, 0, -1), *metal = material_at(1, 0, -1);
    const firn_voxel_material *glass = material_at(2, 0, -1), *lamp = material_at(3, 0, -1),
                              *old = material_at(4, 0, -1);
    assert_true(diffuse->metallic == 0 && diffuse->transmission == 0 && diffuse->emission[0] == 0);
    assert_true(metal->metallic == 0.75f && metal->roughness == 0.25f);
    assert_true(glass->transmission == 0.5f && glass->ior == 1.5f && glass->metallic == 0);
    assert_true(isinf(glass->attenuation_distance));
    assert_near(lamp->emission[0], 2 * 0.5 * 3, 1e-5);
    assert_true(old->transmission == 1 && old->roughness == 0.5f && old->ior == 1.25f);
}

TEST(a_cloud_scatters_by_its_density_and_has_no_surface) {
    begin_file();
    model(1, 1, 1, 1);
    node("MATL", 1, "_type=_media,_d=0.25,_ior=0.5,_rough=0.5");
    LOAD(saved());
    const firn_voxel_material *cloud = material_at(0, 0, -1);
    assert_true(cloud->scattering == 0.25f && cloud->transmission == 1 && cloud->ior == 1 && cloud->roughness == 0);
}

TEST(slab6_is_named) {
    Blob *slab = blob_new();
    INTS(slab, 2, 3, 4);
    put_bytes(slab, (uint8_t[24 + 768]){}, 24 + 768);
    assert_contains(REFUSAL(blob_save(slab, "slab.vox")), "SLAB6");
}

static const char *doubled(int times, int width) {
    begin_file();
    model(width, width, 1, 1);
    for (int i = 0; i < times; i++) pair(i, i + 1, i + 1);
    shape(times, 0);
    return saved();
}

TEST(cycles_and_exponential_instancing_are_refused) {
    begin_file();
    model(1, 1, 1, 1);
    transform(0, "", 1, -1, "");
    pair(1, 0, 0);
    assert_contains(REFUSAL(saved()), "cycle through node 0");
    assert_int_equal(LOAD(doubled(8, 1)), 1);
    assert_contains(REFUSAL(doubled(60, 1)), "unfolds to over 1048576 nodes");
    assert_contains(REFUSAL(doubled(17, 200)), "limits");
}

TEST(instances_in_thousands_of_sections_all_arrive) {
    begin_file();
    model(1, 1, 1, 1);
    for (int i = 0; i < 12; i++) { // Each step places what follows twice.
        char frame[32];
        snprintf(frame, sizeof frame, "_t=%d 0 0", 16 << i);
        pair(2 * i, 2 * i + 1, 2 * i + 2);
        transform(2 * i + 1, "", 2 * i + 2, -1, frame);
    }
    shape(24, 0);
    assert_int_equal(LOAD(saved()), 4096);
}

TEST(damaged_files_never_crash) {
    for (int kind = 0; kind < 3; kind++) {
        if (kind == 0) two_bars("_name=bar", 0, "_r=20,_t=4 0 0");
        if (kind == 1) animation();
        if (kind == 2) materials();
        end_chunk();
        assert_survives_damage(file, "damaged.vox");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_without_a_palette_has_the_default_one),
        cmocka_unit_test(unknown_chunks_before_the_palette_are_skipped),
        cmocka_unit_test(every_rotation_and_mirror_turns_odd_and_even_sides_about_the_centre),
        cmocka_unit_test(a_mirrored_model_touches_its_twin),
        cmocka_unit_test(overlapping_voxels_count_once_and_the_later_stays),
        cmocka_unit_test(hidden_nodes_and_layers_are_left_out),
        cmocka_unit_test(a_frame_chooses_the_model_and_moves_it),
        cmocka_unit_test(the_type_of_a_material_decides_which_sliders_count),
        cmocka_unit_test(a_cloud_scatters_by_its_density_and_has_no_surface),
        cmocka_unit_test(slab6_is_named),
        cmocka_unit_test(cycles_and_exponential_instancing_are_refused),
        cmocka_unit_test(instances_in_thousands_of_sections_all_arrive),
        cmocka_unit_test(damaged_files_never_crash),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
