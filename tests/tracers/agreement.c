// Each Vulkan tracer against the CPU, ray by ray. With FIRN_ALL_SCENES set, on all the benchmark's scenes.
#include <string.h>

#include "light/blocks.h"
#include "support/bounced_rays.h"
#include "support/chi_square.h"
#include "tracers/tracing.h"

typedef struct {
    uint32_t hits;
    uint32_t ties;   // Other shapes at the same distance.
    uint32_t grazes; // Within rounding of an outline or of a cut-out's edge, or along a sliver.
    uint32_t wrong;
} Comparison;

static bool are_level(Ray ray, Hit a, Hit b) {
    if (a.instance == NONE || b.instance == NONE) return a.instance == b.instance;
    return abs(a.t - b.t) <= 1e-4f * (b.t + length(ray.origin));
}

// Whether the CPU's own answer changes when the ray moves by a few roundings.
static bool grazes(const Shot *reference, Ray ray, Hit hit, Hit expected) {
    enum { NUDGES = 256 };
    Ray rays[NUDGES];
    Hit hits[NUDGES];
    float nearer = min(hit.instance == NONE ? FAR : hit.t, expected.instance == NONE ? FAR : expected.t);
    uint64_t seed = 1;
    for (int i = 0; i < NUDGES; i++) {
        rays[i] = ray;
        rays[i].direction +=
            random_direction(&seed) * ROUNDING * (1 + length(ray.origin) / nearer) * 2 * (float)i / NUDGES;
        rays[i].direction = normalize(rays[i].direction);
    }
    trace_rays(reference, rays, hits, NUDGES);
    for (int i = 0; i < NUDGES; i++)
        if (!are_level(ray, hits[i], expected)) return true;
    return false;
}

// On a sliver, the watertight test's weights are less certain by its length over its width, and so is the distance.
static bool on_one_triangle(const Packed *packed, Hit a, Hit b) {
    return a.instance == b.instance && a.primitive == b.primitive &&
           packed->instances.at[a.instance].shape == SHAPE_MESH;
}

static Comparison compare(const Shot *reference, const Ray *rays, const Hit *hits, const Hit *expected,
                          uint32_t count) {
    Comparison found = {};
    for (uint32_t i = 0; i < count; i++) {
        Hit a = hits[i], b = expected[i];
        if (!are_level(rays[i], a, b)) {
            bool grazing = on_one_triangle(reference->packed, a, b) || grazes(reference, rays[i], a, b);
            found.grazes += grazing;
            found.wrong += !grazing;
            if (!grazing && found.wrong < 4)
                print_message("ray %u met primitive %u at %g, not %u at %g\n", i, a.primitive, (double)a.t, b.primitive,
                              (double)b.t);
        } else if (a.instance != NONE) {
            found.hits++;
            found.ties += a.instance != b.instance || a.primitive != b.primitive;
        }
    }
    return found;
}

// The camera's rays, and then their bounces.
static bool agrees(const char *name, const firn_scene *scene, const char *flags) {
    firn_error error;
    firn_settings settings = rigs_settings("%s", flags);
    const Shot *shot = rigs_shot(scene, settings);
    Shot reference;
    assert_ok(shot_begin(&reference, rigs_cpu(), scene, &settings, &error), error);
    uint32_t count = shot->view.width * shot->view.height;
    Ray *rays = calloc(count, sizeof *rays);
    Hit *hits = calloc(count, sizeof *hits), *expected = calloc(count, sizeof *expected);
    bool agree = camera_rays(&reference, rays) == count;
    for (int bounce = 0; bounce < 2; bounce++) {
        trace_rays(shot, rays, hits, count);
        trace_rays(&reference, rays, expected, count);
        Comparison found = compare(&reference, rays, hits, expected, count);
        print_message("%s, %s, bounce %d: of %u rays, %u hit, %u tie, %u graze and %u are wrong\n", name,
                      shot->stage->tracer, bounce, count, found.hits, found.ties, found.grazes, found.wrong);
        agree &=
            found.hits > count / 20 && found.ties < count / 100 && found.grazes <= count / 1000 && found.wrong == 0;
        count = bounce_rays(&reference, rays, expected, count);
    }
    shot_end(&reference);
    free(rays);
    free(hits);
    free(expected);
    return agree;
}

TEST(hits_agree_with_the_cpu_among_meshes_spheres_voxels_and_cut_outs) {
    rigs_only("*-wavefront");
    firn_scene *scene = jumble_scene();
    firn_volume *volume = blocks_create();
    for (int i = 0; i < 9; i++) blocks_fill(volume, matte_block(grey(1)), ivec3(i, i % 3, 0), ivec3(i, 4, i % 4));
    blocks_place(scene, volume, placed(xyz(-3, -2, 3), xyz(0.2, 0.1, 0.3), grey(0.4)));
    for (firn_alpha_mode mode = FIRN_ALPHA_MASK; mode <= FIRN_ALPHA_BLEND; mode++) {
        firn_material material = matte(grey(1));
        material.alpha_mode = mode;
        material.textures[FIRN_TEXTURE_BASE_COLOR] = add_texture(scene, 2, 1, (uint8_t[]){0, 0, 0, 51, 0, 0, 0, 204});
        add_quad(scene, material, wall(xyz(4.0 * mode - 6, 1, 5), 1));
        add_sphere(scene, material, xyz(4.0 * mode - 6, -2, 5), 1);
    }
    assert_true(agrees("jumble", scene, "--eye 1,2,14 --target 0,0,0 --fov 45 --size 128x128"));
}

static bool agrees_in_benchmark(const char *name, const char *flags) {
    char path[128];
    snprintf(path, sizeof path, "scenes/benchmark/%s.glb", name);
    const char *file = corpus_path(path);
    firn_error error;
    firn_scene *scene = rigs_scene();
    assert_ok(firn_scene_add_file(scene, file, nullptr, &error), error);
    capture_warnings(); // Drops what the loader said of materials.
    return agrees(name, scene, flags);
}

static const char BENCHMARK[] = {
#embed "../../bench/scenes.txt" suffix(, 0)
};

TEST(hits_agree_with_the_cpu_in_the_benchmark) {
    rigs_only("*-wavefront");
    if (!getenv("FIRN_ALL_SCENES")) {
        assert_true(agrees_in_benchmark("classroom", "--size 256x144"));
        assert_true(agrees_in_benchmark("pine-forest", "--size 256x144"));
        return;
    }
    rigs_specialise();
    char name[64];
    bool agree = true;
    for (const char *line = BENCHMARK; sscanf(line, "%63s", name) == 1; line = strchr(line, '\n') + 1)
        agree &= agrees_in_benchmark(name, rigs_context()->adapter.type == GPU_SOFTWARE ? "--size 480x270"
                                                                                        : "--size 1920x1080");
    assert_true(agree);
}

SUITE(AGREEMENT_TESTS, RIG_TEST(hits_agree_with_the_cpu_among_meshes_spheres_voxels_and_cut_outs),
      RIG_TEST(hits_agree_with_the_cpu_in_the_benchmark));
