/* Finds pixels that a program should have repainted, and did not. */
#ifndef TOOLS_COMPOSITOR_CHECK_FORGOTTEN_H
#define TOOLS_COMPOSITOR_CHECK_FORGOTTEN_H

#include "run.h"

/* Watches until the program is at rest or the time is up, and checks it then and on the way. */
void forgotten_watch(struct run *run);

#endif
