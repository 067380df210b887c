#include "pack/splits.h"

#include <string.h>

enum {
    MOST_BINS = 32,
    MOST_PLANE_BINS = 16,
    MOST_BINNED = 1 << 17, // A longer run is judged by an even sample of its references.
};

// Planes are tried along the axes that have this share of the longest.
static const float AXIS_SHARE = 0.7f;

// How parts are weighed.
typedef struct {
    float scale, extra_items;
} Scales;

static float part_cost(Scales scales, Box box, uint32_t count) {
    return scaled_area(box, scales.scale) * ((float)count + scales.extra_items);
}

// Bins along all three axes.
typedef struct {
    vec3 low, scale;
    int count;
} Ruler;

static Ruler ruler_over(Box box, int bins) {
    vec3 size = box_size(box);
    return (Ruler){box.low, mix(vec3(0.0f), (float)bins / size, lessThan(vec3(1e-30f), size)), bins};
}

static ivec3 bins_at(const Ruler *ruler, vec3 point) {
    return ivec3(clamp((point - ruler->low) * ruler->scale, vec3(0.0f), vec3((float)ruler->count - 1)));
}

static float bin_end(const Ruler *ruler, int axis, int bin) {
    return ruler->low[axis] + (float)(bin + 1) / ruler->scale[axis];
}

typedef struct {
    Box box;
    uint32_t entries, exits; // The references that begin here, and that end here.
} Bin;

typedef struct {
    Ruler ruler;
    int axis, last_left; // Bin.
    float cost;
    Box boxes[2];
} Split;

static void bins_clear(Bin *bins, int count) {
    for (int i = 0; i < count; i++) bins[i] = (Bin){.box = box_empty()};
}

// Takes the cheapest border between the bins, if it beats the split and leaves at most `room` references.
static void sweep(Bin *bins, int axis, Scales scales, uint32_t room, Split *split) {
    Bin right[MOST_BINS], side = {.box = box_empty()};
    for (int i = split->ruler.count - 1; i > 0; i--)
        right[i] = side = (Bin){box_join(side.box, bins[i].box), 0, side.exits + bins[i].exits};
    side = (Bin){.box = box_empty()};
    for (int i = 0; i + 1 < split->ruler.count; i++) {
        side = (Bin){box_join(side.box, bins[i].box), side.entries + bins[i].entries, 0};
        uint32_t left_count = side.entries, right_count = right[i + 1].exits;
        float cost = part_cost(scales, side.box, left_count) + part_cost(scales, right[i + 1].box, right_count);
        if (cost < split->cost && left_count > 0 && right_count > 0 && left_count + right_count <= room)
            *split = (Split){split->ruler, axis, i, cost, {side.box, right[i + 1].box}};
    }
}

static Split split_by_centers(Run run, uint32_t stride, Scales scales) {
    Box centers = box_empty();
    for (uint32_t i = 0; i < run.count; i += stride) centers = box_with(centers, box_center(reference_box(run.at[i])));
    Split split = {ruler_over(centers, (int)min(4 + run.count / 8, (uint32_t)MOST_BINS)), .cost = INFINITY};
    Bin bins[3][MOST_BINS];
    for (int axis = 0; axis < 3; axis++) bins_clear(bins[axis], split.ruler.count);
    for (uint32_t i = 0; i < run.count; i += stride) {
        Box box = reference_box(run.at[i]);
        ivec3 place = bins_at(&split.ruler, box_center(box));
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            Bin *bin = &bins[axis][place[axis]];
            *bin = (Bin){box_join(bin->box, box), bin->entries + 1, bin->exits + 1};
        }
    }
    for (int axis = 0; axis < 3; axis++) sweep(bins[axis], axis, scales, run.count, &split);
    return split;
}

// Every reference is swapped, which costs less than a branch that cannot be foreseen.
static uint32_t part_by_centers(Run run, const Split *split) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < run.count; i++) {
        Reference moved = run.at[i];
        run.at[i] = run.at[left];
        run.at[left] = moved;
        left += bins_at(&split->ruler, box_center(reference_box(moved)))[split->axis] <= split->last_left;
    }
    return left;
}

// A triangle's corners in their order along an axis.
typedef struct {
    vec3 corners[3];
    vec3 rounding;
    int axis;
} Slope;

static Slope slope_of(const Packed *packed, uint32_t triangle, int axis) {
    vec3 a = packed_corner(packed, triangle, 0), b = packed_corner(packed, triangle, 1);
    vec3 c = packed_corner(packed, triangle, 2);
    Slope slope = {.rounding = 1e-6f * max(abs(a), max(abs(b), abs(c))), .axis = axis};
    int rank_a = (a[axis] > b[axis]) + (a[axis] > c[axis]), rank_b = (b[axis] >= a[axis]) + (b[axis] > c[axis]);
    slope.corners[rank_a] = a;
    slope.corners[rank_b] = b;
    slope.corners[3 - rank_a - rank_b] = c;
    return slope;
}

static vec3 edge_crossing(vec3 from, vec3 to, int axis, float plane) {
    return from + (to - from) * clamp((plane - from[axis]) / max(to[axis] - from[axis], 1e-30f), 0.0f, 1.0f);
}

// The box of the line in which a plane meets the triangle, with room for rounding.
static Box section_at(const Slope *slope, float plane) {
    const vec3 *corners = slope->corners;
    int past_middle = plane > corners[1][slope->axis];
    vec3 one = edge_crossing(corners[0], corners[2], slope->axis, plane);
    vec3 other = edge_crossing(corners[past_middle], corners[past_middle + 1], slope->axis, plane);
    return (Box){min(one, other) - slope->rounding, max(one, other) + slope->rounding};
}

