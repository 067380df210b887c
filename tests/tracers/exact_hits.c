// Tracers against a search of every shape in double precision, and against closed meshes.
#include "kernel/bvh_walk.h"
#include "support/chi_square.h"
#include "tracers/tracing.h"

// Nearer than this to an outline, a ray may hit or miss. It is some dozens of roundings at the scene's size.
static const double MARGIN = 2e-5;

static dvec3 widened(vec3 v) { return __builtin_convertvector(v, dvec3); }

static dvec3 moved(Affine map, vec3 point) {
    dvec3 wide = widened(point);
    return xyz(dvec3_dot(widened(map.x.xyz), wide), dvec3_dot(widened(map.y.xyz), wide),
               dvec3_dot(widened(map.z.xyz), wide)) +
           widened(affine_origin(map));
}

// A triangle, or one side of a sphere, which has its centre in the first corner.
typedef struct {
    dvec3 corners[3];
    double radius;
    uint instance, primitive;
} Target;
typedef List(Target) Targets;

static Targets targets_of(const Packed *packed) {
    firn_error error;
    Targets targets = {};
    for (uint i = 0; i < packed->instances.count; i++) {
        const Instance *instance = &packed->instances.at[i];
        bool sphere = instance->shape == SHAPE_SPHERE;
        Range primitives = sphere ? (Range){0, 2} : packed->meshes.at[instance->index].triangles;
        for (uint k = primitives.first; k < primitives.first + primitives.count; k++) {
            Target target = {{}, sphere ? (double)instance->to_world.x.x : 0, i, k};
            for (int c = 0; c < 3; c++)
                target.corners[c] =
                    moved(instance->to_world,
                          sphere ? vec3(0) : vertex_position(packed->vertices.at[packed->triangles.at[k][c]]));
            assert_ok(list_push(&targets, &error, target), error);
        }
    }
    return targets;
}

typedef struct {
    double t, cosine;
    double depth; // How far inside the outline the ray passes.
} Crossing;

static Crossing cross_sphere(const Target *sphere, dvec3 origin, dvec3 direction) {
    double closest = dvec3_dot(sphere->corners[0] - origin, direction);
    double miss = dvec3_length(origin + closest * direction - sphere->corners[0]);
    double half_chord = sqrt(fmax(sphere->radius * sphere->radius - miss * miss, 0));
    return (Crossing){closest + (sphere->primitive ? half_chord : -half_chord), half_chord / sphere->radius,
                      sphere->radius - miss};
}

static Crossing cross_triangle(const dvec3 corners[static 3], dvec3 origin, dvec3 direction) {
    dvec3 normal = dvec3_cross(corners[1] - corners[0], corners[2] - corners[0]);
    double facing = dvec3_dot(normal, direction);
    if (facing == 0) return (Crossing){.depth = -HUGE_VAL};
    Crossing crossing = {dvec3_dot(normal, corners[0] - origin) / facing, 0, HUGE_VAL};
    for (int i = 0; i < 3 && crossing.depth > -MARGIN; i++) {
        dvec3 inward = dvec3_cross(direction, corners[(i + 1) % 3] - corners[i]);
        double depth = dvec3_dot(inward, origin - corners[i]) / copysign(dvec3_length(inward), facing);
        crossing.depth = fmin(crossing.depth, depth);
    }
    crossing.cosine = fabs(facing) / dvec3_length(normal);
    return crossing;
}

// The ray meets what the hit names, at its distance, and nothing else before.
static void check_hit(Targets targets, Ray ray, Hit hit) {
    dvec3 origin = widened(ray.origin), direction = dvec3_normalize(widened(ray.direction));
    double end = (double)(hit.instance == NONE ? ray.t_max : hit.t);
    bool confirmed = hit.instance == NONE;
    for (const Target *target = targets.at; target < targets.at + targets.count; target++) {
        Crossing at = target->radius > 0 ? cross_sphere(target, origin, direction)
                                         : cross_triangle(target->corners, origin, direction);
        if (at.depth <= -MARGIN) continue;
        double slack = MARGIN / fmax(at.cosine, 1e-3);
        if (at.depth > MARGIN && at.t > (double)ray.t_min + slack && at.t < end - slack)
            fail_msg("instance %u, primitive %u, at %g was missed", target->instance, target->primitive, at.t);
        confirmed |= target->instance == hit.instance && target->primitive == hit.primitive &&
                     fabs(at.t - end) <= slack && hit.t >= ray.t_min && hit.t <= ray.t_max;
    }
    if (!confirmed) fail_msg("instance %u, primitive %u, is not at %g", hit.instance, hit.primitive, end);
}

// A quarter run along an axis, with zeros of either sign, and a quarter are cut short at both ends.
static Ray random_ray(uint64_t *seed, uint i) {
    vec4 u = random_vec4(seed);
    vec3 direction = random_direction(seed);
    if (i % 4 == 0) {
        direction *= 0.0f;
        direction[i % 3] = u.w < 0.5f ? -1 : 1;
    }
    return ray_make(8 * u.xyz - 4, direction, i % 4 == 1 ? 2 * u.w : 0, i % 4 == 1 ? 3 : FAR, false);
}

