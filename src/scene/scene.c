#include "scene/scene.h"

#include <string.h>

#include "base/error.h"
#include "scene/mesh.h"
#include "scene/origin.h"
#include "scene/rig.h"

firn_scene *firn_scene_create(firn_error *error) { return memory_allocate(1, sizeof(firn_scene), error); }

void scene_restore(firn_scene *scene, const firn_scene *earlier) {
    while (scene->textures.count > earlier->textures.count) free(scene->textures.at[--scene->textures.count].rgba);
    while (scene->meshes.count > earlier->meshes.count) mesh_free(&scene->meshes.at[--scene->meshes.count]);
    while (scene->cameras.count > earlier->cameras.count) free((char *)scene->cameras.at[--scene->cameras.count].name);
    while (scene->volumes.count > earlier->volumes.count)
        firn_volume_free(scene->volumes.at[--scene->volumes.count].volume);
    while (scene->rigs.count > earlier->rigs.count) rig_free(&scene->rigs.at[--scene->rigs.count]);
    while (scene->origins.count > earlier->origins.count) origin_free(&scene->origins.at[--scene->origins.count]);
    while (scene->texture_files.count > earlier->texture_files.count)
        free(scene->texture_files.at[--scene->texture_files.count].path);
    while (scene->material_names.count > earlier->material_names.count)
        free(scene->material_names.at[--scene->material_names.count]);
    scene->materials.count = earlier->materials.count;
    scene->instances.count = earlier->instances.count;
    scene->spheres.count = earlier->spheres.count;
    scene->lights.count = earlier->lights.count;
    scene->default_material = earlier->default_material;
}

void firn_scene_free(firn_scene *scene) {
    if (!scene) return;
    scene_restore(scene, &(firn_scene){});
    free(scene->textures.at);
    free(scene->materials.at);
    free(scene->material_names.at);
    free(scene->rigs.at);
    free(scene->origins.at);
    free(scene->texture_files.at);
    free(scene->meshes.at);
    free(scene->instances.at);
    free(scene->spheres.at);
    free(scene->volumes.at);
    free(scene->lights.at);
    free(scene->cameras.at);
    free(scene);
}

SceneRevisions scene_revisions(const firn_scene *scene) {
    SceneRevisions revisions = scene->replaced;
    revisions.structure += scene->materials.count + scene->instances.count + scene->spheres.count +
                           scene->volumes.count + scene->lights.count + scene->cameras.count;
    return revisions;
}

void scene_note_light(firn_scene *scene, size_t index) {
    bool distant = scene->lights.at[index].type == FIRN_LIGHT_DIRECTIONAL;
    scene->replaced.suns += distant;
    scene->replaced.emitters += !distant;
}

static bool all_finite(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite((float)values[i])) return false;
    return true;
}

bool scene_reserve_instances(firn_scene *scene, size_t count, firn_error *error) {
    if (count > MOST_INSTANCES - scene->instances.count)
        return error_set(error, "the scene has more than %d instances, which is firn's limit", MOST_INSTANCES);
    return list_reserve(&scene->instances, count, error);
}

bool firn_scene_add_instance(firn_scene *scene, firn_mesh_id mesh, const firn_transform *transform, firn_error *error) {
    if (!scene) return error_missing(error, "scene");
    if (mesh.id == 0) return error_missing(error, "mesh");
    if (mesh.id > scene->meshes.count) return error_set(error, "mesh %u is not in this scene", mesh.id);
    MeshPlacement placement = {mesh.id - 1, transform ? *transform : firn_transform_identity()};
    if (!transform_is_finite(&placement.transform)) return error_set(error, "an instance's transform is not finite");
    return scene_reserve_instances(scene, 1, error) && list_push(&scene->instances, error, placement);
}

