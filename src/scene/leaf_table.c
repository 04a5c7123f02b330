/* Allocates leaf ids from a free list, and renumbers the leaves once most ids are free. */
#include "scene/leaf_table.h"

#include "scene/view.h"

static bool add_free_id(struct dmg_scene *scene) {
	const size_t count = scene->leaves.count + 1;
	if (count > INT32_MAX / 2 || !DMG_RESERVE(&scene->leaves, count) ||
		!DMG_RESERVE(&scene->free_ids, count) || !DMG_RESERVE(&scene->by_z, 2 * count) ||
		!dmg_grid_reserve(&scene->grid, count)) {
		return false;
	}
	for (struct dmg_list *link = scene->views.next; link != &scene->views; link = link->next) {
		if (!DMG_RESERVE(&dmg_view_from_link(link)->leaves, count)) {
			return false;
		}
	}
	scene->free_ids.items[scene->free_ids.count++] = (uint32_t)scene->leaves.count++;
	return true;
}

bool dmg_leaf_table_add(struct dmg_node *leaf) {
	struct dmg_scene *scene = leaf->scene;
	if (scene->free_ids.count == 0 && !add_free_id(scene)) {
		return false;
	}
	leaf->id = scene->free_ids.items[--scene->free_ids.count];
	scene->leaves.items[leaf->id] = leaf;
	for (struct dmg_list *link = scene->views.next; link != &scene->views; link = link->next) {
		struct dmg_view *view = dmg_view_from_link(link);
		view->leaves.count = scene->leaves.count;
		view->leaves.items[leaf->id] = (struct dmg_view_leaf){0};
	}
	return true;
}

void dmg_leaf_table_remove(struct dmg_node *leaf) {
	struct dmg_scene *scene = leaf->scene;
	scene->leaves.items[leaf->id] = NULL;
	scene->free_ids.items[scene->free_ids.count++] = leaf->id;
	scene->by_z.count = 0;
}

struct dmg_z_list dmg_leaf_table_by_z(struct dmg_scene *scene) {
	if (scene->by_z.count == 0) {
		for (uint32_t id = 0; id < scene->leaves.count; id++) {
			const struct dmg_node *leaf = scene->leaves.items[id];
			if (leaf != NULL && leaf->kind != DMG_NODE_MASK) {
				scene->by_z.items[scene->by_z.count++] = (struct dmg_sort_item){leaf->z_first, id};
			}
		}
		dmg_sort(scene->by_z.items, scene->by_z.count);
	}
	return (struct dmg_z_list){scene->by_z.items, scene->by_z.count};
}

void dmg_leaf_table_place(const struct dmg_node *leaf) {
	const struct dmg_node_state *state = &leaf->current;
	const struct dmg_inherited_state *at = &state->inherited;
	if (at->opacity == 0 || leaf->kind == DMG_NODE_MASK) {
		dmg_grid_put(&leaf->scene->grid, leaf->id, (pixman_box32_t){0});
		return;
	}
	const int32_t fraction_x = (at->x & (DMG_FIXED_ONE - 1)) != 0;
	const int32_t fraction_y = (at->y & (DMG_FIXED_ONE - 1)) != 0;
	const pixman_box32_t box = {0, 0, dmg_distance_to_layout(at, state->width) + fraction_x,
		dmg_distance_to_layout(at, state->height) + fraction_y};
	dmg_grid_put(&leaf->scene->grid, leaf->id,
		dmg_layout_box_for_grid(dmg_box_grow(box, dmg_distance_to_layout(at, state->outset)),
			at->x >> DMG_FIXED_SHIFT, at->y >> DMG_FIXED_SHIFT));
}

static void renumber(struct dmg_node *leaf, uint32_t id) {
	struct dmg_scene *scene = leaf->scene;
	for (struct dmg_list *link = scene->views.next; link != &scene->views; link = link->next) {
		struct dmg_view *view = dmg_view_from_link(link);
		view->leaves.items[id] = view->leaves.items[leaf->id];
	}
	dmg_grid_put(&scene->grid, leaf->id, (pixman_box32_t){0});
	leaf->id = id;
	scene->leaves.items[id] = leaf;
	dmg_leaf_table_place(leaf);
}

static void compact(struct dmg_scene *scene) {
	uint32_t count = 0;
	for (size_t id = 0; id < scene->leaves.count; id++) {
		if (scene->leaves.items[id] != NULL) {
			renumber(scene->leaves.items[id], count++);
		}
	}
	scene->leaves.count = count;
	scene->free_ids.count = scene->by_z.count = 0;
}

void dmg_leaf_table_trim(struct dmg_scene *scene) {
	if (scene->free_ids.count > scene->leaves.count / 2) {
		compact(scene);
	}
	dmg_grid_trim(&scene->grid, scene->leaves.count);
	DMG_TRIM(&scene->leaves);
	// Any id may yet be freed.
	scene->free_ids.peak = scene->leaves.count;
	DMG_TRIM(&scene->free_ids);
	scene->by_z.peak = 2 * scene->leaves.count;
	DMG_TRIM(&scene->by_z);
	for (struct dmg_list *link = scene->views.next; link != &scene->views; link = link->next) {
		struct dmg_view *view = dmg_view_from_link(link);
		view->leaves.count = scene->leaves.count;
		DMG_TRIM(&view->leaves);
	}
}

void dmg_leaf_table_finish(struct dmg_scene *scene) {
	dmg_grid_finish(&scene->grid);
	free(scene->leaves.items);
	free(scene->free_ids.items);
	free(scene->by_z.items);
}
