// What a scene file changes in a model's own materials and lights.
#include <string.h>

#include "base/names.h"
#include "formats/scene_file/parts.h"
#include "scene/rig.h"

static const char *material_name(const void *names, size_t index) {
    const char *name = ((char *const *)names)[index];
    return name ? name : "";
}

static const char *no_name([[maybe_unused]] const void *items, [[maybe_unused]] size_t index) { return ""; }

static Names material_names(const firn_scene *scene, const Origin *origin) {
    size_t count = origin->end.materials - origin->start.materials;
    return (Names){"material", "the model", count, material_name,
                   count > 0 ? scene->material_names.at + origin->start.materials : nullptr};
}

static firn_material_id material_id(const Origin *origin, size_t index) {
    return (firn_material_id){(uint32_t)(origin->start.materials + index + 1)};
}

// ---- Reading

static bool replace_materials(SceneReader *reader, const json_t *model, const Origin *origin) {
    size_t count = material_names(reader->scene, origin).count;
    if (count == 0) return document_fail(&reader->document, model, "material", "the model has no meshes");
    firn_material_id id = read_material_use(reader, model);
    for (size_t i = 0; id.id && i < count; i++)
        if (!firn_scene_set_material(reader->scene, material_id(origin, i), firn_scene_material(reader->scene, id),
                                     &reader->document.cause))
            return false;
    return id.id != 0;
}

static bool change_material(SceneReader *reader, const json_t *json, const char *key, const Origin *origin) {
    Names names = material_names(reader->scene, origin);
    size_t index;
    if (!names_find(&names, key, &index, &reader->document.cause)) return false;
    firn_material material = *firn_scene_material(reader->scene, material_id(origin, index));
    return read_material(reader, json, &material) &&
           firn_scene_set_material(reader->scene, material_id(origin, index), &material, &reader->document.cause);
}

static bool change_light(SceneReader *reader, const json_t *json, const char *key, const Origin *origin) {
    Names names = {"light", "the model", origin->end.lights - origin->start.lights, no_name, nullptr};
    size_t index;
    if (!names_find(&names, key, &index, &reader->document.cause)) return false;
    firn_light light = origin->lights[index];
    return read_light(&reader->document, json, &light) &&
           firn_scene_set_light(reader->scene, origin->start.lights + index, &light, &reader->document.cause);
}

static bool change_each(SceneReader *reader, const json_t *model, const char *kind, const Origin *origin,
                        bool change(SceneReader *, const json_t *, const char *, const Origin *)) {
    Document *document = &reader->document;
    const json_t *changes = document_object(document, model, kind);
    FOR_MEMBERS(member, changes) {
        const char *key = json_object_iter_key(member);
        if (!change(reader, document_object(document, changes, key), key, origin))
            return document_blame(document, changes, key);
    }
    return !document->failed;
}

bool read_changes(SceneReader *reader, const json_t *model, const Origin *origin) {
    return (!document_member(model, "material") || replace_materials(reader, model, origin)) &&
           change_each(reader, model, "materials", origin, change_material) &&
           change_each(reader, model, "lights", origin, change_light);
}

// ---- Writing

// Under its name where that finds it, and otherwise under its number.
static void set_change(json_t *model, const char *kind, const Names *names, size_t index, json_t *change) {
    const char *name = names->name_at(names->items, index);
    char number[32];
    snprintf(number, sizeof number, "%zu", index);
    size_t found;
    if (json_object_size(change) > 0) {
        bool by_name = *name && names_find(names, name, &found, &(firn_error){}) && found == index;
        if (!by_name || json_object_set(writer_object(model, kind), name, change) != 0)
            json_object_set(writer_object(model, kind), number, change);
    }
    json_decref(change);
}

// Where an animation has put a light is no change to it.
static bool is_animated(const firn_scene *scene, const Origin *origin, size_t light) {
    for (size_t i = origin->start.rigs; i < origin->end.rigs; i++)
        for (size_t k = 0; k < scene->rigs.at[i].attachments.count; k++) {
            const Attachment *attachment = &scene->rigs.at[i].attachments.at[k];
            if (attachment->kind == ATTACHED_LIGHT && attachment->index == light) return true;
        }
    return false;
}

void write_changes(SceneWriter *writer, json_t *model, const Origin *origin) {
    const firn_scene *scene = writer->scene;
    Names materials = material_names(scene, origin), lights = {.name_at = no_name};
    for (size_t i = 0; i < materials.count; i++)
        set_change(model, "materials", &materials, i,
                   write_material(writer, firn_scene_material(scene, material_id(origin, i)), &origin->materials[i]));
    for (size_t i = 0; i < origin->end.lights - origin->start.lights; i++) {
        json_t *change = write_light(&scene->lights.at[origin->start.lights + i], &origin->lights[i]);
        if (json_object_size(change) > 0 && is_animated(scene, origin, origin->start.lights + i)) {
            json_object_del(change, "position");
            json_object_del(change, "direction");
        }
        set_change(model, "lights", &lights, i, change);
    }
}
