#include "formats/minecraft/looks/animation.h"

#include <string.h>

void animation_check(Document *document) {
    const json_t *animation = document_object(document, document->root, "animation");
    document_array(document, animation, "frames");
    document_flag(document, animation, "interpolate", false);
    document_size(document, animation, "frametime", 1);
    document_size(document, animation, "width", 1);
    document_size(document, animation, "height", 1);
}

static uint32_t whole_or(const json_t *number, uint32_t least, uint32_t most, uint32_t fallback) {
    return json_is_number(number) ? (uint32_t)fmin(fmax(json_number_value(number), least), most) : fallback;
}

typedef struct {
    uint32_t index, ticks;
} Shown;

static Shown frame_at(const json_t *animation, size_t number, uint32_t stored) {
    uint32_t ticks = whole_or(json_object_get(animation, "frametime"), 1, UINT32_MAX, 1);
    const json_t *entry = json_array_get(json_object_get(animation, "frames"), number);
    return (Shown){
        whole_or(json_is_object(entry) ? json_object_get(entry, "index") : entry, 0, stored - 1, number % stored),
        whole_or(json_object_get(entry, "time"), 1, UINT32_MAX, ticks)};
}

static const uint8_t *frame_row(const Bitmap *image, const Bitmap *frame, uint32_t index, size_t y) {
    size_t columns = image->width / frame->width;
    return &image->rgba[4 * ((index / columns * frame->height + y) * image->width + index % columns * frame->width)];
}

void animation_keep_frame(const json_t *animation, uint32_t tick, Bitmap *bitmap) {
    if (!animation) {
        if (bitmap->height % bitmap->width == 0) bitmap->height = bitmap->width;
        return;
    }
    const json_t *width = json_object_get(animation, "width"), *height = json_object_get(animation, "height");
    uint32_t side = bitmap->width < bitmap->height ? bitmap->width : bitmap->height;
    Bitmap frame = {whole_or(width, 1, bitmap->width, height ? bitmap->width : side),
                    whole_or(height, 1, bitmap->height, width ? bitmap->height : side), bitmap->rgba};
    uint32_t stored = (bitmap->width / frame.width) * (bitmap->height / frame.height);
    size_t listed = json_array_size(json_object_get(animation, "frames")), count = listed ? listed : stored, number = 0;

    uint64_t period = frame_at(animation, 0, stored).ticks;
    for (size_t i = 1; i < count; i++) period += frame_at(animation, i, stored).ticks;
    uint64_t left = tick % period;
    for (; left >= frame_at(animation, number, stored).ticks; number++)
        left -= frame_at(animation, number, stored).ticks;
    Shown shown = frame_at(animation, number, stored),
          next = frame_at(animation, number + 1 < count ? number + 1 : 0, stored);
    float share = json_is_true(json_object_get(animation, "interpolate")) ? (float)left / (float)shown.ticks : 0;

    // No byte is read after its place is written, as the frame's rows are no longer than the image's.
    for (size_t y = 0; y < frame.height; y++) {
        const uint8_t *from = frame_row(bitmap, &frame, shown.index, y), *to = frame_row(bitmap, &frame, next.index, y);
        for (size_t i = 0; i < 4 * (size_t)frame.width; i++)
            frame.rgba[4 * y * frame.width + i] = (uint8_t)lroundf((float)from[i] + share * (float)(to[i] - from[i]));
    }
    *bitmap = frame;
}
