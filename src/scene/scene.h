// What is to be drawn, with no file format and no device in it. Everything enters through the firn_scene_add
// functions, which check it, so later stages trust what they find here. A handle's id is its index plus one.
#pragma once

#include "base/memory.h"
#include "scene/space.h"
#include "voxel/measure.h"

enum { MOST_TEXELS = 1 << 29 };       // In one texture.
enum { MOST_INSTANCES = 16'000'000 }; // It keeps the packed array of them under 4 GiB.

// 8-bit RGBA, top row first.
typedef struct {
    uint32_t width, height;
    uint8_t *rgba;
} Bitmap;

// A primitive here owns its arrays. It has indices, a material, at least one triangle and finite positions, and it
// has tangents if it has normals and its material a normal map.
typedef struct {
    firn_primitive *primitives;
    size_t primitive_count, triangle_count;
    Bounds bounds;
} Mesh;

typedef struct {
    uint32_t mesh; // An index.
    firn_transform transform;
} MeshPlacement;

typedef struct {
    firn_volume *volume; // The scene's own snapshot.
    VoxelBox cells;      // Its bounds, which may be empty.
    firn_transform transform;
} VolumePlacement;

typedef struct Rig Rig;
typedef struct Origin Origin;

typedef struct {
    firn_texture_id texture;
    char *path; // Absolute.
} TextureFile;

// Counts the changes of each kind, so that a session can tell what to do again.
typedef struct {
    uint64_t structure; // What is placed, and which textures it has.
    uint64_t poses;     // Of meshes.
    uint64_t materials, voxels, suns, cameras;
    uint64_t emitters; // Lamps, and the glowing faces of voxels.
} SceneRevisions;

struct firn_scene {
    List(Bitmap) textures;
    List(firn_material) materials;
    List(char *) material_names; // One for each material; NULL where it has none.
    List(Mesh) meshes;
    List(MeshPlacement) instances;
    List(firn_sphere) spheres;
    List(VolumePlacement) volumes;
    List(firn_light) lights;
    List(firn_camera) cameras;
    List(Rig) rigs;                    // One for each file with animations.
    List(Origin) origins;              // One for each model or world that was read.
    List(TextureFile) texture_files;   // The images that a scene file named.
    firn_material_id default_material; // Added when something first needs it.
    SceneRevisions replaced;           // Leaves out additions.
};

// As firn_scene_add_texture, but takes the texels instead of copying them, also when it fails.
firn_texture_id scene_take_texture(firn_scene *scene, Bitmap bitmap, firn_error *error);

// A matt grey that shows from both sides, for files that are not glTF and say no more.
firn_material material_plain(void);

// As firn_scene_add_material. The name is copied, and may be NULL.
firn_material_id scene_add_named_material(firn_scene *scene, const char *name, const firn_material *material,
                                          firn_error *error);

// Checks a material's handle, and replaces "none" with glTF's default material.
[[nodiscard]] bool scene_resolve_material(firn_scene *scene, firn_material_id *material, firn_error *error);

// Refuses at once more instances than any device would take.
[[nodiscard]] bool scene_reserve_instances(firn_scene *scene, size_t count, firn_error *error);

// Removes everything added since `earlier`, a plain copy of the struct, was made.
void scene_restore(firn_scene *scene, const firn_scene *earlier);

SceneRevisions scene_revisions(const firn_scene *scene);
// Counts a change to a light.
void scene_note_light(firn_scene *scene, size_t index);

// The box around everything placed.
Bounds scene_bounds(const firn_scene *scene);
