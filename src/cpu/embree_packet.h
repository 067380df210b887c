// Embree's packets of any width. Each member of the plain struct becomes an array, and the library gives C no
// accessors.
#pragma once

#include "base/memory.h"
#include "cpu/embree.h"
#include "kernel/ray.h"

#define PACKET_AT(Plain, packet, width, member, i)                                                                     \
    ((typeof((Plain){}.member) *)(packet))[offsetof(Plain, member) / sizeof(float) * (width) + (i)]
#define RAY_AT(rays, width, member, i) PACKET_AT(struct RTCRay, rays, width, member, i)
#define HIT_AT(hits, width, member, i) PACKET_AT(struct RTCHit, hits, width, member, i)

static inline void *packet_hits(void *rays_and_hits, uint width) {
    return (char *)rays_and_hits + width * sizeof(struct RTCRay);
}

// Its id is its place.
static inline void packet_set_ray(void *rays, uint width, uint i, Ray ray) {
    const float numbers[] = {ray.origin.x,    ray.origin.y,    ray.origin.z,    ray.t_min,
                             ray.direction.x, ray.direction.y, ray.direction.z, 0,
                             ray.t_max};
#pragma unroll
    for (uint member = 0; member < COUNT_OF(numbers); member++) ((float *)rays)[member * width + i] = numbers[member];
    RAY_AT(rays, width, mask, i) = NONE;
    RAY_AT(rays, width, id, i) = i;
    RAY_AT(rays, width, flags, i) = 0;
}

static inline vec3 packet_direction(void *rays, uint width, uint i) {
    return vec3(RAY_AT(rays, width, dir_x, i), RAY_AT(rays, width, dir_y, i), RAY_AT(rays, width, dir_z, i));
}

static inline struct RTCHit packet_hit(void *hits, uint width, uint i) {
#define COPY(member) .member = HIT_AT(hits, width, member, i)
    return (struct RTCHit){COPY(Ng_x),   COPY(Ng_y),      COPY(Ng_z),         COPY(u), COPY(v), COPY(primID),
                           COPY(geomID), COPY(instID[0]), COPY(instPrimID[0])};
#undef COPY
}
