// Radiance .hdr, PFM and OpenEXR.
#include <string.h>
#include <zlib.h>

#include "base/cursor.h"
#include "formats/image/image.h"
#include "support/image_builder.h"

static RadianceMap read_map(const char *path) {
    firn_error error;
    RadianceMap map;
    assert_ok(radiance_map_read(path, &map, &error), error);
    return map;
}

static void assert_map(Bytes file, uint32_t width, uint32_t height, const float *rgb) {
    RadianceMap map = read_map(scratch_file("map", file.data, file.size));
    assert_int_equal(map.width, width);
    assert_int_equal(map.height, height);
    for (size_t i = 0; i < 3 * width * height; i++) assert_near(map.rgb[i], rgb[i], 0);
    free(map.rgb);
}

static void assert_refused(Bytes file, const char *cause) {
    firn_error error;
    RadianceMap map;
    assert_false(radiance_map_read(scratch_file("map", file.data, file.size), &map, &error));
    assert_contains(error.message, cause);
}

#define HDR_HEADER "#?RADIANCE\n# a remark\nFORMAT=32-bit_rle_rgbe\n\n"
#define ENCODED_HDR HDR_HEADER "-Y 1 +X 8\n\2\2\0\x08\x88\x80\x84\x40\4\1\2\3\4\x88\0\x88\x88"

TEST(flat_hdr_rows_are_read_from_either_end) {
    const float rgb[] = {1, 0.5f, 0.25f, 0, 0, 131072};
    assert_map(LITERAL(HDR_HEADER "-Y 2 +X 1\n\x80\x40\x20\x81\0\0\x80\x92"), 1, 2, rgb);
    assert_map(LITERAL("#?RGBE\r\n\r\n+Y 2 +X 1\r\n\0\0\x80\x92\x80\x40\x20\x81"), 1, 2, rgb);
}

TEST(both_kinds_of_hdr_runs_are_expanded) {
    assert_map(LITERAL(ENCODED_HDR), 8, 1,
               (float[]){128, 64, 0, 128, 64, 0, 128, 64, 0, 128, 64, 0, 128, 1, 0, 128, 2, 0, 128, 3, 0, 128, 4, 0});
    assert_map(LITERAL(HDR_HEADER "-Y 1 +X 3\n\5\6\7\x88\1\1\1\2"), 3, 1, (float[]){5, 6, 7, 5, 6, 7, 5, 6, 7});
}

#define GREY_PFM "Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"

TEST(pfm_is_read_bottom_up_in_both_byte_orders) {
    assert_map(LITERAL(GREY_PFM), 1, 2, (float[]){2, 2, 2, 1, 1, 1});
    assert_map(LITERAL("PF\r\n1 1\r\n-1.0\r\n\0\0\x80\x3f\0\0\0\x40\0\0\0\x3f"), 1, 1, (float[]){1, 2, 0.5f});
}

TEST(negative_and_nan_texels_become_zero_and_infinite_ones_finite) {
    SmallFile file = {};
    small_put_literal(&file, "PF\n1 1\n-1\n");
    small_put(&file, (float[]){-1, NAN, INFINITY}, 3 * sizeof(float));
    RadianceMap map = read_map(scratch_file("map", file.data, file.size));
    assert_true(map.rgb[0] == 0 && map.rgb[1] == 0);
    assert_true(map.rgb[2] > 1e9f && isfinite(map.rgb[2] * map.rgb[2]));
    free(map.rgb);
}

static void put_attribute(SmallFile *file, const char *name, const char *type, const void *value, size_t size) {
    small_put(file, name, strlen(name) + 1);
    small_put(file, type, strlen(type) + 1);
    small_put_little(file, size, 4);
    small_put(file, value, size);
}

