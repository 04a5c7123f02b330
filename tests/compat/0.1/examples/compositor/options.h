/* The command line. */
#ifndef EXAMPLES_COMPOSITOR_OPTIONS_H
#define EXAMPLES_COMPOSITOR_OPTIONS_H

#include <damage/mapping.h>

#include "flags.h"

struct options {
	struct common_options common;
	int32_t scale_120;
	enum dmg_transform transform;
	bool shuffle, highlight, refine, verify;
	/* The program and its arguments, ended by NULL. */
	char **program;
};

enum options_outcome options_parse(int argc, char *argv[], struct options *options);

#endif
