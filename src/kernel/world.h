// The scene being rendered, as every kernel sees it, and the features that a GPU compiles out where it has no use
// for them.
#ifndef KERNEL_WORLD_H
#define KERNEL_WORLD_H

#include "kernel/layout.h"

UNIFORM(0, World, world);

FEATURE(FEATURE_INSTANCES, HAS_INSTANCES);
FEATURE(FEATURE_TRIANGLES, HAS_TRIANGLES);
FEATURE(FEATURE_SPHERES, HAS_SPHERES);
FEATURE(FEATURE_VOLUMES, HAS_VOLUMES);
FEATURE(FEATURE_CUTOUTS, HAS_CUTOUTS);
FEATURE(FEATURE_TEXTURES, HAS_TEXTURES);
FEATURE(FEATURE_GLASS, HAS_GLASS);
FEATURE(FEATURE_CLEARCOAT, HAS_CLEARCOAT);
FEATURE(FEATURE_EMITTERS, HAS_EMITTERS);
FEATURE(FEATURE_DATA_MODE, HAS_DATA_MODE);
FEATURE(FEATURE_BVH, HAS_BVH);
FEATURE(FEATURE_GROUND, HAS_GROUND);

KERNEL bool is_sphere(uint instance) { return HAS_SPHERES && world.instances.at[instance].shape == SHAPE_SPHERE; }
KERNEL bool is_volume(uint instance) { return HAS_VOLUMES && world.instances.at[instance].shape == SHAPE_VOLUME; }

#endif
