// The flags that belong to the program and not to the library's settings.
#include "arguments.h"

#define TEXT .type = FIRN_SETTING_TEXT
#define FLAG .type = FIRN_SETTING_FLAG
#define WHOLE(low, high) .type = FIRN_SETTING_WHOLE, .least = low, .most = high
#define REAL(low, high) .type = FIRN_SETTING_REAL, .least = low, .most = high

// clang-format off
const firn_setting OPTIONS[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"output", "Options", "The picture: .png, .jpg, .webp, .exr or .pfm. -o is short for it", "OUT",
                       TEXT},
    [OPTION_STATS] = {"stats", "Options", "Writes counts, times and memory use as JSON", "FILE", TEXT},
    [OPTION_JSON] = {"json", "Options", "Answers in JSON", FLAG},
    [OPTION_SHADERS] = {"shaders", "Options",
                        "Reloads Vulkan's kernels as files change in this copy of firn's src folder", "DIR", TEXT},
    [OPTION_HELP] = {"help", "Options", "Shows this text", FLAG},

    [OPTION_REPORT] = {"report", "Batch", "Gets a line of JSON for each input", "FILE", "standard output", TEXT},
    [OPTION_WORKERS] = {"workers", "Batch", "Processes, each with one input at a time", "N",
                        "one for every 4 cores, up to 4", WHOLE(1, MOST_WORKERS)},
    [OPTION_LOAD_TIME] = {"load-time", "Batch", "Gives up an input that takes longer to load", "SECONDS", "600",
                          REAL(0.001, 1e8)},

    [OPTION_TURNTABLE] = {"turntable", "Sequences", "Views around the scene, to a pattern such as out_%04d.png", "N",
                          WHOLE(1, 1e6)},
    [OPTION_FRAMES] = {"frames", "Sequences", "Frames of the animation; frame 0 is at --at, or at its start", "A..B",
                       TEXT},
    [OPTION_FPS] = {"fps", "Sequences", "Frames a second", "X", "24", REAL(0.001, 1e6)},
    [OPTION_ALL_CAMERAS] = {"all-cameras", "Sequences", "A picture from each of the file's cameras", FLAG},
    [OPTION_TRANSFORMS] = {"transforms", "Sequences",
                           "Writes the cameras as NeRF's transforms.json, and keeps the studio from turning with them",
                           "FILE", TEXT},
    [OPTION_RESUME] = {"resume", "Sequences", "Skips the pictures that are already there", FLAG},

    [OPTION_CHECKPOINT] = {"checkpoint", "Long renders", "Keeps a picture's samples here, and goes on from them",
                           "FILE", TEXT},
    [OPTION_CHECKPOINT_EVERY] = {"checkpoint-every", "Long renders", "The time between checkpoints", "SECONDS", "300",
                                 REAL(0.001, 1e9)},
    [OPTION_SHARD] = {"shard", "Long renders",
                      "Takes one part, counted from 0, of a picture's samples or of a sequence's or a batch's items",
                      "I/N|auto[/N]", TEXT},
    [OPTION_TILE] = {"tile", "Long renders", "The most pixels on the device at once", "PIXELS", "8388608",
                     WHOLE(1, 1 << 26)},
};
// clang-format on
