// A model's elements as boxes and faces in a cell. Lengths are in blocks here, and sixteenths in the JSON.
#include "base/error.h"
#include "formats/minecraft/biomes.h"
#include "formats/minecraft/looks/compiler.h"

enum { SIDES = 6 };
static const char *const SIDE_NAMES[SIDES] = {"west", "east", "down", "up", "north", "south"};

// The ways that u and v grow on each side, where a face gives no uv.
static const dvec3 U_AXES[SIDES] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {1, 0, 0}};
static const dvec3 V_AXES[SIDES] = {{0, -1, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 1}, {0, -1, 0}, {0, -1, 0}};

typedef double dvec2 __attribute__((ext_vector_type(2)));

typedef struct {
    const json_t *json;
    dvec3 from, to;
    firn_transform placing;         // The choice's rotation.
    firn_transform to_cell, to_own; // With the element's own.
    bool upright;                   // Its sides stay parallel to the cell's.
    bool locked;
} Element;

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}
static double sixteenths(const json_t *array, size_t index) {
    return json_number_value(json_array_get(array, index)) / 16;
}
static inline dvec3 point_of(const json_t *array) {
    return (dvec3){sixteenths(array, 0), sixteenths(array, 1), sixteenths(array, 2)};
}
static inline vec3 narrow(dvec3 v) { return __builtin_convertvector(v, vec3); }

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

