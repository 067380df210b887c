// Small pieces of geometry and arithmetic that every kernel uses.
#ifndef KERNEL_ALGEBRA_H
#define KERNEL_ALGEBRA_H

#include "kernel/dialect.h"

CONSTANT float PI = 3.14159265f;
CONSTANT float FAR = 1e30f; // Stands for infinity, which a GPU need not keep.
CONSTANT float BELOW_ONE = 0.99999994f;
// Eight roundings of a float. Every bound on error is this times a length in the scene, so none depends on scale.
CONSTANT float ROUNDING = 4.8e-7f;
CONSTANT uint NONE = 0xffffffffu;
CONSTANT uint GROUP_THREADS = 64u; // In a GPU's workgroup.

KERNEL float square(float x) { return x * x; }
KERNEL float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
KERNEL float sum3(vec3 v) { return v.x + v.y + v.z; }
KERNEL float sum4(vec4 v) { return (v.x + v.y) + (v.z + v.w); }
KERNEL float safe_sqrt(float x) { return sqrt(max(x, 0.0f)); }
KERNEL float luminance(vec3 color) { return dot(color, vec3(0.2126f, 0.7152f, 0.0722f)); }
KERNEL bool has(uint flags, uint flag) { return (flags & flag) != 0u; }

// Tests the bits, because a GPU's compiler may assume that no float is NaN.
KERNEL bool is_finite(float x) { return (floatBitsToUint(x) & 0x7f800000u) != 0x7f800000u; }

KERNEL vec3 normalize_or(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-37f && squared < 1e38f ? v * inversesqrt(squared) : fallback;
}

KERNEL uvec4 unpack_bytes(uint word) { return (uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 0xffu; }

// The cosine and sine of a fraction of a turn, within 2e-7. Vulkan promises its own only to 5e-4.
KERNEL vec2 unit_circle(float turns) {
    float halves = floor(2.0f * turns + 0.5f);
    float x = 2.0f * PI * (turns - 0.5f * halves);
    float x2 = x * x;
    vec2 series = vec2(1.0f / 479001600.0f, 1.0f / 6227020800.0f);
    series = vec2(1.0f / 3628800.0f, 1.0f / 39916800.0f) - series * x2;
    series = vec2(1.0f / 40320.0f, 1.0f / 362880.0f) - series * x2;
    series = vec2(1.0f / 720.0f, 1.0f / 5040.0f) - series * x2;
    series = vec2(1.0f / 24.0f, 1.0f / 120.0f) - series * x2;
    series = vec2(1.0f / 2.0f, 1.0f / 6.0f) - series * x2;
    series = (1.0f - series * x2) * vec2(1.0f, x);
    return (CAST(int, halves) & 1) == 0 ? series : -series;
}

STRUCT(Frame) {
    vec3 x;
    vec3 y;
    vec3 z;
};

// Duff et al. 2017, "Building an Orthonormal Basis, Revisited".
KERNEL Frame frame_around(vec3 z) {
    float side = z.z >= 0.0f ? 1.0f : -1.0f;
    float a = -1.0f / (side + z.z);
    float b = z.x * z.y * a;
    Frame frame = {vec3(1.0f + side * z.x * z.x * a, side * b, -side * z.x), vec3(b, side + z.y * z.y * a, -z.y), z};
    return frame;
}

KERNEL vec3 into_frame(Frame frame, vec3 v) { return vec3(dot(v, frame.x), dot(v, frame.y), dot(v, frame.z)); }
KERNEL vec3 out_of_frame(Frame frame, vec3 v) { return frame.x * v.x + frame.y * v.y + frame.z * v.z; }

// Three rows, with the translation in w.
STRUCT(Affine) {
    vec4 x;
    vec4 y;
    vec4 z;
};

KERNEL vec3 affine_vector(Affine m, vec3 v) { return vec3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v)); }
KERNEL vec3 affine_origin(Affine m) { return vec3(m.x.w, m.y.w, m.z.w); }
KERNEL vec3 affine_point(Affine m, vec3 p) { return affine_vector(m, p) + affine_origin(m); }
// Takes the inverse of the map that moves the surface.
KERNEL vec3 affine_normal(Affine back, vec3 n) { return back.x.xyz * n.x + back.y.xyz * n.y + back.z.xyz * n.z; }

// A direction in 32 bits (Cigolle et al. 2014). No direction packs to NO_DIRECTION.
CONSTANT uint NO_DIRECTION = 0x80008000u;

KERNEL vec2 octahedron_fold(vec2 p) {
    return (1.0f - abs(p.yx)) * vec2(p.x >= 0.0f ? 1.0f : -1.0f, p.y >= 0.0f ? 1.0f : -1.0f);
}

KERNEL uint pack_direction(vec3 v) {
    float size = sum3(abs(v));
    if (!(size > 1e-30f && size < FAR)) return NO_DIRECTION;
    vec2 p = v.xy / size;
    return packSnorm2x16(v.z >= 0.0f ? p : octahedron_fold(p));
}

KERNEL vec3 unpack_direction(uint bits) {
    vec2 p = unpackSnorm2x16(bits);
    float z = 1.0f - abs(p.x) - abs(p.y);
    return bits == NO_DIRECTION ? vec3(0.0f) : normalize(vec3(z >= 0.0f ? p : octahedron_fold(p), z));
}

// Wellons' lowbias32.
KERNEL uvec4 hash4(uvec4 x) {
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

KERNEL uint hash(uint x) { return hash4(uvec4(x)).x; }

#endif
