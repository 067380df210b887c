// Vertices, triangles and the instances of meshes.
#include "base/error.h"
#include "pack/steps.h"

// Small loops are not worth waking threads for.
enum { PARALLEL_COUNT = 20'000 };

// How a primitive's vertices are moved as they are packed.
typedef struct {
    firn_transform points;
    Affine directions, normals;
    bool mirrored;
} Motion;

// Normals move by the cofactors, which unlike the inverse exist for a transform that flattens.
static Motion motion_of(const firn_transform *transform) {
    bool mirrored = transform_determinant(transform) < 0;
    double size = 1e-100;
    for (int i = 0; i < 3; i++) size = fmax(size, dvec3_length(transform_column(transform, i)));
    firn_transform directions = {}, normals = {};
    for (int i = 0; i < 3; i++) {
        dvec3 cofactor =
            dvec3_cross(transform_column(transform, (i + 1) % 3), transform_column(transform, (i + 2) % 3));
        for (int row = 0; row < 3; row++) {
            directions.rows[row][i] = transform->rows[row][i] / size;
            normals.rows[row][i] = cofactor[row] / (mirrored ? -size * size : size * size);
        }
    }
    return (Motion){*transform, affine_from(&directions), affine_from(&normals), mirrored};
}

static Vertex vertex_from(const firn_primitive *source, size_t i, const Motion *motion) {
    vec3 position = vec3_narrow(transform_point(&motion->points, dvec3_widen(&source->positions[3 * i])));
    position = clamp(position, vec3(-1e18f), vec3(1e18f)); // Products of two lengths stay finite.
    Vertex vertex = {position.x, position.y, position.z, NO_DIRECTION, {}, NO_DIRECTION, NONE};
    if (source->normals)
        vertex.normal = pack_direction(affine_vector(motion->normals, vec3_load(&source->normals[3 * i])));
    if (source->uvs[0]) vertex.uv = vec2(source->uvs[0][2 * i], source->uvs[0][2 * i + 1]);
    if (source->tangents)
        vertex.tangent = pack_direction(affine_vector(motion->directions, vec3_load(&source->tangents[4 * i])));
    if (vertex.tangent != NO_DIRECTION)
        vertex.tangent = (vertex.tangent & ~1u) | ((source->tangents[4 * i + 3] < 0) != motion->mirrored);
    return vertex;
}

static VertexExtra extra_from(const firn_primitive *source, size_t i, vec2 first_uv) {
    const float *color = source->colors ? &source->colors[4 * i] : (const float[]){1, 1, 1, 1};
    return (VertexExtra){
        .uv = source->uvs[1] ? vec2(source->uvs[1][2 * i], source->uvs[1][2 * i + 1]) : first_uv,
        .color = {packUnorm2x16(vec2(color[0], color[1])), packUnorm2x16(vec2(color[2], color[3]))},
    };
}

static bool pack_vertices(Packed *packed, const firn_primitive *source, const Motion *motion, firn_error *error) {
    size_t count = source->vertex_count, extra_count = source->uvs[1] || source->colors ? count : 0;
    if (count > MOST_VERTICES - packed->vertices.count)
        return error_set(error, "the scene has more than %d distinct vertices, which is firn's limit", MOST_VERTICES);
    if (!list_reserve(&packed->vertices, count, error) || !list_reserve(&packed->extras, extra_count, error))
        return false;
#pragma omp parallel for if (count > PARALLEL_COUNT)
    for (size_t i = 0; i < count; i++) {
        Vertex vertex = vertex_from(source, i, motion);
        if (extra_count > 0) {
            vertex.extra = (uint32_t)(packed->extras.count + i);
            packed->extras.at[vertex.extra] = extra_from(source, i, vertex.uv);
        }
        packed->vertices.at[packed->vertices.count + i] = vertex;
    }
    packed->vertices.count += count;
    packed->extras.count += extra_count;
    return true;
}

static bool pack_primitive(Packed *packed, const firn_primitive *source, const Motion *motion, firn_error *error) {
    size_t count = source->triangle_count;
    if (count > MOST_TRIANGLES - packed->triangles.count)
        return error_set(error, "the scene has more than %d distinct triangles, which is firn's limit", MOST_TRIANGLES);
    uint32_t base = (uint32_t)packed->vertices.count, index = (uint32_t)packed->geometries.count;
    uint32_t material = source->material.id - 1;
    Geometry geometry = {(uint32_t)packed->triangles.count, material, packed->materials.at[material].flags, NONE};
    if (!pack_vertices(packed, source, motion, error) || !list_reserve(&packed->triangles, count, error)) return false;
    for (size_t i = 0; i < count; i++) {
        uvec3 corners = base + uvec3(source->indices[3 * i], source->indices[3 * i + 1], source->indices[3 * i + 2]);
        packed->triangles.at[packed->triangles.count++] = uvec4(motion->mirrored ? corners.xzy : corners, index);
    }
    return list_push(&packed->geometries, error, geometry);
}

bool pack_primitives(Packed *packed, const Mesh *mesh, size_t object, const firn_transform *transform,
                     firn_error *error) {
    Motion motion = motion_of(transform);
    for (size_t i = 0; i < mesh->primitive_count; i++)
        if (!pack_primitive(packed, &mesh->primitives[i], &motion, error) ||
            !list_push(&packed->geometry_objects, error, (uint32_t)object))
            return false;
    return true;
}

// Adds a mesh's primitives to the last packed mesh.
static bool extend_mesh(Packed *packed, const Mesh *mesh, size_t object, const firn_transform *transform,
                        firn_error *error) {
    if (!pack_primitives(packed, mesh, object, transform, error)) return false;
    PackedMesh *last = &packed->meshes.at[packed->meshes.count - 1];
    last->geometries.count += (uint32_t)mesh->primitive_count;
    last->triangles.count += (uint32_t)mesh->triangle_count;
    return true;
}

static bool begin_mesh(Packed *packed, firn_error *error) {
    PackedMesh mesh = {.geometries.first = (uint32_t)packed->geometries.count,
                       .triangles.first = (uint32_t)packed->triangles.count,
                       .instances.first = (uint32_t)packed->instances.count};
    return list_push(&packed->meshes, error, mesh);
}

static bool place_last_mesh(Packed *packed, size_t object, const firn_transform *relative, firn_error *error) {
    packed->meshes.at[packed->meshes.count - 1].instances.count++;
    return pack_instance(packed, SHAPE_MESH, (uint32_t)packed->meshes.count - 1, object, relative, error);
}

// The placements of each mesh, as linked lists in the scene's order.
typedef struct {
    uint32_t *first;      // For each mesh.
    uint32_t *next;       // For each placement.
    Mobility *mobilities; // For each mesh.
} Chains;

static void link_placements(const firn_scene *scene, Chains chains) {
    for (size_t i = 0; i < scene->meshes.count; i++) chains.first[i] = NONE;
    for (size_t i = scene->instances.count; i-- > 0;) {
        const MeshPlacement *placement = &scene->instances.at[i];
        if (!transform_can_be_undone(&placement->transform)) continue;
        chains.next[i] = chains.first[placement->mesh];
        chains.first[placement->mesh] = (uint32_t)i;
    }
}

static bool is_shared(Chains chains, uint32_t mesh) {
    return chains.first[mesh] != NONE &&
           (chains.next[chains.first[mesh]] != NONE || chains.mobilities[mesh] != MESH_STILL);
}

static bool pack_flattened(Packed *packed, const firn_scene *scene, Chains chains, firn_error *error) {
    firn_transform identity = firn_transform_identity();
    bool ok = begin_mesh(packed, error) && place_last_mesh(packed, 0, &identity, error);
    for (size_t i = 0; ok && i < scene->instances.count; i++) {
        const MeshPlacement *placement = &scene->instances.at[i];
        if (is_shared(chains, placement->mesh) && transform_can_be_undone(&placement->transform)) continue;
        bool mobile = chains.mobilities[placement->mesh] != MESH_STILL;
        if (transform_is_point(&placement->transform)) {
            ok = !mobile || list_push(&packed->posed.unplaced, error, (uint32_t)i);
            continue;
        }
        packed->posed.flattens |= mobile;
        firn_transform relative = packed_relative(packed, &placement->transform);
        ok = extend_mesh(packed, &scene->meshes.at[placement->mesh], i + 1, &relative, error);
    }
    return ok;
}

// A square so wide that no shadow reaches its edge, a hair below the scene so that it does not meet a flat base.
static bool pack_ground(Packed *packed, const firn_scene *scene, firn_error *error) {
    const Bounds *bounds = &packed->bounds;
    firn_material grey = firn_material_default();
    grey.base_color[0] = grey.base_color[1] = grey.base_color[2] = 0.5f;
    grey.metallic = grey.specular = 0;
    if (!pack_material(packed, scene, &grey, error)) return false;
    packed->materials.at[packed->materials.count - 1].flags |= MATERIAL_GROUND;

    firn_primitive square = {
        .vertex_count = 4,
        .triangle_count = 2,
        .positions = (const float[]){-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1},
        .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3},
        .material = {(uint32_t)packed->materials.count},
    };
    double reach = 30 * bounds_radius(bounds), height = bounds->min[1] - 1e-4 * bounds_radius(bounds);
    dvec3 center = bounds_center(bounds);
    firn_transform place = {{{reach, 0, 0, center.x}, {0, reach, 0, height}, {0, 0, reach, center.z}}};
    place = packed_relative(packed, &place);
    return extend_mesh(packed, &(Mesh){.primitives = &square, .primitive_count = 1, .triangle_count = 2}, 0, &place,
                       error);
}

