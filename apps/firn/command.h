// A command is a file here that defines a Command, and a row in commands.c.
#pragma once

#include <firn.h>

typedef enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2, STATUS_INTERRUPTED = 130 } Status;

// The flags that belong to the program and not to the library's settings.
typedef enum {
    OPTION_OUTPUT,
    OPTION_STATS,
    OPTION_JSON,
    OPTION_SHADERS,
    OPTION_HELP,
    OPTION_REPORT,
    OPTION_WORKERS,
    OPTION_LOAD_TIME,
    OPTION_TURNTABLE,
    OPTION_FRAMES,
    OPTION_FPS,
    OPTION_ALL_CAMERAS,
    OPTION_TRANSFORMS,
    OPTION_RESUME,
    OPTION_CHECKPOINT,
    OPTION_CHECKPOINT_EVERY,
    OPTION_SHARD,
    OPTION_TILE,
    OPTION_COUNT
} Option;

enum { MOST_WORKERS = 64 };

typedef struct {
    const char *const *inputs;
    size_t input_count;
    const char *options[OPTION_COUNT]; // NULL where not given.
    firn_settings settings;
} Arguments;

typedef struct {
    const char *name, *syntax, *summary;
    bool takes_inputs;
    bool options[OPTION_COUNT];
    enum { SETTINGS_NONE, SETTINGS_LOADING, SETTINGS_DISPLAY, SETTINGS_ALL } settings;
    // Fills `error` if it returns STATUS_FAILED or STATUS_USAGE.
    Status (*run)(Arguments *arguments, firn_error *error);
    // In place of `run` and of parsing: becomes another program, which gets the words. The first is the command's name.
    Status (*become)(const char **words, firn_error *error);
} Command;

extern const Command RENDER_COMMAND, VIEW_COMMAND, INFO_COMMAND, DEVICES_COMMAND, CONVERT_COMMAND, BATCH_COMMAND,
    MERGE_COMMAND;

enum { MOST_COMMANDS = 15 };
extern const Command *const COMMANDS[MOST_COMMANDS + 1]; // Ends with NULL.

// Adds the settings of the inputs that are scene files. Flags come first, then each file in turn.
bool read_input_settings(Arguments *arguments, firn_error *error);
// One scene from all the inputs.
firn_scene *load_inputs(const Arguments *arguments, firn_error *error);
