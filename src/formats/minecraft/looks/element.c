#include "formats/minecraft/looks/element.h"

// The ways that u and v grow on each side, where a face gives no uv.
static const dvec3 U_AXES[SIDES] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {1, 0, 0}};
static const dvec3 V_AXES[SIDES] = {{0, -1, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 1}, {0, -1, 0}, {0, -1, 0}};

typedef double dvec2 __attribute__((ext_vector_type(2)));

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}
static double sixteenths(const json_t *array, size_t index) {
    return json_number_value(json_array_get(array, index)) / 16;
}
static inline dvec3 point_of(const json_t *array) {
    return (dvec3){sixteenths(array, 0), sixteenths(array, 1), sixteenths(array, 2)};
}

static inline dvec3 side_normal(int side) {
    dvec3 normal = {};
    normal[side / 2] = side % 2 ? 1 : -1;
    return normal;
}

static inline dvec2 default_uv(int side, dvec3 point) {
    return 0.5 + (dvec2){dvec3_dot(U_AXES[side], point - 0.5), dvec3_dot(V_AXES[side], point - 0.5)};
}

// Turns right-handedly about an axis through `origin`, after `before`. Quarter turns are exact.
static inline firn_transform turned(const firn_transform *before, int axis, double degrees, dvec3 origin,
                                    bool rescale) {
    double cosine = cos(to_radians(degrees)), sine = sin(to_radians(degrees));
    if (fmod(degrees, 90) == 0) cosine = round(cosine), sine = round(sine);
    double scale = rescale ? 1 / fmax(fabs(cosine), fabs(sine)) : 1;
    int a = (axis + 1) % 3, b = (axis + 2) % 3;
    firn_transform turn = firn_transform_identity();
    turn.rows[a][a] = turn.rows[b][b] = scale * cosine;
    turn.rows[a][b] = -scale * sine;
    turn.rows[b][a] = scale * sine;
    dvec3 shift = origin - transform_vector(&turn, origin);
    for (int i = 0; i < 3; i++) turn.rows[i][3] = shift[i];
    return transform_compose(&turn, before);
}

void element_read(const json_t *json, const json_t *choice, Element *element) {
    *element =
        (Element){json, point_of(json_object_get(json, "from")), point_of(json_object_get(json, "to")),
                  .placing = firn_transform_identity(), .locked = json_is_true(json_object_get(choice, "uvlock"))};
    const json_t *rotation = json_object_get(json, "rotation"), *pivot = json_object_get(rotation, "origin");
    const char *named = json_string_value(json_object_get(rotation, "axis"));
    firn_transform own = firn_transform_identity();
    for (int axis = 0; axis < 3; axis++) {
        const char name[] = {(char)('x' + axis), 0};
        double degrees =
            named ? strcmp(named, name) == 0 ? number_in(rotation, "angle") : 0 : number_in(rotation, name);
        own = turned(&own, axis, degrees, pivot ? point_of(pivot) : 0.5,
                     json_is_true(json_object_get(rotation, "rescale")));
        element->placing = turned(&element->placing, axis, -fmod(number_in(choice, name), 360), 0.5, false);
    }
    element->to_cell = transform_compose(&element->placing, &own);
    element->to_own = transform_inverse(&element->to_cell);
    element->upright = true;
    for (int i = 0; i < 9; i++)
        element->upright &= element->to_cell.rows[i / 3][i % 3] == round(element->to_cell.rows[i / 3][i % 3]);
}

