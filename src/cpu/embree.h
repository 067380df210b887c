// Opening Embree.
#pragma once

#include <embree4/rtcore.h>

#include "firn.h"
#include "pack/box.h"

// Uses as many threads as OpenMP does.
[[nodiscard]] RTCDevice embree_open(firn_error *error);
// False if any call on this thread has failed since the last check.
[[nodiscard]] bool embree_check(RTCDevice device, firn_error *error);

static inline struct RTCBounds embree_bounds(Box box) {
    return (struct RTCBounds){box.low.x, box.low.y, box.low.z, 0, box.high.x, box.high.y, box.high.z, 0};
}
