#include <string.h>

#include "formats/image/image.h"
#include "render/color.h"
#include "render/display.h"
#include "render/exposure.h"
#include "render/props.h"

enum { SIDE = 80, MIDDLE = SIDE * SIDE / 2 + SIDE / 2 };

// Paints the rows from `top` down as a surface, or as background if `albedo` is 0.
static void paint(firn_image *image, size_t top, float radiance, float albedo) {
    for (size_t i = top * SIDE; i < SIDE * SIDE; i++) {
        color_store(&image->rgba[4 * i], radiance);
        image->rgba[4 * i + 3] = 1;
        if (!image->guides) continue;
        float *guides = &image->guides[GUIDE_FLOATS * i];
        color_store(&guides[GUIDE_ALBEDO], albedo);
        guides[GUIDE_COVERAGE] = guides[GUIDE_NORMAL] = albedo > 0;
    }
}

static firn_image *picture(firn_settings settings, float radiance, float albedo) {
    firn_error error;
    firn_image *image = image_create(&settings, SIDE, SIDE, &error);
    assert_ok(image, error);
    paint(image, 0, radiance, albedo);
    return image;
}

// The middle pixel of a PNG file, as 0xRRGGBBAA. Frees the image.
static uint32_t saved_pixel(firn_image *image) {
    firn_error error;
    Bytes bytes = {};
    Bitmap bitmap = {};
    const char *path = scratch_path("picture.PNG");
    assert_ok(firn_image_save(image, path, &error) && file_read(path, &bytes, &error) &&
                  bitmap_decode(bytes, &bitmap, &error),
              error);
    uint32_t pixel = 0;
    for (int i = 0; i < 4; i++) pixel = pixel << 8 | bitmap.rgba[4 * MIDDLE + i];
    free(bitmap.rgba);
    bytes_free(&bytes);
    firn_image_free(image);
    return pixel;
}

static uint32_t shown_grey(const char *curve, const char *exposure, float radiance) {
    return saved_pixel(picture(SETTINGS("denoise", "off", "tonemap", curve, "exposure", exposure), radiance, 1)) >> 24;
}

