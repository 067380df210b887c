// Lets the renders on one Vulkan device share their pipelines. Lavapipe and the validation layer together take most of
// a second to make them again, also with a warm cache, and the tests render hundreds of times.
#pragma once

#include "vulkan/rhi/gpu_context.h"

// For one context at a time.
void pipelines_keep(GpuContext *context);
// Before the context closes.
void pipelines_release(GpuContext *context);
