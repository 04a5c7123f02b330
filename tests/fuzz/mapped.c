/*
 * The mapping oracle. On each axis, both spaces are projected onto one line whose units are fine
 * enough for every pixel edge to be an integer.
 */
#include "mapped.h"

#include <stdlib.h>

/* Beyond any pixel or position that a valid mapping can produce. */
static const int64_t far_pixel = INT64_C(1) << 48, far_position = INT64_MAX / 2;

struct range {
	int64_t start, end;
};

/* A row of pixels on the common line. Edge `first` is at `origin`, and edges are `step` apart. */
struct pixel_row {
	int64_t first, origin, step;
	/* The valid pixels, and the buffer's length if this axis is flipped, or else 0. */
	struct range pixels;
	int64_t mirror;
};

struct axis {
	struct pixel_row from, to;
	/* In positions: the filter radius and the visible range. */
	int64_t filter_radius;
	struct range visible;
	/* A filter samples buffer pixels beyond the crop. */
	bool samples_past_crop;
};

struct oracle {
	struct axis axes[2];
	bool swaps_before, swaps_after;
};

static int64_t position_of(const struct pixel_row *pixel_row, int64_t edge) {
	const int64_t steps = edge - pixel_row->first;
	int64_t length;
	if (__builtin_mul_overflow(steps, pixel_row->step, &length) || length > far_position ||
		length < -far_position) {
		return steps > 0 ? far_position : -far_position;
	}
	const int64_t position = pixel_row->origin + length;
	return position < far_position ? position : far_position;
}

/* Whether a pixel's left edge (`halves` = 0), centre (1) or right edge (2) is past `doubled` / 2.
 */
static bool is_past(const struct pixel_row *pixel_row, int64_t pixel, int halves, int64_t doubled) {
	return position_of(pixel_row, pixel + halves / 2) +
		position_of(pixel_row, pixel + (halves > 0)) >
		doubled;
}

/*
 * Binary search for the first such pixel. Its first probes are around an estimate, which makes it
 * short but cannot change its result.
 */
static int64_t first_past(const struct pixel_row *pixel_row, int halves, int64_t doubled) {
	int64_t low = pixel_row->pixels.start, high = pixel_row->pixels.end;
	const int64_t estimate = pixel_row->first +
		(int64_t)(((double)doubled / 2 - (double)pixel_row->origin) / (double)pixel_row->step);
	for (int probe = 0; low < high; probe++) {
		int64_t pixel = probe < 2 ? estimate + (probe == 0 ? -2 : 2) : low + (high - low) / 2;
		pixel = pixel < low ? low : pixel < high ? pixel : high - 1;
		if (is_past(pixel_row, pixel, halves, doubled)) {
			high = pixel;
		} else {
			low = pixel + 1;
		}
	}
	return low;
}

/* The pixels that touch the positions, lie inside them, or have their centre there. */
static struct range pixels_at(
	const struct pixel_row *pixel_row, struct range positions, enum dmg_rounding rounding) {
	const int64_t start = 2 * positions.start, end = 2 * positions.end;
	if (rounding == DMG_ROUND_OUTWARD) {
		return (struct range){first_past(pixel_row, 2, start), first_past(pixel_row, 0, end - 1)};
	}
	if (rounding == DMG_ROUND_INWARD) {
		return (struct range){first_past(pixel_row, 0, start - 1), first_past(pixel_row, 2, end)};
	}
	return (struct range){first_past(pixel_row, 1, start), first_past(pixel_row, 1, end)};
}

