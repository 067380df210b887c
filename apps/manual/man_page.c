#include <string.h>

#include "firn/help.h"
#include "manual.h"

// The empty character in front keeps a dot or a quote from starting a request.
static void write_line(FILE *stream, const char *request, const char *text) {
    fprintf(stream, "%s\\&", request);
    write_escaped(stream, text, "-\\");
    fputc('\n', stream);
}

static void write_flag(FILE *stream, const firn_setting *flag) {
    FlagHelp help = help_flag(flag);
    write_line(stream, ".TP\n.B ", help.usage);
    write_line(stream, "", help.meaning);
}

static void write_command(FILE *stream, const Command *command) {
    static const char *const TAKES[] = {[SETTINGS_NONE] = "",
                                        [SETTINGS_LOADING] = " It takes the settings under Loading.",
                                        [SETTINGS_DISPLAY] = " It takes the settings under Display.",
                                        [SETTINGS_ALL] = " It takes every setting."};
    fprintf(stream, ".SS firn %s\n%s.%s\n", command->name, command->summary, TAKES[command->settings]);
    Flag flag;
    for (size_t i = 0; (flag = command_flag(command, i)).option != OPTION_COUNT; i++) write_flag(stream, flag.about);
}

void write_man_page(FILE *stream) {
    fputs(".TH FIRN 1 \"\" \"firn " FIRN_VERSION "\"\n.ad l\n.SH NAME\n"
          "firn \\- turn a 3D model or a voxel world into a physically right picture\n.SH SYNOPSIS\n",
          stream);
    for (const Command *const *command = COMMANDS; *command; command++) {
        fprintf(stream, ".B firn %s\n", (*command)->name);
        write_line(stream, "", (*command)->syntax);
        fputs(command[1] ? ".br\n" : ".SH COMMANDS\n", stream);
    }
    for (const Command *const *command = COMMANDS; *command; command++) write_command(stream, *command);

    fputs(".SH SETTINGS\n", stream);
    const firn_setting *setting;
    for (size_t i = 0; (setting = firn_setting_at(i)); i++) {
        if (i == 0 || strcmp(setting->group, firn_setting_at(i - 1)->group) != 0)
            write_line(stream, ".SS ", setting->group);
        write_flag(stream, setting);
    }
    fputs(".SH EXIT STATUS\n" HELP_STATUSES "\n.SH SEE ALSO\nThe manual, in share/doc/firn.\n", stream);
}
