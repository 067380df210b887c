// The input is every JSON file of a resource pack at once, since their keys do not overlap.
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/image/image.h"
#include "targets.h"

// A Sponge schematic of two blocks. The input is the first one's blockstate and the second one's model.
static const char SCHEMATIC[] = "\12\0\0"
                                "\2\0\5Width\0\2\2\0\6Height\0\1\2\0\6Length\0\1"
                                "\12\0\7Palette"
                                "\3\0\34test:any[facing=east,age=12]\0\0\0\0"
                                "\3\0\7test:it\0\0\0\1\0"
                                "\7\0\11BlockData\0\0\0\2\0\1\0";
static const char BLOCKSTATE[] = "{\"variants\": {\"\": {\"model\": \"test:block/it\", \"y\": 90, \"uvlock\": true}}}";

static bool lay_out(void) {
    static const char *const FOLDERS[] = {"assets",
                                          "assets/test",
                                          "assets/test/blockstates",
                                          "assets/test/models",
                                          "assets/test/models/block",
                                          "assets/test/textures",
                                          "assets/test/textures/block"};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) mkdir(FOLDERS[i], 0700);
    uint8_t texels[4 * 4 * 8];
    for (size_t i = 0; i < sizeof texels; i++) texels[i] = (uint8_t)(37 * i);
    firn_error error;
    Output png;
    return output_open(&png, "assets/test/textures/block/uv.png", &error) &&
           output_close(&png, png_write(png.stream, &(Bitmap){4, 8, texels}, true, &error), &error) &&
           firn_output_write("blocks.schem", SCHEMATIC, sizeof SCHEMATIC - 1, &error) &&
           firn_output_write("assets/test/blockstates/it.json", BLOCKSTATE, sizeof BLOCKSTATE - 1, &error) &&
           symlink("../../../pack.mcmeta", "assets/test/blockstates/any.json") == 0 &&
           symlink("../../../../pack.mcmeta", "assets/test/models/block/it.json") == 0 &&
           symlink("../../../../pack.mcmeta", "assets/test/textures/block/uv.png.mcmeta") == 0;
}

void use_pack(const char *path) {
    static char folder[PATH_SIZE];
    if (!*folder) {
        path_folder(path, folder);
        if (chdir(folder) != 0 || !lay_out()) abort();
    }
    firn_scene *scene =
        firn_scene_load("blocks.schem", &(firn_load_options){.packs = {folder}, .pack_count = 1}, &(firn_error){});
    if (scene) render_small(scene);
    firn_scene_free(scene);
}
