// Probes are traced through the pipeline and through ray query, and must find what geometry says they should.
#include "rhi/rig.h"
#include "vulkan/rhi/gpu_ray_pipeline.h"
#include "vulkan/rhi/gpu_top_level.h"

enum { MISSED = 777777, ALL = 0xff, SPHERE_GROUP = 1 };

// As in probe.glsl.
typedef struct {
    float x, y;
    uint32_t mask;
} Probe;

typedef struct {
    float distance;
    uint32_t custom_index, geometry, primitive;
    uint32_t shadowed; // Left out of an expected hit, since it follows from the custom index.
} Hit;

typedef struct {
    Rig rig;
    VkPipeline query;
    GpuRayPipeline pipeline;
    GpuBottomLevels bottoms;
    GpuTopLevel top;
} Tracer;

static Tracer *open_tracer(GpuRays rays) {
    Tracer *tracer = calloc(1, sizeof *tracer);
    Rig *rig = &tracer->rig;
    rig_open(rig, rays);
    GpuConstants constants = {&(uint32_t){MISSED}, 1};
    if (rays == GPU_RAYS_QUERY) {
        GpuComputeParams params = {.shader = rig_shader("probe_query"), .constants = constants};
        assert_works(rig, gpu_compute_create(rig->context, &params, &tracer->query, &rig->error));
        return tracer;
    }
    GpuRayParams params = {
        .generation = rig_shader("probe_generation"),
        .misses = {rig_shader("probe_miss"), rig_shader("probe_shadow_miss")},
        .miss_count = 2,
        .hit_groups = {{.closest = rig_shader("probe_closest"), .any = rig_shader("probe_any")},
                       {.closest = rig_shader("probe_closest"), .intersection = rig_shader("probe_sphere")}},
        .hit_group_count = 2,
        .constants = constants,
    };
    assert_works(rig, gpu_ray_pipeline_create(rig->context, &params, &tracer->pipeline, &rig->error));
    assert_works(rig, gpu_ray_pipeline_upload(&rig->staging, &tracer->pipeline, &rig->error));
    return tracer;
}

static int open_pipeline(void **state) { return !(*state = open_tracer(GPU_RAYS_PIPELINE)); }
static int open_query(void **state) { return !(*state = open_tracer(GPU_RAYS_QUERY)); }

static int destroy_scene(void **state) {
    Tracer *tracer = *state;
    gpu_top_level_destroy(&tracer->top);
    gpu_bottom_levels_destroy(&tracer->bottoms);
    return (int)tracer->rig.instance->validation_messages;
}

static void build_bottoms(Tracer *tracer, GpuBottomParams params) {
    Rig *rig = &tracer->rig;
    assert_works(rig, gpu_bottom_levels_build(&rig->staging, &params, &tracer->bottoms, &rig->error));
}

static void build_top(Tracer *tracer, GpuTopParams params) {
    Rig *rig = &tracer->rig;
    assert_works(rig, gpu_top_level_build(&rig->staging, &params, &tracer->top, &rig->error));
}

// Several probes go through an indirect trace, and a single one through a direct trace.
static void record_probes(Tracer *tracer, uint32_t count) {
    Rig *rig = &tracer->rig;
    if (tracer->query) {
        gpu_dispatch(rig->commands, tracer->query, count, 1, 1);
    } else if (count == 1) {
        gpu_trace(rig->commands, &tracer->pipeline, 1, 1, 1);
    } else {
        GpuBuffer counts = rig_buffer(rig, GPU_MEMORY_DEVICE, 4 * sizeof count);
        gpu_update(rig->commands, &counts, 0, (uint32_t[]){0, count, 1, 1}, counts.size);
        gpu_barrier(rig->commands);
        gpu_trace_indirect(rig->commands, &tracer->pipeline, &counts, sizeof count);
        assert_works(rig, gpu_destroy_later(rig->commands, &counts, &rig->error));
    }
}

static void expect_hits(Tracer *tracer, const Probe *probes, const Hit *expected, uint32_t count) {
    Rig *rig = &tracer->rig;
    GpuBuffer results = rig_buffer(rig, GPU_MEMORY_READBACK, count * sizeof(Hit));
    VkDeviceAddress push[] = {tracer->top.structure.address, rig_upload(rig, probes, count * sizeof *probes),
                              results.address};
    assert_works(rig, gpu_begin(rig->commands, &rig->error));
    gpu_push(rig->commands, push, sizeof push);
    record_probes(tracer, count);
    assert_works(rig, gpu_wait_all(rig->commands, &rig->error));
    const Hit *hits = results.mapped;
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(hits[i].custom_index, expected[i].custom_index);
        assert_int_equal(hits[i].geometry, expected[i].geometry);
        assert_int_equal(hits[i].primitive, expected[i].primitive);
        assert_int_equal(hits[i].shadowed, expected[i].custom_index != MISSED);
        assert_near(hits[i].distance, expected[i].distance, 1e-4);
    }
    gpu_buffer_destroy(rig->context, &results);
}

