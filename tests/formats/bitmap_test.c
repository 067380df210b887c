// PNG and JPEG.
#include <png.h>
#include <string.h>

#include "formats/image/image.h"
#include "support/image_builder.h"

static Bitmap decoded(Bytes bytes) {
    firn_error error;
    Bitmap bitmap;
    assert_ok(bitmap_decode(bytes, &bitmap, &error), error);
    return bitmap;
}

static void assert_png(PngSpelling spelling, Bytes rgba) {
    SmallFile file = spell_png(spelling);
    Bitmap bitmap = decoded(small_bytes(&file));
    assert_int_equal(bitmap.width, spelling.width);
    assert_int_equal(4 * bitmap.width * bitmap.height, rgba.size);
    assert_memory_equal(bitmap.rgba, rgba.data, rgba.size);
    free(bitmap.rgba);
}

static void assert_refused(Bytes bytes, const char *cause) {
    firn_error error;
    Bitmap bitmap;
    assert_false(bitmap_decode(bytes, &bitmap, &error));
    assert_contains(error.message, cause);
    assert_null(bitmap.rgba);
}

TEST(grey_and_palette_pngs_match_the_plain_one) {
    Bytes rgba = LITERAL("\x55\x55\x55\xff\xff\xff\xff\xff");
    assert_png((PngSpelling){2, 1, 8, SPELLED_RGB, .rows = LITERAL("\0\x55\x55\x55\xff\xff\xff")}, rgba);
    assert_png((PngSpelling){2, 1, 2, SPELLED_GREY, .rows = LITERAL("\0\x70")}, rgba);
    assert_png((PngSpelling){2, 1, 8, SPELLED_GREY, .rows = LITERAL("\0\x55\xff")}, rgba);
    assert_png((PngSpelling){2, 1, 16, SPELLED_GREY, .rows = LITERAL("\0\x55\x55\xff\xff")}, rgba);
    assert_png((PngSpelling){2, 1, 8, SPELLED_GREY_ALPHA, .rows = LITERAL("\0\x55\xff\xff\xff")}, rgba);
    Bytes palette = LITERAL("\xff\xff\xff\x55\x55\x55");
    assert_png((PngSpelling){2, 1, 1, SPELLED_PALETTE, .rows = LITERAL("\0\x80"), .palette = palette}, rgba);
}

TEST(a_sixteen_bit_normal_map_is_rounded_and_its_gamma_is_ignored) {
    PngSpelling spelling = {1, 1, 16, SPELLED_RGB, .rows = LITERAL("\0\x80\x80\x00\xf0\xff\xff")};
    assert_png(spelling, LITERAL("\x80\x01\xff\xff"));
    spelling.gamma = LITERAL("\0\x01\x86\xa0"); // 1.0
    assert_png(spelling, LITERAL("\x80\x01\xff\xff"));
    spelling.gamma = LITERAL("\0\0\xb1\x8f"); // 1 / 2.2
    assert_png(spelling, LITERAL("\x80\x01\xff\xff"));
}

TEST(every_kind_of_png_transparency_becomes_straight_alpha) {
    Bytes rgba = LITERAL("\1\2\3\0\4\5\6\xff"), colors = LITERAL("\1\2\3\4\5\6");
    assert_png((PngSpelling){2, 1, 8, SPELLED_RGBA, .rows = LITERAL("\0\1\2\3\0\4\5\6\xff")}, rgba);
    PngSpelling keyed = {2, 1, 8, SPELLED_RGB, .rows = LITERAL("\0\1\2\3\4\5\6")};
    keyed.transparency = LITERAL("\0\1\0\2\0\3");
    assert_png(keyed, rgba);
    PngSpelling indexed = {2, 1, 8, SPELLED_PALETTE, .rows = LITERAL("\0\0\1"), .palette = colors};
    indexed.transparency = LITERAL("\0");
    assert_png(indexed, rgba);
}

