// A scene set up on a device for one view: all that comes before the first sample, and the picture after the last.
#pragma once

#include "pack/device.h"
#include "render/lighting.h"

typedef struct {
    firn_device *device;
    firn_device *spare; // The CPU, where it has had to stand in as `device`.
    const firn_scene *scene;
    View view;
    Lighting lighting;
    Environment environment;
    SceneRevisions revisions; // For which those three were chosen.
    Packed *packed;
    Stage *stage;    // Null after a failure that left nothing fit to use.
    uint64_t stages; // How many it has had.
    double build_seconds;
    double earlier_compile_seconds; // Of the stages before this one.
} Shot;

// The scene outlives the shot. A shot is ended also after a failure.
[[nodiscard]] bool shot_begin(Shot *shot, firn_device *device, const firn_scene *scene, const firn_settings *settings,
                              firn_error *error);
void shot_end(Shot *shot);

// Whether the scene has changed since the shot last followed it, or the stage is missing.
bool shot_is_stale(const Shot *shot);
// Follows the settings and the scene, redoing as little as it can. The view is kept unless it is to be `reframed`, or
// the scene has changed. `relit` tells whether the scene or its light did. The caller restarts the stage.
[[nodiscard]] bool shot_update(Shot *shot, const firn_settings *settings, bool reframed, bool *relit,
                               firn_error *error);

// The same for a view of the caller's, in the light that suits `lit_from`. The scene's own light is measured only
// once. The shot may be just a device and a scene.
[[nodiscard]] bool shot_aim(Shot *shot, const firn_settings *settings, const View *view, const View *lit_from,
                            firn_error *error);
double shot_compile_seconds(const Shot *shot);

// The film as a picture that is not yet denoised.
firn_image *shot_image(const Shot *shot, const firn_settings *settings, uint32_t spp, firn_error *error);
// The settings, with the tone curve that suits the scene where they leave it open, and the hour to expose for.
firn_settings shot_display_settings(const Shot *shot, const firn_settings *settings);
firn_stats shot_stats(const Shot *shot, uint32_t spp);
