// The formats that come through Assimp, as their writers spell them.
#include <locale.h>
#include <string.h>

#include "formats/image/image.h"
#include "scene/view.h"
#include "support/gltf_builder.h"
#include "support/image_builder.h"

#define MARK "\xef\xbb\xbf"
#define SQUARE "v 0 0 0\r\nv 1.5 0 0\r\nv 1.5 1 0\r\nv 0 1 0\r\nvt 0 0\r\nvt 1 0\r\nvt 1 1\r\nvt 0 1\r\n"
#define FACE "f 1/1 2/2 3/3 4/4\r\n"

static const char *text_file(const char *name, const char *text) { return scratch_file(name, text, strlen(text)); }

static void red_file(const char *name, uint8_t red) {
    SmallFile png = spell_red_png(red);
    scratch_file(name, png.data, png.size);
}

static const firn_material *shown_material(const firn_scene *scene) {
    return firn_scene_material(scene, scene->meshes.at[0].primitives->material);
}

static const uint8_t *first_texel(const firn_scene *scene, firn_texture_slot slot) {
    uint32_t id = shown_material(scene)->textures[slot].texture.id;
    assert_int_not_equal(id, 0);
    return scene->textures.at[id - 1].rgba;
}

// A square whose one material is `definition`.
static firn_scene *load_material(const char *definition) {
    text_file("material/a.mtl", definition);
    return load_or_fail(text_file("material/a.obj", "mtllib a.mtl\n" SQUARE "usemtl m\n" FACE), nullptr);
}

TEST(a_windows_texture_path_finds_the_file_beside_the_model) {
    SmallFile jpeg = spell_jpeg((uint8_t[]){77}, 1);
    scratch_file("material/wood.jpg", jpeg.data, jpeg.size);
    const char *warnings = capture_warnings();
    firn_scene *scene = load_material("newmtl m\nKd 0 0 0\nmap_Kd C:\\art\\Wood.JPG\n");
    assert_string_equal(warnings, "");
    assert_int_equal(first_texel(scene, FIRN_TEXTURE_BASE_COLOR)[0], 77);
    assert_near(shown_material(scene)->base_color[0], 1, 0);
    const firn_primitive *square = scene->meshes.at[0].primitives;
    assert_int_equal(square->vertex_count, 4);
    for (size_t i = 0; i < 4; i++) assert_near(square->uvs[0][2 * i + 1], 1 - square->positions[3 * i + 1], 0);
    firn_scene_free(scene);
}

TEST(an_image_that_was_converted_is_found_under_its_new_extension) {
    red_file("material/maps/bark.png", 31);
    text_file("material/moss.ktx2", "\xabKTX 20");
    const char *warnings = capture_warnings();
    firn_scene *scene = load_material("newmtl m\nmap_Kd bark.tga\nmap_Ke moss.ktx2\n");
    assert_int_equal(first_texel(scene, FIRN_TEXTURE_BASE_COLOR)[0], 31);
    assert_contains(warnings, "ktx extract");
    firn_scene_free(scene);
    red_file("material/moss.png", 32);
    scene = load_material("newmtl m\nmap_Ke moss.ktx2\n");
    assert_int_equal(first_texel(scene, FIRN_TEXTURE_EMISSION)[0], 32);
    firn_scene_free(scene);
}

TEST(a_maps_options_scale_and_shift_it_and_are_no_part_of_its_name) {
    red_file("material/7 b.png", 41);
    firn_scene *scene =
        load_material("newmtl m\nmap_Kd -blendu on -s 3 2 -o 0.5 0.25 0 \"7 b.png\"\nmap_Ke -bm 1 7 b.png\n");
    assert_true(first_texel(scene, FIRN_TEXTURE_BASE_COLOR)[0] == 41 &&
                first_texel(scene, FIRN_TEXTURE_EMISSION)[0] == 41);
    // The file's (0, 0) goes to (0.5, 0.25), which are (0, 1) and (0.5, 0.75) from the top.
    const firn_texture_use *use = &shown_material(scene)->textures[FIRN_TEXTURE_BASE_COLOR];
    assert_true(use->scale[0] == 3 && use->scale[1] == 2);
    assert_true(use->offset[0] == 0.5f && use->scale[1] + use->offset[1] == 0.75f);
    firn_scene_free(scene);
}

