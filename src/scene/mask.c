/* Cuts a mask's corners out of the pieces under it. */
#include "scene/mask.h"

#include "base/box_list.h"

enum {
	/* The edges of the corners cut a box into at most five by five. */
	MAX_PARTS = 25
};

size_t dmg_mask_corners(
	const struct dmg_view *view, const struct dmg_node *mask, pixman_box32_t out[4]) {
	const struct dmg_projection *projection = dmg_view_projection(view, mask);
	const pixman_box32_t box = projection->box;
	const int32_t radius = projection->corner_radius;
	size_t count = 0;
	for (size_t i = 0; radius > 0 && i < 4; i++) {
		const int32_t x = i % 2 == 0 ? box.x1 : box.x2 - radius;
		const int32_t y = i < 2 ? box.y1 : box.y2 - radius;
		out[count] = dmg_box_intersect(
			(pixman_box32_t){x, y, x + radius, y + radius}, projection->footprint);
		count += !dmg_box_is_empty(out[count]);
	}
	return count;
}

struct splitter {
	struct dmg_piece_array *stack;
	struct dmg_piece piece;
};

static void push_part(void *data, pixman_box32_t box) {
	struct splitter *splitter = data;
	splitter->piece.box = box;
	splitter->stack->items[splitter->stack->count++] = splitter->piece;
}

/* Appends the parts of a piece. There must be capacity for MAX_PARTS. */
static void split(struct dmg_piece_array *stack, struct dmg_piece piece, struct dmg_boxes corners) {
	struct splitter splitter = {stack, piece};
	if (!piece.is_opaque) {
		push_part(&splitter, piece.box);
		return;
	}
	dmg_box_visit_difference(piece.box, corners, push_part, &splitter);
	splitter.piece.is_opaque = false;
	splitter.piece.is_masked = true;
	for (size_t i = 0; i < corners.count; i++) {
		if (dmg_box_overlaps(piece.box, corners.items[i])) {
			push_part(&splitter, dmg_box_intersect(piece.box, corners.items[i]));
		}
	}
}

bool dmg_mask_pieces(struct dmg_view *view, const struct dmg_node *mask, size_t first) {
	struct dmg_piece_array *stack = &view->occlusion.stack;
	const size_t end = stack->count;
	if (dmg_mask_is_faded(mask)) {
		for (size_t i = first; i < end; i++) {
			stack->items[i].is_masked |= stack->items[i].is_opaque;
			stack->items[i].is_opaque = false;
		}
		return true;
	}
	pixman_box32_t boxes[4];
	const struct dmg_boxes corners = {boxes, dmg_mask_corners(view, mask, boxes)};
	if (corners.count == 0 || first == end) {
		return true;
	}
	for (size_t i = first; i < end; i++) {
		if (!DMG_RESERVE(stack, stack->count + MAX_PARTS)) {
			return false;
		}
		split(stack, stack->items[i], corners);
	}
	memmove(stack->items + first, stack->items + end, (stack->count - end) * sizeof(*stack->items));
	stack->count -= end - first;
	return true;
}
