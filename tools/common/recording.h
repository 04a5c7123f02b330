/* --record: writes a window's frame damage to a file. Functions print an error on failure. */
#ifndef TOOLS_COMMON_RECORDING_H
#define TOOLS_COMMON_RECORDING_H

#include <damage/debug.h>

#include "window.h"

struct recording {
	const char *path;
	FILE *file;
	struct dmg_recorder *recorder;
};

/* Truncates the file, so call it after all other setup. A NULL path records nothing. */
bool recording_start(struct recording *recording, struct window *window, const char *path);

/* Call before the window is destroyed. Does nothing if nothing is being recorded. */
bool recording_finish(struct recording *recording);

#endif
