// Sheen, anisotropy, films and dispersion against their formulas, and the albedo of white stacks against 1.
#include "kernel/bsdf.h"
#include "kernel/dispersion.h"
#include "support/chi_square.h"
#include "support/rigs.h"
#include "support/scenery.h"

static const vec3 UP = {0, 0, 1};

static vec3 direction_at(float cosine, float turns) {
    return vec3(unit_circle(turns) * sqrt(1 - square(cosine)), cosine);
}

static Look white(float metallic, float roughness) {
    world.tables.at = pack_tables();
    return (Look){.color = 1, .specular = 1, .metallic = metallic, .roughness = roughness, .eta = 1.5f, .normal = UP};
}

// The mean weight of a lattice of samples.
static vec3 sampled_albedo(Look look, vec3 view) {
    enum { COUNT = 20'000 };
    Bsdf bsdf = bsdf_make(look, view);
    dvec3 sum = 0;
    for (int i = 0; i < COUNT; i++) {
        vec2 u = {(float)fmod(i * 0.7548776662466927, 1), (float)fmod(i * 0.5698402909980532, 1)};
        BsdfSample drawn = bsdf_sample(bsdf, u, ((float)i + 0.5f) / COUNT);
        float density = drawn.transmits && look.solid ? square(look.eta) : 1;
        if (drawn.scatter.kind != SCATTER_LOST) sum += __builtin_convertvector(drawn.scatter.weight * density, dvec3);
    }
    return __builtin_convertvector(sum / COUNT, vec3);
}

static void check_keeps_all(Look look) {
    static const vec2 VIEWS[] = {{0.97f, 0.1f}, {0.6f, 0.3f}, {0.25f, 0.48f}, {0.12f, 0.72f}};
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        vec3 albedo = sampled_albedo(look, direction_at(VIEWS[i].x, VIEWS[i].y));
        if (!(max3(abs(albedo - 1)) < 0.015f))
            fail_msg("view %zu at a roughness of %g gives %g %g %g", i, (double)look.roughness, (double)albedo.x,
                     (double)albedo.y, (double)albedo.z);
    }
}

TEST(a_white_sheen_over_white_keeps_all_light_from_each_direction) {
    const float roughnesses[] = {0, 0.15f, 0.45f, 1};
    for (size_t i = 0; i < COUNT_OF(roughnesses); i++) {
        Look look = white(0, 0.5f);
        look.finish.sheen = vec4(vec3(1.0f), roughnesses[i]);
        check_keeps_all(look);
    }
}

TEST(a_white_grain_keeps_all_light_from_each_direction) {
    const vec2 cases[] = {{0.04f, 1}, {0.04f, 0.4f}, {0.3f, 0.7f}, {0.7f, 0.85f}, {0.5f, 0.01f}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int kind = 0; kind < 4; kind++) {
            Look look = white(kind == 0, cases[i].x);
            look.finish.grain = vec4(1, 0, 0, cases[i].y);
            look.transmission = kind >= 2;
            look.solid = kind == 3;
            check_keeps_all(look);
        }
}

TEST(a_film_on_white_keeps_all_light_in_each_channel) {
    for (int kind = 0; kind < 5; kind++)
        for (int rough = 0; rough < 2; rough++) {
            Look look = white(kind == 0, 0.7f * (float)rough);
            look.finish.film = vec4(rough ? 1 : 0.7f, 2.2f, 0, 310);
            look.transmission = kind >= 2;
            look.solid = kind >= 3;
            if (kind == 4) look.eta = 1 / look.eta;
            check_keeps_all(look);
        }
}

// An end of the range, or anything between.
static float extreme(uint64_t *seed, float low, float high) {
    return mix(low, high, clamp(2 * random_float(seed) - 0.5f, 0.0f, 1.0f));
}

