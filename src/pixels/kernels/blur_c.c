/* The blur's kernels in plain C. */
#include "base/box.h"
#include "blur_kernels.h"

enum {
	/* Sums are divided in a loop of their own, which a compiler can vectorise. */
	CHUNK_PIXELS = 64
};

static int32_t *column_at(struct dmg_column_sums sums, int32_t x) {
	return (int32_t *)sums.columns + (ptrdiff_t)x * DMG_BLUR_CHANNELS;
}

static void clear(struct dmg_column_sums sums) {
	memset(sums.columns, 0, (size_t)sums.width * DMG_BLUR_CHANNELS * sizeof(int32_t));
}

static void add_row(struct dmg_column_sums sums, const uint8_t *row, int32_t times) {
	int32_t *restrict channels = sums.columns;
	for (int32_t i = 0; i < sums.width * DMG_BLUR_CHANNELS; i++) {
		channels[i] += times == 1 ? row[i] : times * row[i];
	}
}

static void move_down(struct dmg_column_sums sums, struct dmg_row_change change) {
	int32_t *restrict channels = sums.columns;
	for (int32_t i = 0; i < sums.width * DMG_BLUR_CHANNELS; i++) {
		channels[i] += change.entering[i] - change.leaving[i];
	}
}

static inline void add_column(double *total, const int32_t *column, int32_t times) {
	for (int i = 0; i < DMG_BLUR_CHANNELS; i++) {
		total[i] += (double)times * column[i];
	}
}

static void blur_row(struct dmg_column_sums sums, const struct dmg_blur_square *square, int32_t x1,
	int32_t x2, uint8_t *restrict means, const struct dmg_row_change *next) {
	const int32_t radius = square->radius, last = sums.width - 1;
	// The area is odd, so no quotient is then within rounding error of a whole number.
	const double half = square->area / 2;
	double total[DMG_BLUR_CHANNELS] = {half, half, half, half};
	// Begin with the square before the first.
	const int32_t end = dmg_min(x1 + radius, sums.width);
	add_column(total, column_at(sums, 0), radius + 1 - x1);
	add_column(total, column_at(sums, last), x1 + radius - end);
	for (int32_t x = 0; x < end; x++) {
		add_column(total, column_at(sums, x), 1);
	}
	for (int32_t x = x1; x < x2;) {
		double totals[CHUNK_PIXELS * DMG_BLUR_CHANNELS];
		const int32_t count = dmg_min(x2 - x, CHUNK_PIXELS) * DMG_BLUR_CHANNELS;
		for (int32_t at = 0; at < count; at += DMG_BLUR_CHANNELS, x++) {
			const int32_t *entering = column_at(sums, dmg_min(x + radius, last));
			const int32_t *leaving = column_at(sums, dmg_max(x - radius - 1, 0));
			for (int i = 0; i < DMG_BLUR_CHANNELS; i++) {
				total[i] += entering[i] - leaving[i];
				totals[at + i] = total[i];
			}
		}
		for (int32_t i = 0; i < count; i++) {
			*means++ = (uint8_t)(totals[i] * square->reciprocal);
		}
	}
	if (next->entering != NULL) {
		move_down(sums, *next);
	}
}

const struct dmg_blur_kernels dmg_blur_kernels_c = {clear, add_row, blur_row};
