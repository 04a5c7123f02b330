/*
 * Groups and blurs are ignored: a window then has square corners and does not fade. Each pixel
 * still depends only on the scene, so a partial repaint equals a full one.
 */
#include "plan_pass.h"

#include <wlr/render/pass.h>
#include <wlr/util/transform.h>

#include "base/box.h"
#include "source.h"

struct drawing {
	struct dmg_wlr_plan_pass *target;
	/* The clip of the call that is being made. */
	pixman_region32_t clip;
	/* The plan's clip, if its draws reach outside that to give a blur its backdrop. */
	const pixman_region32_t *limit;
	enum dmg_status status;
};

/* False if there is nothing to draw. */
static bool set_clip(struct drawing *drawing, struct dmg_boxes boxes) {
	if (boxes.count == 0 || drawing->status != DMG_OK) {
		return false;
	}
	drawing->status = dmg_region_set_boxes(&drawing->clip, boxes);
	if (drawing->status == DMG_OK && drawing->limit != NULL) {
		drawing->status = dmg_region_intersect(&drawing->clip, &drawing->clip, drawing->limit);
	}
	return drawing->status == DMG_OK && pixman_region32_not_empty(&drawing->clip);
}

static struct wlr_box to_wlr_box(pixman_box32_t box) {
	return (struct wlr_box){box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1};
}

static enum wlr_render_blend_mode blend_mode(bool blends) {
	return blends ? WLR_RENDER_BLEND_MODE_PREMULTIPLIED : WLR_RENDER_BLEND_MODE_NONE;
}

static void fill(struct drawing *drawing, struct dmg_boxes boxes, pixman_color_t color,
	uint8_t opacity, bool blends) {
	if (!set_clip(drawing, boxes)) {
		return;
	}
	const float alpha = (float)opacity / UINT8_MAX;
	const struct wlr_render_rect_options options = {
		.box = to_wlr_box(drawing->clip.extents),
		.color = {(float)color.red / UINT16_MAX * alpha, (float)color.green / UINT16_MAX * alpha,
			(float)color.blue / UINT16_MAX * alpha, (float)color.alpha / UINT16_MAX * alpha},
		.clip = &drawing->clip,
		.blend_mode = blend_mode(blends),
	};
	wlr_render_pass_add_rect(drawing->target->pass, &options);
}

/* Nothing was drawn beneath an opaque clip, so it must be given some pixels. */
static void clear_opaque_clip(struct drawing *drawing, const struct dmg_draw *draw) {
	fill(drawing, draw->opaque_clip, (pixman_color_t){0}, UINT8_MAX, false);
}

static bool is_resampled(const struct dmg_mapping *mapping) {
	return mapping->scale_x.numerator != mapping->scale_x.denominator ||
		mapping->scale_y.numerator != mapping->scale_y.denominator ||
		mapping->crop.x % DMG_SUBPIXELS != 0 || mapping->crop.y % DMG_SUBPIXELS != 0;
}

static struct wlr_texture *texture_of(
	struct dmg_wlr_plan_pass *target, const struct dmg_draw *draw) {
	struct dmg_wlr_source *source = dmg_wlr_source_from_draw(draw);
	if (source != NULL) {
		if (is_resampled(draw->mapping)) {
			dmg_wlr_source_widen_damage(source);
		}
		return dmg_wlr_source_texture(source, target->renderer);
	}
	if (draw->image == NULL) {
		return NULL;
	}
	const pixman_box32_t bounds = {
		0, 0, pixman_image_get_width(draw->image), pixman_image_get_height(draw->image)};
	pixman_box32_t part =
		dmg_box_union(dmg_boxes_extents(draw->opaque_clip), dmg_boxes_extents(draw->blend_clip));
	if (dmg_box_to_buffer(&part, part, draw->mapping, DMG_ROUND_OUTWARD) != DMG_OK ||
		!dmg_box_intersection(&part, dmg_box_grow(part, 1), bounds)) {
		part = bounds;
	}
	struct wlr_texture *texture =
		dmg_wlr_image_textures_get(target->images, target->renderer, draw->image, part);
	target->is_incomplete |= texture == NULL;
	return texture;
}

