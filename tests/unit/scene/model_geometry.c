#include "model_geometry.h"

/* Far enough out that no size or outset reaches the view from there. */
enum {
	FAR = 100000000
};

pixman_box32_t model_upright(
	pixman_box32_t box, enum dmg_transform transform, int32_t width, int32_t height) {
	const pixman_box32_t flipped = {
		width - box.x2, height - box.y2, width - box.x1, height - box.y1};
	switch (transform) {
	case DMG_TRANSFORM_90:
		return (pixman_box32_t){flipped.y1, box.x1, flipped.y2, box.x2};
	case DMG_TRANSFORM_180:
		return flipped;
	case DMG_TRANSFORM_270:
		return (pixman_box32_t){box.y1, flipped.x1, box.y2, flipped.x2};
	case DMG_TRANSFORM_FLIPPED:
		return (pixman_box32_t){flipped.x1, box.y1, flipped.x2, box.y2};
	case DMG_TRANSFORM_FLIPPED_90:
		return (pixman_box32_t){box.y1, box.x1, box.y2, box.x2};
	case DMG_TRANSFORM_FLIPPED_180:
		return (pixman_box32_t){box.x1, flipped.y1, box.x2, flipped.y2};
	case DMG_TRANSFORM_FLIPPED_270:
		return (pixman_box32_t){flipped.y1, flipped.x1, flipped.y2, flipped.x2};
	default:
		return box;
	}
}

pixman_box32_t upright_to_buffer(
	pixman_box32_t box, enum dmg_transform transform, int32_t width, int32_t height) {
	if (transform % 2 == 0) {
		return model_upright(box, transform, width, height);
	}
	const uint32_t inverse = transform < DMG_TRANSFORM_FLIPPED ? 4 - transform : transform;
	return model_upright(box, (enum dmg_transform)inverse, height, width);
}

/* Every 120 of layout space are whole pixels, and taking those first keeps the product small. */
static int64_t round_up_halves(const struct view *view, int64_t distance) {
	const int64_t period = 120 * UNIT, periods = floor_divide(distance, period);
	return periods * view->scale_120 +
		((distance - periods * period) * view->scale_120 + period / 2) / period;
}

static int64_t round_halves_outward(const struct view *view, int64_t offset) {
	return offset < 0 ? -round_up_halves(view, -offset) : round_up_halves(view, offset);
}

static int64_t round_alone(const struct view *view, int axis, int64_t layout) {
	return round_up_halves(view, layout - (int64_t)(axis == 0 ? view->x : view->y) * UNIT);
}

static int64_t round_from_parent(const struct location *at, int axis, int64_t layout) {
	const struct coordinate parent = at->parent_corner[axis];
	return parent.pixel + round_halves_outward(at->view, layout - parent.layout);
}

static bool is_in_group(const struct item *item) {
	return item->placement == DMG_PLACE_IN_GROUP && item->parent != NULL;
}

struct location locate(const struct item *item, const struct view *view) {
	struct location at = item->parent != NULL ? locate(item->parent, view)
											  : (struct location){.view = view, .scale = UNIT};
	const int64_t offset[] = {at.scale * item->x + at.scale * item->fraction_x / UNIT,
		at.scale * item->y + at.scale * item->fraction_y / UNIT};
	for (int axis = 0; axis < 2; axis++) {
		at.parent_corner[axis] = at.corner[axis];
		const int64_t layout = at.corner[axis].layout += offset[axis];
		at.corner[axis].pixel = item->kind == SUBSURFACE || is_in_group(item)
			? round_from_parent(&at, axis, layout)
			: round_alone(view, axis, layout);
	}
	at.item = item;
	at.scale = clamp((int32_t)((at.scale * item->scale + UNIT / 2) / UNIT), 0, 16 * UNIT);
	at.placement = item->kind == SUBSURFACE ? at.placement : item->placement;
	return at;
}

