/* What damage-wlroots puts in the environment, and how the preload takes it out again. */
#ifndef TOOLS_WLROOTS_ENVIRONMENT_H
#define TOOLS_WLROOTS_ENVIRONMENT_H

#include <stdbool.h>

/* Set only for the program that damage-wlroots runs, and not for those that a wrapper starts. */
#define FIRST_PROGRAM_VARIABLE "DAMAGE_WLROOTS_FIRST"

/* LD_PRELOAD has no quoting, so an awkward path is given as this and an inherited descriptor. */
#define DESCRIPTOR_PREFIX "/proc/self/fd/"

/* Returns whether FIRST_PROGRAM_VARIABLE was set, and removes it. */
bool environment_take_first(void);

/* Removes `entry` from LD_PRELOAD, and closes its descriptor if it names one. */
void environment_remove_preload(const char *entry);

#endif
