// GGX and whole materials draw the directions that their pdfs say.
#include "kernel/material.h"
#include "support/chi_square.h"
#include "support/rigs.h"
#include "support/scenery.h"

static vec3 view_at(float cosine) { return vec3(vec2(0.6f, -0.8f) * sqrt(1 - cosine * cosine), cosine); }

typedef struct {
    vec3 view;
    float alpha;
} Facets;

static bool draw_normal(const void *context, vec4 u, vec3 *drawn) {
    const Facets *facets = context;
    *drawn = ggx_visible_normal(facets->view, facets->alpha, 1, u.xy);
    return true;
}

// D and G1 as Walter et al. 2007 give them, in equations 33 and 34.
static float visible_normal_pdf(const void *context, vec3 h) {
    const Facets *facets = context;
    vec3 view = facets->view;
    if (h.z <= 0) return 0;
    float alpha2 = square(facets->alpha);
    float d = alpha2 / (PI * square(square(h.z)) * square(alpha2 + dot(h.xy, h.xy) / square(h.z)));
    float g1 = 2 / (1 + sqrt(1 + alpha2 * dot(view.xy, view.xy) / square(view.z)));
    return g1 * max(dot(view, h), 0.0f) * d / view.z;
}

TEST(ggx_draws_the_normals_that_the_viewer_sees) {
    const Facets cases[] = {{view_at(1), 0.3f}, {view_at(0.7f), 0.002f}, {view_at(0.4f), 1}, {view_at(0.02f), 0.1f}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_true(fits_on_sphere(draw_normal, visible_normal_pdf, &cases[i]));
}

static bool draw_scatter(const void *bsdf, vec4 u, vec3 *drawn) {
    Scatter scatter = bsdf_sample(*(const Bsdf *)bsdf, u.xy, u.z).scatter;
    *drawn = scatter.direction;
    return scatter.kind == SCATTER_ROUGH;
}

static float scatter_pdf(const void *bsdf, vec3 at) { return bsdf_evaluate(*(const Bsdf *)bsdf, at).pdf; }

// On a sphere's pole, from each of the cosines. One below zero looks from inside.
static void check_views(firn_scene *scene, firn_material material, const float *cosines, size_t count) {
    add_sphere(scene, material, grey(0), 1);
    const Packed *packed = rigs_shot(scene, rigs_settings("--eye 0,0,5"))->packed;
    world = packed->world;
    Surface surface = surface_at(hit_make(packed->shapes.first, 0, vec3(0, 0, 1), 0));
    for (size_t i = 0; i < count; i++) {
        Look look = surface_look(surface, world.materials.at[surface.material], cosines[i] > 0);
        Bsdf bsdf = bsdf_make(look, view_at(cosines[i]));
        if (!fits_on_sphere(draw_scatter, scatter_pdf, &bsdf))
            fail_msg("at a roughness of %g and a cosine of %g", (double)material.roughness, (double)cosines[i]);
    }
}

static const float OUTSIDE[] = {0.95f, 0.15f};
static const float BOTH_SIDES[] = {0.95f, 0.15f, -0.95f, -0.6f}; // The last is beyond the critical angle.
#define check_material(scene, material, cosines) check_views(scene, material, cosines, COUNT_OF(cosines))

static firn_material plastic(float roughness) {
    firn_material material = matte(xyz(0.3, 0.1, 0.05));
    material.specular = 1;
    material.roughness = roughness;
    return material;
}

TEST(a_metal_draws_by_its_pdf) {
    check_material(rigs_scene(), metal(0.06f), OUTSIDE);
    check_material(rigs_scene(), metal(0.7f), OUTSIDE);
}

TEST(plastic_draws_by_its_pdf_which_leaves_out_a_smooth_varnish) {
    check_material(rigs_scene(), plastic(0.3f), OUTSIDE);
    check_material(rigs_scene(), plastic(0), OUTSIDE);
}

TEST(rough_glass_draws_by_its_pdf_from_both_sides) {
    check_material(rigs_scene(), thin_glass(0.5f), OUTSIDE);
    check_material(rigs_scene(), solid_glass(0.15f), BOTH_SIDES);
    check_material(rigs_scene(), solid_glass(0.9f), BOTH_SIDES);
}

TEST(sheen_draws_by_its_pdf) {
    firn_material material = plastic(0.5f);
    floats_store(material.sheen_color, xyz(0.4, 1, 0.7));
    material.sheen_roughness = 0.6f;
    check_material(rigs_scene(), material, OUTSIDE);
}

TEST(a_grain_draws_by_its_pdf) {
    firn_material materials[] = {metal(0.1f), metal(0.6f), thin_glass(0.3f)};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        materials[i].anisotropy = i == 0 ? 0.3f : 0.9f;
        materials[i].anisotropy_rotation = (float)i;
        check_material(rigs_scene(), materials[i], OUTSIDE);
    }
}

TEST(diffuse_transmission_draws_by_its_pdf) {
    firn_material material = plastic(0.4f);
    material.diffuse_transmission = 0.3f;
    check_material(rigs_scene(), material, OUTSIDE);
}

TEST(glass_under_a_film_draws_by_its_pdf) {
    firn_material material = solid_glass(0.4f);
    material.iridescence = 1;
    material.iridescence_ior = 2.4f;
    check_material(rigs_scene(), material, BOTH_SIDES);
}

TEST(all_lobes_at_once_under_a_tilted_coat_draw_by_their_pdf) {
    firn_scene *scene = rigs_scene();
    firn_material material = solid_glass(0.6f);
    floats_store(material.base_color, xyz(0.2, 0.5, 0.3));
    material.metallic = 0.3f;
    material.transmission = material.diffuse_transmission = material.anisotropy = material.iridescence = 0.5f;
    material.sheen_color[0] = material.sheen_roughness = 0.7f;
    material.clearcoat = 1;
    material.clearcoat_roughness = 0.2f;
    material.textures[FIRN_TEXTURE_CLEARCOAT_NORMAL] = add_texture(scene, 1, 1, (uint8_t[]){170, 100, 240, 255});
    check_material(scene, material, BOTH_SIDES);
}

SUITE(BSDF_TESTS, RIG_TEST(ggx_draws_the_normals_that_the_viewer_sees), RIG_TEST(a_metal_draws_by_its_pdf),
      RIG_TEST(plastic_draws_by_its_pdf_which_leaves_out_a_smooth_varnish),
      RIG_TEST(rough_glass_draws_by_its_pdf_from_both_sides), RIG_TEST(sheen_draws_by_its_pdf),
      RIG_TEST(a_grain_draws_by_its_pdf), RIG_TEST(diffuse_transmission_draws_by_its_pdf),
      RIG_TEST(glass_under_a_film_draws_by_its_pdf), RIG_TEST(all_lobes_at_once_under_a_tilted_coat_draw_by_their_pdf));

int main(void) { return rigs_run_on_cpu(&BSDF_TESTS); }
