/* Point-in-box test, shared by the oracles. */
#ifndef TESTS_SUPPORT_BOX_H
#define TESTS_SUPPORT_BOX_H

#include <pixman.h>
#include <stdbool.h>

static inline bool box_contains_point(pixman_box32_t box, int64_t x, int64_t y) {
	return box.x1 <= x && x < box.x2 && box.y1 <= y && y < box.y2;
}

#endif
