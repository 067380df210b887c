#include "scene/origin.h"

#include "base/error.h"
#include "base/file.h"
#include "scene/rig.h"
#include "voxel/volume.h"

SceneMark scene_mark(const firn_scene *scene) {
    return (SceneMark){scene->materials.count, scene->instances.count, scene->spheres.count, scene->volumes.count,
                       scene->lights.count,    scene->cameras.count,   scene->rigs.count};
}

static bool add_copy(firn_scene *scene, SceneMark start, SceneMark end, firn_error *error) {
    bool ok = true;
    for (size_t i = start.instances; ok && i < end.instances; i++)
        ok = list_push(&scene->instances, error, scene->instances.at[i]);
    for (size_t i = start.lights; ok && i < end.lights; i++) ok = list_push(&scene->lights, error, scene->lights.at[i]);
    for (size_t i = start.volumes; ok && i < end.volumes; i++) {
        VolumePlacement copy = scene->volumes.at[i];
        ok = list_reserve(&scene->volumes, 1, error) && (copy.volume = firn_volume_snapshot(copy.volume, error)) &&
             list_push(&scene->volumes, error, copy);
    }
    return ok;
}

static bool move(firn_transform *moved, const firn_transform *by, firn_error *error) {
    *moved = transform_compose(by, moved);
    return transform_is_finite(moved) || error_set(error, "the transform places it too far away");
}

// Light is in physical units, so a lamp's intensity does not grow with the model.
static void move_light(firn_light *light, const firn_transform *by) {
    dvec3_store(light->position, transform_point(by, dvec3_load(light->position)));
    dvec3_store(light->direction, dvec3_normalize(transform_vector(by, dvec3_load(light->direction))));
    light->range *= (float)cbrt(fabs(transform_determinant(by)));
}

static bool move_camera(firn_camera *camera, const firn_transform *by, firn_error *error) {
    double scale = cbrt(fabs(transform_determinant(by)));
    camera->height *= scale;
    camera->near *= scale;
    camera->far *= scale;
    return move(&camera->transform, by, error);
}

static bool move_part(firn_scene *scene, SceneMark start, SceneMark end, const firn_transform *by, firn_error *error) {
    bool ok = true;
    for (size_t i = start.instances; ok && i < end.instances; i++)
        ok = move(&scene->instances.at[i].transform, by, error);
    for (size_t i = start.volumes; ok && i < end.volumes; i++) ok = move(&scene->volumes.at[i].transform, by, error);
    for (size_t i = start.cameras; ok && i < end.cameras; i++) ok = move_camera(&scene->cameras.at[i], by, error);
    for (size_t i = start.lights; i < end.lights; i++) move_light(&scene->lights.at[i], by);
    return ok;
}

static bool place_attachments(Rig *rig, SceneMark start, SceneMark end, const firn_transform *transforms, size_t count,
                              firn_error *error) {
    for (size_t i = 0, original_count = rig->attachments.count; i < original_count; i++) {
        rig->attachments.at[i].placement = transforms[0];
        Attachment copy = rig->attachments.at[i];
        for (size_t k = 1; k < count && copy.kind != ATTACHED_CAMERA; k++) {
            copy.index += copy.kind == ATTACHED_LIGHT ? end.lights - start.lights : end.instances - start.instances;
            copy.placement = transforms[k];
            if (!list_push(&rig->attachments, error, copy)) return false;
        }
    }
    return true;
}

bool scene_place(firn_scene *scene, SceneMark start, const firn_transform *transforms, size_t count,
                 firn_error *error) {
    SceneMark end = scene_mark(scene);
    for (size_t i = 1; i < count; i++) {
        SceneMark copy = scene_mark(scene);
        if (!add_copy(scene, start, end, error) || !move_part(scene, copy, scene_mark(scene), &transforms[i], error))
            return false;
    }
    for (size_t i = start.rigs; i < end.rigs; i++)
        if (!place_attachments(&scene->rigs.at[i], start, end, transforms, count, error)) return false;
    return move_part(scene, start, end, &transforms[0], error);
}

bool scene_add_origin(firn_scene *scene, SceneMark start, const char *path, const char *recipe, firn_error *error) {
    Origin origin = {.stamp = file_stamp(path), .start = start, .end = scene_mark(scene)};
    size_t materials = origin.end.materials - start.materials, lights = origin.end.lights - start.lights;
    const firn_volume *volume = firn_scene_volume(scene, start.volumes);
    bool ok = (origin.path = pool_copy_text(&origin.pool, path, error)) &&
              (origin.recipe = pool_copy_text(&origin.pool, recipe, error)) &&
              POOL_ALLOCATE(&origin.pool, origin.materials, materials, error) &&
              POOL_ALLOCATE(&origin.pool, origin.lights, lights, error) &&
              (!volume || (origin.volume = firn_volume_snapshot(volume, error)));
    for (size_t i = 0; ok && i < materials; i++) origin.materials[i] = scene->materials.at[start.materials + i];
    for (size_t i = 0; ok && i < lights; i++) origin.lights[i] = scene->lights.at[start.lights + i];
    if (ok && list_push(&scene->origins, error, origin)) return true;
    origin_free(&origin);
    return false;
}

bool origin_keeps_voxels(const Origin *origin, const firn_scene *scene) {
    if (origin->volume && file_stamp(origin->path) != origin->stamp) return false;
    for (size_t i = origin->start.volumes; i < origin->end.volumes; i++) {
        const firn_volume *volume = scene->volumes.at[i].volume;
        if (volume->store != origin->volume->store || volume->root != origin->volume->root) return false;
    }
    return true;
}

void origin_free(Origin *origin) {
    pool_free(&origin->pool);
    firn_volume_free(origin->volume);
}