static bool pack_shared(Packed *packed, const firn_scene *scene, Chains chains, uint32_t mesh, firn_error *error) {
    firn_transform identity = firn_transform_identity();
    bool ok = begin_mesh(packed, error) && extend_mesh(packed, &scene->meshes.at[mesh], 0, &identity, error);
    for (uint32_t i = chains.first[mesh]; ok && i != NONE; i = chains.next[i]) {
        firn_transform relative = packed_relative(packed, &scene->instances.at[i].transform);
        ok = place_last_mesh(packed, i + 1, &relative, error);
    }
    return ok;
}

static bool pack_all_shared(Packed *packed, const firn_scene *scene, Chains chains, Mobility mobility,
                            firn_error *error) {
    for (uint32_t mesh = 0; mesh < scene->meshes.count; mesh++) {
        if (chains.mobilities[mesh] != mobility || !is_shared(chains, mesh)) continue;
        if (scene->meshes.at[mesh].triangle_count == 0) {
            packed->posed.flattens |= mobility == MESH_DEFORMS;
        } else if (!pack_shared(packed, scene, chains, mesh, error) ||
                   (mobility == MESH_DEFORMS && !list_push(&packed->posed.deformed, error, mesh))) {
            return false;
        }
    }
    return true;
}

static bool pack_posed(Packed *packed, const firn_scene *scene, Chains chains, firn_error *error) {
    auto posed = &packed->posed;
    posed->instances.first = (uint32_t)packed->instances.count;
    posed->first_geometry = (uint32_t)packed->geometries.count;
    if (!pack_all_shared(packed, scene, chains, MESH_MOVES, error)) return false;
    posed->first_vertex = (uint32_t)packed->vertices.count;
    posed->first_extra = (uint32_t)packed->extras.count;
    if (!pack_all_shared(packed, scene, chains, MESH_DEFORMS, error)) return false;
    posed->instances.count = (uint32_t)packed->instances.count - posed->instances.first;
    return true;
}

bool pack_meshes(Packed *packed, const firn_scene *scene, firn_error *error) {
    Chains chains = {.mobilities = mesh_mobilities(scene, error)};
    bool ok = chains.mobilities && ALLOCATE(chains.first, scene->meshes.count, error) &&
              ALLOCATE(chains.next, scene->instances.count, error);
    if (ok) link_placements(scene, chains);
    ok = ok && pack_flattened(packed, scene, chains, error) &&
         (!packed->features[FEATURE_GROUND] || pack_ground(packed, scene, error)) &&
         pack_all_shared(packed, scene, chains, MESH_STILL, error) && pack_posed(packed, scene, chains, error);
    free(chains.first);
    free(chains.next);
    free(chains.mobilities);
    return ok;
}

uint32_t packed_triangle_count(const Packed *packed, uint32_t geometry) {
    const Geometry *at = &packed->geometries.at[geometry];
    return (geometry + 1 < packed->geometries.count ? at[1].first_triangle : (uint32_t)packed->triangles.count) -
           at->first_triangle;
}
