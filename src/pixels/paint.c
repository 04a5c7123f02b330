/* The public blits, blends and fills: validates their arguments and runs them as jobs. */
#include "overlap.h"

enum {
	/* A clip of more boxes has mostly short rows, and is not worth measuring. */
	MAX_STREAMED_BOXES = 64,
};

static pixman_box32_t whole(const struct dmg_plane *plane) {
	return (pixman_box32_t){0, 0, plane->width, plane->height};
}

static enum dmg_status prepare(struct dmg_job *job, pixman_image_t *target, struct dmg_boxes clip) {
	if (clip.items == NULL && clip.count > 0) {
		return DMG_ERROR_INVALID;
	}
	const enum dmg_status status = dmg_plane_from_image(&job->target, target);
	if (status != DMG_OK) {
		return status;
	}
	job->bounds = whole(&job->target);
	return dmg_job_plan(job);
}

static bool should_stream(const struct dmg_job *job, struct dmg_boxes clip) {
	if (clip.count > MAX_STREAMED_BOXES ||
		!dmg_should_stream(&job->target, dmg_box_area(job->bounds))) {
		return false;
	}
	uint64_t area = 0;
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], job->bounds);
		area += dmg_box_is_empty(box) ? 0 : dmg_box_area(box);
	}
	return dmg_should_stream(&job->target, area);
}

static enum dmg_status paint_image(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const pixman_box32_t *part, int32_t x, int32_t y, bool blend,
	uint8_t opacity) {
	struct dmg_job job = {.blend = blend, .opacity = opacity};
	enum dmg_status status = dmg_plane_from_image(&job.source, source);
	if (status == DMG_OK) {
		status = prepare(&job, target, clip);
	}
	if (status != DMG_OK) {
		return status;
	}
	const pixman_box32_t wanted = part != NULL ? *part : whole(&job.source);
	const int64_t dx = (int64_t)wanted.x1 - x;
	const int64_t dy = (int64_t)wanted.y1 - y;
	const pixman_box32_t readable = dmg_box_intersect(wanted, whole(&job.source));
	job.bounds = dmg_box_intersect(job.bounds, dmg_box_translate(readable, -dx, -dy));
	if (dmg_box_is_empty(job.bounds) || clip.count == 0 || opacity == 0) {
		return DMG_OK;
	}
	// The images intersect, so the offset is smaller than their sides.
	job.dx = (int32_t)dx;
	job.dy = (int32_t)dy;
	job.streams = should_stream(&job, clip);
	return dmg_job_run_overlapping(&job, clip);
}

static enum dmg_status paint_color(
	pixman_image_t *target, struct dmg_boxes clip, pixman_color_t color, bool blend) {
	struct dmg_job job = {.color = color, .blend = blend, .opacity = UINT8_MAX};
	const enum dmg_status status = prepare(&job, target, clip);
	if (status != DMG_OK || dmg_box_is_empty(job.bounds) || clip.count == 0) {
		return status;
	}
	return dmg_job_run(&job, clip);
}

enum dmg_status dmg_image_blit(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const pixman_box32_t *part, int32_t x, int32_t y) {
	return paint_image(target, clip, source, part, x, y, false, UINT8_MAX);
}

enum dmg_status dmg_image_blend(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const pixman_box32_t *part, int32_t x, int32_t y, uint8_t opacity) {
	return paint_image(target, clip, source, part, x, y, true, opacity);
}

enum dmg_status dmg_image_fill(
	pixman_image_t *target, struct dmg_boxes clip, pixman_color_t color) {
	return paint_color(target, clip, color, false);
}

enum dmg_status dmg_image_blend_color(
	pixman_image_t *target, struct dmg_boxes clip, pixman_color_t color) {
	return paint_color(target, clip, color, true);
}
