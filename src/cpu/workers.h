// The kernels, run over all cores. workers.c is compiled once for each of the variants below.
#pragma once

#include "cpu/tree.h"
#include "pack/device.h"
#include "pack/realtime.h"

typedef struct {
    const Packed *packed;
    Tree tree;
    PixelSums sums;
    Guides guides;
    const uint32_t *tiles;
    uint32_t tile_count;
} CpuJob;

// As in DeviceCalls.
typedef struct {
    uint64_t (*sample)(const CpuJob *job, Batch batch);          // Returns the number of rays.
    uint64_t (*frame)(const CpuJob *job, const Realtime *state); // Likewise.
    void (*measure)(const CpuJob *job, float dark, vec2 *noise);
    void (*read)(const CpuJob *job, vec4 *colors, Guide *guides);
    void (*show)(const CpuJob *job, Display display, MeterCell *cells, uint32_t *pixels);
    void (*trace)(const CpuJob *job, const Ray *rays, Hit *hits, uint32_t count);
} CpuWorkers;

extern const CpuWorkers CPU_WORKERS_PLAIN, CPU_WORKERS_AVX2, CPU_WORKERS_AVX512;
