#include "render/session.h"

#include <string.h>

#include "base/error.h"
#include "base/system.h"
#include "render/image.h"
#include "render/settings.h"

// Below this, a batch would spend its time on being launched.
static const double SHORTEST_BATCH_SECONDS = 0.008;
// On a slow device a round takes long, and is shown this often on its way.
static const double LONGEST_FRAME_SECONDS = 0.25;

static void free_texts(firn_settings *settings) {
    free((char *)settings->camera);
    free((char *)settings->env);
}

static bool copy_text(const char *text, const char **copy, firn_error *error) {
    *copy = text ? memory_copy(text, strlen(text) + 1, 1, error) : nullptr;
    return !text || *copy;
}

// The caller frees the copy's texts, also after a failure.
static bool copy_settings(const firn_settings *given, firn_settings *copy, firn_error *error) {
    firn_settings source = given ? *given : firn_settings_default();
    *copy = source;
    copy->camera = copy->env = nullptr;
    copy->load = (firn_load_options){};
    copy->progress = nullptr;
    return copy_text(source.camera, &copy->camera, error) && copy_text(source.env, &copy->env, error);
}

firn_session *firn_session_begin(firn_device *device, const firn_scene *scene, const firn_settings *settings,
                                 firn_error *error) {
    firn_session *session;
    if (!ALLOCATE(session, 1, error)) return nullptr;
    if (copy_settings(settings, &session->settings, error) &&
        shot_begin(&session->shot, device, scene, &session->settings, error))
        return session;
    firn_session_end(session);
    return nullptr;
}

void firn_session_end(firn_session *session) {
    if (!session) return;
    shot_end(&session->shot);
    schedule_free(&session->schedule);
    free_texts(&session->settings);
    free(session);
}

static bool follow(firn_session *session, const firn_settings *settings, SettingsChange change, firn_error *error) {
    bool relit, ok = shot_update(&session->shot, settings, change.camera || change.size, &relit, error);
    if (!ok && session->shot.stage) return false;
    if (session->stage_number != session->shot.stages || !ok) session->screens = (Screens){};
    session->stage_number = session->shot.stages;
    session->moved_only &= !relit && !change.size && !change.others;
    session->started = false;
    screens_outdate(&session->screens);
    return ok;
}

bool session_catch_up(firn_session *session, firn_error *error) {
    if (!session) return error_missing(error, "session");
    return !shot_is_stale(&session->shot) ||
           follow(session, &session->settings, (SettingsChange){.camera = !session->shot.stage}, error);
}

bool firn_session_change(firn_session *session, const firn_settings *settings, firn_error *error) {
    if (!session) return error_missing(error, "session");
    firn_settings copy;
    bool ok = copy_settings(settings, &copy, error);
    SettingsChange change = settings_compare(&session->settings, &copy);
    change.camera |= !session->shot.stage;
    ok = ok && follow(session, &copy, change, error);
    free_texts(ok ? &session->settings : &copy);
    if (ok) session->settings = copy;
    return ok;
}

// Real-time frames build on those from earlier cameras, so a move alone leaves their film as it is.
static bool start(firn_session *session, firn_error *error) {
    if (!session_catch_up(session, error)) return false;
    if (session->started) return true;
    Stage *stage = session->shot.stage;
    Goal goal = goal_from(&session->settings);
    bool continued = session->moved_only && session->settings.mode == FIRN_MODE_REALTIME;
    session->pass_rounds = continued ? session->pass_rounds + schedule_samples(&session->schedule) : 0;
    session->started = (continued || stage->calls->restart(stage, goal.most_samples, error)) &&
                       schedule_begin(&session->schedule, stage, session->shot.packed->world.camera.size, goal,
                                      &session->settings, error);
    session->schedule.continues = continued;
    return session->started;
}

static bool present(firn_session *session, firn_error *error) {
    firn_frame frame = {
        .width = session->shot.view.width,
        .height = session->shot.view.height,
        .spp = schedule_samples(&session->schedule),
        .number = ++session->frames,
        .current = true,
        .finished = session->schedule.finished,
    };
    session->presented_seconds = system_seconds();
    firn_settings shown = shot_display_settings(&session->shot, &session->settings);
    return screens_present(&session->screens, session->shot.stage, &shown, frame, error);
}

bool firn_session_advance(firn_session *session, double seconds, firn_error *error) {
    double begun = system_seconds();
    if (!start(session, error)) return false;
    Schedule *schedule = &session->schedule;
    if (schedule->finished) return true;

    // Batches are sized to the whole time, so one that ends past the half is the last.
    session->shot.stage->batch_seconds = fmax(seconds, SHORTEST_BATCH_SECONDS);
    uint32_t samples = schedule->samples;
    do {
        if (!schedule_step(schedule, error)) return false;
    } while (!schedule->finished && session->settings.mode != FIRN_MODE_REALTIME &&
             system_seconds() - begun < seconds / 2);
    session->moved_only = true;

    bool overdue = samples > 0 && system_seconds() - session->presented_seconds > LONGEST_FRAME_SECONDS;
    return (schedule->samples == samples && !overdue) || present(session, error);
}

bool firn_session_frame(firn_session *session, bool wait, firn_frame *frame, firn_error *error) {
    *frame = (firn_frame){};
    return session_catch_up(session, error) &&
           screens_newest(&session->screens, session->shot.stage, wait, frame, error);
}

firn_image *firn_session_image(firn_session *session, firn_error *error) {
    if (!start(session, error)) return nullptr;
    while (session->schedule.samples == 0)
        if (!firn_session_advance(session, LONGEST_FRAME_SECONDS, error)) return nullptr;
    Stage *stage = session->shot.stage;
    if (!stage->calls->finish(stage, error)) return nullptr;
    firn_image *image = shot_image(&session->shot, &session->settings, schedule_samples(&session->schedule), error);
    if (image) image->stats.seconds.render = session->schedule.seconds;
    return image_finish(image, error);
}

bool firn_session_reload_shaders(firn_session *session, const char *folder, firn_error *error) {
    if (!session_catch_up(session, error)) return false;
    Stage *stage = session->shot.stage;
    if (!stage->calls->reload)
        return error_set(error, "only a Vulkan device has shaders, and this render is on the CPU");
    bool changed;
    return stage->calls->reload(stage, folder, &changed, error) &&
           (!changed || follow(session, &session->settings, (SettingsChange){.others = true}, error));
}

firn_session_info firn_session_describe(const firn_session *session) {
    if (!session || !session->shot.stage) return (firn_session_info){};
    const View *view = &session->shot.view;
    const Stage *stage = session->shot.stage;
    firn_session_info info = {
        .camera = view_camera(view),
        .focus = view->focus_distance,
        .stats = shot_stats(&session->shot, session->started ? schedule_samples(&session->schedule) : 0),
        .uploaded_bytes = stage->uploaded_bytes,
    };
    info.stats.seconds.render = session->started ? session->schedule.seconds : 0;
    info.stats.host_bytes = system_memory_peak();
    static_assert((int)MOST_PASSES <= (int)FIRN_MOST_PASSES);
    for (int i = 0, count = 0; i < MOST_PASSES && info.stats.spp > 0; i++) {
        if (stage->passes[i].seconds == 0) continue;
        info.passes[count].name = stage->passes[i].name;
        info.passes[count++].seconds = stage->passes[i].seconds / (info.stats.spp + session->pass_rounds);
    }
    return info;
}
