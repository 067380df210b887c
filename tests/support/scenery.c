#include "support/scenery.h"

#include <string.h>

#include "formats/image/image.h"

void floats_store(float out[static 3], dvec3 value) {
    for (int i = 0; i < 3; i++) out[i] = (float)value[i];
}

firn_material matte(dvec3 albedo) {
    firn_material material = firn_material_default();
    floats_store(material.base_color, albedo);
    material.metallic = material.specular = 0;
    return material;
}

firn_material glowing(dvec3 radiance) {
    firn_material material = matte(grey(0));
    floats_store(material.emission, radiance);
    return material;
}

firn_material metal(float roughness) {
    firn_material material = firn_material_default();
    material.roughness = roughness;
    return material;
}

firn_material thin_glass(float roughness) {
    firn_material material = metal(roughness);
    material.metallic = 0;
    material.transmission = 1;
    return material;
}

firn_material solid_glass(float roughness) {
    firn_material material = thin_glass(roughness);
    material.volume = true;
    return material;
}

firn_texture_use add_texture(firn_scene *scene, uint32_t width, uint32_t height, const uint8_t *rgba) {
    firn_error error;
    firn_texture_id texture = firn_scene_add_texture(scene, width, height, rgba, &error);
    assert_ok(texture.id, error);
    return (firn_texture_use){texture, .nearest = true, .scale = {1, 1}};
}

Quad wall(dvec3 center, double half_side) { return (Quad){center, {half_side, 0, 0}, {0, half_side, 0}}; }
Quad ground(dvec3 center, double half_side) { return (Quad){center, {half_side, 0, 0}, {0, 0, -half_side}}; }
Quad ceiling(dvec3 center, double half_side) { return (Quad){center, {half_side, 0, 0}, {0, 0, half_side}}; }

static void push_vertex(Shape *shape, dvec3 position, dvec3 normal, float u, float v) {
    floats_store(shape->positions[shape->vertex_count], position);
    floats_store(shape->normals[shape->vertex_count], normal);
    memcpy(shape->uvs[shape->vertex_count++], (float[]){u, v}, sizeof *shape->uvs);
}

static void push_triangle(Shape *shape, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(shape->indices[shape->triangle_count++], (uint32_t[]){a, b, c}, sizeof *shape->indices);
}

static void push_quad(Shape *shape, Quad quad) {
    uint32_t first = shape->vertex_count;
    dvec3 normal = dvec3_normalize(dvec3_cross(quad.right, quad.up));
    push_vertex(shape, quad.center - quad.right - quad.up, normal, 0, 1);
    push_vertex(shape, quad.center + quad.right - quad.up, normal, 1, 1);
    push_vertex(shape, quad.center + quad.right + quad.up, normal, 1, 0);
    push_vertex(shape, quad.center - quad.right + quad.up, normal, 0, 0);
    push_triangle(shape, first, first + 1, first + 2);
    push_triangle(shape, first, first + 2, first + 3);
}

Shape quad_shape(Quad quad) {
    Shape shape = {};
    push_quad(&shape, quad);
    return shape;
}

Shape box_shape(dvec3 low, dvec3 high) {
    Shape shape = {};
    dvec3 center = (low + high) / 2, axes[3] = {};
    for (int i = 0; i < 3; i++) axes[i][i] = high[i] - center[i];
    for (int i = 0; i < 3; i++) {
        push_quad(&shape, (Quad){center + axes[i], axes[(i + 1) % 3], axes[(i + 2) % 3]});
        push_quad(&shape, (Quad){center - axes[i], axes[(i + 2) % 3], axes[(i + 1) % 3]});
    }
    return shape;
}

