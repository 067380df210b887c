// A block's name and properties, however a file spells them. The texts point into the file.
#pragma once

#include "formats/minecraft/nbt.h"

enum { MOST_PROPERTIES = 16 }; // No vanilla block has more than 7. Further ones are dropped.

enum { SIDES = 6, HEADINGS = 4 };

// As properties and models spell them. Sides are in the order of a cell's faces, and headings clockwise.
static const char *const SIDE_NAMES[SIDES] = {"west", "east", "down", "up", "north", "south"};
static const char *const HEADING_NAMES[HEADINGS] = {"north", "east", "south", "west"};

typedef struct {
    Bytes key, value;
} Property;

typedef struct {
    Bytes name; // Without "minecraft:"; any other namespace stays.
    size_t property_count;
    Property properties[MOST_PROPERTIES];
} BlockState;

// Empty where the state has no such property.
Bytes block_property(const BlockState *state, const char *key);
static inline bool block_is(const BlockState *state, const char *key, const char *value) {
    return text_is(block_property(state, key), value);
}
void block_set(BlockState *state, Bytes key, Bytes value);
// Sets each of "key=value,...".
void block_set_all(BlockState *state, Bytes properties);

// From "name" or "name[key=value,...]".
BlockState block_state_from_text(Bytes text);
// From a palette's entry of any version. Its name is empty if it has none.
BlockState block_state_from_nbt(Nbt entry);
