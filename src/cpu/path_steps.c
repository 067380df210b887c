// The steps of a path, and of its rays' walks through a lone volume.
#include "cpu/step_definition.h"

#include "cpu/steps.h"
#include "kernel/path.h"

static void join(const World *shared) { world = *shared; }

LANE_STEP(start, Lane) {
    Sampler source = sampler_for(lane->pixel, lane->sample_number);
    lane->path = path_start(lane->pixel, source);
    lane->source = source;
    lane->tally = tally_none();
}

LANE_STEP(shade, Lane) {
    Path path[1] = {lane->path};
    Tally tally[1] = {tally_none()};
    bool guides = has(path->flags, PATH_NEEDS_GUIDE);
    lane->shadow = path_step(path, lane->query.hit, lane->source, tally);
    lane->path = path[0];
    if (sum3(abs(tally->radiance)) != 0) lane->tally.radiance += tally->radiance;
    if (guides) lane->tally.guide = guide_add(lane->tally.guide, tally->guide);
}

// Each turn of a walk costs about a step in loading and storing, and lanes that have stopped wait for its end.
enum { STEPS_A_TURN = 6 };

static Ray local_ray(const VoxelLane *lane) {
    return ray_into(world.instances.at[LONE_INSTANCE].to_object, lane->query->ray);
}

LANE_STEP(begin_walk, VoxelLane) {
    VoxelWalk walk[1] = {};
    bool going = voxel_begin(walk, volume_of(LONE_INSTANCE).voxels, voxel_ray(local_ray(lane)));
    lane->walk = walk[0];
    lane->going = going;
}

LANE_STEP(take_steps, VoxelLane) {
    VoxelWalk walk[1] = {lane->walk};
    VoxelVolume volume = volume_of(LONE_INSTANCE).voxels;
    voxel_ancestors = lane->ancestors;
    bool going = true;
    for (uint i = 0; i < STEPS_A_TURN && going; i++) going = voxel_step(walk, volume);
    lane->walk = walk[0];
    lane->going = going;
}

LANE_STEP(resume_walk, VoxelLane) {
    VoxelWalk walk[1] = {lane->walk};
    voxel_ancestors = lane->ancestors;
    bool going = voxel_resume(walk, volume_of(LONE_INSTANCE).voxels);
    lane->walk = walk[0];
    lane->going = going;
}

LANE_STEP(end_walk, VoxelLane) {
    VoxelWalk walk[1] = {lane->walk};
    Hit hit = volume_hit(LONE_INSTANCE, local_ray(lane), voxel_result(walk));
    uint shadow = shape_shadow(hit);
    lane->query->hit = hit;
    lane->query->shadow = shadow;
}

const PathSteps PATH_STEPS = {start, shade, begin_walk, take_steps, resume_walk, end_walk};
