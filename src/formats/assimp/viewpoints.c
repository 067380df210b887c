// Cameras and lights. Each stands in the space of the node that has its name.
#include "formats/assimp/reader.h"

// Fills the attachment's node and its place there, and returns its place in the scene.
static firn_transform stand(const Import *import, const char *name, struct aiVector3D position, struct aiVector3D ahead,
                            struct aiVector3D up, Attachment *attachment) {
    double eye[3], target[3], above[3];
    dvec3_store(eye, ai_vector(position));
    dvec3_store(target,
                ai_vector(position) + (dvec3_length(ai_vector(ahead)) > 0 ? ai_vector(ahead) : (dvec3){0, 0, -1}));
    dvec3_store(above, dvec3_length(ai_vector(up)) > 0 ? ai_vector(up) : (dvec3){0, 1, 0});
    attachment->node = import_find_node(import, name);
    attachment->local = firn_transform_look_at(eye, target, above);
    return transform_compose(&import->rig.nodes.at[attachment->node].world, &attachment->local);
}

// Assimp means to give half of the horizontal angle, but only some of its importers do.
static double half_width(const Import *import, const struct aiCamera *stored) {
    bool halved = path_has_extension(import->name, ".fbx");
    return tan((double)stored->mHorizontalFOV / (halved ? 1 : 2));
}

// The clipping planes are left out: their units differ from one writer to the next.
static bool add_camera(Import *import, const struct aiCamera *stored, firn_error *error) {
    const double usual_aspect = 16.0 / 9;
    Attachment attachment = {ATTACHED_CAMERA, .index = import->scene->cameras.count};
    firn_camera camera = {.name = stored->mName.data,
                          .aspect = stored->mAspect > 0 ? (double)stored->mAspect : usual_aspect};
    camera.transform = stand(import, camera.name, stored->mPosition, stored->mLookAt, stored->mUp, &attachment);
    camera.projection = stored->mOrthographicWidth > 0 ? FIRN_ORTHOGRAPHIC : FIRN_PERSPECTIVE;
    camera.height = 2 * (double)stored->mOrthographicWidth / camera.aspect;
    camera.fov = 2 * atan(half_width(import, stored) / camera.aspect);
    return firn_scene_add_camera(import->scene, &camera, error) && rig_attach(&import->rig, attachment, error);
}

// Assimp has the cameras of these formats look past the model. The fitted view serves better.
static bool misplaces_cameras(const char *path) {
    static const char *const EXTENSIONS[] = {".3ds", ".ase", ".ogex", ".q3s"};
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (path_has_extension(path, EXTENSIONS[i])) return true;
    return false;
}

static void add_cameras(Import *import) {
    if (misplaces_cameras(import->name)) return;
    for (size_t i = 0; i < import->file->mNumCameras; i++) {
        firn_error cause;
        if (!add_camera(import, import->file->mCameras[i], &cause))
            warning("%s: camera %zu is left out: %s", import->path, i, cause.message);
    }
}

// These formats give light no unit. A colour near 1 is the brightness that a white surface shows, as in OpenGL, so a
// lamp gets the intensity that does that at the model. Blender writes a lamp's watts instead.
static double light_scale(const Import *import, const firn_light *light) {
    const Bounds *bounds = &import->gauge.bounds;
    if (light->type == FIRN_LIGHT_DIRECTIONAL) return import->from_blender ? 1 : M_PI;
    if (import->from_blender || bounds_is_empty(bounds)) return 1 / (4 * M_PI);
    double distance = dvec3_length(dvec3_load(light->position) - bounds_center(bounds));
    return M_PI * pow(fmax(distance, bounds_radius(bounds)), 2);
}

static bool add_light(Import *import, const struct aiLight *stored, firn_error *error) {
    Attachment attachment = {ATTACHED_LIGHT, .index = import->scene->lights.count};
    firn_transform world =
        stand(import, stored->mName.data, stored->mPosition, stored->mDirection, stored->mUp, &attachment);
    firn_light light = {.type = stored->mType == aiLightSource_DIRECTIONAL ? FIRN_LIGHT_DIRECTIONAL
                                : stored->mType == aiLightSource_SPOT      ? FIRN_LIGHT_SPOT
                                                                           : FIRN_LIGHT_POINT,
                        .outer_angle = fminf(stored->mAngleOuterCone / 2, (float)M_PI)};
    light.inner_angle = fminf(stored->mAngleInnerCone / 2, light.outer_angle);
    if (import->from_blender && path_has_extension(import->name, ".dae"))
        light.outer_angle = light.inner_angle; // Assimp takes its whole cone for the inner one.
    dvec3_store(light.position, transform_column(&world, 3));
    dvec3_store(light.direction, -transform_column(&world, 2));
    const float color[] = {stored->mColorDiffuse.r, stored->mColorDiffuse.g, stored->mColorDiffuse.b};
    for (int i = 0; i < 3; i++) light.intensity[i] = color[i] * (float)light_scale(import, &light);
    return firn_scene_add_light(import->scene, &light, error) && rig_attach(&import->rig, attachment, error);
}

// The environment takes the place of ambient light.
static void add_lights(Import *import) {
    for (size_t i = 0; i < import->file->mNumLights; i++) {
        const struct aiLight *light = import->file->mLights[i];
        firn_error cause;
        if (light->mType != aiLightSource_AMBIENT && !add_light(import, light, &cause))
            warning("%s: light %zu is left out: %s", import->path, i, cause.message);
    }
}

void import_viewpoints(Import *import) {
    add_cameras(import);
    add_lights(import);
}
