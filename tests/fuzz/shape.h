/*
 * Pixel sets anywhere in int32, without pixman. Coordinates are compressed to the boxes' edges,
 * which leaves few enough cells for a bitmap.
 */
#ifndef TESTS_FUZZ_SHAPE_H
#define TESTS_FUZZ_SHAPE_H

#include "fuzz.h"

/* Each is a truth table: bit 1 is "only in a", bit 2 "only in b" and bit 3 "in both". */
enum shape_operation {
	SHAPE_UNION = 14,
	SHAPE_INTERSECT = 8,
	SHAPE_SUBTRACT = 2,
	SHAPE_DIFFER = 6,
};

/* An owned list of boxes. The caller frees `items`. */
struct shape {
	pixman_box32_t *items;
	size_t count;
};

static inline struct dmg_boxes shape_boxes(struct shape shape) {
	return (struct dmg_boxes){shape.items, shape.count};
}

/* Allocates `count` zeroed boxes. */
struct shape shape_create(size_t count);
/* The inputs may overlap or be empty. The result is in the one form that pixman allows. */
struct shape shape_combine(struct dmg_boxes a, struct dmg_boxes b, enum shape_operation operation);
bool shape_equal(struct dmg_boxes a, struct dmg_boxes b);

static inline int32_t saturated(int64_t value) {
	return value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : (int32_t)value;
}

#endif
