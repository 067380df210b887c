#include "production/suites.h"

// Jobs lie above the tracers, so by default one Vulkan rig stands for all.
int main(int count, char **words) {
    const Suite *const suites[] = {&SEQUENCES, &TILES_AND_SHARDS, &CHECKPOINTS, &ENDURANCE, nullptr};
    return count > 1 ? rigs_run(suites, count, words)
                     : rigs_run(suites, 2, (char *[]){words[0], "@(cpu|bvh-wavefront)"});
}
