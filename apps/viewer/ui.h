// Dear ImGui, for C. Lengths are in the window's own units, from its top left corner.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GLFWwindow GLFWwindow;

typedef struct {
    float x, y, width, height;
} Area;

// The window's OpenGL context is current. Its own callbacks are set first.
bool ui_open(GLFWwindow *window);
void ui_close(void);
// Between these two go all the rest.
void ui_begin_frame(void);
void ui_end_frame(void);

// ---- Input ----------------------------------------------------------------------------------------------------------

enum { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE, BUTTON_COUNT };

typedef struct {
    float window[2], pixels_a_unit, scale; // `scale` is that of text and widgets.
    float pointer[2], wheel;
    float seconds; // Since the last frame.
    bool down[BUTTON_COUNT], pressed[BUTTON_COUNT], double_click, pointer_moved;
    bool control, shift;
    bool pointer_taken, keys_taken; // By a widget.
} Input;

// Whether events are waiting for a frame. ImGui spreads quick ones over several.
bool ui_has_events(void);
Input ui_input(void);
// A capital letter, a digit, '\n' for Enter or '\033' for Escape.
bool ui_key_down(char key);
bool ui_key_pressed(char key);

// ---- Layout ---------------------------------------------------------------------------------------------------------

void ui_set_picture(const uint8_t *rgba, uint32_t width, uint32_t height);
void ui_draw_picture(Area area);
void ui_draw_ring(const float center[2], float radius);

typedef enum { PANE_SIDE, PANE_BAR, PANE_CARD } PaneKind;

// A card is as high as its contents, and lies on the picture.
void ui_begin_pane(const char *name, PaneKind kind, Area area);
void ui_end_pane(void);
// A dialog shuts out all else for as long as it is drawn in each frame.
void ui_begin_dialog(const char *title, float width);
void ui_end_dialog(void);

bool ui_section(const char *title, bool open_at_first);
// Starts a row with a label. The widget that follows fills it, but for room for `ui_reset` if it is `resettable`.
void ui_label(const char *label, const char *help, bool resettable);
// The next widget has a row to itself.
void ui_fill_row(void);
void ui_same_line(void);
void ui_gap(void);

// ---- Widgets: each returns whether the user changed or pressed it ---------------------------------------------------

typedef enum { INK_PLAIN, INK_FAINT, INK_ACCENT, INK_CAUTION, INK_ALARM } Ink;

__attribute__((format(printf, 2, 3))) void ui_text(Ink ink, const char *format, ...);
void ui_progress(float fraction);

typedef struct {
    int share; // It takes one of this many equal parts of the row.
    bool selected, disabled;
    const char *help;
} ButtonStyle;

bool ui_button(const char *label, ButtonStyle style);

typedef struct {
    double least, most, speed; // `speed` is for a unit that the pointer moves.
    const char *format;
} Drag;

// These belong to the last label.
bool ui_drag(double *values, int count, Drag drag);
bool ui_slider(float *value, float least, float most, const char *format);
bool ui_choice(int *chosen, const char *const *names, int count);
bool ui_check(bool *value);
bool ui_color(float linear[3]);
bool ui_reset(void);
// Returns true on Enter. With `focus` it takes the keyboard, with its text selected.
bool ui_text_field(char *text, size_t size, const char *hint, bool focus);

#ifdef __cplusplus
}
#endif
