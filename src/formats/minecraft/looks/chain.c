// A model with its parents, and the variables that lead from its faces to textures.
#include "base/words.h"
#include "formats/minecraft/looks/compiler.h"

enum { MOST_ELEMENTS = 1024, MOST_REFERENCES = 32 };
static const double FARTHEST = 512; // In sixteenths.

static void check_numbers(Document *document, const json_t *object, const char *key, size_t count) {
    double values[4] = {};
    document_doubles(document, object, key, values, count);
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i]) > FARTHEST) document_fail(document, object, key, "must lie within %g of zero", FARTHEST);
}

static void check_element(Document *document, const json_t *element) {
    document_require(document, element, "from");
    document_require(document, element, "to");
    check_numbers(document, element, "from", 3);
    check_numbers(document, element, "to", 3);
    document_size(document, element, "light_emission", 0);
    const json_t *rotation = document_object(document, element, "rotation");
    check_numbers(document, rotation, "origin", 3);
    document_choice(document, rotation, "axis", (const char *const[]){"x", "y", "z", nullptr});
    for (const char *key = "angle\0x\0y\0z\0"; *key; key += strlen(key) + 1) check_numbers(document, rotation, key, 1);

    json_t *faces = (json_t *)document_object(document, element, "faces");
    for (void *member = json_object_iter(faces); member; member = json_object_iter_next(faces, member)) {
        const json_t *face = document_object(document, faces, json_object_iter_key(member));
        document_text(document, face, "texture", nullptr);
        document_number(document, face, "tintindex", 0);
        check_numbers(document, face, "uv", 4);
        check_numbers(document, face, "rotation", 1);
    }
}

void model_check(Document *document) {
    document_text(document, document->root, "parent", nullptr);
    document_object(document, document->root, "textures");
    const json_t *elements = document_objects(document, document->root, "elements");
    if (json_array_size(elements) > MOST_ELEMENTS)
        document_fail(document, document->root, "elements", "a model may have at most %d", MOST_ELEMENTS);
    for (size_t i = 0; i < json_array_size(elements); i++) check_element(document, json_array_get(elements, i));
}

// Before 1.13, a blockstate left out the folder "block".
static const json_t *find_model(Looks *looks, const char *id, const char *referrer, bool built_in) {
    const json_t *models = json_object_get(looks->shapes, "models");
    if (built_in) return json_object_get(models, id);
    const char *colon = strchr(id, ':'), *path = colon ? colon + 1 : id;
    char in_folder[RESOURCE_SIZE];
    snprintf(in_folder, sizeof in_folder, "%.*sblock/%s", (int)(path - id), id, path);
    const json_t *model = packs_json(&looks->packs, "models", id, referrer, model_check);
    if (!model && !strchr(path, '/')) model = packs_json(&looks->packs, "models", in_folder, referrer, model_check);
    bool vanilla = !colon || text_starts(text_bytes(id), text_bytes("minecraft:"));
    if (model || !vanilla || !text_starts(text_bytes(path), text_bytes("block/"))) return model;
    return json_object_get(models, path + strlen("block/"));
}

Chain chain_of(Looks *looks, const json_t *choice, const char *referrer) {
    const json_t *model = json_object_get(choice, "model");
    Chain chain = {.choice = choice, .built_in = json_is_object(model)};
    if (!chain.built_in) model = find_model(looks, json_string_value(model), referrer, false);
    while (model) {
        bool repeated = chain.count == MOST_PARENTS;
        for (size_t i = 0; i < chain.count; i++) repeated |= chain.models[i] == model;
        if (repeated) {
            packs_warn(&looks->packs, packs_file_name(model), "its parents form a cycle, or are too many");
            return (Chain){};
        }
        chain.models[chain.count++] = model;
        if (!chain.elements) {
            chain.elements = document_member(model, "elements");
            chain.file = packs_file_name(model);
        }
        const char *parent = json_string_value(json_object_get(model, "parent"));
        bool own = json_object_get(model, "names") || chain.built_in;
        model = parent ? find_model(looks, parent, packs_file_name(model), own) : nullptr;
    }
    return chain;
}

void block_expand(const Block *block, const char *text, char expanded[static RESOURCE_SIZE]) {
    for (*expanded = 0; *text; text++) {
        if (*text == '{') {
            char key[BLOCK_NAME_SIZE];
            size_t length = strcspn(text, "}");
            snprintf(key, sizeof key, "%.*s", (int)length - 1, text + 1);
            Bytes value = block_property(&block->state, key);
            if (value.size == 0) value = text_bytes("false");
            text_append(expanded, RESOURCE_SIZE, "%.*s", TEXT_ARGUMENTS(value));
            text += length - (text[length] == 0);
        } else {
            text_append(expanded, RESOURCE_SIZE, "%s",
                        *text == '%'   ? block->name
                        : *text == '$' ? block->base
                                       : (char[]){*text, 0});
        }
    }
}

// From the holder that counts most.
static const json_t *variable_holder(const Compiler *compiler, const Chain *chain, const char *name) {
    const json_t *holders[MOST_PARENTS + 4];
    size_t count = 0;
    if (chain->built_in) {
        holders[count++] = chain->choice;
        holders[count++] = compiler->block.shape;
    }
    for (size_t i = 0; i < chain->count; i++) holders[count++] = chain->models[i];
    if (chain->built_in) {
        holders[count++] = compiler->block.base_shape;
        holders[count++] = json_object_get(json_object_get(compiler->looks->shapes, "models"), "defaults");
    }
    for (size_t i = 0; i < count; i++)
        if (json_object_get(json_object_get(holders[i], "textures"), name)) return holders[i];
    return nullptr;
}

const char *chain_texture(const Compiler *compiler, const Chain *chain, const char *reference, const char **file) {
    *file = chain->file;
    for (int depth = 0; reference && depth < MOST_REFERENCES; depth++) {
        char name[RESOURCE_SIZE];
        snprintf(name, sizeof name, "%s", reference + (*reference == '#'));
        if (chain->built_in) block_expand(&compiler->block, reference + (*reference == '#'), name);
        // A face may name a variable without its mark.
        const json_t *holder = *reference == '#' || depth == 0 ? variable_holder(compiler, chain, name) : nullptr;
        if (!holder) return *reference == '#' ? nullptr : reference;
        const json_t *value = json_object_get(json_object_get(holder, "textures"), name);
        reference = json_string_value(json_is_object(value) ? json_object_get(value, "sprite") : value);
        *file = packs_file_name(holder);
    }
    return nullptr;
}
