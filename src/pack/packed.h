// A scene as the flat arrays that kernels read. It borrows the scene's texels and voxels and the environment's map,
// which must outlive it.
//
// Mesh 0 holds every still mesh that is placed only once, moved into place, and instance 0 stands for it. Then come the
// other still meshes, those that an animation moves, and those that it deforms. The instances of each follow each
// other, and after them come the shapes: spheres, then volumes.
#pragma once

#include "kernel/layout.h"
#include "pack/box.h"
#include "scene/environment.h"
#include "scene/scene.h"
#include "scene/view.h"

// These keep each array under 4 GiB.
enum { MOST_TRIANGLES = 64'000'000, MOST_VERTICES = 128'000'000 };

// The arrays that World points at, by the same names.
#define PACKED_ARRAYS(X)                                                                                               \
    X(Vertex, vertices)                                                                                                \
    X(VertexExtra, extras)                                                                                             \
    X(uvec4, triangles)                                                                                                \
    X(Geometry, geometries)                                                                                            \
    X(Instance, instances)                                                                                             \
    X(Volume, volumes)                                                                                                 \
    X(FaceCluster, clusters)                                                                                           \
    X(uint, cluster_table)                                                                                             \
    X(Material, materials)                                                                                             \
    X(Texture, textures)                                                                                               \
    X(Nested, nested)                                                                                                  \
    X(Sun, suns)                                                                                                       \
    X(Lamp, lamps)                                                                                                     \
    X(Emitter, emitters)                                                                                               \
    X(uint, emitter_ranks)                                                                                             \
    X(LightNode, light_nodes)                                                                                          \
    X(BvhNode, bvh_nodes)                                                                                              \
    X(BvhTriangle, bvh_triangles)

typedef struct {
    uint32_t first, count;
} Range;

typedef struct {
    Range geometries, triangles, instances;
} PackedMesh;

// What a tree's top level is built from.
typedef struct {
    Box *boxes;      // For each instance.
    Box *mesh_boxes; // For each mesh.
} Outlines;

typedef struct {
    World world; // With the host's addresses.
    uint32_t features[FEATURE_COUNT];
    double origin[3]; // In the scene's coordinates.
    Bounds bounds;    // Likewise.
    bool roofless;    // As the view was.
    bool culls;       // Some material is MATERIAL_CULLED.

    // For real-time mode.
    RealtimeSettings realtime;
    List(float) blurred_sky; // Empty until it is needed.
    double glow;             // Luminance times area, summed over the glowing surfaces.

#define DECLARE(Element, name) List(Element) name;
    PACKED_ARRAYS(DECLARE)
#undef DECLARE
    List(PackedMesh) meshes;
    // Objects count from 1 through the scene's instances, spheres and volumes. A flattened instance has 0, and its
    // geometries tell.
    List(uint32_t) instance_objects, geometry_objects;
    Range shapes;                             // Among the instances.
    List(const firn_volume *) volume_sources; // For each of `volumes`.
    List(Box) volume_boxes;                   // Likewise: around all the cells that it has had, from its anchor.
    List(uint32_t *) mips;                    // What `textures` point at.
    List(float) sky_odds;
    float sky_brightness; // Sky.irradiance at a strength of 1.
    firn_filter filter;
    float filter_offsets[FILTER_STEPS + 1];

    // What a pose can change.
    struct {
        Range instances;
        uint32_t first_geometry;            // Of their meshes.
        List(uint32_t) deformed;            // For each of the last meshes: the scene's.
        uint32_t first_vertex, first_extra; // Of those.
        List(uint32_t) unplaced;            // The scene's placements that are scaled to nothing.
        bool flattens;                      // Something that it can change is flat or empty, and so has no instance.
    } posed;

    // What the BVH's top level is built from. Its root is node 0. The deforming meshes' trees start at `first_node` and
    // `first_triangle`, and the rest of the top level follows them.
    struct {
        uint32_t *mesh_roots;
        Outlines outlines;
        uint32_t first_node, first_triangle, depth_below;
    } top;

    SceneRevisions revisions; // What was packed.
    Environment environment;
} Packed;

// Packs all but the BVH, which only some tracers need.
[[nodiscard]] Packed *pack_scene(const firn_scene *scene, const firn_settings *settings, const View *view,
                                 const Environment *environment, firn_error *error);
[[nodiscard]] bool pack_bvh(Packed *packed, firn_error *error);
// Changes the camera and the settings that kernels read.
void pack_view(Packed *packed, const firn_settings *settings, const View *view);
// Narrows the film to some rows of the view.
void pack_band(Packed *packed, uint32_t first_row, uint32_t rows);
void packed_free(Packed *packed);

// Pointers to the textures, with the uses of one image and of one set of mips next to each other. The caller frees
// them.
Texture **textures_by_image(Texture *textures, size_t count, firn_error *error);

// What a voxel's faces are shaded with.
firn_material material_from_voxel(const firn_voxel_material *voxel);

static inline uint32_t packed_first_deformed(const Packed *packed) {
    return (uint32_t)(packed->meshes.count - packed->posed.deformed.count);
}

uint32_t packed_triangle_count(const Packed *packed, uint32_t geometry);
// The box around a sphere or a volume in its instance's space.
Box packed_shape_box(const Packed *packed, uint32_t instance);
const Tables *pack_tables(void);