/* A pass says how to transform the buffer, and crops it first. */
static void set_geometry(struct wlr_render_texture_options *options, const struct dmg_draw *draw) {
	const struct dmg_mapping *mapping = draw->mapping;
	const struct wlr_fbox crop = {(double)mapping->crop.x / DMG_SUBPIXELS,
		(double)mapping->crop.y / DMG_SUBPIXELS, (double)mapping->crop.width / DMG_SUBPIXELS,
		(double)mapping->crop.height / DMG_SUBPIXELS};
	int width = mapping->buffer_width, height = mapping->buffer_height;
	options->transform = wlr_output_transform_invert((enum wl_output_transform)mapping->transform);
	wlr_output_transform_coords(options->transform, &width, &height);
	wlr_fbox_transform(&options->src_box, &crop, options->transform, width, height);
	options->dst_box = to_wlr_box(draw->box);
	// The pixman renderer would fade a single pixel toward its edges.
	const bool is_nearest = mapping->filter == DMG_FILTER_NEAREST || !is_resampled(mapping) ||
		(width == 1 && height == 1);
	options->filter_mode = is_nearest ? WLR_SCALE_FILTER_NEAREST : WLR_SCALE_FILTER_BILINEAR;
}

static void draw_buffer(struct drawing *drawing, const struct dmg_draw *draw) {
	struct wlr_texture *texture = texture_of(drawing->target, draw);
	if (texture == NULL || texture->width != (uint32_t)draw->mapping->buffer_width ||
		texture->height != (uint32_t)draw->mapping->buffer_height) {
		clear_opaque_clip(drawing, draw);
		return;
	}
	const float alpha = (float)draw->opacity / UINT8_MAX;
	struct wlr_render_texture_options options = {
		.texture = texture, .alpha = &alpha, .clip = &drawing->clip};
	set_geometry(&options, draw);
	for (int blends = 0; blends < 2; blends++) {
		if (set_clip(drawing, blends ? draw->blend_clip : draw->opaque_clip)) {
			options.blend_mode = blend_mode(blends);
			wlr_render_pass_add_texture(drawing->target->pass, &options);
		}
	}
}

static void draw_plan(struct drawing *drawing, const struct dmg_plan *plan) {
	fill(drawing, plan->background, plan->background_color, UINT8_MAX, false);
	for (size_t i = 0; i < plan->draw_count; i++) {
		const struct dmg_draw *draw = plan->draws[i];
		drawing->target->is_incomplete |= draw->backdrop_clip.count > 0;
		switch (draw->kind) {
		case DMG_DRAW_COLOR:
			fill(drawing, draw->opaque_clip, draw->color, draw->opacity, false);
			fill(drawing, draw->blend_clip, draw->color, draw->opacity, true);
			break;
		case DMG_DRAW_SURFACE:
		case DMG_DRAW_BUFFER:
			draw_buffer(drawing, draw);
			break;
		default:
			drawing->target->is_incomplete |= draw->kind != DMG_DRAW_HOLE;
			clear_opaque_clip(drawing, draw);
		}
	}
}

enum dmg_status dmg_wlr_plan_pass_draw(
	struct dmg_wlr_plan_pass *target, struct dmg_output *output, struct dmg_boxes clip) {
	const struct dmg_plan *plan;
	struct drawing drawing = {.target = target, .status = dmg_output_plan(output, clip, &plan)};
	if (drawing.status != DMG_OK) {
		return drawing.status;
	}
	pixman_region32_t limit;
	pixman_region32_init(&limit);
	pixman_region32_init(&drawing.clip);
	if (plan->borrowed.count > 0) {
		drawing.status = dmg_region_set_boxes(&limit, clip);
		drawing.limit = &limit;
	}
	draw_plan(&drawing, plan);
	pixman_region32_fini(&drawing.clip);
	pixman_region32_fini(&limit);
	return drawing.status;
}
