// Axis-aligned boxes in single precision.
#pragma once

#include "kernel/algebra.h"

typedef struct {
    vec3 low, high;
} Box;

static inline vec3 vec3_load(const float v[static 3]) { return vec3(v[0], v[1], v[2]); }

static inline Box box_empty(void) { return (Box){vec3(FAR), vec3(-FAR)}; }
static inline Box box_join(Box a, Box b) { return (Box){min(a.low, b.low), max(a.high, b.high)}; }
static inline Box box_with(Box box, vec3 point) { return box_join(box, (Box){point, point}); }
static inline vec3 box_center(Box box) { return 0.5f * (box.low + box.high); }
static inline vec3 box_size(Box box) { return box.high - box.low; }

// The box around a moved box, with room for the rounding of a ray that is moved the other way.
static inline Box box_moved(Box box, Affine map) {
    Affine unsigned_map = {abs(map.x), abs(map.y), abs(map.z)};
    vec3 center = affine_point(map, box_center(box));
    vec3 reach = affine_vector(unsigned_map, 0.5f * box_size(box));
    reach += 1e-6f * affine_point(unsigned_map, max(abs(box.low), abs(box.high)));
    return (Box){center - reach, center + reach};
}
