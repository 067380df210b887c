// Loads a file through the public API and looks at its volume. One scene is held at a time.
#pragma once

#include "worlds/writer.h"

// The arguments after the path are fields of firn_load_options. Returns the number of voxels.
#define LOAD(path, ...) load_voxels(path, &(firn_load_options){__VA_ARGS__})
// Returns the message of a load that must fail.
#define REFUSAL(path, ...) load_refusal(path, &(firn_load_options){__VA_ARGS__})

uint64_t load_voxels(const char *path, const firn_load_options *options);
const char *load_refusal(const char *path, const firn_load_options *options);

firn_scene_info loaded_info(void);
const firn_scene *loaded_scene(void);
// The warnings of the last load.
const char *loaded_warnings(void);
// The material's name without "minecraft:", or "" for empty space.
const char *name_at(int32_t x, int32_t y, int32_t z);
const firn_voxel_material *material_at(int32_t x, int32_t y, int32_t z);

// Saves the file under `name` again and again, cut short or with bytes changed. Each must load or be refused with a
// message that names it, and at least one must be refused.
void assert_survives_damage(const Blob *intact, const char *name);
