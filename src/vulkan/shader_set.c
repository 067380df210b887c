#include "vulkan/shader_set.h"

#include <stdatomic.h>
#include <string.h>

#include "vulkan/rhi/gpu_glsl.h"

typedef struct {
    Spirv running;
    uint32_t *own_words; // What `running` points at, unless it is the embedded one.
    atomic_bool used;
    GlslResult latest;
} Shader;

struct ShaderSet {
    size_t count;
    Shader at[];
};

ShaderSet *shader_set_create(firn_error *error) {
    size_t count = 0;
    while (firn_shaders[count].name) count++;
    ShaderSet *set = memory_allocate(1, sizeof *set + count * sizeof *set->at, error);
    for (; set && set->count < count; set->count++) set->at[set->count].running = firn_shaders[set->count];
    return set;
}

void shader_set_free(ShaderSet *set) {
    for (size_t i = 0; set && i < set->count; i++) {
        free(set->at[i].own_words);
        glsl_result_free(&set->at[i].latest);
    }
    free(set);
}

Spirv shader_set_find(ShaderSet *set, const char *name) {
    for (Shader *shader = set->at; shader < set->at + set->count; shader++) {
        if (strcmp(shader->running.name, name) != 0) continue;
        shader->used = true;
        return shader->running;
    }
    return (Spirv){.name = name};
}

static bool run_latest(Shader *shader, bool *changed, firn_error *error) {
    const GlslResult *latest = &shader->latest;
    if (latest->size == shader->running.size && memcmp(latest->words, shader->running.words, latest->size) == 0)
        return true;
    uint32_t *words = memory_copy(latest->words, latest->size, 1, error);
    if (!words) return false;
    free(shader->own_words);
    shader->running.words = shader->own_words = words;
    shader->running.size = latest->size;
    *changed = true;
    return true;
}

bool shader_set_reload(ShaderSet *set, const char *folder, bool *changed, firn_error *error) {
    *changed = false;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < set->count; i++)
        if (set->at[i].used && glsl_is_stale(&set->at[i].latest))
            glsl_compile(&set->at[i].running, folder, &set->at[i].latest);

    for (const Shader *shader = set->at; shader < set->at + set->count; shader++) {
        if (!shader->used || shader->latest.words) continue;
        *error = shader->latest.failure;
        return false;
    }
    for (Shader *shader = set->at; shader < set->at + set->count; shader++)
        if (shader->used && !run_latest(shader, changed, error)) return false;
    return true;
}
