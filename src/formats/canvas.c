#include "formats/canvas.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "scene/scene.h"

// A hash table that is emptied into the builder when half full, so that memory stays bounded.
enum { OPEN_BITS = 12, OPEN_SLOTS = 1 << OPEN_BITS, MOST_OPEN = OPEN_SLOTS / 2 };

struct OpenSections {
    size_t count;
    uint16_t slots[OPEN_SLOTS]; // A section's index plus one.
    int32_t corners[MOST_OPEN][3];
    firn_voxel cells[MOST_OPEN][SECTION_CELLS];
};

static void fail(Canvas *canvas, const firn_error *error) {
    if (!atomic_exchange(&canvas->failed, true)) canvas->failure = *error;
}

static bool is_ordered(Cell low, Cell high) { return low.x <= high.x && low.y <= high.y && low.z <= high.z; }
static Cell section_corner(Cell cell) { return cell & -(int64_t)SECTION_SIDE; }
static Cell section_last(Cell corner) { return corner + (SECTION_SIDE - 1); }
static size_t section_index(Cell inside) { return (inside.y * SECTION_SIDE + inside.z) * SECTION_SIDE + inside.x; }

static bool keeps_all(const Canvas *canvas, Cell low, Cell high) {
    return is_ordered(canvas->low, low) && is_ordered(high, canvas->high);
}

bool canvas_check_range(Cell low, Cell size, firn_error *error) {
    return (is_ordered((int64_t)-FIRN_VOXEL_LIMIT, low) && is_ordered(low + size, (int64_t)FIRN_VOXEL_LIMIT)) ||
           error_set(error, "it lies more than %d voxels from the origin", FIRN_VOXEL_LIMIT);
}

bool canvas_reaches(const Canvas *canvas, Cell low, Cell size) {
    return is_ordered(low, canvas->high) && is_ordered(canvas->low, low + size - 1);
}

firn_voxel canvas_material(Canvas *canvas, const char *name, const firn_voxel_material *material) {
    firn_error error;
    firn_voxel voxel = voxel_builder_material(canvas->builder, name, material, &error);
    if (!voxel) fail(canvas, &error);
    return voxel;
}

static void crop_section(const Canvas *canvas, Cell corner, firn_voxel cells[static SECTION_CELLS]) {
    for (int64_t y = 0; y < SECTION_SIDE; y++)
        for (int64_t z = 0; z < SECTION_SIDE; z++)
            for (int64_t x = 0; x < SECTION_SIDE; x++)
                if (!canvas_reaches(canvas, corner + (Cell){x, y, z}, 1)) cells[section_index((Cell){x, y, z})] = 0;
}

void canvas_put(Canvas *canvas, Cell corner, firn_voxel cells[static SECTION_CELLS]) {
    if (!canvas_reaches(canvas, corner, SECTION_SIDE)) return;
    if (!keeps_all(canvas, corner, section_last(corner))) crop_section(canvas, corner, cells);
    firn_error error;
    Cell section = corner / SECTION_SIDE;
    if (!voxel_builder_put(canvas->builder, (int32_t[]){section.x, section.y, section.z}, cells, &error))
        fail(canvas, &error);
}

void canvas_put_uniform(Canvas *canvas, Cell corner, firn_voxel voxel) {
    if (!voxel) return;
    if (!keeps_all(canvas, corner, section_last(corner))) {
        firn_voxel cells[SECTION_CELLS];
        for (size_t i = 0; i < SECTION_CELLS; i++) cells[i] = voxel;
        canvas_put(canvas, corner, cells);
        return;
    }
    firn_error error;
    Cell section = corner / SECTION_SIDE;
    if (!voxel_builder_put_uniform(canvas->builder, (int32_t[]){section.x, section.y, section.z}, voxel, &error))
        fail(canvas, &error);
}

static bool put_part_of_box(Canvas *canvas, Cell corner, Cell low, Cell size, RunReader *read, const void *context) {
    firn_voxel cells[SECTION_CELLS] = {};
    Cell first = __builtin_elementwise_max(corner, low);
    Cell last = __builtin_elementwise_min(section_last(corner), low + size - 1);
    for (Cell at = first; at.y <= last.y; at.y++)
        for (at.z = first.z; at.z <= last.z; at.z++) {
            Cell inside = at - low;
            size_t index = (inside.y * size.z + inside.z) * size.x + inside.x;
            if (!read(context, index, last.x - first.x + 1, &cells[section_index(at - corner)])) return false;
        }
    canvas_put(canvas, corner, cells);
    return true;
}

