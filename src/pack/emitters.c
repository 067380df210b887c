// Finds what shines nearby, and hands it to the light tree. Whatever is left out here is still found by bounces.
#include "kernel/coverage.h"
#include "pack/light_tree.h"
#include "pack/steps.h"

// An emitter costs about 150 bytes, so without a limit a million glowing instances would undo their instancing.
enum { MOST_GLOWING_TRIANGLES = 4'000'000 };
enum { MOST_TEXTURE_SAMPLES = 256 };

bool add_emitter(Packed *packed, Lights *lights, Emitter emitter, LightBounds bounds, firn_error *error) {
    bounds.emitter = (uint32_t)packed->emitters.count;
    bounds.power = min(bounds.power, FAR);
    if (emitter.instance != NONE) packed->glow += (double)bounds.power;
    return list_push(&packed->emitters, error, emitter) && list_push(lights, error, bounds);
}

static bool add_lamp(Packed *packed, Lights *lights, const firn_light *light, firn_error *error) {
    vec3 position = vec3_narrow(dvec3_load(light->position) - dvec3_load(packed->origin));
    vec3 direction = vec3_narrow(dvec3_load(light->direction)), intensity = vec3_load(light->intensity);
    Lamp lamp = {.position = vec4(position, light->range > 0 ? 1 / square(light->range) : 0),
                 .direction = vec4(direction, 0),
                 .intensity = vec4(intensity, 0),
                 .cone_offset = 1};
    LightBounds bounds = {.center = position, .cos_cone = -1, .power = luminance(intensity)};
    if (light->type == FIRN_LIGHT_SPOT) {
        bounds.axis = direction;
        bounds.cos_cone = cosf(light->outer_angle);
        bounds.reach = 0.999f; // Just beyond the cone, for rounding.
        lamp.cone_scale = 1 / max(cosf(light->inner_angle) - bounds.cos_cone, 0.001f);
        lamp.cone_offset = -bounds.cos_cone * lamp.cone_scale;
    }
    Emitter emitter = {NONE, (uint32_t)packed->lamps.count, NONE};
    return list_push(&packed->lamps, error, lamp) && add_emitter(packed, lights, emitter, bounds, error);
}

static bool add_sphere(Packed *packed, Lights *lights, uint32_t index, firn_error *error) {
    Instance *instance = &packed->instances.at[index];
    float radius = instance->to_world.x.x, glow = luminance(packed->materials.at[instance->index].emission.xyz);
    if (glow == 0) return true;
    instance->first_emitter = (uint32_t)packed->emitters.count;
    LightBounds bounds = {.center = affine_origin(instance->to_world),
                          .radius = radius,
                          .cos_cone = -1,
                          .power = glow * PI * square(radius)};
    return add_emitter(packed, lights, (Emitter){index, 0, NONE}, bounds, error);
}

// A triangle's mean emitted luminance, from about one sample a texel.
static float triangle_glow(uvec4 corners) {
    Material material = world.materials.at[world.geometries.at[corners.w].material];
    if (!material_has_texture(material, SLOT_EMISSION)) return luminance(material.emission.xyz);

    Texture image = material_texture(material, SLOT_EMISSION);
    vec4 start = triangle_paint(corners, vec2(0.0f)).uvs;
    vec4 edge1 = triangle_paint(corners, vec2(1, 0)).uvs - start,
         edge2 = triangle_paint(corners, vec2(0, 1)).uvs - start;
    vec2 areas = abs(edge1.xz * edge2.yw - edge1.yw * edge2.xz);
    float texels = areas[has(image.flags, TEXTURE_UV1)] * (float)image.size.x * (float)image.size.y;
    int count = texels < MOST_TEXTURE_SAMPLES - 4 ? 4 + (int)texels : MOST_TEXTURE_SAMPLES;
    vec3 sum = 0;
    for (int i = 0; i < count; i++) {
        float far = sqrt(((float)i + 0.5f) / (float)count), across = fract(0.618034f * (float)i + 0.3f);
        sum += texture_read(image, start + far * mix(edge1, edge2, across)).xyz;
    }
    return luminance(material.emission.xyz * sum) / (float)count;
}

// The glowing triangles of one mesh.
typedef struct {
    uint32_t triangle;
    float glow;
} Glowing;
typedef List(Glowing) GlowingList;

