// firn_speed [--rays] [--meshed] [--opaque] [--SETTING VALUE]... [FILE]...
//
// Times path tracing or real-time frames, pass by pass, or with --rays closest-hit traversal alone. --meshed turns
// voxels into triangles first, and --opaque fills cut-outs, backs and voxels' glass and water. Words are taken in
// order: a setting holds for the files after it. The word "benchmark" stands for the scenes of scenes.txt under
// FIRN_CORPUS, and "rooms" for the first five of them. Settings start at 1920x1080, 8 bounces and 64 samples.
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/system.h"
#include "render/schedule.h"
#include "support/bounced_rays.h"
#include "support/greedy_mesh.h"
#include "voxel/volume.h"

enum { ROOMS = 5, DIFFUSE_BOUNCES = 4 };

// Long enough for a GPU's clocks to rise.
static const double WARMING_SECONDS = 0.25;

static const char SCENES[] = {
#embed "scenes.txt" suffix(, 0)
};

typedef struct {
    firn_settings settings;
    bool rays_only, meshed, opaque;
    firn_device *device;
    double log_sum; // Of the rates since the last mean.
    int count;
    firn_error error;
} Bench;

static bool sample_for(Bench *bench, const Shot *shot, Goal goal, uint32_t *spp, double *seconds) {
    if (!shot->stage->calls->restart(shot->stage, goal.most_samples, &bench->error)) return false;
    double start = system_seconds();
    bool ok = schedule_run(shot->stage, shot->packed->world.camera.size, goal, &bench->settings, spp, &bench->error);
    *seconds = system_seconds() - start;
    return ok;
}

static void print_passes(const Stage *stage, uint32_t count, const char *unit) {
    for (const PassTime *pass = stage->passes; pass < stage->passes + MOST_PASSES; pass++)
        if (pass->seconds > 0) printf(" %s %.2f", pass->name, 1e3 * pass->seconds / count);
    if (stage->passes[0].name) printf(" ms a %s", unit);
}

static bool time_paths(Bench *bench, const Shot *shot, double *rate) {
    Goal goal = goal_from(&bench->settings), warming = goal;
    warming.seconds = WARMING_SECONDS;
    uint32_t spp;
    double seconds;
    if (!sample_for(bench, shot, warming, &spp, &seconds) || !sample_for(bench, shot, goal, &spp, &seconds))
        return false;
    *rate = 1e-6 * spp * shot->view.width * shot->view.height / seconds;
    printf(" %8.2f M samples/s %7.2f M rays/s ", *rate, 1e-6 * (double)shot->stage->rays / seconds);
    print_passes(shot->stage, spp, "sample");
    return true;
}

// The rate is in frames a second. The camera zooms in and out, so that the history is reprojected as it is in the
// viewer.
static bool time_frames(Bench *bench, const Shot *shot, double *rate) {
    Stage *stage = shot->stage;
    firn_settings warming = bench->settings;
    warming.time = WARMING_SECONDS;
    warming.spp = 0;
    uint32_t warmed, frames = bench->settings.spp;
    bool ok =
        schedule_run(stage, shot->packed->world.camera.size, goal_from(&warming), &warming, &warmed, &bench->error) &&
        stage->calls->restart(stage, 1, &bench->error);
    double start = system_seconds();
    for (uint32_t i = 0; ok && i < frames; i++) {
        shot->packed->world.camera.half_extent *= i % 2 ? 1.01f : 1 / 1.01f;
        ok = stage->calls->frame(stage, false, &bench->error);
    }
    if (!ok || !stage->calls->finish(stage, &bench->error)) return false;
    *rate = frames / (system_seconds() - start);
    printf(" %8.2f ms a frame %5.2f rays a pixel ", 1e3 / *rate,
           (double)stage->rays / frames / shot->view.width / shot->view.height);
    print_passes(stage, frames, "frame");
    return true;
}

// Camera rays and their diffuse bounces: all the rays over all their time.
static bool time_rays(Bench *bench, const Shot *shot, double *rate) {
    size_t pixels = (size_t)shot->view.width * shot->view.height;
    Ray *rays = nullptr;
    Hit *hits = nullptr;
    bool ok = ALLOCATE(rays, pixels, &bench->error) && ALLOCATE(hits, pixels, &bench->error);
    uint32_t count = ok ? camera_rays(shot, rays) : 0;
    double total_rays = 0, total_seconds = 0, seconds;
    shot->stage->trace_warming = WARMING_SECONDS;
    for (int bounce = 0; bounce <= DIFFUSE_BOUNCES && count > 0; bounce++) {
        ok = shot->stage->calls->trace(shot->stage, rays, hits, count, &seconds, &bench->error);
        if (!ok) break;
        printf(" %6.0f", 1e-6 * count / seconds);
        total_rays += count;
        total_seconds += seconds;
        count = bounce_rays(shot, rays, hits, count);
    }
    *rate = 1e-6 * total_rays / total_seconds;
    printf(" by bounce, %7.1f M rays/s", *rate);
    free(rays);
    free(hits);
    return ok;
}

