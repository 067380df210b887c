#include "formats/minecraft/looks/shapes.h"

#include <fnmatch.h>
#include <string.h>
#include <threads.h>

#include "base/memory.h"
#include "base/words.h"
#include "formats/minecraft/block_state.h"

static const char TEXT[] = {
#embed "shapes.txt" suffix(, 0)
};

// A part with a placing is repeated for each of its rows: with `when` among its conditions, and turned by x and y.
// A row with `around` stands for four, turned a quarter further each time, with the heading in place of the "?".
static const struct {
    const char *placing, *when;
    double x, y;
    bool around;
} PLACINGS[] = {
    {"facing", "facing=?", 0, 0, true},
    {"facing", "facing=up", 270, 0, false},
    {"facing", "facing=down", 90, 0, false},
    {"pointing", "facing=?", 90, 0, true},
    {"pointing", "facing=up", 0, 0, false},
    {"pointing", "facing=down", 180, 0, false},
    {"axis", "axis=x", 90, 90, false},
    {"axis", "axis=y", 0, 0, false},
    {"axis", "axis=z", 90, 0, false},
    {"mount", "face=floor,facing=?", 0, 0, true},
    {"mount", "face=wall,facing=?", 90, 0, true},
    {"mount", "face=ceiling,facing=?", 180, 180, true},
    {"sides", "?", 0, 0, true},
    {"faces", "?", 0, 0, true},
    {"faces", "up", 270, 0, false},
    {"faces", "down", 90, 0, false},
};
enum { ROTATIONS = 16 }; // The placing "rotation" has this many steps.

static char *next_word(char **words) { return strtok_r(nullptr, " ", words); }

// Ends the text at a separator, and returns what follows, or NULL.
static char *cut(char *text, char separator) {
    char *found = strchr(text, separator);
    if (found) *found = 0;
    return found ? found + 1 : nullptr;
}

static json_t *numbers_of(char *text) {
    json_t *numbers = json_array();
    for (char *rest; text; text = rest) {
        double value;
        rest = cut(text, ',');
        json_array_append_new(numbers, numbers_parse(text, "", &value, 1) ? json_real(value) : json_string(text));
    }
    return numbers;
}

static json_t *slice(const json_t *array, size_t first, size_t count) {
    json_t *part = json_array();
    for (size_t i = first; i < first + count; i++) json_array_append(part, json_array_get(array, i));
    return part;
}

static json_t *texture_of(const char *word) { return json_sprintf("%s%s", strchr(word, '~') ? "" : "#", word); }

// `group` is a side's name, "sides", "ends", or NULL for all.
static void set_faces(json_t *faces, const char *group, const char *word) {
    for (size_t side = 0; side < SIDES; side++) {
        if (group && strcmp(group, SIDE_NAMES[side]) != 0 && strcmp(group, side / 2 == 1 ? "ends" : "sides") != 0)
            continue;
        json_object_del(faces, SIDE_NAMES[side]);
        if (strcmp(word, "-") == 0) continue;
        char texture[256];
        snprintf(texture, sizeof texture, "%s",
                 strcmp(word, "cube") != 0 ? word
                 : side == 2               ? "bottom"
                 : side == 3               ? "top"
                                           : "side");
        char *uv = cut(texture, '@');
        json_t *numbers = numbers_of(uv);
        json_object_set_new(faces, SIDE_NAMES[side],
                            json_pack("{so ss so* sO*}", "texture", texture_of(texture), "cullface", SIDE_NAMES[side],
                                      "uv", uv ? slice(numbers, 0, 4) : nullptr, "rotation",
                                      json_array_get(numbers, 4)));
        json_decref(numbers);
    }
}

static json_t *parse_box(char *corners, char **words) {
    json_t *numbers = numbers_of(corners), *faces = json_object();
    json_t *element = json_pack("{so so so}", "from", slice(numbers, 0, 3), "to", slice(numbers, 3, 3), "faces", faces);
    json_decref(numbers);
    set_faces(faces, nullptr, next_word(words));
    for (char *word; (word = next_word(words));) {
        char *value = cut(word, '=');
        if (!value) {
            for (size_t side = 0; side < SIDES; side++)
                json_object_set_new(json_object_get(faces, SIDE_NAMES[side]), "tintindex", json_real(0));
        } else if (strcmp(word, "turn") == 0) {
            json_t *turn = numbers_of(value);
            json_object_set_new(element, "rotation",
                                json_pack("{sO sO so sb}", "axis", json_array_get(turn, 0), "angle",
                                          json_array_get(turn, 1), "origin", slice(turn, 2, 3), "rescale",
                                          json_array_size(turn) > 5));
            json_decref(turn);
        } else {
            set_faces(faces, word, value);
        }
    }
    return element;
}

// Reads the words of a model, a block or a part. Bare ones go to `names`.
static json_t *parse_words(char **words) {
    json_t *names = json_array(), *textures = json_object();
    json_t *object = json_pack("{so so}", "names", names, "textures", textures);
    for (char *word; (word = next_word(words));) {
        char *value = cut(word, '=');
        double angle;
        if (!value && strcmp(word, "uvlock") == 0) {
            json_object_set_new(object, word, json_true());
        } else if (!value) {
            json_array_append_new(names, json_string(word));
        } else if (strcmp(word, "use") == 0 || strcmp(word, "tint") == 0) {
            json_object_set_new(object, word[0] == 'u' ? "parent" : word, json_string(value));
        } else if (word[1] == 0 && numbers_parse(value, "", &angle, 1)) {
            json_object_set_new(object, word, json_real(angle));
        } else {
            json_object_set_new(textures, word, texture_of(value));
        }
    }
    return object;
}

