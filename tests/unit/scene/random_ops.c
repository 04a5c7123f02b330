/* Random changes to the tree and to the properties of nodes. */
#include "random_ops.h"

#include <stdlib.h>

#include "fixture.h"
#include "model_pixels.h"

struct item *model_pick(struct model *model) {
	struct item *used[MAX_ITEMS] = {model->items};
	int32_t count = 1;
	for (int32_t i = 1; i < MAX_ITEMS; i++) {
		if (model->items[i].kind != UNUSED) {
			used[count++] = &model->items[i];
		}
	}
	return used[count - 1 - between(model, 0, count - 1)];
}

static int32_t stack_index(const struct item *parent, const struct item *item) {
	int32_t index = 0;
	while (parent->stack[index] != item) {
		index++;
	}
	return index;
}

static void stack_remove(struct item *item) {
	struct item *parent = item->parent;
	parent->stack_count--;
	for (int32_t i = stack_index(parent, item); i < parent->stack_count; i++) {
		parent->stack[i] = parent->stack[i + 1];
	}
}

static void stack_insert(struct item *parent, struct item *item, int32_t index) {
	for (int32_t i = parent->stack_count++; i > index; i--) {
		parent->stack[i] = parent->stack[i - 1];
	}
	parent->stack[index] = item;
}

void item_move(struct item *item, int32_t x, int32_t y) {
	item->x = x;
	item->y = y;
	item->fraction_x = item->fraction_y = 0;
	if (item->kind == SUBSURFACE) {
		dmg_subsurface_set_position(item->surface, x, y);
		item_commit(item->parent);
	} else {
		dmg_node_move(item->node, x, y);
	}
}

static void move_randomly(struct item *item) {
	const int32_t position_range = item->model->position_range;
	const int32_t distance = item->parent == item->model->items && item->kind != GROUP
		? position_range
		: position_range * 2 / 5;
	const int32_t x = between(item->model, -12, distance);
	item_move(item, x, between(item->model, -12, distance));
}

static void change_reach(struct item *item) {
	struct model *model = item->model;
	item->outset = one_in(model, 3) ? between(model, 1, 4) : 0;
	item->radius = model->uses.blurs && one_in(model, 2) ? between(model, 1, 3) : 0;
	assert_ok(dmg_node_set_outset(item->node, item->outset));
	assert_ok(dmg_node_set_backdrop_radius(item->node, item->radius));
}

static void set_filter(struct item *item, enum dmg_filter filter) {
	item->filter = filter;
	assert_ok(dmg_node_set_filter(item->node, filter));
}

static void create_scene_object(struct item *item) {
	struct dmg_node *parent = item->parent->node;
	if (item->kind >= SURFACE) {
		assert_ok(dmg_surface_create(NULL, &item->surface));
	}
	if (item->kind == SUBSURFACE) {
		assert_ok(dmg_subsurface_link(item->surface, item->parent->surface));
		dmg_subsurface_set_synchronized(item->surface, one_in(item->model, 2));
		return;
	}
	if (item->kind == GROUP) {
		assert_ok(dmg_node_create_group(parent, &item->node));
	} else if (item->kind == COLOR) {
		assert_ok(dmg_node_create_color(parent, 0, 0, color_from_pixel(item->color), &item->node));
	} else if (item->kind == DRAWN) {
		assert_ok(dmg_node_create_drawn(parent, 0, 0, model_draw, &item->node));
	} else if (item->kind == BUFFER) {
		assert_ok(dmg_node_create_buffer(parent, 0, 0, &item->node));
	} else {
		assert_ok(dmg_node_create_surface(parent, item->surface, &item->node));
	}
	dmg_node_set_data(item->node, item);
}

static void init_item(struct item *item, struct model *model, enum kind kind) {
	*item = (struct item){.kind = kind,
		.model = model,
		.visible = true,
		.opacity = 255,
		.group_opacity = 255,
		.surface_opacity = 255,
		.scale = UNIT,
		.filter = DMG_FILTER_BILINEAR,
		.placement = kind == SURFACE || kind == BUFFER ? DMG_PLACE_SIZE : DMG_PLACE_EDGES};
}

static void create(struct model *model) {
	static const enum kind kinds[] = {GROUP, COLOR, DRAWN, SURFACE, BUFFER, GROUP};
	struct item *item = model->items;
	while (item->kind != UNUSED) {
		if (++item == model->items + MAX_ITEMS) {
			return;
		}
	}
	struct item *parent = model_pick(model);
	if ((parent->kind != GROUP && parent->kind < SURFACE) || one_in(model, 4)) {
		parent = model->items;
	}
	const enum kind kind =
		parent->kind == GROUP ? kinds[between(model, 0, model->uses.effects ? 5 : 3)] : SUBSURFACE;
	init_item(item, model, kind);
	item->parent = parent;
	item->color = random_pixel(model, one_in(model, 2));
	stack_insert(parent, item, parent->stack_count);
	create_scene_object(item);
	if (kind == SURFACE && (item - model->items) % 2 == 0) {
		set_filter(item, DMG_FILTER_FAST);
	}
	if (kind != GROUP) {
		stack_insert(item, item, 0);
		item_replace_content(item);
	}
	if (kind != GROUP && kind != SUBSURFACE) {
		change_reach(item);
	}
	move_randomly(item);
	while (model->uses.effects && one_in(model, 2)) {
		item_change_effect(item);
	}
}

