/* Random frames for viewers of different speeds, for seeded tests and the fuzzer. */
#ifndef TESTS_UNIT_HISTORY_VIEWER_OPS_H
#define TESTS_UNIT_HISTORY_VIEWER_OPS_H

#include "viewer_model.h"

struct viewer_ops {
	struct viewer_model model;
	/* Areas that scroll again and again, so that moves can be combined. */
	pixman_box32_t areas[3];
	/* The copies that went to viewers more than one frame behind. */
	int64_t late_copies;
};

struct viewer_ops viewer_ops_create(uint64_t seed, bool has_tracker);

/* Makes one frame, and updates some of the viewers. */
void viewer_ops_frame(struct viewer_ops *ops);

#endif
