// Questions about a scene's shape that placing a camera raises. They need no acceleration structure.
#pragma once

#include "scene/scene.h"

enum { OUTLINE_DIRECTIONS = 5 }; // A frustum's four sides, and its axis.

// The scene's area-weighted mean normal. Its length is 1 for a flat sheet, and 0 for a closed solid.
void outline_facing(const firn_scene *scene, double facing[static 3]);

// For each direction, the greatest dot product that it has with the way from `origin` to a point of the scene.
void outline_reach(const firn_scene *scene, const double origin[static 3],
                   const dvec3 directions[static OUTLINE_DIRECTIONS], double reach[static OUTLINE_DIRECTIONS]);

// How far a ray with a unit direction goes before it meets a triangle or a sphere. Infinite where it meets none.
double outline_distance(const firn_scene *scene, const double origin[static 3], const double direction[static 3]);
