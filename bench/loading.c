// How long glTF files take to load, beside the least that any reader must do: read the files, parse the JSON, decode
// each image, and copy each accessor's buffer view once. Times are the best of several runs, in CPU seconds.
//
//     loading FILE...
//
// The floor leaves out Draco and meshopt, so it is too low for files that use them.
#include <string.h>
#include <time.h>

#include "formats/gltf/reader.h"
#include "formats/image/image.h"

enum { RUNS = 5 };

static size_t number(const json_t *object, const char *key) {
    return (size_t)json_number_value(json_object_get(object, key));
}

static bool read_uri(const char *path, const char *uri, Bytes *bytes, firn_error *error) {
    char folder[PATH_SIZE], joined[PATH_SIZE];
    path_folder(path, folder);
    if (gltf_is_data_uri(uri)) return gltf_decode_data_uri(uri, bytes, error);
    return path_join(folder, uri, joined) && file_read(joined, bytes, error);
}

// Empty where the object has no view in the first buffer.
static Bytes view_of(const json_t *root, const json_t *object, Bytes buffer) {
    const json_t *view = json_array_get(json_object_get(root, "bufferViews"), number(object, "bufferView"));
    size_t offset = number(view, "byteOffset"), size = number(view, "byteLength");
    bool inside = json_object_get(object, "bufferView") && number(view, "buffer") == 0 && offset + size <= buffer.size;
    return inside ? (Bytes){buffer.data + offset, size} : (Bytes){};
}

// What is decoded stays in the pool, as it does in a scene.
static bool decode_images(const char *path, const json_t *root, Bytes buffer, Pool *kept, firn_error *error) {
    const json_t *images = json_object_get(root, "images");
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(images); i++) {
        const json_t *image = json_array_get(images, i);
        const char *uri = json_string_value(json_object_get(image, "uri"));
        Bytes file = {};
        Bitmap bitmap;
        ok = (!uri || read_uri(path, uri, &file, error)) &&
             bitmap_decode(uri ? file : view_of(root, image, buffer), &bitmap, error) &&
             list_push(kept, error, bitmap.rgba);
        bytes_free(&file);
    }
    return ok;
}

static bool copy_views(const json_t *root, Bytes buffer, Pool *kept, firn_error *error) {
    const json_t *accessors = json_object_get(root, "accessors");
    bool *copied, ok = POOL_ALLOCATE(kept, copied, json_array_size(json_object_get(root, "bufferViews")), error);
    for (size_t i = 0; ok && i < json_array_size(accessors); i++) {
        const json_t *accessor = json_array_get(accessors, i);
        Bytes view = view_of(root, accessor, buffer);
        if (view.size == 0 || copied[number(accessor, "bufferView")]) continue;
        copied[number(accessor, "bufferView")] = true;
        ok = list_push(kept, error, memory_copy(view.data, view.size, 1, error));
    }
    return ok;
}

static bool decode_only(const char *path, firn_error *error) {
    Bytes file, json, chunk = {}, beside = {};
    Document document = {};
    Pool kept = {};
    bool ok = file_read(path, &file, error) && gltf_split_container(file, &json, &chunk, error) &&
              document_parse(&document, json, error);
    const char *uri =
        json_string_value(json_object_get(json_array_get(json_object_get(document.root, "buffers"), 0), "uri"));
    ok = ok && (!uri || read_uri(path, uri, &beside, error)) &&
         decode_images(path, document.root, uri ? beside : chunk, &kept, error) &&
         copy_views(document.root, uri ? beside : chunk, &kept, error);
    pool_free(&kept);
    document_free(&document);
    bytes_free(&beside);
    bytes_free(&file);
    return ok;
}

static bool load(const char *path, firn_error *error) {
    firn_scene *scene = firn_scene_load(path, nullptr, error);
    bool ok = scene != nullptr;
    firn_scene_free(scene);
    return ok;
}

static bool time_best(bool job(const char *, firn_error *), const char *path, double *best, firn_error *error) {
    *best = HUGE_VAL;
    for (int run = 0; run < RUNS; run++) {
        clock_t start = clock();
        if (!job(path, error)) return false;
        *best = fmin(*best, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return true;
}

int main(int count, char **paths) {
    printf("%-36s %10s %10s %6s\n", "file", "decode ms", "load ms", "ratio");
    for (int i = 1; i < count; i++) {
        firn_error error = {};
        double decoding, loading;
        if (!time_best(decode_only, paths[i], &decoding, &error) || !time_best(load, paths[i], &loading, &error)) {
            fprintf(stderr, "%s: %s\n", paths[i], error.message);
            return 1;
        }
        printf("%-36s %10.1f %10.1f %6.2f\n", path_name(paths[i]), 1e3 * decoding, 1e3 * loading, loading / decoding);
    }
    return 0;
}
