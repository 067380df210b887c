#include "blocks/diorama.h"

#include <string.h>

#include "formats/image/image.h"
#include "kernel/material.h"
#include "pack/packed.h"
#include "voxel/volume.h"

const char *diorama_save(const Placed *blocks) {
    enum { MOST_SIDE = 64 };
    static uint8_t data[MOST_SIDE * MOST_SIDE * MOST_SIDE];
    ivec3 size = 1;
    for (const Placed *block = blocks; block->state; block++) size = max(size, max(block->low, block->high) + 1);
    size_t count = (size_t)size.x * size.y * size.z;
    memset(data, 0, count);
    Blob *tree = tree_new();
    tag_compound(tree, "Palette");
    tag_number(tree, TAG_INT, "minecraft:air", 0);
    for (int number = 1; blocks[number - 1].state; number++) {
        const Placed *block = &blocks[number - 1];
        tag_number(tree, TAG_INT, block->state, number);
        for (size_t i = 0; i < count; i++) {
            ivec3 cell = {(int)i % size.x, (int)i / size.x / size.z, (int)i / size.x % size.z};
            if (all(equal(clamp(cell, block->low, max(block->low, block->high)), cell))) data[i] = number;
        }
    }
    tag_end(tree);
    tag_bytes(tree, "BlockData", data, count);
    tag_number(tree, TAG_SHORT, "Width", size.x);
    tag_number(tree, TAG_SHORT, "Height", size.y);
    tag_number(tree, TAG_SHORT, "Length", size.z);
    tag_end(tree);
    return blob_save(tree, "diorama.schem");
}

static char pack_name[32];
static const char *pack_path;

const char *pack_begin(void) {
    static int packs;
    snprintf(pack_name, sizeof pack_name, "pack%d", ++packs);
    pack_json("empty.txt", "%s", "");
    return pack_path = scratch_path(pack_name);
}

static const char *asset_name(const char *name) {
    static char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/assets/%s", pack_name, name);
    return path;
}

void pack_json(const char *name, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    scratch_file(asset_name(name), text, strlen(text));
}

void pack_png(const char *name, uint32_t width, uint32_t height, const uint32_t *texels) {
    firn_error error;
    FILE *stream = fopen(scratch_path(asset_name(name)), "wb");
    assert_ok(png_write(stream, &(Bitmap){width, height, (uint8_t *)texels}, true, &error), error);
    fclose(stream);
}

void pack_one_block(const char *choice_members, const char *elements) {
    uint32_t texels[16 * 16];
    for (uint32_t i = 0; i < COUNT_OF(texels); i++) texels[i] = 0xff000000 | i / 16 * 16 << 8 | i % 16 * 16;
    pack_begin();
    pack_png("test/textures/block/uv.png", 16, 16, texels);
    pack_json("test/blockstates/it.json", "{'variants': {'': {'model': 'test:block/it' %s}}}", choice_members);
    pack_json("test/models/block/it.json", "{'textures': {'t': 'test:block/uv'}, 'elements': [%s]}", elements);
}

void diorama_load(const char *path) { LOAD(path, .packs = {pack_path}, .pack_count = 1); }

// A scene is packed once for all the rays at it.
static const Packed *packed_scene(void) {
    static Packed *packed;
    static uint64_t serial;
    const firn_scene *scene = loaded_scene();
    if (packed && firn_scene_volume(scene, 0)->store->serial == serial) return packed;
    packed_free(packed);
    serial = firn_scene_volume(scene, 0)->store->serial;
    firn_error error;
    firn_settings settings = firn_settings_default();
    View view = {1, 1, .transform = firn_transform_identity(), .half_extent = {1, 1}, .far = 1};
    assert_ok(packed = pack_scene(scene, &settings, &view, &(Environment){}, &error), error);
    return packed;
}

Sighting sight(const double origin[static 3], const double direction[static 3]) {
    const Packed *packed = packed_scene();
    world = packed->world;
    Ray ray = ray_make(__builtin_convertvector(dvec3_load(origin) - dvec3_load(packed->origin), vec3),
                       __builtin_convertvector(dvec3_normalize(dvec3_load(direction)), vec3), 0, FAR, false);
    uint32_t instance = world.volumes.at[0].instance;
    Hit hit = shape_hit(instance, ray_into(world.instances.at[instance].to_object, ray));
    if (hit.instance == NONE) return (Sighting){};
    Surface surface = surface_at(hit);
    Material material = world.materials.at[surface.material];
    Look look = surface_look(surface, material, true);
    return (Sighting){true,
                      (double)hit.t,
                      __builtin_convertvector(surface.normal, dvec3),
                      16 * surface.paint.uvs.xy,
                      look.color,
                      surface_emission(surface, material, -ray.direction),
                      look.normal,
                      look.roughness,
                      look.metallic,
                      look.transmission,
                      look.solid};
}

bool is_plain_cube(int x, int y, int z) {
    const firn_volume *volume = firn_scene_volume(loaded_scene(), 0);
    return volume->store->materials.media[firn_volume_get(volume, (int32_t[]){x, y, z})] == VOXEL_OPAQUE;
}
