// voxel_terrain OUT [SIDE]: generates a terrain of SIDE x 384 x SIDE blocks (default 4096) around the origin. OUT is a
// .firn file, or else an existing folder, which gets Minecraft's region files.
#include <omp.h>
#include <string.h>
#include <time.h>

#include "base/system.h"
#include "support/test.h"
#include "terrain.h"
#include "voxel/measure.h"

// Their numbers are those of the enumeration.
static bool add_materials(VoxelBuilder *builder, firn_error *error) {
    for (int block = STONE; block < BLOCK_COUNT; block++) {
        char name[TERRAIN_NAME_SIZE];
        vec3 color = terrain_block(block, name);
        firn_voxel_material material = firn_voxel_material_default();
        for (int i = 0; i < 3; i++) material.color[i] = color[i];
        if (block == LAVA) memcpy(material.emission, (float[]){4, 1, 0.1f}, sizeof material.emission);
        if (block == WATER || block == KELP)
            material = (firn_voxel_material){.color = {1, 1, 1},
                                             .transmission = 1,
                                             .ior = 1.33f,
                                             .attenuation_color = {0.2f, 0.55f, 0.7f},
                                             .attenuation_distance = 8};
        if (!voxel_builder_material(builder, name, &material, error)) return false;
    }
    return true;
}

static double thread_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

// Adds to `seconds` the time that threads spend in the builder.
static bool put_chunks(VoxelBuilder *builder, int across, double *seconds, firn_error *error) {
    atomic_bool ok = true;
    double spent = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : spent)
    for (int i = 0; i < across * across; i++) {
        if (!ok) continue;
        int32_t x = i % across - across / 2, z = i / across - across / 2;
        Chunk chunk;
        chunk.low = (ivec3){x * SECTION_SIDE, BOTTOM, z * SECTION_SIDE};
        terrain_generate(&chunk);

        double start = thread_seconds();
        for (int y = 0; y < HEIGHT; y += SECTION_SIDE) {
            firn_error own;
            const int32_t section[3] = {x, (y + BOTTOM) / SECTION_SIDE, z};
            const firn_voxel *cells = (const firn_voxel *)&chunk.blocks[y];
            if (!voxel_builder_put(builder, section, cells, &own) && atomic_exchange(&ok, false)) *error = own;
        }
        spent += thread_seconds() - start;
    }
    *seconds += spent;
    return ok;
}

int main(int count, char **arguments) {
    long side = count == 3 ? strtol(arguments[2], nullptr, 10) : 4096;
    if (count < 2 || count > 3 || side < SECTION_SIDE || side > 1 << 16) {
        fputs("usage: voxel_terrain OUT.firn|FOLDER [SIDE, from 16 to 65536]\n", stderr);
        return 2;
    }
    int across = (int)side / SECTION_SIDE;
    double seconds = 0;
    firn_error error;
    if (!path_has_extension(arguments[1], ".firn")) {
        bool written = terrain_write_regions(arguments[1], across, &error);
        if (!written) fprintf(stderr, "%s: %s\n", arguments[1], error.message);
        return !written;
    }
    VoxelBuilder *builder = voxel_builder_create(&error);
    bool ok = builder && add_materials(builder, &error) && put_chunks(builder, across, &seconds, &error);
    firn_volume *volume = ok ? voxel_builder_finish(builder, &error) : nullptr;
    if (!ok) voxel_builder_free(builder);
    double peak = (double)system_memory_peak();

    VolumeSize size;
    ok = firn_volume_save(volume, arguments[1], &error) && volume_size(volume, &size, &error);
    if (ok)
        printf("%d chunks on %d threads: the builder took %.0f a second a core, and the peak was %.0f MB for a DAG of "
               "%.0f MB\n",
               across * across, omp_get_max_threads(), across * across / seconds, peak / 1e6, (double)size.bytes / 1e6);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    firn_volume_free(volume);
    return !ok;
}
