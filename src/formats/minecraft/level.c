#include "formats/minecraft/level.h"

#include "formats/minecraft/nbt.h"
#include "scene/space.h"

enum { MOST_LEVEL_BYTES = 64 << 20 };
enum { NETHER_ROOF = 80 }; // The ceiling hangs down to about here.
static const double EYE_HEIGHT = 1.62;

static double real_of(Nbt value) {
    Cursor cursor = cursor_over(value.payload);
    if (value.type == NBT_FLOAT) return (double)__builtin_bit_cast(float, (uint32_t)cursor_big(&cursor, 4));
    return value.type == NBT_DOUBLE ? __builtin_bit_cast(double, cursor_big(&cursor, 8)) : 0;
}

// The number of elements that were read.
static size_t read_reals(Nbt list, double *values, size_t most) {
    size_t count = 0;
    for (NbtWalk element = nbt_elements(list); count < most && nbt_next(&element);)
        values[count++] = real_of(element.value);
    return count;
}

// The game's yaw runs from south toward west, and its pitch downward.
static Viewpoint viewpoint_at(dvec3 feet, double yaw, double pitch) {
    Viewpoint viewpoint = {};
    if (!(dvec3_length(feet) < 2 * FIRN_VOXEL_LIMIT) || !isfinite(yaw + pitch)) return viewpoint;
    dvec3_store(viewpoint.eye, feet + (dvec3){0, EYE_HEIGHT, 0});
    dvec3_store(viewpoint.ahead, compass_direction(to_radians(-yaw), to_radians(-fmin(fmax(pitch, -89.9), 89.9))));
    return viewpoint;
}

// Before 1.16 a dimension was a number.
static bool is_in(Nbt place, const Dimension *dimension) {
    char name[DIMENSION_SIZE];
    int64_t number = nbt_integer(place, 0);
    snprintf(name, sizeof name, "%s", number == 0 ? "overworld" : number < 0 ? "nether" : "end");
    if (place.type == NBT_STRING) snprintf(name, sizeof name, "%.*s", TEXT_ARGUMENTS(nbt_contents(place, NBT_STRING)));
    return strcmp(dimension_short_name(name), dimension->name) == 0;
}

static Viewpoint player_of(Nbt player, const Dimension *dimension) {
    double feet[3], angles[2] = {};
    read_reals(nbt_field(player, "Rotation"), angles, 2);
    if (read_reals(nbt_field(player, "Pos"), feet, 3) < 3 || !is_in(nbt_field(player, "Dimension"), dimension))
        return (Viewpoint){};
    return viewpoint_at(dvec3_load(feet), angles[0], angles[1]);
}

static Viewpoint spawn_of(Nbt data, const Dimension *dimension) {
    Nbt cell[3] = {}, yaw = {}, spawn = {}, packed = {}, place = {};
    nbt_pick(data, NBT_FIELD("SpawnX", &cell[0]), NBT_FIELD("SpawnY", &cell[1]), NBT_FIELD("SpawnZ", &cell[2]),
             NBT_FIELD("SpawnAngle", &yaw), NBT_FIELD("spawn", &spawn));
    nbt_pick(spawn, NBT_FIELD("pos", &packed), NBT_FIELD("yaw", &yaw), NBT_FIELD("dimension", &place));
    if ((cell[0].type == NBT_ABSENT && packed.type != NBT_INTS) || !is_in(place, dimension)) return (Viewpoint){};
    Cursor cursor = cursor_over(nbt_contents(packed, NBT_INTS));
    dvec3 feet = {0.5, 0, 0.5};
    for (int i = 0; i < 3; i++) feet[i] += (double)nbt_integer(cell[i], (int32_t)cursor_big(&cursor, 4));
    return viewpoint_at(feet, real_of(yaw), 0);
}

typedef struct {
    StoredFile file;
    Buffer scratch;
    Decompressor decompressor;
    Nbt root; // Absent where the file cannot be read.
} Tree;

static void tree_open(Tree *tree, Store *store, const Dimension *dimension, const char *name) {
    char path[2 * PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", dimension->world, name);
    firn_error ignored;
    Bytes packed, plain;
    *tree = (Tree){};
    if (!(stored_file_open(store, path, &tree->file, &ignored) &&
          stored_file_read(&tree->file, 0, MOST_LEVEL_BYTES, &tree->scratch, &packed, &ignored) &&
          decompress(&tree->decompressor, COMPRESSION_GZIP, packed, MOST_LEVEL_BYTES, &plain, &ignored) &&
          nbt_parse(plain, &tree->root, &ignored)))
        tree->root = (Nbt){};
}

static void tree_close(Tree *tree) {
    stored_file_close(&tree->file);
    free(tree->scratch.at);
    decompressor_free(&tree->decompressor);
}

// From 26.1 the player has a file of their own.
static Viewpoint named_player(Store *store, const Dimension *dimension, Bytes id) {
    enum { ID_BYTES = 16 };
    if (id.size != ID_BYTES) return (Viewpoint){};
    char name[64] = "players/data/", *end = name + strlen(name);
    for (int i = 0; i < ID_BYTES; i++)
        end += sprintf(end, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", id.data[i]);
    memcpy(end, ".dat", sizeof ".dat");
    Tree tree;
    tree_open(&tree, store, dimension, name);
    Viewpoint viewpoint = player_of(tree.root, dimension);
    tree_close(&tree);
    return viewpoint;
}

VoxelSite level_site(Store *store, const Dimension *dimension, const firn_load_options *options) {
    VoxelSite site = {.roof = strcmp(dimension->name, "nether") == 0 && !options->cropped ? NETHER_ROOF : 0};
    Tree level;
    tree_open(&level, store, dimension, "level.dat");
    Nbt data = nbt_field(level.root, "Data"), player = nbt_field(data, "Player");
    site.viewpoints[SITE_SPAWN] = spawn_of(data, dimension);
    site.viewpoints[SITE_PLAYER] =
        player.type == NBT_COMPOUND
            ? player_of(player, dimension)
            : named_player(store, dimension, nbt_contents(nbt_field(data, "singleplayer_uuid"), NBT_INTS));
    tree_close(&level);
    return site;
}
