// What the camera sees, by rays and by rasterising.
#include "realtime/overhead.h"

// A floor that passes behind the camera, instances with and without a mirror, a mask, and a back to be culled.
static firn_scene *meshes(void) {
    firn_scene *scene = white_floor();
    Shape ball = ball_shape();
    firn_mesh_id mesh = add_mesh(scene, shape_primitive(scene, &ball, matte(xyz(1, 0.5, 0.2))));
    add_instance(scene, mesh, placed(xyz(-1, 0.7, 0), xyz(0.3, 0, 0), grey(0.7)));
    add_instance(scene, mesh, placed(xyz(1, 0.5, 0), xyz(0, 0.4, 0), xyz(-0.8, 0.5, 0.5)));
    firn_material leaves = matte(grey(1));
    leaves.alpha_mode = FIRN_ALPHA_MASK;
    leaves.textures[FIRN_TEXTURE_BASE_COLOR] = add_texture(scene, 2, 1, (uint8_t[]){0, 200, 0, 255, 0, 0, 200, 0});
    add_quad(scene, leaves, wall(xyz(0.5, 0.6, 1), 0.6));
    add_quad(scene, matte(xyz(1, 0, 1)), (Quad){{-1, 1, 2}, {-1, 0, 0}, {0, 1, 0}});
    add_lamp(scene, xyz(2, 4, 3), grey(40));
    return scene;
}

// A rasteriser snaps corners to a 256th of a pixel, so only a sample that near to an edge can differ.
static void assert_raster_matches_rays(const firn_scene *scene, const char *view) {
    const char *flags = "--mode realtime --size 61x43 --eye 1,2,5 --target 0,0.5,0 --env 0.2,0.2,0.3 --ao-radius 0 "
                        "--light-radius 0 --spp 3";
    const firn_image *rays = RENDER(scene, "%s %s --visibility rays", flags, view);
    const firn_image *raster = RENDER(scene, "%s %s --visibility raster", flags, view);
    uint32_t different = 0;
    for (uint32_t y = 0; y < rays->height; y++)
        for (uint32_t x = 0; x < rays->width; x++)
            different += !(dvec3_length(pixel_at(rays, x, y) - pixel_at(raster, x, y)) < 1e-3);
    assert_uint_in_range(different, 0, 8);
}

TEST(raster_and_rays_see_the_same_meshes) {
    firn_scene *scene = meshes();
    assert_raster_matches_rays(scene, "--fov 40");
    assert_raster_matches_rays(scene, "--ortho 3");
}

TEST(rays_add_spheres_to_rasterised_meshes) {
    firn_scene *scene = meshes();
    add_sphere(scene, matte(xyz(0, 0.5, 1)), xyz(-0.3, 0.4, 0.3), 0.6);
    assert_raster_matches_rays(scene, "--fov 40");
}

TEST(a_blended_surface_covers_its_share_once) {
    for (int spheres = 0; spheres < 2; spheres++) {
        firn_scene *scene = rigs_scene();
        firn_material veil = glowing(grey(1));
        veil.alpha_mode = FIRN_ALPHA_BLEND;
        veil.base_color[3] = 0.25f;
        add_quad(scene, veil, ground(xyz(0, 0, 0), 50));
        if (spheres) add_sphere(scene, matte(grey(0)), xyz(0, -5, 0), 4);
        assert_near(picture_mean(RENDER(scene, FROM_ABOVE "--spp 8 --visibility raster")).x, 0.25, 0.02);
    }
}

TEST(still_frames_average_to_a_pixels_coverage) {
    firn_scene *scene = rigs_scene();
    add_quad(scene, glowing(grey(1)), ground(xyz(PIXEL / 4 - 10, 0, 0), 10));
    const firn_image *image = RENDER(scene, FROM_ABOVE "--spp 32 --transparent on --env 1,1,1");
    for (uint32_t x = SIDE / 2 - 1; x <= SIDE / 2 + 1; x++) {
        double covered = x == SIDE / 2 ? 0.25 : x < SIDE / 2;
        assert_near(pixel_at(image, x, 4).x, covered, 0.04);
        assert_near(alpha_at(image, x, 4), covered, 0.04);
    }
}

SUITE(VISIBILITY_TESTS, RIG_TEST(raster_and_rays_see_the_same_meshes), RIG_TEST(rays_add_spheres_to_rasterised_meshes),
      RIG_TEST(a_blended_surface_covers_its_share_once), RIG_TEST(still_frames_average_to_a_pixels_coverage));