Shape ball_shape(void) {
    enum { ROWS = 8, COLUMNS = 12 };
    Shape shape = {};
    for (uint32_t row = 0; row <= ROWS; row++)
        for (uint32_t column = 0; column <= COLUMNS; column++) {
            // The seam's and the poles' copies of a corner have the same bits.
            dvec3 point = compass_direction(2 * M_PI * (column % COLUMNS) / COLUMNS, M_PI / 2 - M_PI * row / ROWS);
            if (row % ROWS == 0) point = xyz(0, point.y, 0);
            uint32_t here = shape.vertex_count, below = here + COLUMNS + 1;
            push_vertex(&shape, point, point, (float)column / COLUMNS, (float)row / ROWS);
            if (column < COLUMNS && row + 1 < ROWS) push_triangle(&shape, here, below, below + 1);
            if (column < COLUMNS && row % ROWS != 0) push_triangle(&shape, here, below + 1, here + 1);
        }
    return shape;
}

static firn_material_id add_material(firn_scene *scene, firn_material material) {
    firn_error error;
    firn_material_id added = firn_scene_add_material(scene, &material, &error);
    assert_ok(added.id, error);
    return added;
}

firn_primitive shape_primitive(firn_scene *scene, const Shape *shape, firn_material material) {
    return (firn_primitive){.vertex_count = shape->vertex_count,
                            .triangle_count = shape->triangle_count,
                            .positions = (const float *)shape->positions,
                            .normals = (const float *)shape->normals,
                            .uvs = {(const float *)shape->uvs},
                            .indices = (const uint32_t *)shape->indices,
                            .material = add_material(scene, material)};
}

firn_transform placed(dvec3 position, dvec3 turn, dvec3 scale) {
    double angle = dvec3_length(turn);
    dvec3 axis = angle > 0 ? turn / angle * sin(angle / 2) : turn;
    return transform_from_parts((double[]){position.x, position.y, position.z},
                                (double[]){axis.x, axis.y, axis.z, cos(angle / 2)},
                                (double[]){scale.x, scale.y, scale.z});
}

firn_mesh_id add_mesh(firn_scene *scene, firn_primitive primitive) {
    firn_error error;
    firn_mesh_id mesh = firn_scene_add_mesh(scene, &primitive, 1, &error);
    assert_ok(mesh.id, error);
    return mesh;
}

void add_instance(firn_scene *scene, firn_mesh_id mesh, firn_transform transform) {
    firn_error error;
    assert_ok(firn_scene_add_instance(scene, mesh, &transform, &error), error);
}

void add_shape(firn_scene *scene, firn_material material, Shape shape, firn_transform transform) {
    add_instance(scene, add_mesh(scene, shape_primitive(scene, &shape, material)), transform);
}

void add_quad(firn_scene *scene, firn_material material, Quad quad) {
    add_shape(scene, material, quad_shape(quad), firn_transform_identity());
}

void add_box(firn_scene *scene, firn_material material, dvec3 low, dvec3 high) {
    add_shape(scene, material, box_shape(low, high), firn_transform_identity());
}

void add_sphere(firn_scene *scene, firn_material material, dvec3 center, double radius) {
    firn_error error;
    firn_sphere sphere = {{center.x, center.y, center.z}, radius, add_material(scene, material)};
    assert_ok(firn_scene_add_sphere(scene, &sphere, &error), error);
}

void add_light(firn_scene *scene, firn_light light) {
    firn_error error;
    assert_ok(firn_scene_add_light(scene, &light, &error), error);
}

void add_sun(firn_scene *scene, dvec3 toward, dvec3 lux) {
    firn_light light = {.type = FIRN_LIGHT_DIRECTIONAL};
    dvec3_store(light.direction, -toward);
    floats_store(light.intensity, lux);
    add_light(scene, light);
}

void add_lamp(firn_scene *scene, dvec3 position, dvec3 candela) {
    firn_light light = {.type = FIRN_LIGHT_POINT, .direction = {0, -1, 0}};
    dvec3_store(light.position, position);
    floats_store(light.intensity, candela);
    add_light(scene, light);
}

const char *environment_file(uint32_t width, uint32_t height, const float *rgb) {
    firn_error error;
    const char *path = scratch_file("environment.pfm", nullptr, 0);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_ok(pfm_write(file, width, height, rgb, 3, &error), error);
    assert_int_equal(fclose(file), 0);
    return path;
}
