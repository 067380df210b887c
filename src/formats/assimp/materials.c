// Materials. Most of these formats describe Phong's model, so this is an interpretation; docs/formats.md has the rules.
#include <string.h>

#include "formats/assimp/reader.h"

enum { RED, GREEN, BLUE, ALPHA };

// Where importers put each map, best first. Exporters often call a normal map a bump map.
static const enum aiTextureType MAP_TYPES[MAP_COUNT][3] = {
    [MAP_COLOR] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE, aiTextureType_MAYA_BASE},
    [MAP_OPACITY] = {aiTextureType_OPACITY},
    [MAP_NORMAL] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT},
    [MAP_EMISSION] = {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE},
    [MAP_ROUGHNESS] = {aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_MAYA_SPECULAR_ROUGHNESS, aiTextureType_SHININESS},
    [MAP_METALLIC] = {aiTextureType_METALNESS},
};

// The illumination models of an MTL file that say more than its colours do.
enum { ILLUMINATION_MIRROR = 3, ILLUMINATION_FRESNEL_MIRROR = 5, ILLUMINATION_GLASS = 7 };

typedef struct {
    const Import *import;
    const struct aiMaterial *material;
} Source;

// Each of Assimp's keys is a macro for the three arguments that follow `source`. `values` holds the fallback.
static bool read_floats(Source source, const char *key, unsigned type, unsigned index, float *values, unsigned count) {
    return source.import->assimp.aiGetMaterialFloatArray(source.material, key, type, index, values, &count) ==
           aiReturn_SUCCESS;
}

static float read_number(Source source, const char *key, unsigned type, unsigned index, float fallback) {
    float value;
    return read_floats(source, key, type, index, &value, 1) && isfinite(value) ? value : fallback;
}

static struct aiString read_text(Source source, const char *key, unsigned type, unsigned index) {
    struct aiString text = {};
    source.import->assimp.aiGetMaterialString(source.material, key, type, index, &text);
    trim_end(text.data);
    text.length = strlen(text.data);
    return text;
}

// Only Blender keeps roughness in the place of shininess.
static enum aiTextureType map_type(Source source, Map map) {
    for (size_t i = 0; i < COUNT_OF(MAP_TYPES[map]) && MAP_TYPES[map][i]; i++) {
        enum aiTextureType type = MAP_TYPES[map][i];
        if (type == aiTextureType_SHININESS && !source.import->from_blender) continue;
        if (read_text(source, AI_MATKEY_TEXTURE(type, 0)).length > 0) return type;
    }
    return aiTextureType_NONE;
}

static const MapStatement *map_statement(Source source, Map map) {
    return import_find_statement(source.import, read_text(source, AI_MATKEY_NAME).data, map);
}

// Empty where the material has no such map.
static struct aiString map_name(Source source, Map map) {
    struct aiString name = read_text(source, AI_MATKEY_TEXTURE(map_type(source, map), 0));
    const MapStatement *statement = map_statement(source, map);
    if (statement) snprintf(name.data, sizeof name.data, "%s", statement->name);
    return name;
}

static Picture *map_picture(Source source, Map map) {
    return import_find_picture(source.import, map_name(source, map).data);
}

static firn_wrap wrap_of(float mode) {
    return mode == aiTextureMapMode_Clamp    ? FIRN_WRAP_CLAMP
           : mode == aiTextureMapMode_Mirror ? FIRN_WRAP_MIRROR
                                             : FIRN_WRAP_REPEAT;
}

// Returns where the slot's texture goes.
static firn_texture_id *open_slot(Source source, Map map, firn_texture_use *use) {
    enum aiTextureType type = map_type(source, map);
    use->uv_set = read_number(source, AI_MATKEY_UVWSRC(type, 0), 0) == 1;
    use->wrap[0] = wrap_of(read_number(source, AI_MATKEY_MAPPINGMODE_U(type, 0), 0));
    use->wrap[1] = wrap_of(read_number(source, AI_MATKEY_MAPPINGMODE_V(type, 0), 0));
    const MapStatement *statement = map_statement(source, map);
    if (statement) { // Its V counts from the bottom.
        use->scale[0] = (float)statement->scale[0];
        use->scale[1] = (float)statement->scale[1];
        use->offset[0] = (float)statement->offset[0];
        use->offset[1] = (float)(1 - statement->scale[1] - statement->offset[1]);
    }
    return &use->texture;
}

static float peak(const float color[static 3]) { return fmaxf(color[0], fmaxf(color[1], color[2])); }

static void whiten(float color[static 3]) { color[0] = color[1] = color[2] = 1; }

