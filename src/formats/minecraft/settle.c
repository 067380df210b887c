// What files leave to follow from a block's neighbours: where a fluid has its surface and, before 1.13, how fences and
// the like connect, where stairs turn, and what one half of a door or a plant says of the other.
#include "formats/minecraft/import.h"
#include "voxel/revise.h"

typedef enum { OTHER, SOIL, SNOW, FENCE, GATE, WALL, PANE, STAIRS, DOOR, TALL_PLANT, CHEST, WIRE, POWER } Family;

static const struct {
    const char *ending;
    Family family;
} FAMILIES[] = {
    {"grass_block", SOIL},
    {"podzol", SOIL},
    {"mycelium", SOIL},
    {"snow", SNOW},
    {"snow_block", SNOW},
    {"_fence", FENCE},
    {"_fence_gate", GATE},
    {"_wall", WALL},
    {"_pane", PANE},
    {"_bars", PANE},
    {"_stairs", STAIRS},
    {"_door", DOOR},
    {"sunflower", TALL_PLANT},
    {"lilac", TALL_PLANT},
    {"tall_grass", TALL_PLANT},
    {"large_fern", TALL_PLANT},
    {"rose_bush", TALL_PLANT},
    {"peony", TALL_PLANT},
    {"ender_chest", OTHER},
    {"chest", CHEST},
    {"redstone_wire", WIRE},
    {"redstone_torch", POWER},
    {"redstone_wall_torch", POWER},
    {"redstone_block", POWER},
    {"repeater", POWER},
    {"comparator", POWER},
    {"lever", POWER},
    {"_button", POWER},
    {"_plate", POWER},
};

enum { BELOW = 2, ABOVE = 3 };
static const int HEADING_SIDES[HEADINGS] = {4, 1, 5, 0};

uint16_t block_traits(Import *import, const BlockState *state, const BlockFacts *facts) {
    uint16_t traits = block_is_wet(state, facts) ? TRAIT_WATER : text_is(state->name, "lava") ? TRAIT_LAVA : 0;
    if ((text_is(state->name, "water") || traits == TRAIT_LAVA) && !block_is(state, "level", "0"))
        traits |= TRAIT_FLOWING;
    for (int heading = 0; heading < HEADINGS; heading++)
        if (block_is(state, "facing", HEADING_NAMES[heading])) traits |= heading;
    if (block_is(state, "half", "top") || block_is(state, "half", "upper")) traits |= TRAIT_TOP;
    if (!(traits & TRAIT_LAVA) && looks_is_solid(&import->looks, state)) traits |= TRAIT_SOLID;
    for (size_t i = 0; facts->name && i < COUNT_OF(FAMILIES); i++)
        if (text_ends(state->name, FAMILIES[i].ending)) return traits | FAMILIES[i].family << TRAIT_FAMILY_SHIFT;
    return traits;
}

typedef struct {
    Revision revision;
    Import *import;
    _Atomic firn_voxel surfaces[MOST_VOXEL_MATERIALS + 1]; // Each fluid's voxel with the surface in it, once known.
} Settling;

typedef struct {
    const Import *import;
    Neighbourhood *around;
    uint16_t own;
} Place;

static Family family_of(uint16_t traits) { return traits >> TRAIT_FAMILY_SHIFT; }
static uint16_t traits_at(Place place, int side) { return place.import->traits[neighbour_at(place.around, side)]; }
static uint16_t traits_toward(Place place, int heading) { return traits_at(place, HEADING_SIDES[heading % HEADINGS]); }
static void set(BlockState *state, const char *key, const char *value) {
    block_set(state, text_bytes(key), text_bytes(value));
}

static BlockState state_of(const Import *import, firn_voxel voxel) {
    const NamedMaterial *material = voxel_builder_store(import->canvas->builder)->materials.at[voxel];
    BlockState state = block_state_from_text(text_bytes(material->name));
    return block_completed(&state);
}

static bool connects(Place place, int heading) {
    uint16_t other = traits_toward(place, heading);
    Family own = family_of(place.own), family = family_of(other);
    if (own == WIRE) return family == WIRE || family == POWER;
    if (family == GATE) return own != PANE && (other ^ heading) & 1;
    return family == own || other & TRAIT_SOLID || (family == STAIRS && (other & TRAIT_FACING) == (heading ^ 2));
}

static void connect(Place place, BlockState *state) {
    Family family = family_of(place.own);
    int joined = 0;
    for (int heading = 0; heading < HEADINGS; heading++) {
        bool on = connects(place, heading);
        set(state, HEADING_NAMES[heading], family == WIRE ? on ? "side" : "none" : on ? "true" : "false");
        joined |= on << heading;
    }
    bool straight = joined == 0b0101 || joined == 0b1010;
    if (family == WALL) set(state, "up", !straight || neighbour_at(place.around, ABOVE) != 0 ? "true" : "false");
}

