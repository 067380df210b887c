// What the user sees of a render while it runs, and how they stop it.
#pragma once

#include "command.h"

double seconds_now(void);

// Ctrl-C ends the program at once, with STATUS_INTERRUPTED: there is no picture yet.
void progress_prepare(void);
// From here on, a first Ctrl-C ends the render early, and a second the program. A bar shows if there is a terminal.
void progress_begin(firn_settings *settings);
void progress_end(void);
bool progress_interrupted(void);
