/*
 * Coordinate mapping, one axis at a time. A buffer position in subpixels has 24 bits and a ratio's
 * terms have 31, so every product fits in int64 provided that spans are clipped before scaling.
 */
#include <damage/mapping.h>

#include "base/box.h"
#include "base/options.h"
#include "region/region.h"
#include "region/transform.h"

enum {
	SUBPIXELS = 256
};

struct span {
	int64_t start, end;
};

/* A surface axis, and the buffer axis that the transform aligns with it. */
struct axis {
	int64_t buffer_length;
	bool reversed;
	/* In subpixels of the transformed buffer. */
	struct span crop;
	int64_t filter_radius;
	int64_t numerator, denominator;
	int64_t offset;
};

/* A dmg_mapping, validated and split into axes. */
struct resolved_mapping {
	struct axis x, y;
	bool swaps_axes;
	enum dmg_rounding rounding;
};

static inline int64_t floor_div(int64_t value, int64_t divisor) {
	return value / divisor - (value % divisor < 0);
}

static inline struct span span_divide(
	struct span span, int64_t divisor, enum dmg_rounding rounding) {
	int64_t start_bias = divisor / 2, end_bias = divisor / 2;
	if (rounding != DMG_ROUND_NEAREST) {
		start_bias = rounding == DMG_ROUND_INWARD ? divisor - 1 : 0;
		end_bias = divisor - 1 - start_bias;
	}
	return (struct span){
		floor_div(span.start + start_bias, divisor), floor_div(span.end + end_bias, divisor)};
}

static inline struct span span_clip(struct span span, struct span limit) {
	return (struct span){span.start > limit.start ? span.start : limit.start,
		span.end < limit.end ? span.end : limit.end};
}

static inline bool span_is_empty(struct span span) {
	return span.end <= span.start;
}

static inline pixman_box32_t box_of_spans(struct span x, struct span y) {
	const pixman_box32_t box = {
		dmg_saturate(x.start), dmg_saturate(y.start), dmg_saturate(x.end), dmg_saturate(y.end)};
	return dmg_box_is_empty(box) ? (pixman_box32_t){0} : box;
}

/* Converts between buffer and transformed-buffer coordinates. It is its own inverse. */
static inline struct span axis_flip(const struct axis *axis, struct span span) {
	const int64_t length = axis->buffer_length;
	return axis->reversed ? (struct span){length - span.end, length - span.start} : span;
}

/* From subpixels of the transformed buffer to surface pixels, before the offset. */
static inline struct span axis_scale(
	const struct axis *axis, struct span span, enum dmg_rounding rounding) {
	const struct span scaled = {(span.start - axis->crop.start) * axis->numerator,
		(span.end - axis->crop.start) * axis->numerator};
	return span_divide(scaled, axis->denominator * SUBPIXELS, rounding);
}

/*
 * Grows or shrinks a subpixel span by the filter radius. An edge on the boundary has no neighbour
 * to blend with, so it does not shrink.
 */
static inline struct span apply_filter_radius(
	struct span span, int64_t radius, enum dmg_rounding rounding, bool is_first, bool is_last) {
	if (rounding == DMG_ROUND_OUTWARD) {
		return (struct span){span.start - radius, span.end + radius};
	}
	if (rounding == DMG_ROUND_INWARD) {
		return (struct span){
			span.start + (is_first ? 0 : radius), span.end - (is_last ? 0 : radius)};
	}
	return span;
}

static inline struct span span_to_surface(
	const struct axis *axis, struct span span, enum dmg_rounding rounding) {
	// Not clipped to the crop yet: a filter samples across its edge.
	span = axis_flip(axis, span_clip(span, (struct span){0, axis->buffer_length}));
	if (span_is_empty(span)) {
		return (struct span){0};
	}
	span = apply_filter_radius((struct span){span.start * SUBPIXELS, span.end * SUBPIXELS},
		axis->filter_radius, rounding, span.start == 0, span.end == axis->buffer_length);
	span = span_clip(axis_scale(axis, span, rounding), axis_scale(axis, axis->crop, rounding));
	return (struct span){span.start + axis->offset, span.end + axis->offset};
}

