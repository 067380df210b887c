// How samples are summed, repeated and stopped.
#include <omp.h>

#include "light/floor.h"
#include "light/showroom.h"

static const Showroom ROOM = {1, .instanced = true};

// A plain sum of floats would be off by a thousandth.
TEST(a_hundred_thousand_samples_sum_exactly) {
    rigs_only("@(cpu|bvh-*)"); // The tracer has no part in it.
    const firn_image *image = RENDER(rigs_scene(), "--size 1x1 --spp 100000 --bounces 0 --env 0.1,0.7,0.9");
    assert_int_equal(image->stats.spp, 100'000);
    assert_flat(image, xyz(0.1, 0.7, 0.9), 2e-7);
}

TEST(one_seed_gives_the_same_bits_at_any_thread_count) {
    firn_scene *scene = showroom_scene(ROOM);
    firn_settings settings = showroom_settings(ROOM);
    settings.size[0] = 21; // Not whole tiles.
    settings.spp = 11;
    const firn_image *first = rigs_render(scene, settings);
    int usual = omp_get_max_threads();
    for (int threads = 1; threads <= 5; threads += 4) {
        omp_set_num_threads(threads);
        const firn_image *again = rigs_render(scene, settings);
        omp_set_num_threads(usual);
        assert_true(same_bits(again, first));
    }
    settings.seed = 1;
    assert_false(same_bits(rigs_render(scene, settings), first));
}

TEST(every_rig_gives_the_picture_of_the_cpu) {
    rigs_only("!(cpu)");
    firn_scene *scene = showroom_scene(ROOM);
    firn_settings settings = showroom_settings(ROOM);
    assert_alike(rigs_render(scene, settings), rigs_render_on(rigs_cpu(), scene, settings), 4, 0.02);
}

TEST(leaving_out_unused_features_changes_nothing) {
    rigs_only("@(cpu|*-wavefront)");
    firn_scene *scene = floor_scene();
    add_shape(scene, metal(0.4f), ball_shape(), placed(xyz(0, 1, 0), grey(0), grey(1)));
    add_sun(scene, xyz(1, 2, 1), grey(2));
    const char *view = "--eye 1,3,4 --target 0,0.5,0 --env 0.3,0.4,0.5";
    const firn_image *general = RENDER(scene, "%s", view);
    rigs_specialise();
    assert_alike(RENDER(scene, "%s", view), general, 2, rigs_context() ? 0.005 : 0);
}

// The error is measured against the true answer, not by the renderer's own estimate.
TEST(a_noise_target_is_reached_and_a_tighter_one_takes_more_samples) {
    firn_material material = matte(grey(0.5));
    floats_store(material.emission, grey(1));
    firn_scene *room = rigs_scene();
    add_box(room, material, grey(1), grey(-1));
    firn_settings settings = rigs_settings("--eye 0,0,0 --target 1,1,1 --size 16x8 --bounces 12");
    settings.spp = 0;
    uint32_t samples[2];
    for (int i = 0; i < 2; i++) {
        settings.noise = i == 0 ? 0.04 : 0.015;
        const firn_image *image = rigs_render(room, settings);
        double variance = 0;
        for (uint32_t k = 0; k < 128; k++) variance += pow(pixel_at(image, k % 16, k / 16).x / 2 - 1, 2) / 128;
        assert_true(sqrt(variance) < 1.2 * settings.noise); // 128 pixels tell it within 6%.
        samples[i] = image->stats.spp;
    }
    assert_true(samples[1] > 3 * samples[0]);
}

static bool stop_past_20_samples(double fraction, uint32_t spp, void *last_fraction) {
    assert_true(fraction >= *(double *)last_fraction && fraction <= 1);
    *(double *)last_fraction = fraction;
    return spp < 20;
}

TEST(a_stopped_render_gives_the_picture_so_far) {
    firn_scene *scene = showroom_scene(ROOM);
    firn_settings settings = showroom_settings(ROOM);
    settings.size[0] = settings.size[1] = 8;
    settings.spp = 1'000'000;
    settings.progress = stop_past_20_samples;
    settings.progress_user = &(double){0};
    const firn_image *stopped = rigs_render(scene, settings);
    assert_uint_in_range(stopped->stats.spp, 20, 100'000);
    settings.spp = stopped->stats.spp;
    settings.progress = nullptr;
    assert_true(same_bits(stopped, rigs_render(scene, settings)));
}

SUITE(SAMPLING_TESTS, RIG_TEST(a_hundred_thousand_samples_sum_exactly),
      RIG_TEST(one_seed_gives_the_same_bits_at_any_thread_count), RIG_TEST(every_rig_gives_the_picture_of_the_cpu),
      RIG_TEST(leaving_out_unused_features_changes_nothing),
      RIG_TEST(a_noise_target_is_reached_and_a_tighter_one_takes_more_samples),
      RIG_TEST(a_stopped_render_gives_the_picture_so_far));
