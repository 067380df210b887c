#include "command_line.h"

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

static void put_setting(FILE *stream, const firn_setting *setting, const firn_settings *settings) {
    if (setting->type == FIRN_SETTING_FOLDERS) {
        for (size_t i = 0; i < settings->load.asset_count; i++) {
            fprintf(stream, " --%s", setting->name);
            put_path(stream, settings->load.assets[i]);
        }
        return;
    }
    char text[PATH_BYTES], usual[PATH_BYTES];
    firn_settings defaults = firn_settings_default();
    firn_settings_get(&defaults, setting->name, usual, sizeof usual);
    if (!firn_settings_get(settings, setting->name, text, sizeof text) || strcmp(text, usual) == 0) return;
    fprintf(stream, " --%s", setting->name);
    if (setting->type != FIRN_SETTING_FLAG) put_word(stream, text);
}

char *command_line(const Inputs *inputs, const Setup *setup, const char *output, firn_error *error) {
    char *text = nullptr;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        fputs("firn render", stream);
        for (size_t i = 0; i < inputs->count; i++) put_path(stream, inputs_at(inputs, i));
        firn_settings settings = setup_settings(setup);
        for (size_t i = 0; firn_setting_at(i); i++) put_setting(stream, firn_setting_at(i), &settings);
        fputs(" -o", stream);
        put_path(stream, output);
        if (fclose(stream) == 0) return text;
    }
    free(text);
    firn_error_set(error, "there is no memory for the command");
    return nullptr;
}