// Blender's exporters write the square of the smoothness. For other files, the GGX lobe as wide as Phong's is that of
// Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007, section 5.2.
static float read_roughness(Source source) {
    float exponent = fmaxf(read_number(source, AI_MATKEY_SHININESS, 0), 0);
    float blender_sharpest = path_has_extension(source.import->name, ".obj") ? 1000 : 100;
    float roughness =
        source.import->from_blender ? 1 - sqrtf(exponent / blender_sharpest) : powf(2 / (exponent + 2), 0.25f);
    return read_number(source, AI_MATKEY_ROUGHNESS_FACTOR, roughness);
}

// A black highlight is none at all, and Blender writes a half for the usual strength.
static void read_finish(Source source, firn_material *material) {
    const float dark = 0.1f, bright = 0.5f;
    float highlight[3] = {0.5f, 0.5f, 0.5f}, illumination = read_number(source, "$mat.illum", 0, 0, 0);
    read_floats(source, AI_MATKEY_COLOR_SPECULAR, highlight, 3);
    material->specular = 2 * peak(highlight);
    material->roughness = read_roughness(source);
    bool mirror = illumination == ILLUMINATION_MIRROR || illumination == ILLUMINATION_FRESNEL_MIRROR;
    if (source.import->from_blender) {
        bool fbx = path_has_extension(source.import->name, ".fbx");
        material->metallic = mirror ? read_number(source, AI_MATKEY_COLOR_AMBIENT, 0)
                             : fbx  ? read_number(source, AI_MATKEY_REFLECTIVITY, 0)
                                    : 0;
    } else if (mirror && peak(material->base_color) < dark && peak(highlight) > bright) {
        memcpy(material->base_color, highlight, sizeof highlight);
        material->metallic = 1;
    } else if (illumination == ILLUMINATION_GLASS) {
        whiten(material->base_color);
        material->base_color[ALPHA] = material->transmission = material->specular = 1;
        material->roughness = 0;
        material->ior = read_number(source, AI_MATKEY_REFRACTI, material->ior);
        material->volume = true;
    }
    material->metallic = read_number(source, AI_MATKEY_METALLIC_FACTOR, material->metallic);
}

// Those of the PBR extension to MTL.
static void read_layers(Source source, firn_material *material) {
    material->clearcoat = read_number(source, AI_MATKEY_CLEARCOAT_FACTOR, 0);
    material->clearcoat_roughness = read_number(source, AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR, 0);
    material->anisotropy = read_number(source, AI_MATKEY_ANISOTROPY_FACTOR, 0);
    read_floats(source, AI_MATKEY_SHEEN_COLOR_FACTOR, material->sheen_color, 3);
    // A single number comes as red alone.
    float *sheen = material->sheen_color;
    if (sheen[GREEN] + sheen[BLUE] == 0) sheen[GREEN] = sheen[BLUE] = sheen[RED];
    material->sheen_roughness = read_number(source, AI_MATKEY_SHEEN_ROUGHNESS_FACTOR, 0.5f);
}

// Importers make one up for a file that has none.
static bool is_made_up(Source source) {
    struct aiString name = read_text(source, AI_MATKEY_NAME);
    float color[3] = {};
    read_floats(source, AI_MATKEY_COLOR_DIFFUSE, color, 3);
    return (name.length == 0 || strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0) && color[RED] == color[GREEN] &&
           color[RED] == color[BLUE];
}

// Writers disagree on whether 0 is clear or solid, and nobody means a whole material to vanish.
static void read_parameters(Source source, firn_material *material) {
    if (!read_floats(source, AI_MATKEY_BASE_COLOR, material->base_color, 3))
        read_floats(source, AI_MATKEY_COLOR_DIFFUSE, material->base_color, 3);
    float opacity = read_number(source, AI_MATKEY_OPACITY, 1);
    material->base_color[ALPHA] = opacity > 0 ? opacity : 1;
    read_floats(source, AI_MATKEY_COLOR_EMISSIVE, material->emission, 3);
    read_finish(source, material);
    read_layers(source, material);
    if (material->base_color[ALPHA] < 1) material->alpha_mode = FIRN_ALPHA_BLEND;
}

static bool has_alpha(const Bitmap *bitmap) {
    for (size_t i = 0; i < (size_t)bitmap->width * bitmap->height; i++)
        if (bitmap->rgba[4 * i + ALPHA] < UINT8_MAX) return true;
    return false;
}

// Normals that mostly face outward make a picture blue, and heights make it grey.
static bool holds_normals(const Bitmap *bitmap) {
    enum { SAMPLES = 251, LEAST_BLUENESS = 32 };
    int blueness = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const uint8_t *texel = &bitmap->rgba[4 * (i * bitmap->width * bitmap->height / SAMPLES)];
        blueness += texel[BLUE] - texel[RED];
    }
    return blueness > LEAST_BLUENESS * SAMPLES;
}

