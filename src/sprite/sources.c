/*
 * Blits convert an image as they draw it, so each image has a plan for the target's format. Quads
 * sample a8r8g8b8, so an image of another format is copied for them. Both are made when first
 * needed, which keeps the cost of a paint in proportion to what it draws.
 */
#include "sprite/sources.h"

#include "pixels/scratch.h"

static struct dmg_plane one_pixel(pixman_format_code_t format, uint32_t *pixel) {
	return (struct dmg_plane){(uint8_t *)pixel, sizeof(*pixel), 1, 1, format,
		(int32_t)PIXMAN_FORMAT_BPP((uint32_t)format)};
}

static enum dmg_blit_source_kind kind_of(const struct dmg_job *job) {
	const enum dmg_op op = job->params.op;
	if (job->target.bits == 32 && (op == DMG_OP_FILL || op == DMG_OP_COPY)) {
		return op == DMG_OP_FILL ? DMG_BLIT_FILL : DMG_BLIT_COPY;
	}
	return op == DMG_OP_BLEND && dmg_blend_is_plain(&job->params) ? DMG_BLIT_BLEND
																  : DMG_BLIT_GENERAL;
}

struct dmg_blit_source dmg_plan_blit_source(struct dmg_job *job) {
	if (dmg_job_plan(job) != DMG_OK || job->method != DMG_METHOD_KERNELS) {
		return (struct dmg_blit_source){.kind = DMG_BLIT_UNSUPPORTED};
	}
	return (struct dmg_blit_source){
		job->source.pixels, job->source.stride, kind_of(job), job->params};
}

struct dmg_blit_source dmg_plan_samples(pixman_format_code_t target) {
	struct dmg_job job = {.target = one_pixel(target, NULL),
		.source = one_pixel(PIXMAN_a8r8g8b8, NULL),
		.blend = true,
		.opacity = UINT8_MAX};
	return dmg_plan_blit_source(&job);
}

static struct dmg_blit_source plan_image(
	const struct dmg_layer_image *image, pixman_format_code_t target) {
	uint32_t pixel = 0;
	struct dmg_job job = {.target = one_pixel(target, &pixel),
		.source = image->plane,
		.bounds = {0, 0, 1, 1},
		.blend = image->kind == DMG_BLIT_BLEND,
		.opacity = UINT8_MAX};
	struct dmg_blit_source source = dmg_plan_blit_source(&job);
	if (image->kind == DMG_BLIT_FILL && source.kind != DMG_BLIT_UNSUPPORTED &&
		job.target.bits == 32 && dmg_job_run(&job, (struct dmg_boxes){&job.bounds, 1}) == DMG_OK) {
		source.kind = DMG_BLIT_FILL;
		source.params.color = pixel;
	}
	return source;
}

static void prepare_blit(struct dmg_layer *layer, uint32_t index, pixman_format_code_t target) {
	struct dmg_layer_image *image = &layer->images.items[index];
	if (image->planned_format != target && image->pixels != NULL) {
		layer->blit_sources.items[index] = plan_image(image, target);
		image->planned_format = target;
	}
}

enum dmg_status dmg_image_convert(const struct dmg_layer_image *image, pixman_box32_t box) {
	const struct dmg_plane copy = dmg_image_argb(image);
	const struct dmg_plane part = dmg_plane_view(&copy, box);
	return dmg_plane_get(&part, &image->plane, box);
}

static enum dmg_status prepare_samples(struct dmg_layer_image *image) {
	if (image->plane.format == PIXMAN_a8r8g8b8 || image->argb_is_current) {
		return DMG_OK;
	}
	const pixman_box32_t all = {0, 0, image->plane.width, image->plane.height};
	if (image->argb == NULL) {
		image->argb = malloc((size_t)dmg_box_area(all) * 4);
	}
	const enum dmg_status status =
		image->argb != NULL ? dmg_image_convert(image, all) : DMG_ERROR_NO_MEMORY;
	image->argb_is_current = status == DMG_OK;
	return status;
}

/* Plans every image, if that costs no more than drawing this many rectangles. */
static void plan_all(struct dmg_layer *layer, pixman_format_code_t target, size_t rect_count) {
	if (layer->images.count > rect_count) {
		layer->planned_format = DMG_NO_FORMAT;
		return;
	}
	for (uint32_t index = 0; index < layer->images.count; index++) {
		prepare_blit(layer, index, target);
	}
	layer->planned_format = target;
}

enum dmg_status dmg_layer_prepare_sources(struct dmg_layer *layer, pixman_format_code_t target,
	const struct dmg_blit_rect *rects, size_t count) {
	if (layer->planned_format != target) {
		plan_all(layer, target, count);
	}
	if (layer->planned_format == target &&
		(layer->quad_sprite_count == 0 || layer->non_argb_images == 0)) {
		return DMG_OK;
	}
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < count && status == DMG_OK; i++) {
		if (!dmg_source_is_quad(rects[i].source)) {
			prepare_blit(layer, rects[i].source, target);
			continue;
		}
		const struct dmg_quad *quad = &layer->quads.items[rects[i].source & ~DMG_SOURCE_IS_QUAD];
		if (dmg_quad_is_blit(quad)) {
			prepare_blit(layer, quad->image, target);
		} else {
			status = prepare_samples(&layer->images.items[quad->image]);
		}
	}
	return status;
}
