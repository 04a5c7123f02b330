/*
 * Bounds are rounded outward to whole pixels. With up to 8 samples, none lies on a pixel's edge,
 * which leaves a margin for the GPU's rounding of vertices.
 *
 * The bounding box of a long diagonal is mostly empty, so it is cut into strips across its longer
 * side. They begin at multiples of their width, so that a change of scissor leaves most alone.
 */
#include "list/triangles.h"

#include <math.h>

enum {
	STRIP_WIDTH = 32,
	/* Strips save little on a box that is thinner than this. */
	MIN_SIDE_TO_CUT = 8,
};

/* Further out, a float is too coarse to say where a GPU puts an edge that slants into view. */
static const float MAX_COORDINATE = 131072;

static bool is_in_range(struct dmg_point point) {
	return fabsf(point.x) <= MAX_COORDINATE && fabsf(point.y) <= MAX_COORDINATE;
}

/* fminf() and fmaxf() would be calls. */
static float lesser(float a, float b) {
	return b < a ? b : a;
}

static float greater(float a, float b) {
	return b > a ? b : a;
}

static struct dmg_bounds with_point(struct dmg_bounds bounds, struct dmg_point point) {
	return (struct dmg_bounds){lesser(bounds.x1, point.x), lesser(bounds.y1, point.y),
		greater(bounds.x2, point.x), greater(bounds.y2, point.y)};
}

static struct dmg_bounds bounds_of(struct dmg_point a, struct dmg_point b, struct dmg_point c) {
	return with_point(with_point((struct dmg_bounds){a.x, a.y, a.x, a.y}, b), c);
}

static float bounds_area(struct dmg_bounds bounds) {
	return (bounds.x2 - bounds.x1) * (bounds.y2 - bounds.y1);
}

void dmg_triangles_init(
	struct dmg_triangles *shape, struct dmg_point a, struct dmg_point b, struct dmg_point c) {
	*shape = (struct dmg_triangles){
		.points = {a, b, c},
		.is_in_range = is_in_range(a) && is_in_range(b) && is_in_range(c),
		.bounds = bounds_of(a, b, c),
	};
}

void dmg_triangles_try_add(
	struct dmg_triangles *shape, struct dmg_point point, const uint8_t second[3]) {
	struct dmg_point *points = shape->points;
	points[3] = point;
	const struct dmg_bounds both = with_point(shape->bounds, point);
	const float apart = bounds_area(shape->bounds) +
		bounds_area(bounds_of(points[second[0]], points[second[1]], points[second[2]]));
	if (shape->is_in_range && is_in_range(point) && bounds_area(both) <= apart) {
		shape->is_quad = true;
		shape->bounds = both;
		memcpy(shape->second, second, sizeof(shape->second));
	}
}

bool dmg_triangles_is_rectangle(const struct dmg_triangles *shape) {
	const struct dmg_bounds bounds = shape->bounds;
	uint32_t corners[4], seen = 0;
	for (size_t i = 0; shape->is_quad && i < 4; i++) {
		const struct dmg_point point = shape->points[i];
		if ((point.x != bounds.x1 && point.x != bounds.x2) ||
			(point.y != bounds.y1 && point.y != bounds.y2)) {
			return false;
		}
		corners[i] = (point.x == bounds.x2 ? 1U : 0) | (point.y == bounds.y2 ? 2U : 0);
		seen |= 1U << corners[i];
	}
	if (seen != 15) {
		return false;
	}
	// The second triangle must lack just the corner that is opposite its own fourth one.
	const uint8_t *second = shape->second;
	const uint32_t used =
		1U << corners[second[0]] | 1U << corners[second[1]] | 1U << corners[second[2]];
	return used == (15 & ~(1U << (corners[3] ^ 3)));
}

/* The value must be in range. Without SSE4, floorf() would be a call. */
static int32_t round_down(float value) {
	const int32_t whole = (int32_t)value;
	return whole - ((float)whole > value);
}

static pixman_box32_t round_outward(struct dmg_bounds bounds) {
	return (pixman_box32_t){round_down(bounds.x1), round_down(bounds.y1), -round_down(-bounds.x2),
		-round_down(-bounds.y2)};
}

