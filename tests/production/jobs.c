#include "production/suites.h"

firn_scene *still_life(void) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, matte(grey(0.6)), ground(xyz(0, 0, 0), 2));
    add_sphere(scene, metal(0.3f), xyz(-0.6, 0.5, 0), 0.5);
    add_box(scene, matte(xyz(0.8, 0.2, 0.2)), xyz(0.2, 0, -0.4), xyz(1, 1, 0.4));
    add_lamp(scene, xyz(1, 3, 2), grey(10));
    return scene;
}

firn_image *job_picture(firn_scene *scene, firn_settings settings, firn_job_options options, uint32_t index,
                        firn_error *error) {
    firn_job *job = firn_job_begin(rigs_device(), scene, &settings, &options, error);
    firn_image *image = firn_job_render(job, index, error);
    firn_job_end(job);
    return image;
}

firn_image *job_render(firn_scene *scene, firn_settings settings, firn_job_options options) {
    firn_error error;
    return rigs_keep(job_picture(scene, settings, options, 0, &error), &error);
}

const char *fresh_path(const char *name) {
    const char *path = scratch_path(name);
    remove(path);
    return path;
}
