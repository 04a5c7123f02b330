/* A box in four 16-bit values, for the SIMD loops of the split. */
#ifndef DMG_ACCUMULATOR_COVER_BOX16_H
#define DMG_ACCUMULATOR_COVER_BOX16_H

#include "base/box.h"

/*
 * A box within 0..DMG_MAX_SIDE, indexed by axis. Low edges are stored as INT16_MAX - edge, so a
 * union is a maximum on all four values, an intersection is a minimum, and all zeroes is empty.
 */
struct dmg_box16 {
	int16_t low[2], high[2];
};

/* Converts a low edge to or from its stored form. */
static inline int16_t dmg_box16_flip(int32_t edge) {
	return (int16_t)(edge ^ INT16_MAX);
}

/* The distance between two opposite edges, as stored. */
static inline int16_t dmg_box16_span(int16_t a, int16_t b) {
	return (int16_t)(a + b - INT16_MAX);
}

static inline int32_t dmg_box16_length(struct dmg_box16 box, size_t axis) {
	return dmg_box16_span(box.low[axis], box.high[axis]);
}

static inline int32_t dmg_box16_area(struct dmg_box16 box) {
	return dmg_box16_length(box, 0) * dmg_box16_length(box, 1);
}

static inline struct dmg_box16 dmg_box16_from_box(pixman_box32_t box) {
	return (struct dmg_box16){
		{dmg_box16_flip(box.x1), dmg_box16_flip(box.y1)}, {(int16_t)box.x2, (int16_t)box.y2}};
}

static inline pixman_box32_t dmg_box16_to_box(struct dmg_box16 box) {
	return (pixman_box32_t){
		dmg_box16_flip(box.low[0]), dmg_box16_flip(box.low[1]), box.high[0], box.high[1]};
}

#endif
