#include "formats/minecraft/survey.h"

enum { CHUNK_SIDE = 16, PATCH_SHIFT = 2 }; // A patch is 4x4 chunks.
static_assert(BIOME_TILE == 4 << PATCH_SHIFT);

bool survey_add(Survey *survey, const SurveyedChunk *chunk, firn_error *error) {
    bool ok;
#pragma omp critical(survey)
    ok = list_push(survey, error, *chunk);
    return ok;
}

static ivec2 patch_of(const SurveyedChunk *chunk) { return ivec2(chunk->x, chunk->z) >> PATCH_SHIFT; }
static int compare_places(ivec2 a, ivec2 b) {
    return a.y != b.y ? (a.y > b.y) - (a.y < b.y) : (a.x > b.x) - (a.x < b.x);
}
static int compare_chunks(const void *a, const void *b) { return compare_places(patch_of(a), patch_of(b)); }
// For structs that start with their place.
static int compare_placed(const void *a, const void *b) { return compare_places(*(const ivec2 *)a, *(const ivec2 *)b); }

void survey_sort(Survey *survey) {
    if (survey->count > 1) qsort(survey->at, survey->count, sizeof *survey->at, compare_chunks);
}

// ---- Biomes ---------------------------------------------------------------------------------------------------------

// A patch has its own tile, and lends its first row and column to the three before it.
static bool list_tiles(const Survey *survey, ModelSet *set, firn_error *error) {
    List(ivec2) places = {};
    bool ok = true;
    for (size_t i = 0; ok && i < 4 * survey->count; i++)
        if (i < 4 || compare_chunks(&survey->at[i / 4 - 1], &survey->at[i / 4]) != 0)
            ok = list_push(&places, error, patch_of(&survey->at[i / 4]) - ivec2((int)i & 1, (int)i >> 1 & 1));
    if (places.count > 1) qsort(places.at, places.count, sizeof *places.at, compare_placed);
    for (size_t i = 0; ok && i < places.count; i++)
        if (i == 0 || compare_places(places.at[i - 1], places.at[i]) != 0)
            ok = list_push(&set->biome_tiles, error, (BiomeTile){.place = places.at[i]});
    free(places.at);
    return ok;
}

static void put_chunk(const SurveyedChunk *chunk, ivec2 place, ModelSet *set) {
    ivec2 first = 4 * ivec2(chunk->x, chunk->z) - BIOME_TILE * place;
    if (max(first.x, first.y) > BIOME_TILE) return;
    BiomeTile *tile = bsearch(&place, set->biome_tiles.at, set->biome_tiles.count, sizeof *tile, compare_placed);
    for (int i = 0; i < CHUNK_BIOMES; i++) {
        ivec2 at = first + ivec2(i % 4, i / 4);
        if (max(at.x, at.y) <= BIOME_TILE) ((uint8_t *)tile->biomes)[at.y * (BIOME_TILE + 1) + at.x] = chunk->biomes[i];
    }
}

bool survey_biomes(const Survey *survey, ModelSet *set, firn_error *error) {
    if (!list_tiles(survey, set, error)) return false;
    for (const SurveyedChunk *chunk = survey->at; chunk != survey->at + survey->count; chunk++)
        for (int i = 0; i < 4; i++) put_chunk(chunk, patch_of(chunk) - ivec2(i & 1, i >> 1), set);
    return true;
}

// ---- The main part --------------------------------------------------------------------------------------------------

// A patch, or the island of touching patches that it leads.
typedef struct {
    ivec2 place;
    ivec2 low, high; // In patches.
    double sections;
    size_t leader;
} Island;

typedef List(Island) Islands;

static Island *leader_of(Islands *islands, Island *island) {
    while (&islands->at[island->leader] != island) {
        island->leader = islands->at[island->leader].leader;
        island = &islands->at[island->leader];
    }
    return island;
}

static void absorb(Island *island, const Island *other) {
    island->low = min(island->low, other->low);
    island->high = max(island->high, other->high);
    island->sections += other->sections;
}

static void join_touching(Islands *islands) {
    static const ivec2 EARLIER[] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}};
    for (size_t i = 0; i < 4 * islands->count; i++) {
        ivec2 place = islands->at[i / 4].place + EARLIER[i % 4];
        Island *touching = bsearch(&place, islands->at, islands->count, sizeof *touching, compare_placed);
        Island *own = leader_of(islands, &islands->at[i / 4]), *other = touching ? leader_of(islands, touching) : own;
        if (own == other) continue;
        absorb(other, own);
        own->leader = other->leader;
        own->sections = 0;
    }
}

static int compare_sizes(const void *a, const void *b) {
    const Island *first = a, *second = b;
    return first->sections != second->sections ? first->sections < second->sections ? 1 : -1 : compare_placed(a, b);
}

static double span_of(const Island *island) { return (double)length(vec2(island->high - island->low + 1)); }

// The largest island takes in each other that adds about as much to its blocks as to its span, or that lies close.
static Island main_part(Islands *islands) {
    const double close_patches = 4;
    join_touching(islands);
    qsort(islands->at, islands->count, sizeof *islands->at, compare_sizes);
    Island part = islands->at[0];
    for (size_t i = 1; i < islands->count && islands->at[i].sections > 0; i++) {
        Island grown = part;
        absorb(&grown, &islands->at[i]);
        if (span_of(&grown) <= span_of(&part) * (1 + 4 * islands->at[i].sections / part.sections) + close_patches)
            part = grown;
    }
    return part;
}

bool survey_frame(const Survey *survey, VoxelSite *site, firn_error *error) {
    Islands islands = {};
    bool ok = true;
    for (size_t i = 0; ok && i < survey->count; i++) {
        ivec2 place = patch_of(&survey->at[i]);
        if (i == 0 || compare_chunks(&survey->at[i - 1], &survey->at[i]) != 0)
            ok = list_push(&islands, error, (Island){place, place, place, 0, islands.count});
        if (ok) islands.at[islands.count - 1].sections += survey->at[i].sections;
    }
    if (ok && islands.count > 0) {
        Island part = main_part(&islands);
        for (int i = 0; i < 2; i++) {
            site->low[i] = part.low[i] * (CHUNK_SIDE << PATCH_SHIFT);
            site->end[i] = (part.high[i] + 1) * (CHUNK_SIDE << PATCH_SHIFT);
        }
    }
    free(islands.at);
    return ok;
}
