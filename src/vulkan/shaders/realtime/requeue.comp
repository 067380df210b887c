#version 460
// Empties the queues for the next rays.
#include "../launch.glsl"

void main() { empty_queues(); }
