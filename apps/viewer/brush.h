// Edits to a scene's first volume, with undo. A stroke is one step, and each step is a snapshot.
#pragma once

#include <firn.h>

typedef enum { TOOL_LOOK, TOOL_ADD, TOOL_ERASE, TOOL_PAINT, TOOL_COUNT } Tool;

enum { MOST_BRUSH_SIZE = 32, MOST_STEPS = 256 };

typedef struct {
    Tool tool;
    int size;         // The ball's diameter, in cells.
    firn_voxel voxel; // One of the volume's materials, or 0 for a matt one of `color`.
    float color[3];
} Brush;

// Starts as {}.
typedef struct {
    firn_volume *steps[MOST_STEPS];
    int count, shown;
    int saved;   // The step that the file holds, or -1.
    bool stroke; // The shown step is the stroke under way.
} History;

void history_free(History *history);
static inline bool history_is_unsaved(const History *history) { return history->shown != history->saved; }

// One touch of the brush, where `pick` found a voxel.
[[nodiscard]] bool brush_dab(History *history, firn_scene *scene, const Brush *brush, const firn_pick *pick,
                             firn_error *error);
// Undoes with a step of -1, and redoes with 1. Past either end it does nothing.
[[nodiscard]] bool history_step(History *history, firn_scene *scene, int step, firn_error *error);