TEST(an_interlaced_png_is_put_in_order) {
    // Of Adam7's passes, the first, sixth and seventh meet a 2x2 image.
    assert_png((PngSpelling){2, 2, 8, SPELLED_GREY, true, .rows = LITERAL("\0\1\0\2\0\3\4")},
               LITERAL("\1\1\1\xff\2\2\2\xff\3\3\3\xff\4\4\4\xff"));
}

static void fill_randomly(uint8_t *bytes, size_t size, uint64_t *seed) {
    for (size_t i = 0; i < size; i++) bytes[i] = random_bits(seed);
}

// Random samples, written by libpng with the given filter.
static SmallFile libpng_file(int color_type, int depth, int interlace, int filter, uint64_t *seed) {
    uint8_t samples[10][10 * 8], colors[256][3], *rows[10];
    fill_randomly((uint8_t *)samples, sizeof samples, seed);
    fill_randomly((uint8_t *)colors, sizeof colors, seed);
    for (size_t i = 0; i < COUNT_OF(rows); i++) rows[i] = samples[i];

    SmallFile file;
    FILE *stream = fmemopen(file.data, sizeof file.data, "wb");
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_info *info = png_create_info_struct(png);
    png_init_io(png, stream);
    uint32_t width = 1 + random_bits(seed) % 10, height = 1 + random_bits(seed) % 10;
    png_set_IHDR(png, info, width, height, depth, color_type, interlace, 0, 0);
    if (color_type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, (png_color *)colors, 1 << depth);
    png_set_filter(png, 0, PNG_FILTER_NONE << filter);
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
    png_destroy_write_struct(&png, &info);
    file.size = ftell(stream);
    fclose(stream);
    return file;
}

static void assert_as_libpng_reads(SmallFile *file) {
    FILE *stream = fmemopen(file->data, file->size, "rb");
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_info *info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_SCALE_16 | PNG_TRANSFORM_GRAY_TO_RGB, nullptr);
    Bitmap bitmap = decoded(small_bytes(file));
    assert_int_equal(bitmap.height, png_get_image_height(png, info));
    for (size_t y = 0; y < bitmap.height; y++)
        assert_memory_equal(&bitmap.rgba[4 * y * bitmap.width], png_get_rows(png, info)[y], 4 * bitmap.width);
    free(bitmap.rgba);
    png_destroy_read_struct(&png, &info, nullptr);
    fclose(stream);
}

TEST(every_kind_of_png_with_every_filter_is_read_as_libpng_reads_it) {
    static const int KINDS[][2] = {{0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {2, 8}, {2, 16}, {3, 1},
                                   {3, 2}, {3, 4}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}};
    uint64_t seed = 6;
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        for (int round = 0; round < 60; round++) {
            SmallFile file = libpng_file(KINDS[kind][0], KINDS[kind][1], round % 2, round % 5, &seed);
            assert_as_libpng_reads(&file);
        }
    }
}

TEST(a_png_whose_header_and_rows_disagree_gives_texels_or_a_message) {
    uint64_t seed = 7;
    size_t accepted = 0;
    for (int round = 0; round < 3000; round++) {
        uint8_t rows[256], size[2] = {random_bits(&seed) % 9, random_bits(&seed) % 9};
        for (size_t i = 0; i < sizeof rows; i++) rows[i] = random_bits(&seed) % 5 + (i == (size_t)round % 1000);
        PngSpelling spelling = {size[0], size[1], 1 << round % 6, round % 7, round % 11 < 5, .palette = {rows, 7}};
        spelling.rows = (Bytes){rows, random_bits(&seed) % 64};
        spelling.transparency = (Bytes){rows, round % 13};
        SmallFile file = spell_png(spelling);
        firn_error error = {};
        Bitmap bitmap;
        bool ok = bitmap_decode(small_bytes(&file), &bitmap, &error);
        assert_true(ok ? bitmap.width == size[0] : error.message[0]);
        accepted += ok;
        free(bitmap.rgba);
    }
    assert_true(accepted > 0);
}

