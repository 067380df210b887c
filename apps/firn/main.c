// The firn command line. It sees the library through firn.h alone.
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "help.h"

static const Command *find_command(const char *name, firn_error *error) {
    const char *names[MOST_COMMANDS + 1] = {};
    for (size_t i = 0; COMMANDS[i]; i++) {
        names[i] = COMMANDS[i]->name;
        if (strcmp(names[i], name) == 0) return COMMANDS[i];
    }
    const char *nearest = firn_nearest_word(name, names);
    firn_error_set(error, "there is no command '%s'", name);
    if (nearest) firn_error_set(error, "%s; did you mean '%s'?", error->message, nearest);
    return nullptr;
}

static Status run(const char **words, size_t count, firn_error *error) {
    if (strcmp(words[0], "--version") == 0) {
        puts("firn " FIRN_VERSION);
        return STATUS_DONE;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 || strcmp(words[0], "help") == 0) {
        help_overview(stdout);
        putchar('\n');
        help_command(&RENDER_COMMAND);
        return STATUS_DONE;
    }
    const Command *command = find_command(words[0], error);
    if (command && command->become) return command->become(words, error);
    Arguments arguments;
    if (!command || !arguments_parse(command, words + 1, count - 1, &arguments, error)) return STATUS_USAGE;
    if (!arguments.options[OPTION_HELP])
        return read_input_settings(&arguments, error) ? command->run(&arguments, error) : STATUS_FAILED;
    help_command(command);
    return STATUS_DONE;
}

int main(int count, const char **words) {
    if (count < 2) {
        help_overview(stderr);
        return STATUS_USAGE;
    }
    signal(SIGXFSZ, SIG_IGN); // A file past its size limit is then a write error, and leaves nothing behind.
    // Idle threads would spin for 0.2 s, on cores that the denoiser or another worker wants.
    if (!getenv("OMP_WAIT_POLICY")) setenv("KMP_BLOCKTIME", "1", false);
    firn_error error = {};
    Status status = run(words + 1, (size_t)count - 1, &error);
    if (status == STATUS_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        firn_error_set(&error, "cannot write to standard output: %s", strerror(errno));
        status = STATUS_FAILED;
    }
    if (status == STATUS_FAILED || status == STATUS_USAGE) fprintf(stderr, "firn: %s\n", error.message);
    if (status == STATUS_USAGE) fputs("Try 'firn --help'.\n", stderr);
    return (int)status;
}