// 2x2 halves with no compression, whose corner is at (-3, 5). Each letter of `names` is a channel. `halves` holds each
// row's channels in turn or, for tiles of one texel, each texel's.
static SmallFile spell_exr(const char *names, bool tiled, const uint16_t *halves) {
    SmallFile file = {}, channels = {};
    for (const char *name = names; *name; name++) {
        small_put_little(&channels, *name, 2);
        small_put(&channels, (int32_t[]){1, 0, 1, 1}, 16);
    }
    small_put(&file, (int32_t[]){20000630, tiled ? 0x202 : 2}, 8);
    put_attribute(&file, "channels", "chlist", channels.data, channels.size + 1);
    put_attribute(&file, "compression", "compression", "", 1);
    put_attribute(&file, "dataWindow", "box2i", (int32_t[]){-3, 5, -2, 6}, 16);
    put_attribute(&file, "displayWindow", "box2i", (int32_t[]){-3, 5, -2, 6}, 16);
    put_attribute(&file, "lineOrder", "lineOrder", "", 1);
    put_attribute(&file, "pixelAspectRatio", "float", &(float){1}, 4);
    put_attribute(&file, "screenWindowCenter", "v2f", (float[2]){}, 8);
    put_attribute(&file, "screenWindowWidth", "float", &(float){1}, 4);
    if (tiled) put_attribute(&file, "tiles", "tiledesc", (int32_t[]){1, 1, 0}, 9);
    small_put_little(&file, 0, 1);

    int count = tiled ? 4 : 2, size = 8 * (int)strlen(names) / count, leader = tiled ? 16 : 4;
    size_t first = file.size + 8 * count;
    for (int i = 0; i < count; i++) small_put_little(&file, first + i * (leader + 4 + size), 8);
    for (int i = 0; i < count; i++) {
        small_put(&file, (int32_t[]){tiled ? i % 2 : 5 + i, i / 2, 0, 0}, leader);
        small_put_little(&file, size, 4);
        small_put(&file, &halves[i * size / 2], size);
    }
    return file;
}

enum { ONE = 0x3c00, TWO = 0x4000, FOUR = 0x4400, EIGHT = 0x4800 };
static const uint16_t ABGR_ROWS[] = {0, 0, ONE, TWO, 0, 0, FOUR, EIGHT, 0, 0, 0, 0, ONE, ONE, TWO, 0};
static const uint16_t GREY_TEXELS[] = {ONE, TWO, FOUR, EIGHT};

TEST(exr_rows_and_tiles_are_read_in_colour_and_in_grey) {
    SmallFile rows = spell_exr("ABGR", false, ABGR_ROWS);
    assert_map(small_bytes(&rows), 2, 2, (float[]){4, 0, 1, 8, 0, 2, 2, 1, 0, 0, 1, 0});
    for (int tiled = 0; tiled < 2; tiled++) {
        SmallFile grey = spell_exr("Y", tiled, GREY_TEXELS);
        assert_map(small_bytes(&grey), 2, 2, (float[]){1, 1, 1, 2, 2, 2, 4, 4, 4, 8, 8, 8});
    }
}

