/* Random changes, each made to both the model and the library's scene. */
#include <stdlib.h>

#include "fixture.h"
#include "model.h"

static int32_t between(struct model *model, int32_t low, int32_t high) {
	return random_between(&model->random, low, high);
}

static bool one_in(struct model *model, uint32_t chances) {
	return random_one_in(&model->random, chances);
}

static int32_t random_up_to(struct model *model, int32_t max) {
	return (int32_t)(random_next(&model->random) % ((uint32_t)max + 1));
}

static uint32_t random_pixel(struct model *model, bool opaque) {
	const int32_t alpha = opaque ? 255 : random_up_to(model, 254);
	uint32_t pixel = (uint32_t)alpha;
	for (int i = 0; i < 3; i++) {
		pixel = pixel << 8 | (uint32_t)random_up_to(model, alpha);
	}
	return pixel;
}

static pixman_box32_t random_box(struct model *model, int32_t width, int32_t height) {
	const int32_t x = between(model, 0, width), y = between(model, 0, height);
	const int32_t x2 = between(model, x, width), y2 = between(model, y, height);
	return (pixman_box32_t){x / 2, y / 2, x2, y2};
}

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

void item_commit(const struct item *item) {
	for (; item->kind >= SURFACE; item = item->parent) {
		assert_ok(dmg_surface_commit(item->surface));
	}
}

static pixman_box32_t upright(const struct item *item, pixman_box32_t box) {
	return model_upright(box, item->transform, item->buffer_width, item->buffer_height);
}

static pixman_box32_t upright_buffer(const struct item *item) {
	return upright(item, rect(0, 0, item->buffer_width, item->buffer_height));
}

static int32_t to_surface(int32_t edge, int32_t start, int32_t end, int32_t size, bool up) {
	const int32_t distance = edge * 256 < start ? 0 : edge * 256 - start;
	return (distance * size + (up ? end - start - 1 : 0)) / (end - start);
}

/* `box` is in the upright buffer. */
static pixman_box32_t box_to_surface(const struct item *item, pixman_box32_t box, bool outward) {
	const pixman_box32_t crop = item->crop;
	if (item->kind == DRAWN) {
		return box;
	}
	return (pixman_box32_t){to_surface(box.x1, crop.x1, crop.x2, item->width, !outward),
		to_surface(box.y1, crop.y1, crop.y2, item->height, !outward),
		to_surface(box.x2, crop.x1, crop.x2, item->width, outward),
		to_surface(box.y2, crop.y1, crop.y2, item->height, outward)};
}

static void fill_random(struct item *item, pixman_box32_t box) {
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			const pixman_box32_t at = upright(item, rect(x, y, 1, 1));
			item->pixels[y * ITEM_SIDE + x] =
				random_pixel(item->model, box_contains_point(item->opaque_box, at.x1, at.y1));
		}
	}
}

void item_declare_opaque(struct item *item) {
	struct model *model = item->model;
	const pixman_box32_t box = model->false_opaque ? random_box(model, ITEM_SIDE, ITEM_SIDE)
												   : box_to_surface(item, item->opaque_box, false);
	pixman_region32_t region, hole;
	pixman_region32_init_rects(&region, &box, box.x1 < box.x2 && box.y1 < box.y2);
	while (one_in(model, 2)) {
		pixman_region32_init_rect(&hole, between(model, 0, 30), between(model, 0, 30), 5, 4);
		pixman_region32_subtract(&region, &region, &hole);
		pixman_region32_fini(&hole);
	}
	const pixman_region32_t *declared = one_in(model, 5) ? NULL : &region;
	if (item->kind == DRAWN) {
		assert_ok(dmg_node_set_opaque_region(item->node, declared));
	} else {
		dmg_surface_set_opaque_region(item->surface, declared);
	}
	pixman_region32_fini(&region);
}

