// A ray and its answer.
#pragma once

#include "kernel/ray.h"

typedef struct {
    Ray ray;
    Hit hit;
    uint shadow; // The answer for a shadow ray.
} Query;
