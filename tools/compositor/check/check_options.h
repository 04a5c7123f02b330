/* The command line of damage-check. */
#ifndef TOOLS_COMPOSITOR_CHECK_CHECK_OPTIONS_H
#define TOOLS_COMPOSITOR_CHECK_CHECK_OPTIONS_H

#include "surface.h"

enum {
	MAX_EXCUSES = 64
};

struct time_span {
	int64_t from_ms, to_ms;
};

struct check_options {
	struct options compositor;
	/* NULL for none. */
	const char *script, *report;
	int64_t timeout_ms;
	/* A percentage, or negative for no limit. */
	double max_waste;
	/* In the coordinates of a window, and since the first one was shown. */
	struct rect ignored_areas[MAX_EXCUSES];
	struct time_span ignored_times[MAX_EXCUSES];
	size_t ignored_area_count, ignored_time_count;
};

enum options_result check_options_parse(int argc, char *argv[], struct check_options *options);

#endif
