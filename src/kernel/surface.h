// From a hit to the geometry of the surface there.
#ifndef KERNEL_SURFACE_H
#define KERNEL_SURFACE_H

#include "kernel/shapes.h"
#include "kernel/voxel_surface.h"

// Normals point to the front, whichever side the ray came from.
STRUCT(Surface) {
    vec3 position;
    vec3 normal;
    vec3 smooth_normal;
    vec4 tangent; // xyz, and the sign of the bitangent. Zero unless the material needs it.
    Paint paint;
    float clearance; // How far along the normal a ray must start to be sure of its side.
    float area;      // Of the triangle, or of half the voxel's face.
    uint material;
    uint outside;  // The medium in front, where the shape knows it, or NONE.
    uint inside;   // The medium behind, where that is a nest, or NONE.
    vec2 uv_areas; // What `area` measures in each UV set.
    vec2 uv_patch; // Likewise, the patch that the ray stands for. Zero until surface_widen.
};

// A surface that is flat, untextured and in the open, until its shape says more.
KERNEL Surface surface_make(vec3 position, vec3 smooth_normal, uint material) {
    Surface surface = {position,   smooth_normal, smooth_normal, vec4(0.0f), paint_plain(vec4(0.0f)),
                       0.0f,       0.0f,          material,      NONE,       NONE,
                       vec2(0.0f), vec2(0.0f)};
    return surface;
}

KERNEL vec3 direction_between(uint a, uint b, uint c, vec2 weights) {
    return unpack_direction(a) * (1.0f - weights.x - weights.y) + unpack_direction(b) * weights.x +
           unpack_direction(c) * weights.y;
}

// The way that u grows. v grows downward in glTF, against the bitangent.
KERNEL vec4 tangent_from_uvs(vec3 edge1, vec3 edge2, vec2 uv1, vec2 uv2) {
    float turn = uv1.x * uv2.y - uv1.y * uv2.x;
    vec3 along = edge1 * uv2.y - edge2 * uv1.y;
    return turn < 0.0f ? vec4(-along, 1.0f) : vec4(along, -1.0f);
}

// A triangle in the space of its instance; `area` and `clearance` are left to surface_place.
STRUCT(Facet) {
    Surface surface;
    vec3 edge1;
    vec3 edge2;
};

KERNEL Facet triangle_facet(uint triangle, vec2 weights) {
    uvec4 corners = world.triangles.at[triangle];
    Geometry geometry = world.geometries.at[corners.w];
    Vertex a = world.vertices.at[corners.x];
    Vertex b = world.vertices.at[corners.y];
    Vertex c = world.vertices.at[corners.z];
    vec3 edge1 = vertex_position(b) - vertex_position(a);
    vec3 edge2 = vertex_position(c) - vertex_position(a);
    Paint paint_a = vertex_paint(a);
    Paint paint_b = vertex_paint(b);
    Paint paint_c = vertex_paint(c);

    Surface surface = surface_make(vertex_position(a) + (edge1 * weights.x + edge2 * weights.y),
                                   direction_between(a.normal, b.normal, c.normal, weights), geometry.material);
    surface.paint = paint_between(paint_a, paint_b, paint_c, weights);
    vec4 uv1 = paint_b.uvs - paint_a.uvs;
    vec4 uv2 = paint_c.uvs - paint_a.uvs;
    surface.uv_areas = 0.5f * abs(uv1.xz * uv2.yw - uv1.yw * uv2.xz);
    if (has(geometry.flags, MATERIAL_NEEDS_TANGENTS)) {
        bool second = has(geometry.flags, MATERIAL_TANGENTS_FROM_UV1);
        surface.tangent =
            a.tangent == NO_DIRECTION
                ? tangent_from_uvs(edge1, edge2, second ? uv1.zw : uv1.xy, second ? uv2.zw : uv2.xy)
                : vec4(direction_between(a.tangent, b.tangent, c.tangent, weights), has(a.tangent, 1u) ? -1.0f : 1.0f);
    }
    Facet facet = {surface, edge1, edge2};
    return facet;
}

// The tangent plane, spanned by two unit edges.
KERNEL Facet sphere_facet(uint material, vec3 point) {
    Surface surface = surface_make(point, point, material);
    surface.tangent = vec4(point.z, 0.0f, -point.x, 1.0f);
    surface.uv_areas = vec2(0.25f / (PI * PI)); // As at the equator.
    if (HAS_TEXTURES && world.materials.at[material].textured != 0u) surface.paint.uvs = sphere_uvs(point);
    Frame plane = frame_around(point);
    Facet facet = {surface, plane.x, plane.y};
    return facet;
}

// A turned box is less certain than a cell's side. Longer edges give the rays that leave it more clearance.
CONSTANT float MODEL_FACET_EDGE = 4.0f;

