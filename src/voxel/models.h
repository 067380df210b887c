// The shapes and textures of a volume's materials, and its biomes. kernel/voxel_model.h describes the parts.
#pragma once

#include "base/memory.h"
#include "kernel/voxel_model.h"

enum { ALL_SIDES = 63 };
enum { MOST_MODEL_FACES = 120 << 16, MOST_MODEL_TEXELS = 1 << 29, MOST_MODEL_TURNS = 1 << 20, MOST_SKINS = 1 << 20 };
enum { MOST_BIOMES = 256 };

enum { SKIN_METALLIC_ROUGHNESS, SKIN_NORMAL, SKIN_EMISSION, SKIN_TRANSMISSION, SKIN_MAPS };

// The material of a face, which its own texels and its tint multiply. One that transmits is a thin wall.
typedef struct {
    float color[3], emission[3];
    float roughness, metallic, transmission, ior;
    ModelImage maps[SKIN_MAPS]; // As glTF has them.
} Skin;

// The arrays that VoxelModels points at, by the same names. The first two follow from a volume and from the others.
#define MODEL_ARRAYS(X) X(uint, of_voxel) X(uint, biome_slots) MODEL_PARTS(X)
#define MODEL_PARTS(X)                                                                                                 \
    X(VoxelModel, models)                                                                                              \
    X(ModelBox, boxes)                                                                                                 \
    X(Affine, turns)                                                                                                   \
    X(ModelFace, faces)                                                                                                \
    X(ModelGlow, glows)                                                                                                \
    X(uint, texels)                                                                                                    \
    X(BiomeTile, biome_tiles)                                                                                          \
    X(vec4, tints)

typedef struct {
#define DECLARE(Element, name) List(Element) name;
    MODEL_ARRAYS(DECLARE)
#undef DECLARE
    List(Skin) skins;
    VoxelModels view; // From store_set_models on.
} ModelSet;

// It has `of_voxel`, which is all zeros, and nothing else.
ModelSet *model_set_create(firn_error *error);
void model_set_free(ModelSet *set);

// Whether no index in it can lead out of bounds, and its numbers are sane.
[[nodiscard]] bool model_set_check(const ModelSet *set, firn_error *error);

static inline uint32_t image_width(ModelImage image) { return image.size & 0xffff; }
static inline uint32_t image_height(ModelImage image) { return image.size >> 16; }

firn_voxel_material skin_optics(const Skin *skin);
// Whether a box stands as the cell does and fills it.
bool box_is_full(ModelBox box);

// These speak of a model together with its alternatives.
bool model_is_cube(const ModelSet *set, uint32_t first);
float model_power(const ModelSet *set, uint32_t first); // The mean.
// A bit for each of the cell's sides: that all of them close against a neighbour's light, and that is nearest to some
// glow's normal.
uint8_t model_covered_sides(const ModelSet *set, uint32_t first);
uint8_t model_glowing_sides(const ModelSet *set, uint32_t first);

typedef struct {
    vec3 low, high;
} GlowBox;

GlowBox model_glow_box(const ModelSet *set, uint32_t first);
