// The host's part of a real-time frame, which is the same for every device.
#pragma once

#include "kernel/realtime/environment.h"
#include "pack/packed.h"

// Each has 16 bytes a pixel.
enum { REALTIME_IMAGES = 15 + MOST_KEY_LIGHTS, REALTIME_TEXEL = 16 };
enum { BLURRED_SKY_FLOATS = 3 * BLUR_LEVELS * BLUR_WIDTH * BLUR_HEIGHT };

// Starts as {}.
typedef struct {
    Realtime state;    // The device fills in the film and the blurred sky.
    size_t room;       // Pixels in each image.
    Camera camera;     // Of the latest frame.
    uint32_t averaged; // Frames in the picture.
} Frames;

// Takes new images, on the host or on a device, and so drops the history.
void frames_place(Frames *frames, const uint64_t addresses[static REALTIME_IMAGES], size_t room);
// Sets the state for the next frame. Its `frame` is 0 if it has no history.
void frames_advance(Frames *frames, const Packed *packed, bool fresh);

// Fills in packed->blurred_sky, unless that is done or the environment is of one colour.
[[nodiscard]] bool pack_blurred_sky(Packed *packed, firn_error *error);
