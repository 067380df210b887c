// The structs that the packer writes and the kernels read. Positions are relative to an origin near the camera.
#ifndef KERNEL_LAYOUT_H
#define KERNEL_LAYOUT_H

#include "kernel/algebra.h"
#include "kernel/voxel_node.h"

ARRAY(Floats, float, 4);
ARRAY(Uints, uint, 4);
ARRAY(Vec4s, vec4, 16);

// ---- Shapes ---------------------------------------------------------------------------------------------------------

STRUCT(Vertex) {
    float x, y, z;
    uint normal; // pack_direction
    vec2 uv;
    uint tangent; // pack_direction, with the lowest bit set where the bitangent is -cross(normal, tangent)
    uint extra;   // An index into World.extras, or NONE.
};
ARRAY(Vertices, Vertex, 8);

KERNEL vec3 vertex_position(Vertex vertex) { return vec3(vertex.x, vertex.y, vertex.z); }

// What few meshes have.
STRUCT(VertexExtra) {
    vec2 uv;
    uvec2 color; // 16 bits a channel
};
ARRAY(VertexExtras, VertexExtra, 8);

// Three vertices and the geometry.
ARRAY(Triangles, uvec4, 16);

// The triangles of one primitive.
STRUCT(Geometry) {
    uint first_triangle;
    uint material;
    uint flags;         // The material's, so that traversal need not read it.
    uint first_emitter; // Where its triangles start in World.emitter_ranks, or NONE.
};
ARRAY(Geometries, Geometry, 4);

CONSTANT uint SHAPE_MESH = 0u;
CONSTANT uint SHAPE_SPHERE = 1u; // Of radius 1 around the origin.
CONSTANT uint SHAPE_VOLUME = 2u;

STRUCT(Instance) {
    Affine to_world;
    Affine to_object;
    uint shape;
    uint index;         // Of the packed mesh, the sphere's material, or the volume.
    uint first_emitter; // Or NONE.
    float handedness;   // -1 under a mirror, else 1.
};
ARRAY(Instances, Instance, 16);

STRUCT(Volume) {
    VoxelVolume voxels;
    uint instance;
    uint material_base; // Added to a voxel's number, it gives the material.
    uint skin_base;     // Likewise for a skin of its models.
    uint padding;
};
ARRAY(Volumes, Volume, 16);

// ---- Materials ------------------------------------------------------------------------------------------------------

CONSTANT uint MATERIAL_MASKED = 1u;
CONSTANT uint MATERIAL_BLENDED = 2u;
CONSTANT uint MATERIAL_CULLED = 4u; // Camera rays pass through its back.
CONSTANT uint MATERIAL_CLEAR = 8u;  // Somewhere it may be smooth glass, which shadow rays cross.
CONSTANT uint MATERIAL_SOLID = 16u; // It bounds a medium.
CONSTANT uint MATERIAL_EMITS_FRONT = 32u;
CONSTANT uint MATERIAL_EMITS_BACK = 64u;
CONSTANT uint MATERIAL_NEEDS_TANGENTS = 128u;
CONSTANT uint MATERIAL_TANGENTS_FROM_UV1 = 256u;
CONSTANT uint MATERIAL_SKIN = 512u; // Of a voxel's model.
CONSTANT uint MATERIAL_GROUND = 0x8000u;
CONSTANT uint MATERIAL_UNLIT = 0x10000u;
CONSTANT uint MATERIAL_FINISHED = 0x20000u; // Its Finish changes how it looks.
CONSTANT uint MATERIAL_CUTOUT = MATERIAL_MASKED | MATERIAL_BLENDED;

