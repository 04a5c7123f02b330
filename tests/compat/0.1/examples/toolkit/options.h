/* The command line of damage-toolkit. */
#ifndef EXAMPLES_TOOLKIT_OPTIONS_H
#define EXAMPLES_TOOLKIT_OPTIONS_H

#include "flags.h"

struct options {
	struct common_options common;
	double scale;
	bool verify, forget_caret, highlight, help;
};

/* Returns false once it has reported a bad command line. */
bool options_parse(struct options *options, int argc, char *argv[]);

void options_print_help(void);

#endif
