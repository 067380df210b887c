// Files that a front end writes beside its pictures.
#include "base/error.h"
#include "base/file.h"

bool firn_output_check(const char *path, firn_error *error) {
    if (path_kind(path) == PATH_OTHER) return true; // A trial would tell a pipe's reader that the data has ended.
    Output output;
    if (!output_open(&output, path, error)) return error_prefix(error, "%s", path);
    output_close(&output, false, error);
    return true;
}

bool firn_output_write(const char *path, const void *data, size_t size, firn_error *error) {
    Output output;
    if (!output_open(&output, path, error)) return error_prefix(error, "%s", path);
    fwrite(data, 1, size, output.stream);
    return output_close(&output, true, error) || error_prefix(error, "%s", path);
}
