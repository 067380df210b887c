#include "render/own_light.h"

#include "render/color.h"

typedef struct {
    double area, glow; // `glow` is radiance times area.
} Surface;

static double light_strength(const firn_light *light) { return (double)color_luminance(color_load(light->intensity)); }

static float mean_luminance(const Bitmap *bitmap) {
    enum { GRID = 32 };
    Color sum = {};
    for (size_t i = 0; i < GRID * GRID; i++) {
        size_t x = i % GRID * bitmap->width / GRID, y = i / GRID * bitmap->height / GRID;
        for (int c = 0; c < 3; c++) sum[c] += srgb_to_linear(bitmap->rgba[4 * (y * bitmap->width + x) + c] / 255.0f);
    }
    return color_luminance(sum) / (GRID * GRID);
}

// Emission up to 1 is all that plain glTF can hold. It paints screens and labels, and is not meant to light a scene.
static bool is_lamp(const firn_material *material) { return color_peak(color_load(material->emission)) > 1; }

static double lamp_radiance(const firn_scene *scene, const firn_material *material) {
    if (!is_lamp(material)) return 0;
    uint32_t texture = material->textures[FIRN_TEXTURE_EMISSION].texture.id;
    float share = texture ? mean_luminance(&scene->textures.at[texture - 1]) : 1;
    return (double)(color_luminance(color_load(material->emission)) * share);
}

static Surface mesh_surface(const firn_scene *scene, const Mesh *mesh) {
    Surface surface = {};
    for (const firn_primitive *part = mesh->primitives; part < mesh->primitives + mesh->primitive_count; part++) {
        double area = 0;
        for (size_t triangle = 0; triangle < part->triangle_count; triangle++) {
            dvec3 corners[3];
            for (size_t i = 0; i < 3; i++)
                corners[i] = dvec3_widen(&part->positions[3 * (size_t)part->indices[3 * triangle + i]]);
            area += dvec3_length(dvec3_cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
        }
        surface.area += area;
        surface.glow += area * lamp_radiance(scene, &scene->materials.at[part->material.id - 1]);
    }
    return surface;
}

// The emitters' light, spread evenly over every surface.
static bool measure_emitters(const firn_scene *scene, double *level, firn_error *error) {
    Surface *meshes, total = {};
    if (!ALLOCATE(meshes, scene->meshes.count, error)) return false;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < scene->meshes.count; i++) meshes[i] = mesh_surface(scene, &scene->meshes.at[i]);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const MeshPlacement *placement = &scene->instances.at[i];
        double stretch = pow(fabs(transform_determinant(&placement->transform)), 2.0 / 3);
        total.area += stretch * meshes[placement->mesh].area;
        total.glow += stretch * meshes[placement->mesh].glow;
    }
    for (size_t i = 0; i < scene->spheres.count; i++) {
        const firn_sphere *sphere = &scene->spheres.at[i];
        double area = 4 * M_PI * sphere->radius * sphere->radius;
        total.area += area;
        total.glow += area * lamp_radiance(scene, &scene->materials.at[sphere->material.id - 1]);
    }
    free(meshes);
    *level = total.area > 0 ? total.glow / total.area : 0;
    return true;
}

bool own_light_measure(const firn_scene *scene, const Bounds *bounds, OwnLight *light, firn_error *error) {
    *light = (OwnLight){};
    for (size_t i = 0; i < scene->lights.count; i++) {
        const firn_light *source = &scene->lights.at[i];
        double strength = light_strength(source);
        if (source->type == FIRN_LIGHT_DIRECTIONAL) {
            light->suns += strength / M_PI;
            if (source->direction[1] < 0 && strength > (light->sun ? light_strength(light->sun) : 0))
                light->sun = source;
        } else if (!bounds_is_empty(bounds) && bounds_radius(bounds) > 0) {
            double distance = dvec3_length(dvec3_load(source->position) - bounds_center(bounds));
            light->lamps += strength / (M_PI * pow(fmax(distance, bounds_radius(bounds)), 2));
        }
    }
    for (size_t i = 0; i < scene->materials.count; i++)
        if (is_lamp(&scene->materials.at[i])) return measure_emitters(scene, &light->emitters, error);
    return true;
}
