// What real-time mode keeps for each pixel. A frame takes these steps:
//
//   gbuffer.h    follows the camera's ray through glass and mirrors, and lights the surface as if nothing cast shadows
//   rays.h       asks for the rays that find out what does: to the lights, and to the environment
//   signal.h     turns what arrived into visibility, and adds the frames before
//   filters.h    smooths it
//   picture.h    multiplies light by visibility, and anti-aliases over time into the film
#ifndef KERNEL_REALTIME_STATE_H
#define KERNEL_REALTIME_STATE_H

#include "kernel/wavefront.h"

// The lights that every pixel evaluates and sends rays to. The others share one random sample a pixel.
CONSTANT uint MOST_KEY_LIGHTS = 4u;
// The panes, mirrors and faces of solid glass that a camera's ray is followed past.
CONSTANT uint MOST_FOLLOWED = 6u;

// Shadow rays add their light to one of three images.
CONSTANT uint ARRIVED_KEYS = 0u;
CONSTANT uint ARRIVED_SKY = 1u;
CONSTANT uint ARRIVED_SAMPLED = 2u;

// One image of signal.h's Signal.
STRUCT(SignalImage) {
    Uvec4Store visibility;
    Vec4Store sampled;
};

STRUCT(Realtime) {
    Camera camera_before;
    RealtimeSettings settings;
    vec2 jitter; // Of this frame's rays from the pixels' centres.

    vec4 fill; // Radiance that stands for the light of glowing surfaces after it has bounced.

    Floats blurred_sky;
    Guides guides; // The film's.
    PixelSums sums;

    // The G-buffer. Of a pixel that shows no surface, only `places` and `radiance` hold anything.
    Uvec4Store places, places_before;
    Vec4Store radiance;                    // What needs no shadow, and the distance along the ray. Later, all light.
    Uvec4Store sky_light;                  // Unoccluded, and the true normal.
    Vec4Store key_lights[MOST_KEY_LIGHTS]; // Unshadowed.

    Vec4Store arrived[3];
    SignalImage signals[3]; // This frame's history, a spare, and the last frame's. Filters alternate on the last two.
    Vec4Store picture, picture_before;

    uint frame;    // Since the history was dropped.
    uint still;    // Whether the camera is where it was.
    float novelty; // This frame's share in the picture.
    uint follows;  // At most MOST_FOLLOWED.
    uint key_suns, key_lamps;
    uint samples_lights; // Whether there are other lights.
    uint occludes;       // Whether rays go to the environment.
    uint filter_passes;
    uint has_shapes; // Spheres or voxels, which are not rasterised.
    float reach;     // From the camera to beyond the whole scene.
};

UNIFORM(2, Realtime, realtime);

KERNEL float radius_at(vec2 radius, float span) { return radius.x + radius.y * span; }
KERNEL uint key_count() { return realtime.key_suns + realtime.key_lamps; }

// Where a pixel's surface is, clear of it on the side that is seen, and its normal without a normal map.
STRUCT(Place) {
    vec3 position;
    vec3 normal; // Zero where there is no surface.
};

KERNEL uvec4 place_pack(Place place) { return uvec4(floatBitsToUint(place.position), pack_direction(place.normal)); }

KERNEL Place place_unpack(uvec4 words) {
    Place place = {uintBitsToFloat(words.xyz), unpack_direction(words.w)};
    return place;
}

KERNEL bool shows_surface(uint pixel) { return realtime.places.at[pixel].w != NO_DIRECTION; }

KERNEL vec2 frame_point(uvec2 pixel) { return vec2(pixel) + 0.5f + realtime.jitter; }

// Real-time mode has a pinhole for a lens.
KERNEL Ray frame_ray(uvec2 pixel) { return camera_ray(frame_point(pixel), vec2(0.0f)); }

// Steps of the sampler. Those before them belong to the surfaces that a camera's ray meets.
CONSTANT uint STEP_OCCLUSION = MOST_FOLLOWED + 1u;
CONSTANT uint STEP_KEY_LIGHTS = MOST_FOLLOWED + 2u;

// The rays of rays.h that each pixel may ask for are numbered: occlusion first, then the key lights, again and again.
CONSTANT uint RAY_OCCLUSION = 0u;

KERNEL uint first_ray(Realtime state) { return state.occludes != 0u ? RAY_OCCLUSION : RAY_OCCLUSION + 1u; }
KERNEL uint last_ray(Realtime state) { return (state.key_suns + state.key_lamps) * state.settings.shadow_samples; }
KERNEL uint ray_image(uint number) { return number == RAY_OCCLUSION ? ARRIVED_SKY : ARRIVED_KEYS; }

#endif