TEST(no_stack_makes_light_or_a_number_that_is_not_finite) {
    uint64_t seed = 3;
    for (int i = 0; i < 100'000; i++) {
        float p[12];
        for (size_t k = 0; k < COUNT_OF(p); k++) p[k] = extreme(&seed, 0, 1);
        Look look = white(p[0], max(p[1], 0.04f * (p[2] > 0)));
        look.color = vec3(1, p[3], 0);
        look.transmission = p[4];
        look.solid = i % 2;
        look.eta = powf(expf(16 * powf(p[5], 4)), i % 4 == 3 ? -1 : 1);
        look.finish = (Finish){.sheen = {p[6], 0, 0, p[7]},
                               .translucency = {1, 0, 1, p[8]},
                               .grain = {1, 0, 0, p[2]},
                               .film = {p[9], expf(6.9f * powf(p[10], 4)), 0, 1e6f * powf(p[11], 8)}};
        Bsdf bsdf = bsdf_make(look, direction_at(extreme(&seed, 0, 1), random_float(&seed)));
        vec4 u = random_vec4(&seed);
        vec3 weight = bsdf_sample(bsdf, u.xy, u.z).scatter.weight,
             value = bsdf_evaluate(bsdf, random_direction(&seed)).value;
        if (!(max3(bsdf.albedo) < 1.001f && all(lessThanEqual(vec3(0.0f), min(weight, value))) &&
              is_finite(sum3(weight + value))))
            fail_msg("stack %d has an albedo of %g, a weight of %g and a value of %g", i, (double)max3(bsdf.albedo),
                     (double)sum3(weight), (double)sum3(value));
    }
}

// ---- The formulas of the Khronos specifications ---------------------------------------------------------------------

static double charlie_lambda(double x, double alpha) {
    double t = pow(1 - alpha, 2), a = 21.5473 + t * 3.7772, b = 3.82987 - t * 0.50552, c = 0.19823 - t * 0.03022;
    double d = -1.97760 + t * 0.70367, e = -4.32054 - t * 0.53913, y = x < 0.5 ? x : 1 - x;
    double l = a / (1 + b * pow(y, c)) + d * y + e, middle = a / (1 + b * pow(0.5, c)) + d * 0.5 + e;
    return exp(x < 0.5 ? l : 2 * middle - l);
}

TEST(sheen_is_the_charlie_lobe) {
    uint64_t seed = 1;
    for (int i = 0; i < 100; i++) {
        vec4 u = 0.1f + 0.85f * random_vec4(&seed);
        vec3 view = direction_at(u.x, 0), light = direction_at(u.y, u.z);
        double alpha = pow((double)u.w, 2), nh = (double)normalize(view + light).z, nv = (double)u.x;
        double d = (2 + 1 / alpha) * pow(1 - nh * nh, 0.5 / alpha) / (2 * M_PI);
        double expected = d / (4 * nv * (1 + charlie_lambda(nv, alpha) + charlie_lambda((double)u.y, alpha)));
        assert_near(sheen_evaluate(u.w, view, light), expected, 1e-3 * expected + 1e-12);
    }
}

// Black metal gets nothing back from further bounces, so this is single scattering.
TEST(a_grain_is_anisotropic_ggx_along_its_direction) {
    const vec3 along = {0.6f, 0.8f, 0}, across = {-0.8f, 0.6f, 0};
    const float ab = square(0.3f), at = ab + (1 - ab) * square(0.6f);
    Look look = white(1, 0.3f);
    look.color = 0;
    look.finish.grain = vec4(along, 0.6f);
    uint64_t seed = 2;
    for (int i = 0; i < 100; i++) {
        vec4 u = 0.05f + 0.9f * random_vec4(&seed);
        vec3 v = direction_at(u.x, u.y), l = direction_at(u.z, u.w), h = normalize(v + l);
        float d = 1 / (PI * at * ab * square(square(dot(h, along) / at) + square(dot(h, across) / ab) + square(h.z)));
        float visibility = 0.5f / (l.z * length(vec3(at * dot(v, along), ab * dot(v, across), v.z)) +
                                   v.z * length(vec3(at * dot(l, along), ab * dot(l, across), l.z)));
        float expected = d * visibility * powf(1 - dot(v, h), 5) * l.z;
        Bsdf bsdf = bsdf_make(look, v);
        assert_near(bsdf_evaluate(bsdf, into_frame(bsdf.frame, l)).value.x, expected, 1e-3f * expected + 1e-9f);
    }
}

// ---- Optics ---------------------------------------------------------------------------------------------------------

static double bell(double x, double middle, double left, double right) {
    return exp(-0.5 * pow((x - middle) / (x < middle ? left : right), 2));
}

// The CIE's curves as Wyman et al. 2013 fit them, in Rec. 709.
static dvec3 sensitivity(double nm) {
    dvec3 c = {1.056 * bell(nm, 599.8, 37.9, 31) + 0.362 * bell(nm, 442, 16, 26.7) -
                   0.065 * bell(nm, 501.1, 20.4, 26.2),
               0.821 * bell(nm, 568.8, 46.9, 40.5) + 0.286 * bell(nm, 530.9, 16.3, 31.1),
               1.217 * bell(nm, 437, 11.8, 36) + 0.681 * bell(nm, 459, 26, 13.8)};
    return xyz(dvec3_dot(c, xyz(3.2405, -1.5371, -0.4985)), dvec3_dot(c, xyz(-0.9693, 1.8760, 0.0416)),
               dvec3_dot(c, xyz(0.0556, -0.2040, 1.0572)));
}

