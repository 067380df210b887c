// A probe is a ray down the z axis from z = 10. It passes through odd primitives that are not opaque, and takes every
// box for the unit sphere. The structures are those of trace_test.c.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(constant_id = 0) const uint MISSED = 0;

const vec3 DOWN = vec3(0, 0, -1);
const float START = 10, REACH = 100;

struct Probe {
    float x, y;
    uint mask;
};

struct Hit {
    float distance;
    uint custom_index, geometry, primitive, shadowed;
};

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Probes { Probe at[]; };
layout(buffer_reference, buffer_reference_align = 4) writeonly buffer Hits { Hit at[]; };
layout(push_constant) uniform Push {
    uint64_t top;
    Probes probes;
    Hits hits;
};

bool is_hole(int primitive) { return primitive % 2 == 1; }

// Negative for a miss.
float sphere_distance(vec3 origin, vec3 direction) {
    float a = dot(direction, direction), b = dot(origin, direction);
    float discriminant = b * b - a * (dot(origin, origin) - 1);
    return discriminant < 0 ? -1 : (-b - sqrt(discriminant)) / a;
}
