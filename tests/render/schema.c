#include "render/schema.h"

#include "formats/scene_file/parts.h"

static json_t *words(const char *const *choices) {
    json_t *array = json_array();
    while (*choices) json_array_append_new(array, json_string(*choices++));
    return json_pack("{so}", "enum", array);
}

static json_t *numbers(bool whole, double least, double most) {
    return json_pack("{ss so so*}", "type", whole ? "integer" : "number", "minimum", write_number(least), "maximum",
                     isinf(most) ? nullptr : write_number(most));
}

static json_t *several(json_t *item, size_t least, size_t most) {
    return json_pack("{ss so si si}", "type", "array", "items", item, "minItems", (int)least, "maxItems", (int)most);
}

static json_t *typed(const char *type) { return json_pack("{ss}", "type", type); }
static json_t *either(json_t *a, json_t *b) { return json_pack("{s[oo]}", "anyOf", a, b); }

static json_t *setting_schema(const firn_setting *setting) {
    if (setting->count > 0) {
        json_t *number = numbers(setting->type != FIRN_SETTING_REAL, setting->least, setting->most);
        if (setting->count > 1) return either(several(number, setting->count, setting->count), typed("string"));
        return setting->choices ? either(number, words(setting->choices)) : number;
    }
    switch (setting->type) {
    case FIRN_SETTING_FLAG: return typed("boolean");
    case FIRN_SETTING_CHOICE: return words(setting->choices);
    case FIRN_SETTING_CHOICES:
        return either(json_pack("{ssso}", "type", "array", "items", words(setting->choices)), typed("string"));
    default: return json_pack("{s[sss]}", "type", "string", "number", "array");
    }
}

// The limit as it is written in the table, not as a float holds it.
static double limit(float value) {
    char text[32];
    snprintf(text, sizeof text, "%g", (double)value);
    return strtod(text, nullptr);
}

static json_t *parameter_schema(const Parameter *parameter) {
    if (parameter->choices) return words(parameter->choices);
    if (parameter->type == PARAMETER_FLAG) return typed("boolean");
    json_t *number = numbers(parameter->type == PARAMETER_WHOLE, limit(parameter->low), limit(parameter->high));
    size_t count = parameter->count;
    return count == 1 ? number : either(several(json_incref(number), count == 4 ? 3 : count, count), number);
}

static json_t *emptied(json_t *schema, const char *definition) {
    json_t *properties = writer_object(writer_object(writer_object(schema, "$defs"), definition), "properties");
    json_object_clear(properties);
    return properties;
}

void schema_refresh(json_t *schema) {
    json_t *loading = emptied(schema, "loading"), *rendering = emptied(schema, "rendering");
    const firn_setting *setting;
    for (size_t i = 0; (setting = firn_setting_at(i)); i++) {
        if (is_for_users_only(setting)) continue;
        json_t *entry = json_pack("{ss}", "description", setting->help);
        json_object_update_new(entry, setting_schema(setting));
        json_object_set_new(setting->loading ? loading : rendering, setting->name, entry);
    }
    json_t *material = emptied(schema, "material");
    for (const Parameter *parameter = MATERIAL_PARAMETERS; parameter->name; parameter++)
        json_object_set_new(material, parameter->name, parameter_schema(parameter));
    json_object_set_new(material, "textures",
                        json_pack("{ss so s{ss}}", "type", "object", "propertyNames", words(TEXTURE_SLOT_NAMES),
                                  "additionalProperties", "$ref", "#/$defs/texture"));
}