TEST(what_is_missing_or_out_of_bounds_is_named_and_the_model_still_loads) {
    red_file("secret.png", 1);
    text_file("secret.mtl", "newmtl m\nKd 1 0 0\n");
    const char *warnings = capture_warnings();
    firn_scene *scene = load_material("newmtl m\nmap_Kd absent.png\nmap_Ke ../secret.png\n");
    assert_contains(warnings, "absent.png is left out: not found");
    assert_contains(warnings, "../secret.png is left out: it is outside the input's folders");
    assert_int_equal(scene->textures.count, 0);
    firn_scene_free(scene);

    warnings = capture_warnings();
    firn_scene_free(load_material("newmtl other\nKd 1 0 0\n"));
    assert_contains(warnings, "the material 'm' is in none of its MTL files");

    warnings = capture_warnings();
    scene = load_or_fail(text_file("inner/b.obj", "mtllib ../secret.mtl\n" SQUARE "usemtl m\n" FACE), nullptr);
    assert_contains(warnings, "secret.mtl are left out: it is outside the input's folders");
    assert_true(shown_material(scene)->base_color[1] > 0 && firn_scene_describe(scene).triangles == 2);
    firn_scene_free(scene);
}

static void assert_as_people_save_it(void) {
    red_file("дом ❤/木 目.PNG", 9);
    text_file("дом ❤/мой Stuff.MTL", MARK "newmtl тёмный лак\r\nKe\u00a00.25\u00a00 0\r\nmap_Kd 木 目.PNG \t\r\n");
    const char *path =
        text_file("дом ❤/My Model.OBJ", MARK "mtllib мой Stuff.MTL  \r\n" SQUARE "usemtl тёмный\u00a0лак\r\n" FACE);
    firn_scene *scene = load_or_fail(path, nullptr);
    assert_near(firn_scene_describe(scene).max[0], 1.5, 0);
    assert_near(shown_material(scene)->emission[0], 0.25, 0);
    assert_int_equal(first_texel(scene, FIRN_TEXTURE_BASE_COLOR)[0], 9);
    firn_scene_free(scene);
}

TEST(a_byte_order_mark_crlf_and_any_name_change_nothing) { assert_as_people_save_it(); }

TEST(a_decimal_comma_changes_nothing) {
    use_decimal_comma();
    assert_as_people_save_it();
    setlocale(LC_ALL, "C");
}

TEST(blenders_materials_get_their_parameters_back) {
    // It writes Ns = 1000 (1 - roughness)^2, and the metalness as Ka with illum 3.
    firn_scene *scene = load_material("# Blender 3.4.1 MTL File\nnewmtl m\nNs 490\nKa 0.75 0.75 0.75\nKd 0.8 0.1 0.1\n"
                                      "Ks 0.5 0.5 0.5\nd 0.5\nillum 3\n");
    const firn_material *material = shown_material(scene);
    assert_near(material->roughness, 0.3, 1e-6);
    assert_near(material->metallic, 0.75, 1e-6);
    assert_near(material->specular, 1, 1e-6);
    assert_true(material->alpha_mode == FIRN_ALPHA_BLEND && material->base_color[3] == 0.5f);
    firn_scene_free(scene);
}

TEST(the_layers_of_a_pbr_mtl_file_are_read) {
    firn_scene *scene = load_material("newmtl m\nPs 0.25\nPcr 0.125\naniso 0.75\n");
    const firn_material *material = shown_material(scene);
    assert_true(material->sheen_color[0] == 0.25f && material->sheen_color[2] == 0.25f);
    assert_near(material->clearcoat_roughness, 0.125, 0);
    assert_near(material->anisotropy, 0.75, 0);
    firn_scene_free(scene);
}

TEST(separate_maps_are_merged_into_the_channels_that_gltf_gives_them) {
    static const char *const NAMES[] = {"material/d.png", "material/r.png", "material/m.png"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        SmallFile grey =
            spell_png((PngSpelling){1, 1, 8, SPELLED_GREY, .rows = {(uint8_t[]){0, (uint8_t)(10 * (i + 1))}, 2}});
        scratch_file(NAMES[i], grey.data, grey.size);
    }
    red_file("material/c.png", 5);
    firn_scene *scene = load_material("newmtl m\nmap_Kd c.png\nmap_d d.png\nmap_Pr r.png\nmap_Pm m.png\nbump d.png\n");
    const uint8_t *color = first_texel(scene, FIRN_TEXTURE_BASE_COLOR);
    assert_true(color[0] == 5 && color[3] == 10);
    assert_memory_equal(first_texel(scene, FIRN_TEXTURE_METALLIC_ROUGHNESS) + 1, "\24\36", 2);
    assert_int_equal(shown_material(scene)->textures[FIRN_TEXTURE_NORMAL].texture.id, 0); // Heights are no normals.
    firn_scene_free(scene);
}

