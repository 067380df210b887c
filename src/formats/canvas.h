// Where the readers of voxel formats put what they find. It crops, and it keeps the first failure of any thread, such
// as running out of memory: that ends a whole load, whereas damage in a file need not.
#pragma once

#include <stdatomic.h>

#include "base/file.h"
#include "voxel/builder.h"

// Wide enough that no sum of a file's coordinates overflows.
typedef int64_t Cell __attribute__((ext_vector_type(3)));

typedef struct OpenSections OpenSections;

typedef struct {
    VoxelBuilder *builder;
    Cell low, high; // What is kept, inclusive.
    bool cropped;
    OpenSections *open; // Those that canvas_set has written to.
    atomic_bool failed;
    firn_error failure;
} Canvas;

// Fills an empty canvas from a file's contents.
typedef bool CanvasPainter(Canvas *canvas, const void *context, firn_error *error);

// Adds what `paint` puts to the scene, as one volume. `path` names the input in warnings.
[[nodiscard]] bool canvas_paint(firn_scene *scene, const char *path, const firn_load_options *options,
                                CanvasPainter *paint, const void *context, firn_error *error);

// Whether the box lies in the range of a volume's coordinates. Says so if not.
[[nodiscard]] bool canvas_check_range(Cell low, Cell size, firn_error *error);

// Every function below but the last two is thread-safe. Cells of 0 leave what was there.

// Whether the crop keeps any of the box.
bool canvas_reaches(const Canvas *canvas, Cell low, Cell size);
// 0 after a failure.
firn_voxel canvas_material(Canvas *canvas, const char *name, const firn_voxel_material *material);

// `corner` is a multiple of 16. Overwrites `cells`.
void canvas_put(Canvas *canvas, Cell corner, firn_voxel cells[static SECTION_CELLS]);
void canvas_put_uniform(Canvas *canvas, Cell corner, firn_voxel voxel);

// Gives `count` cells of a box from the one at `index`, which runs along x, then z, then y. False for damage.
typedef bool RunReader(const void *context, size_t index, size_t count, firn_voxel *cells);
// Puts a box of any size and place, in parallel. False if a run was damaged.
[[nodiscard]] bool canvas_put_box(Canvas *canvas, Cell low, Cell size, RunReader *read, const void *context);

// For voxels that come in no order. Of two in one cell, the later stays.
void canvas_set(Canvas *canvas, Cell cell, firn_voxel voxel);
// Hands the builder what canvas_set still holds.
void canvas_flush(Canvas *canvas);
