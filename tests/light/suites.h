// Scenes with exact answers. They are one program, so that each rig compiles its shaders once.
#pragma once

#include "support/pictures.h"
#include "support/rigs.h"

extern const Suite FURNACE_TESTS, SOURCE_TESTS, ENVIRONMENT_TESTS, GLASS_TESTS, LAYER_TESTS, NESTING_TESTS, FOG_TESTS,
    CAMERA_TESTS, MESH_TESTS, MIP_TESTS, GROUND_TESTS, SAMPLING_TESTS, VOXEL_TESTS, MODEL_TESTS, DATA_MODE_TESTS;
