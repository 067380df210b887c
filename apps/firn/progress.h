// What the user sees of a render while it runs, and how they stop it.
#pragma once

#include "command.h"

double seconds_now(void);

// Ctrl-C ends the program at once, with STATUS_INTERRUPTED: there is no picture yet. A bar needs a terminal too.
void progress_prepare(bool with_bar);
// From here on, a first Ctrl-C ends the render early, and a second the program.
void progress_begin(firn_settings *settings);
// SIGTERM too ends the render early, however often it comes.
void progress_catch_termination(void);
// The part of the bar that the next picture fills.
void progress_span(double from, double to);
void progress_end(void);
// Ctrl-C ends the program at once again.
void progress_rest(void);

// By either signal, and by SIGTERM.
bool progress_interrupted(void);
bool progress_terminated(void);

// A line on standard error, without control characters.
[[gnu::format(printf, 1, 2)]] void progress_tell(const char *format, ...);
