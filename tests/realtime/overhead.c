#include "realtime/overhead.h"

firn_scene *white_floor(void) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, matte(grey(1)), ground(xyz(0, 0, 0), 50));
    return scene;
}

Quad roof(double edge, double height) { return ceiling(xyz(edge - 50, height, 0), 50); }

firn_scene *half_shaded_floor(firn_material roof_material) {
    firn_scene *scene = white_floor();
    add_quad(scene, roof_material, roof(0, 1));
    add_sun(scene, xyz(0, 1, 0), grey(M_PI));
    return scene;
}

double column_mean(const firn_image *image, uint32_t column) {
    double sum = 0;
    for (uint32_t row = 0; row < image->height; row++) sum += pixel_at(image, column, row).x;
    return sum / image->height;
}

double disc_share(double x) {
    x = fmin(fmax(x, -1), 1);
    return 0.5 + (x * sqrt(1 - x * x) + asin(x)) / M_PI;
}
