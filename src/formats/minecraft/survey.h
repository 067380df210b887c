// What a load notes of each chunk beside its blocks. Biomes stay out of the DAG, where they would spoil the sharing.
#pragma once

#include "formats/minecraft/biomes.h"
#include "voxel/site.h"

typedef struct {
    int32_t x, z;
    uint32_t sections; // Those that hold blocks.
    uint8_t biomes[CHUNK_BIOMES];
} SurveyedChunk;

typedef List(SurveyedChunk) Survey;

// Thread-safe.
[[nodiscard]] bool survey_add(Survey *survey, const SurveyedChunk *chunk, firn_error *error);
// Comes before the two below.
void survey_sort(Survey *survey);

[[nodiscard]] bool survey_biomes(const Survey *survey, ModelSet *set, firn_error *error);
// Finds the columns of the main part of the world, without strays far from it.
[[nodiscard]] bool survey_frame(const Survey *survey, VoxelSite *site, firn_error *error);
