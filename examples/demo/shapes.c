#include "shapes.h"

#include <math.h>
#include <stdlib.h>

static const float TURN = 2 * (float)M_PI;

static Point cross(Point a, Point b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
static Point unit(Point p) { return p / sqrtf(p.x * p.x + p.y * p.y + p.z * p.z); }
static Point turned(float u, float radius, float height) {
    return (Point){radius * sinf(TURN * u), height, radius * cosf(TURN * u)};
}

static Point trefoil(float u) {
    float t = TURN * u;
    return (Point){sinf(t) + 2 * sinf(2 * t), 2 * cosf(2 * t) - cosf(t), 1.1f * sinf(3 * t)} * 0.28f;
}

Point shape_knot(float u, float v) {
    const float thickness = 0.16f, lift = 0.735f;
    Point along = unit(trefoil(u + 0.002f) - trefoil(u - 0.002f)), out = unit(cross(along, (Point){0, 0, 1}));
    return trefoil(u) + (out * cosf(TURN * v) + cross(out, along) * sinf(TURN * v)) * thickness + (Point){0, lift, 0};
}

// A fluted belly, a narrow neck, and a lip that rolls inward.
Point shape_vase(float u, float v) {
    const float lip = 0.94f, lip_radius = 0.014f, flutes = 22;
    float height = fminf(v / lip, 1), belly = expf(-powf((height - 0.33f) / 0.29f, 2));
    float radius = 0.07f + 0.21f * belly + 0.05f * powf(height, 12);
    radius += 0.007f * belly * belly * sinf(TURN * (flutes * u + 2.5f * height));
    float roll = fmaxf(v - lip, 0) / (1 - lip) * 0.7f * TURN;
    return turned(u, radius - lip_radius * (1 - cosf(roll)), height + lip_radius * sinf(roll));
}

// A drum with a rounded edge: v runs up its side, around the edge and in across the top.
Point shape_plinth(float u, float v) {
    const float edge = 0.02f;
    float side = fminf(v / 0.4f, 1), top = fmaxf(v - 0.6f, 0) / 0.4f;
    float bend = fminf(fmaxf(v - 0.4f, 0) / 0.2f, 1) * TURN / 4;
    return turned(u, (1 - edge) * (1 - 0.999f * top) + edge * cosf(bend), side * (1 - edge) + edge * sinf(bend));
}

// A photographer's roll of paper: a floor that curves up into a wall.
Point shape_sweep(float u, float v) {
    const float width = 24, length = 20, floor = 10, radius = 2;
    float along = v * length - floor, bend = fminf(fmaxf(along / radius, 0), TURN / 4);
    float up = radius * (1 - cosf(bend)) + fmaxf(along - radius * TURN / 4, 0);
    return (Point){(u - 0.5f) * width, up, -fminf(along, 0) - radius * sinf(bend)};
}

// Faces -Z, as a light does.
Point shape_panel(float u, float v) { return (Point){0.5f - u, v - 0.5f, 0}; }

static void sample_vertex(Shape *shape, float u, float v, float *position, float *normal) {
    const float step = 1e-3f;
    Point point = shape(u, v);
    Point facing = unit(cross(shape(u + step, v) - shape(u - step, v), shape(u, v + step) - shape(u, v - step)));
    for (int i = 0; i < 3; i++) {
        position[i] = point[i];
        normal[i] = facing[i];
    }
}

firn_mesh_id shape_mesh(firn_scene *scene, Shape *shape, uint32_t columns, uint32_t rows, firn_material_id material,
                        firn_error *error) {
    uint32_t stride = columns + 1, count = stride * (rows + 1);
    float *positions = calloc(count, (3 + 3 + 2) * sizeof *positions);
    uint32_t *indices = calloc(count, 6 * sizeof *indices), *next = indices;
    firn_mesh_id mesh = {};
    if (positions && indices) {
        float *normals = positions + 3 * count, *uvs = normals + 3 * count;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t column = i % stride, row = i / stride, quad[] = {0, 1, stride + 1, 0, stride + 1, stride};
            uvs[2 * i] = (float)column / columns;
            uvs[2 * i + 1] = (float)row / rows;
            sample_vertex(shape, uvs[2 * i], uvs[2 * i + 1], &positions[3 * i], &normals[3 * i]);
            for (int corner = 0; corner < 6 && column < columns && row < rows; corner++) *next++ = i + quad[corner];
        }
        firn_primitive surface = {.vertex_count = count,
                                  .triangle_count = 2 * columns * rows,
                                  .positions = positions,
                                  .normals = normals,
                                  .uvs = {uvs},
                                  .indices = indices,
                                  .material = material};
        mesh = firn_scene_add_mesh(scene, &surface, 1, error);
    } else {
        firn_error_set(error, "out of memory");
    }
    free(positions);
    free(indices);
    return mesh;
}