TEST(a_bare_stl_is_matt_grey_from_both_sides_and_stands_on_z) {
    const char *path = text_file("part.STL", "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                                             "vertex 0 2 3\nendloop\nendfacet\nendsolid a\n");
    static const double TOPS[] = {[FIRN_UP_AUTO] = 3, [FIRN_UP_X] = 1, [FIRN_UP_Y] = 2, [FIRN_UP_Z] = 3};
    for (firn_up_axis up = 0; up < COUNT_OF(TOPS); up++) {
        firn_scene *scene = load_or_fail(path, &(firn_load_options){.up_axis = up});
        const firn_material *material = shown_material(scene);
        assert_true(material->metallic == 0 && material->roughness > 0.5f && material->double_sided);
        assert_near(firn_scene_describe(scene).max[1], TOPS[up], 0);
        assert_near(transform_determinant(&scene->instances.at[0].transform), 1, 0);
        firn_scene_free(scene);
    }
}

#define PLY_VERTICES "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"

TEST(a_point_cloud_shows_its_colours) {
    const char *path = text_file("cloud.ply", PLY_VERTICES
                                 "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
                                 "0 0 0 128 0 255\n1 0 0 0 0 0\n0 1 0 0 0 0\n");
    firn_scene *scene = load_or_fail(path, nullptr);
    assert_int_equal(firn_scene_describe(scene).triangles, 3 * 8);
    assert_near(scene->meshes.at[0].primitives->colors[0], 0.2159, 1e-4);
    assert_near(shown_material(scene)->base_color[0], 1, 0);
    firn_scene_free(scene);
}

TEST(a_ply_from_blender_stands_on_z) {
    firn_scene *scene =
        load_or_fail(text_file("b.ply", "ply\nformat ascii 1.0\ncomment Created in Blender version 4.2.0\n"
                                        "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                                        "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                                        "0 0 0\n1 0 0\n0 2 3\n3 0 1 2\n"),
                     nullptr);
    assert_near(firn_scene_describe(scene).max[1], 3, 0);
    firn_scene_free(scene);
}

TEST(a_broken_file_is_refused_with_its_cause) {
    assert_load_refused(text_file("a.ply",
                                  PLY_VERTICES "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                                               "0 0 0\n1 0 0\n0 1 0\n4 0 1 2 99\n"),
                        "index 99 of face 0 is out of range");
    assert_load_refused(text_file("a.obj", SQUARE "f 1 2 9\n"), "out of range");
    assert_load_refused(scratch_file("wide.obj", "\xff\xfev\0 \0001\0 \0002\0 \0003\0\n\0", 18), "UTF-16");
}

// The unit quad standing upright, 2 m to the right, and a camera 5 m before it, in centimetres with Z up. An FBX camera
// looks along +X, and its field of view is horizontal.
static const char FBX_SCENE[] =
    "; FBX 7.4.0 project file\n"
    "FBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
    "GlobalSettings: {\nProperties70: {\n"
    "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\nP: \"UpAxisSign\", \"int\", \"Integer\", \"\",1\n"
    "P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\nP: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n"
    "P: \"CoordAxis\", \"int\", \"Integer\", \"\",0\nP: \"CoordAxisSign\", \"int\", \"Integer\", \"\",1\n"
    "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n}\n}\n"
    "Objects: {\n"
    "Geometry: 1, \"Geometry::quad\", \"Mesh\" {\n"
    "Vertices: *12 {\na: 0,0,0,100,0,0,100,0,100,0,0,100\n}\nPolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\n}\n"
    "Model: 2, \"Model::quad\", \"Mesh\" {\nProperties70: {\n"
    "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",200,0,0\n}\n}\n"
    "NodeAttribute: 3, \"NodeAttribute::lens\", \"Camera\" {\nProperties70: {\n"
    "P: \"FieldOfView\", \"FieldOfView\", \"\", \"A\",90\n"
    "P: \"AspectWidth\", \"double\", \"Number\", \"\",200\nP: \"AspectHeight\", \"double\", \"Number\", "
    "\"\",100\n}\n}\n"
    "Model: 4, \"Model::eye\", \"Camera\" {\nProperties70: {\n"
    "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,-500,100\n"
    "P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",90,0,90\n}\n}\n}\n"
    "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",4,0\nC: \"OO\",3,4\n}\n";

// Found by fuzzing: Assimp took it for motion capture, by the word "$filename", and never returned.
TEST(a_file_that_starts_as_fbx_is_read_as_fbx_under_any_name) {
    static const char TEXT[] = "Kaydara FBX $filename x";
    assert_load_refused(scratch_file("odd.vox", TEXT, sizeof TEXT - 1), "FBX");
}

