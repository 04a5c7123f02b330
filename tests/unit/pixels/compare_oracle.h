/* The oracle for comparing and refining, which looks at one pixel at a time. */
#ifndef TESTS_UNIT_PIXELS_COMPARE_ORACLE_H
#define TESTS_UNIT_PIXELS_COMPARE_ORACLE_H

#include "canvas.h"

enum {
	CELL = 16,
	MAX_WIDTH = 210,
	MAX_HEIGHT = 40,
	LAYOUT_COUNT = 13,
};

struct layout {
	pixman_format_code_t format;
	size_t bytes;
	/* The bits of a 16-bit or 32-bit pixel that are in no channel. */
	uint32_t padding;
};

extern const struct layout layouts[LAYOUT_COUNT];

struct dmg_accumulator *exact_accumulator(int32_t width, int32_t height);

/* Compares and refines two new images that differ here and there. The boxes must be disjoint. */
void check_changes(struct random *random, struct layout layout, int32_t width, int32_t height,
	struct dmg_boxes declared);

#endif
