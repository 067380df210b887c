// Points, boxes and transforms in double precision, as the host keeps them.
#pragma once

#include <math.h>

#include "firn.h"

typedef double dvec3 __attribute__((ext_vector_type(3)));

// Vectors of three doubles go only between inline functions: how they are passed depends on the instruction set.
static inline dvec3 dvec3_load(const double v[static 3]) { return (dvec3){v[0], v[1], v[2]}; }
static inline dvec3 dvec3_widen(const float v[static 3]) { return (dvec3){(double)v[0], (double)v[1], (double)v[2]}; }
static inline double dvec3_dot(dvec3 a, dvec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline dvec3 dvec3_cross(dvec3 a, dvec3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
static inline double dvec3_length(dvec3 v) { return sqrt(dvec3_dot(v, v)); }
static inline dvec3 dvec3_normalize(dvec3 v) { return v / dvec3_length(v); }

static inline void dvec3_store(double out[static 3], dvec3 v) {
    for (int i = 0; i < 3; i++) out[i] = v[i];
}

static inline double to_radians(double degrees) { return degrees * (M_PI / 180); }

// Radians. Azimuth 0 is +Z and a quarter turn is +X; elevation is above the horizon.
static inline dvec3 compass_direction(double azimuth, double elevation) {
    return (dvec3){sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation)};
}
static inline double compass_azimuth(dvec3 v) { return atan2(v.x, v.z); }
static inline double compass_elevation(dvec3 v) { return atan2(v.y, hypot(v.x, v.z)); }

static inline dvec3 transform_column(const firn_transform *t, int column) {
    return (dvec3){t->rows[0][column], t->rows[1][column], t->rows[2][column]};
}

static inline dvec3 transform_vector(const firn_transform *t, dvec3 v) {
    return transform_column(t, 0) * v.x + transform_column(t, 1) * v.y + transform_column(t, 2) * v.z;
}

static inline dvec3 transform_point(const firn_transform *t, dvec3 p) {
    return transform_vector(t, p) + transform_column(t, 3);
}

// The map that applies `second` after `first`.
firn_transform transform_compose(const firn_transform *second, const firn_transform *first);
// Scales, then rotates by the quaternion (x, y, z, w), then translates.
firn_transform transform_from_parts(const double translation[static 3], const double rotation[static 4],
                                    const double scale[static 3]);
double transform_determinant(const firn_transform *t);
// Not finite where the determinant is zero.
firn_transform transform_inverse(const firn_transform *t);
// A ray cannot be moved into a space that is flat, or nearly so.
bool transform_can_be_undone(const firn_transform *transform);
// Animators hide things by scaling them to nothing.
bool transform_is_point(const firn_transform *transform);
bool transform_is_finite(const firn_transform *t);
bool transform_equals(const firn_transform *a, const firn_transform *b);

typedef struct {
    double min[3], max[3];
} Bounds;

static inline Bounds bounds_empty(void) {
    return (Bounds){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

static inline bool bounds_is_empty(const Bounds *bounds) { return bounds->min[0] > bounds->max[0]; }

static inline void bounds_add(Bounds *bounds, dvec3 point) {
    for (int i = 0; i < 3; i++) {
        if (point[i] < bounds->min[i]) bounds->min[i] = point[i];
        if (point[i] > bounds->max[i]) bounds->max[i] = point[i];
    }
}

static inline dvec3 bounds_center(const Bounds *box) { return (dvec3_load(box->min) + dvec3_load(box->max)) / 2; }
static inline double bounds_radius(const Bounds *box) {
    return dvec3_length(dvec3_load(box->max) - bounds_center(box));
}

// Bits 0 to 2 of `corner` choose the high side in x, y and z.
static inline dvec3 bounds_corner(const Bounds *box, int corner) {
    dvec3 point;
    for (int i = 0; i < 3; i++) point[i] = corner >> i & 1 ? box->max[i] : box->min[i];
    return point;
}

// Grows `bounds` to hold `box` as `transform` places it.
void bounds_add_placed(Bounds *bounds, const Bounds *box, const firn_transform *transform);
