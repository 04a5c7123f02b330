/*
 * Mappings, one axis at a time. A buffer position in subpixels takes 24 bits and a term of a ratio
 * 31, so every product fits in 64 as long as a span is clipped before it is scaled.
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

/* One axis of the surface, and the axis of the buffer that lies along it. */
struct axis {
	int64_t buffer_length;
	bool reversed;
	/* In subpixels of the transformed buffer. */
	struct span crop;
	int64_t filter_reach;
	int64_t numerator, denominator;
	int64_t offset;
};

struct route {
	struct axis x, y;
	bool swaps_axes;
	enum dmg_rounding rounding;
};

static inline int64_t divide_down(int64_t value, int64_t divisor) {
	// Most surfaces are not scaled, and a constant divisor costs a shift.
	if (divisor == SUBPIXELS) {
		return value / SUBPIXELS - (value % SUBPIXELS < 0);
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
		divide_down(span.start + start_bias, divisor), divide_down(span.end + end_bias, divisor)};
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

/* Between the buffer and the transformed buffer, either way. */
static inline struct span axis_turn(const struct axis *axis, struct span span) {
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
 * Moves the edges of a span in subpixels by the filter's reach. An edge with nothing beyond it, as
 * at the end of the buffer, has nothing to be mixed with and so does not move inward.
 */
static inline struct span apply_reach(
	struct span span, int64_t reach, enum dmg_rounding rounding, bool is_first, bool is_last) {
	if (rounding == DMG_ROUND_OUTWARD) {
		return (struct span){span.start - reach, span.end + reach};
	}
	if (rounding == DMG_ROUND_INWARD) {
		return (struct span){span.start + (is_first ? 0 : reach), span.end - (is_last ? 0 : reach)};
	}
	return span;
}

static inline struct span span_to_surface(
	const struct axis *axis, struct span span, enum dmg_rounding rounding) {
	// Not clipped to the crop yet: a filter samples across its edge.
	span = axis_turn(axis, span_clip(span, (struct span){0, axis->buffer_length}));
	if (span_is_empty(span)) {
		return (struct span){0};
	}
	span = apply_reach((struct span){span.start * SUBPIXELS, span.end * SUBPIXELS},
		axis->filter_reach, rounding, span.start == 0, span.end == axis->buffer_length);
	span = span_clip(axis_scale(axis, span, rounding), axis_scale(axis, axis->crop, rounding));
	return (struct span){span.start + axis->offset, span.end + axis->offset};
}

static inline struct span span_to_buffer(
	const struct axis *axis, struct span span, enum dmg_rounding rounding) {
	const struct span shown = axis_scale(axis, axis->crop, DMG_ROUND_OUTWARD);
	span = span_clip((struct span){span.start - axis->offset, span.end - axis->offset}, shown);
	if (span_is_empty(span)) {
		return (struct span){0};
	}
	// Subpixels times the numerator, so that one division does all the rounding.
	const int64_t origin = axis->crop.start * axis->numerator;
	const int64_t step = axis->denominator * SUBPIXELS;
	span = apply_reach((struct span){origin + span.start * step, origin + span.end * step},
		axis->filter_reach * axis->numerator, rounding, span.start == 0, span.end == shown.end);
	span = span_divide(span, axis->numerator * SUBPIXELS, rounding);
	const struct span limit = rounding == DMG_ROUND_OUTWARD
		? (struct span){0, axis->buffer_length}
		: span_divide(axis->crop, SUBPIXELS, rounding);
	return axis_turn(axis, span_clip(span, limit));
}

static pixman_box32_t box_to_surface(pixman_box32_t box, const void *context) {
	const struct route *route = context;
	box = dmg_box_transpose_if(route->swaps_axes, box);
	return box_of_spans(span_to_surface(&route->x, (struct span){box.x1, box.x2}, route->rounding),
		span_to_surface(&route->y, (struct span){box.y1, box.y2}, route->rounding));
}

static pixman_box32_t box_to_buffer(pixman_box32_t box, const void *context) {
	const struct route *route = context;
	return dmg_box_transpose_if(route->swaps_axes,
		box_of_spans(span_to_buffer(&route->x, (struct span){box.x1, box.x2}, route->rounding),
			span_to_buffer(&route->y, (struct span){box.y1, box.y2}, route->rounding)));
}

/* Reads only the ratio of the route's x axis, and the rounding. */
static pixman_box32_t box_scale(pixman_box32_t box, const void *context) {
	const struct route *route = context;
	const int64_t times = route->x.numerator, divisor = route->x.denominator;
	return box_of_spans(
		span_divide((struct span){box.x1 * times, box.x2 * times}, divisor, route->rounding),
		span_divide((struct span){box.y1 * times, box.y2 * times}, divisor, route->rounding));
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
	axis->filter_reach = filter == DMG_FILTER_BILINEAR && resamples ? SUBPIXELS / 2 : 0;
}

static bool is_rounding(enum dmg_rounding rounding) {
	return (unsigned)rounding <= DMG_ROUND_NEAREST;
}

static enum dmg_status route_init(
	struct route *route, const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	if (mapping == NULL || !is_rounding(rounding)) {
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
	const struct dmg_orientation turn = dmg_orientation_from_transform(mapping->transform);
	route->rounding = rounding;
	route->swaps_axes = turn.swaps_axes;
	route->x.reversed = turn.reverses_x;
	route->y.reversed = turn.reverses_y;
	route->x.buffer_length = route->swaps_axes ? mapping->buffer_height : mapping->buffer_width;
	route->y.buffer_length = route->swaps_axes ? mapping->buffer_width : mapping->buffer_height;
	route->x.offset = mapping->x;
	route->y.offset = mapping->y;

	const struct dmg_fixed_rect crop = mapping->crop;
	const bool is_cropped = crop.x != 0 || crop.y != 0 || crop.width != 0 || crop.height != 0;
	if (!axis_set_scale(&route->x, mapping->scale_x) ||
		!axis_set_scale(&route->y, mapping->scale_y) ||
		!axis_set_crop(&route->x, is_cropped, crop.x, crop.width) ||
		!axis_set_crop(&route->y, is_cropped, crop.y, crop.height)) {
		return DMG_ERROR_INVALID;
	}
	axis_set_filter(&route->x, mapping->filter);
	axis_set_filter(&route->y, mapping->filter);
	return dmg_size_check(mapping->buffer_width, mapping->buffer_height);
}

/*
 * Shrinking each box would open seams between them. Instead the bounding box shrinks, and the gaps
 * inside it grow and are taken away.
 */
static enum dmg_status follow_inward(pixman_region32_t *out, const pixman_region32_t *region,
	dmg_reshape_func map, const struct route *route) {
	// Nothing is known about a broken region, so nothing is sure to be inside it.
	if (dmg_region_is_broken(region) || dmg_boxes_from_region(region).count == 0) {
		pixman_region32_clear(out);
		return DMG_OK;
	}
	const pixman_box32_t bounds = region->extents;
	struct route outward = *route;
	outward.rounding = DMG_ROUND_OUTWARD;

	pixman_region32_t gaps = {bounds, NULL};
	enum dmg_status status = dmg_region_subtract(&gaps, &gaps, region);
	if (status == DMG_OK) {
		status = dmg_region_reshape(&gaps, &gaps, map, &outward);
	}
	if (status == DMG_OK) {
		dmg_region_set_box(out, map(bounds, route));
		status = dmg_region_subtract(out, out, &gaps);
	}
	if (status != DMG_OK) {
		pixman_region32_clear(out);
	}
	pixman_region32_fini(&gaps);
	return status;
}

static enum dmg_status follow(pixman_region32_t *out, const pixman_region32_t *region,
	dmg_reshape_func map, const struct route *route) {
	if (out == NULL || region == NULL) {
		return DMG_ERROR_INVALID;
	}
	return route->rounding == DMG_ROUND_INWARD ? follow_inward(out, region, map, route)
											   : dmg_region_reshape(out, region, map, route);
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
	struct route route = {.rounding = rounding};
	if (!is_rounding(rounding) || !axis_set_scale(&route.x, scale)) {
		return DMG_ERROR_INVALID;
	}
	return follow(out, region, box_scale, &route);
}

enum dmg_status dmg_region_to_surface(pixman_region32_t *out, const pixman_region32_t *region,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	struct route route;
	const enum dmg_status status = route_init(&route, mapping, rounding);
	return status == DMG_OK ? follow(out, region, box_to_surface, &route) : status;
}

enum dmg_status dmg_region_to_buffer(pixman_region32_t *out, const pixman_region32_t *region,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	struct route route;
	const enum dmg_status status = route_init(&route, mapping, rounding);
	return status == DMG_OK ? follow(out, region, box_to_buffer, &route) : status;
}

static inline enum dmg_status map_box(pixman_box32_t *out, pixman_box32_t box, dmg_reshape_func map,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding) {
	struct route route;
	const enum dmg_status status =
		out == NULL ? DMG_ERROR_INVALID : route_init(&route, mapping, rounding);
	if (status == DMG_OK) {
		*out = map(box, &route);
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
