// Materials, textures and images.
#include <string.h>

#include "scene/scene.h"
#include "support/gltf_builder.h"
#include "support/image_builder.h"

// A quad whose base colour is an image of red 10 in its buffer.
static Model textured_quad(void) {
    Model model = model_quad();
    SmallFile png = spell_red_png(10);
    assert_int_equal(model_add_view(&model, png.data, png.size), 4);
    model_add_texture(&model, "{'bufferView': 4, 'mimeType': 'image/jpeg'}");
    return model;
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}

TEST(an_empty_material_has_the_specifications_defaults) {
    Model model = model_quad();
    model_set(&model, PRIMITIVE "material", "0");
    model_set(&model, "materials/0", "{'extensions': {'KHR_materials_volume': {}}}");
    firn_scene *scene = model_load(&model);
    const firn_material *material = &scene->materials.at[0];
    assert_true(material->metallic == 1 && material->roughness == 1 && material->ior == 1.5f);
    assert_true(material->emission[0] == 0 && isinf(material->attenuation_distance));
    assert_false(material->volume || material->double_sided || material->alpha_mode != FIRN_ALPHA_OPAQUE);
    firn_scene_free(scene);
}

TEST(every_factor_reaches_its_parameter) {
    Model model = model_quad();
    model_set(&model, PRIMITIVE "material", "0");
    model_set(
        &model, "materials/0",
        "{'pbrMetallicRoughness': {'baseColorFactor': [0,0,0,0.1], 'metallicFactor': 0.2, 'roughnessFactor': 0.3},"
        " 'emissiveFactor': [0,0.5,0], 'alphaMode': 'MASK', 'alphaCutoff': 0.4, 'doubleSided': true}");
    model_set(&model, "materials/0/extensions",
              "{'KHR_materials_emissive_strength': {'emissiveStrength': 60}, 'KHR_materials_ior': {'ior': 2.42},"
              " 'KHR_materials_specular': {'specularFactor': 0.5, 'specularColorFactor': [1,1,3]},"
              " 'KHR_materials_transmission': {'transmissionFactor': 0.6},"
              " 'KHR_materials_volume': {'thicknessFactor': 1, 'attenuationDistance': 4,"
              "                          'attenuationColor': [0.7,1,1]},"
              " 'KHR_materials_clearcoat': {'clearcoatFactor': 0.8, 'clearcoatRoughnessFactor': 0.9}}");
    firn_scene *scene = model_load(&model);
    const firn_material *m = &scene->materials.at[0];
    assert_true(m->base_color[3] == 0.1f && m->metallic == 0.2f && m->roughness == 0.3f && m->emission[1] == 30);
    assert_true(m->alpha_mode == FIRN_ALPHA_MASK && m->alpha_cutoff == 0.4f && m->double_sided);
    assert_true(m->ior == 2.42f && m->specular == 0.5f && m->specular_color[2] == 3 && m->transmission == 0.6f);
    assert_true(m->volume && m->attenuation_distance == 4 && m->attenuation_color[0] == 0.7f);
    assert_true(m->clearcoat == 0.8f && m->clearcoat_roughness == 0.9f);
    firn_scene_free(scene);
}

static firn_material material_with(const char *extensions) {
    Model model = textured_quad();
    model_set(&model, "materials/0/pbrMetallicRoughness/roughnessFactor", "0.125");
    model_set(&model, "materials/0/extensions", "%s", extensions);
    firn_scene *scene = model_load(&model);
    firn_material material = scene->materials.at[0];
    firn_scene_free(scene);
    return material;
}