// Airy's sum over the spectrum, for the mean of the two polarisations.
static dvec3 airy_reflectance(double film, double thickness, double base, double cosine) {
    const double n[] = {1, film, base};
    double c[3], r[2][2];
    for (int i = 0; i < 3; i++) c[i] = sqrt(1 - (1 - cosine * cosine) / (n[i] * n[i]));
    for (int i = 0; i < 2; i++) {
        r[0][i] = (n[i] * c[i] - n[i + 1] * c[i + 1]) / (n[i] * c[i] + n[i + 1] * c[i + 1]);
        r[1][i] = (n[i + 1] * c[i] - n[i] * c[i + 1]) / (n[i + 1] * c[i] + n[i] * c[i + 1]);
    }
    dvec3 sum = 0, flat = 0;
    for (int nm = 380; nm <= 780; nm++)
        for (int p = 0; p < 2; p++) {
            double beat = 2 * r[p][0] * r[p][1] * cos(4 * M_PI * film * thickness * c[1] / nm);
            sum +=
                sensitivity(nm) * (pow(r[p][0], 2) + pow(r[p][1], 2) + beat) / (1 + pow(r[p][0] * r[p][1], 2) + beat);
            flat += sensitivity(nm);
        }
    return sum / flat;
}

// The Gaussians that stand for the CIE's curves are good to a tenth of the fringes' swing.
TEST(a_film_reflects_as_airy_says) {
    const vec2 indices[] = {{1.33f, 1}, {1.3f, 1.5f}, {2.2f, 1.5f}, {1.5f, 3}}; // The film's, and the base's.
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        for (int thickness = 1; thickness < 1000; thickness += 50)
            for (int slanted = 0; slanted < 2; slanted++) {
                vec2 n = indices[i];
                float cosine = slanted ? 0.9f : 1;
                Look look = white(0, 0);
                look.color = 0;
                look.eta = n.y;
                look.finish.film = vec4(1, n.x, 0, (float)thickness);
                vec3 albedo = bsdf_make(look, direction_at(cosine, 0)).albedo;
                dvec3 expected = airy_reflectance((double)n.x, thickness, (double)n.y, (double)cosine);
                float swing = 4 * abs((n.x - 1) / (n.x + 1) * (n.y - n.x) / (n.y + n.x));
                for (int c = 0; c < 3; c++) assert_near(albedo[c], fmax(expected[c], 0), 0.1f * swing);
            }
}

static float place_of(float nm) { return (nm - SHORTEST_WAVELENGTH) / (LONGEST_WAVELENGTH - SHORTEST_WAVELENGTH); }

// Schott's N-BK7 at Fraunhofer's lines F, d and C.
TEST(the_index_follows_the_abbe_number) {
    const Material crown = {.ior = 1.5168f, .dispersion = 20 / 64.17f};
    world.materials.at = &crown;
    assert_near(medium_ior_at(0, place_of(486.13f)), 1.52238, 1e-4);
    assert_near(medium_ior_at(0, place_of(587.56f)), 1.51680, 1e-5);
    assert_near(medium_ior_at(0, place_of(656.27f)), 1.51432, 1e-4);
    world.materials.at = nullptr;
}

TEST(the_spectrum_is_white_on_average) {
    vec3 sum = 0;
    for (int i = 0; i < 600; i++) sum += spectrum_color(((float)i + 0.5f) / 600) / 600;
    assert_near(max3(abs(sum - 1)), 0, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_white_sheen_over_white_keeps_all_light_from_each_direction),
        cmocka_unit_test(a_white_grain_keeps_all_light_from_each_direction),
        cmocka_unit_test(a_film_on_white_keeps_all_light_in_each_channel),
        cmocka_unit_test(no_stack_makes_light_or_a_number_that_is_not_finite),
        cmocka_unit_test(sheen_is_the_charlie_lobe),
        cmocka_unit_test(a_grain_is_anisotropic_ggx_along_its_direction),
        cmocka_unit_test(a_film_reflects_as_airy_says),
        cmocka_unit_test(the_index_follows_the_abbe_number),
        cmocka_unit_test(the_spectrum_is_white_on_average),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
