// firn: a physically based renderer for meshes and voxel worlds, on any Vulkan GPU or on the CPU.
//
//     firn_error error = {0};
//     firn_scene *scene = firn_scene_load("room.glb", NULL, &error);
//     firn_device *device = firn_device_open(NULL, &error);
//     firn_settings settings = firn_settings_default();
//     settings.spp = 256;
//     firn_image *image = firn_render(device, scene, &settings, &error);
//     if (!firn_image_save(image, "room.png", &error)) fprintf(stderr, "%s\n", error.message);
//
// Errors. A function that fails returns NULL, false or a handle of 0, and describes the cause in `error`, which must
// not be NULL. Given the NULL of an earlier failure it fails too and keeps that first message, so a chain of calls
// needs one check.
//
// Threads. Any function may be called from any thread. An object may be read (passed as const) by many threads at
// once, or changed by one.
//
// Space is right-handed with +Y up. Colours are linear Rec. 709, and light is in glTF's units.
#ifndef FIRN_H
#define FIRN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FIRN_VERSION "0.1.0"

// ---- Errors and warnings --------------------------------------------------------------------------------------------

typedef struct firn_error {
    char message[1024]; // One line of UTF-8 without control characters.
} firn_error;

// Warnings tell of something that firn worked around, such as a missing texture. They go to standard error until a
// handler is set. Set it before other calls; it may be called from any thread, one call at a time.
typedef void firn_warning_handler(const char *message, void *user);
void firn_set_warning_handler(firn_warning_handler *handler, void *user);

// ---- Scenes ---------------------------------------------------------------------------------------------------------

typedef struct firn_scene firn_scene;

// Handles belong to the scene that gave them. An id of 0 is "none".
// clang-format off
typedef struct { uint32_t id; } firn_texture_id;
typedef struct { uint32_t id; } firn_material_id;
typedef struct { uint32_t id; } firn_mesh_id;
// clang-format on

// An affine map: three rows, with the translation in the last column.
typedef struct firn_transform {
    double rows[3][4];
} firn_transform;

firn_transform firn_transform_identity(void);
// Stands at `eye` with its -Z axis toward `target`, as cameras and lights look.
firn_transform firn_transform_look_at(const double eye[3], const double target[3], const double up[3]);

firn_scene *firn_scene_create(firn_error *error);
void firn_scene_free(firn_scene *scene);

// Copies 8-bit RGBA texels, top row first. Whether they are sRGB depends on the slot that uses them, as in glTF.
firn_texture_id firn_scene_add_texture(firn_scene *scene, uint32_t width, uint32_t height, const uint8_t *rgba,
                                       firn_error *error);

typedef enum firn_wrap { FIRN_WRAP_REPEAT, FIRN_WRAP_CLAMP, FIRN_WRAP_MIRROR } firn_wrap;

typedef struct firn_texture_use {
    firn_texture_id texture;
    uint32_t uv_set; // 0 or 1
    firn_wrap wrap[2];
    bool nearest;                        // Crisp texels instead of interpolation.
    float offset[2], rotation, scale[2]; // KHR_texture_transform
} firn_texture_use;

// Each slot multiplies the parameter of its name, with the channels that glTF gives it.
typedef enum firn_texture_slot {
    FIRN_TEXTURE_BASE_COLOR,
    FIRN_TEXTURE_METALLIC_ROUGHNESS,
    FIRN_TEXTURE_NORMAL,
    FIRN_TEXTURE_EMISSION,
    FIRN_TEXTURE_SPECULAR,
    FIRN_TEXTURE_SPECULAR_COLOR,
    FIRN_TEXTURE_TRANSMISSION,
    FIRN_TEXTURE_CLEARCOAT,
    FIRN_TEXTURE_CLEARCOAT_ROUGHNESS,
    FIRN_TEXTURE_CLEARCOAT_NORMAL,
    FIRN_TEXTURE_SHEEN_COLOR,
    FIRN_TEXTURE_SHEEN_ROUGHNESS,
    FIRN_TEXTURE_ANISOTROPY,
    FIRN_TEXTURE_IRIDESCENCE,
    FIRN_TEXTURE_IRIDESCENCE_THICKNESS,
    FIRN_TEXTURE_DIFFUSE_TRANSMISSION,
    FIRN_TEXTURE_DIFFUSE_TRANSMISSION_COLOR,
    FIRN_TEXTURE_GLOSSINESS, // Its alpha multiplies 1 - roughness.
    FIRN_TEXTURE_SLOT_COUNT
} firn_texture_slot;

