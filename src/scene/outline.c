#include "scene/outline.h"

#include "voxel/volume.h"

// Where instancing adds more triangles than this, an instance is taken to be its box.
static const uint64_t MOST_COPIED_TRIANGLES = 4'000'000;
// The levels of a volume's tree that give its outline; half as many where there are more than a few volumes.
enum { VOLUME_LEVELS = 4, FEW_VOLUMES = 16 };

// Corners come counter-clockwise from the front, in world space.
typedef void TriangleVisitor(const dvec3 corners[static 3], void *user);

static bool is_affordable(const firn_scene *scene) {
    uint64_t placed = 0, stored = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        placed += scene->meshes.at[scene->instances.at[i].mesh].triangle_count;
    for (size_t i = 0; i < scene->meshes.count; i++) stored += scene->meshes.at[i].triangle_count;
    return placed <= stored + MOST_COPIED_TRIANGLES;
}

static void visit_triangles(const firn_scene *scene, TriangleVisitor *visit, void *user) {
    for (size_t i = 0; i < scene->instances.count; i++) {
        const firn_transform *transform = &scene->instances.at[i].transform;
        const Mesh *mesh = &scene->meshes.at[scene->instances.at[i].mesh];
        bool mirrored = transform_determinant(transform) < 0;
        for (const firn_primitive *part = mesh->primitives; part < mesh->primitives + mesh->primitive_count; part++) {
            for (size_t triangle = 0; triangle < part->triangle_count; triangle++) {
                dvec3 corners[3];
                for (size_t corner = 0; corner < 3; corner++) {
                    const float *position = &part->positions[3 * (size_t)part->indices[3 * triangle + corner]];
                    corners[mirrored ? 2 - corner : corner] = transform_point(transform, dvec3_widen(position));
                }
                visit(corners, user);
            }
        }
    }
}

typedef struct {
    dvec3 normal;
    double area;
} Facing;

static void add_facing(const dvec3 corners[static 3], void *user) {
    Facing *sum = user;
    dvec3 normal = dvec3_cross(corners[1] - corners[0], corners[2] - corners[0]) / 2;
    sum->normal += normal;
    sum->area += dvec3_length(normal);
}

void outline_facing(const firn_scene *scene, double facing[static 3]) {
    Facing sum = {};
    if (scene->volumes.count == 0 && is_affordable(scene)) visit_triangles(scene, add_facing, &sum);
    for (size_t i = 0; i < scene->spheres.count; i++) sum.area += 4 * M_PI * pow(scene->spheres.at[i].radius, 2);
    dvec3_store(facing, sum.area > 0 ? sum.normal / sum.area : (dvec3){});
}

typedef struct {
    dvec3 origin;
    const dvec3 *directions;
    double reach[OUTLINE_DIRECTIONS];
} Reach;

static inline void reach_ball(Reach *reach, dvec3 center, double radius) {
    for (size_t i = 0; i < OUTLINE_DIRECTIONS; i++) {
        double along = dvec3_dot(center - reach->origin, reach->directions[i]);
        if (radius > 0) along += radius * dvec3_length(reach->directions[i]);
        if (along > reach->reach[i]) reach->reach[i] = along;
    }
}

static void reach_triangle(const dvec3 corners[static 3], void *user) {
    for (int i = 0; i < 3; i++) reach_ball(user, corners[i], 0);
}

static void reach_box(Reach *reach, const Bounds *box, const firn_transform *transform) {
    if (bounds_is_empty(box)) return;
    for (int corner = 0; corner < 8; corner++)
        reach_ball(reach, transform_point(transform, bounds_corner(box, corner)), 0);
}

