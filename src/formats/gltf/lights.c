// KHR_lights_punctual.
#include "formats/gltf/reader.h"

static firn_light read_light(Document *document, const json_t *json, const firn_transform *world) {
    static const char *const TYPES[] = {
        [FIRN_LIGHT_DIRECTIONAL] = "directional", [FIRN_LIGHT_POINT] = "point", [FIRN_LIGHT_SPOT] = "spot", nullptr};
    document_require(document, json, "type");
    firn_light light = {.type = (firn_light_type)document_choice(document, json, "type", TYPES)};
    dvec3_store(light.position, transform_column(world, 3));
    dvec3_store(light.direction, -transform_column(world, 2));

    double color[3] = {1, 1, 1}, intensity = document_number(document, json, "intensity", 1);
    document_doubles(document, json, "color", color, 3);
    for (int i = 0; i < 3; i++) light.intensity[i] = (float)(color[i] * intensity);
    if (light.type != FIRN_LIGHT_DIRECTIONAL) document_floats(document, json, "range", &light.range, 1);

    const json_t *spot = document_object(document, json, "spot");
    light.inner_angle = (float)document_number(document, spot, "innerConeAngle", 0);
    light.outer_angle = (float)document_number(document, spot, "outerConeAngle", M_PI_4);
    return light;
}

bool gltf_add_lights(Gltf *gltf) {
    Document *document = gltf->document;
    for (size_t i = 0; i < gltf_count(gltf, GLTF_NODES) && !document->failed; i++) {
        const GltfNode *node = &gltf->nodes[i];
        const json_t *extension = node->visible ? gltf_extension(gltf, node->json, "KHR_lights_punctual") : nullptr;
        const json_t *json = gltf_follow(gltf, extension, "light", GLTF_LIGHTS).json;
        if (!json) continue;
        firn_light light = read_light(document, json, &node->world);
        Attachment attachment = {ATTACHED_LIGHT, gltf->scene->lights.count, node->rigged,
                                 .local = firn_transform_identity()};
        if (firn_scene_add_light(gltf->scene, &light, &document->cause) &&
            rig_attach(&gltf->rig, attachment, &document->cause))
            continue;
        error_prefix(&document->cause, "its light is left out");
        gltf_notice(gltf, GLTF_NOTICE_LIGHT, node->json, document->cause.message);
    }
    return !document->failed;
}
