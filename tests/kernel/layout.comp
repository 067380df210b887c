#version 460
// Never run. It reaches each uniform, and through them every array that the passes share.
#include "vulkan/shaders/realtime/frame.glsl"

void main() { MeterCells(launch.results).at[0].alpha = 0.0f; }
