// A set of models may come from a file, so nothing in it is trusted before this.
#include "base/error.h"
#include "voxel/models.h"

static const float LARGEST = 1e9f;

static bool is_within(uint64_t first, uint64_t count, size_t total) { return first + count <= total; }
static bool is_between(float value, float least, float most) { return value >= least && value <= most; }

static bool are_between(const float *values, size_t count, float least, float most) {
    for (size_t i = 0; i < count; i++)
        if (!is_between(values[i], least, most)) return false;
    return true;
}

static bool is_tame(vec4 v) { return are_between((float[]){v.x, v.y, v.z, v.w}, 4, -LARGEST, LARGEST); }
static bool is_plane(vec4 plane) { return fabsf(length(plane.xyz) - 1) < 1e-4f && fabsf(plane.w) < 100; }

static bool is_image(const ModelSet *set, ModelImage image) {
    uint64_t texels = (uint64_t)image_width(image) * image_height(image);
    return texels > 0 && is_within(image.first_texel, texels, set->texels.count);
}

static bool is_valid_models(const ModelSet *set, const VoxelModel *model) {
    return is_within(model->first_box, model->box_count, set->boxes.count) &&
           is_within(model->first_glow, model->glow_count, set->glows.count) && is_between(model->odds, 0, 1) &&
           (model->odds == 1 || model + 1 < set->models.at + set->models.count) && is_between(model->level, 0, 1) &&
           is_between(model->power, 0, LARGEST) &&
           (!model->cube ||
            (model->box_count > 0 && (set->boxes.at[model->first_box].high.w & ALL_SIDES) == ALL_SIDES));
}

static bool is_valid_boxes(const ModelSet *set, const ModelBox *box) {
    return is_within(box->low.w, bitCount(box->high.w & ALL_SIDES), set->faces.count) &&
           box->high.w >> BOX_TURN_SHIFT < set->turns.count && is_tame(vec4(uintBitsToFloat(box->low.xyz), 0)) &&
           is_tame(vec4(uintBitsToFloat(box->high.xyz), 0));
}

static bool is_valid_turns(const ModelSet *, const Affine *turn) {
    return is_tame(turn->x) && is_tame(turn->y) && is_tame(turn->z);
}

static bool is_valid_faces(const ModelSet *set, const ModelFace *face) {
    return is_plane(face->plane) && is_tame(face->u) && is_tame(face->v) && is_image(set, face->image) &&
           (face->kind >> 4 & 15) <= TINT_COUNT && face->kind >> 8 < set->skins.count &&
           face->model < set->models.count;
}

static bool is_valid_glows(const ModelSet *set, const ModelGlow *glow) {
    return is_plane(glow->plane) && is_tame(glow->middle) && is_tame(glow->along) && is_tame(glow->across) &&
           is_tame(vec4(glow->power, glow->area, 0, 0)) && glow->power > 0 && glow->area > 0 &&
           glow->face < set->faces.count;
}

static bool is_valid_tints(const ModelSet *, const vec4 *tint) {
    return are_between((float[]){tint->x, tint->y, tint->z}, 3, 0, 1) && is_between(tint->w, 1e-6f, 1);
}

static bool is_valid_skins(const ModelSet *set, const Skin *skin) {
    bool valid = are_between(skin->color, 3, 0, 1) && are_between(skin->emission, 3, 0, LARGEST) &&
                 are_between((float[]){skin->roughness, skin->metallic, skin->transmission}, 3, 0, 1) &&
                 is_between(skin->ior, 1, 1000);
    for (int i = 0; i < SKIN_MAPS; i++) valid = valid && (skin->maps[i].size == 0 || is_image(set, skin->maps[i]));
    return valid;
}

static bool is_valid_of_voxel(const ModelSet *set, const uint *model) { return *model < set->models.count; }

bool model_set_check(const ModelSet *set, firn_error *error) {
    if (set->faces.count > MOST_MODEL_FACES || set->texels.count > MOST_MODEL_TEXELS || set->skins.count > MOST_SKINS ||
        set->turns.count > MOST_MODEL_TURNS || set->tints.count != MOST_BIOMES * TINT_COUNT)
        return error_set(error, "the blocks' models are too large");
#define CHECK(name)                                                                                                    \
    for (size_t i = 0; i < set->name.count; i++)                                                                       \
        if (!is_valid_##name(set, &set->name.at[i]))                                                                   \
    return error_set(error, "entry %zu of the " #name " is not valid", i)
    CHECK(of_voxel);
    CHECK(models);
    CHECK(boxes);
    CHECK(turns);
    CHECK(faces);
    CHECK(glows);
    CHECK(tints);
    CHECK(skins);
#undef CHECK
    return true;
}
