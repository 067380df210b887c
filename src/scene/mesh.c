// Meshes as they enter a scene: checked, copied and completed.
#include "scene/mesh.h"

#include "base/error.h"
#include "scene/tangents.h"

void primitive_free(firn_primitive *primitive) {
    const void *arrays[] = {primitive->positions, primitive->normals, primitive->tangents, primitive->uvs[0],
                            primitive->uvs[1],    primitive->colors,  primitive->indices};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free((void *)arrays[i]);
    *primitive = (firn_primitive){};
}

void mesh_free(Mesh *mesh) {
    for (size_t i = 0; i < mesh->primitive_count; i++) primitive_free(&mesh->primitives[i]);
    free(mesh->primitives);
}

// What is not finite becomes zero, which later stages read as "absent" in a normal or a tangent.
static bool copy_attribute(const float *source, size_t count, size_t width, const float **copy, firn_error *error) {
    if (!source) return true;
    float *values = memory_allocate(count, width * sizeof *values, error);
    if (!values) return false;
    for (size_t i = 0; i < count * width; i++) values[i] = isfinite(source[i]) ? source[i] : 0;
    *copy = values;
    return true;
}

static bool is_drawable(const float position[static 3]) {
    return fabsf(position[0]) < 1e18f && fabsf(position[1]) < 1e18f && fabsf(position[2]) < 1e18f;
}

// Sets `used` for the vertices that it meets.
static bool copy_indices(const firn_primitive *source, uint32_t *restrict indices, bool *restrict used,
                         firn_error *error) {
    for (size_t i = 0; i < 3 * source->triangle_count; i++) {
        size_t index = source->indices ? source->indices[i] : i;
        if (index >= source->vertex_count)
            return error_set(error, "index %zu of triangle %zu is out of range: there are %zu vertices", index, i / 3,
                             source->vertex_count);
        indices[i] = (uint32_t)index;
        used[index] = true;
    }
    return true;
}

// False where a used vertex is nowhere, and `bounds` is then as it was.
static bool add_used_bounds(const firn_primitive *source, const bool *used, Bounds *bounds) {
    Bounds grown = *bounds;
    for (size_t i = 0; i < source->vertex_count; i++) {
        if (!used[i]) continue;
        if (!is_drawable(&source->positions[3 * i])) return false;
        bounds_add(&grown, dvec3_widen(&source->positions[3 * i]));
    }
    *bounds = grown;
    return true;
}

// Leaves out triangles with a corner that is nowhere, and returns how many are left.
static size_t keep_drawable(const firn_primitive *source, uint32_t *indices, Bounds *bounds) {
    size_t kept = 0;
    for (const uint32_t *corners = indices; corners < indices + 3 * source->triangle_count; corners += 3) {
        bool drawable = true;
        for (size_t i = 0; i < 3; i++) drawable = drawable && is_drawable(&source->positions[3 * (size_t)corners[i]]);
        for (size_t i = 0; drawable && i < 3; i++) {
            indices[kept++] = corners[i];
            bounds_add(bounds, dvec3_widen(&source->positions[3 * (size_t)corners[i]]));
        }
    }
    return kept / 3;
}

static bool copy_triangles(const firn_primitive *source, firn_primitive *copy, Bounds *bounds, firn_error *error) {
    uint32_t *indices = memory_allocate(source->triangle_count, 3 * sizeof *indices, error);
    bool *used = nullptr;
    bool ok = indices && ALLOCATE(used, source->vertex_count, error) && copy_indices(source, indices, used, error);
    copy->indices = indices;
    if (ok)
        copy->triangle_count =
            add_used_bounds(source, used, bounds) ? source->triangle_count : keep_drawable(source, indices, bounds);
    free(used);
    return ok;
}

static bool copy_primitive(firn_scene *scene, const firn_primitive *source, firn_primitive *copy, Bounds *bounds,
                           firn_error *error) {
    size_t count = source->vertex_count;
    *copy = (firn_primitive){.vertex_count = count, .material = source->material};
    if (!source->positions) return error_set(error, "it has no positions");
    if (count > UINT32_MAX) return error_set(error, "it has more vertices than 32-bit indices reach");
    return scene_resolve_material(scene, &copy->material, error) && copy_triangles(source, copy, bounds, error) &&
           copy_attribute(source->positions, count, 3, &copy->positions, error) &&
           copy_attribute(source->normals, count, 3, &copy->normals, error) &&
           copy_attribute(source->normals ? source->tangents : nullptr, count, 4, &copy->tangents, error) &&
           copy_attribute(source->uvs[0], count, 2, &copy->uvs[0], error) &&
           copy_attribute(source->uvs[1], count, 2, &copy->uvs[1], error) &&
           copy_attribute(source->colors, count, 4, &copy->colors, error);
}

static bool add_primitive(firn_scene *scene, Mesh *mesh, const firn_primitive *source, firn_error *error) {
    if (source->triangle_count == 0) return true;
    firn_primitive copy;
    bool ok = copy_primitive(scene, source, &copy, &mesh->bounds, error) &&
              tangents_complete(&copy, &scene->materials.at[copy.material.id - 1], error);
    if (!ok || copy.triangle_count == 0) {
        primitive_free(&copy);
        return ok;
    }
    mesh->triangle_count += copy.triangle_count;
    mesh->primitives[mesh->primitive_count++] = copy;
    return true;
}

// The caller frees the mesh after a failure too.
static bool build_mesh(firn_scene *scene, const firn_primitive *primitives, size_t count, Mesh *mesh,
                       firn_error *error) {
    *mesh = (Mesh){.bounds = bounds_empty()};
    bool ok = (scene || error_missing(error, "scene")) && ALLOCATE(mesh->primitives, count, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_primitive(scene, mesh, &primitives[i], error) || error_prefix(error, "primitive %zu", i);
    return ok;
}

firn_mesh_id firn_scene_add_mesh(firn_scene *scene, const firn_primitive *primitives, size_t count, firn_error *error) {
    Mesh mesh;
    if (build_mesh(scene, primitives, count, &mesh, error) && list_push(&scene->meshes, error, mesh))
        return (firn_mesh_id){(uint32_t)scene->meshes.count};
    mesh_free(&mesh);
    return (firn_mesh_id){};
}

bool mesh_replace(firn_scene *scene, firn_mesh_id id, const firn_primitive *primitives, size_t count,
                  firn_error *error) {
    Mesh mesh, *place = &scene->meshes.at[id.id - 1];
    bool ok = build_mesh(scene, primitives, count, &mesh, error);
    mesh_free(ok ? place : &mesh);
    if (ok) *place = mesh;
    return ok;
}
