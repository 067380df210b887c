#include "rhi/rig.h"

extern const Spirv test_support_shaders[];

void rig_open(Rig *rig, GpuRays rays) {
    *rig = (Rig){};
    GpuAdapters adapters;
    assert_works(rig, rig->instance = gpu_instance_open(&rig->error));
    assert_non_null(rig->instance->messenger);
    assert_works(rig, gpu_adapters_list(rig->instance, &adapters, &rig->error));

    // Older versions of lavapipe cut long loops short.
    const GpuAdapter *adapter = &adapters.at[0];
    assert_int_equal(adapter->driver_id, VK_DRIVER_ID_MESA_LLVMPIPE);
    assert_true(adapter->driver_version >= VK_MAKE_API_VERSION(0, 26, 0, 0));

    GpuContextParams params = {.instance = rig->instance, .adapter = adapter, .rays = rays};
    assert_works(rig, rig->context = gpu_context_open(&params, &rig->error));
    assert_works(rig, rig->commands = gpu_commands_create(rig->context, &rig->error));
    rig->staging.commands = rig->commands;
    rig->arena.staging = &rig->staging;
}

void rig_close(Rig *rig) {
    gpu_arena_clear(&rig->arena);
    gpu_staging_destroy(&rig->staging);
    gpu_commands_destroy(rig->commands);
    assert_int_equal(rig->context->memory.used, 0);
    gpu_context_close(rig->context);
    assert_int_equal(rig->instance->validation_messages, 0);
    gpu_instance_close(rig->instance);
}

GpuBuffer rig_buffer(Rig *rig, GpuMemoryKind kind, uint64_t size) {
    GpuBuffer buffer;
    assert_works(rig, gpu_buffer_create(rig->context, kind, size, &buffer, &rig->error));
    return buffer;
}

VkDeviceAddress rig_upload(Rig *rig, const void *data, size_t size) {
    VkDeviceAddress address;
    assert_works(rig, gpu_arena_upload(&rig->arena, data, size, &address, &rig->error));
    return address;
}

Spirv rig_shader(const char *name) { return spirv_find_in(test_support_shaders, name); }

GpuGeometry rig_square(Rig *rig, float x, float z, bool opaque) {
    float vertices[4][4] = {{x, 0, z}, {x + 1, 0, z}, {x + 1, 1, z}, {x, 1, z}};
    uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    return (GpuGeometry){
        .vertices = rig_upload(rig, vertices, sizeof vertices),
        .vertex_stride = sizeof *vertices,
        .vertex_count = 4,
        .indices = rig_upload(rig, indices, sizeof indices),
        .primitive_count = 2,
        .opaque = opaque,
    };
}
