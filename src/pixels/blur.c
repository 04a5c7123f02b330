/*
 * A box blur with running sums, down the columns and then along each row. A column's sum is below
 * 2^29 and a square's below 2^50, so int32 and double hold them exactly.
 *
 * Results wait in scratch memory until nothing more reads the pixels that they replace. A few boxes
 * far apart are each blurred, and then all written. Otherwise their bounding box is blurred in
 * strips, and each strip is written through the boxes once the next has been read.
 */
#include "blur.h"

#include "base/simd.h"

enum {
	CHANNELS = 4,
	/* A strip sums the radius above and below it anew, so it is several times as tall. */
	STRIP_RADII = 8,
	MIN_STRIP_HEIGHT = 64,
};

/* In the time that it takes to blur a pixel. */
enum {
	ROW_COST = 6,
	BOX_COST = 12,
	/* With pixman's setup for reading and writing it. */
	CONVERTED_BOX_COST = 160,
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
	// The edge columns stand for those beyond them.
	add(&sum, column(sums, 0), dmg_max(radius - x1, 0));
	add(&sum, column(sums, last), dmg_max(x1 + radius - last, 0));
	int32_t start = dmg_max(x1 - radius, 0);
	const int32_t end = dmg_min(x1 + radius, last) + 1;
	// Four columns still fit int32.
	for (; start + 4 <= end; start += 4) {
		add(&sum,
			column(sums, start) + column(sums, start + 1) + column(sums, start + 2) +
				column(sums, start + 3),
			1);
	}
	for (; start < end; start++) {
		add(&sum, column(sums, start), 1);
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

static enum dmg_status blur_each(struct dmg_blur_context *context, const struct dmg_plane *plane,
	struct dmg_boxes boxes, int32_t radius) {
	const struct dmg_plane layout = dmg_plane_as_8888(plane);
	enum dmg_status status =
		dmg_scratch_reserve(&context->results, &layout, boxes) ? DMG_OK : DMG_ERROR_NO_MEMORY;
	for (size_t i = 0; i < boxes.count && status == DMG_OK; i++) {
		const struct dmg_plane result =
			dmg_scratch_take(&context->results, &layout, boxes.items[i]);
		status = blur_box(context, &result, plane, boxes.items[i], radius);
	}
	return status == DMG_OK ? dmg_scratch_restore(&context->results, &layout, plane, boxes)
							: status;
}

/* Writing a strip visits every box, so it also has more pixels than there are boxes. */
static int32_t strip_height(pixman_box32_t extents, size_t box_count, int32_t radius) {
	const uint64_t for_boxes = 4 * (uint64_t)box_count / (uint64_t)(extents.x2 - extents.x1);
	return dmg_max(dmg_max(STRIP_RADII * radius, MIN_STRIP_HEIGHT),
		for_boxes < DMG_MAX_SIDE ? (int32_t)for_boxes : DMG_MAX_SIDE);
}

static pixman_box32_t strip_at(pixman_box32_t extents, int32_t y, int32_t height) {
	return (pixman_box32_t){extents.x1, y, extents.x2, dmg_min(y + height, extents.y2)};
}

static enum dmg_status blur_extents(struct dmg_blur_context *context, const struct dmg_plane *plane,
	struct dmg_boxes boxes, pixman_box32_t extents, int32_t radius) {
	const int32_t height = strip_height(extents, boxes.count, radius);
	const struct dmg_plane layout = dmg_plane_as_8888(plane);
	const pixman_box32_t two_strips = strip_at(extents, extents.y1, 2 * height);
	if (!dmg_scratch_reserve(&context->results, &layout, (struct dmg_boxes){&two_strips, 1})) {
		return DMG_ERROR_NO_MEMORY;
	}
	const struct dmg_plane results = dmg_scratch_take(&context->results, &layout, two_strips);
	struct dmg_plane waiting = {0};
	enum dmg_status status = DMG_OK;
	int32_t y = extents.y1;
	for (int32_t i = 0; y < extents.y2 && status == DMG_OK; i++, y += height) {
		const pixman_box32_t strip = strip_at(extents, y, height);
		const struct dmg_plane result =
			dmg_plane_view(&results, dmg_box_translate(strip, -strip.x1, i % 2 * height - y));
		status = blur_box(context, &result, plane, strip, radius);
		if (status == DMG_OK && i > 0) {
			status = dmg_plane_put(plane, boxes, &waiting, strip_at(extents, y - height, height));
		}
		waiting = result;
	}
	return status == DMG_OK
		? dmg_plane_put(plane, boxes, &waiting, strip_at(extents, y - height, height))
		: status;
}

static uint64_t cost_of(const struct dmg_plane *plane, pixman_box32_t box, int32_t radius) {
	return dmg_box_area(footprint(plane, box, radius)) + (uint64_t)(box.y2 - box.y1) * ROW_COST +
		(dmg_format_is_8888(plane->format) ? BOX_COST : CONVERTED_BOX_COST);
}

enum dmg_status dmg_blur_boxes(struct dmg_blur_context *context, const struct dmg_plane *plane,
	struct dmg_boxes boxes, int32_t radius, const struct dmg_parallel_for *parallel) {
	(void)parallel;
	if (boxes.count == 0) {
		return DMG_OK;
	}
	if (!DMG_RESERVE_BOUND(&context->rows, (size_t)plane->width * 2 * CHANNELS)) {
		return DMG_ERROR_NO_MEMORY;
	}
	const pixman_box32_t extents = dmg_boxes_extents(boxes);
	const uint64_t cost_as_one = cost_of(plane, extents, radius);
	uint64_t cost = 0;
	for (size_t i = 0; i < boxes.count && cost < cost_as_one; i++) {
		cost += cost_of(plane, boxes.items[i], radius);
	}
	return cost < cost_as_one ? blur_each(context, plane, boxes, radius)
							  : blur_extents(context, plane, boxes, extents, radius);
}
