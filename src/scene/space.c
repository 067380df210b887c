#include "scene/space.h"

static firn_transform from_columns(dvec3 x, dvec3 y, dvec3 z, dvec3 origin) {
    firn_transform t;
    for (int row = 0; row < 3; row++) {
        t.rows[row][0] = x[row];
        t.rows[row][1] = y[row];
        t.rows[row][2] = z[row];
        t.rows[row][3] = origin[row];
    }
    return t;
}

firn_transform firn_transform_identity(void) { return (firn_transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}; }

firn_transform firn_transform_look_at(const double eye[3], const double target[3], const double up[3]) {
    dvec3 back = dvec3_normalize(dvec3_load(eye) - dvec3_load(target));
    dvec3 right = dvec3_cross(dvec3_normalize(dvec3_load(up)), back);
    if (dvec3_length(right) < 1e-9) // Looking along `up`. From above, -Z is then at the top, as on a map.
        right = dvec3_cross(fabs(back.z) < 0.9 ? (dvec3){0, 0, back.y < 0 ? 1 : -1} : (dvec3){0, 1, 0}, back);
    right = dvec3_normalize(right);
    return from_columns(right, dvec3_cross(back, right), back, dvec3_load(eye));
}

firn_transform transform_compose(const firn_transform *second, const firn_transform *first) {
    dvec3 axes[3];
    for (int i = 0; i < 3; i++) axes[i] = transform_vector(second, transform_column(first, i));
    return from_columns(axes[0], axes[1], axes[2], transform_point(second, transform_column(first, 3)));
}

firn_transform transform_from_parts(const double translation[static 3], const double rotation[static 4],
                                    const double scale[static 3]) {
    dvec3 q = dvec3_load(rotation), axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double w = rotation[3], norm = dvec3_dot(q, q) + w * w;
    for (int i = 0; i < 3; i++) {
        if (norm > 0) axes[i] += dvec3_cross(q, dvec3_cross(q, axes[i]) + w * axes[i]) * (2 / norm);
        axes[i] *= scale[i];
    }
    return from_columns(axes[0], axes[1], axes[2], dvec3_load(translation));
}

double transform_determinant(const firn_transform *t) {
    return dvec3_dot(transform_column(t, 0), dvec3_cross(transform_column(t, 1), transform_column(t, 2)));
}

firn_transform transform_inverse(const firn_transform *t) {
    double determinant = transform_determinant(t);
    firn_transform inverse;
    for (int i = 0; i < 3; i++) {
        dvec3 row = dvec3_cross(transform_column(t, (i + 1) % 3), transform_column(t, (i + 2) % 3)) / determinant;
        dvec3_store(inverse.rows[i], row);
        inverse.rows[i][3] = -dvec3_dot(row, transform_column(t, 3));
    }
    return inverse;
}

bool transform_is_finite(const firn_transform *t) {
    for (int i = 0; i < 12; i++)
        if (!isfinite((float)t->rows[i / 4][i % 4])) return false;
    return true;
}

bool transform_equals(const firn_transform *a, const firn_transform *b) {
    for (int i = 0; i < 12; i++)
        if (a->rows[i / 4][i % 4] != b->rows[i / 4][i % 4]) return false;
    return true;
}

void bounds_add_placed(Bounds *bounds, const Bounds *box, const firn_transform *transform) {
    if (bounds_is_empty(box)) return;
    for (int corner = 0; corner < 8; corner++)
        bounds_add(bounds, transform_point(transform, bounds_corner(box, corner)));
}

bool transform_can_be_undone(const firn_transform *transform) {
    double longest = 0;
    for (int i = 0; i < 3; i++) longest = fmax(longest, dvec3_length(transform_column(transform, i)));
    return longest > 1e-12 && longest < 1e12 && fabs(transform_determinant(transform)) > 1e-12 * pow(longest, 3);
}

bool transform_is_point(const firn_transform *transform) {
    for (int i = 0; i < 3; i++)
        if (dvec3_length(transform_column(transform, i)) > 0) return false;
    return true;
}
