#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "batch.h"
#include "report.h"

Pictures batch_pictures(const Batch *batch, size_t index) {
    const Plan *plan = &batch->plan;
    return (Pictures){
        .plan = plan,
        .settings = plan->arguments->settings,
        .options = plan->job,
        .blanks = {batch->inputs[index], index, plan->shards > 0, true, plan->shard, index},
        .skips_existing = true,
    };
}

static bool add_input(Batch *batch, const char *line) {
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) line += strlen(BYTE_ORDER_MARK);
    if (!*line) return true;
    if ((batch->count & (batch->count - 1)) == 0) { // Full at each power of two.
        char **grown = reallocarray(batch->inputs, 2 * batch->count + 1, sizeof *grown);
        if (!grown) return false;
        batch->inputs = grown;
    }
    return (batch->inputs[batch->count++] = strdup(line));
}

static bool read_lines(Batch *batch, FILE *stream, firn_error *error) {
    char line[PATH_MAX];
    size_t length = 0;
    for (int byte = 0; byte != EOF;) {
        byte = getc_unlocked(stream);
        if (byte == 0 || length == sizeof line)
            return firn_error_set(error, "a list is text in UTF-8, with an input on each line, and this is not");
        if (byte != '\n' && byte != '\r' && byte != EOF) {
            line[length++] = (char)byte;
        } else {
            while (length > 0 && isblank((unsigned char)line[length - 1])) length--;
            line[length] = 0;
            length = 0;
            if (!add_input(batch, line)) return firn_error_set(error, "out of memory");
        }
    }
    if (ferror(stream)) return firn_error_set(error, "cannot read: %s", strerror(errno));
    return batch->count > 0 || firn_error_set(error, "the list is empty");
}

static bool check_apart(const Batch *batch, Option option, firn_error *error) {
    const char *pattern = batch->plan.arguments->options[option];
    json_t *owners = json_object();
    bool ok = true;
    for (size_t i = 0; ok && pattern && i < batch->count; i++) {
        Pictures pictures = batch_pictures(batch, i);
        Path path;
        ok = option == OPTION_OUTPUT ? picture_path(&pictures, 0, &path, error)
                                     : pattern_fill(pattern, pictures.blanks, &path, error);
        json_t *owner = ok ? json_object_get(owners, path.text) : nullptr;
        if (owner)
            ok = firn_error_set(error, "%s and %s would both write %s; {name}, {path} or {index} can tell them apart",
                                batch->inputs[json_integer_value(owner)], batch->inputs[i], path.text);
        if (ok) json_object_set_new_nocheck(owners, path.text, json_integer((json_int_t)i));
    }
    json_decref(owners);
    return ok;
}

bool batch_read_list(Batch *batch, const char *path, firn_error *error) {
    FILE *stream = fopen(path, "re");
    if (!stream) return firn_error_set(error, "%s: cannot read: %s", path, strerror(errno));
    bool ok = read_lines(batch, stream, error) || firn_error_set(error, "%s: %s", path, error->message);
    fclose(stream);
    return ok && check_apart(batch, OPTION_OUTPUT, error) && check_apart(batch, OPTION_TRANSFORMS, error);
}

void batch_free(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) free(batch->inputs[i]);
    free(batch->inputs);
}