// The texture's coordinates at a point of the cell.
static inline dvec2 uv_at(const Element *element, int side, const json_t *face, dvec3 point) {
    dvec3 grows = U_AXES[side] + V_AXES[side], first = element->from, last = element->to;
    for (int i = 0; i < 3; i++)
        if (grows[i] < 0) first[i] = element->to[i], last[i] = element->from[i];
    dvec2 start = default_uv(side, first), end = default_uv(side, last);
    dvec2 place = (default_uv(side, transform_point(&element->to_own, point)) - start) / (end - start);
    for (long quarters = lround(number_in(face, "rotation") / 90) & 3; quarters > 0; quarters--)
        place = (dvec2){place.y, 1 - place.x};
    const json_t *given = json_object_get(face, "uv");
    if (json_is_array(given)) {
        start = (dvec2){sixteenths(given, 0), sixteenths(given, 1)};
        end = (dvec2){sixteenths(given, 2), sixteenths(given, 3)};
    }
    dvec2 uv = start + place * (end - start);
    if (!element->locked) return uv;
    // The texture is turned back by as much as the choice turned this side of the cell.
    dvec3 on_side = 0.5 + U_AXES[side] * (uv.x - 0.5) + V_AXES[side] * (uv.y - 0.5);
    return default_uv((int)nearest_side(narrow(transform_vector(&element->placing, side_normal(side)))),
                      transform_point(&element->placing, on_side));
}

static inline dvec3 solid_to_cell(const Element *element, dvec3 point) {
    return element->upright ? point : transform_point(&element->to_cell, point);
}

bool solid_lay_out(const Element *element, const Solid *solid, int side, const json_t *json, ModelFace *face,
                   Draft *draft) {
    int axis = side / 2, a = (axis + 1) % 3, b = (axis + 2) % 3, source = solid->sources[side];
    dvec3 corner = solid->low, ends[2];
    if (side % 2) corner[axis] = solid->high[axis];
    ends[0] = ends[1] = corner;
    ends[0][a] = solid->high[a];
    ends[1][b] = solid->high[b];
    corner = solid_to_cell(element, corner);
    dvec3 along = solid_to_cell(element, ends[0]) - corner, across = solid_to_cell(element, ends[1]) - corner;
    if (!(dvec3_length(dvec3_cross(along, across)) > 1e-9)) return false;
    dvec3 normal =
        element->upright ? side_normal(side) : dvec3_normalize(dvec3_cross(along, across)) * (side % 2 ? 1 : -1);

    dvec2 zero = uv_at(element, source, json, 0), uv = uv_at(element, source, json, corner);
    *face = (ModelFace){.plane = vec4(narrow(normal), (float)dvec3_dot(normal, corner))};
    for (int i = 0; i < 4; i++) {
        dvec2 slope = i < 3 ? uv_at(element, source, json, side_normal(2 * i + 1)) - zero : zero;
        face->u[i] = (float)slope.x;
        face->v[i] = (float)slope.y;
    }
    dvec2 by_along = uv_at(element, source, json, corner + along) - uv,
          by_across = uv_at(element, source, json, corner + across) - uv;
    bool swapped = fabs(by_along.y) + fabs(by_across.x) > fabs(by_along.x) + fabs(by_across.y);
    *draft = (Draft){.corner = narrow(corner),
                     .along = narrow(swapped ? across : along),
                     .across = narrow(swapped ? along : across),
                     .uv = __builtin_convertvector(uv, vec2),
                     .uv_span = __builtin_convertvector(by_along + by_across, vec2),
                     .color = 1,
                     .light = (float)fmin(number_in(element->json, "light_emission"), BRIGHTEST_LEVEL),
                     .outermost = element->upright && corner[axis] == side % 2};
    return true;
}

bool solid_stand_in_cell(const Element *element, Solid *solid) {
    Solid own = *solid;
    dvec3 a = transform_point(&element->to_cell, own.low), b = transform_point(&element->to_cell, own.high);
    for (int side = 0; side < SIDES; side++)
        solid->sources[nearest_side(narrow(transform_vector(&element->to_cell, side_normal(side))))] =
            own.sources[side];
    for (int i = 0; i < 3; i++) {
        solid->low[i] = fmax(fmin(a[i], b[i]), 0);
        solid->high[i] = fmin(fmax(a[i], b[i]), 1);
        if (solid->low[i] > solid->high[i] || (solid->low[i] == solid->high[i] && a[i] != b[i])) return false;
    }
    return true;
}