TEST(one_scene_as_fbx_and_as_glb_gives_the_same_view) {
    Model model = model_quad();
    model_set(&model, "nodes", "[{'mesh': 0, 'translation': [2, 0, 0]}, {'camera': 0, 'translation': [0, 1, 5]}]");
    model_set(&model, "scenes/0/nodes", "[0, 1]");
    model_set(&model, "cameras/0", "{'type': 'perspective', 'perspective': {'yfov': 0.927295218, 'aspectRatio': 2}}");
    firn_scene *scenes[] = {model_load(&model), load_or_fail(text_file("a.fbx", FBX_SCENE), nullptr)};
    firn_settings settings = firn_settings_default();
    View views[2];
    Bounds bounds[2];
    for (size_t i = 0; i < 2; i++) {
        firn_error error;
        assert_ok(view_choose(scenes[i], &settings, &views[i], &error), error);
        bounds[i] = scene_bounds(scenes[i]);
        firn_scene_free(scenes[i]);
    }
    assert_int_equal(views[1].height, views[0].height);
    assert_near(views[1].half_extent[0], views[0].half_extent[0], 1e-5);
    for (int i = 0; i < 12; i++)
        assert_near(views[1].transform.rows[i / 4][i % 4], views[0].transform.rows[i / 4][i % 4], 1e-5);
    for (int i = 0; i < 3; i++) {
        assert_near(bounds[1].min[i], bounds[0].min[i], 1e-5);
        assert_near(bounds[1].max[i], bounds[0].max[i], 1e-5);
    }
}

// One column: red below blue. The BMP and the TGA store the bottom row first, and blue before red.
TEST(tga_bmp_and_tiff_images_are_read_upright) {
    SmallFile tga = {}, bmp = {}, tiff = {};
    small_put_literal(&tga, "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\30\0"
                            "\0\0\377\377\0\0");
    small_put_literal(&bmp, "BM\76\0\0\0\0\0\0\0\66\0\0\0");
    const uint32_t header[] = {40, 1, 2, 1 | 24 << 16, 0, 8, 0, 0, 0, 0, 0xff0000, 0xff};
    small_put(&bmp, header, sizeof header);
    small_put_literal(&tiff, "II*\0\16\0\0\0"
                             "\0\0\377\377\0\0"
                             "\7\0");
    static const uint16_t TAGS[][2] = {{256, 1}, {257, 2}, {258, 8}, {262, 2}, {273, 8}, {277, 3}, {279, 6}};
    for (size_t i = 0; i < COUNT_OF(TAGS); i++) small_put(&tiff, (uint16_t[]){TAGS[i][0], 3, 1, 0, TAGS[i][1], 0}, 12);
    small_put_little(&tiff, 0, 4);

    const SmallFile *files[] = {&tga, &bmp, &tiff};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Bitmap bitmap;
        firn_error error;
        assert_ok(bitmap_decode(small_bytes(files[i]), &bitmap, &error), error);
        assert_true(bitmap.width == 1 && bitmap.height == 2);
        assert_memory_equal(bitmap.rgba, "\0\0\377\377\377\0\0\377", 8);
        free(bitmap.rgba);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_windows_texture_path_finds_the_file_beside_the_model),
        cmocka_unit_test(an_image_that_was_converted_is_found_under_its_new_extension),
        cmocka_unit_test(a_maps_options_scale_and_shift_it_and_are_no_part_of_its_name),
        cmocka_unit_test(what_is_missing_or_out_of_bounds_is_named_and_the_model_still_loads),
        cmocka_unit_test(a_byte_order_mark_crlf_and_any_name_change_nothing),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(blenders_materials_get_their_parameters_back),
        cmocka_unit_test(the_layers_of_a_pbr_mtl_file_are_read),
        cmocka_unit_test(separate_maps_are_merged_into_the_channels_that_gltf_gives_them),
        cmocka_unit_test(a_bare_stl_is_matt_grey_from_both_sides_and_stands_on_z),
        cmocka_unit_test(a_point_cloud_shows_its_colours),
        cmocka_unit_test(a_ply_from_blender_stands_on_z),
        cmocka_unit_test(a_broken_file_is_refused_with_its_cause),
        cmocka_unit_test(a_file_that_starts_as_fbx_is_read_as_fbx_under_any_name),
        cmocka_unit_test(one_scene_as_fbx_and_as_glb_gives_the_same_view),
        cmocka_unit_test(tga_bmp_and_tiff_images_are_read_upright),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
