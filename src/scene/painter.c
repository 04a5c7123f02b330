/* The software painter: executes a plan on a pixman image. */
#include "scene/painter.h"

#include "scene/scene.h"

enum {
	PREFETCHED_IMAGES = 16
};

void dmg_scene_painter_finish(struct dmg_scene_painter *painter) {
	free(painter->borrowed.items);
	free(painter->inside.items);
	dmg_blur_context_finish(&painter->blur);
}

void dmg_scene_painter_trim(struct dmg_scene_painter *painter) {
	DMG_TRIM_SCRATCH(&painter->borrowed);
	DMG_TRIM_SCRATCH(&painter->inside);
	dmg_blur_context_trim(&painter->blur);
}

enum dmg_status dmg_scene_painter_set_target(
	struct dmg_scene_painter *painter, pixman_image_t *image, pixman_box32_t bounds) {
	const enum dmg_status status = dmg_plane_from_image(&painter->target, image);
	if (status != DMG_OK) {
		return status;
	}
	painter->image = image;
	return painter->target.width == bounds.x2 && painter->target.height == bounds.y2
		? DMG_OK
		: DMG_ERROR_INVALID;
}

/* The blend clip without the outset, if the painter itself draws in it. False if out of memory. */
static bool blend_clip_inside_box(
	struct dmg_scene_painter *painter, const struct dmg_draw *draw, struct dmg_boxes *out) {
	if (draw->outset == 0 || (draw->kind == DMG_DRAW_CALLER && draw->backdrop_radius == 0)) {
		*out = draw->blend_clip;
		return true;
	}
	painter->inside.count = 0;
	for (size_t i = 0; i < draw->blend_clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(draw->blend_clip.items[i], draw->box);
		if (!dmg_box_is_empty(box) && !dmg_box_array_push(&painter->inside, box)) {
			return false;
		}
	}
	*out = dmg_box_array_view(&painter->inside);
	return true;
}

static uint16_t fade_channel(uint16_t channel, uint8_t opacity) {
	return (uint16_t)(((channel >> 8) * opacity + 127) / 255 * 0x101);
}

static pixman_color_t fade(pixman_color_t color, uint8_t opacity) {
	if (opacity == UINT8_MAX) {
		return color;
	}
	return (pixman_color_t){fade_channel(color.red, opacity), fade_channel(color.green, opacity),
		fade_channel(color.blue, opacity), fade_channel(color.alpha, opacity)};
}

static enum dmg_status paint_color(const struct dmg_scene_painter *painter, pixman_color_t color,
	uint8_t opacity, struct dmg_boxes clip, bool blend) {
	return blend ? dmg_image_blend_color(painter->image, clip, fade(color, opacity))
				 : dmg_image_fill(painter->image, clip, color);
}

static enum dmg_status paint_surface(struct dmg_scene_painter *painter, const struct dmg_draw *draw,
	struct dmg_boxes clip, bool blend) {
	const struct dmg_mapping *mapping = draw->mapping;
	pixman_image_t *image = dmg_surface_image(draw->surface);
	if (image == NULL || pixman_image_get_width(image) != mapping->buffer_width ||
		pixman_image_get_height(image) != mapping->buffer_height) {
		return blend ? DMG_OK : dmg_image_fill(painter->image, clip, (pixman_color_t){0});
	}
	const pixman_box32_t box = draw->box;
	if (mapping->transform == DMG_TRANSFORM_NORMAL && dmg_crop_fits_box(mapping->crop, box)) {
		const int32_t x = mapping->crop.x / 256, y = mapping->crop.y / 256;
		const pixman_box32_t part = {x, y, x + (box.x2 - box.x1), y + (box.y2 - box.y1)};
		return blend
			? dmg_image_blend(painter->image, clip, image, &part, box.x1, box.y1, draw->opacity)
			: dmg_image_blit(painter->image, clip, image, &part, box.x1, box.y1);
	}
	struct dmg_resample_params params = {.target = painter->target,
		.mapping = mapping,
		.box = box,
		.blend = blend,
		.opacity = draw->opacity};
	enum dmg_status status = dmg_plane_from_image(&params.source, image);
	if (status != DMG_OK) {
		return status;
	}
	// Clients scale up a single pixel for backgrounds and dimming. Paint it as a solid colour.
	if (params.source.width == 1 && params.source.height == 1) {
		pixman_color_t color;
		status = dmg_plane_first_color(&params.source, &color);
		return status == DMG_OK ? paint_color(painter, color, draw->opacity, clip, blend) : status;
	}
	return dmg_resample(&params, clip);
}

/* Paints one clip of a colour or a surface. */
static enum dmg_status paint_content(struct dmg_scene_painter *painter, const struct dmg_draw *draw,
	struct dmg_boxes clip, bool blend) {
	if (clip.count == 0) {
		return DMG_OK;
	}
	return draw->kind == DMG_DRAW_SURFACE
		? paint_surface(painter, draw, clip, blend)
		: paint_color(painter, draw->color, draw->opacity, clip, blend);
}

enum dmg_status dmg_scene_painter_draw(
	struct dmg_scene_painter *painter, const struct dmg_draw *draw) {
	struct dmg_boxes inside;
	if (!blend_clip_inside_box(painter, draw, &inside)) {
		return DMG_ERROR_NO_MEMORY;
	}
	enum dmg_status status = draw->backdrop_radius > 0
		? dmg_blur_boxes(&painter->blur, &painter->target, inside, draw->backdrop_radius,
			  &(struct dmg_parallel_for){0})
		: DMG_OK;
	if (status != DMG_OK) {
		return status;
	}
	if (draw->kind == DMG_DRAW_CALLER) {
		if (draw->node->draw != NULL) {
			draw->node->draw(draw->node->data, painter->image, draw);
		}
		return DMG_OK;
	}
	status = paint_content(painter, draw, draw->opaque_clip, false);
	return status == DMG_OK ? paint_content(painter, draw, inside, true) : status;
}

/* Finding a surface's pixels takes several cache misses in a row. In one loop they overlap. */
static void prefetch_images(const struct dmg_plan *plan, size_t first) {
	for (size_t i = first; i < first + PREFETCHED_IMAGES && i < plan->draw_count; i++) {
		const struct dmg_surface *surface = plan->draws[i]->surface;
		pixman_image_t *image = surface != NULL ? dmg_surface_image(surface) : NULL;
		if (image != NULL) {
			__builtin_prefetch(pixman_image_get_data(image));
		}
	}
}

enum dmg_status dmg_scene_painter_paint(
	struct dmg_scene_painter *painter, const struct dmg_plan *plan) {
	const struct dmg_plane *target = &painter->target;
	enum dmg_status status = dmg_scratch_save(&painter->borrowed, target, plan->borrowed);
	if (status != DMG_OK) {
		return status;
	}
	status = dmg_image_fill(painter->image, plan->background, plan->background_color);
	for (size_t i = 0; i < plan->draw_count && status == DMG_OK; i++) {
		if (i % PREFETCHED_IMAGES == 0) {
			prefetch_images(plan, i);
		}
		status = dmg_scene_painter_draw(painter, plan->draws[i]);
	}
	// Restore even after an error: these pixels are not damaged, so no later frame repaints them.
	const enum dmg_status restored =
		dmg_scratch_restore(&painter->borrowed, target, target, plan->borrowed);
	return status == DMG_OK ? restored : status;
}
