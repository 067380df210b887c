#include "render/job/identity.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "base/error.h"
#include "base/words.h"
#include "formats/firn/firn_file.h"

static const char SCENE_LINE[] = "scene ";

static uint64_t mixed(uint64_t hash, const void *data, size_t count, size_t size) {
    return XXH3_64bits_withSeed(data, count * size, hash);
}

#define MIXED(hash, list) mixed(hash, (list).at, (list).count, sizeof *(list).at)

// The kernels' structs have no hidden padding. A volume's materials are numbered as threads met them, so those count
// through its checksum.
static uint64_t packed_hash(const Packed *packed, size_t material_count) {
    const Camera *camera = &packed->world.camera;
    uint64_t hash = mixed(0, &camera->to_world, 1, sizeof camera->to_world);
    const float lens[] = {camera->half_extent.x, camera->half_extent.y, camera->near, camera->far,
                          (float)camera->projection};
    hash = mixed(hash, lens, 1, sizeof lens);
    hash = MIXED(MIXED(MIXED(hash, packed->vertices), packed->extras), packed->triangles);
    hash = MIXED(MIXED(MIXED(MIXED(hash, packed->geometries), packed->instances), packed->suns), packed->lamps);
    for (size_t i = 0; i < material_count; i++) {
        const Material *material = &packed->materials.at[i];
        hash = mixed(hash, material, 1, sizeof *material);
        for (int k = 0; k < __builtin_popcount(material->textured); k++) {
            Texture texture = packed->textures.at[material->first_texture + k];
            texture.texels.at = texture.mips.at = nullptr;
            hash = mixed(hash, &texture, 1, sizeof texture);
        }
    }
    return hash;
}

static bool scene_hash(const Shot *shot, bool map_is_file, uint64_t *hash, firn_error *error) {
    const firn_scene *scene = shot->scene;
    *hash = packed_hash(shot->packed, scene->materials.count);
    for (size_t i = 0; i < scene->textures.count; i++) {
        const Bitmap *texture = &scene->textures.at[i];
        *hash = mixed(*hash, texture->rgba, (size_t)texture->width * texture->height, 4);
    }
    for (size_t i = 0; i < scene->materials.count; i++)
        for (int slot = 0; slot < FIRN_TEXTURE_SLOT_COUNT; slot++)
            *hash = mixed(*hash, &scene->materials.at[i].textures[slot].texture, 1, sizeof(firn_texture_id));
    for (size_t i = 0; i < scene->volumes.count; i++) {
        uint64_t checksum;
        if (!volume_checksum(scene->volumes.at[i].volume, &checksum, error)) return false;
        *hash = mixed(*hash, &checksum, 1, sizeof checksum);
    }
    const RadianceMap *map = &shot->environment.map;
    if (map_is_file) *hash = mixed(*hash, map->rgb, (size_t)map->width * map->height, 3 * sizeof *map->rgb);
    return true;
}

// What loading made shows in the scene's hash, and the size has a line of its own.
static bool shapes_samples(const firn_setting *setting) {
    static const char *const OTHERS[] = {"Display", "Device", "spp", "time", "noise", "aov", "size"};
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        if (strcmp(setting->group, OTHERS[i]) == 0 || strcmp(setting->name, OTHERS[i]) == 0) return false;
    return !setting->loading;
}

static bool has_block_models(const Packed *packed) {
    for (size_t i = 0; i < packed->volumes.count; i++)
        if (packed->volumes.at[i].voxels.models.present) return true;
    return false;
}

bool identity_of(const Shot *shot, const firn_settings *given, Identity *identity, firn_error *error) {
    firn_settings settings = *given;
    bool map_is_file = settings.env && path_kind(settings.env) == PATH_FILE;
    if (map_is_file) settings.env = "FILE";           // Its path may differ between machines.
    settings.glare &= has_block_models(shot->packed); // An EXR output turns it on, and nothing else shows it.
    uint64_t hash;
    if (!scene_hash(shot, map_is_file, &hash, error)) return false;

    *identity = (Identity){};
    char *text = identity->text, value[128];
    text_append(text, sizeof *identity, "firn " FIRN_VERSION "\n--size %ux%u\n", shot->view.width, shot->view.height);
    const firn_setting *setting;
    for (size_t i = 0; (setting = firn_setting_at(i)); i++) {
        if (!shapes_samples(setting)) continue;
        bool has_value = firn_settings_get(&settings, setting->name, value, sizeof value);
        firn_error line;
        error_set(&line, has_value ? "--%s %s" : "no --%s%s", setting->name, value);
        text_append(text, sizeof *identity, "%s\n", line.message);
    }
    text_append(text, sizeof *identity, "%s%016" PRIx64 "\n", SCENE_LINE, hash);
    return true;
}

bool identity_match(const Identity *found, const Identity *expected, firn_error *error) {
    for (const char *one = found->text, *other = expected->text; *one || *other;) {
        int length = (int)strcspn(one, "\n"), other_length = (int)strcspn(other, "\n");
        if (length != other_length || memcmp(one, other, length) != 0)
            return strncmp(other, SCENE_LINE, strlen(SCENE_LINE)) == 0
                       ? error_set(error, "it is of another scene")
                       : error_set(error, "it was made with %.*s, not %.*s", length, one, other_length, other);
        one += length + (one[length] != 0);
        other += length + (other[length] != 0);
    }
    return true;
}
