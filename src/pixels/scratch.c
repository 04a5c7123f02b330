/* Temporary planes in reusable memory, and copies between planes. */
#include "scratch.h"

#include "job.h"
#include "unpack.h"

enum {
	/* The least to allocate, so that small frames of varying size share one allocation. */
	MIN_WORDS = 16 << 10,
};

static pixman_box32_t at_origin(pixman_box32_t box) {
	return (pixman_box32_t){0, 0, box.x2 - box.x1, box.y2 - box.y1};
}

static uint64_t words(const struct dmg_plane *layout, pixman_box32_t box) {
	return (uint64_t)dmg_scratch_row_words(layout, box) * (uint64_t)(box.y2 - box.y1);
}

uint64_t dmg_scratch_words(
	const struct dmg_plane *layout, struct dmg_boxes boxes, pixman_box32_t bounds) {
	uint64_t sum = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes.items[i], bounds);
		sum += dmg_box_is_empty(box) ? 0 : words(layout, box);
	}
	return sum;
}

static uint64_t least(uint64_t a, uint64_t b) {
	return a < b ? a : b;
}

bool dmg_scratch_reserve(
	struct dmg_scratch *scratch, const struct dmg_plane *layout, struct dmg_boxes boxes) {
	const pixman_box32_t all = {0, 0, layout->width, layout->height};
	const uint64_t needed = dmg_scratch_words(layout, boxes, all);
	scratch->count = 0;
	if (needed > SIZE_MAX / 4 / sizeof(*scratch->items)) {
		return false;
	}
	if (needed > scratch->capacity) {
		// Disjoint boxes seldom need more than the whole plane, so the headroom ends there.
		(void)DMG_RESERVE_BOUND(scratch, (size_t)least(2 * needed + MIN_WORDS, words(layout, all)));
	}
	// A trim keeps MIN_WORDS as long as there is any use.
	const size_t kept = needed == 0 ? 0 : (size_t)least(MIN_WORDS, scratch->capacity);
	return DMG_RESERVE_BOUND(scratch, needed > kept ? (size_t)needed : kept);
}

struct dmg_plane dmg_scratch_take(
	struct dmg_scratch *scratch, const struct dmg_plane *layout, pixman_box32_t box) {
	const struct dmg_plane plane = {
		.pixels = (uint8_t *)&scratch->items[scratch->count],
		.stride = (ptrdiff_t)dmg_scratch_row_words(layout, box) * 4,
		.width = box.x2 - box.x1,
		.height = box.y2 - box.y1,
		.format = layout->format,
		.bits = layout->bits,
	};
	scratch->count += (size_t)words(layout, box);
	return plane;
}

static enum dmg_status copy(struct dmg_job job, struct dmg_boxes clip) {
	job.opacity = UINT8_MAX;
	const enum dmg_status status = dmg_job_plan(&job);
	return status == DMG_OK ? dmg_job_run(&job, clip) : status;
}

enum dmg_status dmg_plane_put(const struct dmg_plane *target, struct dmg_boxes clip,
	const struct dmg_plane *source, pixman_box32_t box) {
	const struct dmg_job job = {
		.target = *target, .source = *source, .bounds = box, .dx = -box.x1, .dy = -box.y1};
	return copy(job, clip);
}

enum dmg_status dmg_plane_get(
	const struct dmg_plane *target, const struct dmg_plane *source, pixman_box32_t box) {
	const pixman_box32_t all = at_origin(box);
	const struct dmg_job job = {
		.target = *target, .source = *source, .bounds = all, .dx = box.x1, .dy = box.y1};
	return copy(job, (struct dmg_boxes){&all, 1});
}

enum dmg_status dmg_plane_get_argb(
	const struct dmg_plane *argb, const struct dmg_plane *source, pixman_box32_t box) {
	if (dmg_format_depth(source->format) != DMG_DEPTH_OTHER || !dmg_can_unpack(source)) {
		return dmg_plane_get(argb, source, box);
	}
	const struct dmg_plane part = dmg_plane_view(source, box);
	dmg_unpack(argb, &part);
	return DMG_OK;
}

enum dmg_status dmg_scratch_save(
	struct dmg_scratch *scratch, const struct dmg_plane *plane, struct dmg_boxes boxes) {
	enum dmg_status status =
		dmg_scratch_reserve(scratch, plane, boxes) ? DMG_OK : DMG_ERROR_NO_MEMORY;
	for (size_t i = 0; i < boxes.count && status == DMG_OK; i++) {
		const struct dmg_plane saved = dmg_scratch_take(scratch, plane, boxes.items[i]);
		status = dmg_plane_get(&saved, plane, boxes.items[i]);
	}
	return status;
}

enum dmg_status dmg_scratch_restore(struct dmg_scratch *scratch, const struct dmg_plane *layout,
	const struct dmg_plane *target, struct dmg_boxes boxes) {
	enum dmg_status status = DMG_OK;
	scratch->count = 0;
	for (size_t i = 0; i < boxes.count && status == DMG_OK; i++) {
		const pixman_box32_t box = boxes.items[i];
		const struct dmg_plane saved = dmg_scratch_take(scratch, layout, box);
		status = dmg_plane_put(target, (struct dmg_boxes){&box, 1}, &saved, box);
	}
	return status;
}

struct dmg_plane dmg_plane_as_8888(const struct dmg_plane *plane) {
	return (struct dmg_plane){
		.width = plane->width,
		.height = plane->height,
		.format = dmg_format_is_8888(plane->format) ? plane->format : PIXMAN_a8r8g8b8,
		.bits = 32,
	};
}

enum dmg_status dmg_plane_first_color(const struct dmg_plane *plane, pixman_color_t *out) {
	uint32_t pixel = 0;
	const struct dmg_plane argb = {.pixels = (uint8_t *)&pixel,
		.stride = sizeof(pixel),
		.width = 1,
		.height = 1,
		.format = PIXMAN_a8r8g8b8,
		.bits = 32};
	const enum dmg_status status = dmg_plane_get_argb(&argb, plane, (pixman_box32_t){0, 0, 1, 1});
	*out = (pixman_color_t){(uint16_t)((pixel >> 16 & 0xff) * 0x101),
		(uint16_t)((pixel >> 8 & 0xff) * 0x101), (uint16_t)((pixel & 0xff) * 0x101),
		(uint16_t)((pixel >> 24) * 0x101)};
	return status;
}