KERNEL Facet model_facet(Hit hit, Volume volume, ModelFace face) {
    Surface surface = surface_make(hit.point, face.plane.xyz, volume.skin_base + (face.kind >> 8u));
    surface.paint = face_paint(volume.voxels, face, hit.point);
    if (HAS_TEXTURES) surface.tangent = face_tangent(face);
    if (hit.primitive >> 16u != 0u) surface.outside = volume.material_base + (hit.primitive >> 16u);
    Frame plane = frame_around(face.plane.xyz);
    float edge = is_on_model(hit) ? MODEL_FACET_EDGE : 1.0f;
    Facet facet = {surface, plane.x * edge, plane.y * edge};
    return facet;
}

// The surface belongs to the voxel that is entered, or else it is the back of the one that is left.
KERNEL Facet plain_voxel_facet(Hit hit, Volume volume) {
    uint entered = hit.primitive & 0xffffu;
    uint left = hit.primitive >> 16u;
    Frame face = face_frame(entered != 0u ? hit.face : hit.face ^ 1u);
    Surface surface = surface_make(hit.point, face.z, volume.material_base + (entered != 0u ? entered : left));
    if (entered != 0u && left != 0u) surface.outside = volume.material_base + left;
    Facet facet = {surface, face.x * sum3(face.z), face.y};
    return facet;
}

KERNEL Facet voxel_facet(Hit hit) {
    Volume volume = volume_of(hit.instance);
    uint index = HAS_MODELS ? hit_face_index(hit, volume.voxels) : NONE;
    uint tint = 0u; // As a face has it. Grass and water share one lookup, which their threads then take together.
    ivec2 column = ivec2(floor(hit.point.xz));
    Facet facet;
    if (index != NONE) {
        ModelFace face = volume.voxels.models.faces.at[index];
        facet = model_facet(hit, volume, face);
        tint = (face.kind >> 4u) & 15u;
        column = plane_cell(hit.point, face.plane).xz;
    } else {
        facet = plain_voxel_facet(hit, volume);
        if (HAS_MODELS && is_on_fluid_level(hit)) {
            facet.surface.smooth_normal = wave_normal(volume.voxels, hit.point);
            tint = TINT_WATER + 1u;
        }
    }
    if (tint != 0u)
        facet.surface.paint.color.xyz *= biome_tint(volume.voxels.models, tint - 1u, column + volume.voxels.anchor.xz);
    return facet;
}

// Moves a facet into the world, and completes it.
KERNEL Surface surface_place(Facet facet, uint instance_index) {
    Surface surface = facet.surface;
    float magnitude = 0.0f;
    float handedness = 1.0f;
    if (HAS_INSTANCES && (!HAS_BVH || instance_index != 0u)) {
        Instance instance = instance_at(instance_index);
        facet.edge1 = affine_vector(instance.to_world, facet.edge1);
        facet.edge2 = affine_vector(instance.to_world, facet.edge2);
        surface.position = affine_point(instance.to_world, surface.position);
        surface.smooth_normal = affine_normal(instance.to_object, surface.smooth_normal);
        surface.tangent =
            vec4(affine_vector(instance.to_world, surface.tangent.xyz), surface.tangent.w * instance.handedness);
        magnitude = 2.0f * max3(abs(affine_origin(instance.to_world)));
        handedness = instance.handedness;
    }

    // The edges are scaled to about 1 first, so that their product neither overflows nor vanishes.
    float extent = max(max3(max(abs(facet.edge1), abs(facet.edge2))), 1e-30f);
    vec3 across = cross(facet.edge1 * (1.0f / extent), facet.edge2 * (handedness / extent));
    float thickness = length(across);
    surface.area = 0.5f * thickness * extent * extent;
    surface.normal = thickness > 0.0f ? across / thickness : vec3(0.0f, 1.0f, 0.0f);
    surface.smooth_normal = normalize_or(surface.smooth_normal, surface.normal);
    if (dot(surface.smooth_normal, surface.normal) < 0.0f) surface.smooth_normal = -surface.smooth_normal;
    // A sliver's plane is less certain than its corners, by its length over its width.
    surface.clearance = ROUNDING * (magnitude + max3(abs(surface.position)) + extent / clamp(thickness, 0.004f, 1.0f));
    return surface;
}

KERNEL Surface surface_at(Hit hit) {
    Facet facet;
    if (is_sphere(hit.instance)) {
        facet = sphere_facet(world.instances.at[hit.instance].index, hit.point);
    } else if (!HAS_TRIANGLES || is_volume(hit.instance)) {
        facet = voxel_facet(hit);
    } else {
        facet = triangle_facet(hit.primitive, hit.point.xy);
    }
    return surface_place(facet, hit.instance);
}

// Lets textures be read as coarsely as a ray of this width sees them (Akenine-Möller et al. 2019, "Texture Level of
// Detail Strategies for Real-Time Ray Tracing"). A slanted ray sees a longer patch, which samples are left to average.
KERNEL Surface surface_widen(Surface surface, float width) {
    surface.uv_patch = surface.uv_areas * (width * width / max(surface.area, 1e-36f));
    return surface;
}

// Where a ray that leaves in the given direction starts.
KERNEL vec3 surface_exit(Surface surface, vec3 direction) {
    return surface.position +
           surface.normal * (dot(surface.normal, direction) < 0.0f ? -surface.clearance : surface.clearance);
}

#endif