// Whether the stairs toward `heading` lie across these, and the corner would not break a straight run.
static bool turns_at(Place place, int heading, int away) {
    const uint16_t stance = TRAIT_FACING | TRAIT_TOP;
    uint16_t other = traits_toward(place, heading), beside = traits_toward(place, (other & TRAIT_FACING) + away);
    return family_of(other) == STAIRS && ((other ^ place.own) & (TRAIT_TOP | 1)) == 1 &&
           (family_of(beside) != STAIRS || (beside ^ place.own) & stance);
}

static const char *stairs_shape(Place place) {
    int facing = place.own & TRAIT_FACING, left = (facing + 3) % HEADINGS;
    if (turns_at(place, facing, 2))
        return (traits_toward(place, facing) & TRAIT_FACING) == left ? "outer_left" : "outer_right";
    if (!turns_at(place, facing + 2, 0)) return "straight";
    return (traits_toward(place, facing + 2) & TRAIT_FACING) == left ? "inner_left" : "inner_right";
}

static const char *chest_type(Place place) {
    const uint16_t ignored = TRAIT_OLD;
    int facing = place.own & TRAIT_FACING;
    if ((traits_toward(place, facing + 1) | ignored) == (place.own | ignored)) return "left";
    return (traits_toward(place, facing + 3) | ignored) == (place.own | ignored) ? "right" : "single";
}

static void join_halves(Place place, BlockState *state) {
    bool upper = place.own & TRAIT_TOP;
    firn_voxel voxel = neighbour_at(place.around, upper ? BELOW : ABOVE);
    if (family_of(place.import->traits[voxel]) != family_of(place.own)) return;
    BlockState other = state_of(place.import, voxel);
    if (family_of(place.own) == TALL_PLANT) {
        if (upper) state->name = other.name;
    } else if (upper) {
        block_set(state, text_bytes("facing"), block_property(&other, "facing"));
        block_set(state, text_bytes("open"), block_property(&other, "open"));
    } else {
        block_set(state, text_bytes("hinge"), block_property(&other, "hinge"));
    }
}

// A still fluid reaches up to a solid block. The game leaves a gap there, which would be a mirror under every ledge in
// the sea, and a light under every roof of a flooded cave of lava.
static firn_voxel settle_fluid(Settling *settling, firn_voxel voxel, Place place) {
    uint16_t above = traits_at(place, ABOVE);
    if (place.own & above & (TRAIT_WATER | TRAIT_LAVA) || (above & TRAIT_SOLID && !(place.own & TRAIT_FLOWING)))
        return 0;
    if (settling->surfaces[voxel] == 0) {
        BlockState state = state_of(settling->import, voxel);
        set(&state, "surface", "true");
        settling->surfaces[voxel] = import_voxel(settling->import, &state);
    }
    return settling->surfaces[voxel];
}

static firn_voxel settle(void *context, firn_voxel voxel, Neighbourhood *around) {
    Settling *settling = context;
    Place place = {settling->import, around, settling->import->traits[voxel]};
    if (place.own & (TRAIT_WATER | TRAIT_LAVA)) return settle_fluid(settling, voxel, place);
    Family family = family_of(place.own);
    if (family == SOIL && family_of(traits_at(place, ABOVE)) != SNOW) return 0;
    BlockState state = state_of(place.import, voxel);
    switch (family) {
    case SOIL: set(&state, "snowy", "true"); break;
    case STAIRS: set(&state, "shape", stairs_shape(place)); break;
    case CHEST: set(&state, "type", chest_type(place)); break;
    case DOOR:
    case TALL_PLANT: join_halves(place, &state); break;
    default: connect(place, &state);
    }
    return import_voxel(settling->import, &state);
}

static Revising when_to_settle(uint16_t traits) {
    if (traits & (TRAIT_WATER | TRAIT_LAVA)) return REVISE_TOPMOST;
    Family family = family_of(traits);
    return traits & TRAIT_OLD && family != OTHER && family != SNOW && family != GATE && family != POWER ? REVISE_ALWAYS
                                                                                                        : REVISE_NEVER;
}

bool import_settle(Import *import, firn_error *error) {
    Settling *settling;
    if (!ALLOCATE(settling, 1, error)) return false;
    settling->import = import;
    settling->revision.rule = settle;
    settling->revision.context = settling;
    bool needed = false;
    for (uint32_t voxel = 1; voxel <= MOST_VOXEL_MATERIALS; voxel++)
        needed |= (settling->revision.when[voxel] = when_to_settle(import->traits[voxel])) != REVISE_NEVER;
    bool ok = !needed || voxel_builder_revise(import->canvas->builder, &settling->revision, error);
    free(settling);
    return ok;
}
