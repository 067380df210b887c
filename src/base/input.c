#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

bool input_open(Input *input, const char *path, firn_error *error) {
    *input = (Input){.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (input->descriptor < 0) return error_set(error, "cannot read: %s", strerror(errno));
    struct stat status;
    if (fstat(input->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        input_close(input);
        return error_set(error, "cannot read: not a regular file");
    }
    input->size = (uint64_t)status.st_size;
    return true;
}

bool input_read(const Input *input, uint64_t offset, size_t size, uint8_t *data, firn_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(input->descriptor, data + done, size - done, (off_t)(offset + done));
        if (got == 0) return error_set(error, "cannot read: the file ends early");
        if (got < 0 && errno != EINTR) return error_set(error, "cannot read: %s", strerror(errno));
        if (got > 0) done += (size_t)got;
    }
    return true;
}

void input_close(Input *input) { close(input->descriptor); }