// The box of the triangle's part between two planes, within the box `whole`.
static Box slab_between(const Slope *slope, Box whole, float from, float to, Box sections) {
    float middle = slope->corners[1][slope->axis];
    if (middle >= from && middle <= to) sections = box_with(sections, slope->corners[1]);
    return (Box){clamp(sections.low, whole.low, whole.high), clamp(sections.high, whole.low, whole.high)};
}

static void bin_pieces(const Packed *packed, Reference reference, const Ruler *ruler, int axis, Bin *bins) {
    Box whole = reference_box(reference);
    int first = bins_at(ruler, whole.low)[axis], last = bins_at(ruler, whole.high)[axis];
    bins[first].entries++;
    bins[last].exits++;
    if (first == last) {
        bins[first].box = box_join(bins[first].box, whole);
        return;
    }
    Slope slope = slope_of(packed, reference_item(reference), axis);
    float from = whole.low[axis];
    Box before = section_at(&slope, from);
    for (int i = first; i <= last; i++) {
        float to = i == last ? whole.high[axis] : bin_end(ruler, axis, i);
        Box after = section_at(&slope, to);
        bins[i].box = box_join(bins[i].box, slab_between(&slope, whole, from, to, box_join(before, after)));
        before = after;
        from = to;
    }
}

static Split split_by_plane(const Packed *packed, Run run, uint32_t stride, Scales scales, Box whole) {
    Split split = {ruler_over(whole, (int)min(4 + run.count / 8, (uint32_t)MOST_PLANE_BINS)), .cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        if (box_size(whole)[axis] < AXIS_SHARE * max3(box_size(whole)) || split.ruler.scale[axis] == 0) continue;
        Bin bins[MOST_BINS];
        bins_clear(bins, split.ruler.count);
        for (uint32_t i = 0; i < run.count; i += stride) bin_pieces(packed, run.at[i], &split.ruler, axis, bins);
        sweep(bins, axis, scales, run.room / stride, &split);
    }
    return split;
}

static void cut_reference(const Packed *packed, Reference reference, int axis, float plane,
                          Reference pieces[static 2]) {
    Box whole = reference_box(reference);
    Slope slope = slope_of(packed, reference_item(reference), axis);
    float ends[3] = {whole.low[axis], plane, whole.high[axis]};
    for (int i = 0; i < 2; i++) {
        Box sections = box_join(section_at(&slope, ends[i]), section_at(&slope, ends[i + 1]));
        pieces[i] =
            reference_make(slab_between(&slope, whole, ends[i], ends[i + 1], sections), reference_item(reference));
    }
}

// Once the room is full, a reference goes whole to the side of its centre.
static uint32_t part_by_plane(const Packed *packed, Run *run, const Split *split) {
    int axis = split->axis;
    float plane = bin_end(&split->ruler, axis, split->last_left);
    uint32_t left = 0, count = run->count;
    for (uint32_t i = 0; i < count; i++) {
        Reference pieces[2] = {run->at[i]};
        Box box = reference_box(pieces[0]);
        bool cuts = box.low[axis] < plane && box.high[axis] > plane && run->count < run->room;
        if (cuts) {
            cut_reference(packed, run->at[i], axis, plane, pieces);
            run->at[run->count++] = pieces[1];
        }
        run->at[i] = run->at[left];
        run->at[left] = pieces[0];
        left += cuts || box_center(box)[axis] <= plane;
    }
    return left;
}

static void share_room(Run run, uint32_t left, Run parts[static 2]) {
    uint32_t spare = (uint32_t)((uint64_t)(run.room - run.count) * left / run.count), right = run.count - left;
    uint32_t moved = min(spare, right);
    memcpy(&run.at[run.count + spare - moved], &run.at[left], moved * sizeof *run.at);
    parts[0] = (Run){run.at, left, left + spare};
    parts[1] = (Run){run.at + left + spare, right, run.room - left - spare};
}

void run_halve(Run run, Run parts[static 2]) { share_room(run, run.count / 2, parts); }

static bool overlaps_much(const Split *split, float scale, const SplitRules *rules) {
    Box both = {max(split->boxes[0].low, split->boxes[1].low), min(split->boxes[0].high, split->boxes[1].high)};
    float area = scaled_area(both, scale);
    return all(lessThanEqual(both.low, both.high)) && area > rules->tree_overlap &&
           area > rules->run_overlap * scaled_area(box_join(split->boxes[0], split->boxes[1]), scale);
}

void run_divide(const Packed *packed, const SplitRules *rules, float scale, Run run, Run parts[static 2]) {
    Scales scales = {scale, rules->extra_items};
    uint32_t stride = run.count / MOST_BINNED | 1, left = 0;
    Split split = run.count > 2 ? split_by_centers(run, stride, scales) : (Split){.cost = INFINITY};
    if (split.cost < INFINITY && run.room > run.count && overlaps_much(&split, scale, rules)) {
        Split plane = split_by_plane(packed, run, stride, scales, box_join(split.boxes[0], split.boxes[1]));
        if (plane.cost < rules->cut_bonus * split.cost) left = part_by_plane(packed, &run, &plane);
    }
    if ((left == 0 || left == run.count) && split.cost < INFINITY) left = part_by_centers(run, &split);
    share_room(run, left > 0 && left < run.count ? left : run.count / 2, parts);
}