typedef enum firn_alpha_mode { FIRN_ALPHA_OPAQUE, FIRN_ALPHA_MASK, FIRN_ALPHA_BLEND } firn_alpha_mode;

// glTF's material and its extensions. Start from firn_material_default(), which has glTF's defaults.
typedef struct firn_material {
    float base_color[4];
    float metallic, roughness, normal_scale;
    float emission[3]; // Radiance, with any strength multiplied in.
    float ior, specular, specular_color[3];
    float transmission;
    bool volume; // The surface bounds a solid that refracts and absorbs; otherwise it is a thin wall.
    float attenuation_color[3], attenuation_distance;
    float scattering; // How often light turns aside in a unit of distance inside.
    float dispersion; // 20 over the Abbe number.
    float diffuse_transmission, diffuse_transmission_color[3];
    float anisotropy, anisotropy_rotation; // Radians, counter-clockwise from the tangent.
    float iridescence, iridescence_ior;
    float iridescence_thickness[2]; // Nanometres, where its texture is 0 and where it is 1 or absent.
    float sheen_color[3], sheen_roughness;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    bool unlit; // The surface shows its base colour, whatever the light.
    firn_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    firn_texture_use textures[FIRN_TEXTURE_SLOT_COUNT];
} firn_material;

firn_material firn_material_default(void);
firn_material_id firn_scene_add_material(firn_scene *scene, const firn_material *material, firn_error *error);

// Materials have the ids from 1 on. Both are NULL past the last one, and the pointers hold until the scene changes.
const firn_material *firn_scene_material(const firn_scene *scene, firn_material_id id);
const char *firn_scene_material_name(const firn_scene *scene, firn_material_id id); // Its file's, or "".
bool firn_scene_set_material(firn_scene *scene, firn_material_id id, const firn_material *material, firn_error *error);

// Triangles of one material, counter-clockwise from the front. Only positions are required.
typedef struct firn_primitive {
    size_t vertex_count, triangle_count;
    const float *positions;  // 3 a vertex
    const float *normals;    // 3 a vertex; without them, shading is flat
    const float *tangents;   // 4 a vertex; made as MikkTSpace does where the material needs them
    const float *uvs[2];     // 2 a vertex
    const float *colors;     // 4 a vertex
    const uint32_t *indices; // 3 a triangle; without them, vertices are taken in order
    firn_material_id material;
} firn_primitive;

// Copies the arrays. A mesh is drawn once for each of its instances.
firn_mesh_id firn_scene_add_mesh(firn_scene *scene, const firn_primitive *primitives, size_t count, firn_error *error);
// A NULL transform is the identity.
bool firn_scene_add_instance(firn_scene *scene, firn_mesh_id mesh, const firn_transform *transform, firn_error *error);

// An exact sphere. Textures wrap around it as around a globe.
typedef struct firn_sphere {
    double center[3], radius;
    firn_material_id material;
} firn_sphere;

bool firn_scene_add_sphere(firn_scene *scene, const firn_sphere *sphere, firn_error *error);

typedef enum firn_light_type { FIRN_LIGHT_DIRECTIONAL, FIRN_LIGHT_POINT, FIRN_LIGHT_SPOT } firn_light_type;

typedef struct firn_light {
    firn_light_type type;
    double position[3], direction[3]; // The light travels along `direction`.
    float intensity[3];               // Lux for a directional light, candela for the others.
    float range;                      // 0 is unlimited.
    float inner_angle, outer_angle;   // Radians from a spot's axis.
} firn_light;

