#include "formats/vox/material.h"

#include <math.h>

#include "base/srgb.h"

// In the order of MATT's numbers, which has the first four.
typedef enum { DIFFUSE, METAL, GLASS, EMIT, BLEND, MEDIA } Type;
static const char *const TYPE_NAMES[] = {"_diffuse", "_metal", "_glass", "_emit", "_blend", "_media"};

typedef struct {
    Type type;
    double metal, transparency, emission, power, roughness, ior, density;
} Sliders;

// The editor's defaults.
static const Sliders UNTOUCHED = {.roughness = 0.1, .ior = 1.3};

// No formula is published. These make a full emitter at the lowest power about as bright as sunlit white.
static const double EMITTED_RADIANCE = 2, POWER_STEP = 3, MOST_POWER = 4;

// Light has a cloud's colour after turning aside about this often.
static const double CLOUD_TURNS = 4;

// The default palette: a cube of 6 levels without black, then ramps of red, green, blue and grey.
static uint8_t default_channel(unsigned color, int channel) {
    enum { LEVELS = 6, LEVEL_STEP = 0x33, CUBE_COLORS = LEVELS * LEVELS * LEVELS - 1, GREY_RAMP = 3 };
    static const uint8_t RAMP[] = {0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    static const unsigned STRIDES[] = {LEVELS * LEVELS, LEVELS, 1};
    if (color <= CUBE_COLORS) return 0xff - LEVEL_STEP * ((color - 1) / STRIDES[channel] % LEVELS);
    unsigned index = color - CUBE_COLORS - 1;
    int ramp = index / COUNT_OF(RAMP);
    return ramp == channel || ramp == GREY_RAMP ? RAMP[index % COUNT_OF(RAMP)] : 0;
}

static Sliders read_sliders(Dictionary values) {
    Sliders sliders = UNTOUCHED;
    char type[VOX_VALUE_SIZE];
    dictionary_text(values, "_type", type);
    for (size_t i = 0; i < COUNT_OF(TYPE_NAMES); i++)
        if (strcmp(type, TYPE_NAMES[i]) == 0) sliders.type = (Type)i;
    // Older versions have one weight for whichever type it is.
    double weight = sliders.type == BLEND ? 0 : dictionary_number(values, "_weight", 1);
    sliders.metal = dictionary_number(values, "_metal", weight);
    sliders.transparency = dictionary_number(values, "_trans", dictionary_number(values, "_alpha", weight));
    sliders.emission = dictionary_number(values, "_emit", weight);
    sliders.power = dictionary_number(values, "_flux", 0);
    sliders.roughness = dictionary_number(values, "_rough", sliders.roughness);
    sliders.ior = dictionary_number(values, "_ri", 1 + dictionary_number(values, "_ior", sliders.ior - 1));
    // Every material has a density, but it counts only where there is a medium.
    bool medium = sliders.type == MEDIA || dictionary_number(values, "_media", 0) != 0;
    sliders.density = dictionary_number(values, medium ? "_d" : "_att", 0);
    return sliders;
}

static double take_float(Cursor *cursor) { return (double)__builtin_bit_cast(float, take_int(cursor)); }

static Sliders read_old_sliders(Bytes chunk) {
    Sliders sliders = UNTOUCHED;
    Cursor cursor = cursor_over(chunk);
    uint32_t type = take_int(&cursor);
    sliders.type = type <= EMIT ? (Type)type : DIFFUSE;
    sliders.metal = sliders.transparency = sliders.emission = take_float(&cursor);
    enum { PLASTIC, ROUGHNESS, SPECULAR, IOR, ATTENUATION, POWER };
    uint32_t present = take_int(&cursor);
    for (int bit = PLASTIC; bit <= POWER; bit++) {
        if (!(present >> bit & 1)) continue;
        double value = take_float(&cursor);
        if (bit == ROUGHNESS) sliders.roughness = value;
        if (bit == IOR) sliders.ior = 1 + value;
        if (bit == ATTENUATION) sliders.density = value;
        if (bit == POWER) sliders.power = value;
    }
    return sliders;
}

// NaN becomes `low`.
static float limited(double value, double low, double high) { return (float)fmin(fmax(value, low), high); }

// The density is taken as the share of the colour's absorption that one voxel has.
static void absorb(firn_voxel_material *material, double density) {
    if (!(density > 0)) return;
    for (int i = 0; i < 3; i++) material->attenuation_color[i] = fmaxf(material->color[i], 0.01f);
    material->attenuation_distance = limited(1 / density, 0.01, 1e6);
}

firn_voxel_material vox_material(const VoxFile *file, unsigned color) {
    firn_voxel_material material = firn_voxel_material_default();
    for (int i = 0; i < 3; i++) {
        uint8_t encoded = file->palette.size ? file->palette.data[4 * (color - 1) + i] : default_channel(color, i);
        material.color[i] = srgb_to_linear(encoded / 255.0f);
    }
    // Sliders of other types linger in a file, so the type decides which count.
    Sliders sliders = file->old_materials[color].size ? read_old_sliders(file->old_materials[color])
                                                      : read_sliders(file->materials[color]);
    Type type = sliders.type == MEDIA && sliders.density <= 0 ? GLASS : sliders.type;
    if (type == METAL || type == GLASS || type == BLEND) {
        material.roughness = limited(sliders.roughness, 0, 1);
        material.ior = limited(sliders.ior, 1, 3);
    }
    if (type == METAL || type == BLEND) material.metallic = limited(sliders.metal, 0, 1);
    if (type == GLASS || type == BLEND) {
        material.transmission = limited(sliders.transparency, 0, 1);
        absorb(&material, sliders.density);
        // Light that passes is tinted on the way in and on the way out, and should end with the palette's colour.
        for (int i = 0; i < 3; i++) material.color[i] = powf(material.color[i], 1 - material.transmission / 2);
    }
    if (type == MEDIA) { // A cloud has no surface.
        material.scattering = limited(sliders.density, 0, 100);
        absorb(&material, sliders.density / CLOUD_TURNS);
        material.color[0] = material.color[1] = material.color[2] = material.transmission = material.ior = 1;
        material.roughness = 0;
    }
    if (type == EMIT) {
        float strength = (float)EMITTED_RADIANCE * limited(sliders.emission, 0, 1) *
                         powf((float)POWER_STEP, limited(sliders.power, 0, MOST_POWER));
        for (int i = 0; i < 3; i++) material.emission[i] = strength * material.color[i];
    }
    return material;
}
