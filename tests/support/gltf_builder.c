#include "support/gltf_builder.h"

#include <string.h>

const float QUAD_POSITIONS[12] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, QUAD_UVS[8] = {0, 1, 1, 1, 1, 0, 0, 0};

static bool is_index(const char *step) { return step[0] >= '0' && step[0] <= '9'; }

static void set_at(json_t *parent, const char *path, json_t *value) {
    size_t length = strcspn(path, "/"), index = strtoul(path, nullptr, 10);
    const char *rest = path[length] ? path + length + 1 : nullptr;
    json_t *child = is_index(path) ? json_array_get(parent, index) : json_object_getn(parent, path, length);
    if (!child || !rest) {
        child = !rest ? value : is_index(rest) ? json_array() : json_object();
        int status = !is_index(path)                   ? json_object_setn_new(parent, path, length, child)
                     : index < json_array_size(parent) ? json_array_set_new(parent, index, child)
                                                       : json_array_insert_new(parent, index, child);
        assert_int_equal(status, 0);
    }
    if (rest) set_at(child, rest, value);
}

void model_set(Model *model, const char *path, const char *json, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, json);
    assert_true(vasprintf(&text, json, arguments) > 0);
    va_end(arguments);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) *quote = '"';
    json_error_t fault;
    json_t *value = json_loads(text, JSON_DECODE_ANY, &fault);
    if (!value) fail_msg("%s in %s", fault.text, text);
    free(text);
    set_at(model->root, path, value);
}

size_t model_add_view(Model *model, const void *data, size_t size) {
    size_t index = json_array_size(json_object_get(model->root, "bufferViews"));
    char path[64];
    snprintf(path, sizeof path, "bufferViews/%zu", index);
    model_set(model, path, "{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu}", model->binary.count, size);
    firn_error error;
    for (size_t i = 0; i < size || i % 4 != 0; i++)
        assert_ok(list_push(&model->binary, &error, i < size ? ((const uint8_t *)data)[i] : 0), error);
    model_set(model, "buffers/0/byteLength", "%zu", model->binary.count);
    return index;
}

void model_add_accessor(Model *model, const char *path, int component_type, const char *members, const void *data,
                        size_t size) {
    size_t index = json_array_size(json_object_get(model->root, "accessors")), view = model_add_view(model, data, size);
    char place[64];
    snprintf(place, sizeof place, "accessors/%zu", index);
    model_set(model, place, "{'bufferView': %zu, 'componentType': %d, %s}", view, component_type, members);
    model_set(model, path, "%zu", index);
}

Model model_quad(void) {
    static const float NORMALS[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    static const uint16_t INDICES[] = {0, 1, 2, 0, 2, 3};
    Model model = {.root = json_object()};
    model_set(&model, "asset/version", "'2.0'");
    model_set(&model, "scenes/0/nodes", "[0]");
    model_set(&model, "nodes/0/mesh", "0");
    model_add_accessor(&model, PRIMITIVE "attributes/POSITION", GLTF_FLOAT, "'type': 'VEC3', 'count': 4",
                       QUAD_POSITIONS, sizeof QUAD_POSITIONS);
    model_add_accessor(&model, PRIMITIVE "attributes/NORMAL", GLTF_FLOAT, "'type': 'VEC3', 'count': 4", NORMALS,
                       sizeof NORMALS);
    model_add_accessor(&model, PRIMITIVE "attributes/TEXCOORD_0", GLTF_FLOAT, "'type': 'VEC2', 'count': 4", QUAD_UVS,
                       sizeof QUAD_UVS);
    model_add_accessor(&model, PRIMITIVE "indices", GLTF_U16, "'type': 'SCALAR', 'count': 6", INDICES, sizeof INDICES);
    return model;
}

void model_add_texture(Model *model, const char *image) {
    model_set(model, PRIMITIVE "material", "0");
    model_set(model, "materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
    model_set(model, "textures/0/source", "0");
    model_set(model, "images/0", "%s", image);
}

static void write_container(const Model *model, FILE *file) {
    char *text = json_dumps(model->root, JSON_COMPACT);
    uint32_t text_size = (strlen(text) + 3) / 4 * 4, binary_size = model->binary.count;
    uint32_t header[] = {0x46546c67, 2, 28 + text_size + binary_size, text_size, 0x4e4f534a};
    fwrite(header, sizeof header, 1, file);
    fprintf(file, "%-*s", (int)text_size, text);
    fwrite((uint32_t[]){binary_size, 0x004e4942}, sizeof(uint32_t), 2, file);
    fwrite(model->binary.at, 1, binary_size, file);
    free(text);
}

const char *model_save(Model *model, const char *name) {
    const char *path = scratch_file(name, "", 0);
    FILE *file = fopen(path, "ab");
    assert_non_null(file);
    if (path_has_extension(name, ".glb")) {
        write_container(model, file);
    } else {
        char folder[PATH_SIZE], data[PATH_SIZE];
        path_folder(name, folder);
        assert_true(path_join(folder, "data.bin", data));
        scratch_file(data, model->binary.at, model->binary.count);
        if (!json_object_get(json_array_get(json_object_get(model->root, "buffers"), 0), "uri"))
            model_set(model, "buffers/0/uri", "'data.bin'");
        json_dumpf(model->root, file, JSON_INDENT(1));
    }
    assert_int_equal(fclose(file), 0);
    json_decref(model->root);
    free(model->binary.at);
    return path;
}

firn_scene *load_or_fail(const char *path, const firn_load_options *options) {
    firn_error error = {};
    firn_scene *scene = firn_scene_load(path, options, &error);
    assert_ok(scene, error);
    return scene;
}

void assert_load_refused(const char *path, const char *cause) {
    firn_error error = {};
    if (firn_scene_load(path, nullptr, &error)) fail_msg("it loaded, where \"%s\" was due", cause);
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
}

firn_scene *model_load(Model *model) { return load_or_fail(model_save(model, "model.glb"), nullptr); }

void model_assert_refused(Model *model, const char *place, const char *cause) {
    const char *path = model_save(model, "model.glb");
    assert_load_refused(path, place);
    assert_load_refused(path, cause);
}
