// Small scenes and settings for the tests of views, lighting and pictures.
#pragma once

#include "scene/scene.h"
#include "support/test.h"

// SETTINGS("size", "4x3", "fov", "60") starts from the defaults.
#define SETTINGS(...) props_settings((const char *const[]){__VA_ARGS__ __VA_OPT__(, ) nullptr})
firn_settings props_settings(const char *const *pairs);

firn_scene *props_scene(void);
// The square from -1 to 1 in x and y, facing +Z, as `transform` places it.
void props_add_square(firn_scene *scene, firn_transform transform, float emission);
void props_add_camera(firn_scene *scene, firn_camera camera, const double eye[static 3]);
