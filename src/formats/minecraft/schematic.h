// The formats that hold a piece of a world in one NBT tree. Each puts its blocks on the palette's canvas.
#pragma once

#include "formats/minecraft/palette.h"

enum { MOST_SCHEMATIC_SIDE = UINT16_MAX };

[[nodiscard]] bool sponge_put(Nbt schematic, Palette *palette, firn_error *error);
[[nodiscard]] bool mcedit_put(Nbt schematic, Palette *palette, firn_error *error);
[[nodiscard]] bool litematic_put(Nbt root, Palette *palette, firn_error *error);
[[nodiscard]] bool structure_put(Nbt root, Palette *palette, firn_error *error);

// From Width, Height and Length, which Sponge's format took over from MCEdit's.
[[nodiscard]] bool schematic_size(Nbt schematic, Cell *size, firn_error *error);
// Whether a DataVersion is from before 1.13 gave blocks their modern names.
bool has_old_names(Nbt data_version);

// The ImportReader of a file's Bytes, compressed or not. Its tags tell which format it is.
[[nodiscard]] bool schematic_read(Import *import, const void *bytes, firn_error *error);
