#include "command_line.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_word(FILE *stream, const char *word) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:_";
    if (*word && word[strspn(word, PLAIN)] == 0) {
        fprintf(stream, " %s", word);
        return;
    }
    fputs(" '", stream);
    for (; *word; word++) {
        if (*word == '\'') fputs("'\\'", stream); // Ends the quotation, and adds a quote. The next begins another.
        fputc(*word, stream);
    }
    fputc('\'', stream);
}

// A path that starts with a dash would be taken for a flag.
static void put_path(FILE *stream, const char *path) {
    char guarded[PATH_BYTES + 2];
    snprintf(guarded, sizeof guarded, "%s%s", *path == '-' ? "./" : "", path);
    put_word(stream, guarded);
}

// Returns false where no flag can undo what a scene file among the inputs has set.
static bool put_setting(FILE *stream, const firn_setting *setting, const firn_settings *settings,
                        const firn_settings *merged) {
    char text[PATH_BYTES], usual[PATH_BYTES], inherited[PATH_BYTES];
    firn_settings defaults = firn_settings_default();
    firn_settings_get(&defaults, setting->name, usual, sizeof usual);
    firn_settings_get(merged, setting->name, inherited, sizeof inherited);
    if (!firn_settings_get(settings, setting->name, text, sizeof text)) return !*inherited;
    if (strcmp(text, usual) == 0 && strcmp(text, inherited) == 0) return true;
    const char *separator = setting->type == FIRN_SETTING_FOLDERS ? "\n" : "";
    for (char *rest = text, *value; (value = strsep(&rest, separator));) {
        fprintf(stream, " --%s", setting->name);
        if (setting->type != FIRN_SETTING_FLAG) {
            (*separator ? put_path : put_word)(stream, value);
        } else if (strcmp(value, "on") != 0) {
            fputs("=off", stream);
        }
    }
    return true;
}

static bool put_settings(FILE *stream, const Inputs *inputs, const Setup *setup, const char **lacking,
                         firn_error *error) {
    firn_settings settings = setup_settings(setup), merged = settings;
    memset(merged.named, 0, sizeof merged.named);
    if (!inputs_read_settings(inputs, &merged, error)) return false;
    if (!isnan(merged.zoom)) settings.zoom = 1; // It has gone into the field of view.
    for (size_t i = 0; firn_setting_at(i); i++)
        if (!put_setting(stream, firn_setting_at(i), &settings, &merged)) *lacking = firn_setting_at(i)->name;
    return true;
}

// A terminal acts on a pasted control character before the shell sees its quotes.
static bool check_harmless(const char *command, firn_error *error) {
    while (*command && !iscntrl((unsigned char)*command)) command++;
    return !*command || firn_error_set(error, "a name has a control character, so the command is not safe to paste");
}

char *command_line(const Inputs *inputs, const Setup *setup, const char *output, const char **lacking,
                   firn_error *error) {
    char *text = nullptr;
    size_t size;
    firn_error_set(error, "there is no memory for the command");
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return nullptr;
    fputs("firn render", stream);
    for (size_t i = 0; i < inputs->count; i++) put_path(stream, inputs_at(inputs, i));
    bool ok = put_settings(stream, inputs, setup, lacking, error);
    fputs(" -o", stream);
    put_path(stream, output);
    if (fclose(stream) == 0 && ok && check_harmless(text, error)) return text;
    free(text);
    return nullptr;
}
