#include "voxel/models.h"

#include <string.h>

#include "voxel/store.h"

// The alternatives of a model end with the first whose odds are 1.
#define EACH_ALTERNATIVE(model, set, first)                                                                            \
    for (const VoxelModel *model = &(set)->models.at[first]; model; model = model->odds < 1 ? model + 1 : nullptr)

ModelSet *model_set_create(firn_error *error) {
    ModelSet *set;
    if (!ALLOCATE(set, 1, error)) return nullptr;
    set->of_voxel.count = set->of_voxel.capacity = MOST_VOXEL_MATERIALS + 1;
    if (ALLOCATE(set->of_voxel.at, set->of_voxel.count, error)) return set;
    free(set);
    return nullptr;
}

void model_set_free(ModelSet *set) {
    if (!set) return;
#define FREE(Element, name) free(set->name.at);
    MODEL_ARRAYS(FREE)
#undef FREE
    free(set->skins.at);
    free(set);
}

static bool index_biomes(ModelSet *set, firn_error *error) {
    uint32_t size = 4u << findMSB((uint32_t)set->biome_tiles.count | 1);
    if (!list_reserve(&set->biome_slots, size, error)) return false;
    set->biome_slots.count = size;
    set->view.biome_slot_mask = size - 1;
    memset(set->biome_slots.at, 0xff, size * sizeof(uint));
    for (uint32_t i = 0; i < set->biome_tiles.count; i++) {
        uint32_t slot = biome_hash(set->biome_tiles.at[i].place);
        while (set->biome_slots.at[slot % size] != NONE) slot++;
        set->biome_slots.at[slot % size] = i;
    }
    return true;
}

static uint32_t medium_with_model(const ModelSet *set, uint32_t first, uint32_t own) {
    if (first == 0) return own;
    if (model_is_cube(set, first)) return VOXEL_OPAQUE;
    return VOXEL_SHAPED + (set->models.at[first].level > 0 ? own % VOXEL_OPAQUE : VOXEL_CLEAR);
}

bool store_set_models(VoxelStore *store, ModelSet *set, firn_error *error) {
    if (!model_set_check(set, error) || !index_biomes(set, error)) {
        model_set_free(set);
        return false;
    }
#define BIND(Element, name) set->view.name.at = set->name.at;
    MODEL_ARRAYS(BIND)
#undef BIND
    set->view.present = 1;
    model_set_free(store->models);
    store->models = set;
    for (uint32_t voxel = 1; voxel <= store->materials.last; voxel++)
        store->materials.media[voxel] =
            medium_with_model(set, set->of_voxel.at[voxel], voxel_materials_medium(&store->materials, voxel));
    return true;
}

firn_voxel_material skin_optics(const Skin *skin) {
    firn_voxel_material optics = firn_voxel_material_default();
    memcpy(optics.color, skin->color, sizeof optics.color);
    memcpy(optics.emission, skin->emission, sizeof optics.emission);
    optics.roughness = skin->roughness;
    optics.metallic = skin->metallic;
    optics.transmission = skin->transmission;
    optics.ior = skin->ior;
    return optics;
}

// The sides of the cell that a box closes, whatever its faces, but for a gap at the top.
static uint8_t spanned_sides(ModelBox box, float gap) {
    vec3 low = uintBitsToFloat(box.low.xyz), high = uintBitsToFloat(box.high.xyz);
    bvec3 spans = (low <= 0) & (high >= vec3(1, 1 - gap, 1));
    uint8_t sides = 0;
    for (int axis = 0; axis < 3 && box.high.w >> BOX_TURN_SHIFT == 0; axis++)
        if (spans[(axis + 1) % 3] && spans[(axis + 2) % 3])
            sides |= ((low[axis] <= 0) | (high[axis] >= 1) << 1) << 2 * axis;
    return sides;
}

bool box_is_full(ModelBox box) { return spanned_sides(box, 0) == ALL_SIDES; }

bool model_is_cube(const ModelSet *set, uint32_t first) {
    bool cube = true;
    EACH_ALTERNATIVE(model, set, first) cube = cube && model->cube;
    return cube;
}

float model_power(const ModelSet *set, uint32_t first) {
    float power = 0, before = 0;
    EACH_ALTERNATIVE(model, set, first) {
        power += model->power * max(model->odds - before, 1e-6f);
        before = model->odds;
    }
    return power;
}

uint8_t model_covered_sides(const ModelSet *set, uint32_t first) {
    uint8_t covered = ALL_SIDES;
    EACH_ALTERNATIVE(model, set, first) {
        float gap = model->power > 0 ? 0.125f : 0; // The slit above lava adds little to the lava's own light.
        uint8_t sides = 0;
        for (uint32_t i = 0; i < model->box_count; i++) {
            ModelBox box = set->boxes.at[model->first_box + i];
            sides |= spanned_sides(box, gap) & box.high.w & ~(box.high.w >> BOX_PASSABLE_SHIFT);
        }
        covered &= sides;
    }
    return covered;
}

uint8_t model_glowing_sides(const ModelSet *set, uint32_t first) {
    uint8_t sides = 0;
    EACH_ALTERNATIVE(model, set, first) {
        for (uint32_t i = 0; i < model->glow_count; i++)
            sides |= 1 << nearest_side(set->glows.at[model->first_glow + i].plane.xyz);
    }
    return sides;
}

GlowBox model_glow_box(const ModelSet *set, uint32_t first) {
    GlowBox box = {vec3(1.0f), vec3(0.0f)};
    EACH_ALTERNATIVE(model, set, first) {
        for (uint32_t i = 0; i < 4 * model->glow_count; i++) {
            const ModelGlow *glow = &set->glows.at[model->first_glow + i / 4];
            vec3 point =
                glow->middle.xyz + glow->along.xyz * (i & 1 ? 0.5f : -0.5f) + glow->across.xyz * (i & 2 ? 0.5f : -0.5f);
            point = clamp(point, vec3(0.0f), vec3(1.0f));
            box = (GlowBox){min(box.low, point), max(box.high, point)};
        }
    }
    return box;
}
