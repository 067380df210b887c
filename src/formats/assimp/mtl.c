// The texture statements of an MTL file. Assimp drops their scale and offset, and takes the name for one of those
// numbers where there are fewer than three.
#include <string.h>
#include <strings.h>

#include "base/words.h"
#include "formats/assimp/reader.h"
#include "formats/magic.h"

static const char SPACES[] = " \t";

static const struct {
    const char *statement;
    Map map;
    bool only_blenders;
} STATEMENTS[] = {
    {"map_Kd", .map = MAP_COLOR},     {"map_d", .map = MAP_OPACITY},    {"map_Ke", .map = MAP_EMISSION},
    {"norm", .map = MAP_NORMAL},      {"map_Pr", .map = MAP_ROUGHNESS}, {"map_Pm", .map = MAP_METALLIC},
    {"map_Bump", .map = MAP_NORMAL},  {"bump", .map = MAP_NORMAL},      {"map_Ns", MAP_ROUGHNESS, true},
    {"map_refl", MAP_METALLIC, true}, {"refl", MAP_METALLIC, true},
};

static char *take_word(char **line) {
    char *word = *line, *end = word + strcspn(word, SPACES);
    *line = end + strspn(end, SPACES);
    *end = 0;
    return word;
}

// The last word is the file's name, whatever it looks like.
static bool take_number(char **line, double *value) {
    char word[2 * NUMBER_SIZE];
    size_t length = strcspn(*line, SPACES);
    snprintf(word, sizeof word, "%.*s", (int)length, *line);
    return (*line)[length] && numbers_parse(word, "", value, 1) && take_word(line);
}

// Each option has one word, or up to three numbers.
static MapStatement read_statement(char *line) {
    MapStatement statement = {.scale = {1, 1, 1}};
    while (*line == '-' && strpbrk(line, SPACES)) {
        const char *option = take_word(&line);
        double *values = strcmp(option, "-s") == 0   ? statement.scale
                         : strcmp(option, "-o") == 0 ? statement.offset
                                                     : nullptr;
        size_t count = 0, most = values || strcmp(option, "-t") == 0 ? 3 : strcmp(option, "-mm") == 0 ? 2 : 1;
        for (double value; count < most && take_number(&line, &value); count++)
            if (values) values[count] = fmax(fmin(value, 1e9), -1e9);
        if (count == 0) take_word(&line);
    }
    if (*line == '"' && strchr(line + 1, '"')) *strrchr(line++, '"') = 0;
    statement.name = line;
    return statement;
}

static bool read_line(Import *import, char *line, MapStatement **maps) {
    line += strspn(line, SPACES);
    trim_end(line);
    const char *keyword = take_word(&line);
    if (strcmp(keyword, "newmtl") == 0) {
        json_object_set_new_nocheck(import->statement_numbers, line,
                                    json_integer((json_int_t)import->statements.count + 1));
        return POOL_ALLOCATE(&import->pool, *maps, MAP_COUNT, import->error) &&
               list_push(&import->statements, import->error, *maps);
    }
    for (size_t i = 0; *maps && *line && i < COUNT_OF(STATEMENTS); i++) {
        if (strcasecmp(keyword, STATEMENTS[i].statement) != 0) continue;
        if (STATEMENTS[i].only_blenders && !import->from_blender) continue;
        MapStatement *statement = &(*maps)[STATEMENTS[i].map];
        if (statement->name && strcmp(keyword, "norm") != 0) continue; // A true normal map comes before a bump map.
        *statement = read_statement(line);
        return (statement->name = pool_copy_text(&import->pool, statement->name, import->error)) != nullptr;
    }
    return true;
}

static bool read_library(Import *import, const char *path) {
    static const char MARK[] = "\xef\xbb\xbf";
    Bytes text;
    if (!file_read(path, &text, import->error)) return false;
    plain_spaces((char *)text.data, text.size);
    char *rest = (char *)text.data + (has_magic(text, MARK) ? strlen(MARK) : 0);
    MapStatement *maps = nullptr;
    bool ok = true;
    while (ok && rest) ok = read_line(import, strsep(&rest, "\r\n"), &maps);
    bytes_free(&text);
    return ok;
}

bool import_libraries(Import *import) {
    for (void *at = json_object_iter(import->libraries); at; at = json_object_iter_next(import->libraries, at))
        if (!read_library(import, json_object_iter_key(at))) return false;
    return true;
}

const MapStatement *import_find_statement(const Import *import, const char *material, Map map) {
    json_int_t number = json_integer_value(json_object_get(import->statement_numbers, material));
    return number > 0 && import->statements.at[number - 1][map].name ? &import->statements.at[number - 1][map]
                                                                     : nullptr;
}
