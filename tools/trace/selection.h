/* Iterates over the frames of the surface and space that the command line selects. */
#ifndef TOOLS_TRACE_SELECTION_H
#define TOOLS_TRACE_SELECTION_H

#include "catalog.h"
#include "options.h"
#include "spool.h"

struct selection {
	const struct options *options;
	const struct surface *surface;
	/* The progress label for the second pass, or NULL for no progress line. */
	const char *activity;

	struct catalog catalog;
	struct spool spool;
	uint64_t frames_read;
};

/* Reads the whole trace. Prints an error on failure. Call selection_finish() either way. */
bool selection_open(struct selection *selection, const struct options *options);
void selection_finish(struct selection *selection);

/* Call once for each of the surface's frames. Prints an error on failure. */
bool selection_next(struct selection *selection, struct spooled_frame *frame);

#endif
