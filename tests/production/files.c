#include "production/files.h"

#include <string.h>
#include <unistd.h>

#include "base/words.h"
#include "formats/image/image.h"
#include "support/gltf_builder.h"

void write_square(const char *name) {
    Model model = model_quad();
    model_save(&model, name);
}

void write_text(const char *name, const char *text) { scratch_file(name, text, strlen(text)); }

bool is_there(const char *name) {
    char folder[PATH_SIZE], path[PATH_SIZE];
    path_folder(scratch_path("any"), folder);
    return path_join(folder, name, path) && path_kind(path) != PATH_ABSENT;
}

void wait_for_file(const char *name) {
    for (int waits = 0; !is_there(name); waits++) {
        if (waits == 6000) fail_msg("%s did not appear", name);
        usleep(10'000);
    }
}

void assert_same_files(const char *one, const char *other) {
    Bytes a, b;
    firn_error error;
    assert_ok(file_read(scratch_path(one), &a, &error), error);
    assert_ok(file_read(scratch_path(other), &b, &error), error);
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
    bytes_free(&a);
    bytes_free(&b);
}

const char *names_in(const char *folder) {
    static char names[PATH_SIZE];
    Listing listing;
    firn_error error;
    assert_ok(folder_list(scratch_path(folder), &listing, &error), error);
    names[0] = 0;
    for (size_t i = 0; i < listing.count; i++) text_append(names, sizeof names, "%s ", listing.names[i]);
    listing_free(&listing);
    return names;
}

int largest_difference(const char *one, const char *other) {
    Bitmap a, b;
    firn_error error;
    assert_ok(bitmap_read(scratch_path(one), &a, &error), error);
    assert_ok(bitmap_read(scratch_path(other), &b, &error), error);
    assert_true(a.width == b.width && a.height == b.height);
    int largest = 0;
    for (size_t i = 0; i < (size_t)4 * a.width * a.height; i++)
        if (abs(a.rgba[i] - b.rgba[i]) > largest) largest = abs(a.rgba[i] - b.rgba[i]);
    free(a.rgba);
    free(b.rgba);
    return largest;
}
