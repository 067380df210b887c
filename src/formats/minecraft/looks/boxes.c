// A model's elements as boxes and faces in a cell.
#include "base/error.h"
#include "formats/minecraft/biomes.h"
#include "formats/minecraft/looks/element.h"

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
            bool present = texel_shows(texel_at(set, face->image, x, y));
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
    if (!json_is_object(json) || !solid_lay_out(element, solid, side, json, &face, &draft)) return true;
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

static vec4 row_of(const firn_transform *transform, int row) {
    return vec4(narrow(dvec3_load(transform->rows[row])), (float)transform->rows[row][3]);
}

static bool add_solid(Compiler *compiler, const Chain *chain, const Element *element, Solid *solid) {
    ModelSet *set = compiler->set;
    if (element->upright && !solid_stand_in_cell(element, solid)) return true;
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
        element_read(json_array_get(chain->elements, i), chain->choice, &element);
        if (!add_element(compiler, chain, &element)) return false;
    }
    return true;
}
