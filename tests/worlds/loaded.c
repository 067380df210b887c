#include "worlds/loaded.h"

#include <string.h>

static firn_scene *scene;
static firn_error error;
static const char *warnings;

static bool load(const char *path, const firn_load_options *options) {
    firn_scene_free(scene);
    warnings = capture_warnings();
    error = (firn_error){};
    scene = firn_scene_load(path, options, &error);
    return scene != nullptr;
}

uint64_t load_voxels(const char *path, const firn_load_options *options) {
    assert_ok(load(path, options), error);
    return loaded_info().voxels;
}

const char *load_refusal(const char *path, const firn_load_options *options) {
    assert_false(load(path, options));
    assert_contains(error.message, path);
    return error.message;
}

firn_scene_info loaded_info(void) { return firn_scene_describe(scene); }
const firn_scene *loaded_scene(void) { return scene; }
const char *loaded_warnings(void) { return warnings; }

const char *name_at(int32_t x, int32_t y, int32_t z) {
    const firn_volume *volume = firn_scene_volume(scene, 0);
    const char *name = firn_volume_material_name(volume, firn_volume_get(volume, (int32_t[]){x, y, z}));
    return !name ? "" : strncmp(name, "minecraft:", 10) == 0 ? name + 10 : name;
}

const firn_voxel_material *material_at(int32_t x, int32_t y, int32_t z) {
    const firn_volume *volume = firn_scene_volume(scene, 0);
    const firn_voxel_material *material = firn_volume_material(volume, firn_volume_get(volume, (int32_t[]){x, y, z}));
    assert_non_null(material);
    return material;
}

// Most of these files is padding, where a change would show nothing.
static size_t random_place(const Blob *blob, uint64_t *seed) {
    size_t at = random_bits(seed) % blob->size;
    for (int tries = 0; tries < 200 && blob->data[at] == 0; tries++) at = random_bits(seed) % blob->size;
    size_t back = random_bits(seed) % 4;
    return at < back ? at : at - back;
}

void assert_survives_damage(const Blob *intact, const char *name) {
    enum { ROUNDS = 100 };
    int refused = 0;
    static Blob damaged;
    uint64_t seed = intact->size;
    for (int round = 0; round < ROUNDS; round++) {
        damaged.size = 0;
        put_bytes(&damaged, intact->data, round % 4 == 0 ? random_place(intact, &seed) : intact->size);
        for (int change = 0; change < round % 4; change++) {
            uint8_t *byte = &damaged.data[random_place(intact, &seed)];
            uint64_t bits = random_bits(&seed);
            *byte = bits % 3 == 0 ? 0xff : *byte ^ 1 << (bits >> 8) % 8;
        }
        const char *path = blob_save(&damaged, name);
        if (load(path, nullptr)) continue;
        assert_contains(error.message, path);
        assert_true(strlen(error.message) > strlen(path) + strlen(": "));
        refused++;
    }
    assert_true(refused > 0);
}
