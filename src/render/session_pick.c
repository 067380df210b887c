// What lies under a point of the picture. The device finds the hit, and the kernels run here to describe it.
#include "base/error.h"
#include "kernel/camera.h"
#include "kernel/surface.h"
#include "render/session.h"

// Packing leaves out the scene's empty volumes.
static size_t scene_volume_index(const Shot *shot, uint32_t packed_index) {
    size_t index = 0;
    while (shot->scene->volumes.at[index].volume != shot->packed->volume_sources.at[packed_index]) index++;
    return index;
}

// A ray that leaves water or glass for the open meets the voxel behind the face.
static void describe_voxel(const Shot *shot, Hit hit, firn_pick *pick) {
    Volume volume = volume_of(hit.instance);
    vec4 plane = cell_face_plane((hit.primitive & 0xffff) != 0 ? hit.face : hit.face ^ 1);
    if (is_on_model(hit)) plane = hit_model_face(hit).plane;
    vec3 normal = face_frame(nearest_side(plane.xyz)).z;
    ivec3 cell = plane_cell(hit.point, plane);
    if (!is_on_model(hit) && is_on_fluid_level(hit)) cell = ivec3(floor(hit.point));
    pick->voxel = (firn_voxel)voxel_probe(volume.voxels, cell).material;
    cell += volume.voxels.anchor.xyz;
    pick->volume = scene_volume_index(shot, world.instances.at[hit.instance].index);
    pick->voxel_size = cbrt(fabs(transform_determinant(&shot->scene->volumes.at[pick->volume].transform)));
    for (int i = 0; i < 3; i++) {
        pick->cell[i] = cell[i];
        pick->normal[i] = (int32_t)normal[i];
    }
}

bool firn_session_pick(firn_session *session, double x, double y, firn_pick *pick, firn_error *error) {
    *pick = (firn_pick){};
    if (!session_catch_up(session, error)) return false;
    if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1))
        return error_set(error, "the point %g,%g is outside the picture", x, y);
    const Shot *shot = &session->shot;
    world = shot->packed->world;
    const vec2 lens_center = vec2(0.0f);
    Ray ray = camera_ray(vec2((float)x, (float)y) * vec2(world.camera.size), lens_center);
    Hit hit;
    if (!shot->stage->calls->pick(shot->stage, &ray, &hit, error)) return false;
    if (hit.instance == NONE) return true;

    Surface surface = surface_at(hit);
    vec3 forward = affine_vector(world.camera.to_world, vec3(0.0f, 0.0f, -1.0f));
    pick->found = true;
    pick->depth = (double)(shot->view.projection == FIRN_PANORAMA ? hit.t : hit.t * dot(ray.direction, forward));
    for (int i = 0; i < 3; i++) pick->position[i] = shot->packed->origin[i] + (double)surface.position[i];
    if (is_volume(hit.instance)) {
        describe_voxel(shot, hit, pick);
    } else if (surface.material < shot->scene->materials.count) { // Otherwise it is the ground.
        pick->material.id = surface.material + 1;
    }
    return true;
}
