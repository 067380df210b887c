// Vulkan's results in words.
#pragma once

#include "vulkan/rhi/gpu_functions.h"

// True unless `result` is an error, which then reads "cannot ACTION: cause".
[[nodiscard]] bool gpu_check(VkResult result, const char *action, firn_error *error);