bool firn_scene_add_light(firn_scene *scene, const firn_light *light, firn_error *error);
// NULL past the last one. The pointer holds until the scene changes.
const firn_light *firn_scene_light(const firn_scene *scene, size_t index);
bool firn_scene_set_light(firn_scene *scene, size_t index, const firn_light *light, firn_error *error);

typedef enum firn_projection { FIRN_PERSPECTIVE, FIRN_ORTHOGRAPHIC, FIRN_PANORAMA } firn_projection;

typedef struct firn_camera {
    const char *name; // Copied; may be NULL.
    firn_projection projection;
    firn_transform transform; // The camera looks along -Z with +Y up. Scale is ignored.
    double fov;               // Perspective: the full vertical angle, in radians.
    double height;            // Orthographic: the full height, in scene units.
    double aspect;            // Width over height; 0 follows the picture.
    double near, far;         // A far plane of 0 is at infinity.
} firn_camera;

bool firn_scene_add_camera(firn_scene *scene, const firn_camera *camera, firn_error *error);

// ---- Voxel volumes --------------------------------------------------------------------------------------------------

// A sparse grid of unit cubes. The voxel at (x, y, z) fills [x, x + 1) and so on. Each coordinate is at least
// -FIRN_VOXEL_LIMIT and below FIRN_VOXEL_LIMIT. Memory follows the voxels, not the space between them.
typedef struct firn_volume firn_volume;
enum { FIRN_VOXEL_LIMIT = 1 << 27 };

// The number of one of a volume's materials, from 1 to 65,535. 0 is empty space.
typedef uint16_t firn_voxel;

// Start from firn_voxel_material_default(), a matt grey. Touching voxels whose transmission is above zero form one
// body where their materials are equal in all but name.
typedef struct firn_voxel_material {
    float color[3];
    float roughness, metallic;
    float transmission, ior;
    float attenuation_color[3], attenuation_distance; // White light has this colour after this distance inside.
    float scattering;                                 // How often light turns aside in a voxel's width.
    float emission[3];                                // Radiance.
    bool invisible;                                   // Counts as a voxel, but no ray meets it.
} firn_voxel_material;

firn_voxel_material firn_voxel_material_default(void);

firn_volume *firn_volume_create(firn_error *error);
// A volume of its own with the same voxels, made in constant time. An edit to one never shows in the other, so keeping
// a snapshot is how to undo. The two share their list of materials, which only grows.
firn_volume *firn_volume_snapshot(const firn_volume *volume, firn_error *error);
void firn_volume_free(firn_volume *volume);

// Materials go by name: one that the volume already has keeps its number and its first parameters.
firn_voxel firn_volume_add_material(firn_volume *volume, const char *name, const firn_voxel_material *material,
                                    firn_error *error);
// Both are NULL for 0 and past the last material. The pointers hold as long as the volume.
const firn_voxel_material *firn_volume_material(const firn_volume *volume, firn_voxel voxel);
const char *firn_volume_material_name(const firn_volume *volume, firn_voxel voxel);

firn_voxel firn_volume_get(const firn_volume *volume, const int32_t cell[3]);
// An edit that fails changes nothing.
bool firn_volume_set(firn_volume *volume, const int32_t cell[3], firn_voxel voxel, firn_error *error);
// From the lowest to the highest cell, inclusive.
bool firn_volume_fill_box(firn_volume *volume, const int32_t low[3], const int32_t high[3], firn_voxel voxel,
                          firn_error *error);
// Fills the cells whose centres lie in the sphere or on it. The radius is at most 2,048.
bool firn_volume_fill_sphere(firn_volume *volume, const double center[3], double radius, firn_voxel voxel,
                             firn_error *error);

// As a .firn file, which appears whole or not at all. The file numbers the materials in the order of their names.
bool firn_volume_save(const firn_volume *volume, const char *path, firn_error *error);
firn_volume *firn_volume_load(const char *path, firn_error *error);

// The scene takes a snapshot: later edits to `volume` do not show in it. A NULL transform is the identity.
bool firn_scene_add_volume(firn_scene *scene, const firn_volume *volume, const firn_transform *transform,
                           firn_error *error);
