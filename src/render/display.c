#include "render/display.h"

#include "base/srgb.h"
#include "render/exposure.h"
#include "scene/clock.h"

static_assert(FIRN_TONEMAP_MATTE == TONEMAP_MATTE && FIRN_TONEMAP_AGX == TONEMAP_AGX &&
              FIRN_TONEMAP_ACES == TONEMAP_ACES && FIRN_TONEMAP_NONE == TONEMAP_NONE);

// Rounds to the nearest sRGB code without a power for each pixel. Bins are narrower than any code, so the answer is
// the code at the bin's start or the next.
enum { BINS = 4096 };

typedef struct {
    float ends[256]; // Where each code gives way to the next.
    uint8_t codes[BINS + 1];
} SrgbTable;

static void prepare_srgb(SrgbTable *table) {
    for (int code = 0; code < 256; code++) table->ends[code] = srgb_to_linear((code + 0.5f) / 255);
    for (int bin = 0, code = 0; bin <= BINS; bin++) {
        code += (float)bin / BINS >= table->ends[code];
        table->codes[bin] = (uint8_t)code;
    }
}

static uint8_t srgb_code(const SrgbTable *table, float linear) {
    uint8_t code = table->codes[(int)(linear * BINS)];
    return code + (linear >= table->ends[code]);
}

bool display_is_metered(firn_mode mode, double exposure) {
    return mode == FIRN_MODE_DEPTH || (mode_shows_light(mode) && isnan(exposure));
}

// Matte surfaces have no glints to leave room for, so those in full light may show all of their colour.
static const float MATTE_GAIN = 1.3f;

float display_metered_scale(firn_mode mode, firn_tonemap curve, double time_of_day,
                            const MeterCell cells[static METER_CELLS]) {
    if (mode == FIRN_MODE_DEPTH) return depth_scale(cells);
    return gain_at_hour(exposure_from_cells(cells) * (curve == FIRN_TONEMAP_MATTE ? MATTE_GAIN : 1), time_of_day);
}

float display_image_scale(const firn_image *image) {
    MeterCell cells[METER_CELLS];
    meter_image(image, cells);
    return display_metered_scale(image->mode, image->tonemap, image->time_of_day, cells);
}

Display display_from(firn_mode mode, double exposure, firn_tonemap curve) {
    bool light = mode_shows_light(mode);
    return (Display){light && !isnan(exposure) ? exp2f((float)exposure) : 1, light ? curve : TONEMAP_NONE, mode, true};
}

static void display_image(const firn_image *image, bool straight, uint8_t *rgba) {
    SrgbTable srgb;
    prepare_srgb(&srgb);
    Display display = display_from(image->mode, image->exposure, image->tonemap);
    display.straight = straight;
    if (display_is_metered(image->mode, image->exposure)) display.scale = display_image_scale(image);
#pragma omp parallel for
    for (size_t i = 0; i < image_pixel_count(image); i++) {
        vec4 pixel = ((const vec4 *)image->rgba)[i];
        if (!image->transparent) pixel.w = 1;
        vec3 color = display_color(display, pixel);
        uvec4 plain = unpack_bytes(pack_bytes(vec4(color, pixel.w)));
        for (int c = 0; c < 4; c++)
            rgba[4 * i + c] = c == 3 || shows_numbers(display) ? (uint8_t)plain[c] : srgb_code(&srgb, color[c]);
    }
}

void firn_image_display(const firn_image *image, uint8_t *rgba) { display_image(image, true, rgba); }

bool display_bitmap(const firn_image *image, bool straight, Bitmap *bitmap, firn_error *error) {
    *bitmap = (Bitmap){.width = image->width, .height = image->height};
    if (!ALLOCATE(bitmap->rgba, 4 * image_pixel_count(image), error)) return false;
    display_image(image, straight, bitmap->rgba);
    return true;
}