static bool rounds_in_group(const struct location *at) {
	return is_in_group(at->item) && at->scale == UNIT && at->view->scale_120 % 120 != 0;
}

static int32_t bring_near(int64_t pixel) {
	return clamp(saturate(pixel), -FAR, FAR);
}

static int32_t content_edge(const struct location *at, int axis, int32_t distance) {
	const int64_t layout = at->corner[axis].layout + distance * at->scale;
	if (rounds_in_group(at)) {
		return bring_near(round_from_parent(at, axis, layout));
	}
	const bool rounds_size = at->placement == DMG_PLACE_SIZE ||
		(at->placement == DMG_PLACE_IN_GROUP && at->item->kind == SUBSURFACE);
	if (!rounds_size || at->scale != UNIT) {
		return bring_near(round_alone(at->view, axis, layout));
	}
	const int64_t corner = at->view->scale_120 % 120 != 0
		? at->corner[axis].pixel
		: round_alone(at->view, axis, at->corner[axis].layout);
	return bring_near(corner + round_up_halves(at->view, (int64_t)distance * UNIT));
}

static pixman_box32_t to_output(const struct view *view, pixman_box32_t upright) {
	return upright.x1 < upright.x2 && upright.y1 < upright.y2
		? upright_to_buffer(upright, view->transform, view->width, view->height)
		: (pixman_box32_t){0};
}

pixman_box32_t place_content(const struct location *at) {
	return to_output(at->view,
		(pixman_box32_t){content_edge(at, 0, 0), content_edge(at, 1, 0),
			content_edge(at, 0, at->item->width), content_edge(at, 1, at->item->height)});
}

static int32_t clip_edge(const struct location *at, int axis, int32_t distance) {
	const int64_t low = (int64_t)INT32_MIN * UNIT, high = (int64_t)INT32_MAX * UNIT;
	const int64_t edge = at->corner[axis].layout + distance * at->scale;
	const int64_t layout = edge < low ? low : edge > high ? high : edge;
	return bring_near(rounds_in_group(at) ? round_from_parent(at, axis, layout)
										  : round_alone(at->view, axis, layout));
}

pixman_box32_t place_clip(const struct location *at) {
	const pixman_box32_t clip = at->item->clip;
	return to_output(at->view,
		(pixman_box32_t){clip_edge(at, 0, clip.x1), clip_edge(at, 1, clip.y1),
			clip_edge(at, 0, clip.x2), clip_edge(at, 1, clip.y2)});
}

static int32_t stretch_edge(int32_t edge, int32_t length, int32_t start, int32_t end) {
	return start + (int32_t)((2 * (int64_t)edge * (end - start) + length) / (2 * length));
}

pixman_box32_t place_part(const struct location *at, pixman_box32_t part) {
	const struct item *item = at->item;
	const pixman_box32_t box = place_content(at);
	const bool swapped = at->view->transform % 2 == 1;
	const int32_t width = swapped ? item->height : item->width;
	const int32_t height = swapped ? item->width : item->height;
	part = upright_to_buffer(clamp_box(part, (pixman_box32_t){0, 0, item->width, item->height}),
		at->view->transform, width, height);
	return (pixman_box32_t){stretch_edge(part.x1, width, box.x1, box.x2),
		stretch_edge(part.y1, height, box.y1, box.y2), stretch_edge(part.x2, width, box.x1, box.x2),
		stretch_edge(part.y2, height, box.y1, box.y2)};
}

/* It is rounded up in layout space, and again on the output. */
int32_t scale_reach(const struct location *at, int32_t distance) {
	return (int32_t)(((distance * at->scale + UNIT - 1) / UNIT * at->view->scale_120 + 119) / 120);
}

int32_t scale_corner_radius(const struct location *at, pixman_box32_t box) {
	const int32_t radius = (int32_t)round_up_halves(at->view, at->item->corner_radius * at->scale);
	return clamp(clamp(radius, 0, (box.x2 - box.x1) / 2), 0, (box.y2 - box.y1) / 2);
}
