// Frame after frame on one stage, while the view changes.
#include "realtime/overhead.h"
#include "render/schedule.h"
#include "render/shot.h"

typedef struct {
    const firn_scene *scene;
    Shot shot;
    firn_error error;
    vec4 colors[SIDE * SIDE];
} Take;

static void take_begin(Take *take, const firn_scene *scene, firn_settings settings) {
    take->scene = scene;
    assert_ok(shot_begin(&take->shot, rigs_device(), scene, &settings, &take->error), take->error);
}

static void take_view(Take *take, firn_settings settings) {
    assert_ok(view_choose(take->scene, &settings, &take->shot.view, &take->error), take->error);
    pack_view(take->shot.packed, &settings, &take->shot.view);
}

static void take_read(Take *take) {
    assert_ok(take->shot.stage->calls->read(take->shot.stage, take->colors, nullptr, &take->error), take->error);
}

static void take_frame(Take *take, firn_settings settings) {
    take_view(take, settings);
    assert_ok(take->shot.stage->calls->frame(take->shot.stage, false, &take->error), take->error);
    take_read(take);
}

static double take_at(const Take *take, uint32_t x, uint32_t y) {
    return (double)take->colors[y * take->shot.view.width + x].x;
}

// From a height of 4, the picture shows the floor from x - 2 to x + 2, and half as much at a height of 2.
static firn_settings flying_over(double x, const char *flags) {
    return rigs_settings(
        "--mode realtime --size 32x32 --eye %g,4,0 --target %g,0,0 --up 0,0,-1 --fov %.9f --ambient 0 %s", x, x,
        2 * atan(0.5) * 180 / M_PI, flags);
}

// A lit shelf moves off a shaded floor, three pixels a frame faster than the floor does.
TEST(a_moving_edge_leaves_no_trail) {
    firn_scene *scene = white_floor();
    add_quad(scene, matte(grey(1)), roof(50, 1));
    add_quad(scene, matte(grey(1)), ground(xyz(-10, 2, 0), 10));
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    Take take;
    take_begin(&take, scene, flying_over(-6 * PIXEL, ""));
    for (int frame = 0; frame < 8; frame++) take_frame(&take, flying_over(-6 * PIXEL, ""));
    for (int shift = -3; shift <= 6; shift += 3) {
        take_frame(&take, flying_over(shift * PIXEL, ""));
        int edge = SIDE / 2 - 2 * shift;
        // The pixel on each side of the edge is anti-aliased.
        for (int x = 0; x < SIDE; x++)
            if (x < edge - 1 || x > edge) assert_near(take_at(&take, (uint32_t)x, 9), x < edge, 1e-4);
    }
    shot_end(&take.shot);
}

// The edge of a glowing quad always halves a column of pixels, which one frame alone shows as 0 or 1.
TEST(a_moving_edge_stays_anti_aliased) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, glowing(grey(1)), ground(xyz(PIXEL / 2 - 10, 0, 0), 10));
    Take take;
    take_begin(&take, scene, flying_over(0, ""));
    for (int frame = 0; frame < 20; frame++) {
        take_frame(&take, flying_over((frame - 10) * PIXEL, ""));
        if (frame >= 10) assert_near(take_at(&take, (uint32_t)(SIDE / 2 + 10 - frame), 9), 0.5, 0.15);
    }
    shot_end(&take.shot);
}

TEST(a_penumbra_stays_smooth_and_in_place_under_a_moving_camera) {
    firn_scene *scene = half_shaded_floor(matte(grey(1)));
    Take take;
    take_begin(&take, scene, flying_over(0, ""));
    for (int frame = -24; frame <= 0; frame++) take_frame(&take, flying_over(0.37 * frame * PIXEL, "--light-radius 1"));
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) assert_near(take_at(&take, x, y), disc_share(pixel_centre(x)), 0.1);
    shot_end(&take.shot);
}

TEST(a_change_of_size_or_settings_drops_the_history) {
    firn_scene *scene = half_shaded_floor(matte(grey(1)));
    Take take;
    take_begin(&take, scene, flying_over(0, "--size 10x10"));
    const struct {
        uint32_t side;
        double ambient;
    } steps[] = {{10, 0.25}, {10, 0.5}, {32, 0.5}, {6, 0.5}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        uint32_t side = steps[i].side;
        firn_settings settings = flying_over(0, "--light-radius 0");
        settings.size[0] = settings.size[1] = side;
        settings.ambient = steps[i].ambient;
        take_frame(&take, settings);
        for (uint32_t x = 0; x < side; x++)
            assert_near(take_at(&take, x, side - 1), x < side / 2 ? steps[i].ambient : 1, 1e-5);
    }
    shot_end(&take.shot);
}

// The roof is black, so a path finds no light under it.
TEST(one_stage_serves_frames_and_paths_in_turn) {
    rigs_only("@(cpu|bvh-wavefront)");
    firn_scene *scene = half_shaded_floor(matte(grey(0)));
    Take take;
    take_begin(&take, scene, flying_over(0, ""));
    Stage *stage = take.shot.stage;
    for (int turn = 0; turn < 2; turn++) {
        take_frame(&take, flying_over(0, "--ambient 0.5"));
        assert_near(take_at(&take, 3, 3), 0.5, 1e-5);

        firn_settings paths = flying_over(0, "--mode path --spp 1");
        uint32_t spp;
        take_view(&take, paths);
        assert_ok(stage->calls->restart(stage, 1, &take.error) &&
                      schedule_run(stage, uvec2(CAST(uint, SIDE)), goal_from(&paths), &paths, &spp, &take.error),
                  take.error);
        take_read(&take);
        for (uint32_t x = 0; x < SIDE; x++) assert_near(take_at(&take, x, 3), x >= SIDE / 2, 1e-5);
    }
    shot_end(&take.shot);
}

SUITE(MOTION_TESTS, RIG_TEST(a_moving_edge_leaves_no_trail), RIG_TEST(a_moving_edge_stays_anti_aliased),
      RIG_TEST(a_penumbra_stays_smooth_and_in_place_under_a_moving_camera),
      RIG_TEST(a_change_of_size_or_settings_drops_the_history), RIG_TEST(one_stage_serves_frames_and_paths_in_turn));