// A map takes the place of its colour, which exporters leave at whatever it was.
static bool read_color_maps(Import *import, Source source, firn_material *material) {
    Picture *color = map_picture(source, MAP_COLOR), *opacity = map_picture(source, MAP_OPACITY);
    if (color) whiten(material->base_color);
    if (!color && !opacity) return true;
    firn_texture_id *id =
        open_slot(source, color ? MAP_COLOR : MAP_OPACITY, &material->textures[FIRN_TEXTURE_BASE_COLOR]);
    if (opacity) material->alpha_mode = FIRN_ALPHA_BLEND;
    if (!opacity || opacity == color) return import_add_texture(import, color, id);
    ChannelSource channels[] = {
        {color, RED}, {color, GREEN}, {color, BLUE}, {opacity, has_alpha(&opacity->bitmap) ? ALPHA : GREEN}};
    return import_merge_texture(import, channels, id);
}

static bool read_maps(Import *import, Source source, firn_material *material) {
    firn_texture_use *slots = material->textures;
    Picture *normal = map_picture(source, MAP_NORMAL), *emission = map_picture(source, MAP_EMISSION);
    if (normal && holds_normals(&normal->bitmap) &&
        !import_add_texture(import, normal, open_slot(source, MAP_NORMAL, &slots[FIRN_TEXTURE_NORMAL])))
        return false;
    if (emission && peak(material->emission) == 0) whiten(material->emission);
    if (emission &&
        !import_add_texture(import, emission, open_slot(source, MAP_EMISSION, &slots[FIRN_TEXTURE_EMISSION])))
        return false;

    Picture *roughness = map_picture(source, MAP_ROUGHNESS), *metallic = map_picture(source, MAP_METALLIC);
    if (roughness) material->roughness = 1;
    if (metallic) material->metallic = 1;
    if (!roughness && !metallic) return true;
    firn_texture_id *id =
        open_slot(source, roughness ? MAP_ROUGHNESS : MAP_METALLIC, &slots[FIRN_TEXTURE_METALLIC_ROUGHNESS]);
    return import_merge_texture(import, (ChannelSource[4]){[GREEN] = {roughness, GREEN}, [BLUE] = {metallic, BLUE}},
                                id);
}

static Source source_of(const Import *import, const struct aiMesh *mesh) {
    return (Source){import, import->file->mMaterials[mesh->mMaterialIndex]};
}

// Beside a colour map, they are usually a mask for a game's shader.
bool import_uses_colors(const Import *import, const struct aiMesh *mesh) {
    return mesh->mColors[0] && !map_picture(source_of(import, mesh), MAP_COLOR);
}

firn_material_id import_material_of(const Import *import, const struct aiMesh *mesh) {
    return import->materials[mesh->mMaterialIndex][import_uses_colors(import, mesh)];
}

static bool add_material(Import *import, const struct aiMesh *mesh) {
    bool painted = import_uses_colors(import, mesh);
    firn_material_id *id = &import->materials[mesh->mMaterialIndex][painted];
    if (id->id) return true;
    Source source = source_of(import, mesh);
    firn_material material = material_plain();
    if (!is_made_up(source)) {
        read_parameters(source, &material);
    } else if (painted) {
        whiten(material.base_color);
    }
    if (!read_color_maps(import, source, &material) || !read_maps(import, source, &material)) return false;
    struct aiString name = read_text(source, AI_MATKEY_NAME);
    if (json_object_size(import->libraries) > 0 && !is_made_up(source) &&
        !json_object_get(import->statement_numbers, name.data))
        warning("%s: the material '%.300s' is in none of its MTL files", import->path, name.data);
    *id = scene_add_named_material(import->scene, name.data, &material, import->error);
    return id->id != 0 || error_prefix(import->error, "material '%s'", name.data);
}

static bool want_pictures(Import *import, const struct aiMesh *mesh) {
    for (Map map = 0; map < MAP_COUNT; map++) {
        struct aiString name = map_name(source_of(import, mesh), map);
        if (*name.data && !import_want_picture(import, name.data)) return false;
    }
    return true;
}

bool import_materials(Import *import) {
    const struct aiScene *file = import->file;
    bool ok = POOL_ALLOCATE(&import->pool, import->materials, file->mNumMaterials, import->error);
    for (size_t i = 0; ok && i < file->mNumMeshes; i++) ok = want_pictures(import, file->mMeshes[i]);
    if (ok) import_decode_pictures(import);
    for (size_t i = 0; ok && i < file->mNumMeshes; i++) ok = add_material(import, file->mMeshes[i]);
    return ok;
}
