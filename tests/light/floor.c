#include "light/floor.h"

firn_scene *floor_scene(void) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, matte(grey(1)), ground(grey(0), 8));
    return scene;
}

void check_floor_lit(const firn_image *image, Irradiance *irradiance, uint32_t side, double tolerance, const char *file,
                     int line) {
    enum { SIDE = 8, STEPS = 256 }; // Pixels, and points of the integral, across the picture.
    float rgba[SIDE][SIDE][4] = {};
    for (int row = 0; row < STEPS; row++)
        for (int column = 0; column < STEPS; column++) {
            dvec3 point = {4 * (column + 0.5) / STEPS - 2, 0, 4 * (row + 0.5) / STEPS - 2};
            float share = (float)(irradiance(point) / M_PI * SIDE * SIDE / (STEPS * STEPS));
            for (int i = 0; i < 3; i++) rgba[row * SIDE / STEPS][column * SIDE / STEPS][i] += share;
        }
    check_alike(image, &(firn_image){SIDE, SIDE, .rgba = (float *)rgba}, side, tolerance, file, line);
}

double lamp_irradiance(dvec3 position, dvec3 point) { return position.y / pow(dvec3_length(position - point), 3); }

// Lambert's formula for a polygon.
double quad_irradiance(Quad quad, dvec3 point) {
    dvec3 center = quad.center - point;
    dvec3 corners[4] = {center - quad.right - quad.up, center + quad.right - quad.up, center + quad.right + quad.up,
                        center - quad.right + quad.up};
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        dvec3 from = corners[i], to = corners[(i + 1) % 4], across = dvec3_cross(to, from);
        sum += atan2(dvec3_length(across), dvec3_dot(from, to)) * dvec3_normalize(across).y;
    }
    return fmax(sum / 2, 0);
}

double sphere_irradiance(dvec3 center, double radius, dvec3 point) {
    return M_PI * radius * radius * lamp_irradiance(center, point);
}

double fresnel_passes(double ior, double cosine) {
    return (1 - pow((ior - 1) / (ior + 1), 2)) * (1 - pow(1 - cosine, 5));
}

void without_light_sampling(Packed *packed) {
    packed->emitters.count = packed->world.emitter_count = 0;
    for (size_t i = 0; i < packed->instances.count; i++) packed->instances.at[i].first_emitter = NONE;
}