enum { RAYS = 1500 };

static const Shot *check_jumble(const char *flags, Ray rays[static RAYS], Hit hits[static RAYS]) {
    const Shot *shot = rigs_shot(jumble_scene(), rigs_settings("--eye 0,0,0 --target 0,0,-1 --size 32x32 %s", flags));
    uint64_t seed = 1;
    for (uint i = 0; i < RAYS; i++) rays[i] = random_ray(&seed, i);
    trace_rays(shot, rays, hits, RAYS);
    Targets targets = targets_of(shot->packed);
    uint found = 0;
    for (uint i = 0; i < RAYS; i++) {
        check_hit(targets, rays[i], hits[i]);
        found += hits[i].instance != NONE;
    }
    free(targets.at);
    assert_uint_in_range(found, RAYS / 4, RAYS * 3 / 4);
    return shot;
}

TEST(rays_hit_what_a_search_of_every_shape_finds) {
    rigs_only(TRACING_RIGS);
    check_jumble("", (Ray[RAYS]){}, (Hit[RAYS]){});
}

// In this mode the CPU walks firn's own tree, where the sanitizers can watch.
TEST(the_wide_tree_as_c_hits_the_same_and_its_shadow_rays_agree) {
    rigs_only("cpu");
    Ray rays[RAYS];
    Hit hits[RAYS];
    world = check_jumble("--mode steps", rays, hits)->packed->world;
    for (uint i = 0; i < RAYS; i++)
        assert_int_equal(bvh_shadow(rays[i]), hits[i].instance == NONE ? SHADOW_OPEN : SHADOW_BLOCKED);
}

// The rays start near the middle of the last instance. A quarter aim at corners, and the rest at edges.
static uint count_escapes(const Shot *shot, double scale) {
    enum { RAYS_A_TRIANGLE = 48 };
    const Packed *packed = shot->packed;
    Targets targets = targets_of(packed);
    uint count = RAYS_A_TRIANGLE * packed->triangles.count, escapes = 0;
    Ray *rays = calloc(count, sizeof *rays);
    Hit *hits = calloc(count, sizeof *hits);
    uint64_t seed = 2;
    for (uint i = 0; i < count; i++) {
        const dvec3 *corners = targets.at[targets.count - 1 - i / RAYS_A_TRIANGLE].corners;
        double along = i % 4 == 0 ? 0 : (double)random_float(&seed);
        dvec3 aim = corners[i % 3] + along * (corners[(i + 1) % 3] - corners[i % 3]);
        dvec3 from = (i % 5 ? 0.2 * scale : 0) * widened(random_direction(&seed)) - dvec3_load(packed->origin);
        vec3 origin = __builtin_convertvector(from, vec3);
        rays[i] = ray_make(origin, __builtin_convertvector(dvec3_normalize(aim - widened(origin)), vec3), 0, FAR, true);
    }
    trace_rays(shot, rays, hits, count);
    for (uint i = 0; i < count; i++) escapes += hits[i].instance != packed->instances.count - 1;
    free(targets.at);
    free(rays);
    free(hits);
    return escapes;
}

static void check_watertight(const char *flags) {
    firn_material material = matte(grey(1));
    material.double_sided = true;
    const Shape shapes[] = {ball_shape(), box_shape(grey(-1), grey(1))};
    // At the largest scale, lavapipe 26's own ray tracing loses a few of the rays that aim at corners.
    bool leaky = rigs_options().tracer > FIRN_TRACER_BVH && rigs_context()->adapter.type == GPU_SOFTWARE;
    for (int variant = 0; variant < (leaky ? 16 : 24); variant++) {
        bool instanced = variant & 2, turned = variant & 4;
        double scale = (const double[]){1, 1e-4, 1e4}[variant / 8];
        firn_scene *scene = rigs_scene();
        firn_mesh_id mesh = add_mesh(scene, shape_primitive(scene, &shapes[variant % 2], material));
        if (instanced) add_instance(scene, mesh, placed(xyz(9 * scale, 0, 0), grey(0), grey(scale)));
        add_instance(scene, mesh, placed(grey(0), turned * xyz(0.3, 1, 0.7), scale * xyz(turned ? -1.7 : 1, 1, 1)));
        firn_settings settings = rigs_settings("--eye 0,0,0 --target 0,0,-1 --size 32x32 %s", flags);
        uint escapes = count_escapes(rigs_shot(scene, settings), scale);
        if (escapes > 0) fail_msg("%u rays escaped in variant %d", escapes, variant);
    }
}

TEST(no_ray_escapes_a_closed_mesh_through_an_edge_or_a_corner) {
    rigs_only(TRACING_RIGS);
    check_watertight("");
    if (!rigs_context()) check_watertight("--mode steps");
}

SUITE(EXACT_HIT_TESTS, RIG_TEST(rays_hit_what_a_search_of_every_shape_finds),
      RIG_TEST(the_wide_tree_as_c_hits_the_same_and_its_shadow_rays_agree),
      RIG_TEST(no_ray_escapes_a_closed_mesh_through_an_edge_or_a_corner));
