/*
 * Coordinate mapping, one axis at a time. A buffer position in subpixels has 24 bits and a ratio's
 * terms have 31, so every product fits in int64 provided that spans are clipped before scaling.
 *
 * A region is mapped along its own axes first, which clips it and at most multiplies its boxes by a
 * small constant. Only then is it transposed, so no step is larger than the input or the result.
 */
#include <damage/mapping.h>

#include "base/options.h"
#include "region/bands.h"
#include "region/region.h"
#include "region/transform.h"

struct span {
	int64_t start, end;
};

enum direction {
	TO_SURFACE,
	TO_BUFFER,
	/* Uses only the ratio and the rounding, and clips nothing. */
	ABOUT_ORIGIN,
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
	enum direction direction;
	enum dmg_rounding rounding;
	/* The surface pixels that the crop fills, before the offset. */
	struct span visible;
};

/* A dmg_mapping, validated and split into the axes of the space that it maps from. */
struct resolved_mapping {
	struct axis x, y;
	bool swaps_axes;
};

/* A mapping that only clips and moves. The moved clip fits in int32. */
struct translation {
	pixman_box32_t clip;
	int32_t dx, dy;
};

static inline int64_t floor_div(int64_t value, int64_t divisor) {
	// Most scales give a power of two, and a division costs as much as the rest of a span's
	// mapping.
	if ((divisor & (divisor - 1)) == 0) {
		return value >> __builtin_ctzll((uint64_t)divisor);
	}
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
	return span_divide(scaled, axis->denominator * DMG_SUBPIXELS, rounding);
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

static inline struct span span_to_surface(const struct axis *axis, struct span span) {
	const enum dmg_rounding rounding = axis->rounding;
	// Not clipped to the crop yet: a filter samples across its edge.
	span = axis_flip(axis, span_clip(span, (struct span){0, axis->buffer_length}));
	if (span_is_empty(span)) {
		return (struct span){0};
	}
	span = apply_filter_radius((struct span){span.start * DMG_SUBPIXELS, span.end * DMG_SUBPIXELS},
		axis->filter_radius, rounding, span.start == 0, span.end == axis->buffer_length);
	span = span_clip(axis_scale(axis, span, rounding), axis->visible);
	return (struct span){span.start + axis->offset, span.end + axis->offset};
}

static inline struct span span_to_buffer(const struct axis *axis, struct span span) {
	const enum dmg_rounding rounding = axis->rounding;
	const struct span visible = axis->visible;
	span = span_clip((struct span){span.start - axis->offset, span.end - axis->offset}, visible);
	if (span_is_empty(span)) {
		return (struct span){0};
	}
	// Work in subpixels times the numerator, so that only one division rounds.
	const int64_t origin = axis->crop.start * axis->numerator;
	const int64_t step = axis->denominator * DMG_SUBPIXELS;
	span = apply_filter_radius((struct span){origin + span.start * step, origin + span.end * step},
		axis->filter_radius * axis->numerator, rounding, span.start == 0, span.end == visible.end);
	span = span_divide(span, axis->numerator * DMG_SUBPIXELS, rounding);
	const struct span limit = rounding == DMG_ROUND_OUTWARD
		? (struct span){0, axis->buffer_length}
		: span_divide(axis->crop, DMG_SUBPIXELS, rounding);
	return axis_flip(axis, span_clip(span, limit));
}

static struct dmg_span map_span(struct dmg_span given, const void *context) {
	const struct axis *axis = context;
	struct span span = {given.start, given.end};
	if (axis->direction == TO_SURFACE) {
		span = span_to_surface(axis, span);
	} else if (axis->direction == TO_BUFFER) {
		span = span_to_buffer(axis, span);
	} else {
		span = span_divide((struct span){span.start * axis->numerator, span.end * axis->numerator},
			axis->denominator, axis->rounding);
	}
	return (struct dmg_span){dmg_saturate(span.start), dmg_saturate(span.end)};
}

/* Does not swap the axes. */
static pixman_box32_t map_along_axes(pixman_box32_t box, const struct resolved_mapping *resolved) {
	const struct dmg_span x = map_span((struct dmg_span){box.x1, box.x2}, &resolved->x);
	const struct dmg_span y = map_span((struct dmg_span){box.y1, box.y2}, &resolved->y);
	const pixman_box32_t mapped = {x.start, y.start, x.end, y.end};
	return dmg_box_is_empty(mapped) ? (pixman_box32_t){0} : mapped;
}

static inline bool is_one(struct dmg_ratio ratio) {
	return ratio.numerator == ratio.denominator && ratio.numerator >= 0;
}

static inline bool axis_set_scale(struct axis *axis, struct dmg_ratio scale) {
	axis->numerator = is_one(scale) ? 1 : scale.numerator;
	axis->denominator = is_one(scale) ? 1 : scale.denominator;
	return axis->numerator > 0 && axis->denominator > 0;
}

static inline bool axis_set_crop(
	struct axis *axis, bool is_cropped, int64_t start, int64_t length) {
	const int64_t whole = axis->buffer_length * DMG_SUBPIXELS;
	axis->crop = is_cropped ? (struct span){start, start + length} : (struct span){0, whole};
	return !is_cropped || (start >= 0 && length > 0 && start + length <= whole);
}

static inline void axis_set_filter(struct axis *axis, enum dmg_filter filter) {
	const bool resamples =
		axis->numerator != axis->denominator || axis->crop.start % DMG_SUBPIXELS != 0;
	// A mean reads only what its pixel covers.
	const bool averages = filter == DMG_FILTER_AVERAGE && axis->numerator < axis->denominator;
	axis->filter_radius =
		filter != DMG_FILTER_NEAREST && resamples && !averages ? DMG_SUBPIXELS / 2 : 0;
}

static inline void axis_set_rounding(struct axis *axis, enum dmg_rounding rounding) {
	axis->rounding = rounding;
	axis->visible =
		axis_scale(axis, axis->crop, axis->direction == TO_BUFFER ? DMG_ROUND_OUTWARD : rounding);
}

/* What the axis multiplies every length by, negative if it flips. 0 if it rounds or filters. */
static int32_t axis_whole_factor(const struct axis *axis) {
	const bool inverts = axis->direction == TO_BUFFER;
	const int32_t factor = (int32_t)(inverts ? axis->denominator : axis->numerator);
	const int32_t divisor = (int32_t)(inverts ? axis->numerator : axis->denominator);
	if (factor % divisor != 0 || axis->crop.start % DMG_SUBPIXELS != 0 ||
		(axis->filter_radius != 0 && axis->rounding != DMG_ROUND_NEAREST)) {
		return 0;
	}
	return axis->reversed ? -(factor / divisor) : factor / divisor;
}

static inline bool is_valid_rounding(enum dmg_rounding rounding) {
	return (unsigned)rounding <= DMG_ROUND_NEAREST;
}

/* Whether adding or subtracting any side of a buffer is safe. */
static inline bool is_safe_offset(int32_t offset) {
	return offset > INT32_MIN + DMG_MAX_SIDE && offset < INT32_MAX - DMG_MAX_SIDE;
}

static inline pixman_box32_t move_box(pixman_box32_t box, int32_t dx, int32_t dy) {
	return (pixman_box32_t){box.x1 + dx, box.y1 + dy, box.x2 + dx, box.y2 + dy};
}

/* Recognises most mappings in a fraction of the time of resolve_mapping(). False if invalid. */
static inline bool resolve_translation(struct translation *translation,
	const struct dmg_mapping *mapping, enum direction direction, enum dmg_rounding rounding) {
	if (mapping == NULL || mapping->size != sizeof(*mapping) ||
		mapping->transform != DMG_TRANSFORM_NORMAL || !is_one(mapping->scale_x) ||
		!is_one(mapping->scale_y) || !dmg_filter_is_valid(mapping->filter) ||
		!is_valid_rounding(rounding) || !is_safe_offset(mapping->x) ||
		!is_safe_offset(mapping->y) ||
		dmg_size_check(mapping->buffer_width, mapping->buffer_height) != DMG_OK) {
		return false;
	}
	pixman_box32_t shown = {0, 0, mapping->buffer_width, mapping->buffer_height};
	const struct dmg_fixed_rect crop = mapping->crop;
	const int32_t bits = crop.x | crop.y | crop.width | crop.height;
	if (bits != 0) {
		const int32_t x = crop.x / DMG_SUBPIXELS, y = crop.y / DMG_SUBPIXELS;
		const pixman_box32_t box = {
			x, y, x + crop.width / DMG_SUBPIXELS, y + crop.height / DMG_SUBPIXELS};
		if (bits % DMG_SUBPIXELS != 0 || dmg_box_is_empty(box) || !dmg_box_contains(shown, box)) {
			return false;
		}
		shown = box;
	}
	const int32_t dx = mapping->x - shown.x1, dy = mapping->y - shown.y1;
	*translation = direction == TO_SURFACE
		? (struct translation){shown, dx, dy}
		: (struct translation){move_box(shown, dx, dy), -dx, -dy};
	return true;
}

static enum dmg_status resolve_mapping(struct resolved_mapping *resolved,
	const struct dmg_mapping *mapping, enum direction direction, enum dmg_rounding rounding) {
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
	if (!dmg_transform_is_valid(mapping->transform) || !dmg_filter_is_valid(mapping->filter)) {
		return DMG_ERROR_INVALID;
	}
	const struct dmg_orientation orientation = dmg_orientation_from_transform(mapping->transform);
	const bool swaps = resolved->swaps_axes = orientation.swaps_axes;
	// The surface's axes.
	struct axis *x = swaps && direction == TO_SURFACE ? &resolved->y : &resolved->x;
	struct axis *y = swaps && direction == TO_SURFACE ? &resolved->x : &resolved->y;
	x->direction = y->direction = direction;
	x->reversed = orientation.reverses_x;
	y->reversed = orientation.reverses_y;
	x->buffer_length = swaps ? mapping->buffer_height : mapping->buffer_width;
	y->buffer_length = swaps ? mapping->buffer_width : mapping->buffer_height;
	x->offset = mapping->x;
	y->offset = mapping->y;

	const struct dmg_fixed_rect crop = mapping->crop;
	const bool is_cropped = crop.x != 0 || crop.y != 0 || crop.width != 0 || crop.height != 0;
	if (!axis_set_scale(x, mapping->scale_x) || !axis_set_scale(y, mapping->scale_y) ||
		!axis_set_crop(x, is_cropped, crop.x, crop.width) ||
		!axis_set_crop(y, is_cropped, crop.y, crop.height)) {
		return DMG_ERROR_INVALID;
	}
	const enum dmg_status status = dmg_size_check(mapping->buffer_width, mapping->buffer_height);
	if (status == DMG_OK) {
		axis_set_filter(x, mapping->filter);
		axis_set_filter(y, mapping->filter);
		axis_set_rounding(x, rounding);
		axis_set_rounding(y, rounding);
	}
	return status;
}

static bool map_bands(pixman_region32_t *out, const pixman_region32_t *region,
	const struct resolved_mapping *resolved) {
	return dmg_bands_map(out, region,
		&(struct dmg_span_map){map_span, &resolved->x, resolved->x.reversed},
		&(struct dmg_span_map){map_span, &resolved->y, resolved->y.reversed});
}

/*
 * Shrinking each box would open seams between them. Instead, shrink the bounding box, which gives
 * `bounds`, then subtract its holes rounded outward.
 */
static bool map_bands_inward(pixman_region32_t *out, const pixman_region32_t *region,
	pixman_box32_t bounds, struct resolved_mapping resolved) {
	axis_set_rounding(&resolved.x, DMG_ROUND_OUTWARD);
	axis_set_rounding(&resolved.y, DMG_ROUND_OUTWARD);
	pixman_region32_t gaps = {region->extents, NULL};
	const bool is_mapped = dmg_region_subtract(&gaps, &gaps, region) == DMG_OK &&
		(dmg_box_is_empty(gaps.extents) || map_bands(&gaps, &gaps, &resolved)) &&
		dmg_region_subtract(out, &(pixman_region32_t){bounds, NULL}, &gaps) == DMG_OK;
	pixman_region32_fini(&gaps);
	return is_mapped;
}

/* Whether every edge is only multiplied and moved: nothing is rounded, clipped or saturated. */
static bool is_stretch(pixman_box32_t from, pixman_box32_t to, int32_t factor_x, int32_t factor_y) {
	return ((int64_t)from.x2 - from.x1) * abs(factor_x) == (int64_t)to.x2 - to.x1 &&
		((int64_t)from.y2 - from.y1) * abs(factor_y) == (int64_t)to.y2 - to.y1;
}

static enum dmg_status map_region(pixman_region32_t *out, const pixman_region32_t *region,
	const struct resolved_mapping *resolved) {
	if (out == NULL || region == NULL) {
		return DMG_ERROR_INVALID;
	}
	const bool is_inward = resolved->x.rounding == DMG_ROUND_INWARD;
	const struct dmg_boxes boxes = dmg_boxes_from_region(region);
	// A broken region's contents are unknown, so the safe inward result is empty.
	if (boxes.count == 0 || (is_inward && dmg_region_is_broken(region))) {
		pixman_region32_clear(out);
		return DMG_OK;
	}
	const pixman_box32_t extents = boxes.count == 1 ? boxes.items[0] : region->extents;
	const pixman_box32_t bounds = map_along_axes(extents, resolved);
	if (boxes.count == 1 || dmg_box_is_empty(bounds)) {
		dmg_region_set_box(out, dmg_box_transpose_if(resolved->swaps_axes, bounds));
		return DMG_OK;
	}
	const int32_t factor_x = axis_whole_factor(&resolved->x);
	const int32_t factor_y = axis_whole_factor(&resolved->y);
	bool is_mapped;
	if (is_stretch(extents, bounds, factor_x, factor_y)) {
		// Here and below, the casts are for pixman 0.40, which lacks const.
		is_mapped = pixman_region32_copy(out, (pixman_region32_t *)region);
		if (is_mapped) {
			dmg_bands_stretch(out, bounds, factor_x, factor_y);
		}
	} else if (is_inward && (factor_x == 0 || factor_y == 0)) {
		is_mapped = map_bands_inward(out, region, bounds, *resolved);
	} else {
		is_mapped = map_bands(out, region, resolved);
	}
	if (is_mapped && resolved->swaps_axes && !dmg_box_is_empty(out->extents)) {
		is_mapped = dmg_bands_transpose(out, out);
	}
	if (!is_mapped) {
		dmg_region_set_box(
			out, is_inward ? DMG_BOX_EMPTY : dmg_box_transpose_if(resolved->swaps_axes, bounds));
	}
	return is_mapped ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

/* False for NULL, and for a broken region, whose extents are empty. */
static inline bool has_pixels(const pixman_region32_t *region) {
	return region != NULL && !dmg_box_is_empty(region->extents) &&
		(region->data == NULL || region->data->numRects > 0);
}

static inline enum dmg_status translate_region(pixman_region32_t *out,
	const pixman_region32_t *region, const struct translation *by, enum dmg_rounding rounding) {
	enum dmg_status status = DMG_OK;
	if (!dmg_box_contains(by->clip, region->extents)) {
		status = dmg_region_intersect_box(out, region, by->clip);
	} else if (out != region && !pixman_region32_copy(out, (pixman_region32_t *)region)) {
		dmg_region_set_box(out, region->extents);
		status = DMG_ERROR_NO_MEMORY;
	}
	if (status != DMG_OK && rounding == DMG_ROUND_INWARD) {
		pixman_region32_clear(out);
	} else if ((by->dx != 0 || by->dy != 0) && has_pixels(out)) {
		dmg_bands_move(out, by->dx, by->dy);
	}
	return status;
}

static inline enum dmg_status map_any_region(pixman_region32_t *out,
	const pixman_region32_t *region, const struct dmg_mapping *mapping, enum direction direction,
	enum dmg_rounding rounding) {
	struct translation by;
	if (out != NULL && has_pixels(region) &&
		resolve_translation(&by, mapping, direction, rounding)) {
		return translate_region(out, region, &by, rounding);
	}
	struct resolved_mapping resolved;
	const enum dmg_status status = resolve_mapping(&resolved, mapping, direction, rounding);
	return status == DMG_OK ? map_region(out, region, &resolved) : status;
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
	if (out != NULL && has_pixels(region) && is_one(scale) && is_valid_rounding(rounding)) {
		return translate_region(
			out, region, &(struct translation){region->extents, 0, 0}, rounding);
	}
	struct axis axis = {.direction = ABOUT_ORIGIN, .rounding = rounding};
	if (!is_valid_rounding(rounding) || !axis_set_scale(&axis, scale)) {
		return DMG_ERROR_INVALID;
	}
	return map_region(out, region, &(struct resolved_mapping){axis, axis, false});
}

enum dmg_status dmg_region_to_surface(pixman_region32_t *out, const pixman_region32_t *region,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	return map_any_region(out, region, mapping, TO_SURFACE, rounding);
}

enum dmg_status dmg_region_to_buffer(pixman_region32_t *out, const pixman_region32_t *region,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	return map_any_region(out, region, mapping, TO_BUFFER, rounding);
}

static inline enum dmg_status map_box(pixman_box32_t *out, pixman_box32_t box,
	const struct dmg_mapping *mapping, enum direction direction, enum dmg_rounding rounding) {
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct translation by;
	if (resolve_translation(&by, mapping, direction, rounding)) {
		box = dmg_box_intersect(box, by.clip);
		*out = dmg_box_is_empty(box) ? (pixman_box32_t){0} : move_box(box, by.dx, by.dy);
		return DMG_OK;
	}
	struct resolved_mapping resolved;
	const enum dmg_status status = resolve_mapping(&resolved, mapping, direction, rounding);
	if (status == DMG_OK) {
		*out = dmg_box_transpose_if(resolved.swaps_axes, map_along_axes(box, &resolved));
	}
	return status;
}

enum dmg_status dmg_box_to_surface(pixman_box32_t *out, pixman_box32_t box,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	return map_box(out, box, mapping, TO_SURFACE, rounding);
}

enum dmg_status dmg_box_to_buffer(pixman_box32_t *out, pixman_box32_t box,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	return map_box(out, box, mapping, TO_BUFFER, rounding);
}

/* Writes the row of the matrix that gives one texture coordinate, from surface axis `column`. */
static void set_matrix_row(float *row, const struct axis *axis, ptrdiff_t column) {
	const double length = (double)axis->buffer_length;
	const double slope = (double)axis->denominator / (double)axis->numerator / length;
	const double origin =
		(double)axis->crop.start / DMG_SUBPIXELS / length - (double)axis->offset * slope;
	row[3 * column] = (float)(axis->reversed ? -slope : slope);
	row[3 * (1 - column)] = 0;
	row[6] = (float)(axis->reversed ? 1 - origin : origin);
}

enum dmg_status dmg_mapping_matrix(const struct dmg_mapping *mapping, float out[9]) {
	struct resolved_mapping resolved;
	const enum dmg_status status =
		resolve_mapping(&resolved, mapping, TO_BUFFER, DMG_ROUND_OUTWARD);
	if (status != DMG_OK) {
		return status;
	}
	if (out == NULL || resolved.x.buffer_length == 0 || resolved.y.buffer_length == 0) {
		return DMG_ERROR_INVALID;
	}
	set_matrix_row(&out[resolved.swaps_axes], &resolved.x, 0);
	set_matrix_row(&out[!resolved.swaps_axes], &resolved.y, 1);
	out[2] = out[5] = 0;
	out[8] = 1;
	return DMG_OK;
}