/* For a lone triangle that is out of range. What a GPU draws for NaN is not defined. */
static pixman_box32_t distant_box(const struct dmg_triangles *shape) {
	for (size_t i = 0; i < 3; i++) {
		if (!isfinite(shape->points[i].x) || !isfinite(shape->points[i].y)) {
			return (pixman_box32_t){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
		}
	}
	const float far = 0x1p30F;
	const struct dmg_bounds bounds = shape->bounds;
	return dmg_box_grow(
		round_outward((struct dmg_bounds){lesser(greater(bounds.x1, -far), far),
			lesser(greater(bounds.y1, -far), far), lesser(greater(bounds.x2, -far), far),
			lesser(greater(bounds.y2, -far), far)}),
		1);
}

static float triangle_area(struct dmg_point a, struct dmg_point b, struct dmg_point c) {
	return fabsf((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
}

static bool is_long_diagonal(const struct dmg_triangles *shape, pixman_box32_t box) {
	const int32_t width = box.x2 - box.x1, height = box.y2 - box.y1;
	if (dmg_min(width, height) < MIN_SIDE_TO_CUT || dmg_max(width, height) <= STRIP_WIDTH) {
		return false;
	}
	const struct dmg_point *points = shape->points;
	const uint8_t *second = shape->second;
	// A lone triangle's `second` is zeroes, which has no area.
	const float area = triangle_area(points[0], points[1], points[2]) +
		triangle_area(points[second[0]], points[second[1]], points[second[2]]);
	return 3 * area < bounds_area(shape->bounds);
}

static pixman_box32_t transpose_if(bool transposes, pixman_box32_t box) {
	return transposes ? (pixman_box32_t){box.y1, box.x1, box.y2, box.x2} : box;
}

/* Narrows a strip to the rows in which the convex hull of the points crosses its columns. */
static pixman_box32_t narrow_strip(
	const struct dmg_point *points, size_t count, pixman_box32_t strip) {
	float top = MAX_COORDINATE, bottom = -MAX_COORDINATE;
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < count; j++) {
			const struct dmg_point a = points[i], b = points[j];
			if (a.x > b.x || b.x < (float)strip.x1 || a.x > (float)strip.x2) {
				continue;
			}
			// An upright edge gives only `a`, and `b` comes when the two are the other way round.
			const double slope = a.x < b.x ? ((double)b.y - a.y) / ((double)b.x - a.x) : 0;
			const float left = (float)(a.y + slope * ((double)greater(a.x, (float)strip.x1) - a.x));
			const float right = (float)(a.y + slope * ((double)lesser(b.x, (float)strip.x2) - a.x));
			top = lesser(top, lesser(left, right));
			bottom = greater(bottom, greater(left, right));
		}
	}
	strip.y1 = dmg_max(strip.y1, round_down(top));
	strip.y2 = dmg_min(strip.y2, -round_down(-bottom));
	return strip;
}

static size_t cut_into_strips(
	const struct dmg_triangles *shape, pixman_box32_t box, pixman_box32_t out[DMG_MAX_STRIPS]) {
	const struct dmg_bounds bounds = shape->bounds;
	const bool is_tall = bounds.y2 - bounds.y1 > bounds.x2 - bounds.x1;
	struct dmg_point points[4];
	for (size_t i = 0; i < 4; i++) {
		const struct dmg_point point = shape->points[i];
		points[i] = is_tall ? (struct dmg_point){point.y, point.x} : point;
	}
	box = transpose_if(is_tall, box);
	int32_t width = STRIP_WIDTH;
	while (box.x2 - box.x1 > (DMG_MAX_STRIPS - 1) * width) {
		width *= 2;
	}
	size_t count = 0;
	for (int32_t x = box.x1 & -width; x < box.x2; x += width) {
		const pixman_box32_t strip = narrow_strip(points, shape->is_quad ? 4 : 3,
			(pixman_box32_t){dmg_max(x, box.x1), box.y1, dmg_min(x + width, box.x2), box.y2});
		if (!dmg_box_is_empty(strip)) {
			out[count++] = transpose_if(is_tall, strip);
		}
	}
	return count;
}

size_t dmg_triangles_boxes(
	const struct dmg_triangles *shape, pixman_box32_t scissor, pixman_box32_t out[DMG_MAX_STRIPS]) {
	const pixman_box32_t box = dmg_box_intersect(
		scissor, shape->is_in_range ? round_outward(shape->bounds) : distant_box(shape));
	if (dmg_box_is_empty(box)) {
		return 0;
	}
	if (shape->is_in_range && is_long_diagonal(shape, box)) {
		return cut_into_strips(shape, box, out);
	}
	out[0] = box;
	return 1;
}