static void change_viewport(struct item *item) {
	struct model *model = item->model;
	const int32_t scale = item->buffer_scale;
	item->width = upright_buffer(item).x2 / scale;
	item->height = upright_buffer(item).y2 / scale;
	struct dmg_fixed_rect source = {0, 0, item->width * 256, item->height * 256};
	const bool stretched = one_in(model, 3);
	item->has_source = one_in(model, 3);
	if (item->has_source) {
		const int32_t step = stretched && one_in(model, 2) ? 1 : 256;
		const int32_t width = step * between(model, 256 / step, source.width / step);
		const int32_t height = step * between(model, 256 / step, source.height / step);
		const int32_t alignment = one_in(model, 2) ? 1 : 256;
		source.x = between(model, 0, source.width - width) / alignment * alignment;
		source.y = between(model, 0, source.height - height) / alignment * alignment;
		source.width = width;
		source.height = height;
	}
	item->width = stretched ? between(model, 1, 40) : source.width / 256;
	item->height = stretched ? between(model, 1, 40) : source.height / 256;
	item->crop =
		rect(source.x * scale, source.y * scale, source.width * scale, source.height * scale);
	const struct dmg_fixed_rect unset = {-256, -256, -256, -256};
	assert_ok(dmg_surface_set_source(item->surface, item->has_source ? source : unset));
	assert_ok(dmg_surface_set_destination(
		item->surface, stretched ? item->width : -1, stretched ? item->height : -1));
}

static void attach(struct item *item) {
	item->attached = true;
	assert_ok(dmg_surface_attach(
		item->surface, item->buffer_width, item->buffer_height, item->is_opaque));
}

static void new_content(struct item *item) {
	struct model *model = item->model;
	if (item->kind >= SURFACE) {
		const int32_t scale = item->buffer_scale = one_in(model, 2) ? 1 : between(model, 1, 3);
		item->buffer_width = scale * between(model, 1, ITEM_SIDE / scale);
		item->buffer_height = scale * between(model, 1, ITEM_SIDE / scale);
		item->transform = (enum dmg_transform)(one_in(model, 2) ? 0 : between(model, 0, 7));
		item->is_opaque = one_in(model, 4);
		assert_ok(dmg_surface_set_buffer_scale(item->surface, scale));
		assert_ok(dmg_surface_set_buffer_transform(item->surface, (int32_t)item->transform));
		attach(item);
		dmg_surface_damage_buffer(item->surface, 0, 0, INT32_MAX, INT32_MAX);
		change_viewport(item);
		pixman_image_t *image =
			pixman_image_create_bits(item->is_opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8,
				item->buffer_width, item->buffer_height, item->pixels, ITEM_SIDE * 4);
		dmg_surface_set_image(item->surface, image);
		pixman_image_unref(image);
	} else {
		item->width = item->buffer_width = between(model, 0, ITEM_SIDE);
		item->height = item->buffer_height = between(model, 0, ITEM_SIDE);
		assert_ok(dmg_node_resize(item->node, item->width, item->height));
	}
	if (item->kind == COLOR) {
		return;
	}
	const pixman_box32_t whole = upright_buffer(item);
	item->opaque_box = one_in(model, 3) ? whole : random_box(model, whole.x2, whole.y2);
	fill_random(item, rect(0, 0, item->buffer_width, item->buffer_height));
	item_declare_opaque(item);
	if (item->kind == DRAWN) {
		assert_ok(dmg_node_damage(item->node, NULL));
	}
	item_commit(item);
}

