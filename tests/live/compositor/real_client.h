/* Runs a real program, verified, on each kind of output. */
#ifndef TESTS_LIVE_COMPOSITOR_SURVEY_H
#define TESTS_LIVE_COMPOSITOR_SURVEY_H

#include "run.h"

struct survey {
	const char *const *program;
	/* How many buffers it must have committed before a run is ended, and on how many surfaces. */
	int buffers, surfaces;
	/* The most of the output that a frame may repaint, on average. */
	int repainted_percent;
	/* Shuffling such a window rightly repaints everything. */
	bool fills_output;
};

/* Scales 1, 1.25 and 2 and a rotated output at once, and one more that shuffles and highlights. */
void survey_expect_clean(const struct survey *survey);

#endif
