// The viewer's camera lives in the settings, as an eye, a target and an up. The target is what it orbits.
#pragma once

#include <firn.h>

// Leaves the view to firn again.
void camera_release(firn_settings *settings);
// Spells out the view that a session has, with the target this far ahead.
void camera_adopt(firn_settings *settings, const firn_session_info *info, double distance);

double camera_distance(const firn_settings *settings);
// Moves the target along the line of sight.
void camera_set_distance(firn_settings *settings, double distance);
// Keeps the size of what is at the target.
void camera_set_projection(firn_settings *settings, firn_projection projection);
firn_projection camera_projection(const firn_settings *settings);

// How much the picture's height spans at this depth.
double camera_span(const firn_settings *settings, double depth);

// Radians to the right and down: about the target or, if `flying`, about the eye.
void camera_turn(firn_settings *settings, double right, double down, bool flying);
// In heights of the picture at the target.
void camera_pan(firn_settings *settings, double right, double up);
// In distances to the target: to the right, along +Y and ahead.
void camera_walk(firn_settings *settings, double right, double rise, double ahead);
// Multiplies the size of what the picture holds at the target.
void camera_dolly(firn_settings *settings, double factor);
