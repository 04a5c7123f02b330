/* Rectangles as they arrive, in memory that follows their union and not their number. */
#ifndef TOOLS_TRACE_READ_PILE_H
#define TOOLS_TRACE_READ_PILE_H

#include <damage/accumulator.h>

enum {
	PILE_SLACK = 1 << 16
};

struct pile {
	struct dmg_accumulator *accumulator;
	/* The boxes that it held when they were last merged, and those added since. */
	size_t merged, added;
};

/* Left alone, an accumulator with a high limit for exact boxes would list millions first. */
static inline void pile_add(struct pile *pile, const int32_t rect[static 4]) {
	dmg_accumulator_add_rect(pile->accumulator, rect[0], rect[1], rect[2], rect[3]);
	if (++pile->added > 2 * pile->merged + PILE_SLACK) {
		pile->merged = dmg_accumulator_boxes(pile->accumulator).count;
		pile->added = 0;
	}
}

static inline void pile_clear(struct pile *pile) {
	dmg_accumulator_clear(pile->accumulator);
	pile->merged = pile->added = 0;
}

#endif
