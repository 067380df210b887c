// Samples one picture, a tile at a time, so that a device's memory does not grow with the picture.
//
// A tile is a band of whole rows. A pixel's samples do not depend on it, and the picture is denoised whole, so nothing
// shows where tiles meet.
#pragma once

#include "render/image.h"
#include "render/schedule.h"
#include "render/shot.h"

// Of the shot as it is aimed, and not yet denoised.
firn_image *picture_sample(Shot *shot, const firn_settings *settings, const firn_job_options *options, Goal goal,
                           firn_error *error);
