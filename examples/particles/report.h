/* The figures on standard output, for people or as JSON. */
#ifndef PARTICLES_REPORT_H
#define PARTICLES_REPORT_H

#include "player.h"

struct report {
	const struct options *options;
	enum window_backend backend;
	/* One, or under --compare one for each mode in order. */
	struct result results[MODE_COUNT];
	size_t result_count;
	/* The file that the last frame was written to, or NULL. */
	const char *png;
};

void report_print(const struct report *report);

#endif