// NULL past the last one. The pointer holds until the scene changes.
const firn_volume *firn_scene_volume(const firn_scene *scene, size_t index);
// Puts a snapshot of `volume` in a volume's place. For an edited snapshot of that one, a session uploads only the edit.
bool firn_scene_set_volume(firn_scene *scene, size_t index, const firn_volume *volume, firn_error *error);

// ---- Loading --------------------------------------------------------------------------------------------------------

typedef enum firn_chunks { FIRN_CHUNKS_ALL, FIRN_CHUNKS_FINISHED } firn_chunks;
typedef enum firn_up_axis { FIRN_UP_AUTO, FIRN_UP_X, FIRN_UP_Y, FIRN_UP_Z } firn_up_axis;

typedef enum firn_blocks { FIRN_BLOCKS_MODELS, FIRN_BLOCKS_CUBES } firn_blocks;

enum { FIRN_MOST_ASSETS = 32 };

// All zeros are the defaults, as is a NULL pointer to them.
typedef struct firn_load_options {
    const char *assets[FIRN_MOST_ASSETS]; // Further folders that the input may read from.
    size_t asset_count;
    bool cropped;          // Worlds: keep only the blocks inside `crop`.
    int32_t crop[6];       // The lowest and the highest block, inclusive.
    const char *dimension; // Worlds: NULL is the overworld.
    firn_chunks chunks;
    firn_blocks blocks;                  // Worlds: shaped and textured, or plain cubes.
    const char *packs[FIRN_MOST_ASSETS]; // Worlds: resource packs and jars. A later one overrules an earlier.
    size_t pack_count;
    uint32_t frame;              // .vox: the animation frame. Worlds: the tick of animated textures.
    const char *scene, *variant; // glTF: a name or an index. NULL is the default.
    firn_up_axis up_axis;        // For formats that do not tell.
} firn_load_options;

firn_scene *firn_scene_load(const char *path, const firn_load_options *options, firn_error *error);
// Adds a file's contents to a scene. After a failure the scene is as it was.
bool firn_scene_add_file(firn_scene *scene, const char *path, const firn_load_options *options, firn_error *error);

typedef struct firn_scene_info {
    uint64_t triangles, stored_triangles; // As placed, and counting each mesh once.
    uint64_t voxels, voxel_bytes;
    size_t meshes, instances, spheres, volumes, materials, textures, lights, cameras;
    bool empty; // Nothing is placed, and the bounds mean nothing.
    double min[3], max[3];
} firn_scene_info;

firn_scene_info firn_scene_describe(const firn_scene *scene);
// NULL past the last one. The pointer holds until the scene changes.
const firn_camera *firn_scene_camera(const firn_scene *scene, size_t index);

// ---- Animation ------------------------------------------------------------------------------------------------------

typedef struct firn_animation {
    const char *name; // Holds as long as the scene.
    double seconds;   // The time of its last key.
} firn_animation;

// Counts through the files in the order that they were added. False past the last one.
bool firn_scene_animation(const firn_scene *scene, size_t index, firn_animation *about);

// Moves meshes, lights and cameras to where an animation has them at a time. It reads no file, and makes anew only the
// meshes that change shape.
//
// `animation` is a name, which plays in every file that has it, or an index. NULL plays each file's first animation,
// with those of its others that move something else. A time of NaN is the start, or with NULL the pose as loaded.
bool firn_scene_pose(firn_scene *scene, const char *animation, double seconds, firn_error *error);

// ---- Devices --------------------------------------------------------------------------------------------------------

typedef struct firn_device firn_device;

// FIRN_DEVICE_AUTO takes a real GPU, else the CPU. FIRN_DEVICE_VULKAN also accepts a software driver.
typedef enum firn_device_type { FIRN_DEVICE_AUTO, FIRN_DEVICE_CPU, FIRN_DEVICE_VULKAN } firn_device_type;

// How a Vulkan device finds what a ray hits: firn's own tree, the ray-tracing pipeline, or ray queries.
typedef enum firn_tracer { FIRN_TRACER_AUTO, FIRN_TRACER_BVH, FIRN_TRACER_PIPELINE, FIRN_TRACER_QUERY } firn_tracer;

