#include <malloc.h>
#include <pthread.h>
#include <sanitizer/allocator_interface.h>

#include "production/files.h"
#include "production/suites.h"
#include "support/gltf_builder.h"
#include "support/image_builder.h"
#include "worlds/writer.h"

static size_t heap_bytes(void) {
#if __has_feature(address_sanitizer)
    return __sanitizer_get_current_allocated_bytes();
#else
    return mallinfo2().uordblks + mallinfo2().hblkhd;
#endif
}

static size_t open_files(void) {
    Listing files;
    firn_error error;
    assert_ok(folder_list("/proc/self/fd", &files, &error), error);
    size_t count = files.count;
    listing_free(&files);
    return count;
}

static const char *textured_square(void) {
    SmallFile png = spell_red_png(200);
    scratch_file("cycles/red.png", png.data, png.size);
    Model model = model_quad();
    model_add_texture(&model, "{'uri':'red.png'}");
    return model_save(&model, "cycles/square.glb");
}

static void cycle(const char *path, const firn_settings *settings) {
    firn_error error = {};
    firn_scene *scene = firn_scene_load(path, nullptr, &error);
    firn_image *image = firn_render(rigs_device(), scene, settings, &error);
    assert_ok(image, error);
    firn_image_free(image);
    firn_scene_free(scene);
}

// AddressSanitizer counts the heap exactly, so there a byte or two a cycle is all the slack. glibc's count includes
// what its threads keep for reuse.
TEST(a_thousand_cycles_hold_no_more_than_the_first_few) {
    enum { CYCLES = 1000, WARMING = 20, SLACK = __has_feature(address_sanitizer) ? 2 * CYCLES : 256 * CYCLES };
    if (__has_feature(address_sanitizer)) rigs_only("cpu");
    const char *paths[] = {textured_square(), blob_save(chunk_with("glowstone", 0, "full"), "cycles/glow.chunk")};
    firn_settings settings = rigs_settings("--spp 1 --bounces 0 --env 1,1,1");
    const GpuContext *context = rigs_context();
    for (int i = 0; i < WARMING; i++) cycle(paths[i % 2], &settings);
    size_t heap = heap_bytes(), files = open_files();
    uint64_t device_bytes = context ? context->memory.used : 0;
    for (int i = 0; i < CYCLES; i++) cycle(paths[i % 8 == 0], &settings);
    assert_uint_in_range(heap_bytes(), 0, heap + SLACK);
    assert_int_equal(open_files(), files);
    assert_int_equal(context ? context->memory.used : 0, device_bytes);
}

enum { RENDERS = 6 };

typedef struct {
    firn_device *device;
    const firn_scene *scene;
    firn_settings settings;
    firn_image *images[RENDERS];
    firn_error error;
} Renderer;

static void *render_repeatedly(void *argument) {
    Renderer *renderer = argument;
    for (int i = 0; i < RENDERS; i++)
        renderer->images[i] = firn_render(renderer->device, renderer->scene, &renderer->settings, &renderer->error);
    return nullptr;
}

// The CPU serves both at once. A Vulkan device serves one, so the other thread takes the CPU.
TEST(two_renders_in_two_threads_give_what_each_gives_alone) {
    firn_error error;
    firn_device *cpu =
        rigs_context() ? firn_device_open(&(firn_device_options){.type = FIRN_DEVICE_CPU}, &error) : nullptr;
    firn_scene *scene = still_life();
    Renderer renderers[2] = {
        {rigs_device(), scene, rigs_settings("--size 40x36 --spp 4 --eye 0,1.5,4"), .error = {}},
        {cpu ? cpu : rigs_device(), scene, rigs_settings("--size 24x48 --spp 8 --seed 3 --orbit 90,40"), .error = {}}};
    renderers[0].settings.env = "none";
    renderers[1].settings.env = "1,0,0";
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], nullptr, render_repeatedly, &renderers[i]), 0);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], nullptr);
    for (Renderer *renderer = renderers; renderer < renderers + 2; renderer++) {
        const firn_image *alone = rigs_render_on(renderer->device, scene, renderer->settings);
        for (int i = 0; i < RENDERS; i++)
            assert_true(same_bits(rigs_keep(renderer->images[i], &renderer->error), alone));
    }
    firn_device_close(cpu);
}

SUITE(ENDURANCE, RIG_TEST(a_thousand_cycles_hold_no_more_than_the_first_few),
      RIG_TEST(two_renders_in_two_threads_give_what_each_gives_alone));
