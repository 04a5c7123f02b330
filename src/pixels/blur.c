/*
 * Blurs in place: results wait in scratch memory until nothing more reads the pixels that they
 * replace. That takes two passes, each shared among threads in bands of rows.
 *
 * A few boxes far apart are each blurred in the first pass, and written in the second. Otherwise
 * their bounding box is blurred in strips, and each strip is written through the boxes once the
 * blur is a radius past it. Only the ends of a band, which its neighbours read, are left for the
 * second pass:
 *
 *     head      kept in the first slots     the band above reads these rows
 *     ...       written in the first pass
 *     tail      still in a ring of slots    the band below reads these
 */
#include "blur.h"

#include "base/parallel.h"
#include "blur_rows.h"

enum {
	/* Rows are converted and written in strips: enough to repay a call, and few to stay cached. */
	MIN_STRIP_ROWS = 8,
	MIN_STRIP_PIXELS = 8 << 10,
	STRIP_PIXELS_PER_BOX = 16,
	MAX_ROWS_FOR_CUTS = 64,
	/* Copying fewer pixels does not repay waking a thread. */
	MIN_WRITTEN_PIXELS = 256 << 10,
};

/* In the time that it takes to add a pixel to the column sums. */
enum {
	PIXEL_COST = 5,
	SAMPLED_ROW_COST = 40,
	ROW_COST = 120,
	BOX_COST = 400,
	/* With the setup for converting it both ways. */
	CONVERTED_BOX_COST = 2000,
	/* Less does not repay waking a thread. */
	MIN_BAND_COST = 768 << 10,
};

/* How each band of the bounding box is divided. The numbers of slots count strips. */
struct strips {
	int32_t height;
	int32_t head_slots, ring_slots;
	/* The rows of results that one band has. */
	int32_t kept_rows;
};

struct blur {
	struct dmg_blur_context *context;
	const struct dmg_plane *plane;
	/* The format of the results. */
	struct dmg_plane layout;
	struct dmg_boxes boxes;
	pixman_box32_t extents;
	int32_t radius;
	/* Of blurring the boxes one by one, if that is the method. */
	int64_t cost;
	int32_t bands;
	/* The rows of all bands, one band below another. The results are only for strips. */
	struct dmg_plane converted, results;
	struct strips strips;
	/* About what the second pass writes. */
	int64_t kept_pixels;
};

void dmg_blur_context_finish(struct dmg_blur_context *context) {
	free(context->results.items);
	free(context->converted.items);
	free(context->sums.items);
}

void dmg_blur_context_trim(struct dmg_blur_context *context) {
	DMG_TRIM_SCRATCH(&context->results);
	DMG_TRIM_SCRATCH(&context->converted);
	DMG_TRIM_SCRATCH(&context->sums);
}

static bool is_converted(const struct blur *blur) {
	return blur->layout.format != blur->plane->format;
}

static inline int64_t cost_of(const struct blur *blur, pixman_box32_t box) {
	const pixman_box32_t sampled = dmg_blur_footprint(blur->plane, box, blur->radius);
	return (int64_t)(sampled.y2 - sampled.y1) * (sampled.x2 - sampled.x1 + SAMPLED_ROW_COST) +
		(int64_t)(box.y2 - box.y1) * ((box.x2 - box.x1) * PIXEL_COST + ROW_COST) +
		(is_converted(blur) ? CONVERTED_BOX_COST : BOX_COST);
}

/* Into how many shares of at least `least` an amount divides, from 1 to `most`. */
static int32_t count_shares(int64_t amount, int64_t least, int32_t most) {
	return dmg_max(dmg_min(dmg_saturate(amount / least), most), 1);
}

/* One of `count` bands of a box, which differ by a row at most. */
static pixman_box32_t band_of(pixman_box32_t box, int32_t band, int32_t count) {
	const int32_t height = box.y2 - box.y1;
	return (pixman_box32_t){
		box.x1, box.y1 + height * band / count, box.x2, box.y1 + height * (band + 1) / count};
}

static struct dmg_plane rows_of(const struct dmg_plane *plane, int32_t y, int32_t count) {
	return dmg_plane_view(plane, (pixman_box32_t){0, y, plane->width, y + count});
}

static int32_t least_strip_height(int32_t width) {
	return dmg_max(MIN_STRIP_ROWS, MIN_STRIP_PIXELS / width);
}

static bool reserve_plane(const struct blur *blur, struct dmg_scratch *scratch, int32_t width,
	int32_t height, struct dmg_plane *out) {
	struct dmg_plane layout = blur->layout;
	layout.height = dmg_max(layout.height, height);
	const pixman_box32_t box = {0, 0, width, height};
	if (!dmg_scratch_reserve(scratch, &layout, (struct dmg_boxes){&box, 1})) {
		return false;
	}
	*out = dmg_scratch_take(scratch, &layout, box);
	return true;
}