// How a Vulkan device runs a path's steps: each over a queue of paths, or all in one kernel.
typedef enum firn_schedule { FIRN_SCHEDULE_WAVEFRONT, FIRN_SCHEDULE_LOOP } firn_schedule;

// All zeros are the defaults, as is a NULL pointer to them.
typedef struct firn_device_options {
    firn_device_type type;
    bool indexed; // Take the Vulkan device at `index` instead of the best one.
    uint32_t index;
    firn_tracer tracer;
    firn_schedule schedule;
    // For scene after scene: the number of processes that use the GPU so, at once. Each takes its share of the memory
    // for paths, and keeps that between renders. With 0, a render gives back all that it took.
    uint32_t workers;
} firn_device_options;

typedef struct firn_device_info {
    char id[16];      // "cpu" or "vulkan:N", as --device takes it
    char name[256];   // The processor's or the GPU's own name.
    char driver[256]; // Its name and version.
    bool usable;
    bool software;      // A Vulkan driver that runs on the CPU.
    bool automatic;     // FIRN_DEVICE_AUTO takes this one.
    uint64_t memory;    // Bytes.
    bool tracers[4];    // By firn_tracer: those that it can run.
    const char *tracer; // The one that FIRN_TRACER_AUTO takes: "bvh", "pipeline", "query" or "bvh16".
    char note[512];     // Why that tracer, or why the device is not usable.
} firn_device_info;

// Fills up to `capacity` entries, the CPU first, and returns their number. Where Vulkan itself cannot start, an
// unusable entry with the id "vulkan" says why.
size_t firn_device_list(firn_device_info *devices, size_t capacity);

firn_device *firn_device_open(const firn_device_options *options, firn_error *error);
void firn_device_close(firn_device *device);

// ---- Settings -------------------------------------------------------------------------------------------------------

typedef enum firn_mode {
    FIRN_MODE_PATH,
    FIRN_MODE_REALTIME,
    FIRN_MODE_ALBEDO,
    FIRN_MODE_NORMAL,
    FIRN_MODE_DEPTH,
    FIRN_MODE_STEPS,
    FIRN_MODE_SLICE
} firn_mode;

typedef enum firn_filter { FIRN_FILTER_BLACKMAN_HARRIS, FIRN_FILTER_GAUSSIAN, FIRN_FILTER_BOX } firn_filter;
typedef enum firn_tonemap {
    FIRN_TONEMAP_AUTO,
    FIRN_TONEMAP_NEUTRAL,
    FIRN_TONEMAP_MATTE,
    FIRN_TONEMAP_AGX,
    FIRN_TONEMAP_ACES,
    FIRN_TONEMAP_NONE
} firn_tonemap;
typedef enum firn_shadow_filter { FIRN_SHADOWS_DENOISE, FIRN_SHADOWS_BLUR, FIRN_SHADOWS_UNFILTERED } firn_shadow_filter;
typedef enum firn_visibility { FIRN_VISIBILITY_AUTO, FIRN_VISIBILITY_RAYS, FIRN_VISIBILITY_RASTER } firn_visibility;
typedef enum firn_switch { FIRN_AUTO, FIRN_ON, FIRN_OFF } firn_switch;
typedef enum firn_aov { FIRN_AOV_ALBEDO = 1, FIRN_AOV_NORMAL = 2, FIRN_AOV_DEPTH = 4, FIRN_AOV_ID = 8 } firn_aov;

enum { FIRN_MOST_SIZE = 32768 }; // Pixels along a side of a picture.

// Called between batches of samples, on the thread that renders. Returning false ends the render early, with the
// picture so far.
typedef bool firn_progress_handler(double fraction, uint32_t spp, void *user);

