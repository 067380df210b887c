// Draws the textures of sprites.txt.
#include <ctype.h>

#include "formats/minecraft/looks/compiler.h"

static const char TEXT[] = {
#embed "sprites.txt" suffix(, 0)
};

static const char *const FIXED_COLORS[128] = {
    ['b'] = "6d5736", ['B'] = "34508c", ['d'] = "866043", ['g'] = "4c822c", ['G'] = "3c7038",
    ['i'] = "9c9c9c", ['k'] = "2c2e34", ['p'] = "a2834f", ['r'] = "983028", ['s'] = "7d7d7d",
    ['S'] = "505053", ['w'] = "e8e8e4", ['y'] = "e0b828",
};

// From -1 to 1.
static float noise_at(uint32_t seed) { return (float)(hash(seed) >> 8) / (1 << 23) - 1; }

// Colours are sRGB here, where equal steps look equal.
static vec4 draw_texel(char mark, vec3 color, vec3 light, uint32_t seed) {
    const float step = 0.065f;
    float grain = noise_at(seed), shade = 0.3f * grain;
    if (mark == '.' || mark == '-' || (mark == '?' && noise_at(~seed) > 0.4f)) return vec4(color, 0);
    if (mark == '+' || mark == '=') return vec4(color * (1 + 0.02f * grain), mark == '+' ? 0.42f : 0.68f);
    if (mark == 'f' || mark == 'F') return vec4(mark == 'f' ? light : min(1.45f * light, vec3(1.0f)), 1);
    if (isdigit(mark)) shade += (float)(mark - '5');
    if (mark == 'm') shade = 0.8f * grain;
    if (mark == 'n' || mark == '?' || mark == 'd' || mark == 's' || mark == 'S')
        shade = roundf((mark == '?' ? 3.5f : 1.9f) * grain);
    if (FIXED_COLORS[(int)mark]) color = color_encode(color_from_hex(FIXED_COLORS[(int)mark]));
    return vec4(min(color * (1 + step * shade), vec3(0.95f)), 1);
}

// The rows start after the name, and end before the next.
static const char *first_row(const char *name) {
    char heading[RESOURCE_SIZE];
    snprintf(heading, sizeof heading, "\n%s: ", name);
    const char *found = strstr(TEXT, heading);
    return found ? found + strlen(heading) : first_row("smooth");
}

void sprite_draw(const char *name, vec3 color, vec3 light, uint32_t texels[static SPRITE_SIDE * SPRITE_SIDE]) {
    color = color_encode(color);
    light = color_encode(light);
    const char *row = first_row(name);
    uint32_t seed = hash(texel_pack(vec4(color, 0)));
    for (size_t y = 0; y < SPRITE_SIDE;) {
        size_t length = strcspn(row, " \n"), counted = strcspn(row, "* \n") < length ? strcspn(row, "*") + 1 : 0;
        long repeats = counted ? strtol(row, nullptr, 10) : 1;
        size_t width = length - counted;
        for (; repeats > 0 && y < SPRITE_SIDE; repeats--, y++)
            for (size_t x = 0; x < SPRITE_SIDE; x++) {
                char mark = row[counted + (width == SPRITE_SIDE / 2 && x >= width ? SPRITE_SIDE - 1 - x : x % width)];
                texels[y * SPRITE_SIDE + x] =
                    texel_pack(draw_texel(mark, color, light, seed + (uint32_t)(y * SPRITE_SIDE + x)));
            }
        row += length;
        row = row[0] == '\n' && row[1] != ' ' ? first_row(name) : row + strspn(row, " \n");
    }
}
