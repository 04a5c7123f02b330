/* --record: a window's frame damage in a file. Each step says why on standard error if it fails. */
#ifndef EXAMPLES_COMMON_RECORDING_H
#define EXAMPLES_COMMON_RECORDING_H

#include <damage/debug.h>

#include "window.h"

struct recording {
	const char *path;
	FILE *file;
	struct dmg_recorder *recorder;
};

/* Empties the file, so call it once nothing else can stop the run. A NULL path records nothing. */
bool recording_start(struct recording *recording, struct window *window, const char *path);

/* Call before the window is destroyed. Does nothing if nothing is being recorded. */
bool recording_finish(struct recording *recording);

#endif
