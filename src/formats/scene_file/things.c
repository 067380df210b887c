// Cameras, lights and spheres.
#include "formats/scene_file/parts.h"

#define FAR 1e15f

typedef struct {
    double eye[3], target[3], up[3];
    double fov, ortho;
    bool panorama;
    double aspect, near, far;
} Lens;

#pragma clang diagnostic ignored "-Wmissing-field-initializers"
static const Parameter LENS_PARAMETERS[] = {
    {PARAMETER(Lens, eye), -FAR, FAR},     {PARAMETER(Lens, target), -FAR, FAR},
    {PARAMETER(Lens, up), -FAR, FAR},      {PARAMETER(Lens, fov), 0.0001f, 179.99f, .angle = true},
    {PARAMETER(Lens, ortho), 1e-15f, FAR}, {PARAMETER(Lens, panorama)},
    {PARAMETER(Lens, aspect), 0, 1e6f},    {PARAMETER(Lens, near), 0, FAR},
    {PARAMETER(Lens, far), 0, INFINITY},   {},
};
static const Lens USUAL_LENS = {.eye = {(double)NAN}, .up = {0, 1, 0}, .fov = 35 * (M_PI / 180)};

static const Parameter LIGHT_PARAMETERS[] = {
    {PARAMETER(firn_light, type), .choices = KEYS("directional", "point", "spot")},
    {PARAMETER(firn_light, position), -FAR, FAR},
    {PARAMETER(firn_light, direction), -FAR, FAR},
    {PARAMETER(firn_light, intensity), 0, 1e30f},
    {PARAMETER(firn_light, range), 0, INFINITY},
    {PARAMETER(firn_light, inner_angle), 0, 180, .angle = true},
    {PARAMETER(firn_light, outer_angle), 0, 180, .angle = true},
    {},
};
static const firn_light USUAL_LIGHT = {FIRN_LIGHT_POINT, .direction = {0, -1, 0}, .intensity = {1, 1, 1},
                                       .outer_angle = (float)M_PI_4};

static const Parameter SPHERE_PARAMETERS[] = {
    {PARAMETER(firn_sphere, center), -FAR, FAR},
    {PARAMETER(firn_sphere, radius), 1e-15f, FAR},
    {},
};
static const firn_sphere USUAL_SPHERE = {.radius = 1};

// ---- Reading

static bool add_camera(SceneReader *reader, const json_t *json) {
    Document *document = &reader->document;
    Lens lens = USUAL_LENS;
    const char *name = document_text(document, json, "name", nullptr);
    if (!read_parameters(document, json, LENS_PARAMETERS, KEYS("name"), &lens) ||
        !document_require(document, json, "eye"))
        return false;
    if ((document_member(json, "fov") != nullptr) + (lens.ortho > 0) + lens.panorama > 1)
        return error_set(&document->cause, "a camera has only one of \"fov\", \"ortho\" and \"panorama\"");
    firn_projection projection = lens.panorama ? FIRN_PANORAMA : lens.ortho > 0 ? FIRN_ORTHOGRAPHIC : FIRN_PERSPECTIVE;
    firn_transform transform = firn_transform_look_at(lens.eye, lens.target, lens.up);
    if (!transform_is_finite(&transform))
        return error_set(&document->cause, "its \"eye\" is at its \"target\", or its \"up\" has no direction");
    firn_camera camera = {name, projection, transform, lens.fov, lens.ortho, lens.aspect, lens.near, lens.far};
    return firn_scene_add_camera(reader->scene, &camera, &document->cause);
}

bool read_light(Document *document, const json_t *object, firn_light *light) {
    read_parameters(document, object, LIGHT_PARAMETERS, KEYS("color", "target"), light);
    float color[3] = {1, 1, 1};
    double target[3] = {};
    document_floats(document, object, "color", color, 3);
    document_doubles(document, object, "target", target, 3);
    for (int i = 0; i < 3; i++) light->intensity[i] *= color[i];
    if (document_member(object, "target"))
        dvec3_store(light->direction, dvec3_load(target) - dvec3_load(light->position));
    return !document->failed;
}

static bool add_light(SceneReader *reader, const json_t *json) {
    firn_light light = USUAL_LIGHT;
    return read_light(&reader->document, json, &light) &&
           firn_scene_add_light(reader->scene, &light, &reader->document.cause);
}

static bool add_sphere(SceneReader *reader, const json_t *json) {
    firn_sphere sphere = USUAL_SPHERE;
    if (!read_parameters(&reader->document, json, SPHERE_PARAMETERS, KEYS("material"), &sphere)) return false;
    sphere.material = read_material_use(reader, json);
    return sphere.material.id && firn_scene_add_sphere(reader->scene, &sphere, &reader->document.cause);
}

bool read_things(SceneReader *reader) {
    return read_each(reader, "cameras", add_camera) && read_each(reader, "lights", add_light) &&
           read_each(reader, "spheres", add_sphere);
}

// ---- Writing

static json_t *write_camera(const firn_camera *camera) {
    Lens lens = {.fov = camera->projection == FIRN_PERSPECTIVE ? camera->fov : USUAL_LENS.fov,
                 .ortho = camera->projection == FIRN_ORTHOGRAPHIC ? camera->height : 0,
                 .panorama = camera->projection == FIRN_PANORAMA,
                 .aspect = camera->aspect,
                 .near = camera->near,
                 .far = camera->far};
    dvec3 eye = transform_column(&camera->transform, 3);
    dvec3_store(lens.eye, eye);
    dvec3_store(lens.target, eye - dvec3_normalize(transform_column(&camera->transform, 2)));
    dvec3_store(lens.up, transform_column(&camera->transform, 1));
    json_t *json = json_object();
    if (*camera->name) json_object_set_new(json, "name", json_string(camera->name));
    json_object_update_new(json, write_parameters(LENS_PARAMETERS, &lens, &USUAL_LENS));
    return json;
}

json_t *write_light(const firn_light *light, const firn_light *usual) {
    firn_light written = *light;
    if (light->type == FIRN_LIGHT_POINT) dvec3_store(written.direction, dvec3_load(usual->direction));
    return write_parameters(LIGHT_PARAMETERS, &written, usual);
}

void write_things(SceneWriter *writer, SceneMark start, SceneMark end) {
    const firn_scene *scene = writer->scene;
    for (size_t i = start.cameras; i < end.cameras; i++)
        json_array_append_new(writer_array(writer->root, "cameras"), write_camera(&scene->cameras.at[i]));
    for (size_t i = start.lights; i < end.lights; i++)
        json_array_append_new(writer_array(writer->root, "lights"), write_light(&scene->lights.at[i], &USUAL_LIGHT));
    for (size_t i = start.spheres; i < end.spheres; i++) {
        json_t *sphere = write_parameters(SPHERE_PARAMETERS, &scene->spheres.at[i], &USUAL_SPHERE);
        writer_set(sphere, "material", write_material_use(writer, scene->spheres.at[i].material));
        json_array_append_new(writer_array(writer->root, "spheres"), sphere);
    }
}
