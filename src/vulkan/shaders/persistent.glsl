// Persistent threads (Aila and Laine 2009) for trace.glsl. Rays differ so much in length that a subgroup would mostly
// wait for its longest, so once enough of its threads are idle they take new rays.

// A voxel ray costs more to end and to begin, against its steps, so more of them wait to do so together.
const uint IDLE_EIGHTHS = HAS_BVH ? 2u : 4u;
// Toward a queue's end a subgroup takes fewer rays at once, so that all finish together.
const uint RAYS_AT_ONCE = 64u, LAST_RAYS_AT_ONCE = 32u, LAST_RAYS = 1u << 20u;

// A scene of one volume and nothing else needs no BVH, and its walk can be taken a step at a time instead.
Walk tree_walk[1];
VoxelWalk voxel_walk[1];

Ray ray_in_volume(uint i) { return ray_into(world.lone_instance.to_object, load_ray(i)); }

bool begin_ray(uint i) {
    if (!HAS_BVH) return voxel_begin(voxel_walk, world.lone_volume.voxels, voxel_ray(ray_in_volume(i)));
    tree_walk[0] = walk_begin(load_ray(i));
    return true;
}

bool step_ray() {
    return HAS_BVH ? walk_step(tree_walk, FOR_SHADOWS) : voxel_step(voxel_walk, world.lone_volume.voxels);
}

void end_ray(uint i) {
    Hit hit = HAS_BVH ? tree_walk[0].hit : volume_hit(LONE_INSTANCE, ray_in_volume(i), voxel_result(voxel_walk));
    if (!FOR_SHADOWS) {
        hit_store(wave, i, hit);
    } else {
        finish_shadow(i, HAS_BVH ? tree_walk[0].shadow : shape_shadow(hit));
    }
}

void main() {
    uint queue = own_queue();
    uint count = queue_length(queue);
    uint next = 0u, end = 0u; // The rays that the subgroup has taken from the queue and not yet begun.
    uint own = NONE;
    bool drained = false, walking = false;
    while (true) {
        if (!HAS_BVH && !walking && own != NONE) walking = voxel_resume(voxel_walk, world.lone_volume.voxels);
        if (!walking && own != NONE) {
            end_ray(own);
            own = NONE;
        }
        if (next >= end && !drained) {
            uint taking = count - end > LAST_RAYS ? RAYS_AT_ONCE : LAST_RAYS_AT_ONCE;
            if (subgroupElect()) next = atomicAdd(wave.queues.at[queue].taken, taking);
            next = subgroupBroadcastFirst(next);
            end = min(next + taking, count);
            drained = next + taking >= count;
        }
        uvec4 idle = subgroupBallot(!walking);
        uint offered = next + subgroupBallotExclusiveBitCount(idle);
        next += subgroupBallotBitCount(idle);
        if (!walking && offered < end) {
            own = offered;
            walking = begin_ray(own);
        }
        if (!subgroupAny(own != NONE)) return;

        uint least = drained && next >= end ? 1u : gl_SubgroupSize - gl_SubgroupSize * IDLE_EIGHTHS / 8u + 1u;
        do {
            if (walking) walking = step_ray();
        } while (subgroupBallotBitCount(subgroupBallot(walking)) >= least);
    }
}