/* Reserves what dmg_blur_rows needs for any of the boxes, in each band. */
static bool reserve_rows(struct blur *blur, struct dmg_boxes boxes) {
	struct dmg_blur_context *context = blur->context;
	if (!DMG_RESERVE_BOUND(&context->sums, dmg_blur_sum_words(blur->plane) * (size_t)blur->bands)) {
		return false;
	}
	if (!is_converted(blur)) {
		return true;
	}
	int32_t width = 1, height = 1;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = dmg_blur_footprint(blur->plane, boxes.items[i], blur->radius);
		width = dmg_max(width, box.x2 - box.x1);
		height = dmg_max(height, box.y2 - box.y1);
	}
	height = dmg_min(height, 2 * blur->radius + 1 + least_strip_height(width));
	return reserve_plane(blur, &context->converted, width, height * blur->bands, &blur->converted);
}

static void init_rows(struct dmg_blur_rows *rows, const struct blur *blur, int32_t band) {
	const int32_t height = blur->converted.height / blur->bands;
	const struct dmg_plane converted =
		height > 0 ? rows_of(&blur->converted, band * height, height) : blur->converted;
	uint32_t *sums = &blur->context->sums.items[dmg_blur_sum_words(blur->plane) * (size_t)band];
	dmg_blur_rows_init(rows, blur->plane, blur->radius, sums, &converted);
}

static bool reserve_boxes(struct blur *blur) {
	blur->kept_pixels = blur->cost / PIXEL_COST;
	return reserve_rows(blur, blur->boxes) &&
		dmg_scratch_reserve(&blur->context->results, &blur->layout, blur->boxes);
}

/* The row at which a box has had a share of its cost, which may be none or more than all. */
static int32_t row_at_cost(pixman_box32_t box, int64_t share, int64_t cost) {
	if (share <= 0 || share >= cost) {
		return share <= 0 ? box.y1 : box.y2;
	}
	return box.y1 + (int32_t)((box.y2 - box.y1) * share / cost);
}

/* Bands take equal shares of the cost, in the order of the boxes. */
static enum dmg_status blur_boxes(void *data, int32_t worker, int32_t band) {
	(void)worker;
	const struct blur *blur = data;
	struct dmg_scratch results = blur->context->results;
	struct dmg_blur_rows rows;
	init_rows(&rows, blur, band);
	const int64_t start = blur->cost * band / blur->bands;
	const int64_t end = blur->cost * (band + 1) / blur->bands;
	enum dmg_status status = DMG_OK;
	int64_t passed = 0;
	for (const pixman_box32_t *box = blur->boxes.items; passed < end && status == DMG_OK; box++) {
		const struct dmg_plane whole = dmg_scratch_take(&results, &blur->layout, *box);
		const int64_t cost = cost_of(blur, *box);
		const pixman_box32_t own = {box->x1, row_at_cost(*box, start - passed, cost), box->x2,
			row_at_cost(*box, end - passed, cost)};
		if (own.y1 < own.y2) {
			const struct dmg_plane result = rows_of(&whole, own.y1 - box->y1, own.y2 - own.y1);
			status = dmg_blur_rows_start(&rows, own);
			status = status == DMG_OK ? dmg_blur_rows_next(&rows, &result) : status;
		}
		passed += cost;
	}
	return status;
}

/* Threads write whole rows, since boxes side by side may share a byte. */
static enum dmg_status write_boxes(void *data, int32_t worker, int32_t band) {
	(void)worker;
	const struct blur *blur = data;
	const pixman_box32_t bounds = band_of(blur->extents, band, blur->bands);
	struct dmg_scratch results = blur->context->results;
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < blur->boxes.count && status == DMG_OK; i++) {
		const pixman_box32_t box = blur->boxes.items[i], own = dmg_box_intersect(box, bounds);
		const struct dmg_plane result = dmg_scratch_take(&results, &blur->layout, box);
		if (!dmg_box_is_empty(own)) {
			status = dmg_plane_put(blur->plane, (struct dmg_boxes){&own, 1}, &result, box);
		}
	}
	return status;
}

/* Writing a strip visits every box, and cuts those that cross it. */
static int32_t strip_height(int32_t width, int64_t box_count) {
	const int32_t for_visits = count_shares(box_count * STRIP_PIXELS_PER_BOX, width, DMG_MAX_SIDE);
	const int32_t for_cuts = count_shares(box_count, 1, MAX_ROWS_FOR_CUTS);
	return dmg_max(least_strip_height(width), dmg_max(for_visits, for_cuts));
}

static bool reserve_strips(struct blur *blur) {
	const int32_t width = blur->extents.x2 - blur->extents.x1;
	const int32_t band_height = dmg_divide_up(blur->extents.y2 - blur->extents.y1, blur->bands);
	const int32_t height = strip_height(width, (int64_t)blur->boxes.count);
	const int32_t radius_slots = dmg_divide_up(blur->radius, height);
	const int32_t head_slots = blur->bands > 1 ? radius_slots : 0, ring_slots = radius_slots + 1;
	const int32_t kept_rows = dmg_min((head_slots + ring_slots) * height, band_height);
	blur->strips = (struct strips){height, head_slots, ring_slots, kept_rows};
	blur->kept_pixels = (int64_t)width * kept_rows * blur->bands;
	return reserve_rows(blur, (struct dmg_boxes){&blur->extents, 1}) &&
		reserve_plane(
			blur, &blur->context->results, width, kept_rows * blur->bands, &blur->results);
}

