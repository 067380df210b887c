// The pipelines of a stage, and launching them.
#include <stdio.h>
#include <string.h>

#include "base/system.h"
#include "vulkan/rhi/gpu_cache.h"
#include "vulkan/stage.h"

static const struct {
    const char *label;
    bool traces; // There is a shader for each tracer.
} PASSES[PASS_COUNT] = {
    [PASS_GENERATE] = {"generate", false}, [PASS_TRACE] = {"trace", true},
    [PASS_SHADE] = {"shade", false},       [PASS_SHADOW] = {"shadow", true},
    [PASS_GLAZED] = {"glazed", true},      [PASS_ACCUMULATE] = {"accumulate", false},
    [PASS_LOOP] = {"loop", true},          [PASS_MEASURE] = {"measure", false},
    [PASS_RESOLVE] = {"resolve", false},   [PASS_RASTER] = {"raster", false},
    [PASS_IDENTIFY] = {"identify", false}, [PASS_CAMERA] = {"camera", false},
    [PASS_GBUFFER] = {"gbuffer", false},   [PASS_OCCLUSION] = {"occlusion", false},
    [PASS_LIGHTS] = {"lights", false},     [PASS_REQUEUE] = {"requeue", false},
    [PASS_HISTORY] = {"history", false},   [PASS_FILTER] = {"filter", false},
    [PASS_COMPOSE] = {"compose", false},   [PASS_ANTIALIAS] = {"antialias", false},
    [PASS_DISPLAY] = {"display", false},   [PASS_PICK] = {"pick", true},
};

const char *pass_label(PassName name) { return PASSES[name].label; }

PassSet passes_for_mode(const VulkanStage *stage) {
    PassSet film = 1u << PASS_MEASURE | 1u << PASS_RESOLVE;
    PassSet rays = 1u << PASS_TRACE | 1u << PASS_SHADOW | stage->packed->features[FEATURE_GLASS] << PASS_GLAZED;
    PassSet frame = (1u << PASS_MEASURE) - (1u << (raster_is_chosen(stage) ? PASS_RASTER : PASS_CAMERA));
    if (stage->packed->world.settings.mode == MODE_REALTIME) return 1u << PASS_RESOLVE | rays | frame;
    if (stage->schedule == FIRN_SCHEDULE_LOOP) return film | 1u << PASS_LOOP;
    return film | rays | 1u << PASS_GENERATE | 1u << PASS_SHADE | 1u << PASS_ACCUMULATE;
}

static bool create_ray_pipeline(const VulkanStage *stage, Spirv generation, GpuConstants constants, Pass *pass,
                                firn_error *error) {
    ShaderSet *shaders = stage->device->shaders;
    GpuRayParams params = {
        .generation = generation,
        .misses = {shader_set_find(shaders, "environment.rmiss"), shader_set_find(shaders, "shadow.rmiss")},
        .miss_count = 2,
        .hit_groups = {{.closest = shader_set_find(shaders, "triangle.rchit")},
                       {shader_set_find(shaders, "shape.rchit"), shader_set_find(shaders, "shape.rahit"),
                        shader_set_find(shaders, "shape.rint")}},
        .hit_group_count = pass->recipe.has_shapes ? 2 : 1,
        .constants = constants,
    };
    if (pass->recipe.has_any_hit) params.hit_groups[0].any = shader_set_find(shaders, "triangle.rahit");
    return gpu_ray_pipeline_create(stage->context, &params, &pass->rays, error);
}

static bool create_pass(VulkanStage *stage, PassName name, firn_error *error) {
    ShaderSet *shaders = stage->device->shaders;
    char shader[32];
    bool traces = PASSES[name].traces;
    snprintf(shader, sizeof shader, "%s%s%s", PASSES[name].label, traces ? "_" : "",
             traces ? tracer_name(stage->tracer) : "");
    GpuConstants constants = {stage->packed->features, FEATURE_COUNT};
    Pass *pass = &stage->passes[name];
    if (name == PASS_RASTER) {
        GpuGraphicsParams params = {shader_set_find(shaders, "raster.vert"), shader_set_find(shaders, "raster.frag"),
                                    constants};
        return gpu_graphics_create(stage->context, &params, &pass->graphics, error);
    }
    if (traces && stage->tracer == FIRN_TRACER_PIPELINE)
        return create_ray_pipeline(stage, shader_set_find(shaders, shader), constants, pass, error);
    return gpu_compute_create(stage->context, &(GpuComputeParams){shader_set_find(shaders, shader), constants, true},
                              &pass->compute, error);
}