static void assert_jpeg(const uint8_t *components, size_t count, const uint8_t rgba[static 4]) {
    SmallFile file = spell_jpeg(components, count);
    Bitmap bitmap = decoded(small_bytes(&file));
    assert_int_equal(bitmap.width * bitmap.height, 64);
    for (int i = 0; i < 4 * 64; i++) assert_near(bitmap.rgba[i], rgba[i % 4], 1);
    free(bitmap.rgba);
}

TEST(grey_colour_and_cmyk_jpegs_become_rgb) {
    assert_jpeg((uint8_t[]){77}, 1, (uint8_t[]){77, 77, 77, 255});
    // JFIF: R = Y + 1.402 Cr, G = Y - 0.344 Cb - 0.714 Cr, B = Y + 1.772 Cb.
    assert_jpeg((uint8_t[]){100, 128 - 20, 128 + 50}, 3, (uint8_t[]){170, 71, 65, 255});
    assert_jpeg((uint8_t[]){255, 100, 0, 204}, 4, (uint8_t[]){204, 80, 0, 255});
}

TEST(stray_bytes_between_jpeg_markers_do_no_harm) {
    enum { FIRST_SEGMENT_END = 2 + 4 + 65 };
    SmallFile clean = spell_jpeg((uint8_t[]){77}, 1), file = {};
    small_put(&file, clean.data, FIRST_SEGMENT_END);
    small_put_literal(&file, "\0\0\0");
    small_put(&file, clean.data + FIRST_SEGMENT_END, clean.size - FIRST_SEGMENT_END);
    Bitmap bitmap = decoded(small_bytes(&file));
    assert_int_equal(bitmap.rgba[0], 77);
    free(bitmap.rgba);
}

TEST(bad_images_are_refused_with_their_cause) {
    SmallFile png = spell_red_png(1), jpeg = spell_jpeg((uint8_t[]){1, 2, 3}, 3);
    assert_refused((Bytes){png.data, png.size - 24}, "truncated");
    assert_refused((Bytes){jpeg.data, jpeg.size - 4}, "truncated");
    assert_refused((Bytes){}, "empty");
    assert_refused(LITERAL("RIFF....WEBP"), "WebP");
    SmallFile huge = spell_png((PngSpelling){100'000, 100'000, 8, SPELLED_GREY, .rows = LITERAL("\0")});
    assert_refused(small_bytes(&huge), "100000x100000");
}

TEST(a_damaged_image_gives_texels_or_a_message) {
    SmallFile files[] = {spell_red_png(9), spell_jpeg((uint8_t[]){1, 2, 3}, 3), spell_jpeg((uint8_t[]){1, 2, 3, 4}, 4)};
    uint64_t seed = 1;
    for (size_t round = 0; round < 3000; round++) {
        SmallFile file = damaged_copy(small_bytes(&files[round % COUNT_OF(files)]), &seed);
        firn_error error = {};
        Bitmap bitmap;
        assert_true(bitmap_decode(small_bytes(&file), &bitmap, &error) ? bitmap.rgba != nullptr : error.message[0]);
        free(bitmap.rgba);
    }
}

typedef enum { AS_RGB_PNG, AS_RGBA_PNG, AS_JPEG } Encoding;

static bool encode(FILE *stream, const Bitmap *bitmap, Encoding encoding, firn_error *error) {
    return encoding == AS_JPEG ? jpeg_write(stream, bitmap, error)
                               : png_write(stream, bitmap, encoding == AS_RGBA_PNG, error);
}

static SmallFile encoded(const Bitmap *bitmap, Encoding encoding) {
    SmallFile file;
    FILE *stream = fmemopen(file.data, sizeof file.data, "wb");
    firn_error error;
    assert_ok(encode(stream, bitmap, encoding, &error), error);
    file.size = ftell(stream);
    fclose(stream);
    return file;
}