// In the order of firn_texture_slot.
CONSTANT uint SLOT_BASE_COLOR = 0u;
CONSTANT uint SLOT_METALLIC_ROUGHNESS = 1u;
CONSTANT uint SLOT_NORMAL = 2u;
CONSTANT uint SLOT_EMISSION = 3u;
CONSTANT uint SLOT_SPECULAR = 4u;
CONSTANT uint SLOT_SPECULAR_COLOR = 5u;
CONSTANT uint SLOT_TRANSMISSION = 6u;
CONSTANT uint SLOT_CLEARCOAT = 7u;
CONSTANT uint SLOT_CLEARCOAT_ROUGHNESS = 8u;
CONSTANT uint SLOT_CLEARCOAT_NORMAL = 9u;
CONSTANT uint SLOT_SHEEN_COLOR = 10u;
CONSTANT uint SLOT_SHEEN_ROUGHNESS = 11u;
CONSTANT uint SLOT_ANISOTROPY = 12u;
CONSTANT uint SLOT_IRIDESCENCE = 13u;
CONSTANT uint SLOT_IRIDESCENCE_THICKNESS = 14u;
CONSTANT uint SLOT_TRANSLUCENCY = 15u;
CONSTANT uint SLOT_TRANSLUCENCY_COLOR = 16u;
CONSTANT uint SLOT_GLOSSINESS = 17u;

// The layers that few materials have. All zeros are none.
STRUCT(Finish) {
    vec4 sheen;        // Colour, and roughness.
    vec4 translucency; // Diffuse transmission: colour, and factor.
    vec4 film;         // Iridescence: factor, index, and the least and the actual thickness in nanometres.
    vec4 grain;        // Anisotropy: direction, and strength. A Material has the direction in tangent space.
};

STRUCT(Material) {
    vec4 base_color;
    vec4 specular;   // Colour, and factor.
    vec4 emission;   // rgb
    vec4 absorption; // rgb, and scattering, per scene unit
    float metallic, roughness, transmission, ior;
    uint flags;
    uint textured;      // A bit for each slot that has a texture.
    uint first_texture; // Those textures follow each other in World.textures.
    float normal_scale;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float alpha_cutoff;
    Finish finish;
    float dispersion;
    uint nested; // Its place in World.nested, counted from 1, or 0.
    uvec2 padding;
};
ARRAY(Materials, Material, 16);

// A material whose solids meet others, with the sizes of the smallest and the largest of them.
STRUCT(Nested) {
    uint material;
    float least, most;
};
ARRAY(Nesteds, Nested, 4);

CONSTANT uint MOST_NESTED = 127u;

// In the order of firn_wrap.
CONSTANT uint WRAP_REPEAT = 0u;
CONSTANT uint WRAP_CLAMP = 1u;
CONSTANT uint WRAP_MIRROR = 2u;

CONSTANT uint TEXTURE_SRGB = 1u;
CONSTANT uint TEXTURE_NEAREST = 2u;
CONSTANT uint TEXTURE_UV1 = 4u;
CONSTANT uint TEXTURE_CUTOUT = 8u; // Its alpha says where the surface is.
CONSTANT uint TEXTURE_SHARP = 16u; // It is never read from smaller copies.

// An image as one slot of one material uses it.
STRUCT(Texture) {
    vec4 uv_matrix; // Two rows.
    vec2 uv_offset;
    Uints texels; // RGBA8
    uvec2 size;
    uint wrap; // For u in the low byte, for v in the next.
    uint flags;
    Uints mips; // Its smaller copies, from level 1 on.
    uint last_level;
    uint start; // In `texels`; zero until texture_level moves to a copy.
};
ARRAY(Textures, Texture, 16);

// ---- Lights ---------------------------------------------------------------------------------------------------------

// A point or spot light.
STRUCT(Lamp) {
    vec4 position;  // xyz, and 1 / range^2
    vec4 direction; // xyz
    vec4 intensity; // rgb
    // The spot's falloff is the square of saturate(cosine * scale + offset).
    float cone_scale, cone_offset;
    uvec2 padding;
};
ARRAY(Lamps, Lamp, 16);

// A directional light, or the sky's sun.
STRUCT(Sun) {
    vec4 direction;  // Toward it, and 1 - cos of its disc's radius, which only the first may have.
    vec4 irradiance; // rgb, and luminance
};
ARRAY(Suns, Sun, 16);

CONSTANT int FACE_TILE = 8;

// In place of a face, for voxels whose models are no cubes: a level tile of them, or one alone.
CONSTANT int CLUSTER_OF_MODELS = 6;
CONSTANT int CLUSTER_OF_ONE = 7;

