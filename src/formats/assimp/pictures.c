// The images that materials name: in the file or beside it, and merged where firn keeps several in one texture.
#include <string.h>
#include <strings.h>

#include "base/words.h"
#include "formats/assimp/reader.h"
#include "formats/image/codecs.h"

static const char *last_name(const char *path) {
    const char *name = path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

// A material names one by "*" and its number, or by the file that it once was.
static const struct aiTexture *find_embedded(const struct aiScene *file, const char *name) {
    size_t number = name[0] == '*' ? strtoul(name + 1, nullptr, 10) : SIZE_MAX;
    const struct aiTexture *namesake = nullptr;
    for (size_t i = 0; i < file->mNumTextures; i++) {
        const char *origin = file->mTextures[i]->mFilename.data;
        if (i == number || strcmp(origin, name) == 0) return file->mTextures[i];
        if (!namesake && strcasecmp(last_name(origin), last_name(name)) == 0) namesake = file->mTextures[i];
    }
    return namesake;
}

bool import_want_picture(Import *import, const char *name) {
    if (json_object_get(import->picture_numbers, name)) return true;
    Picture picture = {.name = pool_copy_text(&import->pool, name, import->error),
                       .embedded = find_embedded(import->file, name)};
    char path[PATH_SIZE];
    if (!picture.embedded && assets_find(&import->assets, name, SEARCH_EVERYWHERE, path, &picture.error))
        picture.path = pool_copy_text(&import->pool, path, &picture.error);
    if (!picture.name || !list_push(&import->pictures, import->error, picture)) return false;
    json_object_set_new_nocheck(import->picture_numbers, name, json_integer((json_int_t)import->pictures.count));
    return true;
}

// A height of 0 marks a whole image file, whose size in bytes is then the width.
static bool decode_embedded(const struct aiTexture *texture, Bitmap *bitmap, firn_error *error) {
    if (!texture->pcData) return error_set(error, "it is empty");
    if (texture->mHeight == 0)
        return bitmap_decode((Bytes){(uint8_t *)texture->pcData, texture->mWidth}, bitmap, error);
    if (!bitmap_allocate(bitmap, texture->mWidth, texture->mHeight, error)) return false;
    for (size_t i = 0; i < (size_t)bitmap->width * bitmap->height; i++) {
        struct aiTexel texel = texture->pcData[i];
        memcpy(&bitmap->rgba[4 * i], (uint8_t[]){texel.r, texel.g, texel.b, texel.a}, 4);
    }
    return true;
}

// Afterwards it has texels or an error.
static bool decode(Picture *picture) {
    if (picture->embedded) return decode_embedded(picture->embedded, &picture->bitmap, &picture->error);
    return picture->path && bitmap_read(picture->path, &picture->bitmap, &picture->error);
}

void import_decode_pictures(Import *import) {
    size_t count = import->pictures.count;
    Picture *pictures = import->pictures.at;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++) decode(&pictures[i]);
    for (size_t i = 0; i < count; i++)
        if (!pictures[i].bitmap.rgba)
            warning("%s: the texture %.300s is left out: %s", import->path, pictures[i].name,
                    pictures[i].error.message);
}

Picture *import_find_picture(const Import *import, const char *name) {
    json_int_t number = json_integer_value(json_object_get(import->picture_numbers, name));
    return number > 0 && import->pictures.at[number - 1].bitmap.rgba ? &import->pictures.at[number - 1] : nullptr;
}

bool import_add_texture(Import *import, Picture *picture, firn_texture_id *id) {
    if (!picture->id.id) picture->id = scene_take_texture(import->scene, picture->bitmap, import->error);
    if (!picture->id.id) picture->bitmap.rgba = nullptr;
    *id = picture->id;
    return id->id != 0;
}

static void fill_channel(Bitmap *merged, int channel, ChannelSource source) {
    const Bitmap *from = source.picture ? &source.picture->bitmap : &(Bitmap){1, 1, (uint8_t[]){255, 255, 255, 255}};
#pragma omp parallel for
    for (size_t y = 0; y < merged->height; y++) {
        const uint8_t *row = &from->rgba[4 * (y * from->height / merged->height) * from->width + source.channel];
        for (size_t x = 0; x < merged->width; x++)
            merged->rgba[4 * (y * merged->width + x) + channel] =
                row[4 * (from->width == merged->width ? x : x * from->width / merged->width)];
    }
}

bool import_merge_texture(Import *import, const ChannelSource sources[static 4], firn_texture_id *id) {
    char key[128] = "";
    Bitmap merged = {}, largest = {};
    for (int i = 0; i < 4; i++) {
        const Picture *picture = sources[i].picture;
        text_append(key, sizeof key, "%td.%d ", picture ? picture - import->pictures.at : -1, sources[i].channel);
        if (picture && picture->bitmap.width > largest.width) largest = picture->bitmap;
    }
    id->id = (uint32_t)json_integer_value(json_object_get(import->merged_textures, key));
    if (id->id) return true;
    if (!bitmap_allocate(&merged, largest.width, largest.height, import->error)) return false;
    for (int i = 0; i < 4; i++) fill_channel(&merged, i, sources[i]);
    *id = scene_take_texture(import->scene, merged, import->error);
    json_object_set_new(import->merged_textures, key, json_integer(id->id));
    return id->id != 0;
}

void import_free_pictures(Import *import) {
    for (size_t i = 0; i < import->pictures.count; i++)
        if (!import->pictures.at[i].id.id) free(import->pictures.at[i].bitmap.rgba);
    free(import->pictures.at);
}
