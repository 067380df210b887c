// A real-time frame on the CPU, for workers.c. Threads share each pass in runs of pixels, a lane for each.
#pragma once

#include "cpu/lanes.h"

// Moves the light that the lanes' shadow rays have brought into an image.
static void deliver(const LaneList *lanes, Vec4Store image) {
    for (uint i = 0; i < lanes->count; i++) {
        Lane *lane = lanes->at[i];
        image.at[pixel_index(lane->pixel)].xyz += lane->tally.radiance;
        lane->tally.radiance = 0;
    }
}

// Returns the number of rays traced.
static uint trace_pixels(const CpuJob *job, const Realtime *state, const LaneList *pixels, Lane *lanes) {
    LaneList all = {.count = pixels->count}, shown = {};
    for (uint i = 0; i < all.count; i++) {
        all.at[i] = &lanes[i];
        lanes[i].pixel = *(const uvec2 *)pixels->at[i];
        lanes[i].tally.radiance = 0;
    }
    FrameShared shared = {&world, state, 0};
    FRAME_STEPS.start(&shared, all.at, all.count);
    uint rays = 0;
    for (LaneList living = all; living.count > 0;) rays += lanes_step(job, &living, FRAME_STEPS.shade, &shared);
    deliver(&all, state->arrived[ARRIVED_SAMPLED]);

    for (uint i = 0; i < all.count; i++) lanes_add_if(&shown, &lanes[i], shows_surface(pixel_index(lanes[i].pixel)));
    for (shared.number = first_ray(*state); shared.number <= last_ray(*state); shared.number++) {
        FRAME_STEPS.ask_ray(&shared, shown.at, shown.count);
        rays += lanes_light(job, &shown);
        deliver(&shown, state->arrived[ray_image(shared.number)]);
    }
    return rays;
}

// Lists the pixels from `first` on, as far as a wave takes them.
static void list_pixels(uint first, uvec2 *room, LaneList *pixels) {
    uvec2 size = world.camera.size, pixel = uvec2(first % size.x, first / size.x);
    for (pixels->count = 0; pixels->count < WAVE_LANES && pixel.y < size.y; pixels->count++) {
        room[pixels->count] = pixel;
        pixels->at[pixels->count] = &room[pixels->count];
        pixel = pixel.x + 1 < size.x ? uvec2(pixel.x + 1, pixel.y) : uvec2(0u, pixel.y + 1);
    }
}

static void run_pass(LaneStep step, const Realtime *state, uint number) {
    uvec2 room[WAVE_LANES];
    LaneList pixels;
#pragma omp for schedule(dynamic)
    for (uint first = 0; first < world.camera.size.x * world.camera.size.y; first += WAVE_LANES) {
        list_pixels(first, room, &pixels);
        step(&(FrameShared){&world, state, number}, pixels.at, pixels.count);
    }
}

// Every thread of a parallel region calls this. Returns the number of rays that it traced.
static uint64_t run_realtime_passes(const CpuJob *job, const Realtime *state) {
    uvec2 room[WAVE_LANES];
    Lane lanes[WAVE_LANES];
    LaneList pixels;
    uint64_t rays = 0;
    realtime = *state;
#pragma omp for schedule(dynamic)
    for (uint first = 0; first < world.camera.size.x * world.camera.size.y; first += WAVE_LANES) {
        list_pixels(first, room, &pixels);
        rays += trace_pixels(job, state, &pixels, lanes);
        FRAME_STEPS.gather(&(FrameShared){&world, state, 0}, pixels.at, pixels.count);
    }
    for (uint pass = 0; pass < state->filter_passes; pass++) run_pass(FRAME_STEPS.filter, state, pass);
    run_pass(FRAME_STEPS.compose, state, 0);
    run_pass(FRAME_STEPS.resolve, state, 0);
    return rays;
}
