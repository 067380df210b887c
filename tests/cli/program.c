#include "cli/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t program_start(const char *const *words, int terminal) {
    char folder[PATH_SIZE];
    path_folder(scratch_path("out.txt"), folder);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "out.txt", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "err.txt", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (terminal >= 0) posix_spawn_file_actions_adddup2(&actions, terminal, STDERR_FILENO);
    pid_t child;
    assert_int_equal(posix_spawn(&child, words[0], &actions, nullptr, (char *const *)words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

Outcome program_wait(pid_t child) {
    static Bytes out, err;
    int status;
    firn_error error;
    assert_int_equal(waitpid(child, &status, 0), child);
    bytes_free(&out);
    bytes_free(&err);
    assert_ok(file_read(scratch_path("out.txt"), &out, &error) && file_read(scratch_path("err.txt"), &err, &error),
              error);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), (const char *)out.data,
                     (const char *)err.data};
}

Outcome check_status(Outcome outcome, int expected, const char *file, int line) {
    if (outcome.status != expected)
        fail_msg("%s:%d: status %d, not %d: %s", file, line, outcome.status, expected, outcome.err);
    return outcome;
}
