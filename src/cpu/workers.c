#include "cpu/workers.h"

#include <omp.h>

#include "cpu/lanes.h"
#include "cpu/realtime_passes.h"

#ifndef CPU_WORKERS
#define CPU_WORKERS CPU_WORKERS_PLAIN
#endif

static void join_job(const CpuJob *job) {
    world = job->packed->world;
    traced_tree = &job->tree;
}

// A thread takes whole tiles, so that a pixel's samples are summed in order: as many as fill a wave, if that leaves
// enough for all.
static uint64_t sample_tiles(const CpuJob *job, Batch batch) {
    uint32_t share = batch.tile_count / (4 * (uint32_t)omp_get_max_threads());
    share = max(min(share, WAVE_TILES / batch.sample_count), 1u);
    uint64_t rays = 0;
#pragma omp parallel reduction(+ : rays)
    {
        join_job(job);
        Lane lanes[WAVE_LANES];
#pragma omp for schedule(dynamic)
        for (uint32_t tile = 0; tile < batch.tile_count; tile += share) {
            uint32_t end = min(tile + share, batch.tile_count) * batch.sample_count;
            for (uint32_t layer = tile * batch.sample_count; layer < end; layer += WAVE_TILES)
                rays += lanes_run_wave(job, batch, (Range){layer, min(end - layer, (uint32_t)WAVE_TILES)}, lanes);
        }
    }
    return rays;
}

static uint64_t render_frame(const CpuJob *job, const Realtime *state) {
    uint64_t rays = 0;
#pragma omp parallel reduction(+ : rays)
    {
        join_job(job);
        rays += run_realtime_passes(job, state);
    }
    return rays;
}

static void measure_tiles(const CpuJob *job, float dark, vec2 *noise) {
#pragma omp parallel
    {
        join_job(job);
#pragma omp for
        for (uint32_t i = 0; i < job->tile_count; i++) noise[i] = tile_noise(job->sums, job->tiles[i], dark);
    }
}

static void read_pixels(const CpuJob *job, vec4 *colors, Guide *guides) {
#pragma omp parallel
    {
        join_job(job);
#pragma omp for
        for (uint32_t i = 0; i < world.camera.size.x * world.camera.size.y; i++) {
            colors[i] = pixel_color(job->sums.at[i], job->guides.at[i]);
            if (guides) guides[i] = pixel_guide(job->sums.at[i], job->guides.at[i]);
        }
    }
}

static void show_pixels(const CpuJob *job, Display display, MeterCell *cells, uint32_t *pixels) {
#pragma omp parallel
    {
        join_job(job);
#pragma omp for nowait
        for (uint32_t i = 0; i < METER_CELLS; i++) cells[i] = film_meter_cell(job->sums, job->guides, i);
#pragma omp for
        for (uint32_t i = 0; i < world.camera.size.x * world.camera.size.y; i++)
            pixels[i] = display_pixel(display, pixel_color(job->sums.at[i], job->guides.at[i]));
    }
}

static void trace_rays(const CpuJob *job, const Ray *rays, Hit *hits, uint32_t count) {
#pragma omp parallel
    {
        join_job(job);
#pragma omp for schedule(dynamic)
        for (uint32_t first = 0; first < count; first += WAVE_LANES) {
            Query queries[WAVE_LANES], *list[WAVE_LANES];
            uint32_t run = min(count - first, (uint32_t)WAVE_LANES);
            for (uint32_t i = 0; i < run; i++) (list[i] = &queries[i])->ray = rays[first + i];
            trace_queries(job, list, run, false);
            for (uint32_t i = 0; i < run; i++) hits[first + i] = queries[i].hit;
        }
    }
}

const CpuWorkers CPU_WORKERS = {sample_tiles, render_frame, measure_tiles, read_pixels, show_pixels, trace_rays};
