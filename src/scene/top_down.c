/*
 * Under a few large windows, most leaves are hidden. Stacking them all, and sharing them out again
 * at each cut, would then be nearly all the work. So this keeps a short list of the boxes that are
 * still uncovered, and stacks only a leaf that touches one. If the list grows long, what remains is
 * stacked and culled as usual.
 */
#include "scene/top_down.h"

#include "scene/leaf_table.h"
#include "scene/projection.h"

/* The uncovered boxes are the end of culler->background, from `first` on. */
struct uncovered {
	size_t first;
	pixman_box32_t extents;
};

static struct dmg_boxes boxes_of(const struct dmg_culler *culler, struct uncovered uncovered) {
	return (struct dmg_boxes){
		culler->background.items + uncovered.first, culler->background.count - uncovered.first};
}

/* dmg_box_overlaps() without branches, for boxes that are not empty. */
static bool touches(pixman_box32_t a, pixman_box32_t b) {
	return (a.x1 < b.x2) & (b.x1 < a.x2) & (a.y1 < b.y2) & (b.y1 < a.y2);
}

static bool touches_any(struct dmg_boxes boxes, pixman_box32_t box) {
	bool is_touched = false;
	for (size_t i = 0; i < boxes.count; i++) {
		is_touched |= touches(boxes.items[i], box);
	}
	return is_touched;
}

/* Lists at least the leaves in the box. False if out of memory. */
static bool list_leaves(struct dmg_culler *culler, pixman_box32_t box, struct dmg_z_list *out) {
	struct dmg_view *view = culler->view;
	const struct dmg_grid *grid = &view->scene->grid;
	const bool is_found = dmg_view_search_if_few(view, box);
	culler->work += DMG_SEARCH_COST + DMG_STEP_COST * (int64_t)grid->visited;
	if (!is_found) {
		*out = dmg_leaf_table_by_z(view->scene);
		return true;
	}
	if (!dmg_culler_sort_found(culler)) {
		return false;
	}
	*out = (struct dmg_z_list){culler->sorted.items, grid->found.count};
	return true;
}

/* Drops the leaves that lie above the topmost one that touches an uncovered box. */
static void skip_leaves(
	struct dmg_culler *culler, struct dmg_z_list *leaves, struct uncovered uncovered) {
	const struct dmg_view_leaf *const entries = culler->view->leaves.items;
	const struct dmg_boxes boxes = boxes_of(culler, uncovered);
	size_t count = leaves->count;
	for (; count > 0; count--) {
		const pixman_box32_t footprint =
			entries[leaves->items[count - 1].value].projection.footprint;
		if (dmg_box_overlaps(footprint, uncovered.extents) && touches_any(boxes, footprint)) {
			break;
		}
	}
	culler->work += DMG_STEP_COST * (int64_t)(leaves->count - count);
	leaves->count = count;
}

/* Takes the topmost leaf off the list, with all that share a mask with it. */
static struct dmg_z_list take_top(const struct dmg_scene *scene, struct dmg_z_list *leaves) {
	const size_t end = leaves->count--;
	const struct dmg_node *outermost = scene->leaves.items[leaves->items[end - 1].value];
	while (outermost->current_mask != NULL) {
		outermost = outermost->current_mask;
	}
	while (leaves->count > 0 && leaves->items[leaves->count - 1].key >= outermost->z_first) {
		leaves->count--;
	}
	return (struct dmg_z_list){leaves->items + leaves->count, end - leaves->count};
}

/* Lists a piece's parts in the uncovered boxes as visible. If it is opaque, it covers them. */
static bool cull_piece(struct dmg_culler *culler, struct dmg_piece piece, size_t first) {
	struct dmg_box_array *background = &culler->background;
	struct dmg_piece_array *visible = &culler->visible;
	const size_t count = background->count - first;
	if (!DMG_RESERVE(visible, visible->count + count) ||
		!DMG_RESERVE(background, first + 4 * count)) {
		return false;
	}
	const pixman_box32_t whole = piece.box;
	for (size_t i = background->count; i-- > first;) {
		const pixman_box32_t box = background->items[i];
		if (!touches(box, whole)) {
			continue;
		}
		piece.box = dmg_box_intersect(box, whole);
		visible->items[visible->count++] = piece;
		if (piece.is_opaque) {
			background->items[i] = background->items[--background->count];
			background->count +=
				dmg_box_subtract(background->items + background->count, box, whole);
		}
	}
	culler->work += DMG_LEAF_COST + DMG_STEP_COST * (int64_t)count;
	return true;
}

/* Culls the stack from `first_piece` on as usual, in the uncovered boxes. */
static bool cull_rest(struct dmg_culler *culler, size_t first_piece, struct uncovered uncovered) {
	const struct dmg_boxes boxes = boxes_of(culler, uncovered);
	if (!DMG_RESERVE(&culler->needed, boxes.count)) {
		return false;
	}
	memcpy(culler->needed.items, boxes.items, boxes.count * sizeof(*boxes.items));
	culler->needed.count = boxes.count;
	culler->background.count = uncovered.first;
	const struct dmg_stack_range range = {first_piece, culler->view->occlusion.stack.count};
	culler->work += DMG_LEAF_COST * (int64_t)(range.end - range.first);
	return dmg_culler_cull_boxes(culler, dmg_box_array_view(&culler->needed), range);
}

/* Culls the leaves in the uncovered boxes, and leaves those that they do not cover. */
static bool cull_leaves(
	struct dmg_culler *culler, struct dmg_z_list leaves, struct uncovered *uncovered) {
	if (!dmg_culler_stack_sorted(culler, leaves, uncovered->extents)) {
		return false;
	}
	culler->work += DMG_STEP_COST * (int64_t)leaves.count;
	const struct dmg_piece_array *stack = &culler->view->occlusion.stack;
	size_t i = 0;
	for (; i < stack->count && boxes_of(culler, *uncovered).count <= DMG_MAX_TOP_DOWN_BOXES; i++) {
		if (!cull_piece(culler, stack->items[i], uncovered->first)) {
			return false;
		}
	}
	if (i < stack->count && !cull_rest(culler, i, *uncovered)) {
		return false;
	}
	uncovered->extents = dmg_boxes_extents(boxes_of(culler, *uncovered));
	return true;
}

bool dmg_cull_top_down(struct dmg_culler *culler, struct dmg_boxes boxes) {
	struct uncovered uncovered = {culler->background.count, DMG_BOX_EMPTY};
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes.items[i], culler->view->bounds);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		if (!dmg_box_array_push(&culler->background, box)) {
			return false;
		}
		uncovered.extents = dmg_box_union(uncovered.extents, box);
	}
	struct dmg_z_list leaves = {0};
	if (!dmg_box_is_empty(uncovered.extents) && !list_leaves(culler, uncovered.extents, &leaves)) {
		return false;
	}
	while (culler->background.count > uncovered.first) {
		if (boxes_of(culler, uncovered).count > DMG_MAX_TOP_DOWN_BOXES) {
			return cull_leaves(culler, leaves, &uncovered);
		}
		skip_leaves(culler, &leaves, uncovered);
		if (leaves.count == 0) {
			break;
		}
		if (!cull_leaves(culler, take_top(culler->view->scene, &leaves), &uncovered)) {
			return false;
		}
	}
	return true;
}
