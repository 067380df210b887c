// Animated textures: frames in one image, in the order that its .mcmeta file gives.
#pragma once

#include "formats/document.h"
#include "scene/scene.h"

void animation_check(Document *document);
// Cuts the image down to what shows at a tick. With no animation, an image that is a column of squares keeps the first.
void animation_keep_frame(const json_t *animation, uint32_t tick, Bitmap *bitmap);
