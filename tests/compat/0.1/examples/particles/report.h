/* The figures on standard output, for people or as JSON. */
#ifndef PARTICLES_REPORT_H
#define PARTICLES_REPORT_H

#include "player.h"

struct report {
	const struct options *options;
	enum window_backend backend;
	/* One, or under --compare one for each of the CPU's modes and then each GL renderer. */
	struct result results[MODE_COUNT + RENDERER_COUNT - 1];
	size_t result_count;
	/* The file that the last frame was written to, or NULL. */
	const char *png;
	/* The result that names it. */
	size_t png_result;
};

void report_print(const struct report *report);

#endif
