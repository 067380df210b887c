// Rays on Embree, one at a time or many, for workers.c.
#pragma once

#include "cpu/embree_packet.h"
#include "cpu/embree_scene.h"
#include "cpu/query.h"
#include "kernel/bvh_walk.h"

// Set with `world`, for each thread.
static thread_local struct {
    RTCScene scene;
    const Packed *packed;
} tracing;

static inline Query query_for(Ray ray) { return (Query){ray, hit_none(ray.t_max), SHADOW_OPEN}; }

typedef struct {
    struct RTCRayQueryContext embree; // First, so that a callback finds the rest.
    Query *queries;                   // By a ray's id.
} Context;

static inline Context context_for(Query *queries) {
    Context context = {.queries = queries};
    rtcInitRayQueryContext(&context.embree);
    return context;
}

static inline Query *query_at(struct RTCRayQueryContext *context, void *rays, uint count, uint i) {
    return &((Context *)context)->queries[RAY_AT(rays, count, id, i)];
}

static inline bool candidate_counts(const struct RTCFilterFunctionNArguments *given, uint i, uint flags[static 1]) {
    Ray ray = query_at(given->context, given->ray, given->N, i)->ray;
    struct RTCHit hit = packet_hit(given->hit, given->N, i);
    EmbreePlace place = embree_place(tracing.packed, &hit);
    Geometry geometry = world.geometries.at[place.geometry];
    flags[0] = geometry.flags;
    bool culled = ray.culls && dot(packet_direction(given->ray, given->N, i), vec3(hit.Ng_x, hit.Ng_y, hit.Ng_z)) > 0;
    return triangle_counts(geometry.flags, culled, place.instance, geometry.first_triangle + hit.primID,
                           vec2(hit.u, hit.v), ray.seed);
}

static void filter_hits(const struct RTCFilterFunctionNArguments *given) {
    uint flags;
    for (uint i = 0; i < given->N; i++)
        if (given->valid[i] && !candidate_counts(given, i, &flags)) given->valid[i] = 0;
}

static void filter_shadows(const struct RTCFilterFunctionNArguments *given) {
    for (uint i = 0, flags; i < given->N; i++) {
        if (!given->valid[i]) continue;
        bool counts = candidate_counts(given, i, &flags), clear = has(flags, MATERIAL_CLEAR);
        if (counts && clear) query_at(given->context, given->ray, given->N, i)->shadow = SHADOW_GLAZED;
        if (!counts || clear) given->valid[i] = 0;
    }
}

static inline Hit query_shape(const Query *query, uint shape, float t_max) {
    uint instance = tracing.packed->shapes.first + shape;
    Ray local = ray_into(world.instances.at[instance].to_object, query->ray);
    local.t_max = t_max;
    return shape_hit(instance, local);
}

static void intersect_shape(const struct RTCIntersectFunctionNArguments *given) {
    void *rays = given->rayhit;
    for (uint i = 0; i < given->N; i++) {
        if (!given->valid[i]) continue;
        Query *query = query_at(given->context, rays, given->N, i);
        Hit hit = query_shape(query, given->primID, RAY_AT(rays, given->N, tfar, i));
        if (hit.instance == NONE) continue;
        query->hit = hit;
        RAY_AT(rays, given->N, tfar, i) = hit.t;
        HIT_AT(packet_hits(given->rayhit, given->N), given->N, geomID, i) = RTC_INVALID_GEOMETRY_ID;
    }
}

static void occlude_shape(const struct RTCOccludedFunctionNArguments *given) {
    for (uint i = 0; i < given->N; i++) {
        if (!given->valid[i]) continue;
        Query *query = query_at(given->context, given->ray, given->N, i);
        Hit hit = query_shape(query, given->primID, query->ray.t_max);
        if (hit.instance == NONE) continue;
        query->shadow = shape_shadow(hit);
        if (query->shadow == SHADOW_BLOCKED) RAY_AT(given->ray, given->N, tfar, i) = -INFINITY;
    }
}

// Embree traces a packet faster than its rays one by one, however far they part, unless most of it is empty. Its
// mode for coherent packets is not watertight.
enum { PACKET_RAYS = 16, LEAST_PACKET_RAYS = 4 };

// Fills a packet of `width`. Those beyond Embree's bounds on what it may be given are not valid.
static inline void packet_fill(void *rays, int *valid, uint width, const Query *queries, uint count) {
    for (uint i = 0; i < width; i++) {
        Ray ray = queries[min(i, count - 1)].ray;
        valid[i] = -(i < count && max3(abs(ray.origin)) < 1e18f && ray.t_min <= ray.t_max);
        packet_set_ray(rays, width, i, ray);
    }
}

