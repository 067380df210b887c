#pragma once

#include "scene/scene.h"

void primitive_free(firn_primitive *primitive);
void mesh_free(Mesh *mesh);
