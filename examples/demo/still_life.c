// The demo: gold, glass, lacquer, marble and walnut by a soft window light, all built in code.
#include <math.h>
#include <stdio.h>

#include "patterns.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    Point color, glow;
    float metallic, roughness, clearcoat;
    bool glass;       // `color` is then what a unit of it lets through.
    Pattern *pattern; // Replaces `color`.
} Finish;

typedef struct {
    Shape *shape; // NULL is an exact sphere.
    uint32_t columns, rows;
    double foot[3], width, height, turn;
    Finish finish;
} Piece;

// clang-format off
static const Piece PIECES[] = {
    {shape_sweep, 1, 160, {0, 0, -2}, 1, 1, 0, {{0.045f, 0.11f, 0.15f}, .roughness = 0.55f}},
    {shape_plinth, 128, 40, {0, 0, -0.2}, 1.05, 0.42, 0, {.pattern = pattern_marble, .roughness = 0.15f}},
    {shape_knot, 400, 32, {0, 0.42, -0.2}, 1, 1, 0.15, {{1, 0.72f, 0.32f}, .metallic = 1, .roughness = 0.2f}},
    {shape_plinth, 128, 40, {1.95, 0, 0.35}, 0.75, 0.22, 0.5, {.pattern = pattern_walnut, .roughness = 0.5f, .clearcoat = 1}},
    {nullptr, 0, 0, {1.95, 0.22, 0.35}, 1.16, 1.16, 0, {{0.72f, 0.92f, 0.97f}, .glass = true}},
    {shape_vase, 264, 160, {-1.95, 0, -0.3}, 2.1, 2.1, 0, {{0.6f, 0.025f, 0.015f}, .roughness = 0.45f, .clearcoat = 1}},
    {nullptr, 0, 0, {-1.15, 0, 1.2}, 0.56, 0.56, 0, {{0.95f, 0.95f, 0.95f}, .metallic = 1, .roughness = 0.03f}},
    {nullptr, 0, 0, {-0.55, 0, 1.65}, 0.28, 0.28, 0, {{0.85f, 0.83f, 0.78f}, .roughness = 0.6f, .clearcoat = 1}},
    {nullptr, 0, 0, {0.85, 0, 1.45}, 0.42, 0.42, 0, {{0.95f, 0.55f, 0.4f}, .metallic = 1, .roughness = 0.35f}},
};

// Panels of light, all turned toward the knot.
static const struct {
    double center[3], width, height;
    Point glow;
} WINDOWS[] = {
    {{-5.5, 5, 3.5}, 3.5, 3.5, {15, 13.5f, 11.5f}},
    {{6, 3.5, -0.5}, 1, 4, {9, 12, 16}},
};
// clang-format on

static firn_material_id add_finish(firn_scene *scene, const Finish *finish, Shape *shape, firn_error *error) {
    firn_material material = firn_material_default();
    for (int i = 0; i < 3; i++) {
        if (!finish->pattern) (finish->glass ? material.attenuation_color : material.base_color)[i] = finish->color[i];
        material.emission[i] = finish->glow[i];
    }
    material.metallic = finish->metallic;
    material.roughness = finish->roughness;
    material.clearcoat = finish->clearcoat;
    material.clearcoat_roughness = 0.04f;
    material.transmission = finish->glass;
    material.volume = finish->glass;
    material.attenuation_distance = 1;
    if (finish->pattern) {
        firn_texture_use *use = &material.textures[FIRN_TEXTURE_BASE_COLOR];
        use->texture = pattern_texture(scene, finish->pattern, shape, error);
        use->wrap[1] = FIRN_WRAP_CLAMP;
        if (!use->texture.id) return (firn_material_id){};
    }
    return firn_scene_add_material(scene, &material, error);
}

static bool add_piece(firn_scene *scene, const Piece *piece, firn_error *error) {
    firn_material_id material = add_finish(scene, &piece->finish, piece->shape, error);
    if (!material.id) return false;
    const double *foot = piece->foot, radius = piece->width / 2;
    if (!piece->shape)
        return firn_scene_add_sphere(scene, &(firn_sphere){{foot[0], foot[1] + radius, foot[2]}, radius, material},
                                     error);
    double cosine = piece->width * cos(piece->turn), sine = piece->width * sin(piece->turn);
    firn_transform place = {{{cosine, 0, sine, foot[0]}, {0, piece->height, 0, foot[1]}, {-sine, 0, cosine, foot[2]}}};
    firn_mesh_id mesh = shape_mesh(scene, piece->shape, piece->columns, piece->rows, material, error);
    return firn_scene_add_instance(scene, mesh, &place, error);
}

static bool build(firn_scene *scene, firn_error *error) {
    for (size_t i = 0; i < COUNT_OF(PIECES); i++)
        if (!add_piece(scene, &PIECES[i], error)) return false;
    for (size_t i = 0; i < COUNT_OF(WINDOWS); i++) {
        firn_transform place = firn_transform_look_at(WINDOWS[i].center, (double[]){0, 1, 0}, (double[]){0, 1, 0});
        for (int row = 0; row < 3; row++) {
            place.rows[row][0] *= WINDOWS[i].width;
            place.rows[row][1] *= WINDOWS[i].height;
        }
        firn_material_id glow = add_finish(scene, &(Finish){.glow = WINDOWS[i].glow, .roughness = 1}, nullptr, error);
        if (!glow.id ||
            !firn_scene_add_instance(scene, shape_mesh(scene, shape_panel, 1, 1, glow, error), &place, error))
            return false;
    }
    return true;
}

// Settings can also be given as text, under the names of the command line's flags.
static bool configure(firn_settings *settings, firn_error *error) {
    static const char *const FLAGS[][2] = {
        {"size", "1280x720"},     {"spp", "32"}, {"time", "30"},       {"clamp", "30"},   {"eye", "0.5,2.3,8.5"},
        {"target", "0,0.95,0.2"}, {"fov", "23"}, {"aperture", "0.04"}, {"env", "studio"}, {"env-strength", "0.45"},
        {"exposure", "0"},
    };
    *settings = firn_settings_default();
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (!firn_settings_set(settings, FLAGS[i][0], FLAGS[i][1], error)) return false;
    return true;
}

int main(int count, char **words) {
    const char *path = count > 1 ? words[1] : "demo.png";
    firn_error error = {};
    firn_settings settings;
    firn_scene *scene = firn_scene_create(&error);
    firn_device *device = firn_device_open(nullptr, &error);
    bool ready = firn_output_check(path, &error) && configure(&settings, &error) && build(scene, &error);
    if (ready) fputs("Rendering for up to 30 seconds...\n", stderr);
    firn_image *image = ready ? firn_render(device, scene, &settings, &error) : nullptr;
    bool saved = firn_image_save(image, path, &error);

    firn_stats stats = firn_image_stats(image);
    if (saved) {
        printf("%u samples a pixel in %.1f s on %s. The picture is at\n%s\n", stats.spp, stats.seconds.render,
               stats.device, path);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    firn_image_free(image);
    firn_device_close(device);
    firn_scene_free(scene);
    return saved ? 0 : 1;
}