// Enters only the nodes that could reach farther than what is known, and takes those at `last_level` to be full.
static void reach_cube(Reach *reach, const VolumePlacement *placement, Cube cube, int level, ivec3 low,
                       int last_level) {
    if (cube == 0) return;
    Bounds box;
    for (int i = 0; i < 3; i++) {
        box.min[i] = fmax(low[i], placement->cells.low[i]);
        box.max[i] = fmin((double)low[i] + cube_side(level), placement->cells.high[i] + 1);
        if (box.min[i] >= box.max[i]) return;
    }
    Reach grown = *reach;
    reach_box(&grown, &box, &placement->transform);
    if (!cube_is_node(cube) || level == last_level) *reach = grown;
    bool promising = false;
    for (size_t i = 0; i < OUTLINE_DIRECTIONS; i++) promising = promising || grown.reach[i] > reach->reach[i];
    if (!promising) return;
    Cube children[NODE_CHILDREN];
    cube_children(store_pages(placement->volume->store), cube, level, children);
    for (int i = 0; i < NODE_CHILDREN; i++)
        reach_cube(reach, placement, children[i], level - 1, child_low(low, level, i), last_level);
}

void outline_reach(const firn_scene *scene, const double origin[static 3],
                   const dvec3 directions[static OUTLINE_DIRECTIONS], double reach[static OUTLINE_DIRECTIONS]) {
    Reach state = {.origin = dvec3_load(origin), .directions = directions};
    for (size_t i = 0; i < OUTLINE_DIRECTIONS; i++) state.reach[i] = -HUGE_VAL;
    for (size_t i = 0; i < scene->volumes.count; i++) {
        const VolumeTop *top = &scene->volumes.at[i].volume->top;
        int levels = scene->volumes.count > FEW_VOLUMES ? VOLUME_LEVELS / 2 : VOLUME_LEVELS;
        reach_cube(&state, &scene->volumes.at[i], top->node, top->level, top->low, top->level - levels);
    }
    if (is_affordable(scene)) {
        visit_triangles(scene, reach_triangle, &state);
    } else {
        for (size_t i = 0; i < scene->instances.count; i++)
            reach_box(&state, &scene->meshes.at[scene->instances.at[i].mesh].bounds, &scene->instances.at[i].transform);
    }
    for (size_t i = 0; i < scene->spheres.count; i++)
        reach_ball(&state, dvec3_load(scene->spheres.at[i].center), scene->spheres.at[i].radius);
    for (size_t i = 0; i < OUTLINE_DIRECTIONS; i++) reach[i] = state.reach[i];
}

typedef struct {
    dvec3 origin, direction;
    double distance;
} Probe;

// Möller and Trumbore 1997.
static void probe_triangle(const dvec3 corners[static 3], void *user) {
    Probe *probe = user;
    dvec3 first = corners[1] - corners[0], second = corners[2] - corners[0], offset = probe->origin - corners[0];
    dvec3 p = dvec3_cross(probe->direction, second), q = dvec3_cross(offset, first);
    dvec3 hit = (dvec3){dvec3_dot(offset, p), dvec3_dot(probe->direction, q), dvec3_dot(second, q)};
    hit /= dvec3_dot(first, p);
    if (hit.x >= 0 && hit.y >= 0 && hit.x + hit.y <= 1 && hit.z > 0) probe->distance = fmin(probe->distance, hit.z);
}

double outline_distance(const firn_scene *scene, const double origin[static 3], const double direction[static 3]) {
    Probe probe = {dvec3_load(origin), dvec3_load(direction), HUGE_VAL};
    if (is_affordable(scene)) visit_triangles(scene, probe_triangle, &probe);
    for (size_t i = 0; i < scene->spheres.count; i++) {
        dvec3 offset = dvec3_load(scene->spheres.at[i].center) - probe.origin;
        double along = dvec3_dot(offset, probe.direction);
        double half_chord_squared = pow(scene->spheres.at[i].radius, 2) - dvec3_dot(offset, offset) + along * along;
        if (half_chord_squared >= 0 && along > sqrt(half_chord_squared))
            probe.distance = fmin(probe.distance, along - sqrt(half_chord_squared));
    }
    return probe.distance;
}