static double srgb(double linear) {
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

TEST(every_value_gets_the_nearest_srgb_code) {
    firn_image *image = picture(SETTINGS("exposure", "0", "tonemap", "none"), 0, 1);
    uint64_t seed = 1;
    for (size_t i = 0; i < 4 * SIDE * SIDE; i++) image->rgba[i] = powf(random_float(&seed), 3);
    firn_error error;
    Bitmap bitmap;
    assert_ok(display_bitmap(image, true, &bitmap, &error), error);
    for (size_t i = 0; i < 4 * SIDE * SIDE; i++)
        assert_near(bitmap.rgba[i], i % 4 == 3 ? 255 : srgb((double)image->rgba[i]), 0.5001);
    free(bitmap.rgba);
    firn_image_free(image);
}

TEST(tone_curves_follow_their_definitions) {
    assert_near(shown_grey("none", "1", 0.1f), srgb(0.2), 0.5);
    assert_near(shown_grey("neutral", "0", 0.5f), srgb(0.46), 0.5);
    assert_near(shown_grey("neutral", "0", 1.04f), srgb(1 - 0.24 * 0.24 / 0.48), 0.5);
    assert_near(shown_grey("matte", "0", 0.02f), srgb(0.02), 0.5);
    assert_near(shown_grey("matte", "0", 1), srgb(1 - 0.24 * 0.24 / 0.48), 0.5);
    assert_near(shown_grey("agx", "0", 0.18f), 127.5, 2);
    static const char *const CURVES[] = {"neutral", "matte", "agx", "aces", "none"};
    for (size_t i = 0; i < COUNT_OF(CURVES); i++) {
        assert_int_equal(shown_grey(CURVES[i], "0", -1), 0);
        assert_int_equal(shown_grey(CURVES[i], "0", NAN), 0);
        assert_uint_in_range(shown_grey(CURVES[i], "0", INFINITY), 254, 255);
    }
}

TEST(png_alpha_is_straight_and_data_is_not_exposed) {
    firn_image *image =
        picture(SETTINGS("denoise", "off", "tonemap", "none", "exposure", "0", "transparent", "on"), 0.2f, 1);
    image->rgba[4 * MIDDLE + 3] = 0.2f;
    assert_int_equal(saved_pixel(image), 0xffffff33);
    image = picture(SETTINGS("mode", "normal", "exposure", "3"), 0, 1);
    color_store(&image->rgba[4 * MIDDLE], (Color){-0.6f, 0.6f, -1});
    assert_int_equal(saved_pixel(image), 0x33cc00ff);
    image = picture(SETTINGS("mode", "depth"), 500, 1);
    color_store(&image->rgba[4 * MIDDLE], 100);
    assert_int_equal(saved_pixel(image), 0x333333ff);
    assert_int_equal(saved_pixel(picture(SETTINGS("mode", "albedo", "exposure", "3"), 0.2159f, 1)), 0x808080ff);
}

// A surface in the lower half of the picture.
static float metered(float background, float light, float albedo) {
    firn_image *image = picture(SETTINGS(), background, 0);
    paint(image, SIDE / 2, light * albedo, albedo);
    float scale = exposure_meter(image);
    firn_image_free(image);
    return scale;
}

TEST(exposure_meters_the_light_and_not_the_paint) {
    assert_near(metered(1, 1, 1), 1, 0);
    assert_near(metered(0.4f, 1, 0.05f), 1, 0);
    assert_near(metered(0, 0, 1), 1, 0);
    assert_near(metered(0, 25, 0.04f), 1, 0); // Black, and glowing with a radiance of 1.
    for (int power = -4; power <= 4; power++) {
        float light = powf(10, (float)power);
        assert_near(metered(0, light, 0.8f) * light, 0.85, 0.3);
    }
    assert_near(metered(0, 500, 0.1f) * 500, 0.85, 0.3);
}

TEST(a_dark_landscape_in_weak_sun_and_deep_shade_is_brightened) {
    firn_image *image = picture(SETTINGS(), 0.5f * 0.1f, 0.1f);
    assert_true(exposure_meter(image) < 1.1f);
    paint(image, SIDE * 2 / 3, 0.08f * 0.1f, 0.1f);
    assert_near(exposure_meter(image) * 0.5f, 0.85, 0.15);
    firn_image_free(image);
}

TEST(bright_windows_do_not_darken_a_room) {
    firn_image *image = picture(SETTINGS(), 50, 0);
    paint(image, SIDE / 8, 0.01f, 0.5f);
    assert_near(exposure_meter(image) * 0.02f, 0.85, 0.3);
    firn_image_free(image);
}

TEST(denoising_serves_display_formats_and_leaves_linear_ones_raw) {
    firn_image *image = picture(SETTINGS("exposure", "2", "tonemap", "none"), 0, 0.5f);
    uint64_t seed = 1;
    for (size_t i = 0; i < SIDE * SIDE; i++) color_store(&image->rgba[4 * i], 0.1f * random_float(&seed));
    color_store(&image->rgba[4 * MIDDLE], 0);
    firn_error error;
    assert_ok(firn_image_save(image, scratch_path("first.jpg"), &error), error);
    static const char *const NAMES[] = {"raw.exr", "raw.pfm"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        RadianceMap map = {};
        assert_ok(firn_image_save(image, scratch_path(NAMES[i]), &error) &&
                      radiance_map_read(scratch_path(NAMES[i]), &map, &error),
                  error);
        seed = 1;
        for (size_t pixel = 0; pixel < SIDE * SIDE; pixel++)
            assert_near(map.rgb[3 * pixel], 0.1f * random_float(&seed) * (pixel != MIDDLE), 0);
        free(map.rgb);
    }
    assert_near(saved_pixel(image) >> 24, srgb(4 * 0.05), 20);
}

TEST(a_linear_output_needs_no_guides) {
    firn_error error;
    firn_settings settings = SETTINGS();
    assert_ok(firn_settings_suit_output(&settings, "a.exr", &error), error);
    firn_image *image = picture(settings, 1, 1);
    assert_null(image->guides);
    firn_image_free(image);
    settings = SETTINGS("aov", "depth");
    assert_false(firn_settings_suit_output(&settings, "a.png", &error));
    assert_false(firn_settings_suit_output(&settings, "a.gif", &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_gets_the_nearest_srgb_code),
        cmocka_unit_test(tone_curves_follow_their_definitions),
        cmocka_unit_test(png_alpha_is_straight_and_data_is_not_exposed),
        cmocka_unit_test(exposure_meters_the_light_and_not_the_paint),
        cmocka_unit_test(a_dark_landscape_in_weak_sun_and_deep_shade_is_brightened),
        cmocka_unit_test(bright_windows_do_not_darken_a_room),
        cmocka_unit_test(denoising_serves_display_formats_and_leaves_linear_ones_raw),
        cmocka_unit_test(a_linear_output_needs_no_guides),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
