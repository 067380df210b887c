#include "savers.h"

static void *save(void *argument) {
    struct Saver *saver = argument;
    saver->saved = firn_image_save(saver->image, saver->path.text, &saver->error);
    return nullptr;
}

static void count(Savers *savers, firn_stats latest) {
    const firn_stats *before = &savers->totals;
    latest.rays += before->rays;
    latest.seconds.build += before->seconds.build;
    latest.seconds.compile += before->seconds.compile;
    latest.seconds.render += before->seconds.render;
    latest.seconds.denoise += before->seconds.denoise;
    latest.seconds.write += before->seconds.write;
    if (before->device_bytes > latest.device_bytes) latest.device_bytes = before->device_bytes;
    savers->totals = latest;
    savers->pictures++;
}

static bool join(Savers *savers, struct Saver *saver, firn_error *error) {
    if (!saver->image) return true;
    pthread_join(saver->thread, nullptr);
    if (saver->saved) count(savers, firn_image_stats(saver->image));
    firn_image_free(saver->image);
    saver->image = nullptr;
    if (!saver->saved) *error = saver->error;
    return saver->saved;
}

bool savers_add(Savers *savers, firn_image *image, const Path *path, firn_error *error) {
    struct Saver *saver = &savers->at[savers->turn++ % SAVERS];
    if (join(savers, saver, error)) {
        *saver = (struct Saver){.image = image, .path = *path};
        if (pthread_create(&saver->thread, nullptr, save, saver) == 0) return true;
        saver->image = nullptr;
        firn_error_set(error, "cannot start a thread");
    }
    firn_image_free(image);
    return false;
}

bool savers_finish(Savers *savers, bool ok, firn_error *error) {
    for (size_t i = 0; i < SAVERS; i++)
        ok &= join(savers, &savers->at[(savers->turn + i) % SAVERS], ok ? error : &(firn_error){});
    return ok;
}
