/* The mixing arithmetic of docs/pixels.md, pixel by pixel. */
#ifndef TESTS_UNIT_PIXELS_MIX_ORACLE_H
#define TESTS_UNIT_PIXELS_MIX_ORACLE_H

#include "canvas.h"

struct mix_format {
	pixman_format_code_t code;
	/* The bits of each channel, and of the padding. */
	uint32_t masks[4];
};

/* The first is a8r8g8b8, and the second r5g6b5. */
extern const struct mix_format mix_formats[15];

/* Mixes `box` of `below` into `above`, by the opacity and the rounded corners of `shape`. */
void expect_mix(const struct canvas *above, const struct canvas *below,
	const struct mix_format *format, pixman_box32_t box, uint8_t opacity, pixman_box32_t shape,
	int32_t radius);

#endif