struct strip {
	pixman_box32_t box;
	struct dmg_plane result;
};

static int32_t count_strips(const struct blur *blur, int32_t band) {
	const pixman_box32_t box = band_of(blur->extents, band, blur->bands);
	return dmg_divide_up(box.y2 - box.y1, blur->strips.height);
}

static struct strip strip_at(const struct blur *blur, int32_t band, int32_t index) {
	const struct strips *strips = &blur->strips;
	const int32_t head = strips->head_slots;
	const int32_t slot = index < head ? index : head + (index - head) % strips->ring_slots;
	pixman_box32_t box = band_of(blur->extents, band, blur->bands);
	box.y1 += index * strips->height;
	box.y2 = dmg_min(box.y1 + strips->height, box.y2);
	return (struct strip){box,
		rows_of(&blur->results, band * strips->kept_rows + slot * strips->height, box.y2 - box.y1)};
}

static enum dmg_status write_strip(const struct blur *blur, int32_t band, int32_t index) {
	const struct strip strip = strip_at(blur, band, index);
	return dmg_plane_put(blur->plane, blur->boxes, &strip.result, strip.box);
}

static enum dmg_status blur_strips(void *data, int32_t worker, int32_t band) {
	(void)worker;
	const struct blur *blur = data;
	struct dmg_blur_rows rows;
	init_rows(&rows, blur, band);
	enum dmg_status status = dmg_blur_rows_start(&rows, band_of(blur->extents, band, blur->bands));
	const int32_t count = count_strips(blur, band);
	for (int32_t i = 0; i < count && status == DMG_OK; i++) {
		const int32_t evicted = i - blur->strips.ring_slots;
		status = evicted >= blur->strips.head_slots ? write_strip(blur, band, evicted) : DMG_OK;
		const struct strip strip = strip_at(blur, band, i);
		status = status == DMG_OK ? dmg_blur_rows_next(&rows, &strip.result) : status;
	}
	return status;
}

static enum dmg_status write_kept_strips(void *data, int32_t worker, int32_t band) {
	(void)worker;
	const struct blur *blur = data;
	const int32_t count = count_strips(blur, band);
	enum dmg_status status = DMG_OK;
	for (int32_t i = 0; i < count && status == DMG_OK; i++) {
		if (i < blur->strips.head_slots || i >= count - blur->strips.ring_slots) {
			status = write_strip(blur, band, i);
		}
	}
	return status;
}

struct method {
	bool (*reserve)(struct blur *blur);
	dmg_band_function first_pass, second_pass;
};

static const struct method by_boxes = {reserve_boxes, blur_boxes, write_boxes};
static const struct method by_strips = {reserve_strips, blur_strips, write_kept_strips};

static enum dmg_status run(
	struct blur *blur, const struct method *method, const struct dmg_parallel_for *parallel) {
	while (!method->reserve(blur)) {
		if (blur->bands == 1) {
			return DMG_ERROR_NO_MEMORY;
		}
		blur->bands = 1;
	}
	const int32_t bands = blur->bands;
	const enum dmg_status status =
		dmg_parallel_bands(parallel, bands, bands, method->first_pass, blur);
	const int32_t writers = count_shares(blur->kept_pixels, MIN_WRITTEN_PIXELS, bands);
	return status == DMG_OK
		? dmg_parallel_bands(parallel, writers, bands, method->second_pass, blur)
		: status;
}

enum dmg_status dmg_blur_boxes(struct dmg_blur_context *context, const struct dmg_plane *plane,
	struct dmg_boxes boxes, int32_t radius, const struct dmg_parallel_for *parallel) {
	if (boxes.count == 0) {
		return DMG_OK;
	}
	struct blur blur = {
		.context = context,
		.plane = plane,
		.layout = dmg_plane_as_8888(plane),
		.boxes = boxes,
		.extents = dmg_boxes_extents(boxes),
		.radius = radius,
	};
	const int64_t cost_as_one = cost_of(&blur, blur.extents);
	for (size_t i = 0; i < boxes.count && blur.cost < cost_as_one; i++) {
		blur.cost += cost_of(&blur, boxes.items[i]);
	}
	if (blur.cost < cost_as_one) {
		blur.bands = count_shares(blur.cost, MIN_BAND_COST, parallel->threads);
		return run(&blur, &by_boxes, parallel);
	}
	// Each band sums the radius above and below it anew, so it is at least as tall as both.
	blur.bands = count_shares(blur.extents.y2 - blur.extents.y1, 2 * radius + 1,
		count_shares(cost_as_one, MIN_BAND_COST, parallel->threads));
	return run(&blur, &by_strips, parallel);
}