static void expect_hit(Tracer *tracer, Probe probe, Hit expected) { expect_hits(tracer, &probe, &expected, 1); }
static void expect_miss(Tracer *tracer, Probe probe) { expect_hit(tracer, probe, (Hit){.custom_index = MISSED}); }

static void build_one_square(Tracer *tracer) {
    GpuGeometry geometry = rig_square(&tracer->rig, 0, 0, true);
    build_bottoms(tracer, (GpuBottomParams){.shapes = &(GpuShape){&geometry, 1}, .count = 1});
}

static GpuPlacement place(const Tracer *tracer, size_t shape, uint32_t custom_index, float x, float scale) {
    return (GpuPlacement){
        .transform = {{scale, 0, 0, x}, {0, scale, 0, 0}, {0, 0, scale, 0}},
        .bottom = tracer->bottoms.at[shape].address,
        .custom_index = custom_index,
        .mask = ALL,
    };
}

TEST(only_geometry_that_is_not_opaque_can_be_passed_through) {
    Tracer *tracer = *state;
    GpuGeometry geometries[] = {rig_square(&tracer->rig, 0, 1, true), rig_square(&tracer->rig, 0, 3, false)};
    build_bottoms(tracer, (GpuBottomParams){.shapes = &(GpuShape){geometries, 2}, .count = 1});
    GpuPlacement placement = place(tracer, 0, GPU_MAX_CUSTOM_INDEX, 0, 1);
    build_top(tracer, (GpuTopParams){.placements = &placement, .count = 1});
    expect_hit(tracer, (Probe){0.75f, 0.25f, ALL}, (Hit){7, GPU_MAX_CUSTOM_INDEX, .geometry = 1, .primitive = 0});
    expect_hit(tracer, (Probe){0.25f, 0.75f, ALL}, (Hit){9, GPU_MAX_CUSTOM_INDEX, .geometry = 0, .primitive = 1});
    expect_miss(tracer, (Probe){1.5f, 0.5f, ALL});
}

TEST(a_box_runs_the_intersection_shader_of_its_hit_group) {
    Tracer *tracer = *state;
    VkAabbPositionsKHR bounds = {-1, -1, -1, 1, 1, 1};
    GpuGeometry box = {.boxes = rig_upload(&tracer->rig, &bounds, sizeof bounds), .primitive_count = 1, .opaque = true};
    build_bottoms(tracer, (GpuBottomParams){.shapes = &(GpuShape){&box, 1}, .count = 1});
    GpuPlacement sphere = place(tracer, 0, 5, 20, 5);
    sphere.hit_group = SPHERE_GROUP;
    build_top(tracer, (GpuTopParams){.placements = &sphere, .count = 1});
    expect_hit(tracer, (Probe){23, 0, ALL}, (Hit){.distance = 10 - 4, .custom_index = 5});
    expect_miss(tracer, (Probe){24, 4, ALL});
}

TEST(masks_flags_and_flat_transforms_hide_what_they_should) {
    Tracer *tracer = *state;
    build_one_square(tracer);
    GpuPlacement placements[] = {place(tracer, 0, 1, 0, 1), place(tracer, 0, 2, 2, 1), place(tracer, 0, 3, 4, 1)};
    placements[0].mask = 2;
    placements[1].flags = VK_GEOMETRY_INSTANCE_FORCE_NO_OPAQUE_BIT_KHR;
    placements[2].transform[2][2] = 0;
    build_top(tracer, (GpuTopParams){.placements = placements, .count = COUNT_OF(placements)});
    expect_hit(tracer, (Probe){0.75f, 0.25f, 3}, (Hit){.distance = 10, .custom_index = 1});
    expect_miss(tracer, (Probe){0.75f, 0.25f, 1});
    expect_hit(tracer, (Probe){2.75f, 0.25f, ALL}, (Hit){.distance = 10, .custom_index = 2});
    expect_miss(tracer, (Probe){2.25f, 0.75f, ALL});
    expect_miss(tracer, (Probe){4.75f, 0.25f, ALL});
}

TEST(an_update_moves_placements_and_keeps_no_memory) {
    Tracer *tracer = *state;
    Rig *rig = &tracer->rig;
    build_one_square(tracer);
    GpuPlacement placements[] = {place(tracer, 0, 1, 0, 1), place(tracer, 0, 2, 2, 1)};
    build_top(tracer, (GpuTopParams){placements, COUNT_OF(placements), .updatable = true});
    expect_hit(tracer, (Probe){2.75f, 0.25f, ALL}, (Hit){.distance = 10, .custom_index = 2});

    uint64_t used = rig->context->memory.used;
    for (int step = 1; step <= 5; step++) {
        placements[1].transform[0][3] = 10 * step;
        placements[1].transform[2][3] = step;
        assert_works(rig, gpu_top_level_update(&tracer->top, placements, &rig->error));
    }
    expect_hit(tracer, (Probe){0.75f, 0.25f, ALL}, (Hit){.distance = 10, .custom_index = 1});
    expect_miss(tracer, (Probe){2.75f, 0.25f, ALL});
    expect_hit(tracer, (Probe){50.75f, 0.25f, ALL}, (Hit){.distance = 5, .custom_index = 2});
    assert_int_equal(rig->context->memory.used, used);
}

