// Lights are split by position or by the way they face, wherever that leaves the least power in large, widely facing
// groups. Two rounds of splits make a node's four children.
#include "pack/light_tree.h"

enum { BINS = 8, AXES = 6, PARALLEL_COUNT = 4096 };

// Of a larger group, about this many lights choose the split. One thread does that alone near the root.
enum { MOST_CONSULTED = 8192 };

// Deeper than this, groups are halved by count, which bounds the walk.
enum { MOST_FREE_LEVELS = 20 };

typedef struct {
    LightBounds *at;
    uint32_t count;
} Group;

typedef struct {
    Box places, axes;
    float power;
    uint32_t count;
} Bin;

static Bin bin_empty(void) { return (Bin){box_empty(), box_empty(), 0, 0}; }

static Bin bin_join(Bin a, Bin b) {
    return (Bin){box_join(a.places, b.places), box_join(a.axes, b.axes), a.power + b.power, a.count + b.count};
}

static Bin bin_of(const LightBounds *light) {
    return (Bin){
        {light->center - light->radius, light->center + light->radius}, {light->axis, light->axis}, light->power, 1};
}

static double bin_cost(Bin bin) {
    return (double)bin.power * (double)dot(box_size(bin.places), box_size(bin.places)) *
           (double)(1 + length(box_size(bin.axes)));
}

static float light_key(const LightBounds *light, int axis) {
    return axis < 3 ? light->center[axis] : light->axis[axis - 3];
}

// The bins along one axis.
typedef struct {
    int axis;
    float low, scale;
} Ruler;

static int bin_index(Ruler ruler, const LightBounds *light) {
    return (int)clamp((light_key(light, ruler.axis) - ruler.low) * ruler.scale, 0.0f, BINS - 1.0f);
}

typedef struct {
    Ruler ruler;
    int last_left; // Bin.
    double cost;
} Split;

static Split better_split(Group group, int axis, Split best) {
    uint32_t stride = group.count / MOST_CONSULTED | 1; // Odd, as lights often alternate.
    float low = FAR, high = -FAR;
    for (uint32_t i = 0; i < group.count; i += stride) {
        low = min(low, light_key(&group.at[i], axis));
        high = max(high, light_key(&group.at[i], axis));
    }
    if (!(high - low > 1e-20f)) return best;

    Ruler ruler = {axis, low, BINS / (high - low)};
    Bin bins[BINS], right[BINS], left = bin_empty();
    for (int i = 0; i < BINS; i++) bins[i] = bin_empty();
    for (uint32_t i = 0; i < group.count; i += stride) {
        Bin *bin = &bins[bin_index(ruler, &group.at[i])];
        *bin = bin_join(*bin, bin_of(&group.at[i]));
    }
    right[BINS - 1] = bins[BINS - 1];
    for (int i = BINS - 2; i > 0; i--) right[i] = bin_join(right[i + 1], bins[i]);
    for (int i = 0; i < BINS - 1; i++) {
        left = bin_join(left, bins[i]);
        double cost = bin_cost(left) + bin_cost(right[i + 1]);
        if (left.count > 0 && right[i + 1].count > 0 && cost < best.cost) best = (Split){ruler, i, cost};
    }
    return best;
}

// Reorders a group of two or more, and returns the size of its first part.
static uint32_t divide(Group group, int level) {
    Split best = {.cost = HUGE_VAL};
    for (int axis = 0; axis < AXES && level < MOST_FREE_LEVELS && group.count > 2; axis++)
        best = better_split(group, axis, best);
    if (best.cost == HUGE_VAL) return group.count / 2;
    uint32_t left = 0;
    for (uint32_t i = 0; i < group.count; i++) {
        if (bin_index(best.ruler, &group.at[i]) > best.last_left) continue;
        LightBounds moved = group.at[i];
        group.at[i] = group.at[left];
        group.at[left++] = moved;
    }
    return left;
}

