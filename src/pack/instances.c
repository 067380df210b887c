// Where things stand.
#include "base/error.h"
#include "pack/steps.h"

Affine affine_from(const firn_transform *transform) {
    vec4 rows[3];
    for (int i = 0; i < 12; i++) rows[i / 4][i % 4] = (float)transform->rows[i / 4][i % 4];
    return (Affine){rows[0], rows[1], rows[2]};
}

firn_transform packed_relative(const Packed *packed, const firn_transform *transform) {
    firn_transform relative = *transform;
    for (int i = 0; i < 3; i++) relative.rows[i][3] -= packed->origin[i];
    return relative;
}

void instance_move(Instance *instance, const firn_transform *relative) {
    firn_transform inverse = transform_inverse(relative);
    instance->to_world = affine_from(relative);
    instance->to_object = affine_from(&inverse);
    instance->handedness = transform_determinant(relative) < 0 ? -1.0f : 1.0f;
}

bool pack_instance(Packed *packed, uint32_t shape, uint32_t index, size_t object, const firn_transform *relative,
                   firn_error *error) {
    if (packed->instances.count >= MOST_INSTANCES)
        return error_set(error, "the scene has more than %d instances, which is firn's limit", MOST_INSTANCES);
    Instance instance = {.shape = shape, .index = index, .first_emitter = NONE};
    instance_move(&instance, relative);
    if (shape != SHAPE_MESH && packed->shapes.count++ == 0) packed->shapes.first = (uint32_t)packed->instances.count;
    return list_push(&packed->instance_objects, error, (uint32_t)object) &&
           list_push(&packed->instances, error, instance);
}

bool pack_spheres(Packed *packed, const firn_scene *scene, firn_error *error) {
    for (size_t i = 0; i < scene->spheres.count; i++) {
        const firn_sphere *sphere = &scene->spheres.at[i];
        firn_transform place = {};
        for (int axis = 0; axis < 3; axis++) {
            place.rows[axis][axis] = sphere->radius;
            place.rows[axis][3] = sphere->center[axis] - packed->origin[axis];
        }
        if (!pack_instance(packed, SHAPE_SPHERE, sphere->material.id - 1, scene->instances.count + i + 1, &place,
                           error))
            return false;
    }
    return true;
}

// A ray can hit a volume on its very edge, as it leaves water, so the box has a margin.
Box packed_shape_box(const Packed *packed, uint32_t instance) {
    const Instance *shape = &packed->instances.at[instance];
    if (shape->shape == SHAPE_SPHERE) return (Box){vec3(-1.0f), vec3(1.0f)};
    vec3 low = packed->volume_boxes.at[shape->index].low, high = packed->volume_boxes.at[shape->index].high;
    vec3 margin = 0.01f + 1e-6f * max(abs(low), abs(high));
    return (Box){low - margin, high + margin};
}