static void redraw_part(struct item *item) {
	struct model *model = item->model;
	if (item->kind == COLOR) {
		item->color = random_pixel(model, one_in(model, 2));
		assert_ok(dmg_node_set_color(item->node, color_from_pixel(item->color)));
		return;
	}
	do {
		pixman_box32_t box = random_box(model, item->buffer_width, item->buffer_height);
		fill_random(item, box);
		if (item->kind == DRAWN) {
			assert_ok(dmg_node_damage(item->node, &box));
			continue;
		}
		attach(item);
		// Surface-space damage cannot reach the pixels outside a crop, which the filter may read.
		if (item->has_source || one_in(model, 2)) {
			dmg_surface_damage_buffer(
				item->surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		} else {
			box = box_to_surface(item, upright(item, box), true);
			dmg_surface_damage(item->surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		}
	} while (one_in(model, 3));
	item_commit(item);
}

void item_move(struct item *item, int32_t x, int32_t y) {
	item->x = x;
	item->y = y;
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

static void change_effects(struct item *item) {
	struct model *model = item->model;
	item->outset = one_in(model, 3) ? between(model, 1, 4) : 0;
	item->radius = model->blurs && one_in(model, 2) ? between(model, 1, 3) : 0;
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
	} else {
		assert_ok(dmg_node_create_surface(parent, item->surface, &item->node));
	}
	dmg_node_set_data(item->node, item);
}

static void create(struct model *model) {
	struct item *item = model->items;
	while (item->kind != UNUSED) {
		if (++item == model->items + MAX_ITEMS) {
			return;
		}
	}
	struct item *parent = model_pick(model);
	if (parent->kind == COLOR || parent->kind == DRAWN || one_in(model, 4)) {
		parent = model->items;
	}
	const enum kind kind =
		parent->kind == GROUP ? (enum kind)between(model, GROUP, SURFACE) : SUBSURFACE;
	*item = (struct item){.kind = kind,
		.model = model,
		.parent = parent,
		.visible = true,
		.opacity = 255,
		.filter = DMG_FILTER_BILINEAR,
		.placement = kind == SURFACE ? DMG_PLACE_SIZE : DMG_PLACE_EDGES,
		.color = random_pixel(model, one_in(model, 2))};
	stack_insert(parent, item, parent->stack_count);
	create_scene_object(item);
	if (kind == SURFACE && (item - model->items) % 2 == 0) {
		set_filter(item, DMG_FILTER_FAST);
	}
	if (kind != GROUP) {
		stack_insert(item, item, 0);
		new_content(item);
	}
	if (kind != GROUP && kind != SUBSURFACE) {
		change_effects(item);
	}
	move_randomly(item);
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
		item->clip = random_box(model, 50, 50);
		item->clip.x1 -= 8;
		item->clip.y1 -= 8;
		dmg_node_set_clip(item->node, item->clipped ? &item->clip : NULL);
	} else if (choice == 2) {
		item->opacity = (uint8_t)(one_in(model, 2) ? 255 : between(model, 0, 8) * 31);
		dmg_node_set_opacity(item->node, item->opacity);
	} else if (choice == 3) {
		reparent(item);
	} else if (choice == 4) {
		change_effects(item);
	} else if (choice == 5 && item->kind == SURFACE) {
		set_filter(item, (enum dmg_filter)between(model, DMG_FILTER_NEAREST, DMG_FILTER_FAST));
	} else {
		item->placement = one_in(model, 2) ? DMG_PLACE_EDGES : DMG_PLACE_SIZE;
		assert_ok(dmg_node_set_placement(item->node, item->placement));
	}
}

static void change_content(struct item *item) {
	const int32_t choice = between(item->model, 0, 9);
	if (choice == 0 || (item->kind >= SURFACE && !item->attached)) {
		new_content(item);
	} else if (choice == 1 && item->kind != COLOR) {
		item_declare_opaque(item);
	} else if (choice == 2 && item->kind >= SURFACE) {
		change_viewport(item);
		item_declare_opaque(item);
	} else if (choice == 3 && item->kind >= SURFACE) {
		item->attached = false;
		dmg_surface_detach(item->surface);
	} else {
		redraw_part(item);
	}
	item_commit(item);
}

void model_change(struct model *model) {
	struct item *item = model_pick(model);
	const int32_t choice = between(model, 0, 19);
	if (item->parent == NULL || choice < 2) {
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
		change_content(item);
	}
}

struct model *model_create(uint64_t seed, int32_t max_items, bool blurs, bool false_opaque) {
	struct model *model = calloc(1, sizeof(*model));
	ck_assert_ptr_nonnull(model);
	model->random.state = seed;
	model->position_range = 2 * max_items;
	model->blurs = blurs;
	model->false_opaque = false_opaque;
	assert_ok(dmg_scene_create(&model->scene));
	model->background = random_pixel(model, !one_in(model, 3));
	dmg_scene_set_background(model->scene, color_from_pixel(model->background));
	model->items[0] = (struct item){.kind = GROUP,
		.model = model,
		.visible = true,
		.opacity = 255,
		.node = dmg_scene_root(model->scene)};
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
