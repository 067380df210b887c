// GLSL's transcendental functions for C, within a few roundings. Unlike the C library's they are plain arithmetic, so
// they run in all of a processor's lanes at once, and give the same bits on every system. dialect.h includes this.
#pragma once

// ln 2 in two parts, of which the first has few enough bits to be multiplied exactly.
static constexpr float LN2_HIGH = 0.693359375f, LN2_LOW = -2.12194440e-4f;

// Zero where the result would be denormal.
KERNEL float exp(float x) {
    float twos = __builtin_floorf((x > -87.0f ? (x < 88.0f ? x : 88.0f) : 0.0f) * 1.44269504f + 0.5f);
    float r = (x - twos * LN2_HIGH) - twos * LN2_LOW;
    float tail = 1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040))));
    float result = (1.0f + (r + r * r * (0.5f + r * tail))) * __builtin_bit_cast(float, ((int)twos + 127) << 23);
    return x <= -87.0f ? 0.0f : result;
}

// As in GLSL, x must be above zero. The series is that of artanh, over a mantissa between the roots of 1/2 and of 2.
KERNEL float log(float x) {
    uint32_t bits = __builtin_bit_cast(uint32_t, x), twos = (bits - 0x3f3504f3u) & 0xff800000u;
    float mantissa = __builtin_bit_cast(float, bits - twos), exponent = (float)((int)twos >> 23);
    float s = (mantissa - 1.0f) / (mantissa + 1.0f), q = s * s;
    float series = 2.0f * s + s * q * (2.0f / 3 + q * (2.0f / 5 + q * (2.0f / 7 + q * (2.0f / 9))));
    return (series + exponent * LN2_LOW) + exponent * LN2_HIGH;
}

// Its error grows with x, as that of x itself does.
KERNEL float cos(float x) {
    float turns = x * 0.159154943f;
    float r = 6.28318531f * (0.25f - __builtin_fabsf(turns - __builtin_floorf(turns + 0.5f))), q = r * r;
    float tail = 1.0f / 5040 - q * (1.0f / 362880 - q * (1.0f / 39916800));
    return r - r * q * (1.0f / 6 - q * (1.0f / 120 - q * tail));
}

// The series runs over an angle within a sixteenth of a turn of an axis or a diagonal.
KERNEL float atan(float y, float x) {
    float across = __builtin_fabsf(x), up = __builtin_fabsf(y);
    float low = up < across ? up : across, high = up < across ? across : up;
    bool diagonal = low > 0.414213562f * high;
    float t = (diagonal ? low - high : low) / (diagonal ? low + high : (high > 0.0f ? high : 1.0f)), q = t * t;
    float tail = 1.0f / 9 - q * (1.0f / 11 - q * (1.0f / 13 - q * (1.0f / 15)));
    float angle =
        (diagonal ? 0.785398163f : 0.0f) + (t - t * q * (1.0f / 3 - q * (1.0f / 5 - q * (1.0f / 7 - q * tail))));
    angle = up > across ? 1.57079633f - angle : angle;
    angle = x < 0.0f ? 3.14159265f - angle : angle;
    return y < 0.0f ? -angle : angle;
}

#define BY_COMPONENT(f)                                                                                                \
    KERNEL vec3 f(vec3 v) { return (vec3){f(v.x), f(v.y), f(v.z)}; }                                                   \
    KERNEL vec2 f(vec2 v) { return (vec2){f(v.x), f(v.y)}; }                                                           \
    KERNEL vec4 f(vec4 v) { return (vec4){f(v.x), f(v.y), f(v.z), f(v.w)}; }
BY_COMPONENT(exp)
BY_COMPONENT(log)
BY_COMPONENT(cos)
