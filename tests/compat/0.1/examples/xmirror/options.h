/* The command line. */
#ifndef EXAMPLES_XMIRROR_OPTIONS_H
#define EXAMPLES_XMIRROR_OPTIONS_H

#include "flags.h"

struct options {
	struct common_options common;
	const char *source;
	/* 0 for the whole screen. */
	uint32_t window;
	bool refine;
};

enum options_outcome options_parse(int argc, char *argv[], struct options *options);

#endif
