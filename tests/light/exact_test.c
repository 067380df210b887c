#include "light/suites.h"

int main(int argc, char **argv) {
    const Suite *const suites[] = {&FURNACE_TESTS, &SOURCE_TESTS,  &ENVIRONMENT_TESTS, &GLASS_TESTS,
                                   &LAYER_TESTS,   &NESTING_TESTS, &FOG_TESTS,         &CAMERA_TESTS,
                                   &MESH_TESTS,    &MIP_TESTS,     &GROUND_TESTS,      &SAMPLING_TESTS,
                                   &VOXEL_TESTS,   &MODEL_TESTS,   &DATA_MODE_TESTS,   nullptr};
    return rigs_run(suites, argc, argv);
}
