/* Both spaces are laid on one line for each axis, in units so fine that every edge is whole. */
#include "mapped.h"

#include <stdlib.h>

/* Further out than any pixel that a mapping shows, and than any position that matters. */
static const int64_t far_pixel = INT64_C(1) << 48, far_position = INT64_MAX / 2;

struct range {
	int64_t start, end;
};

/* The edge `first` lies at `origin`, and the others follow at equal steps. */
struct ruler {
	int64_t first, origin, step;
	/* The pixels that take part, and for a buffer that runs backwards, how many there are. */
	struct range pixels;
	int64_t mirror;
};

struct axis {
	struct ruler from, to;
	/* Positions: how far the filter looks, and what is shown. */
	int64_t reach;
	struct range shown;
	/* A filter samples buffer pixels beyond the crop. */
	bool spills;
};

struct way {
	struct axis axes[2];
	bool swaps_before, swaps_after;
};

static int64_t position_of(const struct ruler *ruler, int64_t edge) {
	const int64_t steps = edge - ruler->first, most = far_position / ruler->step;
	if (steps > most || steps < -most) {
		return steps > 0 ? far_position : -far_position;
	}
	const int64_t position = ruler->origin + steps * ruler->step;
	return position < far_position ? position : far_position;
}

/* The first pixel whose left edge (0), centre (1) or right edge (2) is past half of `doubled`. */
static int64_t first_past(const struct ruler *ruler, int halves, int64_t doubled) {
	int64_t low = ruler->pixels.start, high = ruler->pixels.end;
	while (low < high) {
		const int64_t pixel = low + (high - low) / 2;
		if (position_of(ruler, pixel + halves / 2) + position_of(ruler, pixel + (halves > 0)) >
			doubled) {
			high = pixel;
		} else {
			low = pixel + 1;
		}
	}
	return low;
}

/* The pixels that touch the positions, lie inside them, or have their centre there. */
static struct range pixels_at(
	const struct ruler *ruler, struct range positions, enum dmg_rounding rounding) {
	const int64_t start = 2 * positions.start, end = 2 * positions.end;
	if (rounding == DMG_ROUND_OUTWARD) {
		return (struct range){first_past(ruler, 2, start), first_past(ruler, 0, end - 1)};
	}
	if (rounding == DMG_ROUND_INWARD) {
		return (struct range){first_past(ruler, 0, start - 1), first_past(ruler, 2, end)};
	}
	return (struct range){first_past(ruler, 1, start), first_past(ruler, 1, end)};
}

