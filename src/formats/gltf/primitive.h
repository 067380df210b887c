// One primitive on its way into the scene, as a list of triangles with float attributes.
#pragma once

#include "formats/gltf/accessors.h"
#include "formats/gltf/draco.h"

enum { MODE_POINTS, MODE_LINES, MODE_LINE_LOOP, MODE_LINE_STRIP, MODE_TRIANGLES, MODE_STRIP, MODE_FAN };

typedef struct {
    Gltf *gltf;
    const GltfMesh *mesh;
    Pool *scratch; // For what is needed only while reading.
    Pool *kept;    // For the result. Unless it is `scratch`, the result outlives the file's buffers.
    RestPrimitive *result;

    const json_t *json, *attributes;
    size_t mode;
    DracoMesh *draco;          // NULL unless it is compressed so.
    const json_t *draco_ids;   // Of the attributes that are.
    size_t stored_count;       // The vertices in its accessors.
    const uint32_t *selection; // Which of those each of the result's is, or NULL for the same.
} Part;

// ---- primitive.c

// `part` has its members up to `json`. A primitive that draws nothing is left with no triangles.
[[nodiscard]] bool part_read(Part *part);
[[nodiscard]] void *part_allocate(const Part *part, Pool *pool, size_t count, size_t size);
// The attribute `name` of `attributes`, as `width` floats for each of the result's vertices. NULL if it is absent.
[[nodiscard]] bool part_read_attribute(const Part *part, const json_t *attributes, const char *name, size_t least_width,
                                       size_t width, const float **values);

// ---- topology.c

// Sets the result's counts and indices, and the selection. Points and lines get their positions and normals too.
[[nodiscard]] bool part_read_topology(Part *part);

// ---- skins.c

// Reads the morph targets and the joints' weights.
[[nodiscard]] bool part_read_deformation(const Part *part);
