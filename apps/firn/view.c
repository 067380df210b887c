// firn view: the viewer. It is a program of its own, so that the command line needs no display's libraries.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

static Status become_viewer(const char **words, firn_error *error) {
    char own[PATH_MAX] = "", path[PATH_MAX + sizeof "firn-view"];
    const char *slash = readlink("/proc/self/exe", own, sizeof own - 1) > 0 ? strrchr(own, '/') : nullptr;
    snprintf(path, sizeof path, "%.*sfirn-view", slash ? (int)(slash + 1 - own) : 0, own);
    words[0] = path;
    execvp(path, (char *const *)words);
    firn_error_set(error, "cannot start the viewer, %s: %s", path, strerror(errno));
    return STATUS_FAILED;
}

const Command VIEW_COMMAND = {
    .name = "view",
    .syntax = "INPUT...",
    .summary = "Opens a window to find a shot, or to edit voxels",
    .takes_inputs = true,
    .options = {[OPTION_OUTPUT] = true, [OPTION_SHADERS] = true},
    .settings = SETTINGS_ALL,
    .become = become_viewer,
};
