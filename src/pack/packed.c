#include <string.h>

#include "base/error.h"
#include "pack/levels.h"
#include "pack/steps.h"

void packed_bind(Packed *packed) {
#define BIND(Element, name) packed->world.name.at = packed->name.at;
    PACKED_ARRAYS(BIND)
#undef BIND
    packed->world.tables.at = pack_tables();
    packed->world.volume_count = (uint32_t)packed->volumes.count;
    packed->world.cluster_table_size = (uint32_t)packed->cluster_table.count;
    packed->world.sun_count = (uint32_t)packed->suns.count;
    packed->world.emitter_count = (uint32_t)packed->emitters.count;
}

void packed_free(Packed *packed) {
    if (!packed) return;
#define FREE(Element, name) free(packed->name.at);
    PACKED_ARRAYS(FREE)
#undef FREE
    free(packed->blurred_sky.at);
    free(packed->meshes.at);
    free(packed->instance_objects.at);
    free(packed->geometry_objects.at);
    free(packed->volume_sources.at);
    for (size_t i = 0; i < packed->mips.count; i++) free(packed->mips.at[i]);
    free(packed->mips.at);
    free(packed->volume_boxes.at);
    free(packed->top.mesh_roots);
    outlines_free(&packed->top.outlines);
    free(packed->posed.deformed.at);
    free(packed->posed.unplaced.at);
    free(packed->sky_odds.at);
    free(packed);
}

// Floats are finest near zero, so zero goes to the point of the scene that is nearest to the camera.
void pack_origin(const Bounds *bounds, const View *view, double origin[static 3]) {
    for (int i = 0; i < 3; i++) {
        double eye = view->transform.rows[i][3];
        origin[i] = bounds_is_empty(bounds) ? eye : fmin(fmax(eye, bounds->min[i]), bounds->max[i]);
    }
}

bool packed_wants_ground(const Packed *packed, const firn_settings *settings) {
    return settings->ground && !bounds_is_empty(&packed->bounds);
}

void packed_find_features(Packed *packed) {
    uint32_t *features = packed->features;
    bool grounded = features[FEATURE_GROUND];
    memset(features, 0, sizeof packed->features);
    features[FEATURE_GROUND] = grounded;
    features[FEATURE_INSTANCES] = packed->instances.count > 1;
    features[FEATURE_TRIANGLES] = packed->triangles.count > 0;
    features[FEATURE_BVH] = packed->triangles.count > 0 || packed->shapes.count != 1 || packed->volumes.count != 1;
    features[FEATURE_EMITTERS] = packed->emitters.count > 0;
    for (uint32_t i = 0; i < packed->shapes.count; i++)
        features[packed->instances.at[packed->shapes.first + i].shape == SHAPE_SPHERE ? FEATURE_SPHERES
                                                                                      : FEATURE_VOLUMES] = true;
    for (size_t i = 0; i < packed->volumes.count; i++)
        features[FEATURE_MODELS] |= packed->volumes.at[i].voxels.models.present;
    packed->world.has_lamps = packed->lamps.count > 0;
    for (size_t i = 0; i < packed->materials.count; i++) {
        const Material *material = &packed->materials.at[i];
        packed->world.has_lamps |= max3(material->emission.xyz) > 1;
        uint32_t crisp = has(material->flags, MATERIAL_SKIN) ? 1u << SLOT_EMISSION | 1u << SLOT_TRANSMISSION : 0;
        features[FEATURE_TEXTURES] |= has(material->textured, ~crisp);
        features[FEATURE_CUTOUTS] |= has(material->flags, MATERIAL_CUTOUT);
        features[FEATURE_GLASS] |= material->transmission > 0 || has(material->flags, MATERIAL_SOLID);
        features[FEATURE_CLEARCOAT] |= material->clearcoat > 0;
        features[FEATURE_SHEEN] |= max3(material->finish.sheen.xyz) > 0;
        features[FEATURE_ANISOTROPY] |= material->finish.grain.w > 0;
        features[FEATURE_IRIDESCENCE] |= material->finish.film.x > 0;
        features[FEATURE_TRANSLUCENCY] |= material->finish.translucency.w > 0;
        features[FEATURE_DISPERSION] |= material->dispersion > 0;
        features[FEATURE_GLOSSINESS] |= has(material->textured, 1u << SLOT_GLOSSINESS);
        features[FEATURE_UNLIT] |= has(material->flags, MATERIAL_UNLIT);
        features[FEATURE_CLOUDS] |= material->absorption.w > 0;
        features[FEATURE_NESTING] |= material->nested != 0;
        packed->culls |= has(material->flags, MATERIAL_CULLED);
    }
    packed->world.clouds = features[FEATURE_CLOUDS];
}

Packed *pack_scene(const firn_scene *scene, const firn_settings *settings, const View *view,
                   const Environment *environment, firn_error *error) {
    Packed *packed;
    if (!ALLOCATE(packed, 1, error)) return nullptr;
    packed->revisions = scene_revisions(scene);
    packed->bounds = scene_bounds(scene);
    packed->roofless = view->roofless;
    packed->features[FEATURE_GROUND] = packed_wants_ground(packed, settings);
    pack_origin(&packed->bounds, view, packed->origin);
    if (!pack_materials(packed, scene, error) || !pack_mips(packed, error) || !pack_meshes(packed, scene, error) ||
        !pack_spheres(packed, scene, error) || !pack_nesting(packed, error) || !pack_volumes(packed, scene, error) ||
        !pack_distant_lights(packed, scene, environment, error) || !pack_emitters(packed, scene, error)) {
        packed_free(packed);
        return nullptr;
    }
    packed_bind(packed);
    packed_find_features(packed);
    pack_view(packed, settings, view);
    return packed;
}
