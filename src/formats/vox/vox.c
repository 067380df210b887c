#include "formats/vox/vox.h"

#include "base/error.h"
#include "formats/vox/graph.h"
#include "formats/vox/material.h"

// Of all instances together. Time goes by both: a sparse model costs more for its sections than for its voxels.
static const uint64_t MOST_VOXELS = 1u << 31, MOST_SECTIONS = 1 << 22;

enum { MODEL_SIDE = 256 }; // A voxel's coordinates are bytes.

typedef struct {
    VoxFile file;
    VoxInstances instances;
} Moment;

// The most sections that a model can touch, however it is placed. Its stated size is not to be trusted for that.
static uint64_t model_sections(const VoxModel *model) {
    uint8_t highest[3] = {};
    for (size_t at = 0; at < model->voxels.size; at += VOX_VOXEL_SIZE)
        for (int axis = 0; axis < 3; axis++)
            if (model->voxels.data[at + axis] > highest[axis]) highest[axis] = model->voxels.data[at + axis];
    uint64_t sections = 1, voxels = model->voxels.size / VOX_VOXEL_SIZE;
    for (int axis = 0; axis < 3; axis++) sections *= (highest[axis] + SECTION_SIDE - 1) / SECTION_SIDE + 1;
    return sections < voxels ? sections : voxels;
}

static bool check_limits(const Moment *frame, firn_error *error) {
    uint64_t *reach, voxels = 0, sections = 0;
    if (!ALLOCATE(reach, frame->file.models.count, error)) return false;
    for (size_t i = 0; i < frame->file.models.count; i++) reach[i] = model_sections(&frame->file.models.at[i]);
    for (size_t i = 0; i < frame->instances.count; i++) {
        const VoxModel *model = frame->instances.at[i].model;
        voxels += model->voxels.size / VOX_VOXEL_SIZE;
        sections += reach[model - frame->file.models.at];
    }
    free(reach);
    return (voxels <= MOST_VOXELS && sections <= MOST_SECTIONS) ||
           error_set(error, "its instances place %lu voxels in %lu cubes of 16, and the limits are %lu and %lu", voxels,
                     sections, MOST_VOXELS, MOST_SECTIONS);
}

static firn_voxel add_material(Canvas *canvas, const VoxFile *file, unsigned color) {
    char name[32];
    snprintf(name, sizeof name, "color %u", color);
    firn_voxel_material material = vox_material(file, color);
    return canvas_material(canvas, name, &material);
}

static bool paint(Canvas *canvas, const void *context, firn_error *error) {
    const Moment *frame = context;
    firn_voxel voxels[VOX_COLORS] = {};
    for (size_t i = 0; i < frame->instances.count && !canvas->failed; i++) {
        const VoxInstance *instance = &frame->instances.at[i];
        if (!canvas_check_range(instance->pose.translation - MODEL_SIDE, 2 * MODEL_SIDE, error))
            return error_prefix(error, "instance %zu", i);
        Bytes listed = instance->model->voxels;
        for (size_t at = 0; at < listed.size; at += VOX_VOXEL_SIZE) {
            const uint8_t *voxel = listed.data + at, color = voxel[3];
            if (color && !voxels[color]) voxels[color] = add_material(canvas, &frame->file, color);
            Cell cell = vox_rotate(&instance->pose, (Cell){voxel[0], voxel[1], voxel[2]}) + instance->pose.translation;
            canvas_set(canvas, (Cell){cell.x, cell.z, -cell.y - 1}, voxels[color]); // From Z up to Y up.
        }
    }
    return true;
}

bool vox_read(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error) {
    Bytes bytes;
    Moment frame = {};
    bool ok = file_read(path, &bytes, error) && vox_file_parse(bytes, &frame.file, error) &&
              vox_instances(&frame.file, options->frame, &frame.instances, error) && check_limits(&frame, error) &&
              canvas_paint(scene, path, options, paint, &frame, error);
    free(frame.instances.at);
    vox_file_free(&frame.file);
    bytes_free(&bytes);
    return ok;
}
