/* The command line of damage-compositor. */
#ifndef TOOLS_COMPOSITOR_OPTIONS_H
#define TOOLS_COMPOSITOR_OPTIONS_H

#include <damage/mapping.h>

#include "flags.h"

struct options {
	struct common_options common;
	int32_t scale_120, threads;
	enum dmg_transform transform;
	bool shuffle, highlight, refine, verify;
	/* Only for WLCS, many of whose clients attach a buffer and expect their configure after it. */
	bool allows_early_buffers;
	/* The program and its arguments, NULL-terminated. */
	char **program;
};

/* The values of --scale and --transform. Each prints an error on failure. */
bool options_parse_scale(struct options *options, const char *value);
bool options_parse_transform(struct options *options, const char *value);

enum options_result options_parse(int argc, char *argv[], struct options *options);

#endif
