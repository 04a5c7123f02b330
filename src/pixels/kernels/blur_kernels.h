/*
 * The row kernels of the box blur. They treat the four bytes of a pixel alike.
 *
 * Each column has the sum of its 2 * radius + 1 pixels around the current row. A running sum of
 * those along the row gives the square around each pixel. With the radius below 2^20, a column's
 * sum is below 2^29 and a square's below 2^50, so int32 and double hold them exactly.
 */
#ifndef DMG_PIXELS_KERNELS_BLUR_KERNELS_H
#define DMG_PIXELS_KERNELS_BLUR_KERNELS_H

#include <stdint.h>

enum {
	DMG_BLUR_CHANNELS = 4,
	/* Columns that a kernel may use before the first and after the last. */
	DMG_BLUR_PADDING = 8,
};

/* The SIMD kernels' arithmetic, fastest first. */
enum dmg_blur_form {
	/* Columns in 16 bits, and squares in float, times the reciprocal of the area. */
	DMG_BLUR_MULTIPLY,
	/* The same, divided by the area. */
	DMG_BLUR_DIVIDE,
	/* Columns in 32 bits, and squares in double. */
	DMG_BLUR_WIDE,
	DMG_BLUR_FORM_COUNT,
};

/*
 * A quotient is below 256, where floats are at most 2^-16 apart, and at least 1 / area below the
 * next whole number. So a float division truncates to the right number, in any rounding mode, while
 * the area is at most 2^16. The reciprocal adds up to 2^-15, which leaves a third of that area.
 */
enum {
	DMG_BLUR_MAX_MULTIPLY_RADIUS = 73,
	DMG_BLUR_MAX_DIVIDE_RADIUS = 127,
};

/* The square that is averaged. */
struct dmg_blur_square {
	int32_t radius;
	double area, reciprocal;
	/* Rounded up, so that a whole quotient is never truncated to the number below. */
	float float_reciprocal;
};

struct dmg_column_sums {
	/* 32 bits for each channel of each column and of the padding. The kernels choose the layout. */
	void *columns;
	int32_t width;
};

/* The source rows that move the column sums down by one. Both are NULL after the last. */
struct dmg_row_change {
	const uint8_t *entering, *leaving;
};

struct dmg_blur_kernels {
	void (*clear)(struct dmg_column_sums sums);
	void (*add_row)(struct dmg_column_sums sums, const uint8_t *row, int32_t times);
	/*
	 * Writes the means around the columns from `x1`, which is at most the radius, up to `x2`, and
	 * moves the sums on to the next row. The edge columns stand for those beyond them.
	 */
	void (*blur_row)(struct dmg_column_sums sums, const struct dmg_blur_square *square, int32_t x1,
		int32_t x2, uint8_t *means, const struct dmg_row_change *next);
};

extern const struct dmg_blur_kernels dmg_blur_kernels_c;

/* Only those of the target architecture are defined. */
extern const struct dmg_blur_kernels dmg_blur_kernels_simd128[DMG_BLUR_FORM_COUNT],
	dmg_blur_kernels_avx2[DMG_BLUR_FORM_COUNT];

#endif
