#include "render/display.h"

#include "render/color.h"
#include "render/exposure.h"

static const float BRIGHTEST = 1e9f; // Keeps the tone curves' squares finite.

static inline Color multiply(const Color rows[static 3], Color c) {
    return (Color){color_dot(rows[0], c), color_dot(rows[1], c), color_dot(rows[2], c)};
}

// Khronos PBR Neutral.
static inline Color tonemap_neutral(Color c) {
    const float fresnel = 0.04f, knee = 0.8f - fresnel, desaturation = 0.15f;
    float least = fminf(c.r, fminf(c.g, c.b));
    c -= least < 2 * fresnel ? least - least * least / (4 * fresnel) : fresnel;
    float peak = color_peak(c);
    if (peak <= knee) return c;
    float shown = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    return color_mix(shown, c * (shown / peak), 1 / (desaturation * (peak - shown) + 1));
}

// Sobotka's AgX, with Wrensch's polynomial for its contrast curve.
static inline Color tonemap_agx(Color c) {
    static const Color INSET[] = {
        {0.842479f, 0.078434f, 0.079224f}, {0.042328f, 0.878469f, 0.079166f}, {0.042376f, 0.078434f, 0.879143f}};
    static const Color OUTSET[] = {
        {1.196879f, -0.098021f, -0.099030f}, {-0.052897f, 1.151903f, -0.098961f}, {-0.052972f, -0.098043f, 1.151074f}};
    static const float CURVE[] = {15.5f, -40.14f, 31.96f, -6.868f, 0.4298f, 0.1191f, -0.00232f};
    const float darkest = -12.47393f, brightest = 4.026069f, gamma = 2.2f; // Stops -10 and +6.5 from middle grey.
    Color x = multiply(INSET, c), y = {};
    for (int i = 0; i < 3; i++) x[i] = clamped((log2f(x[i]) - darkest) / (brightest - darkest), 0, 1);
    for (size_t i = 0; i < COUNT_OF(CURVE); i++) y = y * x + CURVE[i];
    y = multiply(OUTSET, y);
    for (int i = 0; i < 3; i++) y[i] = powf(fmaxf(y[i], 0), gamma);
    return y;
}

// Hill's fit to the ACES reference rendering and its sRGB output transform.
static inline Color tonemap_aces(Color c) {
    static const Color INPUT[] = {
        {0.59719f, 0.35458f, 0.04823f}, {0.07600f, 0.90834f, 0.01566f}, {0.02840f, 0.13383f, 0.83777f}};
    static const Color OUTPUT[] = {
        {1.60475f, -0.53108f, -0.07367f}, {-0.10208f, 1.10813f, -0.00605f}, {-0.00327f, -0.07276f, 1.07602f}};
    const float gain = 1 / 0.6f; // As in three.js: middle grey stays about where the other curves put it.
    Color x = multiply(INPUT, c * gain);
    return multiply(OUTPUT, (x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.432951f) + 0.238081f));
}

static inline Color tonemap(firn_tonemap curve, Color c) {
    for (int i = 0; i < 3; i++) c[i] = clamped(c[i], 0, BRIGHTEST);
    switch (curve) {
    case FIRN_TONEMAP_NEUTRAL: return tonemap_neutral(c);
    case FIRN_TONEMAP_AGX: return tonemap_agx(c);
    case FIRN_TONEMAP_ACES: return tonemap_aces(c);
    default: return c;
    }
}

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
    linear = clamped(linear, 0, 1);
    uint8_t code = table->codes[(int)(linear * BINS)];
    return code + (linear >= table->ends[code]);
}

static uint8_t plain_code(float value) { return (uint8_t)lrintf(255 * clamped(value, 0, 1)); }

static float display_scale(const firn_image *image) {
    if (mode_shows_light(image->mode))
        return isnan(image->exposure) ? exposure_meter(image) : exp2f((float)image->exposure);
    if (image->mode != FIRN_MODE_DEPTH) return 1;
    float farthest = 0;
    for (size_t i = 0; i < image_pixel_count(image); i++)
        if (isfinite(image->rgba[4 * i])) farthest = fmaxf(farthest, image->rgba[4 * i]);
    return farthest > 0 ? 1 / farthest : 1;
}

bool display_bitmap(const firn_image *image, bool straight, Bitmap *bitmap, firn_error *error) {
    *bitmap = (Bitmap){.width = image->width, .height = image->height};
    if (!ALLOCATE(bitmap->rgba, 4 * image_pixel_count(image), error)) return false;
    SrgbTable srgb;
    prepare_srgb(&srgb);
    float scale = display_scale(image);
    bool plain = image->mode == FIRN_MODE_NORMAL || image->mode == FIRN_MODE_DEPTH; // Numbers, not colours.
#pragma omp parallel for
    for (size_t i = 0; i < image_pixel_count(image); i++) {
        float alpha = image->transparent ? image->rgba[4 * i + 3] : 1;
        Color color = color_load(&image->rgba[4 * i]) * scale;
        if (straight) color = alpha > 0 ? color / alpha : (Color){};
        if (mode_shows_light(image->mode)) color = tonemap(image->tonemap, color);
        if (image->mode == FIRN_MODE_NORMAL) color = 0.5f + 0.5f * color;
        for (int c = 0; c < 3; c++) bitmap->rgba[4 * i + c] = plain ? plain_code(color[c]) : srgb_code(&srgb, color[c]);
        bitmap->rgba[4 * i + 3] = plain_code(alpha);
    }
    return true;
}