// Glowing voxel faces of one material, in a tile of 8x8 on one plane.
STRUCT(FaceCluster) {
    ivec4 cell; // The tile's lowest, and the face: its outward normal is -X, +X, -Y, +Y, -Z or +Z.
    uvec2 mask; // Bit a + 8 b is the cell a along the next axis after the normal's, and b along the one after that.
    uint voxel; // Or the model.
    uint emitter;
};
ARRAY(FaceClusters, FaceCluster, 16);

// A leaf of the light tree.
STRUCT(Emitter) {
    uint instance; // NONE for a lamp.
    uint index;    // Of the lamp, the triangle, or the cluster of voxel faces.
    uint parent;   // 4 * node + child
};
ARRAY(Emitters, Emitter, 4);

CONSTANT uint LIGHT_LEAF = 0x80000000u;

// Four children side by side. Each lies in a sphere and has its normals in a cone; it shines no further from a normal
// than the angle whose cosine is `reach`. One with a `cos_cone` of 1 is flat, and has its centre in its plane. An
// unused child has no power.
STRUCT(LightNode) {
    vec4 x, y, z, radius;
    vec4 axis_x, axis_y, axis_z, cos_cone, sin_cone, reach;
    vec4 power;  // Luminous intensity along a normal.
    uvec4 child; // A node, or LIGHT_LEAF | emitter.
    uint parent; // 4 * node + child, or NONE.
    uint padding[3];
};
ARRAY(LightNodes, LightNode, 16);

STRUCT(Sky) {
    vec4 haze;       // rgb extinction per scene unit
    vec4 level;      // The radiance of a white floor under the map and the suns; found only for a scene with a ground.
    Floats radiance; // rgb a texel
    // Lists of cumulative odds, as kernel/sky.h describes them: one for the rows, then one for each row.
    Floats odds;
    uvec2 size;    // Zero without a map.
    vec2 rotation; // Cosine and sine.
    float strength;
    float irradiance; // About what its sampled part gives a surface. Zero where it is not sampled.
    uvec2 padding;
};

// ---- The camera and the whole ---------------------------------------------------------------------------------------

// In the order of firn_projection.
CONSTANT uint PROJECTION_PERSPECTIVE = 0u;
CONSTANT uint PROJECTION_ORTHOGRAPHIC = 1u;
CONSTANT uint PROJECTION_PANORAMA = 2u;

CONSTANT uint FILTER_STEPS = 256u;

STRUCT(Camera) {
    Affine to_world;
    vec2 half_extent;
    uvec2 size; // Of the film.
    float near, far, lens_radius, focus_distance;
    Floats filter_offsets; // The pixel filter's inverse distribution, in FILTER_STEPS + 1 values.
    uint projection;
    uint first_row, picture_rows; // The film may be a band of a larger picture.
    float clear_span;             // Haze starts this far from it.
    uint padding[2];
};

// In the order of firn_mode.
CONSTANT uint MODE_PATH = 0u;
CONSTANT uint MODE_REALTIME = 1u;
CONSTANT uint MODE_ALBEDO = 2u;
CONSTANT uint MODE_NORMAL = 3u;
CONSTANT uint MODE_DEPTH = 4u;
CONSTANT uint MODE_STEPS = 5u;
CONSTANT uint MODE_SLICE = 6u;

// It lies between two heights, and has no end sideways.
STRUCT(Fog) {
    float density, bottom, top;
};

STRUCT(Settings) {
    uint seed, bounces, mode, transparent;
    float most_radiance;
    float most_glare; // The radiance at which the camera sees a white texel of a glowing skin, at most.
    Fog fog;
};

// In the order of firn_shadow_filter.
CONSTANT uint SHADOWS_DENOISE = 0u;
CONSTANT uint SHADOWS_BLUR = 1u;
CONSTANT uint SHADOWS_UNFILTERED = 2u;

// Each radius is x + y * distance.
STRUCT(RealtimeSettings) {
    vec2 light_radius; // By the distance to the light, which for a sun is 1.
    vec2 ao_radius;    // By the distance from the camera.
    float ambient;
    uint shadow_samples, shadow_filter;
    uint visibility; // A firn_visibility, for the host.
};

// Tables that no scene changes. tools/make_tables.c describes them and computes them for the build.
CONSTANT uint ALBEDO_STEPS = 32u;
CONSTANT uint GLASS_STEPS = 33u;
CONSTANT uint GRAIN_STEPS = 12u;
CONSTANT uint NOISE_TILE = 64u;