static void add_conditions(json_t *when, const char *conditions) {
    char text[256];
    snprintf(text, sizeof text, "%s", conditions);
    for (char *key = text, *rest; key; key = rest) {
        rest = cut(key, ',');
        char *value = cut(key, '=');
        json_t *any = json_object_get(when, "*");
        if (value) json_object_set_new(when, key, json_string(value));
        if (!value && any) json_object_set(when, key, any);
    }
}

static void add_part(json_t *parts, const char *conditions, const char *placed, json_t *choice, double x, double y) {
    json_t *when = json_object(), *turned = json_copy(choice);
    add_conditions(when, conditions);
    add_conditions(when, placed);
    json_object_del(when, "*");
    json_object_set_new(turned, "x", json_real(x + json_number_value(json_object_get(choice, "x"))));
    json_object_set_new(turned, "y", json_real(y + json_number_value(json_object_get(choice, "y"))));
    json_array_append_new(parts, json_pack("{so so}", "when", when, "apply", turned));
}

// Returns the part's model.
static json_t *parse_part(json_t *parts, char **words) {
    const char *conditions = next_word(words);
    json_t *choice = parse_words(words), *model = json_pack("{sO*}", "parent", json_object_get(choice, "parent"));
    json_object_set_new(choice, "model", model);
    const char *placing = json_string_value(json_array_get(json_object_get(choice, "names"), 0));
    char placed[64];
    if (!placing) add_part(parts, conditions, "", choice, 0, 0);
    for (int i = 0; placing && strcmp(placing, "rotation") == 0 && i < ROTATIONS; i++) {
        snprintf(placed, sizeof placed, "rotation=%d", i);
        add_part(parts, conditions, placed, choice, 0, 360.0 * i / ROTATIONS);
    }
    for (size_t i = 0; placing && i < 4 * COUNT_OF(PLACINGS); i++) {
        auto row = &PLACINGS[i / 4];
        size_t heading = i % 4;
        if (strcmp(row->placing, placing) != 0 || (heading > 0 && !row->around)) continue;
        snprintf(placed, sizeof placed, "%.*s%s", (int)strcspn(row->when, "?"), row->when,
                 row->around ? HEADING_NAMES[heading] : "");
        add_part(parts, conditions, placed, choice, row->x, row->y + 90.0 * (double)heading);
    }
    json_decref(choice);
    return model;
}

typedef struct {
    json_t *models, *blocks, *grains;
    json_t *parts, *model; // Those being added to.
} Parser;

static void parse_statement(Parser *parser, char *statement) {
    char *words, *first = strtok_r(statement, " ", &words);
    if (!first) return;
    if (strcmp(first, "model") == 0) {
        const char *name = next_word(&words);
        json_object_set_new(parser->models, name, parser->model = parse_words(&words));
    } else if (strcmp(first, "part") == 0) {
        parser->model = parse_part(parser->parts, &words);
    } else if (strcmp(first, "block") == 0) {
        json_t *block = parse_words(&words);
        json_object_set_new(block, "multipart", parser->parts = json_array());
        json_array_append_new(parser->blocks, block);
    } else if (strcmp(first, "grain") == 0) {
        json_t *sprite = json_string(next_word(&words)), *grain = parse_words(&words);
        json_object_set_new(grain, "sprite", sprite);
        json_array_append_new(parser->grains, grain);
    } else {
        if (!json_object_get(parser->model, "elements")) json_object_set_new(parser->model, "elements", json_array());
        json_array_append_new(json_object_get(parser->model, "elements"), parse_box(first, &words));
    }
}

static json_t *built_in;

static void parse_all(void) {
    char text[sizeof TEXT], *lines, *statements;
    memcpy(text, TEXT, sizeof TEXT);
    Parser parser = {.models = json_object(), .blocks = json_array(), .grains = json_array()};
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(nullptr, "\n", &lines))
        for (char *statement = strtok_r(line, ";", &statements); statement && line[0] != '#';
             statement = strtok_r(nullptr, ";", &statements))
            parse_statement(&parser, statement);
    for (size_t i = 0; i < json_array_size(parser.blocks); i++) {
        json_t *parts = json_object_get(json_array_get(parser.blocks, i), "multipart");
        if (json_array_size(parts) == 0)
            json_array_append_new(parts, json_pack("{s{s{ss}}}", "apply", "model", "parent", "cube_bottom_top"));
    }
    built_in = json_pack("{so so so}", "models", parser.models, "blocks", parser.blocks, "grains", parser.grains);
}

const json_t *shapes_built_in(void) {
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, parse_all);
    return built_in;
}

const json_t *shapes_match(const json_t *shapes, const char *list, const char *name) {
    const json_t *entries = json_object_get(shapes, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *patterns = json_object_get(json_array_get(entries, i), "names");
        for (size_t j = 0; j < json_array_size(patterns); j++)
            if (fnmatch(json_string_value(json_array_get(patterns, j)), name, 0) == 0)
                return json_array_get(entries, i);
    }
    return nullptr;
}