TEST(every_factor_of_a_layer_reaches_its_parameter) {
    firn_material m = material_with(
        "{'KHR_materials_sheen': {'sheenColorFactor': [0,0,0.1], 'sheenRoughnessFactor': 0.2},"
        " 'KHR_materials_anisotropy': {'anisotropyStrength': 0.3, 'anisotropyRotation': 4},"
        " 'KHR_materials_iridescence': {'iridescenceFactor': 0.5, 'iridescenceIor': 6,"
        "                               'iridescenceThicknessMinimum': 70, 'iridescenceThicknessMaximum': 800},"
        " 'KHR_materials_diffuse_transmission': {'diffuseTransmissionFactor': 0.9,"
        "                                        'diffuseTransmissionColorFactor': [1,1,0.25]},"
        " 'KHR_materials_dispersion': {'dispersion': 2}}");
    assert_true(m.sheen_color[2] == 0.1f && m.sheen_roughness == 0.2f && m.anisotropy == 0.3f);
    assert_true(m.anisotropy_rotation == 4 && m.iridescence == 0.5f && m.iridescence_ior == 6);
    assert_true(m.iridescence_thickness[0] == 70 && m.iridescence_thickness[1] == 800 && m.dispersion == 2);
    assert_true(m.diffuse_transmission == 0.9f && m.diffuse_transmission_color[2] == 0.25f && !m.unlit);
}

TEST(the_unlit_and_the_glossiness_model_replace_their_fallback) {
    firn_material m = material_with("{'KHR_materials_unlit': {}}");
    assert_true(m.unlit && m.textures[FIRN_TEXTURE_BASE_COLOR].texture.id == 1);
    m = material_with("{'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [1,1,1,0.1], 'glossinessFactor': 0.75,"
                      " 'specularFactor': [1,1,0.3], 'specularGlossinessTexture': {'index': 0}}}");
    assert_true(m.metallic == 0 && m.ior == 0 && m.roughness == 0.25f);
    assert_true(m.base_color[3] == 0.1f && m.specular_color[2] == 0.3f);
    for (int i = 0; i < FIRN_TEXTURE_SLOT_COUNT; i++)
        assert_int_equal(m.textures[i].texture.id, i == FIRN_TEXTURE_SPECULAR_COLOR || i == FIRN_TEXTURE_GLOSSINESS);
    m = material_with("{'KHR_materials_pbrSpecularGlossiness': {'diffuseTexture': {'index': 0}}}");
    assert_true(m.roughness == 0 && m.textures[FIRN_TEXTURE_BASE_COLOR].texture.id == 1);
}

TEST(every_texture_reaches_its_slot_and_no_other) {
    static const char *const PATHS[FIRN_TEXTURE_SLOT_COUNT] = {
        [FIRN_TEXTURE_BASE_COLOR] = "pbrMetallicRoughness/baseColorTexture",
        [FIRN_TEXTURE_METALLIC_ROUGHNESS] = "pbrMetallicRoughness/metallicRoughnessTexture",
        [FIRN_TEXTURE_NORMAL] = "normalTexture",
        [FIRN_TEXTURE_EMISSION] = "emissiveTexture",
        [FIRN_TEXTURE_SPECULAR] = "extensions/KHR_materials_specular/specularTexture",
        [FIRN_TEXTURE_SPECULAR_COLOR] = "extensions/KHR_materials_specular/specularColorTexture",
        [FIRN_TEXTURE_TRANSMISSION] = "extensions/KHR_materials_transmission/transmissionTexture",
        [FIRN_TEXTURE_CLEARCOAT] = "extensions/KHR_materials_clearcoat/clearcoatTexture",
        [FIRN_TEXTURE_CLEARCOAT_ROUGHNESS] = "extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture",
        [FIRN_TEXTURE_CLEARCOAT_NORMAL] = "extensions/KHR_materials_clearcoat/clearcoatNormalTexture",
        [FIRN_TEXTURE_SHEEN_COLOR] = "extensions/KHR_materials_sheen/sheenColorTexture",
        [FIRN_TEXTURE_SHEEN_ROUGHNESS] = "extensions/KHR_materials_sheen/sheenRoughnessTexture",
        [FIRN_TEXTURE_ANISOTROPY] = "extensions/KHR_materials_anisotropy/anisotropyTexture",
        [FIRN_TEXTURE_IRIDESCENCE] = "extensions/KHR_materials_iridescence/iridescenceTexture",
        [FIRN_TEXTURE_IRIDESCENCE_THICKNESS] = "extensions/KHR_materials_iridescence/iridescenceThicknessTexture",
        [FIRN_TEXTURE_DIFFUSE_TRANSMISSION] =
            "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture",
        [FIRN_TEXTURE_DIFFUSE_TRANSMISSION_COLOR] =
            "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture",
    };
    for (int slot = 0; slot < FIRN_TEXTURE_SLOT_COUNT && PATHS[slot]; slot++) {
        Model model = textured_quad();
        char path[128];
        snprintf(path, sizeof path, "materials/0/%s", PATHS[slot]);
        model_set(&model, "materials/0", "{}");
        model_set(&model, path, "{'index': 0, 'scale': 3}");
        firn_scene *scene = model_load(&model);
        const firn_material *material = &scene->materials.at[0];
        for (int i = 0; i < FIRN_TEXTURE_SLOT_COUNT; i++) assert_int_equal(material->textures[i].texture.id, i == slot);
        assert_near(material->normal_scale, slot == FIRN_TEXTURE_NORMAL ? 3 : 1, 0);
        assert_near(material->clearcoat_normal_scale, slot == FIRN_TEXTURE_CLEARCOAT_NORMAL ? 3 : 1, 0);
        firn_scene_free(scene);
    }
}

