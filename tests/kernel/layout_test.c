// C and GLSL lay out every stored struct alike. The build lists the SPIR-V's side, so a new struct needs nothing here.
#include <string.h>

#include "kernel/realtime/state.h"
#include "kernel/wavefront.h"
#include "support/test.h"

static const struct {
    const char *name;
    size_t in_c, in_spirv;
} PLACES[] = {
#define OFFSET(Struct, member, bytes) {#Struct "." #member, offsetof(Struct, member), bytes},
#define STRIDE(Array, bytes) {#Array "[1]", sizeof *(Array){}.at, bytes},
#include "spirv_layout.inc"
};

TEST(members_and_elements_lie_where_the_spirv_has_them) {
    for (size_t i = 0; i < COUNT_OF(PLACES); i++)
        if (PLACES[i].in_c != PLACES[i].in_spirv)
            fail_msg("%s is at byte %zu in C, and %zu in SPIR-V", PLACES[i].name, PLACES[i].in_c, PLACES[i].in_spirv);
}

static bool is_listed(const char *start) {
    for (size_t i = 0; i < COUNT_OF(PLACES); i++)
        if (strncmp(PLACES[i].name, start, strlen(start)) == 0) return true;
    return false;
}

TEST(the_list_reaches_each_uniform_and_the_arrays_behind_them) {
    const char *const starts[] = {"World.",     "Wavefront.",  "Realtime.",   "Launch.",
                                  "Materials[", "MeterCells[", "VoxelVolume."};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (!is_listed(starts[i])) fail_msg("nothing starts with %s", starts[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_and_elements_lie_where_the_spirv_has_them),
        cmocka_unit_test(the_list_reaches_each_uniform_and_the_arrays_behind_them),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
