// Finds the solids that meet others, for kernel/medium.h.
//
// Only closed surfaces take part. An open one does not tell a ray when it has left, and its author has more likely
// drawn each boundary with its own relative index.
#include "base/error.h"
#include "pack/shell.h"
#include "pack/steps.h"

// Beyond this many, bodies are taken to meet without comparing each pair.
enum { MOST_COMPARED_BODIES = 2000 };

// One placement of a geometry, or a sphere.
typedef struct {
    Box box;
    uint32_t material;
    uint32_t geometry; // NONE for a sphere.
} Body;

// What is found out about a material.
typedef struct {
    Nested nested;
    bool open, meets;
} Survey;

typedef struct {
    List(Body) bodies;
    Survey *materials;
    bool *grows; // For each geometry.
} Nesting;

static float body_size(const Body *body) { return length(box_size(body->box)); }

static bool add_body(Nesting *nesting, Body body, firn_error *error) {
    Nested *nested = &nesting->materials[body.material].nested;
    float size = body_size(&body);
    *nested = (Nested){body.material, nested->most > 0 ? min(nested->least, size) : size, max(nested->most, size)};
    return list_push(&nesting->bodies, error, body);
}

static bool add_geometry(const Packed *packed, Nesting *nesting, uint32_t geometry, Range instances,
                         firn_error *error) {
    uint32_t material = packed->geometries.at[geometry].material;
    if (!has(packed->materials.at[material].flags, MATERIAL_SOLID) || packed_triangle_count(packed, geometry) == 0)
        return true;
    Shell shell = shell_of(packed, geometry);
    nesting->materials[material].open |= !shell_is_closed(&shell);
    for (uint32_t i = instances.first; i < instances.first + instances.count; i++)
        if (!add_body(nesting, (Body){box_moved(shell.box, packed->instances.at[i].to_world), material, geometry},
                      error))
            return false;
    return true;
}

static bool find_bodies(const Packed *packed, Nesting *nesting, firn_error *error) {
    bool ok = true;
    for (const PackedMesh *mesh = packed->meshes.at; mesh < packed->meshes.at + packed->meshes.count; mesh++)
        for (uint32_t i = 0; ok && i < mesh->geometries.count; i++)
            ok = add_geometry(packed, nesting, mesh->geometries.first + i, mesh->instances, error);
    for (uint32_t i = 0; ok && i < packed->instances.count; i++) {
        const Instance *instance = &packed->instances.at[i];
        if (instance->shape == SHAPE_SPHERE && has(packed->materials.at[instance->index].flags, MATERIAL_SOLID))
            ok = add_body(nesting,
                          (Body){box_moved(packed_shape_box(packed, i), instance->to_world), instance->index, NONE},
                          error);
    }
    return ok;
}

// Of two that meet, the smaller grows into the other. Surfaces that coincide would be met as one.
static void compare_bodies(Nesting *nesting, const Body *a, const Body *b) {
    Survey *first = &nesting->materials[a->material], *second = &nesting->materials[b->material];
    if (any(lessThan(a->box.high, b->box.low)) || any(lessThan(b->box.high, a->box.low)) || first->open || second->open)
        return;
    first->meets = second->meets = true;
    uint32_t smaller = body_size(a) < body_size(b) ? a->geometry : b->geometry;
    if (smaller != NONE) nesting->grows[smaller] = true;
}

static void find_meetings(Nesting *nesting) {
    const Body *bodies = nesting->bodies.at;
    size_t count = nesting->bodies.count;
    for (size_t i = 0; i < count; i++) {
        if (count > MOST_COMPARED_BODIES) {
            compare_bodies(nesting, &bodies[i], &bodies[i]);
        } else {
            for (size_t k = 0; k < i; k++) compare_bodies(nesting, &bodies[k], &bodies[i]);
        }
    }
}

static bool number_materials(Packed *packed, const Nesting *nesting, firn_error *error) {
    for (size_t i = 0; i < packed->materials.count; i++) {
        if (!nesting->materials[i].meets) continue;
        if (packed->nested.count == MOST_NESTED) {
            warning("more than %u materials have solids that meet others, so the rest are drawn as if in air",
                    MOST_NESTED);
            break;
        }
        if (!list_push(&packed->nested, error, nesting->materials[i].nested)) return false;
        packed->materials.at[i].nested = (uint32_t)packed->nested.count;
    }
    return true;
}

bool pack_nesting(Packed *packed, firn_error *error) {
    Nesting nesting = {};
    bool ok = ALLOCATE(nesting.materials, packed->materials.count, error) &&
              ALLOCATE(nesting.grows, packed->geometries.count, error) && find_bodies(packed, &nesting, error);
    if (ok) find_meetings(&nesting);
    ok = ok && number_materials(packed, &nesting, error);
    for (uint32_t i = 0; ok && i < packed->geometries.count; i++) {
        if (!nesting.grows[i]) continue;
        Shell shell = shell_of(packed, i);
        ok = shell_grow(&shell, error);
    }
    free(nesting.bodies.at);
    free(nesting.materials);
    free(nesting.grows);
    return ok;
}