// Takes the scene, and returns one with the same cubes as triangles, within the settings' crop.
static firn_scene *meshed_scene(Bench *bench, firn_scene *voxels) {
    const firn_volume *volume = firn_scene_volume(voxels, 0);
    const firn_load_options *load = &bench->settings.load;
    VoxelBox box;
    firn_scene *mesh = firn_scene_create(&bench->error);
    bool ok = mesh && (volume || error_set(&bench->error, "--meshed needs voxels")) &&
              volume_bounds(volume, &box, &bench->error);
    if (load->cropped) memcpy(&box, load->crop, sizeof box);
    ok = ok && greedy_mesh_add(mesh, volume, &box, &bench->error);
    firn_scene_free(voxels);
    if (!ok) firn_scene_free(mesh);
    return ok ? mesh : nullptr;
}

static bool make_opaque(firn_scene *scene, firn_error *error) {
    for (firn_material_id id = {1}; firn_scene_material(scene, id); id.id++) {
        firn_material material = *firn_scene_material(scene, id);
        material.alpha_mode = FIRN_ALPHA_OPAQUE;
        material.double_sided = true;
        if (!firn_scene_set_material(scene, id, &material, error)) return false;
    }
    const firn_volume *volume = firn_scene_volume(scene, 0);
    if (!volume) return true;
    VoxelMaterials *materials = &volume->store->materials;
    for (uint32_t voxel = 1; voxel <= materials->last; voxel++) {
        materials->at[voxel]->parameters.transmission = 0;
        if (materials->media[voxel] != VOXEL_CLEAR) materials->media[voxel] = VOXEL_OPAQUE;
    }
    return true;
}

static bool time_file(Bench *bench, const char *path) {
    if (!bench->device) bench->device = firn_device_open(&bench->settings.device, &bench->error);
    firn_scene *scene = bench->device ? firn_scene_load(path, &bench->settings.load, &bench->error) : nullptr;
    if (scene && bench->opaque && !make_opaque(scene, &bench->error)) {
        firn_scene_free(scene);
        return false;
    }
    if (scene && bench->meshed) scene = meshed_scene(bench, scene);
    double start = system_seconds(), rate = 0;
    Shot shot;
    bool ok = shot_begin(&shot, bench->device, scene, &bench->settings, &bench->error);
    if (ok) {
        const Stage *stage = shot.stage;
        printf("%-20s %-8s build %5.2f s, compile %5.2f s, %6.1f MB:", path_name(path), stage->tracer,
               system_seconds() - start - stage->compile_seconds, stage->compile_seconds,
               1e-6 * (double)stage->scene_bytes);
        bool frames = bench->settings.mode == FIRN_MODE_REALTIME;
        ok = (bench->rays_only ? time_rays : frames ? time_frames : time_paths)(bench, &shot, &rate);
        printf("\n");
        fflush(stdout);
    }
    bench->log_sum += log(rate);
    bench->count++;
    shot_end(&shot);
    firn_scene_free(scene);
    return ok;
}

static bool time_corpus(Bench *bench, int most) {
    const char *corpus = getenv("FIRN_CORPUS"), *given_env = bench->settings.env;
    if (!corpus) return error_set(&bench->error, "FIRN_CORPUS must name the folder that holds scenes/benchmark");
    char name[64], env[64], path[PATH_SIZE], map[PATH_SIZE];
    bench->log_sum = bench->count = 0;
    for (const char *line = SCENES; bench->count < most && sscanf(line, "%63s %63s", name, env) == 2;
         line = strchr(line, '\n') + 1) {
        snprintf(path, sizeof path, "%s/scenes/benchmark/%s.glb", corpus, name);
        snprintf(map, sizeof map, "%s/scenes/env/%s", corpus, env);
        bench->settings.env = strchr(env, '.') ? map : env;
        bool ok = time_file(bench, path);
        bench->settings.env = given_env;
        if (!ok) return false;
        if (bench->count == ROOMS) printf("geometric mean of the rooms: %.2f\n", exp(bench->log_sum / ROOMS));
    }
    if (bench->count > ROOMS) printf("geometric mean of all: %.2f\n", exp(bench->log_sum / bench->count));
    return true;
}

static bool change_setting(Bench *bench, const char *name, const char *value) {
    if (strcmp(name, "device") == 0 || strcmp(name, "tracer") == 0 || strcmp(name, "schedule") == 0) {
        firn_device_close(bench->device);
        bench->device = nullptr;
    }
    return firn_settings_set(&bench->settings, name, value ? value : "", &bench->error);
}

int main(int argc, char **argv) {
    Bench bench = {.settings = firn_settings_default()};
    bool ok = change_setting(&bench, "size", "1920x1080") && change_setting(&bench, "bounces", "8") &&
              change_setting(&bench, "spp", "64");
    for (int i = 1; ok && i < argc; i++) {
        const char *word = argv[i];
        if (strcmp(word, "--rays") == 0) {
            bench.rays_only = true;
        } else if (strcmp(word, "--meshed") == 0) {
            bench.meshed = true;
        } else if (strcmp(word, "--opaque") == 0) {
            bench.opaque = true;
        } else if (strncmp(word, "--", 2) == 0) {
            ok = change_setting(&bench, word + 2, argv[++i]);
        } else if (strcmp(word, "benchmark") == 0 || strcmp(word, "rooms") == 0) {
            ok = time_corpus(&bench, word[0] == 'r' ? ROOMS : INT32_MAX);
        } else {
            ok = time_file(&bench, word);
        }
    }
    firn_device_close(bench.device);
    if (!ok) fprintf(stderr, "firn_speed: %s\n", bench.error.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