static void element_of(const json_t *json, const json_t *choice, Element *element) {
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

// A box as it is traced: in the cell's space if its element is upright, and otherwise in the element's.
typedef struct {
    dvec3 low, high;
    int sources[SIDES]; // For each side, the element's side whose face it shows, or -1.
} Solid;

static inline dvec3 solid_to_cell(const Element *element, dvec3 point) {
    return element->upright ? point : transform_point(&element->to_cell, point);
}

// False for a side without area.
static bool lay_out(const Element *element, const Solid *solid, int side, const json_t *json, ModelFace *face,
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

// The game's code, not the model, says what a tinted face is tinted by. Returns the tint as ModelFace has it, and its
// colour in the plains.
static uint32_t block_tint(const Block *block, vec3 *color) {
    static const char *const NAMES[] = {"grass", "foliage", "dry_foliage"};
    const char *name = json_string_value(json_object_get(block->shape, "tint"));
    if (!block->facts.name) name = strstr(block->name, "leaves") ? "foliage" : "grass";
    uint32_t tint = 0;
    while (name && tint < COUNT_OF(NAMES) && strcmp(name, NAMES[tint]) != 0) tint++;
    if (name) *color = tint < COUNT_OF(NAMES) ? plains_tint(tint) : color_from_hex(name);
    return name && tint < COUNT_OF(NAMES) ? tint + 1 : 0;
}

// False if it shows nothing.
static bool find_holes(const ModelSet *set, const Draft *draft, ModelFace *face) {
    TexelBox box = draft_texels(draft, face->image);
    bool shows = false;
    for (int y = box.low.y; y < box.end.y && !(shows && has(face->kind, FACE_CUT)); y++)
        for (int x = box.low.x; x < box.end.x; x++) {
            bool present = texel_at(set, face->image, x, y) >= 0x80000000u;
            shows |= present;
            face->kind |= present ? 0 : FACE_CUT;
        }
    return shows;
}

static bool add_face(Compiler *compiler, const Chain *chain, const Element *element, const Solid *solid, int side,
                     ModelBox *box) {
    const json_t *json = json_object_get(json_object_get(element->json, "faces"), SIDE_NAMES[solid->sources[side]]);
    ModelFace face;
    Draft draft;
    if (!json_is_object(json) || !lay_out(element, solid, side, json, &face, &draft)) return true;
    const json_t *tint_index = json_object_get(json, "tintindex");
    vec3 tint_color = 1;
    uint32_t tint = json_is_number(tint_index) && json_number_value(tint_index) >= 0
                        ? block_tint(&compiler->block, &tint_color)
                        : 0;
    if (tint == 0) draft.color = tint_color;
    if (!find_picture(compiler, chain, json_string_value(json_object_get(json, "texture")), tint_color, &draft.picture))
        return false;
    const Picture *picture = &compiler->pictures.at[draft.picture];
    face.image = picture->color;
    face.model = compiler->block.model;
    face.kind = tint << 4;
    if (picture->has_holes && !find_holes(compiler->set, &draft, &face)) return true;
    if (picture->maps[SKIN_TRANSMISSION].size != 0)
        face.kind |= FACE_CLEAR | (json_object_get(json, "cullface") ? FACE_JOINS : 0);

    box->high.w |= (has(face.kind, FACE_CUT | FACE_CLEAR) ? 1u | 1u << BOX_PASSABLE_SHIFT : 1u) << side;
    draft.face = (uint32_t)compiler->set->faces.count;
    if (draft.face == MOST_MODEL_FACES)
        return error_set(compiler->error, "the blocks' models have over %d faces", MOST_MODEL_FACES);
    return list_push(&compiler->set->faces, compiler->error, face) &&
           list_push(&compiler->drafts, compiler->error, draft);
}

// Moves an upright solid into the cell, and cuts it to that. False if nothing is left.
static bool stand_in_cell(const Element *element, Solid *solid) {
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

static vec4 row_of(const firn_transform *transform, int row) {
    return vec4(narrow(dvec3_load(transform->rows[row])), (float)transform->rows[row][3]);
}

static bool add_solid(Compiler *compiler, const Chain *chain, const Element *element, Solid *solid) {
    ModelSet *set = compiler->set;
    if (element->upright && !stand_in_cell(element, solid)) return true;
    ModelBox box = {};
    box.low.xyz = floatBitsToUint(narrow(solid->low));
    box.high.xyz = floatBitsToUint(narrow(solid->high));
    box.low.w = (uint32_t)set->faces.count;
    for (int side = 0; side < SIDES; side++)
        if (solid->sources[side] >= 0 && !add_face(compiler, chain, element, solid, side, &box)) return false;
    if (box.high.w == 0) return true;
    if (!element->upright) {
        box.high.w |= (uint32_t)set->turns.count << BOX_TURN_SHIFT;
        const firn_transform *back = &element->to_own;
        if (!list_push(&set->turns, compiler->error, (Affine){row_of(back, 0), row_of(back, 1), row_of(back, 2)}))
            return false;
    }
    return list_push(&set->boxes, compiler->error, box);
}

// Where an element's corners are swapped, its faces look inward, so each becomes a flat box of its own.
static bool add_element(Compiler *compiler, const Chain *chain, const Element *element) {
    Solid whole = {__builtin_elementwise_min(element->from, element->to),
                   __builtin_elementwise_max(element->from, element->to),
                   {0, 1, 2, 3, 4, 5}};
    bool swapped[3] = {element->from.x > element->to.x, element->from.y > element->to.y,
                       element->from.z > element->to.z};
    if (!swapped[0] && !swapped[1] && !swapped[2]) return add_solid(compiler, chain, element, &whole);
    for (int side = 0; side < SIDES; side++) {
        int axis = side / 2;
        Solid flat = {whole.low, whole.high, {-1, -1, -1, -1, -1, -1}};
        flat.low[axis] = flat.high[axis] = side % 2 ? element->to[axis] : element->from[axis];
        flat.sources[side ^ (swapped[(axis + 1) % 3] != swapped[(axis + 2) % 3])] = side;
        if (!add_solid(compiler, chain, element, &flat)) return false;
    }
    return true;
}

bool add_elements(Compiler *compiler, const Chain *chain) {
    for (size_t i = 0; i < json_array_size(chain->elements); i++) {
        Element element;
        element_of(json_array_get(chain->elements, i), chain->choice, &element);
        if (!add_element(compiler, chain, &element)) return false;
    }
    return true;
}
