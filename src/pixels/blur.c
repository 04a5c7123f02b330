/*
 * Sums slide down the columns and then along each row. A column's sum is below 2 to the 29 and a
 * square's below 2 to the 50, so int32 and double hold them exactly.
 */
#include "blur.h"

enum {
	CHANNELS = 4
};

typedef int32_t int_channels __attribute__((vector_size(CHANNELS * sizeof(int32_t))));
typedef double real_channels __attribute__((vector_size(CHANNELS * sizeof(double))));
typedef double real_pair __attribute__((vector_size(2 * sizeof(double))));

/* In halves, as a vector that is wider than the processor's would be kept in memory. */
struct square_sum {
	real_pair low, high;
};

void dmg_blur_context_finish(struct dmg_blur_context *blurrer) {
	free(blurrer->results.items);
	free(blurrer->converted.items);
	free(blurrer->rows.items);
}

/* How many places from `low` to `high` fall on `index` when they are clamped to 0 and `last`. */
static int32_t times_sampled(int32_t index, int32_t low, int32_t high, int32_t last) {
	return (index == last ? high : index) - (index == 0 ? low : index) + 1;
}

static void start_columns(
	int32_t *restrict sums, const struct dmg_plane *source, int32_t y, int32_t radius) {
	const int32_t count = source->width * CHANNELS, last = source->height - 1;
	memset(sums, 0, (size_t)count * sizeof(*sums));
	for (int32_t row = dmg_max(y - radius, 0); row <= dmg_min(y + radius, last); row++) {
		const uint8_t *restrict bytes = dmg_plane_at(source, 0, row);
		const int32_t times = times_sampled(row, y - radius, y + radius, last);
		for (int32_t i = 0; i < count; i++) {
			sums[i] += times == 1 ? bytes[i] : times * bytes[i];
		}
	}
}

/* Moves the sums from row y - 1 to row y. */
static void slide_columns(
	int32_t *restrict sums, const struct dmg_plane *source, int32_t y, int32_t radius) {
	const uint8_t *entering = dmg_plane_at(source, 0, dmg_min(y + radius, source->height - 1));
	const uint8_t *leaving = dmg_plane_at(source, 0, dmg_max(y - radius - 1, 0));
	const int32_t count = source->width * CHANNELS;
	for (int32_t i = 0; i < count; i++) {
		sums[i] += entering[i] - leaving[i];
	}
}

static int_channels column(const int32_t *sums, int32_t x) {
	int_channels sum;
	memcpy(&sum, &sums[(ptrdiff_t)x * CHANNELS], sizeof(sum));
	return sum;
}

static inline void add(struct square_sum *sum, int_channels amount, double times) {
	const real_channels real = __builtin_convertvector(amount, real_channels);
	sum->low += (real_pair){real[0], real[1]} * times;
	sum->high += (real_pair){real[2], real[3]} * times;
}

/* Writes the means for the columns from `x1` up to `x2`. */
static void slide_row(int32_t *restrict means, const int32_t *sums, int32_t last, int32_t x1,
	int32_t x2, int32_t radius) {
	const double side = 2.0 * radius + 1, inverse = 1 / (side * side);
	// The area is odd, so its half puts every quotient further from a whole number than it can err.
	const double half = side * side / 2;
	struct square_sum sum = {{half, half}, {half, half}};
	for (int32_t x = dmg_max(x1 - radius, 0); x <= dmg_min(x1 + radius, last); x++) {
		add(&sum, column(sums, x), times_sampled(x, x1 - radius, x1 + radius, last));
	}
	for (int32_t x = x1; x < x2; x++, means += CHANNELS) {
		const real_pair low = sum.low * inverse, high = sum.high * inverse;
		const int_channels mean = __builtin_convertvector(
			((real_channels){low[0], low[1], high[0], high[1]}), int_channels);
		memcpy(means, &mean, sizeof(mean));
		const int_channels change =
			column(sums, dmg_min(x + radius + 1, last)) - column(sums, dmg_max(x - radius, 0));
		add(&sum, change, 1);
	}
}

static void narrow(uint8_t *restrict bytes, const int32_t *means, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		bytes[i] = (uint8_t)means[i];
	}
}

static pixman_box32_t reach_of(const struct dmg_plane *plane, pixman_box32_t box, int32_t radius) {
	return dmg_box_intersect(
		dmg_box_grow(box, radius), (pixman_box32_t){0, 0, plane->width, plane->height});
}

static enum dmg_status blur_box(struct dmg_blur_context *blurrer, const struct dmg_plane *result,
	const struct dmg_plane *plane, pixman_box32_t box, int32_t radius) {
	const pixman_box32_t reach = reach_of(plane, box, radius);
	struct dmg_plane source;
	const enum dmg_status status =
		dmg_scratch_read_8888(&blurrer->converted, plane, reach, &source);
	if (status != DMG_OK) {
		return status;
	}
	box = dmg_box_translate(box, -reach.x1, -reach.y1);
	int32_t *sums = blurrer->rows.items, *means = &sums[(ptrdiff_t)source.width * CHANNELS];
	start_columns(sums, &source, box.y1, radius);
	for (int32_t y = box.y1; y < box.y2; y++) {
		if (y > box.y1) {
			slide_columns(sums, &source, y, radius);
		}
		slide_row(means, sums, source.width - 1, box.x1, box.x2, radius);
		narrow(dmg_plane_at(result, 0, y - box.y1), means, result->width * CHANNELS);
	}
	return DMG_OK;
}

enum dmg_status dmg_blur_boxes(struct dmg_blur_context *blurrer, const struct dmg_plane *plane,
	struct dmg_boxes boxes, int32_t radius) {
	if (boxes.count == 0) {
		return DMG_OK;
	}
	// Boxes that sample the same pixels over and over are cheaper to blur as one.
	const pixman_box32_t extents = dmg_boxes_extents(boxes);
	uint64_t cost_apart = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		cost_apart += dmg_box_area(reach_of(plane, boxes.items[i], radius));
	}
	const bool as_one = cost_apart >= dmg_box_area(reach_of(plane, extents, radius));
	const struct dmg_boxes parts = as_one ? (struct dmg_boxes){&extents, 1} : boxes;

	const struct dmg_plane like = dmg_plane_as_8888(plane);
	if (!dmg_scratch_reserve(&blurrer->results, &like, parts) ||
		!DMG_RESERVE_BOUND(&blurrer->rows, (size_t)plane->width * 2 * CHANNELS)) {
		return DMG_ERROR_NO_MEMORY;
	}
	struct dmg_plane result;
	for (size_t i = 0; i < parts.count; i++) {
		result = dmg_scratch_take(&blurrer->results, &like, parts.items[i]);
		const enum dmg_status status = blur_box(blurrer, &result, plane, parts.items[i], radius);
		if (status != DMG_OK) {
			return status;
		}
	}
	return as_one ? dmg_plane_put(plane, boxes, &result, extents)
				  : dmg_scratch_restore(&blurrer->results, &like, plane, boxes);
}
