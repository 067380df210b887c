// The scene being rendered, as every kernel sees it, and the features that a GPU compiles out where it has no use
// for them. pack/packed.h lists them again, by the same numbers.
#ifndef KERNEL_WORLD_H
#define KERNEL_WORLD_H

#include "kernel/layout.h"

UNIFORM(0, World, world);

FEATURE(0, HAS_INSTANCES); // Without it, all is in instance 0, which stands as it is.
FEATURE(1, HAS_TRIANGLES);
FEATURE(2, HAS_SPHERES);
FEATURE(3, HAS_VOLUMES);
FEATURE(4, HAS_CUTOUTS);
FEATURE(5, HAS_TEXTURES);
FEATURE(6, HAS_GLASS);
FEATURE(7, HAS_CLEARCOAT);
FEATURE(8, HAS_EMITTERS);
FEATURE(9, HAS_DATA_MODE);

#endif
