#include "help.h"

#include <string.h>

#include "arguments.h"

enum { HELP_COLUMN = 26, LINE_WIDTH = 100 };

void help_overview(FILE *stream) {
    fputs("firn turns a 3D model or a voxel world into a physically right picture.\n\nUsage:\n", stream);
    for (const Command *const *commands = COMMANDS; *commands; commands++) {
        int width = fprintf(stream, "  firn %s %s", (*commands)->name, (*commands)->syntax);
        fprintf(stream, "%*s%s\n", HELP_COLUMN + 8 - width, "", (*commands)->summary);
    }
    fputs("  firn COMMAND --help\n  firn --version\n\nExit status: " HELP_STATUSES "\n", stream);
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

FlagHelp help_flag(const firn_setting *flag) {
    FlagHelp help;
    int length = snprintf(help.usage, sizeof help.usage, "--%s%s%s", flag->name, flag->syntax ? " " : "",
                          flag->syntax ? flag->syntax : "");
    for (size_t i = 0; flag->type == FIRN_SETTING_CHOICE && flag->choices[i]; i++)
        length +=
            snprintf(help.usage + length, sizeof help.usage - length, "%c%s", i == 0 ? ' ' : '|', flag->choices[i]);

    char initial[64];
    firn_settings defaults = firn_settings_default();
    firn_settings_get(&defaults, flag->name, initial, sizeof initial);
    const char *fallback = flag->fallback ? flag->fallback : flag->type == FIRN_SETTING_FLAG ? "" : initial;
    snprintf(help.meaning, sizeof help.meaning, "%s.%s%s", flag->help, *fallback ? " Default: " : "", fallback);
    return help;
}

void help_command(const Command *command) {
    printf("Usage: firn %s %s\n%s.\n", command->name, command->syntax, command->summary);
    const char *group = "";
    const firn_setting *flag;
    for (size_t i = 0; (flag = command_flag(command, i).about); i++) {
        if (strcmp(group, flag->group) != 0) printf("\n%s:\n", flag->group);
        group = flag->group;
        FlagHelp help = help_flag(flag);
        print_wrapped(help.meaning, printf("  %s", help.usage));
    }
}
