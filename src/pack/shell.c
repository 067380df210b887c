#include "pack/shell.h"

#include <xxhash.h>

// As shares of the shell's size.
static const float SEAM = 1.0f / 65536, GROWTH = 4e-4f;

Shell shell_of(const Packed *packed, uint32_t geometry) {
    Shell shell = {&packed->triangles.at[packed->geometries.at[geometry].first_triangle],
                   packed_triangle_count(packed, geometry),
                   packed->vertices.at,
                   {NONE, 0},
                   box_empty()};
    uint32_t last = 0;
    for (uint32_t i = 0; i < 3 * shell.triangle_count; i++) {
        uint32_t vertex = shell.triangles[i / 3][i % 3];
        shell.box = box_with(shell.box, vertex_position(shell.vertices[vertex]));
        shell.used.first = min(shell.used.first, vertex);
        last = max(last, vertex);
    }
    shell.used.count = last + 1 - shell.used.first;
    return shell;
}

static float shell_size(const Shell *shell) { return max(max3(box_size(shell->box)), 1e-30f); }

// From 0 to 1 within the box.
static vec3 unit_position(const Shell *shell, uint32_t vertex) {
    return clamp((vertex_position(shell->vertices[vertex]) - shell->box.low) / shell_size(shell), vec3(0.0f),
                 vec3(1.0f));
}

static uint64_t place_of(const Shell *shell, uint32_t vertex) {
    uvec3 cell = uvec3(unit_position(shell, vertex) / SEAM + 0.5f);
    return cell.x | (uint64_t)cell.y << 20 | (uint64_t)cell.z << 40;
}

static uint64_t edge_hash(uint64_t from, uint64_t to) { return XXH3_64bits((uint64_t[]){from, to}, 2 * sizeof from); }

bool shell_is_closed(const Shell *shell) {
    uint64_t balance = 0;
    for (const uvec4 *corners = shell->triangles; corners < shell->triangles + shell->triangle_count; corners++) {
        uint64_t places[3] = {place_of(shell, corners->x), place_of(shell, corners->y), place_of(shell, corners->z)};
        for (int i = 0; i < 3; i++)
            balance += edge_hash(places[i], places[(i + 1) % 3]) - edge_hash(places[(i + 1) % 3], places[i]);
    }
    return balance == 0;
}

typedef struct {
    vec3 normal;
    uint64_t place;
    uint32_t vertex;
} Corner;

static int by_place(const void *first, const void *second) {
    const Corner *a = first, *b = second;
    if (a->place != b->place) return a->place < b->place ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

// Each face counts by its angle, so that the result does not depend on how it is cut into triangles.
static void sum_normals(const Shell *shell, Corner *corners) {
    for (uint32_t i = 0; i < 3 * shell->triangle_count; i++) {
        uvec4 triangle = shell->triangles[i / 3];
        vec3 point = unit_position(shell, triangle[i % 3]);
        vec3 a = unit_position(shell, triangle[(i + 1) % 3]) - point,
             b = unit_position(shell, triangle[(i + 2) % 3]) - point;
        vec3 across = cross(a, b);
        corners[triangle[i % 3] - shell->used.first].normal +=
            normalize_or(across, vec3(0.0f)) * atan(length(across), dot(a, b));
    }
}

bool shell_grow(const Shell *shell, firn_error *error) {
    Corner *corners;
    uint32_t count = shell->used.count;
    if (!ALLOCATE(corners, count, error)) return false;
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (Corner){.place = place_of(shell, shell->used.first + i), .vertex = shell->used.first + i};
    sum_normals(shell, corners);
    qsort(corners, count, sizeof *corners, by_place);

    float reach = GROWTH * shell_size(shell) + 8 * ROUNDING * max3(max(abs(shell->box.low), abs(shell->box.high)));
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        vec3 normal = 0;
        for (; end < count && corners[end].place == corners[first].place; end++) normal += corners[end].normal;
        vec3 step = reach * normalize_or(normal, vec3(0.0f));
        for (uint32_t i = first; i < end; i++) {
            Vertex *vertex = &shell->vertices[corners[i].vertex];
            vertex->x += step.x;
            vertex->y += step.y;
            vertex->z += step.z;
        }
    }
    free(corners);
    return true;
}
