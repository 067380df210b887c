// What a world's files tell beside its blocks, for choosing a view of it. All zeros is nothing.
#pragma once

#include <stdint.h>

enum { SITE_SPAWN, SITE_PLAYER, SITE_VIEWPOINTS };

typedef struct {
    double eye[3];
    double ahead[3]; // Zero where there is no such viewpoint.
} Viewpoint;

typedef struct {
    Viewpoint viewpoints[SITE_VIEWPOINTS];
    int32_t low[2], end[2]; // The columns, by x and z, that a fitted view frames. `end` is past them.
    int32_t roof;           // Unless it is 0, a view from above the world leaves out this level and all over it.
    uint32_t padding;
} VoxelSite;
