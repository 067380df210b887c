#version 460
#include "incoming.glsl"

void main() { payload.name.y = NONE; }
