// Materials, and the images that they name.
#include <string.h>

#include "base/words.h"
#include "formats/image/image.h"
#include "formats/scene_file/parts.h"

#pragma clang diagnostic ignored "-Wmissing-field-initializers"
static const Parameter TEXTURE_PARAMETERS[] = {
    {PARAMETER(firn_texture_use, uv_set), 0, 1},
    {PARAMETER(firn_texture_use, wrap), .choices = KEYS("repeat", "clamp", "mirror")},
    {PARAMETER(firn_texture_use, nearest)},
    {PARAMETER(firn_texture_use, offset), -1e9f, 1e9f},
    {PARAMETER(firn_texture_use, rotation), -1e9f, 1e9f, .angle = true},
    {PARAMETER(firn_texture_use, scale), -1e9f, 1e9f},
    {},
};

firn_material new_material(void) {
    firn_material material = firn_material_default();
    material.metallic = 0;
    material.roughness = 0.5f;
    material.double_sided = true;
    return material;
}

// ---- Reading

static firn_texture_id add_image(firn_scene *scene, const char *path, firn_error *error) {
    Bitmap bitmap;
    if (!list_reserve(&scene->texture_files, 1, error) || !bitmap_read(path, &bitmap, error))
        return (firn_texture_id){};
    TextureFile file = {scene_take_texture(scene, bitmap, error)};
    bool ok = file.texture.id && (file.path = memory_copy(path, strlen(path) + 1, 1, error)) &&
              list_push(&scene->texture_files, error, file);
    return ok ? file.texture : (firn_texture_id){};
}

// As in a model, an image that cannot be read is a warning.
static firn_texture_id read_image(SceneReader *reader, const char *name) {
    const json_t *known = json_object_get(reader->texture_ids, name);
    if (known) return (firn_texture_id){(uint32_t)json_integer_value(known)};
    char path[PATH_SIZE];
    firn_error error;
    firn_texture_id texture = {};
    if (assets_find(&reader->assets, name, SEARCH_EVERYWHERE, path, &error))
        texture = add_image(reader->scene, path, &error);
    if (!texture.id) warning("%s: the image %.300s is left out: %s", reader->path, name, error.message);
    json_object_set_new(reader->texture_ids, name, json_integer(texture.id));
    return texture;
}

// A path, an object, or false for none.
static void read_texture(SceneReader *reader, const json_t *textures, const char *slot, firn_texture_use *use) {
    Document *document = &reader->document;
    const json_t *json = document_member(textures, slot);
    const char *file = json_string_value(json);
    if (json_is_object(json)) {
        read_parameters(document, json, TEXTURE_PARAMETERS, KEYS("file"), use);
        file = document_text(document, json, "file", nullptr);
    } else if (json_is_false(json)) {
        use->texture = (firn_texture_id){};
    } else if (json && !file) {
        document_fail(document, textures, slot, "must be a path, an object or false");
    }
    if (file && !document->failed) use->texture = read_image(reader, file);
}

bool read_material(SceneReader *reader, const json_t *object, firn_material *material) {
    Document *document = &reader->document;
    read_parameters(document, object, MATERIAL_PARAMETERS, KEYS("textures"), material);
    const json_t *textures = document_object(document, object, "textures");
    document_allow_keys(document, textures, TEXTURE_SLOT_NAMES);
    for (int slot = 0; slot < FIRN_TEXTURE_SLOT_COUNT; slot++)
        read_texture(reader, textures, TEXTURE_SLOT_NAMES[slot], &material->textures[slot]);
    return !document->failed;
}

static firn_material_id add_material(SceneReader *reader, const json_t *object, const char *key, const char *name) {
    Document *document = &reader->document;
    firn_material material = new_material();
    if (!read_material(reader, document_object(document, object, key), &material)) return (firn_material_id){};
    firn_material_id id = scene_add_named_material(reader->scene, name, &material, &document->cause);
    if (!id.id) document_blame(document, object, key);
    return id;
}

bool read_named_materials(SceneReader *reader) {
    const json_t *materials = document_object(&reader->document, reader->document.root, "materials");
    FOR_MEMBERS(member, materials) {
        const char *name = json_object_iter_key(member);
        json_object_set_new(reader->material_ids, name, json_integer(add_material(reader, materials, name, name).id));
    }
    return !reader->document.failed;
}

static void refuse_name(SceneReader *reader, const json_t *object, const char *name) {
    Document *document = &reader->document;
    const char **names;
    if (ALLOCATE(names, json_object_size(reader->material_ids) + 1, &document->cause)) {
        size_t count = 0;
        FOR_MEMBERS(member, reader->material_ids) names[count++] = json_object_iter_key(member);
        error_set(&document->cause, "\"materials\" has no '%s'", name);
        error_suggest(&document->cause, name, names);
        free(names);
    }
    document_blame(document, object, "material");
}

firn_material_id read_material_use(SceneReader *reader, const json_t *object) {
    const char *name = json_string_value(document_member(object, "material"));
    if (!name) return add_material(reader, object, "material", nullptr);
    firn_material_id id = {(uint32_t)json_integer_value(json_object_get(reader->material_ids, name))};
    if (!id.id) refuse_name(reader, object, name);
    return id;
}

// ---- Writing

static json_t *write_texture(SceneWriter *writer, const firn_texture_use *use, const firn_texture_use *usual) {
    if (!use->texture.id) return usual->texture.id ? json_false() : json_object();
    json_t *json = write_parameters(TEXTURE_PARAMETERS, use, usual);
    if (use->texture.id == usual->texture.id) return json;
    for (size_t i = 0; i < writer->scene->texture_files.count; i++) {
        const TextureFile *file = &writer->scene->texture_files.at[i];
        if (file->texture.id != use->texture.id) continue;
        json_object_set_new(json, "file", writer_path(writer, file->path));
        return json;
    }
    writer->failed = !error_set(writer->error, "a material was given a texture that has no file of its own");
    return json;
}

json_t *write_material(SceneWriter *writer, const firn_material *material, const firn_material *usual) {
    json_t *json = write_parameters(MATERIAL_PARAMETERS, material, usual), *textures = json_object();
    for (int slot = 0; slot < FIRN_TEXTURE_SLOT_COUNT; slot++)
        writer_set(textures, TEXTURE_SLOT_NAMES[slot],
                   write_texture(writer, &material->textures[slot], &usual->textures[slot]));
    writer_set(json, "textures", textures);
    return json;
}

static json_t *write_whole_material(SceneWriter *writer, firn_material_id id) {
    firn_material usual = new_material();
    return write_material(writer, firn_scene_material(writer->scene, id), &usual);
}

void write_named_materials(SceneWriter *writer, SceneMark start, SceneMark end) {
    for (firn_material_id id = {(uint32_t)start.materials + 1}; id.id <= end.materials; id.id++) {
        const char *name = firn_scene_material_name(writer->scene, id);
        json_t *materials = *name ? writer_object(writer->root, "materials") : nullptr;
        if (!materials || json_object_get(materials, name)) continue;
        if (json_object_set_new(materials, name, write_whole_material(writer, id)) == 0)
            json_object_setn_new_nocheck(writer->material_names, (const char *)&id, sizeof id, json_string(name));
    }
}

json_t *write_material_use(SceneWriter *writer, firn_material_id id) {
    json_t *name = json_object_getn(writer->material_names, (const char *)&id, sizeof id);
    return name ? json_incref(name) : write_whole_material(writer, id);
}