bool firn_scene_add_sphere(firn_scene *scene, const firn_sphere *sphere, firn_error *error) {
    if (!scene) return error_missing(error, "scene");
    if (!all_finite(sphere->center, 3) || !all_finite(&sphere->radius, 1) || !((float)sphere->radius > 0))
        return error_set(error, "a sphere needs a finite centre and a radius above zero");
    firn_sphere added = *sphere;
    return scene_resolve_material(scene, &added.material, error) && list_push(&scene->spheres, error, added);
}

static bool check_light(const firn_light *light, firn_light *checked, firn_error *error) {
    if (light->type > FIRN_LIGHT_SPOT) return error_set(error, "light type %u is unknown", light->type);
    if (!all_finite(light->position, 3)) return error_set(error, "a light's position is not finite");
    for (int i = 0; i < 3; i++)
        if (!(light->intensity[i] >= 0) || isinf(light->intensity[i]))
            return error_set(error, "a light's intensity is negative or not finite");
    if (!(light->range >= 0)) return error_set(error, "a light's range is negative");
    if (light->type == FIRN_LIGHT_SPOT &&
        !(light->inner_angle >= 0 && light->outer_angle > 0 && light->outer_angle < 4))
        return error_set(error, "a spot light's angles must lie between 0 and pi");

    *checked = *light;
    dvec3_store(checked->direction,
                light->type == FIRN_LIGHT_POINT ? (dvec3){0, 0, -1} : dvec3_normalize(dvec3_load(light->direction)));
    return all_finite(checked->direction, 3) || error_set(error, "a light's direction is zero or not finite");
}

bool firn_scene_add_light(firn_scene *scene, const firn_light *light, firn_error *error) {
    if (!scene) return error_missing(error, "scene");
    firn_light checked;
    return check_light(light, &checked, error) && list_push(&scene->lights, error, checked);
}

const firn_light *firn_scene_light(const firn_scene *scene, size_t index) {
    return index < scene->lights.count ? &scene->lights.at[index] : nullptr;
}

bool firn_scene_set_light(firn_scene *scene, size_t index, const firn_light *light, firn_error *error) {
    if (!scene) return error_missing(error, "scene");
    if (index >= scene->lights.count) return error_set(error, "light %zu is not in this scene", index);
    firn_light checked;
    if (!check_light(light, &checked, error)) return false;
    scene_note_light(scene, index);
    scene->lights.at[index] = checked;
    scene_note_light(scene, index);
    return true;
}

static bool check_camera(const firn_camera *camera, firn_error *error) {
    if (camera->projection > FIRN_PANORAMA) return error_set(error, "projection %u is unknown", camera->projection);
    if (!transform_is_finite(&camera->transform) || transform_determinant(&camera->transform) == 0)
        return error_set(error, "a camera's transform is flat or not finite");
    if (camera->projection == FIRN_PERSPECTIVE && !(camera->fov > 0 && camera->fov < M_PI))
        return error_set(error, "a camera's field of view must lie between 0 and pi, not %g", camera->fov);
    if (camera->projection == FIRN_ORTHOGRAPHIC && !(camera->height > 0 && isfinite(camera->height)))
        return error_set(error, "an orthographic camera's height must be above zero, not %g", camera->height);
    if (!(camera->aspect >= 0 && isfinite(camera->aspect))) return error_set(error, "a camera's aspect is negative");
    if (!(camera->near >= 0 && (camera->far == 0 || camera->far > camera->near)))
        return error_set(error, "a camera's planes must have 0 <= near < far, not %g and %g", camera->near,
                         camera->far);
    return true;
}

bool firn_scene_add_camera(firn_scene *scene, const firn_camera *camera, firn_error *error) {
    if (!scene) return error_missing(error, "scene");
    if (!check_camera(camera, error) || !list_reserve(&scene->cameras, 1, error)) return false;
    firn_camera added = *camera;
    const char *name = camera->name ? camera->name : "";
    added.name = memory_copy(name, strlen(name) + 1, 1, error);
    return added.name && list_push(&scene->cameras, error, added);
}

const firn_camera *firn_scene_camera(const firn_scene *scene, size_t index) {
    return index < scene->cameras.count ? &scene->cameras.at[index] : nullptr;
}
