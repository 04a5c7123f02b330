/* Groups the visible pieces into one draw for each leaf, and orders the draws from the bottom up.
 */
#include "scene/plan.h"

#include "scene/surface_node.h"

void dmg_planner_finish(struct dmg_planner *planner) {
	free(planner->boxes.items);
	free(planner->backdrop_boxes.items);
	free(planner->draws.items);
	free(planner->draw_pointers.items);
	free(planner->sorted.items);
}

void dmg_planner_trim(struct dmg_planner *planner) {
	DMG_TRIM_SCRATCH(&planner->boxes);
	DMG_TRIM_SCRATCH(&planner->backdrop_boxes);
	DMG_TRIM_SCRATCH(&planner->draws);
	DMG_TRIM_SCRATCH(&planner->draw_pointers);
	DMG_TRIM_SCRATCH(&planner->sorted);
}

static enum dmg_draw_kind draw_kind(const struct dmg_node *leaf) {
	return leaf->kind == DMG_NODE_CONTENT ? DMG_DRAW_SURFACE
		: leaf->kind == DMG_NODE_COLOR	  ? DMG_DRAW_COLOR
		: leaf->kind == DMG_NODE_BUFFER	  ? DMG_DRAW_BUFFER
		: leaf->kind == DMG_NODE_MASK	  ? DMG_DRAW_END_GROUP
										  : DMG_DRAW_CALLER;
}

void dmg_planned_draw_init(
	struct dmg_planned_draw *planned, const struct dmg_view *view, struct dmg_node *leaf) {
	const struct dmg_projection *projection = dmg_view_projection(view, leaf);
	const bool is_mask = leaf->kind == DMG_NODE_MASK;
	planned->leaf = leaf;
	planned->mapping = is_mask ? (struct dmg_mapping){.size = sizeof(struct dmg_mapping)}
							   : dmg_view_mapping(view, leaf);
	planned->draw = (struct dmg_draw){
		.kind = projection->is_on_plane ? DMG_DRAW_HOLE : draw_kind(leaf),
		.node = dmg_leaf_owner(leaf),
		.box = projection->box,
		.opacity = is_mask ? leaf->opacity : (uint8_t)leaf->current.inherited.opacity,
		.outset = projection->outset,
		.backdrop_radius = projection->backdrop_radius,
		.color = leaf->current.color,
		.mapping = &planned->mapping,
		.corner_radius = projection->corner_radius,
	};
	if (leaf->kind == DMG_NODE_CONTENT) {
		planned->draw.surface = leaf->parent->surface;
		planned->draw.image = dmg_surface_image(leaf->parent->surface);
	} else if (leaf->kind == DMG_NODE_BUFFER) {
		planned->draw.image = leaf->source->image;
	}
}

static struct dmg_boxes *clip_for(struct dmg_planner *planner, const struct dmg_piece *piece) {
	const uint32_t index = planner->culler->view->leaves.items[piece->leaf].draw - 1;
	struct dmg_draw *draw = &planner->draws.items[index].draw;
	return dmg_piece_blends(piece) ? &draw->blend_clip : &draw->opaque_clip;
}

/* Makes a draw for each leaf that has pieces, and counts them in its clips. */
static void count_pieces(struct dmg_planner *planner) {
	struct dmg_view *view = planner->culler->view;
	const struct dmg_piece_array *visible = &planner->culler->visible;
	planner->draws.count = 0;
	// Pieces come roughly from the top down, so this often leaves the draws sorted.
	for (size_t i = visible->count; i-- > 0;) {
		const struct dmg_piece *piece = &visible->items[i];
		struct dmg_view_leaf *entry = &view->leaves.items[piece->leaf];
		if (entry->draw == 0) {
			dmg_planned_draw_init(&planner->draws.items[planner->draws.count++], view,
				view->scene->leaves.items[piece->leaf]);
			entry->draw = (uint32_t)planner->draws.count;
		}
		clip_for(planner, piece)->count++;
	}
}

/* Gives a clip the next part of planner->boxes, and empties it to be filled. */
static void place_clip(struct dmg_planner *planner, struct dmg_boxes *clip) {
	clip->items = clip->count > 0 ? planner->boxes.items + planner->boxes.count : NULL;
	planner->boxes.count += clip->count;
	clip->count = 0;
}

static void append_box(struct dmg_planner *planner, struct dmg_boxes *clip, pixman_box32_t box) {
	planner->boxes.items[(size_t)(clip->items - planner->boxes.items) + clip->count++] = box;
}

static struct dmg_boxes copy_boxes(struct dmg_planner *planner, const struct dmg_box_array *boxes) {
	struct dmg_boxes copy = {.count = boxes->count};
	place_clip(planner, &copy);
	for (size_t i = 0; i < boxes->count; i++) {
		append_box(planner, &copy, boxes->items[i]);
	}
	return copy;
}

static void fill_clips(struct dmg_planner *planner) {
	const struct dmg_piece_array *visible = &planner->culler->visible;
	count_pieces(planner);
	struct dmg_planned_draw *const draws = planner->draws.items;
	for (size_t i = 0; i < planner->draws.count; i++) {
		place_clip(planner, &draws[i].draw.opaque_clip);
		place_clip(planner, &draws[i].draw.blend_clip);
	}
	for (size_t i = 0; i < visible->count; i++) {
		append_box(planner, clip_for(planner, &visible->items[i]), visible->items[i].box);
	}
	for (size_t i = 0; i < planner->draws.count; i++) {
		planner->culler->view->leaves.items[draws[i].leaf->id].draw = 0;
	}
}