static inline void packet_closest(Query *queries, uint count, uint width) {
    Context context = context_for(queries);
    struct RTCIntersectArguments arguments = {.feature_mask = RTC_FEATURE_FLAG_ALL,
                                              .context = &context.embree,
                                              .filter = filter_hits,
                                              .intersect = intersect_shape};
    struct RTCRayHit16 packet;
    void *rays = &packet, *hits = packet_hits(&packet, width);
    alignas(64) int valid[PACKET_RAYS];
    packet_fill(rays, valid, width, queries, count);
    for (uint i = 0; i < width; i++) HIT_AT(hits, width, geomID, i) = RTC_INVALID_GEOMETRY_ID;
    for (uint i = 0; i < count; i++)
        if (queries[i].ray.culls && tracing.packed->culls) arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    if (width > 1) rtcIntersect16(valid, tracing.scene, &packet, &arguments);
    if (width == 1 && valid[0]) rtcIntersect1(tracing.scene, (struct RTCRayHit *)&packet, &arguments);

    for (uint i = 0; i < count; i++) {
        struct RTCHit hit = packet_hit(hits, width, i);
        if (hit.geomID == RTC_INVALID_GEOMETRY_ID) continue;
        EmbreePlace place = embree_place(tracing.packed, &hit);
        queries[i].hit = hit_make(place.instance, world.geometries.at[place.geometry].first_triangle + hit.primID,
                                  vec3(hit.u, hit.v, 0), RAY_AT(rays, width, tfar, i));
    }
}

static inline void packet_shadows(Query *queries, uint count, uint width) {
    Context context = context_for(queries);
    struct RTCOccludedArguments arguments = {.feature_mask = RTC_FEATURE_FLAG_ALL,
                                             .context = &context.embree,
                                             .filter = filter_shadows,
                                             .occluded = occlude_shape};
    struct RTCRay16 packet;
    alignas(64) int valid[PACKET_RAYS];
    packet_fill(&packet, valid, width, queries, count);
    if (width > 1) rtcOccluded16(valid, tracing.scene, &packet, &arguments);
    if (width == 1 && valid[0]) rtcOccluded1(tracing.scene, (struct RTCRay *)&packet, &arguments);
    for (uint i = 0; i < count; i++)
        if (RAY_AT(&packet, width, tfar, i) < 0) queries[i].shadow = SHADOW_BLOCKED;
}

KERNEL Hit trace_closest(Ray ray) {
    if (world.settings.mode == MODE_STEPS) return bvh_closest(ray); // Embree does not tell how many nodes it visits.
    Query query = query_for(ray);
    packet_closest(&query, 1, 1);
    return query.hit;
}

KERNEL uint trace_shadow(Ray ray) {
    Query query = query_for(ray);
    packet_shadows(&query, 1, 1);
    return query.shadow;
}

static inline void trace_run_closest(Query *queries, uint count) {
    uint i = 0;
    for (; i + LEAST_PACKET_RAYS <= count && world.settings.mode != MODE_STEPS; i += PACKET_RAYS)
        packet_closest(&queries[i], min(count - i, (uint)PACKET_RAYS), PACKET_RAYS);
    for (; i < count; i++) queries[i].hit = trace_closest(queries[i].ray);
}

static inline void trace_run_shadows(Query *queries, uint count) {
    uint i = 0;
    for (; i + LEAST_PACKET_RAYS <= count; i += PACKET_RAYS)
        packet_shadows(&queries[i], min(count - i, (uint)PACKET_RAYS), PACKET_RAYS);
    for (; i < count; i++) queries[i].shadow = trace_shadow(queries[i].ray);
}

static inline void trace_all(Query *const *queries, uint count, bool for_shadows) {
    for (uint first = 0; first < count; first += PACKET_RAYS) {
        Query run[PACKET_RAYS];
        uint size = min(count - first, (uint)PACKET_RAYS);
        for (uint i = 0; i < size; i++) run[i] = query_for(queries[first + i]->ray);
        (for_shadows ? trace_run_shadows : trace_run_closest)(run, size);
        for (uint i = 0; i < size; i++) *queries[first + i] = run[i];
    }
}

static inline void trace_all_closest(Query *const *queries, uint count) { trace_all(queries, count, false); }
static inline void trace_all_shadows(Query *const *queries, uint count) { trace_all(queries, count, true); }
