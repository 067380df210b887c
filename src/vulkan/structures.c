// The packed scene as the device's acceleration structures: a bottom level for each packed mesh, with a geometry for
// each primitive, one for all spheres and one for each volume. Placement i of the top level is instance i.
#include <string.h>

#include "vulkan/stage.h"

enum { HIT_GROUP_TRIANGLES, HIT_GROUP_SHAPES };

// What the build needs for its own time only.
typedef struct {
    GpuArena memory;
    List(GpuGeometry) geometries;
    List(GpuShape) shapes;
    uint32_t *level_of; // For each sphere and volume: its bottom level.
} Inputs;

// Vulkan wants three indices a triangle, with nothing between, and sizes its scratch memory by the highest.
static bool add_triangles(const VulkanStage *stage, Inputs *inputs, uint32_t index, firn_error *error) {
    const Packed *packed = stage->packed;
    const uvec4 *triangles = &packed->triangles.at[packed->geometries.at[index].first_triangle];
    uint32_t count = packed_triangle_count(packed, index), lowest = NONE, highest = 0, (*indices)[3];
    if (!ALLOCATE(indices, count, error)) return false;
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        lowest = min(lowest, triangles[i / 3][i % 3]);
        highest = max(highest, triangles[i / 3][i % 3]);
    }
    for (size_t i = 0; i < 3 * (size_t)count; i++) indices[i / 3][i % 3] = triangles[i / 3][i % 3] - lowest;
    GpuGeometry geometry = {
        .vertices = (uintptr_t)stage->world.vertices.at + lowest * sizeof(Vertex),
        .vertex_stride = sizeof(Vertex),
        .vertex_count = highest - lowest + 1,
        .primitive_count = count,
        .opaque = !has(packed->geometries.at[index].flags, MATERIAL_CUTOUT),
    };
    bool ok = gpu_arena_upload(&inputs->memory, indices, count * sizeof *indices, &geometry.indices, error);
    free(indices);
    return ok && list_push(&inputs->geometries, error, geometry);
}

// The last `count` geometries become a bottom level.
static bool add_shape(Inputs *inputs, uint32_t count, firn_error *error) {
    return list_push(&inputs->shapes, error,
                     (GpuShape){&inputs->geometries.at[inputs->geometries.count - count], count});
}

// A triangle with no size, which no ray meets, stands for an empty mesh. An instance with no bottom level or no mask
// would make lavapipe 26 leave the last instance unwritten.
static bool add_nothing(Inputs *inputs, firn_error *error) {
    const uint32_t zeros[3] = {};
    GpuGeometry geometry = {.vertex_stride = sizeof zeros, .vertex_count = 1, .primitive_count = 1, .opaque = true};
    if (!gpu_arena_upload(&inputs->memory, zeros, sizeof zeros, &geometry.vertices, error)) return false;
    geometry.indices = geometry.vertices;
    return list_push(&inputs->geometries, error, geometry) && add_shape(inputs, 1, error);
}

static bool add_mesh(const VulkanStage *stage, Inputs *inputs, PackedMesh mesh, firn_error *error) {
    for (uint32_t i = 0; i < mesh.geometries.count; i++)
        if (!add_triangles(stage, inputs, mesh.geometries.first + i, error)) return false;
    return mesh.geometries.count == 0 ? add_nothing(inputs, error) : add_shape(inputs, mesh.geometries.count, error);
}

// A sphere may be cut out or culled, so its any-hit shader runs.
static bool add_box(const Packed *packed, Inputs *inputs, uint32_t shape, firn_error *error) {
    uint32_t instance = packed->shapes.first + shape;
    bool sphere = packed->instances.at[instance].shape == SHAPE_SPHERE;
    inputs->level_of[shape] = sphere ? 0 : (uint32_t)inputs->shapes.count;
    if (sphere && shape > 0) return true;
    Box box = packed_shape_box(packed, instance);
    VkAabbPositionsKHR corners = {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z};
    GpuGeometry geometry = {.primitive_count = 1, .opaque = !sphere};
    return gpu_arena_upload(&inputs->memory, &corners, sizeof corners, &geometry.boxes, error) &&
           list_push(&inputs->geometries, error, geometry) && add_shape(inputs, 1, error);
}