static inline struct span span_to_buffer(
	const struct axis *axis, struct span span, enum dmg_rounding rounding) {
	const struct span visible = axis_scale(axis, axis->crop, DMG_ROUND_OUTWARD);
	span = span_clip((struct span){span.start - axis->offset, span.end - axis->offset}, visible);
	if (span_is_empty(span)) {
		return (struct span){0};
	}
	// Work in subpixels times the numerator, so that only one division rounds.
	const int64_t origin = axis->crop.start * axis->numerator;
	const int64_t step = axis->denominator * SUBPIXELS;
	span = apply_filter_radius((struct span){origin + span.start * step, origin + span.end * step},
		axis->filter_radius * axis->numerator, rounding, span.start == 0, span.end == visible.end);
	span = span_divide(span, axis->numerator * SUBPIXELS, rounding);
	const struct span limit = rounding == DMG_ROUND_OUTWARD
		? (struct span){0, axis->buffer_length}
		: span_divide(axis->crop, SUBPIXELS, rounding);
	return axis_flip(axis, span_clip(span, limit));
}

static pixman_box32_t box_to_surface(pixman_box32_t box, const void *context) {
	const struct resolved_mapping *resolved = context;
	box = dmg_box_transpose_if(resolved->swaps_axes, box);
	return box_of_spans(
		span_to_surface(&resolved->x, (struct span){box.x1, box.x2}, resolved->rounding),
		span_to_surface(&resolved->y, (struct span){box.y1, box.y2}, resolved->rounding));
}

static pixman_box32_t box_to_buffer(pixman_box32_t box, const void *context) {
	const struct resolved_mapping *resolved = context;
	return dmg_box_transpose_if(resolved->swaps_axes,
		box_of_spans(
			span_to_buffer(&resolved->x, (struct span){box.x1, box.x2}, resolved->rounding),
			span_to_buffer(&resolved->y, (struct span){box.y1, box.y2}, resolved->rounding)));
}

/* Uses only the x axis's ratio and the rounding mode. */
static pixman_box32_t box_scale(pixman_box32_t box, const void *context) {
	const struct resolved_mapping *resolved = context;
	const int64_t factor = resolved->x.numerator, divisor = resolved->x.denominator;
	return box_of_spans(
		span_divide((struct span){box.x1 * factor, box.x2 * factor}, divisor, resolved->rounding),
		span_divide((struct span){box.y1 * factor, box.y2 * factor}, divisor, resolved->rounding));
}

static inline bool axis_set_scale(struct axis *axis, struct dmg_ratio scale) {
	const bool is_one = scale.numerator == scale.denominator;
	axis->numerator = is_one ? 1 : scale.numerator;
	axis->denominator = is_one ? 1 : scale.denominator;
	return is_one ? scale.numerator >= 0 : scale.numerator > 0 && scale.denominator > 0;
}

static inline bool axis_set_crop(
	struct axis *axis, bool is_cropped, int64_t start, int64_t length) {
	const int64_t whole = axis->buffer_length * SUBPIXELS;
	axis->crop = is_cropped ? (struct span){start, start + length} : (struct span){0, whole};
	return !is_cropped || (start >= 0 && length > 0 && start + length <= whole);
}

static inline void axis_set_filter(struct axis *axis, enum dmg_filter filter) {
	const bool resamples =
		axis->numerator != axis->denominator || axis->crop.start % SUBPIXELS != 0;
	axis->filter_radius = filter == DMG_FILTER_BILINEAR && resamples ? SUBPIXELS / 2 : 0;
}

static bool is_valid_rounding(enum dmg_rounding rounding) {
	return (unsigned)rounding <= DMG_ROUND_NEAREST;
}

static enum dmg_status resolve_mapping(struct resolved_mapping *resolved,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	if (mapping == NULL || !is_valid_rounding(rounding)) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_mapping converted;
	if (mapping->size != sizeof(*mapping)) {
		const enum dmg_status status = dmg_options_read(&converted, sizeof(converted), mapping);
		if (status != DMG_OK) {
			return status;
		}
		mapping = &converted;
	}
	if (!dmg_transform_is_valid(mapping->transform) ||
		(unsigned)mapping->filter > DMG_FILTER_BILINEAR) {
		return DMG_ERROR_INVALID;
	}
	const struct dmg_orientation orientation = dmg_orientation_from_transform(mapping->transform);
	resolved->rounding = rounding;
	resolved->swaps_axes = orientation.swaps_axes;
	resolved->x.reversed = orientation.reverses_x;
	resolved->y.reversed = orientation.reverses_y;
	resolved->x.buffer_length =
		resolved->swaps_axes ? mapping->buffer_height : mapping->buffer_width;
	resolved->y.buffer_length =
		resolved->swaps_axes ? mapping->buffer_width : mapping->buffer_height;
	resolved->x.offset = mapping->x;
	resolved->y.offset = mapping->y;

	const struct dmg_fixed_rect crop = mapping->crop;
	const bool is_cropped = crop.x != 0 || crop.y != 0 || crop.width != 0 || crop.height != 0;
	if (!axis_set_scale(&resolved->x, mapping->scale_x) ||
		!axis_set_scale(&resolved->y, mapping->scale_y) ||
		!axis_set_crop(&resolved->x, is_cropped, crop.x, crop.width) ||
		!axis_set_crop(&resolved->y, is_cropped, crop.y, crop.height)) {
		return DMG_ERROR_INVALID;
	}
	axis_set_filter(&resolved->x, mapping->filter);
	axis_set_filter(&resolved->y, mapping->filter);
	return dmg_size_check(mapping->buffer_width, mapping->buffer_height);
}

