// Pearson's test that a sampler draws what its pdf says. The numbers are seeded, and a right sampler fails about one
// test in a million. With 100,000 draws, an error of 4% in the density's shape fails, as does 1% in its total.
//
// Each function prints why it returns false.
#pragma once

#include "kernel/dialect.h"
#include "support/test.h"

// From four uniform numbers. False for a draw that the pdf leaves out: a lost one, or a mirror's.
typedef bool Draw(const void *context, vec4 u, vec3 *drawn);
typedef float Pdf(const void *context, vec3 at);

// Of unit vectors, with a pdf by solid angle. Bins follow the draws, so a narrow lobe is tested as well as a wide one.
bool fits_on_sphere(Draw *draw, Pdf *pdf, const void *context);
// Of points (x, y, 0) in the unit square, with a pdf by area.
bool fits_on_square(Draw *draw, Pdf *pdf, const void *context);
// Of a choice among `count`: how often each came up, against how often it should have.
bool fits_counts(const double *observed, const double *expected, size_t count);

vec4 random_vec4(uint64_t *seed);
// Uniform on the sphere.
vec3 random_direction(uint64_t *seed);