static PassRecipe recipe_for(const VulkanStage *stage, PassName name) {
    const Packed *packed = stage->packed;
    PassRecipe recipe = {.name = name, .tracer = PASSES[name].traces ? stage->tracer : FIRN_TRACER_AUTO};
    recipe.has_shapes = recipe.tracer == FIRN_TRACER_PIPELINE && packed->shapes.count > 0;
    recipe.has_any_hit = recipe.tracer == FIRN_TRACER_PIPELINE && (packed->features[FEATURE_CUTOUTS] || packed->culls);
    memcpy(recipe.features, packed->features, sizeof recipe.features);
    return recipe;
}

static bool create_passes(VulkanStage *stage, PassSet wanted, firn_error *error) {
    double start = system_seconds();
    bool created[PASS_COUNT];
    firn_error errors[PASS_COUNT];
    gpu_cache_refresh(stage->context);
#pragma omp parallel for schedule(dynamic)
    for (int name = 0; name < PASS_COUNT; name++)
        created[name] = !has(wanted, 1u << name) || create_pass(stage, name, &errors[name]);
    gpu_cache_save(stage->context);
    stage->base.compile_seconds += system_seconds() - start;
    for (int name = 0; name < PASS_COUNT; name++) {
        GpuRayPipeline *rays = &stage->passes[name].rays;
        bool uploads = has(wanted, 1u << name) && rays->handle;
        stage->passes[name].uploading |= uploads;
        if (!created[name]) *error = errors[name];
        if (!created[name] || (uploads && !gpu_ray_pipeline_upload(&stage->staging, rays, error))) return false;
    }
    return true;
}

bool passes_require(VulkanStage *stage, PassSet wanted, firn_error *error) {
    PassSet missing = 0;
    for (int name = 0; name < PASS_COUNT; name++) {
        Pass *pass = &stage->passes[name];
        if (!has(wanted, 1u << name) || pass_is_created(pass)) continue;
        memcpy(stage->features, stage->packed->features, sizeof stage->features);
        pass->recipe = recipe_for(stage, name);
        if (!shelf_take(&stage->device->shelf, pass)) missing |= 1u << name;
    }
    bool ok = missing == 0 || create_passes(stage, missing, error);
    stage->passes_suspect |= !ok;
    return ok;
}

// Waiting also completes the upload of their binding tables.
static void release_each(VulkanStage *stage, Pass passes[static PASS_COUNT]) {
    bool finished = gpu_wait_all(stage->commands, &(firn_error){});
    gpu_drain(stage->commands);
    for (int name = 0; name < PASS_COUNT; name++) {
        passes[name].uploading &= !finished;
        if (!stage->passes_suspect && !passes[name].uploading)
            shelf_put(&stage->device->shelf, stage->context, &passes[name]);
        pass_destroy(stage->context, &passes[name]);
    }
}

bool passes_replace(VulkanStage *stage, firn_error *error) {
    Pass old[PASS_COUNT];
    memcpy(old, stage->passes, sizeof old);
    memset(stage->passes, 0, sizeof old);
    bool ok = passes_require(stage, passes_for_mode(stage), error);
    release_each(stage, ok ? old : stage->passes);
    if (!ok) memcpy(stage->passes, old, sizeof old);
    return ok;
}

void passes_release(VulkanStage *stage) { release_each(stage, stage->passes); }

void pass_end(VulkanStage *stage, PassName name) {
    gpu_mark(stage->commands, name);
    gpu_barrier(stage->commands);
}

void pass_run(VulkanStage *stage, PassName name, const Launch *launch, uint32_t count) {
    const Pass *pass = &stage->passes[name];
    gpu_push(stage->commands, launch, sizeof *launch);
    if (pass->compute) {
        gpu_dispatch(stage->commands, pass->compute, (count + GROUP_THREADS - 1) / GROUP_THREADS, 1, 1);
    } else {
        gpu_trace(stage->commands, &pass->rays, count, 1, 1);
    }
}

void pass_run_queue(VulkanStage *stage, PassName name, const Launch *launch, uint32_t kind) {
    const Pass *pass = &stage->passes[name];
    const GpuRange *queues = &stage->ranges.queues;
    uint64_t queue = queues->offset + (launch->round * QUEUES_A_ROUND + kind) * sizeof(Queue);
    bool persistent = stage->tracer == FIRN_TRACER_BVH && (name == PASS_TRACE || name == PASS_SHADOW);
    gpu_push(stage->commands, launch, sizeof *launch);
    if (pass->compute) {
        queue += persistent ? offsetof(Queue, workers) : offsetof(Queue, groups);
        gpu_dispatch_indirect(stage->commands, pass->compute, &queues->block, queue);
    } else {
        gpu_trace_indirect(stage->commands, &pass->rays, &queues->block, queue + offsetof(Queue, items));
    }
}