static bool rank_geometry(Packed *packed, uint32_t index, GlowingList *glowing, firn_error *error) {
    Geometry *geometry = &packed->geometries.at[index];
    uint32_t count = packed_triangle_count(packed, index);
    if (!list_reserve(&packed->emitter_ranks, count, error) || !list_reserve(glowing, count, error)) return false;
    Glowing *found = &glowing->at[glowing->count];
#pragma omp parallel if (count > 1000)
    {
        world = packed->world;
#pragma omp for
        for (uint32_t i = 0; i < count; i++) {
            uint32_t triangle = geometry->first_triangle + i;
            found[i] = (Glowing){triangle, triangle_glow(packed->triangles.at[triangle])};
        }
    }
    geometry->first_emitter = (uint32_t)packed->emitter_ranks.count;
    for (uint32_t i = 0; i < count; i++) {
        packed->emitter_ranks.at[packed->emitter_ranks.count++] = found[i].glow > 0 ? (uint32_t)glowing->count : NONE;
        if (found[i].glow > 0) glowing->at[glowing->count++] = found[i];
    }
    return true;
}

static LightBounds triangle_bounds(const Packed *packed, const Instance *instance, Glowing glowing) {
    uvec4 corners = packed->triangles.at[glowing.triangle];
    vec3 points[3];
    for (int i = 0; i < 3; i++)
        points[i] = affine_point(instance->to_world, vertex_position(packed->vertices.at[corners[i]]));
    vec3 across = cross(points[1] - points[0], points[2] - points[0]) * instance->handedness;
    bool both_sides = has(packed->geometries.at[corners.w].flags, MATERIAL_EMITS_BACK);
    LightBounds bounds = {
        .center = (points[0] + points[1] + points[2]) / 3.0f,
        .axis = both_sides ? vec3(0.0f) : normalize_or(across, vec3(0.0f)),
        .cos_cone = both_sides ? -1 : 1,
        .power = glowing.glow * 0.5f * length(across),
    };
    for (int i = 0; i < 3; i++) bounds.radius = max(bounds.radius, length(points[i] - bounds.center));
    return bounds;
}

static bool add_mesh(Packed *packed, Lights *lights, PackedMesh mesh, firn_error *error) {
    GlowingList glowing = {};
    bool ok = true;
    for (uint32_t i = mesh.geometries.first; ok && i < mesh.geometries.first + mesh.geometries.count; i++)
        if (has(packed->geometries.at[i].flags, MATERIAL_EMITS_FRONT)) ok = rank_geometry(packed, i, &glowing, error);

    for (uint32_t i = mesh.instances.first; ok && i < mesh.instances.first + mesh.instances.count; i++) {
        if (glowing.count == 0 || packed->emitters.count + glowing.count > MOST_GLOWING_TRIANGLES) break;
        Instance *instance = &packed->instances.at[i];
        instance->first_emitter = (uint32_t)packed->emitters.count;
        for (size_t k = 0; ok && k < glowing.count; k++)
            ok = add_emitter(packed, lights, (Emitter){i, glowing.at[k].triangle, NONE},
                             triangle_bounds(packed, instance, glowing.at[k]), error);
    }
    free(glowing.at);
    return ok;
}

bool pack_emitters(Packed *packed, const firn_scene *scene, firn_error *error) {
    packed_bind(packed);
    packed->glow = 0;
    Lights lights = {};
    bool ok = true;
    for (size_t i = 0; ok && i < packed->meshes.count; i++) ok = add_mesh(packed, &lights, packed->meshes.at[i], error);
    for (uint32_t i = packed->shapes.first; ok && i < packed->shapes.first + packed->shapes.count; i++)
        ok = packed->instances.at[i].shape != SHAPE_SPHERE || add_sphere(packed, &lights, i, error);
    for (size_t i = 0; ok && i < scene->lights.count; i++)
        if (scene->lights.at[i].type != FIRN_LIGHT_DIRECTIONAL)
            ok = add_lamp(packed, &lights, &scene->lights.at[i], error);
    ok = ok && add_glowing_faces(packed, &lights, error) && pack_light_tree(packed, lights.at, error);
    free(lights.at);
    return ok;
}
