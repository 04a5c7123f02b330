/* The command line. */
#ifndef PARTICLES_OPTIONS_H
#define PARTICLES_OPTIONS_H

#include "stage.h"
#include "window.h"

struct options {
	struct window_options window;
	struct stage_options stage;
	/* What the keys can change later. */
	struct stage_settings settings;
	/* The side of the atlas's one page, or 0 for the library's pages and budget. */
	int32_t atlas_size;
	/* Zero runs until the window is closed. */
	uint64_t frames;
	/* NULL for none. */
	const char *png;
	bool hold, compare, json;
};

enum options_outcome {
	OPTIONS_RUN,
	/* The help or the version has been printed. */
	OPTIONS_ANSWERED,
	/* The reason has been printed. */
	OPTIONS_REFUSED,
};

enum options_outcome options_parse(int argc, char *argv[], struct options *options);

#endif