TEST(a_small_budget_gives_several_batches_in_one_shared_block) {
    enum { SHAPES = 48, PLACEMENTS = 1500, BUDGET = 2 << 20 };
    Tracer *tracer = *state;
    GpuMemoryUse *memory = &tracer->rig.context->memory;
    GpuGeometry geometries[SHAPES];
    GpuShape shapes[SHAPES];
    for (int i = 0; i < SHAPES; i++) {
        geometries[i] = rig_square(&tracer->rig, 0, -i, true);
        shapes[i] = (GpuShape){&geometries[i], 1};
    }
    memory->peak = 0;
    build_bottoms(tracer, (GpuBottomParams){shapes, SHAPES, BUDGET});
    assert_uint_in_range(tracer->bottoms.batches, 2, SHAPES / 2);
    assert_true(memory->peak - memory->used <= BUDGET);
    assert_int_equal(tracer->bottoms.arena.blocks.count, 1);

    GpuPlacement placements[PLACEMENTS];
    Probe probes[PLACEMENTS];
    Hit expected[PLACEMENTS];
    for (uint32_t i = 0; i < PLACEMENTS; i++) {
        placements[i] = place(tracer, i % SHAPES, i, 2 * i, 1);
        probes[i] = (Probe){2 * i + 0.75f, 0.25f, ALL};
        expected[i] = (Hit){.distance = 10 + i % SHAPES, .custom_index = i};
    }
    build_top(tracer, (GpuTopParams){.placements = placements, .count = PLACEMENTS});
    expect_hits(tracer, probes, expected, PLACEMENTS);
}

TEST(one_bottom_level_holds_a_thousand_geometries) {
    enum { COUNT = 1000 };
    Tracer *tracer = *state;
    GpuGeometry geometries[COUNT];
    Probe probes[COUNT];
    Hit expected[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        geometries[i] = rig_square(&tracer->rig, 2 * i, 0, true);
        probes[i] = (Probe){2 * i + 0.25f, 0.75f, ALL};
        expected[i] = (Hit){.distance = 10, .geometry = i, .primitive = 1};
    }
    build_bottoms(tracer, (GpuBottomParams){.shapes = &(GpuShape){geometries, COUNT}, .count = 1, .budget = 1});
    GpuPlacement placement = place(tracer, 0, 0, 0, 1);
    build_top(tracer, (GpuTopParams){.placements = &placement, .count = 1});
    expect_hits(tracer, probes, expected, COUNT);
}

TEST(an_empty_scene_is_missed) {
    Tracer *tracer = *state;
    build_bottoms(tracer, (GpuBottomParams){});
    build_top(tracer, (GpuTopParams){});
    expect_miss(tracer, (Probe){0, 0, ALL});
}

TEST(an_empty_shape_is_missed) {
    Tracer *tracer = *state;
    GpuGeometry hollow = rig_square(&tracer->rig, 0, 0, true);
    hollow.primitive_count = 0;
    build_bottoms(tracer, (GpuBottomParams){.shapes = (GpuShape[]){{&hollow, 1}, {}}, .count = 2});
    GpuPlacement placements[] = {place(tracer, 0, 0, 0, 1), place(tracer, 1, 1, 0, 1)};
    build_top(tracer, (GpuTopParams){.placements = placements, .count = 2});
    expect_miss(tracer, (Probe){0.75f, 0.25f, ALL});
}

// Runs last, and closes what the group opened.
TEST(closing_leaves_nothing_behind) {
    Tracer *tracer = *state;
    gpu_pipeline_destroy(tracer->rig.context, &tracer->query);
    gpu_ray_pipeline_destroy(tracer->rig.context, &tracer->pipeline);
    rig_close(&tracer->rig);
    free(tracer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(only_geometry_that_is_not_opaque_can_be_passed_through, destroy_scene),
        cmocka_unit_test_teardown(a_box_runs_the_intersection_shader_of_its_hit_group, destroy_scene),
        cmocka_unit_test_teardown(masks_flags_and_flat_transforms_hide_what_they_should, destroy_scene),
        cmocka_unit_test_teardown(an_update_moves_placements_and_keeps_no_memory, destroy_scene),
        cmocka_unit_test_teardown(a_small_budget_gives_several_batches_in_one_shared_block, destroy_scene),
        cmocka_unit_test_teardown(one_bottom_level_holds_a_thousand_geometries, destroy_scene),
        cmocka_unit_test_teardown(an_empty_scene_is_missed, destroy_scene),
        cmocka_unit_test_teardown(an_empty_shape_is_missed, destroy_scene),
        cmocka_unit_test(closing_leaves_nothing_behind),
    };
    return cmocka_run_group_tests_name("pipeline", tests, open_pipeline, nullptr) +
           cmocka_run_group_tests_name("query", tests, open_query, nullptr);
}