// Start from firn_settings_default(). A real number that is NaN, a count of 0 and a NULL text are "not given": firn
// chooses. Angles are in degrees. docs/settings.md describes each under the name of its flag.
typedef struct firn_settings {
    uint32_t size[2];
    uint32_t spp;
    double time, noise;
    uint32_t seed, bounces;
    double clamp;
    firn_filter filter;
    firn_mode mode;

    const char *camera;
    double eye[3], target[3], up[3];
    double fov, ortho;
    bool panorama, isometric;
    double orbit[2], zoom, aperture, focus;

    const char *env;
    double env_rotate, env_strength, sun[2], time_of_day;
    bool ground;
    double fog, fog_height;

    double ambient, light_radius, ao_radius; // These and the next three are for FIRN_MODE_REALTIME.
    uint32_t shadow_samples;
    firn_shadow_filter shadow_filter;
    firn_visibility visibility;

    firn_switch denoise; // FIRN_AUTO denoises when the image is saved in a display format.
    double exposure;
    firn_tonemap tonemap;
    bool transparent, glare;
    uint32_t aov; // A sum of firn_aov: the layers that an EXR file gets beside the picture.

    const char *animation; // These two are for firn_scene_pose.
    double at;

    firn_load_options load;     // For firn_scene_load.
    firn_device_options device; // For firn_device_open.

    uint64_t named[2]; // A bit for each row of the table that firn_settings_set has set, even to its default.

    firn_progress_handler *progress;
    void *progress_user;
} firn_settings;

firn_settings firn_settings_default(void);

typedef enum firn_setting_type {
    FIRN_SETTING_FLAG,    // "on" or "off"; on a command line, its name alone
    FIRN_SETTING_WHOLE,   // `count` whole numbers between `least` and `most`
    FIRN_SETTING_REAL,    // `count` numbers between `least` and `most`
    FIRN_SETTING_CHOICE,  // One of `choices`
    FIRN_SETTING_CHOICES, // Any of `choices`, with commas between them
    FIRN_SETTING_TEXT,
    FIRN_SETTING_FOLDERS, // Each use adds one
    FIRN_SETTING_BOX,     // Two corners, of three whole numbers each
    FIRN_SETTING_DEVICE   // One of `choices`, or "vulkan:N"
} firn_setting_type;

// A row of the table that describes every setting, for command lines, panels and manuals.
typedef struct firn_setting {
    const char *name, *group, *help;
    const char *syntax;   // Such as "X,Y,Z". NULL for a flag or a choice.
    const char *fallback; // What firn does where the setting is not given. NULL where it has a default value.
    firn_setting_type type;
    size_t count;
    double least, most;
    const char *const *choices; // Ends with NULL.
    bool loading;               // It changes what firn_scene_load reads.
} firn_setting;

// NULL past the last one. The rows of a group follow each other.
const firn_setting *firn_setting_at(size_t index);
// Reads `text` as the command line does, in any locale. The settings may keep the pointer. After a failure they are
// as they were.
bool firn_settings_set(firn_settings *settings, const char *name, const char *text, firn_error *error);
// Writes the text that firn_settings_set reads back exactly, folders one a line. False where the setting is not given.
bool firn_settings_get(const firn_settings *settings, const char *name, char *text, size_t size);
// Whether every value is in range and none contradicts another. firn_render checks this too.
bool firn_settings_check(const firn_settings *settings, firn_error *error);
// Checks that `path` names a picture format that suits the settings, and turns off the work that it does not need.
bool firn_settings_suit_output(firn_settings *settings, const char *path, firn_error *error);

// ---- Scene files ----------------------------------------------------------------------------------------------------

// A .json file of models, spheres, materials, lights, cameras and settings: docs/scene-file.md. firn_scene_load reads
// all but the settings for rendering.

// Takes a scene file's settings, except those that `settings` has been given and those that would contradict them. Any
// other input changes nothing. The texts last as long as the process. After a failure the settings are as they were.
bool firn_settings_read(firn_settings *settings, const char *path, firn_error *error);

// Writes a scene file that names the files which the scene was read from, with all that has been added or changed
// since. A volume that no file holds goes beside it as NAME.N.firn. Meshes and textures that no file holds are refused.
// `settings` may be NULL. The file appears whole or not at all.
bool firn_scene_save(const firn_scene *scene, const firn_settings *settings, const char *path, firn_error *error);