/* Appends to `backdrop_boxes` the part of a draw's blend clip that is blurred, and counts it. */
static bool cut_backdrop_clip(struct dmg_planner *planner, struct dmg_planned_draw *planned) {
	const struct dmg_backdrop_region *region = planned->leaf->backdrop_region;
	struct dmg_draw *draw = &planned->draw;
	for (size_t i = 0; i < (region != NULL ? region->count : 1); i++) {
		const pixman_box32_t area = region != NULL
			? dmg_view_box_of_leaf(planner->culler->view, planned->leaf, region->boxes[i])
			: draw->box;
		for (size_t j = 0; j < draw->blend_clip.count; j++) {
			const pixman_box32_t box = dmg_box_intersect(draw->blend_clip.items[j], area);
			if (!dmg_box_is_empty(box) && !dmg_box_array_push(&planner->backdrop_boxes, box)) {
				return false;
			}
			draw->backdrop_clip.count += !dmg_box_is_empty(box);
		}
	}
	return true;
}

static bool fill_backdrop_clips(struct dmg_planner *planner) {
	struct dmg_planned_draw *const draws = planner->draws.items;
	planner->backdrop_boxes.count = 0;
	for (size_t i = 0; i < planner->draws.count; i++) {
		if (draws[i].draw.backdrop_radius > 0 && !cut_backdrop_clip(planner, &draws[i])) {
			return false;
		}
	}
	// The array has stopped moving.
	for (size_t i = 0, first = 0; first < planner->backdrop_boxes.count; i++) {
		struct dmg_boxes *clip = &draws[i].draw.backdrop_clip;
		clip->items = clip->count > 0 ? planner->backdrop_boxes.items + first : NULL;
		first += clip->count;
	}
	return true;
}

/* Adds the beginning of each group. At one z value, it sorts before a leaf, and the end after. */
static void sort_draws(struct dmg_planner *planner) {
	struct dmg_planned_draw *const draws = planner->draws.items;
	for (uint32_t i = 0, count = (uint32_t)planner->draws.count; i < count; i++) {
		const struct dmg_node *leaf = draws[i].leaf;
		planner->sorted.items[i] = (struct dmg_sort_item){3 * leaf->z_last + 1, i};
		if (draws[i].draw.kind == DMG_DRAW_END_GROUP) {
			const uint32_t begin = (uint32_t)planner->draws.count++;
			draws[begin] = draws[i];
			draws[begin].draw.kind = DMG_DRAW_BEGIN_GROUP;
			planner->sorted.items[begin] = (struct dmg_sort_item){3 * leaf->z_first, begin};
			planner->sorted.items[i].key++;
		}
	}
	dmg_sort(planner->sorted.items, planner->draws.count);
}

/* Leaves out what would paint nothing: a translucent node on a plane, and a group with no draws. */
static size_t list_draws(struct dmg_planner *planner) {
	const struct dmg_draw **listed = planner->draw_pointers.items;
	size_t count = 0;
	for (size_t i = 0; i < planner->draws.count; i++) {
		struct dmg_draw *draw = &planner->draws.items[planner->sorted.items[i].value].draw;
		if (draw->kind == DMG_DRAW_HOLE) {
			draw->blend_clip = (struct dmg_boxes){0};
		}
		if (draw->kind == DMG_DRAW_END_GROUP && listed[count - 1]->kind == DMG_DRAW_BEGIN_GROUP) {
			count--;
		} else if (draw->kind != DMG_DRAW_HOLE || draw->opaque_clip.count > 0) {
			listed[count++] = draw;
		}
	}
	return count;
}

bool dmg_planner_build(struct dmg_planner *planner) {
	const struct dmg_culler *culler = planner->culler;
	const size_t pieces = culler->visible.count, leaves = culler->view->leaves.count;
	const size_t masks = culler->view->scene->mask_count;
	const size_t max_draws =
		(pieces < leaves ? pieces : leaves) + (pieces < masks ? pieces : masks);
	if (!DMG_RESERVE(&planner->boxes, pieces + culler->background.count + culler->borrowed.count) ||
		!DMG_RESERVE(&planner->draws, max_draws) ||
		!DMG_RESERVE(&planner->draw_pointers, max_draws) ||
		!DMG_RESERVE(&planner->sorted, 2 * max_draws)) {
		return false;
	}
	planner->boxes.count = 0;
	fill_clips(planner);
	if (!fill_backdrop_clips(planner)) {
		return false;
	}
	sort_draws(planner);
	planner->plan.borrowed = copy_boxes(planner, &culler->borrowed);
	planner->plan.background = copy_boxes(planner, &culler->background);
	planner->plan.background_color = culler->view->scene->background;
	planner->plan.draws = planner->draw_pointers.items;
	planner->plan.draw_count = list_draws(planner);
	return true;
}

const struct dmg_draw *dmg_planner_last_damaged(const struct dmg_planner *planner) {
	const struct dmg_planned_draw *latest = NULL;
	for (size_t i = 0; i < planner->plan.draw_count; i++) {
		const struct dmg_planned_draw *planned =
			dmg_container_of(planner->plan.draws[i], struct dmg_planned_draw, draw);
		const enum dmg_draw_kind kind = planned->draw.kind;
		if ((kind == DMG_DRAW_SURFACE || kind == DMG_DRAW_BUFFER || kind == DMG_DRAW_CALLER) &&
			(latest == NULL || planned->leaf->damage_serial >= latest->leaf->damage_serial)) {
			latest = planned;
		}
	}
	return latest != NULL ? &latest->draw : NULL;
}
