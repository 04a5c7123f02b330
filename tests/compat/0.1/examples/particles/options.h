/* The command line. */
#ifndef PARTICLES_OPTIONS_H
#define PARTICLES_OPTIONS_H

#include "flags.h"
#include "stage.h"

struct options {
	struct common_options common;
	struct stage_options stage;
	/* What the keys can change later. */
	struct stage_settings settings;
	/* The side of the atlas's one page, or 0 for the library's pages and budget. */
	int32_t atlas_size;
	bool hold, compare;
};

enum options_outcome options_parse(int argc, char *argv[], struct options *options);

#endif
