/* The public blit and blend through a mapping: validates, and picks a blit, a fill or sampling. */
#include "base/options.h"
#include "job.h"
#include "region/transform.h"
#include "resample.h"

static pixman_box32_t whole(const struct dmg_plane *plane) {
	return (pixman_box32_t){0, 0, plane->width, plane->height};
}

/* Sets the planes, the box and a mapping whose crop is explicit. */
static enum dmg_status read_arguments(struct dmg_resample_params *params,
	struct dmg_mapping *mapping, pixman_image_t *target, pixman_image_t *source,
	const struct dmg_mapping *given) {
	enum dmg_status status =
		given == NULL ? DMG_ERROR_INVALID : dmg_options_read(mapping, sizeof(*mapping), given);
	if (status == DMG_OK) {
		status = dmg_plane_from_image(&params->source, source);
	}
	if (status == DMG_OK) {
		status = dmg_plane_from_image(&params->target, target);
	}
	if (status != DMG_OK) {
		return status;
	}
	if (mapping->buffer_width != params->source.width ||
		mapping->buffer_height != params->source.height) {
		return DMG_ERROR_INVALID;
	}
	mapping->size = sizeof(*mapping);
	status = dmg_box_to_surface(&params->box, whole(&params->source), mapping, DMG_ROUND_NEAREST);
	if (status == DMG_OK && mapping->crop.width == 0) {
		const pixman_box32_t all = dmg_box_transpose_if(
			dmg_orientation_from_transform(mapping->transform).swaps_axes, whole(&params->source));
		mapping->crop = (struct dmg_fixed_rect){0, 0, all.x2 * 256, all.y2 * 256};
	}
	return status;
}

static bool is_unscaled(const struct dmg_mapping *mapping) {
	return mapping->scale_x.numerator == mapping->scale_x.denominator &&
		mapping->scale_y.numerator == mapping->scale_y.denominator &&
		((mapping->crop.x | mapping->crop.y) & 255) == 0;
}

static uintptr_t row_bytes(const struct dmg_plane *plane, pixman_box32_t box) {
	return (uintptr_t)((box.x2 * plane->bits + 7) / 8 - box.x1 * plane->bits / 8);
}

/* Whether two boxes in rows of one stride lie side by side, so that their rows interleave. */
static bool are_side_by_side(const struct dmg_plane *a, pixman_box32_t in_a,
	const struct dmg_plane *b, pixman_box32_t in_b) {
	const uintptr_t stride = (uintptr_t)llabs(a->stride);
	if (a->stride != b->stride || stride == 0) {
		return false;
	}
	const uintptr_t start_a = (uintptr_t)dmg_plane_at(a, in_a.x1, 0) % stride;
	const uintptr_t start_b = (uintptr_t)dmg_plane_at(b, in_b.x1, 0) % stride;
	const uintptr_t distance = (start_b + stride - start_a) % stride;
	return distance >= row_bytes(a, in_a) && distance + row_bytes(b, in_b) <= stride;
}

/* Whether painting `bounds` could change a texel that the crop shows. */
static bool may_overlap(const struct dmg_resample_params *params, pixman_box32_t bounds) {
	const struct dmg_plane *source = &params->source, *target = &params->target;
	if (!dmg_planes_may_overlap(source, whole(source), target, bounds)) {
		return false;
	}
	const struct dmg_mapping *mapping = params->mapping;
	const struct dmg_mapping uncropped = {.size = sizeof(uncropped),
		.buffer_width = source->width,
		.buffer_height = source->height,
		.transform = mapping->transform};
	const struct dmg_fixed_rect crop = mapping->crop;
	pixman_box32_t shown = {crop.x / 256, crop.y / 256, (crop.x + crop.width + 255) / 256,
		(crop.y + crop.height + 255) / 256};
	return dmg_box_to_buffer(&shown, shown, &uncropped, DMG_ROUND_OUTWARD) != DMG_OK ||
		(dmg_planes_may_overlap(source, shown, target, bounds) &&
			!are_side_by_side(source, shown, target, bounds));
}

/* Clients stretch a single pixel for backgrounds and dimming. */
static enum dmg_status paint_single_pixel(
	const struct dmg_resample_params *params, pixman_box32_t bounds, struct dmg_boxes clip) {
	pixman_color_t color;
	enum dmg_status status = dmg_plane_first_color(&params->source, &color);
	struct dmg_job job = {.target = params->target,
		.color = dmg_color_fade(color, params->opacity),
		.bounds = bounds,
		.blend = params->blend,
		.opacity = UINT8_MAX,
		.streams = params->streams};
	if (status == DMG_OK) {
		status = dmg_job_plan(&job);
	}
	return status == DMG_OK ? dmg_job_run(&job, clip) : status;
}

static uint64_t painted_area(struct dmg_boxes clip, pixman_box32_t bounds) {
	uint64_t area = 0;
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], bounds);
		area += dmg_box_is_empty(box) ? 0 : dmg_box_area(box);
	}
	return area;
}

static enum dmg_status paint_mapped(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const struct dmg_mapping *given, bool blend, uint8_t opacity) {
	if (clip.items == NULL && clip.count > 0) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_mapping mapping;
	struct dmg_resample_params params = {.mapping = &mapping,
		.blend = blend,
		.opacity = opacity,
		.uses_ratios = true,
		.keeps_depth = true};
	const enum dmg_status status = read_arguments(&params, &mapping, target, source, given);
	const pixman_box32_t box = params.box, bounds = dmg_box_intersect(box, whole(&params.target));
	if (status != DMG_OK) {
		return status;
	}
	if (mapping.transform == DMG_TRANSFORM_NORMAL && is_unscaled(&mapping)) {
		const int32_t x = mapping.crop.x / 256, y = mapping.crop.y / 256;
		const pixman_box32_t part = {x, y, x + (box.x2 - box.x1), y + (box.y2 - box.y1)};
		return blend ? dmg_image_blend(target, clip, source, &part, box.x1, box.y1, opacity)
					 : dmg_image_blit(target, clip, source, &part, box.x1, box.y1);
	}
	if (!dmg_format_is_readable(params.source.format) ||
		!(dmg_format_is_8888(params.target.format) ||
			dmg_format_is_writable(params.target.format))) {
		return DMG_ERROR_FORMAT;
	}
	if (dmg_box_is_empty(bounds)) {
		return DMG_OK;
	}
	if (may_overlap(&params, bounds)) {
		return DMG_ERROR_INVALID;
	}
	const uint64_t area = painted_area(clip, bounds);
	if (area == 0 || opacity == 0) {
		return DMG_OK;
	}
	params.streams = dmg_should_stream(&params.target, area);
	if (params.source.width == 1 && params.source.height == 1 && !is_unscaled(&mapping)) {
		return paint_single_pixel(&params, bounds, clip);
	}
	return dmg_resample(&params, clip);
}

enum dmg_status dmg_image_blit_mapped(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const struct dmg_mapping *mapping) {
	return paint_mapped(target, clip, source, mapping, false, UINT8_MAX);
}

enum dmg_status dmg_image_blend_mapped(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const struct dmg_mapping *mapping, uint8_t opacity) {
	return paint_mapped(target, clip, source, mapping, true, opacity);
}
