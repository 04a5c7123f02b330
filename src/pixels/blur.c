/*
 * A box blur with running sums, down the columns and then along each row. A column's sum is below
 * 2^29 and a square's below 2^50, so int32 and double hold them exactly.
 */
#include "blur.h"

#include "base/simd.h"

enum {
	CHANNELS = 4
};

_Static_assert(DMG_SIMD_WIDTH == CHANNELS, "a lane holds a channel");

/* Two channels in each vector. */
struct square_sum {
	dmg_simd_f64 low, high;
};

void dmg_blur_context_finish(struct dmg_blur_context *context) {
	free(context->results.items);
	free(context->converted.items);
	free(context->rows.items);
}

void dmg_blur_context_trim(struct dmg_blur_context *context) {
	DMG_TRIM_SCRATCH(&context->results);
	DMG_TRIM_SCRATCH(&context->converted);
	DMG_TRIM_SCRATCH(&context->rows);
}

/* How many coordinates from `low` to `high` land on `index` once clamped between 0 and `last`. */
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

static dmg_simd_i32 column(const int32_t *sums, int32_t x) {
	return dmg_simd_load(&sums[(ptrdiff_t)x * CHANNELS]);
}

static inline void add(struct square_sum *sum, dmg_simd_i32 amount, double times) {
	const dmg_simd_f64_wide wide = __builtin_convertvector(amount, dmg_simd_f64_wide);
	sum->low += (dmg_simd_f64){wide[0], wide[1]} * times;
	sum->high += (dmg_simd_f64){wide[2], wide[3]} * times;
}

/* Writes the means for the columns from `x1` up to `x2`. */
static void slide_row(int32_t *restrict means, const int32_t *sums, int32_t last, int32_t x1,
	int32_t x2, int32_t radius) {
	const double side = 2.0 * radius + 1, inverse = 1 / (side * side);
	// The area is odd, so no quotient is then within rounding error of a whole number.
	const double half = side * side / 2;
	struct square_sum sum = {{half, half}, {half, half}};
	for (int32_t x = dmg_max(x1 - radius, 0); x <= dmg_min(x1 + radius, last); x++) {
		add(&sum, column(sums, x), times_sampled(x, x1 - radius, x1 + radius, last));
	}
	for (int32_t x = x1; x < x2; x++, means += CHANNELS) {
		const dmg_simd_f64 low = sum.low * inverse, high = sum.high * inverse;
		const dmg_simd_i32 mean = __builtin_convertvector(
			((dmg_simd_f64_wide){low[0], low[1], high[0], high[1]}), dmg_simd_i32);
		dmg_simd_store(means, mean);
		const dmg_simd_i32 change =
			column(sums, dmg_min(x + radius + 1, last)) - column(sums, dmg_max(x - radius, 0));
		add(&sum, change, 1);
	}
}

static void narrow(uint8_t *restrict bytes, const int32_t *means, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		bytes[i] = (uint8_t)means[i];
	}
}

static pixman_box32_t footprint(const struct dmg_plane *plane, pixman_box32_t box, int32_t radius) {
	return dmg_box_intersect(
		dmg_box_grow(box, radius), (pixman_box32_t){0, 0, plane->width, plane->height});
}

static enum dmg_status blur_box(struct dmg_blur_context *context, const struct dmg_plane *result,
	const struct dmg_plane *plane, pixman_box32_t box, int32_t radius) {
	const pixman_box32_t sampled = footprint(plane, box, radius);
	struct dmg_plane source;
	const enum dmg_status status =
		dmg_scratch_read_8888(&context->converted, plane, sampled, &source);
	if (status != DMG_OK) {
		return status;
	}
	box = dmg_box_translate(box, -sampled.x1, -sampled.y1);
	int32_t *sums = context->rows.items, *means = &sums[(ptrdiff_t)source.width * CHANNELS];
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

enum dmg_status dmg_blur_boxes(struct dmg_blur_context *context, const struct dmg_plane *plane,
	struct dmg_boxes boxes, int32_t radius) {
	if (boxes.count == 0) {
		return DMG_OK;
	}
	// Boxes whose footprints overlap heavily are cheaper to blur as one.
	const pixman_box32_t extents = dmg_boxes_extents(boxes);
	uint64_t separate_cost = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		separate_cost += dmg_box_area(footprint(plane, boxes.items[i], radius));
	}
	const bool as_one = separate_cost >= dmg_box_area(footprint(plane, extents, radius));
	const struct dmg_boxes parts = as_one ? (struct dmg_boxes){&extents, 1} : boxes;

	const struct dmg_plane layout = dmg_plane_as_8888(plane);
	if (!dmg_scratch_reserve(&context->results, &layout, parts) ||
		!DMG_RESERVE_BOUND(&context->rows, (size_t)plane->width * 2 * CHANNELS)) {
		return DMG_ERROR_NO_MEMORY;
	}
	struct dmg_plane result;
	for (size_t i = 0; i < parts.count; i++) {
		result = dmg_scratch_take(&context->results, &layout, parts.items[i]);
		const enum dmg_status status = blur_box(context, &result, plane, parts.items[i], radius);
		if (status != DMG_OK) {
			return status;
		}
	}
	return as_one ? dmg_plane_put(plane, boxes, &result, extents)
				  : dmg_scratch_restore(&context->results, &layout, plane, boxes);
}
