#include "formats/minecraft/schematic.h"

#include "base/error.h"
#include "formats/minecraft/chunk.h"
#include "formats/minecraft/decompress.h"

enum { MOST_SCHEMATIC_BYTES = 1 << 30, FIRST_MODERN_VERSION = 1451 };
enum { GZIP_FIRST_BYTE = 0x1f, ZLIB_FIRST_BYTE = 0x78 };

bool schematic_size(Nbt schematic, Cell *size, firn_error *error) {
    Nbt sides[3] = {};
    nbt_pick(schematic, NBT_FIELD("Width", &sides[0]), NBT_FIELD("Height", &sides[1]), NBT_FIELD("Length", &sides[2]));
    for (int axis = 0; axis < 3; axis++) {
        int64_t side = nbt_integer(sides[axis], -1);
        if (sides[axis].type == NBT_SHORT) side = (uint16_t)side;
        if (side < 0 || side > MOST_SCHEMATIC_SIDE)
            return error_set(error, "its Width, Height and Length must be from 0 to %d", MOST_SCHEMATIC_SIDE);
        (*size)[axis] = side;
    }
    return true;
}

bool has_old_names(Nbt data_version) { return nbt_integer(data_version, FIRST_MODERN_VERSION) < FIRST_MODERN_VERSION; }

static bool put_tree(Nbt root, Palette *palette, firn_error *error) {
    Nbt inner = {}, regions = {}, listed = {}, blocks = {}, width = {};
    nbt_pick(root, NBT_FIELD("Schematic", &inner), NBT_FIELD("Regions", &regions), NBT_FIELD("blocks", &listed),
             NBT_FIELD("Blocks", &blocks), NBT_FIELD("Width", &width));
    if (inner.type == NBT_COMPOUND) return put_tree(inner, palette, error);
    if (regions.type == NBT_COMPOUND) return litematic_put(root, palette, error);
    if (listed.type == NBT_LIST) return structure_put(root, palette, error);
    if (width.type != NBT_ABSENT) return (blocks.type == NBT_BYTES ? mcedit_put : sponge_put)(root, palette, error);
    Chunk chunk;
    if (chunk_from_nbt(root, &chunk)) return chunk_put(&chunk, palette, error);
    return error_set(error, "this NBT file holds no blocks: it is no schematic, structure or chunk");
}

bool schematic_read(Import *import, const void *bytes, firn_error *error) {
    Bytes file = *(const Bytes *)bytes, plain;
    uint8_t first = file.size > 0 ? file.data[0] : 0;
    Compression compression = first == GZIP_FIRST_BYTE   ? COMPRESSION_GZIP
                              : first == ZLIB_FIRST_BYTE ? COMPRESSION_ZLIB
                                                         : COMPRESSION_NONE;
    Decompressor decompressor = {};
    Palette *palette = nullptr;
    Nbt root;
    bool ok = decompress(&decompressor, compression, file, MOST_SCHEMATIC_BYTES, &plain, error) &&
              nbt_parse(plain, &root, error) && ALLOCATE(palette, 1, error);
    if (ok) {
        palette->import = import;
        palette->canvas = import->canvas;
        ok = put_tree(root, palette, error);
    }
    free(palette);
    decompressor_free(&decompressor);
    return ok;
}
