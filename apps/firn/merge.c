// firn merge: the shards of one picture, joined.
#include "command.h"

static Status run_merge(Arguments *arguments, firn_error *error) {
    const char *output = arguments->options[OPTION_OUTPUT];
    firn_settings unused = arguments->settings; // The shards' own settings may ask for what this would turn off.
    if (!output) firn_error_set(error, "merge needs an output, such as -o picture.png");
    if (!output || !firn_settings_suit_output(&unused, output, error)) return STATUS_USAGE;
    if (!firn_output_check(output, error)) return STATUS_FAILED;
    firn_image *image = firn_merge(arguments->inputs, arguments->input_count, &arguments->settings, error);
    bool ok = firn_image_save(image, output, error);
    firn_image_free(image);
    return ok ? STATUS_DONE : STATUS_FAILED;
}

const Command MERGE_COMMAND = {
    .name = "merge",
    .syntax = "PART... -o OUT",
    .summary = "Joins the shards of one picture",
    .takes_inputs = true,
    .options[OPTION_OUTPUT] = true,
    .settings = SETTINGS_DISPLAY,
    .run = run_merge,
};
