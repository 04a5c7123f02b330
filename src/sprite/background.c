/* Fills or copies the background: in the blit kernels for small rectangles, or else by jobs. */
#include "sprite/background.h"

#include "pixels/overlap.h"
#include "sprite/blit_list.h"
#include "sprite/sources.h"

enum {
	BOXES_AT_A_TIME = 64
};

static bool image_covers(const struct dmg_layer *layer, const struct dmg_plane *target) {
	const struct dmg_plane *image = &layer->background_plane;
	return image->width >= target->width && image->height >= target->height;
}

bool dmg_background_is_mixed(const struct dmg_layer *layer, const struct dmg_plane *target) {
	return layer->background != NULL && !image_covers(layer, target);
}

static struct dmg_job fill_job(const struct dmg_layer *layer, const struct dmg_plane *target) {
	return (struct dmg_job){.target = *target,
		.color = layer->background_color,
		.bounds = {0, 0, target->width, target->height},
		.opacity = UINT8_MAX};
}

static struct dmg_job copy_job(const struct dmg_layer *layer, const struct dmg_plane *target) {
	const struct dmg_plane *image = &layer->background_plane;
	return (struct dmg_job){.target = *target,
		.source = *image,
		.bounds = {0, 0, image->width, image->height},
		.opacity = UINT8_MAX};
}

static enum dmg_status run(struct dmg_job job, struct dmg_boxes boxes, pixman_box32_t bounds) {
	job.bounds = dmg_box_intersect(job.bounds, bounds);
	const enum dmg_status status = dmg_job_plan(&job);
	if (status != DMG_OK || dmg_box_is_empty(job.bounds)) {
		return status;
	}
	return (dmg_job_has_source(&job) ? dmg_job_run_overlapping : dmg_job_run)(&job, boxes);
}

static struct dmg_blit_source plan_erasing(
	const struct dmg_layer *layer, const struct dmg_plane *target) {
	if (dmg_background_is_mixed(layer, target)) {
		return (struct dmg_blit_source){.kind = DMG_BLIT_UNSUPPORTED};
	}
	struct dmg_job job = (layer->background != NULL ? copy_job : fill_job)(layer, target);
	return dmg_plan_blit_source(&job);
}

enum dmg_status dmg_layer_restore(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, struct dmg_boxes boxes, pixman_box32_t bounds) {
	const struct dmg_plane *plane = &target->plane;
	const enum dmg_status status =
		image_covers(layer, plane) ? DMG_OK : run(fill_job(layer, plane), boxes, bounds);
	return status != DMG_OK || layer->background == NULL
		? status
		: run(copy_job(layer, plane), boxes, bounds);
}

enum dmg_status dmg_layer_erase_rects(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_rect *rects, size_t count) {
	const struct dmg_blit_source background = plan_erasing(layer, &target->plane);
	if (background.kind != DMG_BLIT_UNSUPPORTED) {
		dmg_blit_rects_erase(target->plane.pixels, target->plane.stride, rects, count, &background);
		return DMG_OK;
	}
	const pixman_box32_t all = {0, 0, target->plane.width, target->plane.height};
	enum dmg_status status = DMG_OK;
	for (size_t next = 0; next < count && status == DMG_OK;) {
		// Restoring a pixel twice does no harm.
		pixman_box32_t boxes[BOXES_AT_A_TIME];
		size_t used = 0;
		while (next < count && used < BOXES_AT_A_TIME) {
			boxes[used++] = dmg_blit_rect_box(&rects[next++]);
		}
		status = dmg_layer_restore(layer, target, (struct dmg_boxes){boxes, used}, all);
	}
	return status;
}