// Divides the largest part until there are four.
static int divide_in_four(Group group, int level, Group parts[static 4]) {
    if (group.count <= 4) {
        for (uint32_t i = 0; i < group.count; i++) parts[i] = (Group){&group.at[i], 1};
        return (int)group.count;
    }
    parts[0] = group;
    for (int count = 1; count < 4; count++) {
        Group *largest = parts;
        for (int i = 1; i < count; i++)
            if (parts[i].count > largest->count) largest = &parts[i];
        uint32_t left = divide(*largest, level);
        parts[count] = (Group){largest->at + left, largest->count - left};
        largest->count = left;
    }
    return 4;
}

// The cosine of the widest angle between `axis` and a normal of the light.
static float widest_cosine(vec3 axis, const LightBounds *light) {
    float cosine = dot(axis, light->axis);
    if (cosine <= -light->cos_cone) return -1;
    return cosine * light->cos_cone - safe_sqrt(1 - square(cosine)) * safe_sqrt(1 - square(light->cos_cone));
}

static LightBounds group_bounds(Group group) {
    if (group.count == 1) return group.at[0];
    double power = 0;
    for (uint32_t i = 0; i < group.count; i++) power += (double)group.at[i].power;
    Box places = box_empty();
    vec3 facing = 0;
    for (uint32_t i = 0; i < group.count; i++) {
        places = box_join(places, bin_of(&group.at[i]).places);
        facing += group.at[i].axis;
    }
    LightBounds whole = {box_center(places), normalize_or(facing, vec3(0, 1, 0)), 0, BELOW_ONE, 1, (float)power, NONE};
    for (const LightBounds *light = group.at; light < group.at + group.count; light++) {
        whole.radius = max(whole.radius, length(light->center - whole.center) + light->radius);
        whole.cos_cone = min(whole.cos_cone, widest_cosine(whole.axis, light));
        whole.reach = min(whole.reach, light->reach);
    }
    return whole;
}

static void set_child(LightNode *node, int i, LightBounds bounds) {
    node->x[i] = bounds.center.x;
    node->y[i] = bounds.center.y;
    node->z[i] = bounds.center.z;
    node->radius[i] = bounds.radius;
    node->axis_x[i] = bounds.axis.x;
    node->axis_y[i] = bounds.axis.y;
    node->axis_z[i] = bounds.axis.z;
    node->cos_cone[i] = bounds.cos_cone;
    node->sin_cone[i] = safe_sqrt(1 - square(bounds.cos_cone));
    node->reach[i] = bounds.reach;
    node->power[i] = bounds.power;
}

static uint32_t take_node(Packed *packed) {
    size_t index;
#pragma omp atomic capture
    index = packed->light_nodes.count++;
    return (uint32_t)index;
}

static void build_node(Packed *packed, uint32_t index, uint32_t parent, Group group, int level) {
    LightNode *node = &packed->light_nodes.at[index];
    *node = (LightNode){.parent = parent};
    Group parts[4];
    int count = divide_in_four(group, level, parts);
    for (int i = 0; i < count; i++) {
        Group part = parts[i];
        uint32_t link = 4 * index + (uint32_t)i;
        set_child(node, i, group_bounds(part));
        if (part.count == 1) {
            node->child[i] = LIGHT_LEAF | part.at->emitter;
            packed->emitters.at[part.at->emitter].parent = link;
            continue;
        }
        uint32_t child = take_node(packed);
        node->child[i] = child;
#pragma omp task if (part.count > PARALLEL_COUNT)
        build_node(packed, child, link, part, level + 1);
    }
}

bool pack_light_tree(Packed *packed, LightBounds *lights, firn_error *error) {
    uint32_t count = (uint32_t)packed->emitters.count;
    if (count == 0) return true;
    // Only a node over leaves alone has fewer than four children, and it has at least two.
    if (!list_reserve(&packed->light_nodes, 2 * (size_t)count / 3 + 2, error)) return false;
#pragma omp parallel if (count > PARALLEL_COUNT)
#pragma omp single
    build_node(packed, take_node(packed), NONE, (Group){lights, count}, 0);
    return true;
}
