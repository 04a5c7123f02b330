/*
 * Pixel arrays for tracker models. `bounds` is the part in use, from the origin. Pictures are
 * copied by value, so a file may define a smaller SIDE before including this.
 */
#ifndef TESTS_UNIT_HISTORY_PICTURE_H
#define TESTS_UNIT_HISTORY_PICTURE_H

#include <string.h>

#include "support/bitmap.h"

#ifndef SIDE
#define SIDE 48
#endif

struct picture {
	uint32_t at[SIDE][SIDE];
};

/* The two pictures may be the same. */
static inline void picture_copy(
	struct picture *to, const struct picture *from, struct dmg_copy copy, pixman_box32_t bounds) {
	struct picture before;
	if (from == to) {
		before = *from;
		from = &before;
	}
	for (size_t i = 0; i < copy.boxes.count; i++) {
		const pixman_box32_t box = copy.boxes.items[i];
		require(box_contains_point(bounds, (int64_t)box.x1 - copy.dx, (int64_t)box.y1 - copy.dy) &&
				box_contains_point(
					bounds, (int64_t)box.x2 - 1 - copy.dx, (int64_t)box.y2 - 1 - copy.dy),
			"a copy reads outside the buffer");
		for (int32_t y = box.y1; y < box.y2; y++) {
			memcpy(&to->at[y][box.x1], &from->at[y - copy.dy][box.x1 - copy.dx],
				(size_t)(box.x2 - box.x1) * sizeof(uint32_t));
		}
	}
}

/* Scrolls the area by dx, dy and fills what is exposed with new content. */
static inline void picture_move(struct picture *picture, pixman_box32_t area, int32_t dx,
	int32_t dy, pixman_box32_t bounds, struct random *random) {
	const struct picture before = *picture;
	const pixman_box32_t inside = {area.x1 > 0 ? area.x1 : 0, area.y1 > 0 ? area.y1 : 0,
		area.x2 < bounds.x2 ? area.x2 : bounds.x2, area.y2 < bounds.y2 ? area.y2 : bounds.y2};
	const uint32_t noise = random_next(random);
	for (int32_t y = inside.y1; y < inside.y2; y++) {
		for (int32_t x = inside.x1; x < inside.x2; x++) {
			picture->at[y][x] = box_contains_point(inside, x - dx, y - dy)
				? before.at[y - dy][x - dx]
				: noise + (uint32_t)(y * SIDE + x);
		}
	}
}

static inline bool picture_equal(
	const struct picture *a, const struct picture *b, pixman_box32_t bounds) {
	for (int32_t y = 0; y < bounds.y2; y++) {
		if (memcmp(a->at[y], b->at[y], (size_t)bounds.x2 * sizeof(uint32_t)) != 0) {
			return false;
		}
	}
	return true;
}

#endif