/*
 * Shrinking each box would open seams between them. Instead, shrink the bounding box, then subtract
 * its holes rounded outward.
 */
static enum dmg_status map_region_inward(pixman_region32_t *out, const pixman_region32_t *region,
	dmg_box_map_func map, const struct resolved_mapping *resolved) {
	// A broken region's contents are unknown, so the safe inward result is empty.
	if (dmg_region_is_broken(region) || dmg_boxes_from_region(region).count == 0) {
		pixman_region32_clear(out);
		return DMG_OK;
	}
	const pixman_box32_t bounds = region->extents;
	struct resolved_mapping outward = *resolved;
	outward.rounding = DMG_ROUND_OUTWARD;

	pixman_region32_t gaps = {bounds, NULL};
	enum dmg_status status = dmg_region_subtract(&gaps, &gaps, region);
	if (status == DMG_OK) {
		status = dmg_region_map_boxes(&gaps, &gaps, map, &outward);
	}
	if (status == DMG_OK) {
		dmg_region_set_box(out, map(bounds, resolved));
		status = dmg_region_subtract(out, out, &gaps);
	}
	if (status != DMG_OK) {
		pixman_region32_clear(out);
	}
	pixman_region32_fini(&gaps);
	return status;
}

static enum dmg_status map_region(pixman_region32_t *out, const pixman_region32_t *region,
	dmg_box_map_func map, const struct resolved_mapping *resolved) {
	if (out == NULL || region == NULL) {
		return DMG_ERROR_INVALID;
	}
	return resolved->rounding == DMG_ROUND_INWARD
		? map_region_inward(out, region, map, resolved)
		: dmg_region_map_boxes(out, region, map, resolved);
}

int32_t dmg_ratio_scale(struct dmg_ratio ratio, int32_t length) {
	if (ratio.numerator <= 0 || ratio.denominator <= 0) {
		return length;
	}
	const int64_t half = length < 0 ? -(ratio.denominator / 2) : ratio.denominator / 2;
	return dmg_saturate(((int64_t)length * ratio.numerator + half) / ratio.denominator);
}

enum dmg_status dmg_region_scale(pixman_region32_t *out, const pixman_region32_t *region,
	struct dmg_ratio scale, enum dmg_rounding rounding) {
	struct resolved_mapping resolved = {.rounding = rounding};
	if (!is_valid_rounding(rounding) || !axis_set_scale(&resolved.x, scale)) {
		return DMG_ERROR_INVALID;
	}
	return map_region(out, region, box_scale, &resolved);
}

enum dmg_status dmg_region_to_surface(pixman_region32_t *out, const pixman_region32_t *region,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	struct resolved_mapping resolved;
	const enum dmg_status status = resolve_mapping(&resolved, mapping, rounding);
	return status == DMG_OK ? map_region(out, region, box_to_surface, &resolved) : status;
}

enum dmg_status dmg_region_to_buffer(pixman_region32_t *out, const pixman_region32_t *region,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	struct resolved_mapping resolved;
	const enum dmg_status status = resolve_mapping(&resolved, mapping, rounding);
	return status == DMG_OK ? map_region(out, region, box_to_buffer, &resolved) : status;
}

static inline enum dmg_status map_box(pixman_box32_t *out, pixman_box32_t box, dmg_box_map_func map,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	struct resolved_mapping resolved;
	const enum dmg_status status =
		out == NULL ? DMG_ERROR_INVALID : resolve_mapping(&resolved, mapping, rounding);
	if (status == DMG_OK) {
		*out = map(box, &resolved);
	}
	return status;
}

enum dmg_status dmg_box_to_surface(pixman_box32_t *out, pixman_box32_t box,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	return map_box(out, box, box_to_surface, mapping, rounding);
}

enum dmg_status dmg_box_to_buffer(pixman_box32_t *out, pixman_box32_t box,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	return map_box(out, box, box_to_buffer, mapping, rounding);
}
