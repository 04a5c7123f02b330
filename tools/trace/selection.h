/* The frames of the one surface, in the one space, that the command line asks for. */
#ifndef TOOLS_TRACE_SELECTION_H
#define TOOLS_TRACE_SELECTION_H

#include "catalog.h"
#include "options.h"
#include "spool.h"

struct selection {
	const struct options *options;
	const struct surface *surface;
	/* What the progress line calls the second pass. With NULL there is none. */
	const char *activity;

	struct catalog catalog;
	struct spool spool;
	uint64_t frames_given;
};

/* Reads the whole trace. Returns false once it has said what is wrong. Either way, finish it. */
bool selection_open(struct selection *selection, const struct options *options);
void selection_finish(struct selection *selection);

/* Call once for each of the surface's frames. Returns false once it has said what is wrong. */
bool selection_next(struct selection *selection, struct trace_view *view);

#endif