static struct range intersect(struct range a, struct range b) {
	return (struct range){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

static struct range flipped(const struct pixel_row *pixel_row, struct range pixels) {
	return pixel_row->mirror == 0
		? pixels
		: (struct range){pixel_row->mirror - pixels.end, pixel_row->mirror - pixels.start};
}

static struct range map_range(
	const struct axis *axis, struct range pixels, enum dmg_rounding rounding) {
	pixels = intersect(flipped(&axis->from, pixels), axis->from.pixels);
	if (pixels.end <= pixels.start) {
		return (struct range){0, 0};
	}
	const int64_t filter_radius = rounding == DMG_ROUND_OUTWARD ? axis->filter_radius : 0;
	const struct range positions = {position_of(&axis->from, pixels.start) - filter_radius,
		position_of(&axis->from, pixels.end) + filter_radius};
	pixels = pixels_at(&axis->to, positions, rounding);
	if (!axis->samples_past_crop || rounding != DMG_ROUND_OUTWARD) {
		pixels = intersect(pixels, pixels_at(&axis->to, axis->visible, rounding));
	}
	return flipped(&axis->to, pixels);
}

static pixman_box32_t map_box(
	const struct oracle *oracle, struct range x, struct range y, enum dmg_rounding rounding) {
	const struct range along[2] = {
		map_range(&oracle->axes[0], oracle->swaps_before ? y : x, rounding),
		map_range(&oracle->axes[1], oracle->swaps_before ? x : y, rounding)};
	x = along[oracle->swaps_after];
	y = along[!oracle->swaps_after];
	return BOX(saturated(x.start), saturated(y.start), saturated(x.end), saturated(y.end));
}

static struct shape map_boxes(
	const struct oracle *oracle, struct dmg_boxes boxes, enum dmg_rounding rounding) {
	const struct shape shape = shape_create(boxes.count);
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		shape.items[i] = map_box(
			oracle, (struct range){box.x1, box.x2}, (struct range){box.y1, box.y2}, rounding);
	}
	return shape;
}

/* The inward result is the fully visible area minus the outward image of the complement. */
static struct shape map_shape(
	const struct oracle *oracle, struct dmg_boxes boxes, enum dmg_rounding rounding) {
	if (rounding != DMG_ROUND_INWARD) {
		return map_boxes(oracle, boxes, rounding);
	}
	const struct range all = {-far_pixel, far_pixel}, past_int32 = {INT32_MAX, far_pixel};
	const struct shape complement = shape_combine(BOXES(EVERYWHERE), boxes, SHAPE_SUBTRACT);
	const struct shape touched = map_boxes(oracle, shape_boxes(complement), DMG_ROUND_OUTWARD);
	const struct shape whole = shape_combine(BOXES(map_box(oracle, all, all, DMG_ROUND_INWARD)),
		BOXES(map_box(oracle, past_int32, all, DMG_ROUND_OUTWARD),
			map_box(oracle, all, past_int32, DMG_ROUND_OUTWARD)),
		SHAPE_SUBTRACT);
	const struct shape result =
		shape_combine(shape_boxes(whole), shape_boxes(touched), SHAPE_SUBTRACT);
	free(complement.items);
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
		.visible = {-far_position, far_position},
	};
	return map_shape(&(struct oracle){.axes = {axis, axis}}, boxes, rounding);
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
		(unsigned)mapping->transform < 8 && (unsigned)mapping->filter < 4;
}

static struct axis axis_of(const struct dmg_mapping *mapping, int axis, bool to_surface) {
	static const bool is_flipped[2][8] = {{0, 1, 1, 0, 1, 0, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}};
	const struct dmg_ratio ratio = or_one(axis == 0 ? mapping->scale_x : mapping->scale_y);
	const struct range crop = crop_along(mapping, axis);
	const struct range visible = {crop.start * ratio.numerator, crop.end * ratio.numerator};
	const int64_t side = side_along(mapping, axis), offset = axis == 0 ? mapping->x : mapping->y;
	const struct pixel_row buffer = {0, 0, INT64_C(256) * ratio.numerator, {0, side},
		is_flipped[axis][mapping->transform] ? side : 0};
	struct pixel_row surface = {
		offset, visible.start, INT64_C(256) * ratio.denominator, {offset, far_pixel}, 0};
	surface.pixels = pixels_at(&surface, visible, DMG_ROUND_OUTWARD);
	const bool averages =
		mapping->filter == DMG_FILTER_AVERAGE && ratio.numerator < ratio.denominator;
	const bool resamples = mapping->filter != DMG_FILTER_NEAREST && !averages &&
		(ratio.numerator != ratio.denominator || crop.start % 256 != 0);
	return (struct axis){to_surface ? buffer : surface, to_surface ? surface : buffer,
		resamples ? buffer.step / 2 : 0, visible, !to_surface};
}

struct shape expect_mapped(struct dmg_boxes boxes, const struct dmg_mapping *mapping,
	bool to_surface, enum dmg_rounding rounding) {
	const bool swaps = mapping->transform & 1;
	const struct oracle oracle = {
		{axis_of(mapping, 0, to_surface), axis_of(mapping, 1, to_surface)}, swaps && to_surface,
		swaps && !to_surface};
	return map_shape(&oracle, boxes, rounding);
}
