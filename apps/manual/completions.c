// A flag with choices completes to them, one that takes numbers to nothing, and all else to files.
#include "manual.h"

#define FOR_COMMANDS(command) for (const Command *const *at = COMMANDS, *command; (command = *at); at++)
#define FOR_FLAGS(flag, command) for (size_t i = 0; (flag = command_flag(command, i).about); i++)

static bool takes_paths(const firn_setting *flag) {
    return flag->type == FIRN_SETTING_TEXT || flag->type == FIRN_SETTING_FOLDERS;
}

static void write_choices(FILE *stream, const firn_setting *flag) {
    for (size_t i = 0; flag->choices && flag->choices[i]; i++)
        fprintf(stream, "%s%s", i > 0 ? " " : "", flag->choices[i]);
}

void write_bash(FILE *stream) {
    const firn_setting *flag;
    fputs("_firn() {\n    local word=$2 before=$3 words=\n"
          "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case $COMP_CWORD:${COMP_WORDS[1]}:$before:$word in\n    1:*) words='--help --version",
          stream);
    FOR_COMMANDS(command) fprintf(stream, " %s", command->name);
    fputs("' ;;\n", stream);
    FOR_COMMANDS(command) {
        FOR_FLAGS(flag, command) {
            if (flag->type == FIRN_SETTING_FLAG || takes_paths(flag)) continue;
            fprintf(stream, "    *:%s:--%s:*) compopt +o default; words='", command->name, flag->name);
            write_choices(stream, flag);
            fputs("' ;;\n", stream);
        }
        fprintf(stream, "    *:%s:*:-*) words='", command->name);
        FOR_FLAGS(flag, command) fprintf(stream, " --%s", flag->name);
        fputs("' ;;\n", stream);
    }
    fputs("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
          "complete -o default -F _firn firn\n",
          stream);
}

static void write_zsh_flag(FILE *stream, const firn_setting *flag) {
    fprintf(stream, "        \"*--%s%s[", flag->name, flag->type == FIRN_SETTING_FLAG ? "" : "=");
    write_escaped(stream, flag->help, "[]\"$`\\");
    fputc(']', stream);
    if (takes_paths(flag)) {
        fputs(":value:_files", stream);
    } else if (flag->type != FIRN_SETTING_FLAG) {
        fputs(":value:(", stream);
        write_choices(stream, flag);
        fputc(')', stream);
    }
    fputs("\" \\\n", stream);
}

void write_zsh(FILE *stream) {
    const firn_setting *flag;
    fputs("#compdef firn\nif ((CURRENT == 2)); then\n    _values command", stream);
    FOR_COMMANDS(command) fprintf(stream, " \\\n        \"%s[%s]\"", command->name, command->summary);
    fputs("\n    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n", stream);
    FOR_COMMANDS(command) {
        fprintf(stream, "%s)\n    _arguments \\\n", command->name);
        FOR_FLAGS(flag, command) write_zsh_flag(stream, flag);
        fputs("        '*:input:_files' ;;\n", stream);
    }
    fputs("esac\n", stream);
}

static void write_fish_description(FILE *stream, const char *text) {
    fputs(" -d '", stream);
    write_escaped(stream, text, "'\\");
    fputs("'\n", stream);
}

void write_fish(FILE *stream) {
    const firn_setting *flag;
    FOR_COMMANDS(command) {
        fprintf(stream, "complete -c firn -n __fish_use_subcommand -f -a %s", command->name);
        write_fish_description(stream, command->summary);
        FOR_FLAGS(flag, command) {
            fprintf(stream, "complete -c firn -n '__fish_seen_subcommand_from %s' -l %s", command->name, flag->name);
            if (flag->type != FIRN_SETTING_FLAG) {
                fprintf(stream, " %s -a '", takes_paths(flag) ? "-r" : "-x");
                write_choices(stream, flag);
                fputc('\'', stream);
            }
            write_fish_description(stream, flag->help);
        }
    }
}
