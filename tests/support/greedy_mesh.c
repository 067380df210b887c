// Lysenko, "Meshing in a Minecraft Game" (2012): in each plane, grow a rectangle along a row and then across rows.
#include "support/greedy_mesh.h"

#include <string.h>

#include "base/error.h"
#include "pack/packed.h"
#include "voxel/volume.h"

typedef struct {
    float corners[4][3]; // Counter-clockwise from outside, relative to the crop's lowest cell.
} Quad;

typedef List(Quad) Quads;

typedef struct {
    const firn_volume *volume;
    ivec3 low, size;
    Quads *quads; // By material.
} Mesher;

// A layer of cells across `axis`, indexed by a + width * b over the two axes that follow it.
typedef struct {
    int axis, width, height;
    firn_voxel *before, *after, *faces;
} Sweep;

static ivec3 sweep_cell(const Sweep *sweep, int layer, int a, int b) {
    ivec3 cell;
    cell[sweep->axis] = layer;
    cell[(sweep->axis + 1) % 3] = a;
    cell[(sweep->axis + 2) % 3] = b;
    return cell;
}

static void read_layer(const Mesher *mesher, const Sweep *sweep, int layer) {
    bool inside = layer < mesher->size[sweep->axis];
#pragma omp parallel for if (sweep->width * sweep->height > 1 << 14)
    for (int b = 0; b < sweep->height; b++)
        for (int a = 0; a < sweep->width; a++)
            sweep->after[a + sweep->width * b] =
                inside ? volume_cube(mesher->volume, mesher->low + sweep_cell(sweep, layer, a, b), 0) : 0;
}

static bool row_matches(const firn_voxel *row, int count, firn_voxel material) {
    for (int i = 0; i < count; i++)
        if (row[i] != material) return false;
    return true;
}

// Takes the largest rectangle from `faces` whose lowest corner is (a, b).
static Quad take_quad(const Sweep *sweep, int plane, bool positive, int a, int b) {
    firn_voxel *first = &sweep->faces[a + sweep->width * b], material = *first;
    int width = 1, height = 1;
    while (a + width < sweep->width && first[width] == material) width++;
    while (b + height < sweep->height && row_matches(first + sweep->width * height, width, material)) height++;
    for (int row = 0; row < height; row++) memset(first + sweep->width * row, 0, width * sizeof *first);

    Quad quad;
    const int corners[4][2] = {{a, b}, {a + width, b}, {a + width, b + height}, {a, b + height}};
    for (int i = 0; i < 4; i++) {
        ivec3 corner = sweep_cell(sweep, plane, corners[i][0], corners[i][1]);
        for (int j = 0; j < 3; j++) quad.corners[positive ? i : 3 - i][j] = (float)corner[j];
    }
    return quad;
}

static bool mesh_plane(const Mesher *mesher, const Sweep *sweep, int plane, bool positive, firn_error *error) {
    const uint32_t *media = mesher->volume->store->materials.media;
    const firn_voxel *own = positive ? sweep->before : sweep->after, *other = positive ? sweep->after : sweep->before;
    int count = sweep->width * sweep->height;
    for (int i = 0; i < count; i++) {
        bool shows =
            media[own[i]] != VOXEL_CLEAR && media[other[i]] != VOXEL_OPAQUE && media[other[i]] != media[own[i]];
        sweep->faces[i] = shows ? own[i] : 0;
    }
    for (int i = 0; i < count; i++) {
        Quads *quads = &mesher->quads[sweep->faces[i]];
        if (sweep->faces[i] != 0 &&
            !list_push(quads, error, take_quad(sweep, plane, positive, i % sweep->width, i / sweep->width)))
            return false;
    }
    return true;
}

static bool mesh_axis(const Mesher *mesher, int axis, firn_error *error) {
    Sweep sweep = {.axis = axis, .width = mesher->size[(axis + 1) % 3], .height = mesher->size[(axis + 2) % 3]};
    size_t count = (size_t)sweep.width * sweep.height;
    if (count > INT32_MAX) return error_set(error, "the crop is too large to mesh");
    bool ok = ALLOCATE(sweep.before, count, error) && ALLOCATE(sweep.after, count, error) &&
              ALLOCATE(sweep.faces, count, error);
    for (int plane = 0; ok && plane <= mesher->size[axis]; plane++) {
        memcpy(sweep.before, sweep.after, count * sizeof *sweep.after);
        read_layer(mesher, &sweep, plane);
        ok = mesh_plane(mesher, &sweep, plane, false, error) && mesh_plane(mesher, &sweep, plane, true, error);
    }
    free(sweep.before);
    free(sweep.after);
    free(sweep.faces);
    return ok;
}

static bool add_quads(firn_scene *scene, const Mesher *mesher, size_t material_count, firn_error *error) {
    size_t most = 0;
    for (size_t i = 1; i < material_count; i++) most = mesher->quads[i].count > most ? mesher->quads[i].count : most;
    if (most == 0) return true;
    uint32_t *indices;
    if (!ALLOCATE(indices, 6 * most, error)) return false;
    for (size_t i = 0; i < 6 * most; i++) indices[i] = i / 6 * 4 + (const int[]){0, 1, 2, 0, 2, 3}[i % 6];

    List(firn_primitive) primitives = {};
    bool ok = true;
    for (size_t i = 1; ok && i < material_count; i++) {
        const Quads *quads = &mesher->quads[i];
        if (quads->count == 0) continue;
        firn_material material = material_from_voxel(firn_volume_material(mesher->volume, i));
        firn_primitive primitive = {.vertex_count = 4 * quads->count,
                                    .triangle_count = 2 * quads->count,
                                    .positions = (const float *)quads->at,
                                    .indices = indices,
                                    .material = firn_scene_add_material(scene, &material, error)};
        ok = primitive.material.id != 0 && list_push(&primitives, error, primitive);
    }

    firn_transform transform = firn_transform_identity();
    for (int i = 0; i < 3; i++) transform.rows[i][3] = mesher->low[i];
    ok = ok && firn_scene_add_instance(scene, firn_scene_add_mesh(scene, primitives.at, primitives.count, error),
                                       &transform, error);
    free(primitives.at);
    free(indices);
    return ok;
}

bool greedy_mesh_add(firn_scene *scene, const firn_volume *volume, const VoxelBox *crop, firn_error *error) {
    if (voxel_box_is_empty(crop)) return true;
    Mesher mesher = {volume, cell_load(crop->low), cell_load(crop->high) - cell_load(crop->low) + 1, nullptr};
    size_t material_count = volume->store->materials.last + 1;
    if (!ALLOCATE(mesher.quads, material_count, error)) return false;
    bool ok = mesh_axis(&mesher, 0, error) && mesh_axis(&mesher, 1, error) && mesh_axis(&mesher, 2, error) &&
              add_quads(scene, &mesher, material_count, error);
    for (size_t i = 0; i < material_count; i++) free(mesher.quads[i].at);
    free(mesher.quads);
    return ok;
}
