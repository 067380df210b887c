#include "vulkan/shelf.h"

#include <string.h>

enum { MOST_SHELVED = 512 }; // Those of about sixty kinds of scene.

void pass_destroy(GpuContext *context, Pass *pass) {
    gpu_pipeline_destroy(context, &pass->compute);
    gpu_pipeline_destroy(context, &pass->graphics);
    gpu_ray_pipeline_destroy(context, &pass->rays);
}

static Pass remove_at(Shelf *shelf, size_t index) {
    Pass pass = shelf->at[index];
    memmove(&shelf->at[index], &shelf->at[index + 1], (--shelf->count - index) * sizeof pass);
    return pass;
}

bool shelf_take(Shelf *shelf, Pass *pass) {
    for (size_t i = shelf->count; i-- > 0;) {
        if (memcmp(&shelf->at[i].recipe, &pass->recipe, sizeof pass->recipe) != 0) continue;
        *pass = remove_at(shelf, i);
        return true;
    }
    return false;
}

void shelf_put(Shelf *shelf, GpuContext *context, Pass *pass) {
    if (!pass_is_created(pass)) return;
    if (shelf->count == MOST_SHELVED) {
        Pass oldest = remove_at(shelf, 0);
        pass_destroy(context, &oldest);
    }
    if (!list_push(shelf, &(firn_error){}, *pass)) pass_destroy(context, pass);
    *pass = (Pass){};
}

void shelf_clear(Shelf *shelf, GpuContext *context) {
    for (size_t i = 0; i < shelf->count; i++) pass_destroy(context, &shelf->at[i]);
    free(shelf->at);
    *shelf = (Shelf){};
}
