// Replaces each word x by x * FACTOR plus both uniforms and a push constant.
#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;
layout(constant_id = 1) const uint FACTOR = 1;

layout(buffer_reference) buffer Words { uint at[]; };
layout(binding = 0) uniform First { uint first; };
layout(binding = 1) uniform Second { uint second; };
layout(push_constant) uniform Push {
    Words words;
    layout(offset = 124) uint last;
};

void main() {
    uint value = words.at[gl_GlobalInvocationID.x] * FACTOR + first + second + last;
#ifdef NEGATE
    value = -value;
#endif
    words.at[gl_GlobalInvocationID.x] = value;
}