/* Drops a tree from the model and frees its surfaces, parents first or last. */
static void free_subtree(struct item *item, bool parent_first) {
	if (parent_first) {
		dmg_surface_destroy(item->surface);
	}
	for (int32_t i = 0; i < item->stack_count; i++) {
		if (item->stack[i] != item) {
			free_subtree(item->stack[i], parent_first);
		}
	}
	if (!parent_first) {
		dmg_surface_destroy(item->surface);
	}
	item->kind = UNUSED;
}

void item_destroy(struct item *item) {
	const bool node_first = one_in(item->model, 2);
	stack_remove(item);
	dmg_node_destroy(node_first ? item->node : NULL);
	free_subtree(item, one_in(item->model, 2));
	dmg_node_destroy(node_first ? NULL : item->node);
}

static void restack(struct item *item) {
	struct item *parent = item->parent;
	const struct item *sibling = parent->stack[between(item->model, 0, parent->stack_count - 1)];
	const bool above = one_in(item->model, 2);
	stack_remove(item);
	if (sibling == item && item->kind != SUBSURFACE) {
		stack_insert(parent, item, above ? parent->stack_count : 0);
		assert_ok((above ? dmg_node_place_above : dmg_node_place_below)(item->node, NULL));
		return;
	}
	sibling = sibling == item ? parent : sibling;
	stack_insert(parent, item, stack_index(parent, sibling) + above);
	if (item->kind == SUBSURFACE) {
		assert_ok((above ? dmg_subsurface_place_above : dmg_subsurface_place_below)(
			item->surface, sibling->surface));
		item_commit(parent);
	} else {
		assert_ok((above ? dmg_node_place_above : dmg_node_place_below)(item->node, sibling->node));
	}
}

static void reparent(struct item *item) {
	struct item *parent = model_pick(item->model);
	while (parent->kind != GROUP) {
		parent = parent->parent;
	}
	for (const struct item *above = parent; above != NULL; above = above->parent) {
		if (above == item) {
			ck_assert_int_lt(dmg_node_reparent(item->node, parent->node), 0);
			return;
		}
	}
	assert_ok(dmg_node_reparent(item->node, parent->node));
	if (parent == item->parent) {
		return;
	}
	stack_remove(item);
	item->parent = parent;
	stack_insert(parent, item, parent->stack_count);
}

static void change_node(struct item *item) {
	struct model *model = item->model;
	const int32_t choice = between(model, 0, item->kind == GROUP ? 3 : 6);
	if (choice == 0) {
		item->visible = !item->visible || one_in(model, 2);
		dmg_node_set_visible(item->node, item->visible);
	} else if (choice == 1) {
		item->clipped = one_in(model, 2);
		item->clip = random_part(model, 50, 50);
		item->clip.x1 -= 8;
		item->clip.y1 -= 8;
		dmg_node_set_clip(item->node, item->clipped ? &item->clip : NULL);
	} else if (choice == 2) {
		item->opacity = (uint8_t)(one_in(model, 2) ? 255 : between(model, 0, 8) * 31);
		dmg_node_set_opacity(item->node, item->opacity);
	} else if (choice == 3) {
		reparent(item);
	} else if (choice == 4) {
		change_reach(item);
	} else if (choice == 5 && item->kind >= BUFFER) {
		set_filter(item, random_filter(model));
	} else {
		item->placement = one_in(model, 2) ? DMG_PLACE_EDGES : DMG_PLACE_SIZE;
		assert_ok(dmg_node_set_placement(item->node, item->placement));
	}
}

void model_change(struct model *model) {
	struct item *item = model_pick(model);
	const int32_t choice = between(model, 0, model->uses.effects ? 27 : 19);
	if (choice > 19 && (item->parent != NULL || one_in(model, 4))) {
		item_change_effect(item);
	} else if (item->parent == NULL || choice < 2) {
		create(model);
	} else if (choice < 4) {
		item_destroy(item);
	} else if (choice < 5) {
		move_randomly(item);
	} else if (choice < 7) {
		const int32_t x = saturate((int64_t)item->x + between(model, -1, 1));
		item_move(item, x, saturate((int64_t)item->y + between(model, -1, 1)));
	} else if (choice < 9) {
		restack(item);
	} else if (item->kind == GROUP || (choice < 14 && item->kind != SUBSURFACE)) {
		change_node(item);
	} else {
		item_change_content(item);
	}
}

struct model *model_create(uint64_t seed, int32_t max_items, struct model_options uses) {
	struct model *model = calloc(1, sizeof(*model));
	ck_assert_ptr_nonnull(model);
	model->random.state = seed;
	model->position_range = 2 * max_items;
	model->uses = uses;
	assert_ok(dmg_scene_create(&model->scene));
	model->background = random_pixel(model, !one_in(model, 3));
	dmg_scene_set_background(model->scene, color_from_pixel(model->background));
	init_item(model->items, model, GROUP);
	model->items[0].node = dmg_scene_root(model->scene);
	for (int32_t count = between(model, max_items / 4, max_items); count > 0; count--) {
		create(model);
	}
	return model;
}

void model_destroy(struct model *model) {
	dmg_scene_destroy(model->scene);
	free_subtree(model->items, true);
	free(model);
}
