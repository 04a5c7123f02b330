/* The final report on stdout. */
#ifndef PARTICLES_REPORT_H
#define PARTICLES_REPORT_H

#include "loop.h"

struct report {
	const struct options *options;
	enum window_backend backend;
	/* Those of a run, or under --compare one for each of the CPU's modes and then GL. */
	struct result results[MODE_COUNT + RENDERER_COUNT - 1];
	size_t result_count;
	/* The file that the last frame was written to, or NULL. */
	const char *png;
	/* The index of the result that the PNG belongs to. */
	size_t png_result;
};

_Static_assert(MAX_RUN_RESULTS <= MODE_COUNT + RENDERER_COUNT - 1, "a report must hold a run");

void report_print(const struct report *report);

#endif
