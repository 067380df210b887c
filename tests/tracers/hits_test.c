#include "tracers/tracing.h"

int main(int argc, char **argv) {
    return rigs_run((const Suite *[]){&EXACT_HIT_TESTS, &INTERLEAVING_TESTS, &AGREEMENT_TESTS, &FAILURE_TESTS, nullptr},
                    argc, argv);
}
