#pragma once

#include <jansson.h>

// Fills the parts of the scene file's schema that follow from the tables of settings and of material parameters.
void schema_refresh(json_t *schema);
