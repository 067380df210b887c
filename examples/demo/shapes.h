// Meshes from formulas. Each shape maps the unit square to a surface that is counter-clockwise from outside.
#pragma once

#include <firn.h>

typedef float Point __attribute__((ext_vector_type(3)));
typedef Point Shape(float u, float v);

// All but the panel stand on y = 0 and are about a unit in size.
Shape shape_knot, shape_vase, shape_plinth, shape_sweep, shape_panel;

// Samples a shape on a grid, with (u, v) as its texture coordinates.
firn_mesh_id shape_mesh(firn_scene *scene, Shape *shape, uint32_t columns, uint32_t rows, firn_material_id material,
                        firn_error *error);
