// trace_closest and trace_shadow, from the tracer that the pass is compiled for.
#include "launch.glsl"

#if defined(TRACER_BVH)
#include "kernel/bvh_walk.h"

Hit trace_closest(Ray ray) { return bvh_closest(ray); }
uint trace_shadow(Ray ray) { return bvh_shadow(ray); }
#else
#if defined(TRACER_PIPELINE)
#include "tracer_pipeline.glsl"
#else
#include "tracer_query.glsl"
#endif

// Vulkan culls by instance, and firn by material. So a camera ray that has met a back which it should pass is traced
// again, this time with every triangle put to triangle_counts.
Hit trace_closest(Ray ray) {
    uint flags = gl_RayFlagsNoneEXT;
    while (true) {
        Hit hit = device_trace(ray, flags);
        if (!ray.culls || hit.instance == NONE || hit.face != FACE_CULLED || flags != gl_RayFlagsNoneEXT) return hit;
        flags = gl_RayFlagsNoOpaqueEXT;
    }
}

// Any hit ends the search. If that is on glass, something opaque may lie behind it, which the glazed walk will find.
uint trace_shadow(Ray ray) {
    Hit hit =
        device_trace(ray, gl_RayFlagsTerminateOnFirstHitEXT | (HAS_GLASS ? 0u : gl_RayFlagsSkipClosestHitShaderEXT));
    if (hit.instance == NONE) return SHADOW_OPEN;
    if (!HAS_GLASS) return SHADOW_BLOCKED;
    if (is_sphere(hit.instance) || is_volume(hit.instance)) return shape_shadow(hit);
    return has(world.geometries.at[world.triangles.at[hit.primitive].w].flags, MATERIAL_CLEAR) ? SHADOW_GLAZED
                                                                                               : SHADOW_BLOCKED;
}
#endif
