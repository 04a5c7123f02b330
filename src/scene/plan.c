/* Groups the visible pieces into one draw for each leaf, and orders the draws from the bottom up.
 */
#include "scene/plan.h"

#include "scene/surface_node.h"

void dmg_planner_finish(struct dmg_planner *planner) {
	free(planner->boxes.items);
	free(planner->draws.items);
	free(planner->draw_pointers.items);
	free(planner->sorted.items);
}

void dmg_planner_trim(struct dmg_planner *planner) {
	DMG_TRIM_SCRATCH(&planner->boxes);
	DMG_TRIM_SCRATCH(&planner->draws);
	DMG_TRIM_SCRATCH(&planner->draw_pointers);
	DMG_TRIM_SCRATCH(&planner->sorted);
}

void dmg_planned_draw_init(
	struct dmg_planned_draw *planned, const struct dmg_view *view, struct dmg_node *leaf) {
	const struct dmg_projection *projection = dmg_view_projection(view, leaf);
	planned->leaf = leaf;
	planned->mapping = dmg_view_mapping(view, leaf);
	planned->draw = (struct dmg_draw){
		.kind = leaf->kind == DMG_NODE_CONTENT ? DMG_DRAW_SURFACE
			: leaf->kind == DMG_NODE_COLOR	   ? DMG_DRAW_COLOR
											   : DMG_DRAW_CALLER,
		.node = dmg_leaf_owner(leaf),
		.box = projection->box,
		.opacity = (uint8_t)leaf->current.inherited.opacity,
		.outset = projection->outset,
		.backdrop_radius = projection->backdrop_radius,
		.color = leaf->current.color,
		.surface = leaf->parent->surface,
		.mapping = &planned->mapping,
	};
}

static struct dmg_boxes *clip_for(struct dmg_planner *planner, const struct dmg_piece *piece) {
	const uint32_t index = planner->culler->view->leaves.items[piece->leaf].draw - 1;
	struct dmg_draw *draw = &planner->draws.items[index].draw;
	return piece->is_opaque ? &draw->opaque_clip : &draw->blend_clip;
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

static void build_draws(struct dmg_planner *planner) {
	const struct dmg_piece_array *visible = &planner->culler->visible;
	count_pieces(planner);
	struct dmg_planned_draw *const draws = planner->draws.items;
	for (uint32_t i = 0; i < planner->draws.count; i++) {
		place_clip(planner, &draws[i].draw.opaque_clip);
		place_clip(planner, &draws[i].draw.blend_clip);
		planner->sorted.items[i] = (struct dmg_sort_item){draws[i].leaf->z_first, i};
	}
	for (size_t i = 0; i < visible->count; i++) {
		append_box(planner, clip_for(planner, &visible->items[i]), visible->items[i].box);
	}
	dmg_sort(planner->sorted.items, planner->draws.count);
	for (size_t i = 0; i < planner->draws.count; i++) {
		const struct dmg_planned_draw *planned = &draws[planner->sorted.items[i].value];
		planner->draw_pointers.items[i] = &planned->draw;
		planner->culler->view->leaves.items[planned->leaf->id].draw = 0;
	}
}

bool dmg_planner_build(struct dmg_planner *planner) {
	const struct dmg_culler *culler = planner->culler;
	const size_t pieces = culler->visible.count, leaves = culler->view->leaves.count;
	const size_t max_draws = pieces < leaves ? pieces : leaves;
	if (!DMG_RESERVE(&planner->boxes, pieces + culler->background.count + culler->borrowed.count) ||
		!DMG_RESERVE(&planner->draws, max_draws) ||
		!DMG_RESERVE(&planner->draw_pointers, max_draws) ||
		!DMG_RESERVE(&planner->sorted, 2 * max_draws)) {
		return false;
	}
	planner->boxes.count = 0;
	build_draws(planner);
	planner->plan.borrowed = copy_boxes(planner, &culler->borrowed);
	planner->plan.background = copy_boxes(planner, &culler->background);
	planner->plan.background_color = culler->view->scene->background;
	planner->plan.draws = planner->draw_pointers.items;
	planner->plan.draw_count = planner->draws.count;
	return true;
}

const struct dmg_draw *dmg_planner_last_damaged(const struct dmg_planner *planner) {
	const struct dmg_planned_draw *latest = NULL;
	for (size_t i = 0; i < planner->plan.draw_count; i++) {
		const struct dmg_planned_draw *planned =
			&planner->draws.items[planner->sorted.items[i].value];
		if (planned->draw.kind != DMG_DRAW_COLOR &&
			(latest == NULL || planned->leaf->damage_serial >= latest->leaf->damage_serial)) {
			latest = planned;
		}
	}
	return latest != NULL ? &latest->draw : NULL;
}
