// TGA, BMP, TIFF, GIF and PCX through SDL_image. It brings many libraries with it, so it is loaded on first use.
#include <SDL2/SDL_image.h>
#include <limits.h>

#include "base/error.h"
#include "base/system.h"
#include "formats/image/codecs.h"

#define FUNCTIONS(X)                                                                                                   \
    X(IMG_LoadTyped_RW) X(SDL_RWFromConstMem) X(SDL_ConvertSurfaceFormat) X(SDL_FreeSurface) X(SDL_GetError)

typedef struct {
    FUNCTIONS(LIBRARY_POINTER)
} Sdl;

static bool load_sdl(Sdl *sdl, firn_error *error) {
#define FIND(name) &&LIBRARY_FIND(library, sdl, name, error)
    void *library = library_open("libSDL2_image-2.0.so.0", error);
    return library FUNCTIONS(FIND);
}

static bool decode(Bytes bytes, const char *type, Bitmap *bitmap, firn_error *error) {
    Sdl sdl;
    if (!load_sdl(&sdl, error)) return false;
    SDL_Surface *stored = sdl.IMG_LoadTyped_RW(sdl.SDL_RWFromConstMem(bytes.data, (int)bytes.size), true, type);
    SDL_Surface *rgba = stored ? sdl.SDL_ConvertSurfaceFormat(stored, SDL_PIXELFORMAT_RGBA32, 0) : nullptr;
    bool ok = rgba ? bitmap_allocate(bitmap, rgba->w, rgba->h, error) : error_set(error, "%s", sdl.SDL_GetError());
    size_t row = 4 * (size_t)bitmap->width;
    for (size_t y = 0; ok && y < bitmap->height; y++)
        memcpy(&bitmap->rgba[y * row], (uint8_t *)rgba->pixels + y * rgba->pitch, row);
    sdl.SDL_FreeSurface(stored);
    sdl.SDL_FreeSurface(rgba);
    return ok;
}

bool decode_with_sdl(Bytes bytes, const char *type, Bitmap *bitmap, firn_error *error) {
    bool ok = bytes.size <= INT_MAX || error_set(error, "the file is larger than 2 GiB");
#pragma omp critical(sdl_image) // It sets up its codecs without a lock.
    ok = ok && decode(bytes, type, bitmap, error);
    return ok || error_prefix(error, "%s", type);
}
