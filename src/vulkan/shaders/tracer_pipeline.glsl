// device_trace through VK_KHR_ray_tracing_pipeline. Its other shaders are in pipeline/.
#include "device_hits.glsl"

layout(location = 0) rayPayloadEXT Payload payload;

const uint MISS_ENVIRONMENT = 0u, MISS_SHADOW = 1u;

Hit device_trace(Ray ray, uint flags) {
    payload.name = uvec2(ray.seed, ray.culls ? 1u : 0u);
    uint miss = has(flags, gl_RayFlagsTerminateOnFirstHitEXT) ? MISS_SHADOW : MISS_ENVIRONMENT;
    traceRayEXT(accelerationStructureEXT(world.top_level), flags, 0xffu, 0u, 0u, miss, ray.origin, ray.t_min,
                ray.direction, max(ray.t_max, ray.t_min), 0);
    return hit_unpack(payload.point, payload.name);
}