TEST(bad_maps_are_refused_with_their_cause) {
    SmallFile depth = spell_exr("Z", false, GREY_TEXELS), grey = spell_exr("Y", false, GREY_TEXELS);
    assert_refused(small_bytes(&depth), "neither R, G and B");
    assert_refused((Bytes){grey.data, grey.size - 1}, "truncated");
    assert_refused(LITERAL(HDR_HEADER "-Y 2 +X 1\n\x80\x40\x20\x81"), "row 1 is truncated");
    assert_refused(LITERAL(HDR_HEADER "-Y 1 +X 8\n\2\2\0\x08\x89\x80"), "row 0 is damaged");
    assert_refused(LITERAL(HDR_HEADER "+X 1 -Y 1\n...."), "+X 1 -Y 1");
    assert_refused(LITERAL(HDR_HEADER "-Y 99999999999 +X 99999999999\n"), "must have 1 to");
    assert_refused(LITERAL("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), "XYZ");
    assert_refused(LITERAL("PF\n1 1\n-1\n12345678"), "truncated");
    assert_refused(LITERAL("\x89PNG"), "it is a PNG image");
}

TEST(a_damaged_map_gives_texels_or_a_message) {
    SmallFile rows = spell_exr("ABGR", false, ABGR_ROWS), tiles = spell_exr("Y", true, GREY_TEXELS);
    Bytes files[] = {LITERAL(ENCODED_HDR), LITERAL(GREY_PFM), small_bytes(&rows), small_bytes(&tiles)};
    uint64_t seed = 3;
    for (size_t round = 0; round < 2000; round++) {
        SmallFile file = damaged_copy(files[round % COUNT_OF(files)], &seed);
        firn_error error = {};
        RadianceMap map;
        bool ok = radiance_map_read(scratch_file("map", file.data, file.size), &map, &error);
        assert_true(ok ? map.rgb[0] >= 0 : error.message[0]);
        free(map.rgb);
    }
}

TEST(a_written_pfm_is_little_endian_and_bottom_up) {
    SmallFile file = {}, expected = {};
    FILE *stream = fmemopen(file.data, sizeof file.data, "wb");
    firn_error error;
    assert_ok(pfm_write(stream, 1, 2, (float[]){1, 2, 3, 0, 4, 5, 6, 0}, 4, &error), error);
    small_put_literal(&expected, "PF\n1 2\n-1.0\n");
    small_put(&expected, (float[]){4, 5, 6, 1, 2, 3}, 6 * sizeof(float));
    assert_int_equal(ftell(stream), expected.size);
    fclose(stream);
    assert_memory_equal(file.data, expected.data, expected.size);
}

enum { WIDTH = 9, HEIGHT = 50, BAND_HEIGHT = 16 };

// A ZIP band is deflated differences of bytes, with all the even bytes before the odd ones.
static void unpack_band(Bytes packed, uint8_t *bytes, size_t size) {
    uint8_t split[BAND_HEIGHT * WIDTH * 4 * sizeof(float)];
    assert_int_equal(uncompress(split, &(uLongf){size}, packed.data, packed.size), Z_OK);
    for (size_t i = 1; i < size; i++) split[i] += split[i - 1] - 128;
    for (size_t i = 0; i < size; i++) bytes[i] = split[i / 2 + i % 2 * size / 2];
}

TEST(a_written_exr_holds_its_channels_by_name_in_zip_bands) {
    float pixels[HEIGHT][WIDTH][3], depth[HEIGHT][WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        for (int k = 0; k < 3; k++) pixels[i / WIDTH][i % WIDTH][k] = (float)(3 * i + k);
        depth[i / WIDTH][i % WIDTH] = (float)-i;
    }
    float *rgb = (float *)pixels;
    Channel channels[] = {{"depth.Z", (float *)depth, 1}, {"R", rgb, 3}, {"G", rgb + 1, 3}, {"B", rgb + 2, 3}};
    const char *path = scratch_path("out.exr");
    FILE *stream = fopen(path, "wb");
    firn_error error;
    assert_ok(exr_write(stream, WIDTH, HEIGHT, channels, COUNT_OF(channels), nullptr, &error), error);
    fclose(stream);

    Bytes file;
    assert_ok(file_read(path, &file, &error), error);
    assert_map(file, WIDTH, HEIGHT, rgb);
    Cursor cursor = cursor_over(file);
    cursor_take(&cursor, 8, 1);
    while (cursor.at[0] != 0) { // An attribute: its name, its type, its size and its value.
        for (int i = 0; i < 2; i++) cursor_take(&cursor, strlen((const char *)cursor.at) + 1, 1);
        cursor_take(&cursor, cursor_little(&cursor, 4), 1);
    }
    cursor_take(&cursor, 1 + 8, 1);
    Cursor band = cursor_over(file);
    cursor_take(&band, cursor_little(&cursor, 8), 1);
    assert_int_equal(cursor_little(&band, 4), BAND_HEIGHT);
    float rows[BAND_HEIGHT][4][WIDTH];
    unpack_band(cursor_take(&band, cursor_little(&band, 4), 1), (uint8_t *)rows, sizeof rows);
    assert_near(rows[2][0][5], pixels[BAND_HEIGHT + 2][5][2], 0);
    assert_near(rows[2][3][5], depth[BAND_HEIGHT + 2][5], 0);
    bytes_free(&file);
}

TEST(real_maps_have_their_size_and_no_negative_texel) {
    static const struct {
        const char *name;
        uint32_t width;
    } MAPS[] = {{"scenes/env/noon_grass_1k.hdr", 1024},
                {"scenes/env/studio_dwab.exr", 512},
                {"scenes/env/fireplace-sky.exr", 2048}};
    for (size_t i = 0; i < COUNT_OF(MAPS); i++) {
        RadianceMap map = read_map(corpus_path(MAPS[i].name));
        assert_int_equal(map.width, MAPS[i].width);
        assert_int_equal(map.height, MAPS[i].width / 2);
        float least = INFINITY, most = 0;
        for (size_t k = 0; k < 3 * map.width * map.height; k++) {
            least = fminf(least, map.rgb[k]);
            most = fmaxf(most, map.rgb[k]);
        }
        assert_true(least >= 0 && most > 1);
        free(map.rgb);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_hdr_rows_are_read_from_either_end),
        cmocka_unit_test(both_kinds_of_hdr_runs_are_expanded),
        cmocka_unit_test(pfm_is_read_bottom_up_in_both_byte_orders),
        cmocka_unit_test(negative_and_nan_texels_become_zero_and_infinite_ones_finite),
        cmocka_unit_test(exr_rows_and_tiles_are_read_in_colour_and_in_grey),
        cmocka_unit_test(bad_maps_are_refused_with_their_cause),
        cmocka_unit_test(a_damaged_map_gives_texels_or_a_message),
        cmocka_unit_test(a_written_pfm_is_little_endian_and_bottom_up),
        cmocka_unit_test(a_written_exr_holds_its_channels_by_name_in_zip_bands),
        cmocka_unit_test(real_maps_have_their_size_and_no_negative_texel),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
