// trace_closest and trace_shadow on Embree, for workers.c.
#pragma once

#include "cpu/embree_scene.h"
#include "kernel/bvh_walk.h"

// Set with `world`, for each thread.
static thread_local struct {
    RTCScene scene;
    const Packed *packed;
} tracing;

typedef struct {
    struct RTCRayQueryContext context; // First, so that a callback finds the rest.
    Ray ray;
    Hit shape; // The last hit on a sphere or a volume.
    uint shadow;
} Query;

// Embree's bounds on what it may be given.
static inline bool is_traceable(Ray ray) { return max3(abs(ray.origin)) < 1e18f && ray.t_min <= ray.t_max; }

static inline struct RTCRay embree_ray(Ray ray) {
    return (struct RTCRay){ray.origin.x,
                           ray.origin.y,
                           ray.origin.z,
                           ray.t_min,
                           ray.direction.x,
                           ray.direction.y,
                           ray.direction.z,
                           0,
                           ray.t_max,
                           NONE,
                           0,
                           0};
}

// Rays go one at a time, so each array of the arguments holds one plain struct.
static void filter_hit(const struct RTCFilterFunctionNArguments *arguments) {
    const Query *query = (const Query *)arguments->context;
    const struct RTCRay *ray = (const struct RTCRay *)arguments->ray;
    const struct RTCHit *hit = (const struct RTCHit *)arguments->hit;
    EmbreePlace place = embree_place(tracing.packed, hit);
    Geometry geometry = world.geometries.at[place.geometry];
    bool from_behind = ray->dir_x * hit->Ng_x + ray->dir_y * hit->Ng_y + ray->dir_z * hit->Ng_z > 0;
    if (!triangle_counts(geometry.flags, query->ray.culls && from_behind, place.instance,
                         geometry.first_triangle + hit->primID, vec2(hit->u, hit->v), query->ray.seed))
        arguments->valid[0] = 0;
}

static void filter_shadow(const struct RTCFilterFunctionNArguments *arguments) {
    filter_hit(arguments);
    uint geometry = embree_place(tracing.packed, (const struct RTCHit *)arguments->hit).geometry;
    if (!arguments->valid[0] || !has(world.geometries.at[geometry].flags, MATERIAL_CLEAR)) return;
    ((Query *)arguments->context)->shadow = SHADOW_GLAZED;
    arguments->valid[0] = 0;
}

static inline Hit query_shape(const Query *query, uint shape, float t_max) {
    uint instance = tracing.packed->shapes.first + shape;
    Ray local = ray_into(world.instances.at[instance].to_object, query->ray);
    local.t_max = t_max;
    return shape_hit(instance, local);
}

static void intersect_shape(const struct RTCIntersectFunctionNArguments *arguments) {
    Query *query = (Query *)arguments->context;
    struct RTCRayHit *found = (struct RTCRayHit *)arguments->rayhit;
    Hit hit = query_shape(query, arguments->primID, found->ray.tfar);
    if (hit.instance == NONE) return;
    query->shape = hit;
    found->ray.tfar = hit.t;
    found->hit.geomID = RTC_INVALID_GEOMETRY_ID;
}

static void occlude_shape(const struct RTCOccludedFunctionNArguments *arguments) {
    Query *query = (Query *)arguments->context;
    Hit hit = query_shape(query, arguments->primID, query->ray.t_max);
    if (hit.instance == NONE) return;
    query->shadow = shape_shadow(hit);
    if (query->shadow == SHADOW_BLOCKED) ((struct RTCRay *)arguments->ray)->tfar = -INFINITY;
}

static inline Query query_for(Ray ray) {
    Query query = {.ray = ray, .shape = hit_none(ray.t_max), .shadow = SHADOW_OPEN};
    rtcInitRayQueryContext(&query.context);
    return query;
}

KERNEL Hit trace_closest(Ray ray) {
    if (world.settings.mode == MODE_STEPS) return bvh_closest(ray); // Embree does not tell how many nodes it visits.
    Query query = query_for(ray);
    struct RTCIntersectArguments arguments = {
        .flags =
            ray.culls && tracing.packed->culls ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : RTC_RAY_QUERY_FLAG_NONE,
        .feature_mask = RTC_FEATURE_FLAG_ALL,
        .context = &query.context,
        .filter = filter_hit,
        .intersect = intersect_shape,
    };
    struct RTCRayHit found = {embree_ray(ray), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    if (is_traceable(ray)) rtcIntersect1(tracing.scene, &found, &arguments);
    if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID) return query.shape;
    EmbreePlace place = embree_place(tracing.packed, &found.hit);
    return hit_make(place.instance, world.geometries.at[place.geometry].first_triangle + found.hit.primID,
                    vec3(found.hit.u, found.hit.v, 0), found.ray.tfar);
}

KERNEL uint trace_shadow(Ray ray) {
    Query query = query_for(ray);
    struct RTCOccludedArguments arguments = {.feature_mask = RTC_FEATURE_FLAG_ALL,
                                             .context = &query.context,
                                             .filter = filter_shadow,
                                             .occluded = occlude_shape};
    struct RTCRay traced = embree_ray(ray);
    if (is_traceable(ray)) rtcOccluded1(tracing.scene, &traced, &arguments);
    return traced.tfar < 0 ? SHADOW_BLOCKED : query.shadow;
}