TEST(a_texture_has_its_sampler_its_transform_and_the_uv_set_that_the_transform_names) {
    Model model = textured_quad();
    model_set(&model, "textures/0/sampler", "0");
    model_set(&model, "samplers/0", "{'magFilter': 9728, 'wrapS': 33071, 'wrapT': 33648}");
    model_set(&model, "materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
              "{'offset': [1, 2], 'rotation': 3, 'scale': [4, 5], 'texCoord': 1}");
    model_add_accessor(&model, PRIMITIVE "attributes/TEXCOORD_1", GLTF_U16,
                       "'type': 'VEC2', 'count': 4, 'normalized': true", (uint16_t[8]){13107, 65535}, 16);
    firn_scene *scene = model_load(&model);
    const firn_texture_use *use = &scene->materials.at[0].textures[FIRN_TEXTURE_BASE_COLOR];
    assert_true(use->nearest && use->wrap[0] == FIRN_WRAP_CLAMP && use->wrap[1] == FIRN_WRAP_MIRROR);
    assert_true(use->offset[1] == 2 && use->rotation == 3 && use->scale[0] == 4);
    const float *uvs = scene->meshes.at[0].primitives[0].uvs[use->uv_set];
    assert_true(uvs[0] == 0.2f && uvs[1] == 1);
    firn_scene_free(scene);
}

TEST(any_two_uv_sets_work_and_a_third_is_reported) {
    Model model = textured_quad();
    model_add_accessor(&model, PRIMITIVE "attributes/TEXCOORD_5", GLTF_FLOAT, "'type': 'VEC2', 'count': 4",
                       (float[8]){5}, 32);
    model_set(&model, "materials/0/normalTexture", "{'index': 0, 'texCoord': 5}");
    model_set(&model, "materials/0/emissiveTexture", "{'index': 0, 'texCoord': 2}");
    const char *warnings = capture_warnings();
    firn_scene *scene = model_load(&model);
    const firn_texture_use *uses = scene->materials.at[0].textures;
    const firn_primitive *primitive = &scene->meshes.at[0].primitives[0];
    assert_memory_equal(primitive->uvs[uses[FIRN_TEXTURE_BASE_COLOR].uv_set], QUAD_UVS, sizeof QUAD_UVS);
    assert_near(primitive->uvs[uses[FIRN_TEXTURE_NORMAL].uv_set][0], 5, 0);
    assert_int_equal(uses[FIRN_TEXTURE_EMISSION].texture.id, 0);
    assert_contains(warnings, "materials[0].emissiveTexture: textures on a material's third UV set");
    firn_scene_free(scene);
}

