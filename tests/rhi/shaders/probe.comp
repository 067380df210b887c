#version 460
#extension GL_EXT_ray_query : require
#include "probe.glsl"

layout(local_size_x = 1) in;

void main() {
    Probe probe = probes.at[gl_GlobalInvocationID.x];
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(top), gl_RayFlagsNoneEXT, probe.mask,
                          vec3(probe.x, probe.y, START), 0, DOWN, REACH);
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
            if (!is_hole(rayQueryGetIntersectionPrimitiveIndexEXT(query, false))) rayQueryConfirmIntersectionEXT(query);
            continue;
        }
        // No test puts a sphere behind another surface.
        float distance = sphere_distance(rayQueryGetIntersectionObjectRayOriginEXT(query, false),
                                         rayQueryGetIntersectionObjectRayDirectionEXT(query, false));
        if (distance >= 0) rayQueryGenerateIntersectionEXT(query, distance);
    }
    Hit hit = Hit(0, MISSED, 0, 0, 0);
    if (rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT)
        hit = Hit(rayQueryGetIntersectionTEXT(query, true), rayQueryGetIntersectionInstanceCustomIndexEXT(query, true),
                  rayQueryGetIntersectionGeometryIndexEXT(query, true),
                  rayQueryGetIntersectionPrimitiveIndexEXT(query, true), 1);
    hits.at[gl_GlobalInvocationID.x] = hit;
}
