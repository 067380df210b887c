#include "vulkan/rhi/gpu_spirv.h"

#include <string.h>

Spirv spirv_find(const char *name) { return spirv_find_in(firn_shaders, name); }

Spirv spirv_find_in(const Spirv *table, const char *name) {
    for (const Spirv *shader = table; shader->name; shader++)
        if (strcmp(shader->name, name) == 0) return *shader;
    return (Spirv){.name = name};
}