bool canvas_put_box(Canvas *canvas, Cell low, Cell size, RunReader *read, const void *context) {
    Cell first = __builtin_elementwise_max(low, canvas->low);
    Cell last = __builtin_elementwise_min(low + size - 1, canvas->high);
    if (!is_ordered(first, last)) return true;
    Cell start = section_corner(first), count = (last - start) / SECTION_SIDE + 1;
    bool intact = true;
#pragma omp parallel for schedule(dynamic, 16) reduction(&& : intact)
    for (int64_t i = 0; i < count.x * count.y * count.z; i++) {
        Cell corner = start + SECTION_SIDE * (Cell){i % count.x, i / count.x / count.z, i / count.x % count.z};
        if (intact && !canvas->failed) intact = put_part_of_box(canvas, corner, low, size, read, context);
    }
    return intact;
}

static Cell open_corner(const OpenSections *open, size_t index) {
    return (Cell){open->corners[index][0], open->corners[index][1], open->corners[index][2]};
}

void canvas_flush(Canvas *canvas) {
    OpenSections *open = canvas->open;
    if (!open) return;
#pragma omp parallel for schedule(dynamic, 16) if (open->count > 64)
    for (size_t i = 0; i < open->count; i++) {
        canvas_put(canvas, open_corner(open, i), open->cells[i]);
        memset(open->cells[i], 0, sizeof open->cells[i]);
    }
    open->count = 0;
    memset(open->slots, 0, sizeof open->slots);
}

static firn_voxel *open_section(OpenSections *open, Cell corner) {
    // One odd multiplier an axis; the product's top bits depend on all of a coordinate's.
    uint32_t hash = (uint32_t)corner.x * 0x9e3779b1 + (uint32_t)corner.y * 0x85ebca6b + (uint32_t)corner.z * 0xc2b2ae35;
    size_t slot = hash >> (32 - OPEN_BITS);
    for (; open->slots[slot]; slot = (slot + 1) % OPEN_SLOTS) {
        const int32_t *found = open->corners[open->slots[slot] - 1];
        if (found[0] == corner.x && found[1] == corner.y && found[2] == corner.z)
            return open->cells[open->slots[slot] - 1];
    }
    for (int axis = 0; axis < 3; axis++) open->corners[open->count][axis] = (int32_t)corner[axis];
    open->slots[slot] = ++open->count;
    return open->cells[open->count - 1];
}

void canvas_set(Canvas *canvas, Cell cell, firn_voxel voxel) {
    if (!voxel || !keeps_all(canvas, cell, cell)) return;
    firn_error error;
    if (!canvas->open && !ALLOCATE(canvas->open, 1, &error)) {
        fail(canvas, &error);
        return;
    }
    if (canvas->open->count == MOST_OPEN) canvas_flush(canvas);
    Cell corner = section_corner(cell);
    open_section(canvas->open, corner)[section_index(cell - corner)] = voxel;
}

static Canvas canvas_for(const firn_load_options *options) {
    Canvas canvas = {.low = -FIRN_VOXEL_LIMIT, .high = FIRN_VOXEL_LIMIT - 1, .cropped = options->cropped};
    if (options->cropped) { // Any two opposite corners will do, as in the game's own commands.
        const int32_t *crop = options->crop;
        Cell one = {crop[0], crop[1], crop[2]}, other = {crop[3], crop[4], crop[5]};
        canvas.low = __builtin_elementwise_max(canvas.low, __builtin_elementwise_min(one, other));
        canvas.high = __builtin_elementwise_min(canvas.high, __builtin_elementwise_max(one, other));
    }
    return canvas;
}

bool canvas_paint(firn_scene *scene, const char *path, const firn_load_options *options, CanvasPainter *paint,
                  const void *context, firn_error *error) {
    Canvas canvas = canvas_for(options);
    canvas.builder = voxel_builder_create(error);
    if (!canvas.builder) return false;
    bool ok = paint(&canvas, context, error);
    if (ok) canvas_flush(&canvas);
    free(canvas.open);
    if (canvas.failed) *error = canvas.failure;
    if (!ok || canvas.failed) {
        voxel_builder_free(canvas.builder);
        return false;
    }
    firn_volume *volume = voxel_builder_finish(canvas.builder, error);
    ok = volume && firn_scene_add_volume(scene, volume, nullptr, error);
    if (ok && voxel_box_is_empty(&scene->volumes.at[scene->volumes.count - 1].cells))
        warning("%s: no voxels were found%s", path, canvas.cropped ? " inside the crop" : "");
    firn_volume_free(volume);
    return ok;
}
