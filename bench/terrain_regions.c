// The terrain as region files, compressed as the game's are but more quickly.
#include <libdeflate.h>
#include <string.h>

#include "terrain.h"
#include "worlds/writer.h"

enum { REGION_SIDE = 32, SECTOR = 4096, HEADER_SECTORS = 2, CHUNK_HEADER = 5, DATA_VERSION = 3953 };

static void put_section(Blob *tree, const firn_voxel *cells, int y, const char *biome) {
    uint16_t numbers[BLOCK_COUNT] = {}, blocks[BLOCK_COUNT], indices[SECTION_CELLS], count = 0;
    bool even = memcmp(cells, cells + 1, (SECTION_CELLS - 1) * sizeof *cells) == 0;
    for (int i = 0; i < (even ? 1 : SECTION_CELLS); i++) {
        if (numbers[cells[i]] == 0) {
            blocks[count] = cells[i];
            numbers[cells[i]] = ++count;
        }
        indices[i] = numbers[cells[i]] - 1;
    }
    tag_number(tree, TAG_BYTE, "Y", y);
    tag_compound(tree, "block_states");
    tag_list(tree, "palette", TAG_COMPOUND, count);
    for (int i = 0; i < count; i++) {
        char name[TERRAIN_NAME_SIZE];
        terrain_block(blocks[i], name);
        tag_string(tree, "Name", name);
        tag_end(tree);
    }
    if (count > 1) tag_packed(tree, "data", indices, SECTION_CELLS, max(4, findMSB(count - 1u) + 1), false);
    tag_end(tree);
    tag_compound(tree, "biomes");
    tag_list(tree, "palette", TAG_STRING, 1);
    tag_string(tree, nullptr, biome);
    tag_end(tree);
    tag_end(tree);
}

typedef struct {
    Chunk chunk;
    Blob tree, stored, header;
} Workspace;

static void store_chunk(Workspace *work, struct libdeflate_compressor *compressor, int x, int z) {
    Blob *tree = &work->tree, *stored = &work->stored;
    work->chunk.low = (ivec3){x * SECTION_SIDE, BOTTOM, z * SECTION_SIDE};
    terrain_generate(&work->chunk);
    tree->size = stored->size = 0;
    tag_compound(tree, "");
    tag_number(tree, TAG_INT, "DataVersion", DATA_VERSION);
    tag_number(tree, TAG_INT, "xPos", x);
    tag_number(tree, TAG_INT, "zPos", z);
    tag_string(tree, "Status", "minecraft:full");
    tag_list(tree, "sections", TAG_COMPOUND, HEIGHT / SECTION_SIDE);
    const char *biome = terrain_biome(work->chunk.low.x, work->chunk.low.z);
    for (int y = 0; y < HEIGHT; y += SECTION_SIDE)
        put_section(tree, (const firn_voxel *)&work->chunk.blocks[y], (y + BOTTOM) / SECTION_SIDE, biome);
    tag_end(tree);

    size_t size = libdeflate_zlib_compress(compressor, tree->data, tree->size, stored->data + CHUNK_HEADER,
                                           sizeof stored->data - SECTOR);
    put_big(stored, size + 1, 4);
    put_big(stored, AS_ZLIB, 1);
    for (stored->size += size; stored->size % SECTOR != 0;) put_big(stored, 0, 1);
}

// The chunks from `low` up to `end` exist.
static bool write_region(const char *folder, ivec2 region, int low, int end, firn_error *error) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/r.%d.%d.mca", folder, region.x, region.y);
    Output output;
    if (!output_open(&output, path, error)) return false;
    Workspace *work;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    bool ok =
        ALLOCATE(work, 1, error) && stream_write(output.stream, work->header.data, HEADER_SECTORS * SECTOR, error);
    for (size_t slot = 0, sector = HEADER_SECTORS; ok && slot < REGION_SIDE * REGION_SIDE; slot++) {
        ivec2 place = region * REGION_SIDE + ivec2((int)slot % REGION_SIDE, (int)slot / REGION_SIDE);
        work->stored.size = 0;
        if (min(place.x, place.y) >= low && max(place.x, place.y) < end)
            store_chunk(work, compressor, place.x, place.y);
        put_big(&work->header, work->stored.size ? sector << 8 | work->stored.size / SECTOR : 0, 4);
        sector += work->stored.size / SECTOR;
        ok = stream_write(output.stream, work->stored.data, work->stored.size, error);
    }
    ok = ok && fseek(output.stream, 0, SEEK_SET) == 0 && stream_write(output.stream, work->header.data, SECTOR, error);
    libdeflate_free_compressor(compressor);
    free(work);
    return output_close(&output, ok, error);
}

bool terrain_write_regions(const char *folder, int across, firn_error *error) {
    int low = -across / 2, end = low + across, first = low >> 5, regions = ((end - 1) >> 5) - first + 1;
    atomic_bool ok = true;
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < regions * regions; i++) {
        firn_error own;
        if (ok && !write_region(folder, first + ivec2(i % regions, i / regions), low, end, &own) &&
            atomic_exchange(&ok, false))
            *error = own;
    }
    return ok;
}
