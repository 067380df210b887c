// Materials, shapes and lights for scenes with known answers. A call that fails, fails the test.
#pragma once

#include "scene/space.h"
#include "support/test.h"

static inline dvec3 xyz(double x, double y, double z) { return (dvec3){x, y, z}; }
static inline dvec3 grey(double value) { return (dvec3){value, value, value}; }
void floats_store(float out[static 3], dvec3 value);

// Lambertian.
firn_material matte(dvec3 albedo);
// Black, and shining from its front.
firn_material glowing(dvec3 radiance);
firn_material metal(float roughness);
firn_material thin_glass(float roughness);
firn_material solid_glass(float roughness);
// With one crisp texel for each four bytes.
firn_texture_use add_texture(firn_scene *scene, uint32_t width, uint32_t height, const uint8_t *rgba);

// It reaches from `center` as far as `right` and `up` both ways, and faces along right x up. Its texture stands
// upright.
typedef struct {
    dvec3 center, right, up;
} Quad;

// Squares that face +Z, +Y and -Y.
Quad wall(dvec3 center, double half_side);
Quad ground(dvec3 center, double half_side);
Quad ceiling(dvec3 center, double half_side);

// A mesh's arrays, with room for a ball. A test may change them.
enum { MOST_SHAPE_VERTICES = 256 };
typedef struct {
    float positions[MOST_SHAPE_VERTICES][3], normals[MOST_SHAPE_VERTICES][3], uvs[MOST_SHAPE_VERTICES][2];
    uint32_t indices[2 * MOST_SHAPE_VERTICES][3];
    uint32_t vertex_count, triangle_count;
} Shape;

Shape quad_shape(Quad quad);
// Facing outward. With `low` and `high` swapped, it faces inward.
Shape box_shape(dvec3 low, dvec3 high);
// Closed and smooth-shaded, with its corners on the sphere of radius 1.
Shape ball_shape(void);
// It points into the shape.
firn_primitive shape_primitive(firn_scene *scene, const Shape *shape, firn_material material);

// Scales, turns about the axis, whose length is the angle in radians, and moves.
firn_transform placed(dvec3 position, dvec3 turn, dvec3 scale);

firn_mesh_id add_mesh(firn_scene *scene, firn_primitive primitive);
void add_instance(firn_scene *scene, firn_mesh_id mesh, firn_transform transform);
void add_shape(firn_scene *scene, firn_material material, Shape shape, firn_transform transform);
void add_quad(firn_scene *scene, firn_material material, Quad quad);
void add_box(firn_scene *scene, firn_material material, dvec3 low, dvec3 high);
void add_sphere(firn_scene *scene, firn_material material, dvec3 center, double radius);

void add_light(firn_scene *scene, firn_light light);
void add_sun(firn_scene *scene, dvec3 toward, dvec3 lux);
void add_lamp(firn_scene *scene, dvec3 position, dvec3 candela);

// Writes an environment map of three floats a texel, and returns its path.
const char *environment_file(uint32_t width, uint32_t height, const float *rgb);
