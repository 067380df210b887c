#include "targets.h"

#include <string.h>
#include <xxhash.h>

#include "formats/image/image.h"

// What a reader accepts must also be safe to pack and to trace.
static void render_small(const firn_scene *scene) {
    static firn_device *device;
    firn_error error = {};
    if (!device) device = firn_device_open(&(firn_device_options){.type = FIRN_DEVICE_CPU}, &error);
    firn_settings settings = firn_settings_default();
    settings.size[0] = settings.size[1] = 4;
    settings.spp = 1;
    settings.bounces = 3;
    settings.env = "1,1,1";
    firn_image_free(firn_render(device, scene, &settings, &error));
}

static void use_scene(const char *path) {
    firn_error error = {};
    firn_scene *scene = firn_scene_load(path, nullptr, &error);
    if (scene && firn_scene_pose(scene, nullptr, 0.5, &error) && !firn_scene_describe(scene).empty) render_small(scene);
    firn_scene_free(scene);
}

static void use_radiance_map(const char *path) {
    RadianceMap map;
    if (radiance_map_read(path, &map, &(firn_error){})) free(map.rgb);
}

static void mend_final_checksum(uint8_t *data, size_t size) {
    if (size < sizeof(uint64_t)) return;
    uint64_t checksum = XXH3_64bits(data, size - sizeof checksum);
    memcpy(data + size - sizeof checksum, &checksum, sizeof checksum);
}

const Target TARGETS[] = {
    {"gltf", "input.gltf", .use = use_scene},
    {"scene", "input.json", .use = use_scene},
    {"vox", "input.vox", .use = use_scene},
    {"nbt", "input.chunk", .use = use_scene},
    {"schematic", "input.schem", .use = use_scene},
    {"region", "r.0.0.mca", .use = use_scene},
    {"firn", "input.firn", .use = use_scene, .mend = mend_final_checksum},
    {"hdr", "input.hdr", .use = use_radiance_map},
    {},
};
