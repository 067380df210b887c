#include "support/test.h"

#include <ftw.h>
#include <locale.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch_folder[PATH_SIZE];
static List(char *) kept_paths;
static char warnings[1 << 16];

void check_near(double value, double expected, double tolerance, const char *file, int line) {
    if (fabs(value - expected) <= tolerance) return;
    print_error("%.9g is not within %.3g of %.9g\n", value, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part)) return;
    print_error("\"%s\" is not in \"%s\"\n", part, text);
    _fail(file, line);
}

static char *kept_path(const char *folder, const char *name) {
    firn_error error;
    char *path;
    assert_true(asprintf(&path, "%s/%s", folder, name) > 0);
    assert_ok(list_push(&kept_paths, &error, path), error);
    return path;
}

// The files that tests write are the fuzzer's seeds: fuzz/seed collects them in FIRN_SEEDS.
static void keep_as_seed(const char *path) {
    static unsigned serial;
    const char *seeds = getenv("FIRN_SEEDS");
    if (!seeds || path_kind(path) != PATH_FILE) return;
    char kept[PATH_SIZE];
    snprintf(kept, sizeof kept, "%s/%ld-%u-%s", seeds, (long)getpid(), serial++, path_name(path));
    rename(path, kept);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    keep_as_seed(path);
    remove(path);
    return 0;
}

static void remove_scratch(void) { nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *scratch_path(const char *name) {
    if (!scratch_folder[0]) {
        const char *temporary = getenv("TMPDIR");
        assert_true(path_join(temporary ? temporary : "/tmp", "firn-test-XXXXXX", scratch_folder));
        assert_non_null(mkdtemp(scratch_folder));
        atexit(remove_scratch);
    }
    char *path = kept_path(scratch_folder, name);
    for (char *slash = strchr(path + strlen(scratch_folder), '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
    return path;
}

const char *scratch_file(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    keep_as_seed(path);
    remove(path); // Some file systems wait for the disk when a file is overwritten.
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    if (size > 0) assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *corpus_path(const char *name) {
    const char *corpus = getenv("FIRN_CORPUS");
    if (corpus && corpus[0]) return kept_path(corpus, name);
    print_message("FIRN_CORPUS is not set, and this test needs %s from it\n", name);
    skip();
    return nullptr;
}

static void keep_warning(const char *message, void *) {
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

const char *capture_warnings(void) {
    warnings[0] = 0;
    firn_set_warning_handler(keep_warning, nullptr);
    return warnings;
}

void use_decimal_comma(void) {
    if (setlocale(LC_ALL, "de_DE.UTF-8")) return;
    print_message("this test needs the locale de_DE.UTF-8\n");
    skip();
}

uint64_t random_bits(uint64_t *seed) {
    uint64_t z = *seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

float random_float(uint64_t *seed) { return (float)(random_bits(seed) >> 40) * 0x1p-24f; }