// ---- Rendering ------------------------------------------------------------------------------------------------------

typedef struct firn_image firn_image;

firn_image *firn_render(firn_device *device, const firn_scene *scene, const firn_settings *settings, firn_error *error);

typedef struct firn_stats {
    char device[256];
    const char *tracer;
    uint32_t width, height, spp;
    uint64_t rays;
    struct {
        double build, compile, render, denoise, write;
    } seconds;
    uint64_t host_bytes;   // The most that the process has held.
    uint64_t device_bytes; // The most that the render held on a GPU.
    bool stopped;          // The progress handler ended it.
} firn_stats;

firn_stats firn_image_stats(const firn_image *image);
// Linear radiance and alpha, four floats a pixel, top row first. Denoised only if the settings said FIRN_ON.
const float *firn_image_pixels(const firn_image *image);
// Denoises the pixels in place, once. It may fail for an image whose settings turned denoising off. The denoiser stays
// open until the process ends, and threads take turns on it.
bool firn_image_denoise(firn_image *image, firn_error *error);
// The extension chooses the format: .png, .jpg, .webp, .exr or .pfm. The file appears whole or not at all.
bool firn_image_save(firn_image *image, const char *path, firn_error *error);
void firn_image_free(firn_image *image);

// ---- Jobs -----------------------------------------------------------------------------------------------------------

// Pictures of one scene, which stays on the device between them: a sequence, or one long picture. docs/production.md
// describes each option under the name of its flag.
typedef struct firn_job firn_job;

// All zeros are one picture, as firn_render makes it, as is a NULL pointer to them.
typedef struct firn_job_options {
    // One of these three makes a sequence, whose automatic exposure is the same throughout.
    uint32_t turntable; // This many views, around the vertical through the target.
    uint32_t frames;    // This many frames of the animation. They pose the scene.
    bool all_cameras;
    uint32_t first_frame;
    double fps;       // 0 is 24.
    bool fixed_light; // The studio does not turn with the camera.

    // For one picture.
    const char *checkpoint;    // Read if it is there, and written at intervals and at the end, however early.
    double checkpoint_seconds; // 0 is 300.
    uint32_t shard, shards;    // Takes one part of the samples. Saved as an EXR file, the image is for firn_merge.

    uint32_t tile_pixels; // The most that the device holds at once. 0 is 2^23.
} firn_job_options;

// Whether the options suit each other and the settings. firn_job_begin checks this too.
bool firn_job_check(const firn_job_options *options, const firn_settings *settings, firn_error *error);
// The number of pictures. Without a scene, 0 where that depends on it.
uint32_t firn_job_length(const firn_job_options *options, const firn_scene *scene);

// The device, the scene and all texts outlive the job. Until it ends, nothing else changes the scene.
firn_job *firn_job_begin(firn_device *device, firn_scene *scene, const firn_settings *settings,
                         const firn_job_options *options, firn_error *error);
// Pictures may be taken in any order. Denoising is left to firn_image_denoise or firn_image_save, which another thread
// can run during the next picture.
firn_image *firn_job_render(firn_job *job, uint32_t index, firn_error *error);
// A picture's camera, and its width and height, without rendering it.
bool firn_job_camera(firn_job *job, uint32_t index, firn_camera *camera, uint32_t size[2], firn_error *error);
void firn_job_end(firn_job *job);

// Joins all the shards of a picture, in any order. Of `settings`, which may be NULL, only those for display that have
// been given count; the rest are the shards' own.
firn_image *firn_merge(const char *const *paths, size_t count, const firn_settings *settings, firn_error *error);

// ---- Sessions -------------------------------------------------------------------------------------------------------

// A render that its caller drives, and that follows changes: for viewers and editors.
//
//     firn_session *session = firn_session_begin(device, scene, &settings, &error);
//     while (firn_session_advance(session, 1.0 / 60, &error) && firn_session_frame(session, false, &frame, &error))
//         if (frame.rgba) draw(&frame);
//
// Between calls the scene may change. The session notices, redoes only what the change reaches, and starts to sample
// afresh. It stops where firn_render would, with the same picture: to the bit if the camera stands where it began and
// no edit has moved a box's side toward it, and otherwise to within rounding.
typedef struct firn_session firn_session;