STRUCT(Tables) {
    vec2 ggx_albedo[ALBEDO_STEPS * ALBEDO_STEPS];
    vec4 glass_albedo[GLASS_STEPS * ALBEDO_STEPS * ALBEDO_STEPS];
    vec2 grain_albedo[GRAIN_STEPS * GRAIN_STEPS * GRAIN_STEPS * GRAIN_STEPS];
    float sheen_albedo[ALBEDO_STEPS * ALBEDO_STEPS];
    uint pixel_shifts[NOISE_TILE * NOISE_TILE];
    float from_srgb[256];
};
ARRAY(TablesAt, Tables, 16);

CONSTANT uint BVH_MOST_DEPTH = 64u;

// A node of the wide BVH, and a triangle in the order of its leaves. kernel/bvh_walk.h describes them.
STRUCT(BvhNode) {
    uvec4 origin, links, x, y, z;
};
ARRAY(BvhNodes, BvhNode, 16);
STRUCT(BvhTriangle) {
    vec4 a, b, c;
};
ARRAY(BvhTriangles, BvhTriangle, 16);

// What a scene may do without. kernel/world.h turns each into a constant.
CONSTANT uint FEATURE_INSTANCES = 0u; // Without it, all is in instance 0, which stands as it is.
CONSTANT uint FEATURE_TRIANGLES = 1u;
CONSTANT uint FEATURE_SPHERES = 2u;
CONSTANT uint FEATURE_VOLUMES = 3u;
CONSTANT uint FEATURE_CUTOUTS = 4u;
CONSTANT uint FEATURE_TEXTURES = 5u;
CONSTANT uint FEATURE_GLASS = 6u;
CONSTANT uint FEATURE_CLEARCOAT = 7u;
CONSTANT uint FEATURE_EMITTERS = 8u;
CONSTANT uint FEATURE_DATA_MODE = 9u;
CONSTANT uint FEATURE_BVH = 10u; // Without it, the scene is one volume, in LONE_INSTANCE.
CONSTANT uint FEATURE_GROUND = 11u;
CONSTANT uint FEATURE_SHEEN = 12u;
CONSTANT uint FEATURE_ANISOTROPY = 13u;
CONSTANT uint FEATURE_IRIDESCENCE = 14u;
CONSTANT uint FEATURE_TRANSLUCENCY = 15u;
CONSTANT uint FEATURE_DISPERSION = 16u;
CONSTANT uint FEATURE_GLOSSINESS = 17u;
CONSTANT uint FEATURE_UNLIT = 18u;
CONSTANT uint FEATURE_NESTING = 19u;
CONSTANT uint FEATURE_FOG = 20u;
CONSTANT uint FEATURE_CLOUDS = 21u; // Solids that scatter.
CONSTANT uint FEATURE_MODELS = 22u; // Of voxels.
CONSTANT uint FEATURE_COUNT = 23u;

CONSTANT uint LONE_INSTANCE = 1u;

STRUCT(World) {
    Camera camera;
    Sky sky;
    // Copies for a scene without FEATURE_BVH. A GPU reads them from here with no load and no register.
    Instance lone_instance;
    Volume lone_volume;
    TablesAt tables;

    Vertices vertices;
    VertexExtras extras;
    Triangles triangles;
    Geometries geometries;
    Instances instances;
    Volumes volumes;
    Materials materials;
    Textures textures;
    Nesteds nested;

    Suns suns;
    Lamps lamps;
    Emitters emitters;
    Uints emitter_ranks; // For each triangle of an emissive geometry: its place among its instance's emitters, or NONE.
    FaceClusters clusters;
    Uints cluster_table; // A hash table of clusters, with NONE in its gaps.
    LightNodes light_nodes;

    BvhNodes bvh_nodes;
    BvhTriangles bvh_triangles;
    uint64_t top_level; // What the device's own ray tracing starts from.

    uint sun_count, emitter_count, volume_count, cluster_table_size;
    Settings settings;
    uint clouds;    // 1 where a material scatters, for a device that keeps every feature.
    uint has_lamps; // 1 with a point or spot light, or with emission above 1.
};

#endif
