// Tangents as normal maps are baked for: Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008 (MikkTSpace).
// Corners that agree in position, normal, UV and handedness share the mean of their triangles' tangents, each projected
// onto the normal's plane and weighted by its angle there.
#include "scene/tangents.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "scene/space.h"

enum { LEAST_PARALLEL_TRIANGLES = 4096 };

// The sign of the bitangent. A triangle with no area in the texture has none.
typedef enum : uint8_t { HAND_NONE, HAND_RIGHT, HAND_LEFT } Hand;

typedef struct {
    float weighted[3][3]; // What it adds at each corner.
    Hand hand;
} Face;

typedef struct {
    float sums[2][3]; // For each hand; kept at the first of the vertices that are equal.
    uint32_t first;   // That vertex.
    uint32_t mirror;  // The copy that serves the other hand, or 0.
    Hand hand;
} Vertex;

// Zero stays zero.
static inline dvec3 direction_across(dvec3 v, dvec3 normal) {
    v -= normal * dvec3_dot(v, normal);
    double length = dvec3_length(v);
    return length > 0 ? v * (1 / length) : v;
}

static Face measure_face(const firn_primitive *primitive, const float *uvs, size_t triangle) {
    const uint32_t *corners = &primitive->indices[3 * triangle];
    dvec3 points[3], u, v;
    for (int i = 0; i < 3; i++) {
        points[i] = dvec3_widen(&primitive->positions[3 * (size_t)corners[i]]);
        u[i] = (double)uvs[2 * (size_t)corners[i]];
        v[i] = (double)uvs[2 * (size_t)corners[i] + 1];
    }
    u -= u[0];
    v -= v[0];
    double area = u[1] * v[2] - u[2] * v[1];
    if (area == 0) return (Face){};

    // v runs down the image and a normal map's +Y up, so the unmirrored area is the negative one.
    Face face = {.hand = area < 0 ? HAND_RIGHT : HAND_LEFT};
    dvec3 along_u = ((points[1] - points[0]) * v[2] - (points[2] - points[0]) * v[1]) * copysign(1, area);
    for (int i = 0; i < 3; i++) {
        dvec3 normal = direction_across(dvec3_widen(&primitive->normals[3 * (size_t)corners[i]]), (dvec3){});
        dvec3 next = direction_across(points[(i + 1) % 3] - points[i], normal);
        dvec3 previous = direction_across(points[(i + 2) % 3] - points[i], normal);
        float angle = acosf(fmaxf(-1, fminf(1, (float)dvec3_dot(next, previous))));
        dvec3 tangent = direction_across(along_u, normal);
        for (int k = 0; k < 3; k++) face.weighted[i][k] = (float)tangent[k] * angle;
    }
    return face;
}

typedef struct {
    uint32_t bits[8];
} VertexKey;

static VertexKey vertex_key(const firn_primitive *primitive, const float *uvs, size_t index) {
    const float *point = &primitive->positions[3 * index], *normal = &primitive->normals[3 * index];
    float values[] = {point[0],  point[1],  point[2],       normal[0],
                      normal[1], normal[2], uvs[2 * index], uvs[2 * index + 1]};
    for (size_t i = 0; i < COUNT_OF(values); i++) values[i] += 0.0f; // -0 becomes +0.
    VertexKey key;
    memcpy(&key, values, sizeof key);
    return key;
}

// Fibonacci hashing, onto [0, size).
static size_t key_slot(const VertexKey *key, size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(key->bits); i++) hash = (hash ^ hash >> 32 ^ key->bits[i]) * 0x9e3779b97f4a7c15;
    return (size_t)((unsigned __int128)hash * size >> 64);
}

static bool weld(const firn_primitive *primitive, const float *uvs, Vertex *vertices, firn_error *error) {
    size_t size = 2 * primitive->vertex_count;
    uint32_t *slots; // A vertex's index plus one.
    if (!ALLOCATE(slots, size, error)) return false;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        VertexKey key = vertex_key(primitive, uvs, i);
        size_t slot = key_slot(&key, size);
        for (; slots[slot]; slot = (slot + 1) % size) {
            VertexKey other = vertex_key(primitive, uvs, slots[slot] - 1);
            if (memcmp(&key, &other, sizeof key) == 0) break;
        }
        if (!slots[slot]) slots[slot] = (uint32_t)i + 1;
        vertices[i].first = slots[slot] - 1;
    }
    free(slots);
    return true;
}

