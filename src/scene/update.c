/*
 * Turns changes into damage. What a leaf stops showing is followed through the scene as it was, and
 * what it starts showing through the scene as it is: a pixel that neither reaches has not changed.
 */
#include "scene/output.h"

_Static_assert(sizeof(struct dmg_look) == sizeof(struct dmg_setting) + 14 * sizeof(int32_t) &&
		sizeof(struct dmg_setting) == 10 * sizeof(int32_t),
	"a look must have no padding");

static const struct dmg_setting outside_the_root = {
	.clip = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}, .opacity = UINT8_MAX};

/* Works out node->next.setting from the parent's. */
static void inherit(struct dmg_node *node) {
	const struct dmg_node *parent = node->parent;
	struct dmg_setting setting = parent != NULL ? parent->next.setting : outside_the_root;
	const bool is_part_of_surface = parent != NULL && parent->kind == DMG_NODE_SURFACE;
	bool is_visible = node->is_visible;
	if (node->kind == DMG_NODE_SURFACE) {
		const struct dmg_surface_state *state =
			node->surface != NULL ? dmg_surface_current(node->surface) : NULL;
		is_visible = is_visible && state != NULL && state->has_buffer;
		if (is_visible && is_part_of_surface) {
			node->x = state->x;
			node->y = state->y;
		}
	}
	setting.x += node->x;
	setting.y += node->y;
	setting.opacity = is_visible ? (setting.opacity * node->opacity + 127) / UINT8_MAX : 0;
	setting.placement = is_part_of_surface ? setting.placement : node->placement;
	if (!dmg_box_equal(node->clip, DMG_BOX_EVERYWHERE)) {
		setting.clip =
			dmg_box_intersect(setting.clip, dmg_box_translate(node->clip, setting.x, setting.y));
	}
	node->next.setting = setting;
}

/* Brings the `next` of a subtree up to date, and chains its leaves onto `changed`. */
static void collect(struct dmg_node *node, bool is_restacked, struct dmg_node **changed) {
	node->visited_in_update = node->scene->updates;
	is_restacked |= node->is_restacked;
	inherit(node);
	if (!dmg_node_is_leaf(node)) {
		for (struct dmg_node *child = NULL; (child = dmg_node_next_child(node, child)) != NULL;) {
			collect(child, is_restacked, changed);
		}
		return;
	}
	if (node->kind == DMG_NODE_CONTENT && node->next.setting.opacity != 0) {
		dmg_content_read_surface(node);
	}
	node->is_wholly_changed =
		is_restacked || memcmp(&node->next, &node->shown, sizeof(node->next)) != 0;
	node->next_changed = *changed;
	*changed = node;
}

static struct dmg_node *dirty_node(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_node, dirty_link);
}

static struct dmg_node *collect_changed_leaves(struct dmg_scene *scene) {
	struct dmg_node *changed = NULL;
	scene->updates++;
	for (struct dmg_list *link = scene->dirty.next; link != &scene->dirty; link = link->next) {
		struct dmg_node *top = dirty_node(link);
		if (top->visited_in_update == scene->updates) {
			continue;
		}
		for (struct dmg_node *above = top->parent; above != NULL; above = above->parent) {
			top = dmg_list_empty(&above->dirty_link) ? top : above;
		}
		collect(top, false, &changed);
	}
	return changed;
}

static void damage_box(struct dmg_output *output, const struct dmg_node *leaf, pixman_box32_t box) {
	if (dmg_box_is_empty(box)) {
		return;
	}
	if (dmg_output_spread(output, box, leaf->first_label)) {
		dmg_accumulator_add_boxes(
			output->damage, (struct dmg_boxes){output->spread.items, output->spread.count});
	} else {
		dmg_accumulator_add_all(output->damage);
	}
}

static void damage_footprint(struct dmg_output *output, const struct dmg_node *leaf) {
	damage_box(output, leaf, dmg_view_of(output, &leaf->shown).footprint);
}

static void damage_content(
	struct dmg_output *output, const struct dmg_node *leaf, const struct dmg_view *view) {
	const struct dmg_mapping mapping = dmg_view_mapping(output, &leaf->shown, view);
	const struct dmg_boxes boxes = dmg_accumulator_boxes(leaf->damage);
	for (size_t i = 0; i < boxes.count; i++) {
		pixman_box32_t box = view->box;
		dmg_box_to_surface(&box, boxes.items[i], &mapping, DMG_ROUND_OUTWARD);
		if (!dmg_box_is_empty(box)) {
			damage_box(
				output, leaf, dmg_box_intersect(dmg_box_grow(box, view->outset), view->footprint));
		}
	}
}

struct damage_target {
	struct dmg_output *output;
	const struct dmg_node *leaf;
};

