#include "formats/thin.h"

#include "base/error.h"

// Radii, as shares of the model's diagonal. A line is about two pixels wide in a picture of the default size.
static const double LINE_RADIUS = 0.0012, LARGEST_POINT = 0.005;
// N points that sample a surface lie about 1 / sqrt(N) of its diagonal apart. At this share of that, they close up.
static const double POINT_SPREAD = 1.2;

enum { MOST_ROUND_POINTS = 100'000 }; // In a larger cloud, a point is too small for its shape to show.

typedef struct {
    size_t vertex_count, triangle_count;
    double outward[6][3]; // Unit vectors. Z runs along a line.
    uint8_t ends[6];      // The end of the line that each vertex lies at.
    uint8_t triangles[8][3];
} Shape;

#define THIRD 0.57735026918962576 // Its square is a third.
#define SINE_60 0.86602540378443865

static const Shape OCTAHEDRON = {
    6,
    8,
    {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
    .triangles = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}},
};
static const Shape TETRAHEDRON = {
    4,
    4,
    {{THIRD, THIRD, THIRD}, {THIRD, -THIRD, -THIRD}, {-THIRD, THIRD, -THIRD}, {-THIRD, -THIRD, THIRD}},
    .triangles = {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}},
};
static const Shape TUBE = {
    6,
    6,
    {{1, 0, 0}, {-0.5, SINE_60, 0}, {-0.5, -SINE_60, 0}, {1, 0, 0}, {-0.5, SINE_60, 0}, {-0.5, -SINE_60, 0}},
    {0, 0, 0, 1, 1, 1},
    {{0, 1, 4}, {0, 4, 3}, {1, 2, 5}, {1, 5, 4}, {2, 0, 3}, {2, 3, 5}},
};

// In the marks' own units.
static double choose_radius(const Marks *marks, const ThinGauge *gauge) {
    double diagonal = 2 * bounds_radius(&gauge->bounds), scale = cbrt(fabs(transform_determinant(marks->world)));
    double share = marks->corners == 2 ? LINE_RADIUS : fmin(LARGEST_POINT, POINT_SPREAD / sqrt(gauge->point_count));
    return share * (diagonal > 0 && isfinite(diagonal) ? diagonal : 1) / (scale > 0 ? scale : 1);
}

// That of a line with no length is not finite, and a scene leaves such triangles out.
static firn_transform frame_of(const Marks *marks, const uint32_t *ends) {
    if (marks->corners == 1) return firn_transform_identity();
    double from[3], to[3];
    dvec3_store(from, dvec3_widen(&marks->positions[3 * (size_t)ends[0]]));
    dvec3_store(to, dvec3_widen(&marks->positions[3 * (size_t)ends[1]]));
    return firn_transform_look_at(to, from, (double[]){0, 1, 0});
}

bool thin_build(const Marks *marks, const ThinGauge *gauge, Pool *pool, firn_primitive *solid, const uint32_t **sources,
                firn_error *error) {
    const Shape *shape = marks->corners == 2                      ? &TUBE
                         : gauge->point_count > MOST_ROUND_POINTS ? &TETRAHEDRON
                                                                  : &OCTAHEDRON;
    if (marks->count > UINT32_MAX / shape->vertex_count)
        return error_set(error, "%zu points or lines are more than 32-bit indices reach", marks->count);
    solid->vertex_count = marks->count * shape->vertex_count;
    solid->triangle_count = marks->count * shape->triangle_count;
    float *positions, *normals;
    uint32_t *indices, *origins;
    if (!POOL_ALLOCATE(pool, positions, 3 * solid->vertex_count, error) ||
        !POOL_ALLOCATE(pool, normals, 3 * solid->vertex_count, error) ||
        !POOL_ALLOCATE(pool, origins, solid->vertex_count, error) ||
        !POOL_ALLOCATE(pool, indices, 3 * solid->triangle_count, error))
        return false;

    double radius = choose_radius(marks, gauge);
#pragma omp parallel for if (marks->count > MOST_ROUND_POINTS)
    for (size_t mark = 0; mark < marks->count; mark++) {
        const uint32_t *ends = &marks->indices[marks->corners * mark];
        firn_transform frame = frame_of(marks, ends);
        size_t first = mark * shape->vertex_count;
        for (size_t i = 0; i < shape->vertex_count; i++) {
            size_t source = origins[first + i] = ends[shape->ends[i]];
            dvec3 outward = transform_vector(&frame, dvec3_load(shape->outward[i]));
            for (size_t k = 0; k < 3; k++) {
                normals[3 * (first + i) + k] = (float)outward[k];
                positions[3 * (first + i) + k] = marks->positions[3 * source + k] + (float)(radius * outward[k]);
            }
        }
        for (size_t i = 0; i < 3 * shape->triangle_count; i++)
            indices[3 * shape->triangle_count * mark + i] = (uint32_t)first + shape->triangles[i / 3][i % 3];
    }
    solid->positions = positions;
    solid->normals = normals;
    solid->indices = indices;
    *sources = origins;
    return true;
}
