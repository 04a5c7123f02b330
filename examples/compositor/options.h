/* The command line. */
#ifndef EXAMPLES_COMPOSITOR_OPTIONS_H
#define EXAMPLES_COMPOSITOR_OPTIONS_H

#include <damage/mapping.h>

#include "window.h"

struct options {
	struct window_options window;
	int32_t scale_120;
	enum dmg_transform transform;
	bool shuffle, highlight, refine, verify, json;
	/* Zero means until the program ends. */
	uint64_t frames;
	const char *png;
	/* The program and its arguments, ended by NULL. */
	char **program;
};

enum options_outcome {
	OPTIONS_RUN,
	/* --help or --version has been printed. */
	OPTIONS_ANSWERED,
	/* The reason has been printed. */
	OPTIONS_REFUSED,
};

enum options_outcome options_parse(int argc, char *argv[], struct options *options);

#endif
