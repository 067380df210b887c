#include "formats/minecraft/world.h"

#include <omp.h>

#include "base/error.h"
#include "formats/minecraft/chunk.h"

enum { MOST_NAMED_FAULTS = 5, CHUNKS_IN_A_TASK = 16 };

typedef struct {
    size_t order;
    firn_error cause;
} Fault;

typedef struct {
    Palette palette;
    ChunkBuffers buffers;
} Worker;

typedef struct {
    const World *world;
    Import *import;
    Canvas *canvas;
    Worker *workers; // One a thread.
    atomic_size_t chunks_read;
    size_t fault_count;
    Fault faults[MOST_NAMED_FAULTS + 1]; // The first in the order of the files, whichever thread met them when.
} Load;

static void note_fault(Load *load, size_t region, int slot, const firn_error *cause) {
    Fault fault = {region * REGION_SLOTS + slot, *cause};
    error_prefix(&fault.cause, "%s", load->world->regions.at[region].name);
#pragma omp critical(world_faults)
    {
        size_t at = load->fault_count < MOST_NAMED_FAULTS ? load->fault_count : MOST_NAMED_FAULTS;
        for (; at > 0 && load->faults[at - 1].order > fault.order; at--) load->faults[at] = load->faults[at - 1];
        load->faults[at] = fault;
        load->fault_count++;
    }
}

// Whether the crop keeps any of a square of chunks.
static bool reaches_chunks(const Canvas *canvas, int64_t x, int64_t z, int64_t side) {
    Cell low = {x * SECTION_SIDE, canvas->low.y, z * SECTION_SIDE};
    return !canvas->cropped || canvas_reaches(canvas, low, (Cell){side * SECTION_SIDE, 1, side * SECTION_SIDE});
}

static bool read_chunk(Load *load, const Region *region, int slot, firn_error *error) {
    int32_t x = region->name.x * REGION_SIDE + slot % REGION_SIDE;
    int32_t z = region->name.z * REGION_SIDE + slot / REGION_SIDE;
    if (region->name.placed && !reaches_chunks(load->canvas, x, z, 1)) return true;

    Worker *worker = &load->workers[omp_get_thread_num()];
    worker->palette.import = load->import;
    worker->palette.canvas = load->canvas;
    Bytes bytes;
    Nbt root;
    Chunk chunk;
    bool ok =
        region_read_chunk(region, slot, &worker->buffers, &bytes, error) && nbt_parse(bytes, &root, error) &&
        (chunk_from_nbt(root, &chunk) || error_set(error, "it holds no blocks, as in the entities and poi folders"));
    if (ok && (chunk.finished || load->world->chunks == FIRN_CHUNKS_ALL)) {
        // The slot decides, as in the game, so no two chunks can overlap.
        chunk.x = x + (region->name.placed ? 0 : chunk.x & -REGION_SIDE);
        chunk.z = z + (region->name.placed ? 0 : chunk.z & -REGION_SIDE);
        ok = chunk_put(&chunk, &worker->palette, error);
    }
    load->chunks_read += ok;
    return ok || error_prefix(error, "chunk %d, %d", x, z);
}

static void read_region(Load *load, size_t index) {
    RegionName name = load->world->regions.at[index];
    if (name.placed && !reaches_chunks(load->canvas, name.x * REGION_SIDE, name.z * REGION_SIDE, REGION_SIDE)) return;
    firn_error error;
    Region region;
    if (!region_open(&region, load->world->store, name, &error)) {
        note_fault(load, index, 0, &error);
        return;
    }
    // Threads with no region left help with the chunks of others, and each holds at most one region open.
#pragma omp taskloop grainsize(CHUNKS_IN_A_TASK) shared(region) private(error)
    for (int slot = 0; slot < REGION_SLOTS; slot++)
        if (region.sectors[slot] && !load->canvas->failed && !read_chunk(load, &region, slot, &error))
            note_fault(load, index, slot, &error);
    region_close(&region);
}

static bool report(const Load *load, firn_error *error) {
    if (load->chunks_read == 0 && load->fault_count > 0)
        return error_set(error, "no chunk can be read: %s", load->faults[0].cause.message);
    if (load->chunks_read == 0 && !load->canvas->cropped) return error_set(error, "it holds no chunks");
    for (size_t i = 0; i < load->fault_count && i < MOST_NAMED_FAULTS; i++)
        warning("%s: left out %s", load->world->path, load->faults[i].cause.message);
    if (load->fault_count > MOST_NAMED_FAULTS)
        warning("%s: left out %zu more damaged chunks or files", load->world->path,
                load->fault_count - MOST_NAMED_FAULTS);
    return true;
}

bool world_read(Import *import, const void *world, firn_error *error) {
    Canvas *canvas = import->canvas;
    Load load = {.world = world, .import = import, .canvas = canvas};
    int threads = omp_get_max_threads();
    if (!ALLOCATE(load.workers, threads, error)) return false;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < load.world->regions.count; i++)
        if (!canvas->failed) read_region(&load, i);
    for (int i = 0; i < threads; i++) chunk_buffers_free(&load.workers[i].buffers);
    free(load.workers);
    return report(&load, error);
}
