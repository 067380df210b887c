#include "targets.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "formats/image/image.h"

enum { MOST_RENDERED = 1 << 22 };

static firn_device *cpu(void) {
    static firn_device *device;
    if (!device) device = firn_device_open(&(firn_device_options){.type = FIRN_DEVICE_CPU}, &(firn_error){});
    return device;
}

// fuzz/seed makes checkpoints with the same.
static firn_settings small_settings(void) {
    firn_settings settings = firn_settings_default();
    settings.size[0] = 9;
    settings.size[1] = 2;
    settings.spp = 1;
    settings.bounces = 3;
    settings.env = "1,1,1";
    return settings;
}

void render_small(const firn_scene *scene) {
    firn_settings settings = small_settings();
    firn_image_free(firn_render(cpu(), scene, &settings, &(firn_error){}));
}

// A small file may rightly describe a large job.
static bool is_quick(firn_scene_info info) { return !info.empty && info.voxels + info.triangles < MOST_RENDERED; }

static void use_scene(const char *path) {
    firn_error error = {};
    firn_scene *scene = firn_scene_load(path, nullptr, &error);
    if (scene && firn_scene_pose(scene, nullptr, 0.5, &error) && is_quick(firn_scene_describe(scene)))
        render_small(scene);
    firn_scene_free(scene);
}

static void use_scene_file(const char *path) {
    firn_settings settings = firn_settings_default();
    firn_settings_read(&settings, path, &(firn_error){});
    use_scene(path);
}

// Takes the image.
static void show(firn_image *image) {
    firn_stats stats = firn_image_stats(image);
    uint8_t *rgba = malloc((size_t)4 * stats.width * stats.height + 1);
    if (image && rgba) firn_image_display(image, rgba);
    free(rgba);
    firn_image_free(image);
}

static void use_checkpoint(const char *path) {
    firn_error error = {};
    firn_scene *scene = firn_scene_create(&error);
    firn_settings settings = small_settings();
    settings.spp = 40;
    settings.noise = 0.1;
    firn_job *job = firn_job_begin(cpu(), scene, &settings, &(firn_job_options){.checkpoint = path}, &error);
    show(firn_job_render(job, 0, &error));
    firn_job_end(job);
    firn_scene_free(scene);
}

static void use_shard(const char *path) {
    firn_settings settings = firn_settings_default();
    settings.denoise = FIRN_OFF;
    show(firn_merge(&path, 1, &settings, &(firn_error){}));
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
    {"scene", "input.json", .use = use_scene_file},
    {"vox", "input.vox", .use = use_scene},
    {"nbt", "input.chunk", .use = use_scene},
    {"schematic", "input.schem", .use = use_scene},
    {"region", "r.0.0.mca", .use = use_scene},
    {"pack", "pack.mcmeta", .use = use_pack},
    {"firn", "input.firn", .use = use_scene, .mend = mend_final_checksum},
    {"hdr", "input.hdr", .use = use_radiance_map},
    {"checkpoint", "input.film", .use = use_checkpoint, .mend = mend_final_checksum},
    {"shard", "input.exr", .use = use_shard},
    {},
};