TEST(an_image_is_decoded_once_and_only_if_it_shows) {
    Model model = textured_quad();
    model_set(&model, "images", "[{'bufferView': 4}, {'bufferView': 4}, {'uri': 'absent.png'}]");
    model_set(&model, "textures", "[{'source': 0}, {'source': 0}, {'source': 1}, {'source': 2}]");
    model_set(&model, "materials/0/normalTexture/index", "1");
    model_set(&model, "materials/0/emissiveTexture/index", "2");
    model_set(&model, "materials/0/occlusionTexture/index", "3");
    const char *warnings = capture_warnings();
    firn_scene *scene = model_load(&model);
    assert_int_equal(scene->textures.count, 1);
    assert_int_equal(scene->textures.at[0].rgba[0], 10);
    assert_int_equal(scene->materials.at[0].textures[FIRN_TEXTURE_EMISSION].texture.id, 1);
    assert_string_equal(warnings, "");
    firn_scene_free(scene);
}

TEST(an_image_may_be_a_data_uri) {
    Model model = model_quad();
    model_add_texture(&model, "{'uri': 'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQ"
                              "d1PeAAAADElEQVR4nGNgZGIGAAAOAAfXb+R4AAAAAElFTkSuQmCC'}");
    firn_scene *scene = model_load(&model);
    assert_memory_equal(scene->textures.at[0].rgba, "\1\2\3\xff", 4);
    firn_scene_free(scene);
}

TEST(a_texture_that_cannot_be_read_is_named_and_the_model_still_loads) {
    static const char *const CASES[][3] = {
        {"images/0", "{'uri': 'absent.png'}", "images[0] (absent.png) is left out: not found"},
        {"images/0", "{'bufferView': 0, 'name': 'wood'}", "images[0] (wood) is left out: it is not a PNG or a JPEG"},
        {"images/0", "{'uri': 'data:image/png;base64,!'}", "is not base64"},
        {"images/0", "{}", "neither a \"uri\" nor a \"bufferView\""},
        {"textures/0", "{'extensions': {'MSFT_texture_dds': {'source': 0}}}", "textures[0]: textures with no PNG"},
        {"textures/0", "{'extensions': {'KHR_texture_basisu': {'source': 0}}}", "convert them with `gltf-transform"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Model model = textured_quad();
        model_set(&model, CASES[i][0], "%s", CASES[i][1]);
        const char *warnings = capture_warnings();
        firn_scene *scene = model_load(&model);
        assert_contains(warnings, CASES[i][2]);
        assert_int_equal(count_lines(warnings), 1);
        assert_int_equal(scene->materials.at[0].textures[FIRN_TEXTURE_BASE_COLOR].texture.id, 0);
        assert_int_equal(firn_scene_describe(scene).triangles, 2);
        firn_scene_free(scene);
    }
}

TEST(only_an_ignored_extension_that_changes_the_look_draws_a_warning) {
    Model model = model_quad();
    model_set(&model, "extensionsUsed",
              "['ACME_materials_fur', 'ACME_physics', 'KHR_materials_variants', 'KHR_materials_ior']");
    const char *warnings = capture_warnings();
    firn_scene_free(model_load(&model));
    assert_contains(warnings, "ACME_materials_fur is not supported");
    assert_int_equal(count_lines(warnings), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_material_has_the_specifications_defaults),
        cmocka_unit_test(every_factor_reaches_its_parameter),
        cmocka_unit_test(every_factor_of_a_layer_reaches_its_parameter),
        cmocka_unit_test(the_unlit_and_the_glossiness_model_replace_their_fallback),
        cmocka_unit_test(every_texture_reaches_its_slot_and_no_other),
        cmocka_unit_test(a_texture_has_its_sampler_its_transform_and_the_uv_set_that_the_transform_names),
        cmocka_unit_test(any_two_uv_sets_work_and_a_third_is_reported),
        cmocka_unit_test(an_image_is_decoded_once_and_only_if_it_shows),
        cmocka_unit_test(an_image_may_be_a_data_uri),
        cmocka_unit_test(a_texture_that_cannot_be_read_is_named_and_the_model_still_loads),
        cmocka_unit_test(only_an_ignored_extension_that_changes_the_look_draws_a_warning),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
