// For the shaders that a ray-tracing pipeline calls with a ray's payload.
#extension GL_EXT_ray_tracing : require
#include "../device_hits.glsl"

layout(location = 0) rayPayloadInEXT Payload payload;

uint ray_seed() { return payload.name.x; }
bool ray_culls() { return payload.name.y != 0u; }
