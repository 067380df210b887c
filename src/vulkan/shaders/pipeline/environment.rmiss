#version 460
#include "incoming.glsl"

void main() { payload = payload_of(hit_none(gl_RayTmaxEXT)); }