static struct range common(struct range a, struct range b) {
	return (struct range){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

static struct range turned(const struct ruler *ruler, struct range pixels) {
	return ruler->mirror == 0
		? pixels
		: (struct range){ruler->mirror - pixels.end, ruler->mirror - pixels.start};
}

static struct range carry(
	const struct axis *axis, struct range pixels, enum dmg_rounding rounding) {
	pixels = common(turned(&axis->from, pixels), axis->from.pixels);
	if (pixels.end <= pixels.start) {
		return (struct range){0, 0};
	}
	const int64_t reach = rounding == DMG_ROUND_OUTWARD ? axis->reach : 0;
	const struct range positions = {position_of(&axis->from, pixels.start) - reach,
		position_of(&axis->from, pixels.end) + reach};
	pixels = pixels_at(&axis->to, positions, rounding);
	if (!axis->spills || rounding != DMG_ROUND_OUTWARD) {
		pixels = common(pixels, pixels_at(&axis->to, axis->shown, rounding));
	}
	return turned(&axis->to, pixels);
}

static pixman_box32_t carry_both(
	const struct way *way, struct range x, struct range y, enum dmg_rounding rounding) {
	const struct range along[2] = {carry(&way->axes[0], way->swaps_before ? y : x, rounding),
		carry(&way->axes[1], way->swaps_before ? x : y, rounding)};
	x = along[way->swaps_after];
	y = along[!way->swaps_after];
	return BOX(saturated(x.start), saturated(y.start), saturated(x.end), saturated(y.end));
}

static struct shape carry_all(
	const struct way *way, struct dmg_boxes boxes, enum dmg_rounding rounding) {
	const struct shape shape = shape_create(boxes.count);
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		shape.items[i] = carry_both(
			way, (struct range){box.x1, box.x2}, (struct range){box.y1, box.y2}, rounding);
	}
	return shape;
}

/* Inward is what is wholly shown, less all that the rest of the plane touches. */
static struct shape follow(
	const struct way *way, struct dmg_boxes boxes, enum dmg_rounding rounding) {
	if (rounding != DMG_ROUND_INWARD) {
		return carry_all(way, boxes, rounding);
	}
	const struct range all = {-far_pixel, far_pixel}, past_int32 = {INT32_MAX, far_pixel};
	const struct shape rest = shape_combine(BOXES(EVERYWHERE), boxes, SHAPE_SUBTRACT);
	const struct shape touched = carry_all(way, shape_boxes(rest), DMG_ROUND_OUTWARD);
	const struct shape whole = shape_combine(BOXES(carry_both(way, all, all, DMG_ROUND_INWARD)),
		BOXES(carry_both(way, past_int32, all, DMG_ROUND_OUTWARD),
			carry_both(way, all, past_int32, DMG_ROUND_OUTWARD)),
		SHAPE_SUBTRACT);
	const struct shape result =
		shape_combine(shape_boxes(whole), shape_boxes(touched), SHAPE_SUBTRACT);
	free(rest.items);
	free(touched.items);
	free(whole.items);
	return result;
}

bool is_valid_ratio(struct dmg_ratio ratio) {
	return (ratio.numerator > 0 && ratio.denominator > 0) ||
		(ratio.numerator == 0 && ratio.denominator == 0);
}

static struct dmg_ratio or_one(struct dmg_ratio ratio) {
	return ratio.numerator == 0 ? (struct dmg_ratio){1, 1} : ratio;
}

struct shape expect_scaled(
	struct dmg_boxes boxes, struct dmg_ratio ratio, enum dmg_rounding rounding) {
	const struct axis axis = {
		.from = {.step = or_one(ratio).numerator, .pixels = {INT32_MIN, INT32_MAX}},
		.to = {.step = or_one(ratio).denominator, .pixels = {INT32_MIN, INT32_MAX}},
		.shown = {-far_position, far_position},
	};
	return follow(&(struct way){.axes = {axis, axis}}, boxes, rounding);
}

/* The buffer's pixels along the surface's x (0) or y (1). */
static int64_t side_along(const struct dmg_mapping *mapping, int axis) {
	return (mapping->transform & 1) == (unsigned)axis ? mapping->buffer_width
													  : mapping->buffer_height;
}

static struct range crop_along(const struct dmg_mapping *mapping, int axis) {
	const struct dmg_fixed_rect crop = mapping->crop;
	if ((crop.x | crop.y | crop.width | crop.height) == 0) {
		return (struct range){0, 256 * side_along(mapping, axis)};
	}
	const int64_t start = axis == 0 ? crop.x : crop.y;
	return (struct range){start, start + (axis == 0 ? crop.width : crop.height)};
}

bool is_valid_mapping(const struct dmg_mapping *mapping) {
	const struct dmg_fixed_rect given = mapping->crop;
	for (int axis = 0; axis < 2; axis++) {
		const int64_t side = side_along(mapping, axis);
		const struct range crop = crop_along(mapping, axis);
		if (side < 0 || side > DMG_MAX_SIDE || crop.start < 0 || crop.end > 256 * side) {
			return false;
		}
	}
	return ((given.x | given.y | given.width | given.height) == 0 ||
			   (given.width > 0 && given.height > 0)) &&
		is_valid_ratio(mapping->scale_x) && is_valid_ratio(mapping->scale_y) &&
		(unsigned)mapping->transform < 8 && (unsigned)mapping->filter < 2;
}

static struct axis axis_of(const struct dmg_mapping *mapping, int axis, bool to_surface) {
	static const bool runs_backwards[2][8] = {{0, 1, 1, 0, 1, 0, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}};
	const struct dmg_ratio ratio = or_one(axis == 0 ? mapping->scale_x : mapping->scale_y);
	const struct range crop = crop_along(mapping, axis);
	const struct range shown = {crop.start * ratio.numerator, crop.end * ratio.numerator};
	const int64_t side = side_along(mapping, axis), offset = axis == 0 ? mapping->x : mapping->y;
	const struct ruler buffer = {0, 0, INT64_C(256) * ratio.numerator, {0, side},
		runs_backwards[axis][mapping->transform] ? side : 0};
	struct ruler surface = {
		offset, shown.start, INT64_C(256) * ratio.denominator, {offset, far_pixel}, 0};
	surface.pixels = pixels_at(&surface, shown, DMG_ROUND_OUTWARD);
	const bool mixes = mapping->filter == DMG_FILTER_BILINEAR &&
		(ratio.numerator != ratio.denominator || crop.start % 256 != 0);
	return (struct axis){to_surface ? buffer : surface, to_surface ? surface : buffer,
		mixes ? buffer.step / 2 : 0, shown, !to_surface};
}

struct shape expect_mapped(struct dmg_boxes boxes, const struct dmg_mapping *mapping,
	bool to_surface, enum dmg_rounding rounding) {
	const bool swaps = mapping->transform & 1;
	const struct way way = {{axis_of(mapping, 0, to_surface), axis_of(mapping, 1, to_surface)},
		swaps && to_surface, swaps && !to_surface};
	return follow(&way, boxes, rounding);
}
