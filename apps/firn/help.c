#include "help.h"

#include <string.h>

#include "arguments.h"

enum { HELP_COLUMN = 26, LINE_WIDTH = 100 };

void help_overview(FILE *stream, const Command *const *commands) {
    fputs("firn turns a 3D model or a voxel world into a physically right picture.\n\nUsage:\n", stream);
    for (; *commands; commands++) {
        int width = fprintf(stream, "  firn %s %s", (*commands)->name, (*commands)->syntax);
        fprintf(stream, "%*s%s\n", HELP_COLUMN + 8 - width, "", (*commands)->summary);
    }
    fputs("  firn COMMAND --help\n  firn --version\n\n"
          "Exit status: 0 done, 1 bad input or failure, 2 bad usage, 130 interrupted.\n",
          stream);
}

// Prints words in the help column, from `column` of the current line on.
static void print_wrapped(const char *text, int column) {
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " ");
        if (first ? column >= HELP_COLUMN - 1 : column + length >= LINE_WIDTH) column = printf("\n") - 1;
        column += printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_flag(const firn_setting *flag) {
    int column = printf("  --%s", flag->name);
    if (flag->syntax) column += printf(" %s", flag->syntax);
    for (size_t i = 0; flag->type == FIRN_SETTING_CHOICE && flag->choices[i]; i++)
        column += printf("%c%s", i == 0 ? ' ' : '|', flag->choices[i]);

    char initial[64], text[512];
    firn_settings defaults = firn_settings_default();
    firn_settings_get(&defaults, flag->name, initial, sizeof initial);
    const char *fallback = flag->fallback ? flag->fallback : flag->type == FIRN_SETTING_FLAG ? "" : initial;
    snprintf(text, sizeof text, "%s.%s%s", flag->help, *fallback ? " Default: " : "", fallback);
    print_wrapped(text, column);
}

void help_command(const Command *command) {
    printf("Usage: firn %s %s\n%s.\n", command->name, command->syntax, command->summary);
    const char *group = "";
    const firn_setting *flag;
    for (size_t i = 0; (flag = command_flag(command, i).about); i++) {
        if (strcmp(group, flag->group) != 0) printf("\n%s:\n", flag->group);
        group = flag->group;
        print_flag(flag);
    }
}
