/* One blit, blend or fill, checked against pixman. */
#ifndef TESTS_UNIT_PIXELS_PAINT_ORACLE_H
#define TESTS_UNIT_PIXELS_PAINT_ORACLE_H

#include "canvas.h"

enum {
	KERNEL_FORMATS = 14,
};

/* Those that the kernels convert and blend. Neighbours differ only in alpha, or the last in order.
 */
extern const pixman_format_code_t kernel_formats[KERNEL_FORMATS];

enum paint_op {
	BLIT,
	BLEND,
	BLEND_FADED,
	FILL,
	BLEND_COLOR,
	PAINT_OP_COUNT,
};

/*
 * After a blend to or from 10 bits, takes each pixel that is within a level of the expected one, on
 * processors where pixman's floats may round otherwise. Does nothing on x86-64 and aarch64.
 */
void allow_float_rounding(
	const struct canvas *expected, const struct canvas *actual, pixman_format_code_t source);

/* pixman paints a copy of the target first, so the source may share the target's memory. */
void check_paint_op(enum paint_op op, struct random *random, const struct canvas *target,
	struct dmg_boxes clip, pixman_image_t *source, pixman_box32_t part, int32_t x, int32_t y);

/* A second image on the canvas's memory, beginning `rows` rows down and `words` words in. */
struct view {
	pixman_format_code_t format;
	int32_t rows, words;
	bool flipped;
};

pixman_image_t *view_create(const struct canvas *canvas, struct view view);

#endif
