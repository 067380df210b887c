// The watertight ray-triangle test (Woop, Benthin and Wald 2013). Each corner is projected along the ray by itself, and
// an edge's sign comes from its two ends alone, so two triangles always agree about the edge between them.
#ifndef KERNEL_TRIANGLE_H
#define KERNEL_TRIANGLE_H

#include "kernel/algebra.h"

// The paper's permutation and shear as two rows of a matrix: a GPU multiplies faster than it selects.
STRUCT(Shear) {
    vec3 x;
    vec3 y;
};

// `inverse` is 1 / direction. The pair keeps its handedness, so the sign of an area tells front from back.
KERNEL Shear shear_for(vec3 direction, vec3 inverse) {
    vec3 size = abs(direction);
    Shear shear = {vec3(1.0f, 0.0f, -direction.x * inverse.z), vec3(0.0f, 1.0f, -direction.y * inverse.z)};
    float along = direction.z;
    if (size.x > size.y && size.x > size.z) {
        shear.x = vec3(-direction.y * inverse.x, 1.0f, 0.0f);
        shear.y = vec3(-direction.z * inverse.x, 0.0f, 1.0f);
        along = direction.x;
    } else if (size.y > size.z) {
        shear.x = vec3(0.0f, -direction.z * inverse.y, 1.0f);
        shear.y = vec3(1.0f, -direction.x * inverse.y, 0.0f);
        along = direction.y;
    }
    if (along < 0.0f) shear.y = -shear.y;
    return shear;
}

KERNEL vec2 sheared(Shear shear, vec3 p) {
    precise vec2 flat_point = vec2(fma(shear.x.x, p.x, fma(shear.x.y, p.y, shear.x.z * p.z)),
                                   fma(shear.y.x, p.x, fma(shear.y.y, p.y, shear.y.z * p.z)));
    return flat_point;
}

// The unnormalised weights of the corners, which are relative to the ray's origin. The ray's line meets the triangle
// if none has a sign opposite to another's. They are positive from the front.
KERNEL vec3 triangle_weights(Shear shear, vec3 a, vec3 b, vec3 c) {
    vec2 p = sheared(shear, a);
    vec2 q = sheared(shear, b);
    vec2 r = sheared(shear, c);
    precise vec3 weights = vec3(r.x * q.y - r.y * q.x, p.x * r.y - p.y * r.x, q.x * p.y - q.y * p.x);
    return weights;
}

#endif
