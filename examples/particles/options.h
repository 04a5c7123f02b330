/* The command line of damage-particles. */
#ifndef PARTICLES_OPTIONS_H
#define PARTICLES_OPTIONS_H

#include "flags.h"
#include "scene.h"

struct options {
	struct common_options common;
	struct scene_options scene;
	/* What the keys can change later. */
	struct scene_settings settings;
	/* The side of the atlas's one page, or 0 for the library's pages and budget. */
	int32_t atlas_size;
	/* How many threads paint on the CPU, the main one included. */
	int32_t threads;
	bool hold, compare;
};

enum options_result options_parse(int argc, char *argv[], struct options *options);

#endif
