#include "pack/realtime.h"

#include <string.h>

#include "kernel/realtime/picture.h"

// A moving camera's picture is about the mean of this many frames.
enum { AVERAGED_MOVING = 10 };

// Walls that reflect half their light give back, over all bounces, as much as first fell on them (Cohen et al. 1988,
// "A Progressive Refinement Approach to Fast Radiosity Image Generation"). The fill is that much at this ambient share.
static const float AMBIENT_OF_FULL_FILL = 0.2f;

void frames_place(Frames *frames, const uint64_t addresses[static REALTIME_IMAGES], size_t room) {
    Realtime *state = &frames->state;
    const uint64_t *next = addresses;
#define PLACE(image) (state->image.at = (typeof(state->image.at))(uintptr_t)*next++)
    PLACE(places);
    PLACE(places_before);
    PLACE(radiance);
    PLACE(sky_light);
    PLACE(picture);
    PLACE(picture_before);
    for (size_t i = 0; i < COUNT_OF(state->key_lights); i++) PLACE(key_lights[i]);
    for (size_t i = 0; i < COUNT_OF(state->arrived); i++) PLACE(arrived[i]);
    for (size_t i = 0; i < COUNT_OF(state->signals); i++) {
        PLACE(signals[i].visibility);
        PLACE(signals[i].sampled);
    }
#undef PLACE
    frames->room = room;
    frames->camera = (Camera){};
}

static void turn_history(Realtime *state) {
    const Realtime before = *state;
    state->places = before.places_before;
    state->places_before = before.places;
    state->picture = before.picture_before;
    state->picture_before = before.picture;
    state->signals[0] = before.signals[2];
    state->signals[2] = before.signals[0];
}

// The R2 sequence (Roberts 2018), which starts at the pixel's centre, spread as the pixel filter is.
static vec2 frame_jitter(uint32_t frame) {
    uvec2 turns = 0x80000000u + frame * uvec2(0xc13fa9a9u, 0x91e10da5u);
    vec2 u = vec2(turns >> 8u) / 16777216.0f;
    return frame == 0 ? vec2(0.0f) : vec2(filter_offset(u.x), filter_offset(u.y));
}

static bool has_glass_or_mirrors(const Packed *packed) {
    for (const Material *material = packed->materials.at; material < packed->materials.at + packed->materials.count;
         material++) {
        bool varies = has(material->textured, 1u << SLOT_METALLIC_ROUGHNESS);
        if (material->transmission > 0 || is_mirror(material->metallic, varies ? 0 : material->roughness)) return true;
    }
    return false;
}

// The colour of the glowing surfaces, at a luminance of 1, from a few that are spread over the list.
static vec3 glow_color(void) {
    enum { LOOKED_AT = 256 };
    vec3 sum = 1e-30f;
    for (uint32_t i = 0; i < world.emitter_count; i += world.emitter_count / LOOKED_AT + 1) {
        Emitter emitter = world.emitters.at[i];
        if (emitter.instance == NONE) continue;
        Surface surface = surface_at(emitter_point(emitter, vec3(0.0f), vec2(0.5f)).hit);
        sum += surface.area * surface_emission(surface, world.materials.at[surface.material], surface.normal);
    }
    return is_finite(sum3(sum)) ? sum / luminance(sum) : vec3(1.0f);
}

// The walls are taken to be those of the box around the scene.
static vec3 fill_radiance(const Packed *packed) {
    dvec3 size = dvec3_load(packed->bounds.max) - dvec3_load(packed->bounds.min);
    double area = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
    if (!(packed->glow > 0 && area > 0)) return 0;
    return glow_color() * (float)(packed->glow / area) * packed->realtime.ambient / AMBIENT_OF_FULL_FILL;
}

static float scene_reach(const Packed *packed) {
    dvec3 eye = dvec3_load(packed->origin) + __builtin_convertvector(affine_origin(world.camera.to_world), dvec3);
    return 1.01f * (float)(dvec3_length(bounds_center(&packed->bounds) - eye) + bounds_radius(&packed->bounds));
}

// Suns come first. Lamps are key lights only if they all fit, since a few among many would gain nothing.
static void choose_lights(Realtime *state, const Packed *packed) {
    uint32_t suns = packed->world.sun_count, lamps = (uint32_t)packed->lamps.count;
    state->key_suns = min(suns, MOST_KEY_LIGHTS);
    state->key_lamps = suns + lamps <= MOST_KEY_LIGHTS ? lamps : 0;
    state->samples_lights = suns + packed->world.emitter_count > state->key_suns + state->key_lamps;
    state->occludes =
        radius_at(packed->realtime.ao_radius, 1) > 0 && (packed->world.sky.size.x > 0 || max3(state->fill.xyz) > 0);
}

static bool same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

void frames_advance(Frames *frames, const Packed *packed, bool fresh) {
    const uint32_t filter_passes[] = {
        [SHADOWS_DENOISE] = DENOISER_PASSES, [SHADOWS_BLUR] = 1, [SHADOWS_UNFILTERED] = 0};
    Realtime *state = &frames->state;
    const Camera *camera = &packed->world.camera;
    fresh = fresh || !same_bytes(&camera->size, &frames->camera.size, sizeof camera->size) ||
            !same_bytes(&packed->realtime, &state->settings, sizeof state->settings);
    world = packed->world;

    turn_history(state);
    if (fresh) state->fill = vec4(fill_radiance(packed), 0);
    choose_lights(state, packed);
    state->has_shapes = packed->shapes.count > 0;
    state->reach = scene_reach(packed);
    state->settings = packed->realtime;
    state->filter_passes = filter_passes[state->settings.shadow_filter];
    state->follows = has_glass_or_mirrors(packed) ? min(packed->world.settings.bounces, MOST_FOLLOWED) : 0;
    state->frame = fresh ? 0 : state->frame + 1;
    state->jitter = frame_jitter(state->frame);
    state->still = same_bytes(camera, &frames->camera, sizeof *camera);
    state->camera_before = frames->camera;
    frames->camera = *camera;
    frames->averaged = fresh ? 1 : min(frames->averaged + 1, state->still ? NONE : CAST(uint, AVERAGED_MOVING));
    state->novelty = 1 / (float)frames->averaged;
}
