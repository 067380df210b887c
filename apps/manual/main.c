#include <string.h>

#include "manual.h"

void write_escaped(FILE *stream, const char *text, const char *special) {
    for (; *text; text++) fprintf(stream, "%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static bool write_file(const char *name, void (*write)(FILE *stream)) {
    FILE *stream = fopen(name, "w");
    if (stream) write(stream);
    if (stream && fclose(stream) == 0) return true;
    perror(name);
    return false;
}

int main(void) {
    return !(write_file("firn.1", write_man_page) && write_file("firn.bash", write_bash) &&
             write_file("_firn", write_zsh) && write_file("firn.fish", write_fish));
}