// The device and the scene outlive the session. A Vulkan device serves one session or one firn_render at a time.
firn_session *firn_session_begin(firn_device *device, const firn_scene *scene, const firn_settings *settings,
                                 firn_error *error);
void firn_session_end(firn_session *session);

// Copies the settings, and starts to sample afresh. Those for loading, the device and progress are ignored. After a
// failure the earlier ones stand. A camera with an eye and a target costs microseconds; a fitted one is fitted again.
bool firn_session_change(firn_session *session, const firn_settings *settings, firn_error *error);

// Samples for about this long, or renders one real-time frame. A GPU goes on with the last of it after the return.
bool firn_session_advance(firn_session *session, double seconds, firn_error *error);

typedef struct firn_frame {
    const uint8_t *rgba; // As in a PNG file: sRGB with straight alpha, top row first. NULL before the first frame.
    uint32_t width, height, spp;
    uint64_t number; // Grows from frame to frame.
    bool current;    // It shows the latest change.
    bool finished;   // And sampling has stopped.
} firn_frame;

// The newest frame that the device has finished or, with `wait`, that it has been given. The pixels hold until the next
// call for this session. Automatic exposure eases from frame to frame, and reaches the file's in the finished one.
bool firn_session_frame(firn_session *session, bool wait, firn_frame *frame, firn_error *error);

// The picture so far, as firn_render gives it. The caller frees it.
firn_image *firn_session_image(firn_session *session, firn_error *error);
// What an image shows as a PNG file, except that FIRN_AUTO does not denoise it. `rgba` has four bytes a pixel.
void firn_image_display(const firn_image *image, uint8_t *rgba);

typedef struct firn_pick {
    bool found;
    double position[3];
    double depth;              // Along the camera's axis, as the setting `focus` counts. In a panorama, the distance.
    firn_material_id material; // Of a mesh or a sphere. The ground has none.
    firn_voxel voxel;          // Not 0 on a volume, for which the rest are given.
    size_t volume;
    int32_t cell[3], normal[3]; // The voxel, and the step from it through the face that was met.
    double voxel_size;          // In scene units.
} firn_pick;

// What shows at a point of the picture, given from 0 to 1 from its top left corner.
bool firn_session_pick(firn_session *session, double x, double y, firn_pick *pick, firn_error *error);

enum { FIRN_MOST_PASSES = 24 };

typedef struct firn_session_info {
    firn_camera camera; // What the settings and the scene come to.
    double focus;
    firn_stats stats;        // Since the last change. On a GPU, rays are not counted.
    uint64_t uploaded_bytes; // Of the scene and its changes, to a GPU.
    struct {
        const char *name; // NULL past the last. Only a GPU times its passes.
        double seconds;   // For a sample of each pixel, or a real-time frame.
    } passes[FIRN_MOST_PASSES + 1];
} firn_session_info;

firn_session_info firn_session_describe(const firn_session *session);

// For work on firn's kernels, on Vulkan. `folder` is a copy of firn's src folder. Compiles the shaders in use whose
// files have changed since the last call, and switches to them. While one does not compile, each call fails with its
// file and line, and the last good ones keep running.
bool firn_session_reload_shaders(firn_session *session, const char *folder, firn_error *error);

// ---- For front ends -------------------------------------------------------------------------------------------------

// Tells before a long render whether a file can be written, and changes nothing.
bool firn_output_check(const char *path, firn_error *error);
// The file appears whole or not at all.
bool firn_output_write(const char *path, const void *data, size_t size, firn_error *error);

// Fills `error` as printf would, with "?" for whatever a terminal must not be sent. Returns false.
__attribute__((format(printf, 2, 3))) bool firn_error_set(firn_error *error, const char *format, ...);

// The one among `words`, which end with NULL, that `word` is most likely a misspelling of. NULL where none is near.
const char *firn_nearest_word(const char *word, const char *const *words);

#ifdef __cplusplus
}
#endif

#endif
