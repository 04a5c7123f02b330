/* The sampling arithmetic of docs/pixels.md, pixel by pixel. */
#ifndef TESTS_UNIT_PIXELS_SAMPLE_ORACLE_H
#define TESTS_UNIT_PIXELS_SAMPLE_ORACLE_H

#include "canvas.h"

/* So many 256ths of a texel pass in so many pixels. */
struct step {
	int64_t subpixels, pixels;
};

struct view {
	int32_t transform;
	/* Of the transformed buffer. */
	int32_t width, height;
	struct dmg_fixed_rect crop;
	pixman_box32_t box;
	struct step step_x, step_y;
	enum dmg_filter filter;
};

/* The first byte of the texel at (u, v) of the transformed buffer, clamped to the crop. */
const uint8_t *texel_bytes(
	const struct canvas *buffer, const struct view *view, int64_t u, int64_t v);

/* What the pixel (x, y) of the box shows of a buffer in an 8888 format. */
uint32_t expected_sample(
	const struct canvas *buffer, const struct view *view, int64_t x, int64_t y);

#endif