static void damage_visited_box(void *data, pixman_box32_t box) {
	const struct damage_target *target = data;
	damage_box(target->output, target->leaf, box);
}

/* Opaque pixels are copied and others blended, so a pixel that switches may change colour. */
static void damage_opaque_change(
	struct dmg_output *output, const struct dmg_node *leaf, const struct dmg_view *view) {
	pixman_box32_t before[DMG_MAX_OPAQUE_BOXES], after[DMG_MAX_OPAQUE_BOXES];
	const size_t before_count =
		dmg_view_opaque(before, output, &leaf->shown, view, &leaf->shown_opaque);
	const size_t after_count =
		dmg_view_opaque(after, output, &leaf->shown, view, &leaf->next_opaque);
	struct damage_target target = {output, leaf};
	dmg_boxes_visit_xor((struct dmg_boxes){before, before_count},
		(struct dmg_boxes){after, after_count}, damage_visited_box, &target);
}

static void damage_before(struct dmg_output *output, const struct dmg_node *leaf) {
	if (leaf->is_wholly_changed || leaf->is_all_damaged) {
		damage_footprint(output, leaf);
		return;
	}
	const struct dmg_view view = dmg_view_of(output, &leaf->shown);
	if (dmg_box_is_empty(view.footprint)) {
		return;
	}
	if (leaf->damage != NULL) {
		damage_content(output, leaf, &view);
	}
	damage_opaque_change(output, leaf, &view);
}

/* Makes the leaf's next look the one that is shown. */
static void show(struct dmg_node *leaf) {
	struct dmg_scene *scene = leaf->scene;
	leaf->shown_opaque = leaf->next_opaque;
	leaf->is_all_damaged = false;
	if (leaf->damage != NULL) {
		dmg_accumulator_clear(leaf->damage);
	}
	if (!leaf->is_wholly_changed) {
		return;
	}
	leaf->shown = leaf->next;
	const struct dmg_look *look = &leaf->shown;
	const bool is_shown = look->setting.opacity != 0;
	const pixman_box32_t reach =
		dmg_box_grow((pixman_box32_t){0, 0, look->width, look->height}, look->outset);
	dmg_grid_put(&scene->grid, leaf->id,
		is_shown ? dmg_layout_box_for_grid(reach, look->setting.x, look->setting.y)
				 : (pixman_box32_t){0});
	dmg_list_remove(&leaf->blur_link);
	if (is_shown && look->backdrop_radius > 0) {
		dmg_list_insert(&scene->blurs, &leaf->blur_link);
	}
}

static void apply_changes(struct dmg_scene *scene, struct dmg_node *changed) {
	for (struct dmg_list *link = scene->destroyed.next; link != &scene->destroyed;) {
		struct dmg_node *leaf = dmg_node_of_sibling_link(link);
		link = link->next;
		dmg_grid_put(&scene->grid, leaf->id, (pixman_box32_t){0});
		dmg_list_remove(&leaf->blur_link);
		dmg_node_free(leaf);
	}
	dmg_list_init(&scene->destroyed);
	while (!dmg_list_empty(&scene->dirty)) {
		struct dmg_node *node = dirty_node(scene->dirty.next);
		dmg_list_remove(&node->dirty_link);
		if (node->is_restacked) {
			dmg_node_relabel(node);
		}
	}
	for (struct dmg_node *leaf = changed; leaf != NULL; leaf = leaf->next_changed) {
		show(leaf);
	}
}

enum dmg_status dmg_scene_update(struct dmg_scene *scene) {
	const enum dmg_status status = dmg_scene_mirror_surfaces(scene);
	if (dmg_list_empty(&scene->dirty) && dmg_list_empty(&scene->destroyed)) {
		return status;
	}
	struct dmg_node *const changed = collect_changed_leaves(scene);
	struct dmg_list *const outputs = &scene->outputs;
	for (struct dmg_list *link = outputs->next; link != outputs; link = link->next) {
		struct dmg_output *output = dmg_output_of_link(link);
		output->cull.work_left = DMG_CULL_WORK;
		for (struct dmg_list *gone = scene->destroyed.next; gone != &scene->destroyed;
			 gone = gone->next) {
			damage_footprint(output, dmg_node_of_sibling_link(gone));
		}
		for (const struct dmg_node *leaf = changed; leaf != NULL; leaf = leaf->next_changed) {
			damage_before(output, leaf);
		}
	}
	apply_changes(scene, changed);
	for (struct dmg_list *link = outputs->next; link != outputs; link = link->next) {
		for (const struct dmg_node *leaf = changed; leaf != NULL; leaf = leaf->next_changed) {
			if (leaf->is_wholly_changed) {
				damage_footprint(dmg_output_of_link(link), leaf);
			}
		}
	}
	return status;
}
