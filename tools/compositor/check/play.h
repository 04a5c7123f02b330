/* Carries out a script's commands. */
#ifndef TOOLS_COMPOSITOR_CHECK_PLAY_H
#define TOOLS_COMPOSITOR_CHECK_PLAY_H

#include "run.h"
#include "script.h"

/*
 * Releases what the script leaves held. If a command cannot be carried out, as when the program has
 * ended before its input, it calls run_fail() with the line's number and stops.
 */
void play_script(struct run *run, const struct script *script);

#endif
