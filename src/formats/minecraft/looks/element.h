// The geometry of a model's element, as a choice places it. Lengths are in blocks here, and sixteenths in the JSON.
#pragma once

#include "formats/minecraft/looks/compiler.h"

typedef struct {
    const json_t *json;
    dvec3 from, to;
    firn_transform placing;         // The choice's rotation.
    firn_transform to_cell, to_own; // With the element's own.
    bool upright;                   // Its sides stay parallel to the cell's.
    bool locked;
} Element;

void element_read(const json_t *json, const json_t *choice, Element *element);

// A box as it is traced: in the cell's space if its element is upright, and otherwise in the element's.
typedef struct {
    dvec3 low, high;
    int sources[SIDES]; // For each side, the element's side whose face it shows, or -1.
} Solid;

// Moves an upright solid into the cell, and cuts it to that. False if nothing is left.
bool solid_stand_in_cell(const Element *element, Solid *solid);
// Finds the plane, the texture's coordinates and the corners of the face `json` on a side. False where it has no area.
bool solid_lay_out(const Element *element, const Solid *solid, int side, const json_t *json, ModelFace *face,
                   Draft *draft);

static inline vec3 narrow(dvec3 v) { return __builtin_convertvector(v, vec3); }
