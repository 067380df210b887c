// A small scene with one of everything, for tests that compare two ways to the same picture.
#pragma once

#include "light/suites.h"

typedef struct {
    double scale;
    dvec3 position;
    bool instanced; // Its three balls share a mesh.
} Showroom;

firn_scene *showroom_scene(Showroom room);
firn_settings showroom_settings(Showroom room);