// Sums in the triangles' order, so that the bits do not depend on the threads. A vertex serves the first hand that it
// meets, and corners of the other hand move to a copy. Returns the number of vertices with those copies.
static size_t gather(firn_primitive *primitive, const Face *faces, Vertex *vertices) {
    size_t count = primitive->vertex_count;
    uint32_t *indices = (uint32_t *)primitive->indices;
    for (size_t corner = 0; corner < 3 * primitive->triangle_count; corner++) {
        const Face *face = &faces[corner / 3];
        if (face->hand == HAND_NONE) continue;
        Vertex *vertex = &vertices[indices[corner]];
        for (int k = 0; k < 3; k++)
            vertices[vertex->first].sums[face->hand == HAND_LEFT][k] += face->weighted[corner % 3][k];
        if (vertex->hand == HAND_NONE) vertex->hand = face->hand;
        if (vertex->hand == face->hand) continue;
        if (!vertex->mirror) vertex->mirror = (uint32_t)count++;
        indices[corner] = vertex->mirror;
    }
    return count;
}

static bool copy_mirrors(const float **attribute, size_t width, const Vertex *vertices, size_t count, size_t new_count,
                         firn_error *error) {
    if (!*attribute || new_count == count) return true;
    float *values;
    if (!ALLOCATE(values, new_count * width, error)) return false;
    memcpy(values, *attribute, count * width * sizeof *values);
    for (size_t i = 0; i < count; i++)
        if (vertices[i].mirror) memcpy(&values[width * vertices[i].mirror], &values[width * i], width * sizeof *values);
    free((void *)*attribute);
    *attribute = values;
    return true;
}

static void store_tangent(const Vertex *first, bool left, float tangent[static 4]) {
    dvec3 direction = direction_across(dvec3_widen(first->sums[left]), (dvec3){});
    for (int k = 0; k < 3; k++) tangent[k] = (float)direction[k];
    tangent[3] = left ? -1 : 1;
}

static bool store_vertices(firn_primitive *primitive, const Vertex *vertices, size_t new_count, firn_error *error) {
    size_t count = primitive->vertex_count;
    if (new_count > UINT32_MAX) return error_set(error, "it needs more vertices than 32-bit indices reach");
    float *tangents;
    if (!ALLOCATE(tangents, 4 * new_count, error)) return false;
    free((void *)primitive->tangents);
    primitive->tangents = tangents;
    for (size_t i = 0; i < count; i++) {
        const Vertex *vertex = &vertices[i], *first = &vertices[vertex->first];
        bool left = (vertex->hand == HAND_NONE ? first->hand : vertex->hand) == HAND_LEFT;
        store_tangent(first, left, &tangents[4 * i]);
        if (vertex->mirror) store_tangent(first, !left, &tangents[4 * (size_t)vertex->mirror]);
    }
    primitive->vertex_count = new_count;
    return copy_mirrors(&primitive->positions, 3, vertices, count, new_count, error) &&
           copy_mirrors(&primitive->normals, 3, vertices, count, new_count, error) &&
           copy_mirrors(&primitive->uvs[0], 2, vertices, count, new_count, error) &&
           copy_mirrors(&primitive->uvs[1], 2, vertices, count, new_count, error) &&
           copy_mirrors(&primitive->colors, 4, vertices, count, new_count, error);
}

static bool has_tangents(const firn_primitive *primitive) {
    for (size_t i = 0; primitive->tangents && i < 4 * primitive->vertex_count; i++)
        if (i % 4 != 3 && primitive->tangents[i] != 0) return true;
    return false;
}

const firn_texture_use *tangents_source(const firn_material *material) {
    const firn_texture_use *slots = material->textures;
    if (slots[FIRN_TEXTURE_NORMAL].texture.id) return &slots[FIRN_TEXTURE_NORMAL];
    if (slots[FIRN_TEXTURE_CLEARCOAT_NORMAL].texture.id) return &slots[FIRN_TEXTURE_CLEARCOAT_NORMAL];
    return material->anisotropy > 0 ? &slots[FIRN_TEXTURE_ANISOTROPY] : nullptr;
}

bool tangents_complete(firn_primitive *primitive, const firn_material *material, firn_error *error) {
    const firn_texture_use *map = tangents_source(material);
    if (!map || !primitive->normals || has_tangents(primitive)) return true;

    const float *uvs = primitive->uvs[map->uv_set];
    Face *faces = nullptr;
    Vertex *vertices = nullptr;
    bool ok = ALLOCATE(faces, primitive->triangle_count, error) && ALLOCATE(vertices, primitive->vertex_count, error);
    if (ok && uvs) {
#pragma omp parallel for if (primitive->triangle_count >= LEAST_PARALLEL_TRIANGLES)
        for (size_t i = 0; i < primitive->triangle_count; i++) faces[i] = measure_face(primitive, uvs, i);
        ok = weld(primitive, uvs, vertices, error);
    }
    ok = ok && store_vertices(primitive, vertices, gather(primitive, faces, vertices), error);
    free(faces);
    free(vertices);
    return ok;
}
