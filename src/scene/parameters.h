// Tables of a struct's members, for code that treats them all alike: checks, the scene file and its schema.
#pragma once

#include "firn.h"

typedef enum { PARAMETER_FLOAT, PARAMETER_DOUBLE, PARAMETER_FLAG, PARAMETER_WHOLE } ParameterType;

// A table ends with a row that has no name.
typedef struct {
    const char *name;
    size_t offset;
    ParameterType type;
    size_t count;
    float low, high;
    const char *const *choices; // The names of a whole number's values, which end with NULL.
    bool angle;                 // Held in radians, while people and the limits speak in degrees.
} Parameter;

// The start of a row, up to the count.
// clang-format off
#define PARAMETER_TYPE(member) \
    _Generic(member, float: PARAMETER_FLOAT, float *: PARAMETER_FLOAT, double: PARAMETER_DOUBLE, \
             double *: PARAMETER_DOUBLE, bool: PARAMETER_FLAG, default: PARAMETER_WHOLE)
#define PARAMETER_COUNT(member) (sizeof(member) / _Generic(member, double: 8u, double *: 8u, bool: 1u, default: 4u))
#define PARAMETER(Struct, name) \
    #name, offsetof(Struct, name), PARAMETER_TYPE(((Struct *)0)->name), PARAMETER_COUNT(((Struct *)0)->name)
// clang-format on

// Everything in firn_material but its textures.
extern const Parameter MATERIAL_PARAMETERS[];
// By firn_texture_slot, and NULL after the last.
extern const char *const TEXTURE_SLOT_NAMES[];
