#include "vulkan/rhi/gpu_glsl.h"

#include <shaderc/shaderc.h>
#include <string.h>
#include <xxhash.h>

#include "base/error.h"
#include "base/file.h"
#include "base/system.h"

// clang-format off
#define FUNCTIONS(X) \
    X(compiler_initialize) X(compiler_release) X(compile_into_spv) \
    X(compile_options_initialize) X(compile_options_release) X(compile_options_add_macro_definition) \
    X(compile_options_set_target_env) \
    X(compile_options_set_warnings_as_errors) X(compile_options_set_include_callbacks) \
    X(result_get_compilation_status) X(result_get_error_message) X(result_get_bytes) X(result_get_length) \
    X(result_release)
// clang-format on

typedef struct {
#define DECLARE(name) typeof(shaderc_##name) *name;
    FUNCTIONS(DECLARE)
} Shaderc;

static bool load_shaderc(Shaderc *shaderc, firn_error *error) {
    void *library = library_open("libshaderc.so.1", error);
    if (!library) return false;
#define LOAD(name)                                                                                                     \
    shaderc->name = library_symbol(library, "shaderc_" #name);                                                         \
    if (!shaderc->name) return error_set(error, "libshaderc lacks shaderc_%s", #name);
    FUNCTIONS(LOAD)
    return true;
}

static uint64_t read_and_hash(const char *path, Bytes *text, firn_error *error) {
    *text = (Bytes){};
    return file_read(path, text, error) ? XXH3_64bits(text->data, text->size) | 1 : 0;
}

// Reads a file, and lists it among the inputs whether it is there or not.
static bool read_input(GlslResult *result, const char *path, Bytes *text, firn_error *error) {
    uint64_t hash = read_and_hash(path, text, error);
    for (size_t i = 0; i < result->inputs.count; i++)
        if (strcmp(result->inputs.at[i].path, path) == 0) return hash != 0;
    char *copy = list_reserve(&result->inputs, 1, error) ? memory_copy(path, strlen(path) + 1, 1, error) : nullptr;
    if (copy) result->inputs.at[result->inputs.count++] = (GlslInput){copy, hash};
    return hash != 0;
}

typedef struct {
    const char *folder;
    GlslResult *result;
} Includer;

typedef struct {
    shaderc_include_result found;
    char path[PATH_SIZE];
    Bytes text;
} Included;

// A file is looked for beside the one that includes it, and then in the folder.
static shaderc_include_result *include(void *user, const char *name, int, const char *parent, size_t depth) {
    enum { DEEPEST = 64 };
    static const char ABSENT[] = "it cannot be read, or includes itself";
    static shaderc_include_result failure = {"", 0, ABSENT, sizeof ABSENT - 1, nullptr};
    const Includer *includer = user;
    char beside[PATH_SIZE];
    path_folder(parent, beside);
    const char *folders[] = {beside, includer->folder};
    Included *file;
    firn_error ignored;
    if (depth > DEEPEST || !ALLOCATE(file, 1, &ignored)) return &failure;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!path_join(folders[i], name, file->path) ||
            !read_input(includer->result, file->path, &file->text, &ignored))
            continue;
        file->found = (shaderc_include_result){file->path, strlen(file->path), (const char *)file->text.data,
                                               file->text.size, file};
        return &file->found;
    }
    free(file);
    return &failure;
}

static void release_included(void *, shaderc_include_result *found) {
    Included *file = found->user_data;
    if (file) bytes_free(&file->text);
    free(file);
}

// A shader of any other extension names its stage in a pragma.
static shaderc_shader_kind shader_kind(const char *path) {
    static const struct {
        const char *extension;
        shaderc_shader_kind kind;
    } KINDS[] = {{".comp", shaderc_compute_shader},     {".vert", shaderc_vertex_shader},
                 {".frag", shaderc_fragment_shader},    {".rmiss", shaderc_miss_shader},
                 {".rchit", shaderc_closesthit_shader}, {".rahit", shaderc_anyhit_shader},
                 {".rint", shaderc_intersection_shader}};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (path_has_extension(path, KINDS[i].extension)) return KINDS[i].kind;
    return shaderc_glsl_infer_from_source;
}

// As in cmake/Shaders.cmake, so that an unchanged file gives the embedded words.
static shaderc_compile_options_t options_for(const Shaderc *shaderc, const char *defines, Includer *includer) {
    shaderc_compile_options_t options = shaderc->compile_options_initialize();
    shaderc->compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    shaderc->compile_options_set_warnings_as_errors(options);
    shaderc->compile_options_set_include_callbacks(options, include, release_included, includer);
    while (*defines) {
        size_t whole = strcspn(defines, ";"), name = strcspn(defines, ";="), value = name + (name < whole);
        shaderc->compile_options_add_macro_definition(options, defines, name, defines + value, whole - value);
        defines += whole + (defines[whole] == ';');
    }
    return options;
}

static void compile_text(const Shaderc *shaderc, const Spirv *shader, const char *path, Bytes text, Includer includer) {
    GlslResult *result = includer.result;
    shaderc_compiler_t compiler = shaderc->compiler_initialize();
    shaderc_compile_options_t options = options_for(shaderc, shader->defines, &includer);
    shaderc_compilation_result_t made = shaderc->compile_into_spv(compiler, (const char *)text.data, text.size,
                                                                  shader_kind(path), path, "main", options);
    if (made && shaderc->result_get_compilation_status(made) == shaderc_compilation_status_success) {
        result->size = shaderc->result_get_length(made);
        result->words = memory_copy(shaderc->result_get_bytes(made), result->size, 1, &result->failure);
    } else {
        // The errors after the first mostly follow from it.
        const char *messages = made ? shaderc->result_get_error_message(made) : "the shader compiler failed";
        error_set(&result->failure, "%.*s", (int)strcspn(messages, "\n"), messages);
    }
    shaderc->result_release(made);
    shaderc->compile_options_release(options);
    shaderc->compiler_release(compiler);
}

void glsl_compile(const Spirv *shader, const char *folder, GlslResult *result) {
    glsl_result_free(result);
    Shaderc shaderc;
    char path[PATH_SIZE];
    Bytes text = {};
    if (!path_join(folder, shader->source, path)) {
        error_set(&result->failure, "the path of the shaders is too long");
    } else if (!read_input(result, path, &text, &result->failure)) {
        error_prefix(&result->failure, "%s", path);
    } else if (load_shaderc(&shaderc, &result->failure)) {
        compile_text(&shaderc, shader, path, text, (Includer){folder, result});
    }
    bytes_free(&text);
}

bool glsl_is_stale(const GlslResult *result) {
    bool stale = result->inputs.count == 0;
    for (size_t i = 0; !stale && i < result->inputs.count; i++) {
        Bytes text;
        stale = read_and_hash(result->inputs.at[i].path, &text, &(firn_error){}) != result->inputs.at[i].hash;
        bytes_free(&text);
    }
    return stale;
}

void glsl_result_free(GlslResult *result) {
    for (size_t i = 0; i < result->inputs.count; i++) free(result->inputs.at[i].path);
    free(result->inputs.at);
    free(result->words);
    *result = (GlslResult){};
}