static bool build_levels(VulkanStage *stage, const Inputs *inputs, GpuBottomLevels *levels, firn_error *error) {
    GpuBottomParams params = {.shapes = inputs->shapes.at, .count = inputs->shapes.count};
    return params.count == 0 || gpu_bottom_levels_build(&stage->staging, &params, levels, error);
}

static void inputs_free(Inputs *inputs) {
    gpu_arena_clear(&inputs->memory);
    free(inputs->geometries.at);
    free(inputs->shapes.at);
    free(inputs->level_of);
}

static VkDeviceAddress bottom_of(const VulkanStage *stage, const Inputs *inputs, uint32_t index) {
    const Packed *packed = stage->packed;
    const Instance *instance = &packed->instances.at[index];
    if (instance->shape != SHAPE_MESH)
        return stage->shape_levels.at[inputs->level_of[index - packed->shapes.first]].address;
    uint32_t deformed = packed_first_deformed(packed);
    if (instance->index < deformed) return stage->bottom_levels.at[instance->index].address;
    return stage->shape_levels.at[stage->shape_levels.count - (packed->meshes.count - instance->index)].address;
}

static GpuPlacement placement_of(const VulkanStage *stage, const Instance *instance, VkDeviceAddress bottom) {
    bool mesh = instance->shape == SHAPE_MESH;
    GpuPlacement placement = {
        .bottom = bottom,
        .custom_index = mesh ? stage->packed->meshes.at[instance->index].geometries.first : 0,
        .hit_group = mesh ? HIT_GROUP_TRIANGLES : HIT_GROUP_SHAPES,
        .mask = 0xff,
    };
    memcpy(placement.transform, &instance->to_world, sizeof placement.transform);
    return placement;
}

static bool build_top_level(VulkanStage *stage, const Inputs *inputs, firn_error *error) {
    size_t count = stage->packed->instances.count;
    GpuPlacement *placements;
    if (!ALLOCATE(placements, count, error)) return false;
    for (uint32_t i = 0; i < count; i++)
        placements[i] = placement_of(stage, &stage->packed->instances.at[i], bottom_of(stage, inputs, i));
    bool ok = gpu_top_level_build(&stage->staging, &(GpuTopParams){.placements = placements, .count = count},
                                  &stage->top_level, error);
    stage->world.top_level = stage->top_level.structure.address;
    free(placements);
    return ok;
}

// Here and below, shapes point into the list of geometries, so it must not move.
bool structures_place(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    gpu_top_level_destroy(&stage->top_level);
    gpu_bottom_levels_destroy(&stage->shape_levels);
    Inputs inputs = {.memory.staging = &stage->staging};
    bool ok = ALLOCATE(inputs.level_of, packed->shapes.count, error) &&
              list_reserve(&inputs.geometries, packed->volumes.count + 1 + packed->geometries.count, error);
    for (uint32_t i = 0; ok && i < packed->shapes.count; i++) ok = add_box(packed, &inputs, i, error);
    for (size_t i = packed_first_deformed(packed); ok && i < packed->meshes.count; i++)
        ok = add_mesh(stage, &inputs, packed->meshes.at[i], error);
    ok = ok && build_levels(stage, &inputs, &stage->shape_levels, error) && build_top_level(stage, &inputs, error);
    inputs_free(&inputs);
    return ok;
}

bool structures_build(VulkanStage *stage, firn_error *error) {
    const Packed *packed = stage->packed;
    Inputs inputs = {.memory.staging = &stage->staging};
    bool ok = list_reserve(&inputs.geometries, packed->geometries.count + 1, error);
    for (size_t i = 0; ok && i < packed_first_deformed(packed); i++)
        ok = add_mesh(stage, &inputs, packed->meshes.at[i], error);
    ok = ok && build_levels(stage, &inputs, &stage->bottom_levels, error);
    inputs_free(&inputs);
    return ok && structures_place(stage, error);
}
