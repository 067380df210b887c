#include "brush.h"

#include <stdio.h>
#include <string.h>

static void drop_steps_from(History *history, int first) {
    while (history->count > first) firn_volume_free(history->steps[--history->count]);
}

void history_free(History *history) {
    drop_steps_from(history, 0);
    *history = (History){};
}

static void drop_oldest_step(History *history) {
    firn_volume_free(history->steps[0]);
    memmove(history->steps, history->steps + 1, --history->count * sizeof(firn_volume *));
    history->shown--;
    if (history->saved >= 0) history->saved--;
}

static bool add_step(History *history, const firn_scene *scene, firn_error *error) {
    firn_volume *step = firn_volume_snapshot(firn_scene_volume(scene, 0), error);
    if (!step) return false;
    if (history->count == MOST_STEPS) drop_oldest_step(history);
    history->shown = history->count;
    history->steps[history->count++] = step;
    return true;
}

static bool begin_stroke(History *history, const firn_scene *scene, firn_error *error) {
    if (history->count == 0 && !add_step(history, scene, error)) return false;
    drop_steps_from(history, history->shown + 1);
    if (history->saved > history->shown) history->saved = -1;
    history->stroke = add_step(history, scene, error);
    return history->stroke;
}

static firn_voxel brush_voxel(const Brush *brush, firn_volume *volume, firn_error *error) {
    if (brush->voxel != 0) return brush->voxel;
    firn_voxel_material material = firn_voxel_material_default();
    memcpy(material.color, brush->color, sizeof material.color);
    char name[64];
    snprintf(name, sizeof name, "paint %.4f %.4f %.4f", (double)brush->color[0], (double)brush->color[1],
             (double)brush->color[2]);
    return firn_volume_add_material(volume, name, &material, error);
}

// Recolours the voxels in a ball, and leaves its empty cells.
static bool paint_ball(firn_volume *volume, const int32_t center[static 3], int size, firn_voxel voxel,
                       firn_error *error) {
    int reach = size / 2;
    for (int x = -reach; x <= reach; x++)
        for (int y = -reach; y <= reach; y++)
            for (int z = -reach; z <= reach; z++) {
                int32_t cell[3] = {center[0] + x, center[1] + y, center[2] + z};
                bool painted = 4 * (x * x + y * y + z * z) <= size * size && firn_volume_get(volume, cell) != 0;
                if (painted && !firn_volume_set(volume, cell, voxel, error)) return false;
            }
    return true;
}

static bool apply(const Brush *brush, firn_volume *volume, const int32_t cell[static 3], firn_error *error) {
    firn_voxel voxel = brush->tool == TOOL_ERASE ? 0 : brush_voxel(brush, volume, error);
    if (brush->tool != TOOL_ERASE && voxel == 0) return false;
    if (brush->tool == TOOL_PAINT) return paint_ball(volume, cell, brush->size, voxel, error);
    double center[3] = {cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5};
    return firn_volume_fill_sphere(volume, center, brush->size / 2.0, voxel, error);
}

bool brush_dab(History *history, firn_scene *scene, const Brush *brush, const firn_pick *pick, firn_error *error) {
    if (pick->volume != 0) return firn_error_set(error, "the brush works on the first input that has voxels");
    if (!history->stroke && !begin_stroke(history, scene, error)) return false;
    const firn_volume *before = history->steps[history->shown - 1];
    firn_volume *volume = history->steps[history->shown];
    int32_t outside[3];
    for (int i = 0; i < 3; i++) outside[i] = pick->cell[i] + pick->normal[i];

    // A stroke passes over the faces that it has made itself. Otherwise it would pile up toward the camera, or drill.
    bool made = firn_volume_get(before, pick->cell) == 0;
    bool bared = firn_volume_get(before, outside) != 0 && firn_volume_get(volume, outside) == 0;
    if (made || bared) return true;
    return apply(brush, volume, brush->tool == TOOL_ADD ? outside : pick->cell, error) &&
           firn_scene_set_volume(scene, 0, volume, error);
}

bool history_step(History *history, firn_scene *scene, int step, firn_error *error) {
    int wanted = history->shown + step;
    history->stroke = false;
    if (wanted < 0 || wanted >= history->count) return true;
    if (!firn_scene_set_volume(scene, 0, history->steps[wanted], error)) return false;
    history->shown = wanted;
    return true;
}
