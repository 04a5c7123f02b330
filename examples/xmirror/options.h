/* The command line. */
#ifndef EXAMPLES_XMIRROR_OPTIONS_H
#define EXAMPLES_XMIRROR_OPTIONS_H

#include "window.h"

struct options {
	const char *source;
	/* 0 for the whole screen. */
	uint32_t window;
	enum window_backend backend;
	/* 0 for no limit. */
	int64_t frames;
	const char *png;
	bool refine, json;
};

enum options_outcome {
	OPTIONS_RUN,
	/* Help or the version has been printed. */
	OPTIONS_ANSWERED,
	/* The reason has been printed. */
	OPTIONS_REFUSED,
};

enum options_outcome options_parse(int argc, char *argv[], struct options *options);

#endif