TEST(a_written_png_is_exact_and_tagged_srgb) {
    uint8_t rgba[4 * 13 * 7];
    uint64_t seed = 2;
    fill_randomly(rgba, sizeof rgba, &seed);
    for (Encoding encoding = AS_RGB_PNG; encoding <= AS_RGBA_PNG; encoding++) {
        SmallFile file = encoded(&(Bitmap){13, 7, rgba}, encoding);
        assert_non_null(memmem(file.data, file.size, "sRGB", 4));
        Bitmap bitmap = decoded(small_bytes(&file));
        for (size_t i = 0; i < sizeof rgba; i++)
            assert_int_equal(bitmap.rgba[i], i % 4 == 3 && encoding == AS_RGB_PNG ? 255 : rgba[i]);
        free(bitmap.rgba);
    }
}

TEST(libpng_reads_a_png_of_many_bands_exactly) {
    enum { WIDTH = 601, HEIGHT = 433 };
    static uint8_t rgba[4 * WIDTH * HEIGHT], read[sizeof rgba];
    uint64_t seed = 3;
    fill_randomly(rgba, sizeof rgba / 2, &seed);
    char *data;
    size_t size;
    firn_error error;
    FILE *stream = open_memstream(&data, &size);
    assert_ok(png_write(stream, &(Bitmap){WIDTH, HEIGHT, rgba}, true, &error), error);
    fclose(stream);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, data, size));
    assert_true(png_image_finish_read(&image, nullptr, read, 0, nullptr));
    assert_int_equal(image.warning_or_error, 0);
    assert_memory_equal(read, rgba, sizeof rgba);
    free(data);
}

TEST(a_written_jpeg_keeps_stripes_of_colour_one_pixel_wide) {
    uint8_t rgba[16 * 16][4];
    for (size_t i = 0; i < COUNT_OF(rgba); i++) memcpy(rgba[i], i % 2 ? "\xc8\x20\x20\xff" : "\x20\x20\xc8\xff", 4);
    SmallFile file = encoded(&(Bitmap){16, 16, rgba[0]}, AS_JPEG);
    Bitmap bitmap = decoded(small_bytes(&file));
    for (size_t i = 0; i < COUNT_OF(rgba); i++)
        for (size_t k = 0; k < 4; k++) assert_near(bitmap.rgba[4 * i + k], rgba[i][k], 8);
    free(bitmap.rgba);
}

TEST(a_failed_write_is_reported) {
    for (Encoding encoding = AS_RGB_PNG; encoding <= AS_JPEG; encoding++) {
        FILE *stream = fopen(scratch_file("read-only", "", 0), "rb");
        firn_error error;
        assert_false(encode(stream, &(Bitmap){1, 1, (uint8_t[4]){}}, encoding, &error));
        assert_contains(error.message, "cannot write");
        fclose(stream);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grey_and_palette_pngs_match_the_plain_one),
        cmocka_unit_test(a_sixteen_bit_normal_map_is_rounded_and_its_gamma_is_ignored),
        cmocka_unit_test(every_kind_of_png_transparency_becomes_straight_alpha),
        cmocka_unit_test(an_interlaced_png_is_put_in_order),
        cmocka_unit_test(every_kind_of_png_with_every_filter_is_read_as_libpng_reads_it),
        cmocka_unit_test(a_png_whose_header_and_rows_disagree_gives_texels_or_a_message),
        cmocka_unit_test(grey_colour_and_cmyk_jpegs_become_rgb),
        cmocka_unit_test(stray_bytes_between_jpeg_markers_do_no_harm),
        cmocka_unit_test(bad_images_are_refused_with_their_cause),
        cmocka_unit_test(a_damaged_image_gives_texels_or_a_message),
        cmocka_unit_test(a_written_png_is_exact_and_tagged_srgb),
        cmocka_unit_test(libpng_reads_a_png_of_many_bands_exactly),
        cmocka_unit_test(a_written_jpeg_keeps_stripes_of_colour_one_pixel_wide),
        cmocka_unit_test(a_failed_write_is_reported),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
