// device_trace through VK_KHR_ray_query.
#include "device_hits.glsl"

Hit device_trace(Ray ray, uint flags) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(world.top_level), flags, 0xffu, ray.origin, ray.t_min,
                          ray.direction, max(ray.t_max, ray.t_min));
    Hit shape = hit_none(ray.t_max);
    while (rayQueryProceedEXT(query)) {
        uint instance = rayQueryGetIntersectionInstanceIdEXT(query, false);
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
            uint geometry = rayQueryGetIntersectionInstanceCustomIndexEXT(query, false) +
                            rayQueryGetIntersectionGeometryIndexEXT(query, false);
            if (device_triangle_counts(instance, geometry, rayQueryGetIntersectionPrimitiveIndexEXT(query, false),
                                       rayQueryGetIntersectionBarycentricsEXT(query, false),
                                       ray.culls && !rayQueryGetIntersectionFrontFaceEXT(query, false), ray.seed))
                rayQueryConfirmIntersectionEXT(query);
        } else if (HAS_SPHERES || HAS_VOLUMES) {
            Ray local = ray_into(world.instances.at[instance].to_object, ray);
            if (rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT)
                local.t_max = rayQueryGetIntersectionTEXT(query, true);
            Hit hit = shape_hit(instance, local);
            if (hit.instance == NONE) continue;
            shape = hit;
            rayQueryGenerateIntersectionEXT(query, hit.t);
        }
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionTriangleEXT) return shape;
    uint geometry = rayQueryGetIntersectionInstanceCustomIndexEXT(query, true) +
                    rayQueryGetIntersectionGeometryIndexEXT(query, true);
    return device_triangle_hit(
        rayQueryGetIntersectionInstanceIdEXT(query, true), geometry,
        rayQueryGetIntersectionPrimitiveIndexEXT(query, true), rayQueryGetIntersectionBarycentricsEXT(query, true),
        rayQueryGetIntersectionTEXT(query, true), rayQueryGetIntersectionFrontFaceEXT(query, true));
}
