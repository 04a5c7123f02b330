/* The command line of damage-toolkit. */
#ifndef EXAMPLES_TOOLKIT_OPTIONS_H
#define EXAMPLES_TOOLKIT_OPTIONS_H

#include "window.h"

struct options {
	struct window_options window;
	double scale;
	int64_t frames;
	const char *png;
	bool verify, forget_caret, highlight, json, help;
};

/* Returns false once it has reported a bad command line. */
bool options_parse(struct options *options, int argc, char *argv[]);

void options_print_help(void);

#endif
