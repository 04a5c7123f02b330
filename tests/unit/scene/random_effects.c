/* Random changes to scales, fractional positions, masks, backdrop regions and presentations. */
#include "fixture.h"
#include "random_ops.h"

enum dmg_filter random_filter(struct model *model) {
	return (enum dmg_filter)between(
		model, DMG_FILTER_NEAREST, model->uses.effects ? DMG_FILTER_AVERAGE : DMG_FILTER_FAST);
}

static uint8_t random_opacity(struct model *model) {
	return (uint8_t)(one_in(model, 3) ? 255 : between(model, 0, 8) * 31);
}

/* Quarters often end on half a pixel. */
static int32_t random_fraction(struct model *model) {
	return one_in(model, 2) ? between(model, 0, 3) * (UNIT / 4) : between(model, 0, UNIT - 1);
}

static void send_position(const struct item *item) {
	assert_ok(dmg_node_move_fractional(item->node, item->x + (double)item->fraction_x / UNIT,
		item->y + (double)item->fraction_y / UNIT));
}

static void move_by_fraction(struct item *item) {
	// The largest position has no fraction.
	item->fraction_x = item->x < INT32_MAX ? random_fraction(item->model) : 0;
	item->fraction_y = item->y < INT32_MAX ? random_fraction(item->model) : 0;
	send_position(item);
}

void item_set_scale(struct item *item, int32_t scale) {
	item->scale = scale;
	item->scale_filter = random_filter(item->model);
	assert_ok(dmg_node_set_scale(item->node, (double)scale / UNIT, item->scale_filter));
}

/* Halves and doubles are common, so that nested scales come to 1. */
static void change_scale(struct item *item) {
	static const int32_t scales[] = {UNIT, UNIT, UNIT / 2, UNIT * 2};
	struct model *model = item->model;
	item_set_scale(item,
		one_in(model, 3) ? between(model, UNIT / 8, UNIT * 3 / 2) : scales[between(model, 0, 3)]);
}

static void clip_if_group(struct item *item) {
	if (item->kind == GROUP && !item->clipped && !one_in(item->model, 4)) {
		item->clipped = true;
		item->clip = random_part(item->model, 20, 20);
		item->clip.x2 += 20;
		item->clip.y2 += 20;
		dmg_node_set_clip(item->node, &item->clip);
	}
}

static void change_corners(struct item *item) {
	item->corner_radius = one_in(item->model, 4) ? 0 : between(item->model, 1, 12);
	assert_ok(dmg_node_set_corner_radius(item->node, item->corner_radius));
	clip_if_group(item);
}

static void place_in_group(struct item *item) {
	item->placement = one_in(item->model, 4) ? DMG_PLACE_EDGES : DMG_PLACE_IN_GROUP;
	assert_ok(dmg_node_set_placement(item->node, item->placement));
}

void item_send_backdrop_region(const struct item *item) {
	pixman_region32_t region;
	ck_assert(pixman_region32_init_rects(&region, item->backdrop_region, REGION_BOXES));
	assert_ok(dmg_node_set_backdrop_region(item->node, item->has_backdrop_region ? &region : NULL));
	pixman_region32_fini(&region);
}

static void change_backdrop_region(struct item *item) {
	struct model *model = item->model;
	item->has_backdrop_region = !one_in(model, 4);
	for (size_t i = 0; i < REGION_BOXES; i++) {
		item->backdrop_region[i] = random_part(model, ITEM_SIDE, ITEM_SIDE);
		item->backdrop_region[i].x1 -= 2;
		item->backdrop_region[i].y1 -= 2;
	}
	item_send_backdrop_region(item);
	if (model->uses.blurs && item->radius == 0) {
		item->radius = between(model, 1, 3);
		assert_ok(dmg_node_set_backdrop_radius(item->node, item->radius));
	}
}

void item_send_presentation(const struct item *item, int32_t index, struct dmg_output *to) {
	if (item->node != NULL) {
		assert_ok(dmg_output_set_node_presentation(to, item->node, item->on_output[index].node));
	}
	if (item->surface != NULL) {
		assert_ok(
			dmg_output_set_surface_presentation(to, item->surface, item->on_output[index].surface));
	}
}

static void change_presentation(struct item *item) {
	struct model *model = item->model;
	const int32_t index = between(model, 0, MAX_OUTPUTS - 1);
	if (model->outputs[index] == NULL) {
		return;
	}
	struct item_on_output *state = &item->on_output[index];
	const bool is_surface = item->node == NULL || (item->surface != NULL && one_in(model, 2));
	*(is_surface ? &state->surface : &state->node) =
		(enum dmg_presentation)between(model, DMG_PRESENT_COMPOSITED, DMG_PRESENT_LEFT_OUT);
	item_send_presentation(item, index, model->outputs[index]);
}

void item_repeat_effects(const struct item *item) {
	for (int32_t i = 0; i < MAX_OUTPUTS; i++) {
		item_send_presentation(item, i, item->model->outputs[i]);
	}
	if (item->surface != NULL) {
		dmg_surface_set_opacity(item->surface, item->surface_opacity);
		item_commit(item);
	}
	if (item->node == NULL) {
		return;
	}
	send_position(item);
	assert_ok(dmg_node_set_scale(item->node, (double)item->scale / UNIT, item->scale_filter));
	assert_ok(dmg_node_set_placement(item->node, item->placement));
	assert_ok(dmg_node_set_corner_radius(item->node, item->corner_radius));
	assert_ok(dmg_node_set_group_opacity(item->node, item->group_opacity));
	if (item->kind != GROUP) {
		item_send_backdrop_region(item);
	}
}

void item_change_effect(struct item *item) {
	struct model *model = item->model;
	const int32_t choice = between(model, 0, item->kind == SUBSURFACE ? 1 : 7);
	if (choice == 0) {
		change_presentation(item);
	} else if (choice == 1 && item->kind >= SURFACE) {
		item->surface_opacity = random_opacity(model);
		dmg_surface_set_opacity(item->surface, item->surface_opacity);
		item_commit(item);
	} else if (choice <= 2) {
		change_corners(item);
	} else if (choice == 3) {
		item->group_opacity = random_opacity(model);
		assert_ok(dmg_node_set_group_opacity(item->node, item->group_opacity));
	} else if (choice == 4) {
		move_by_fraction(item);
	} else if (choice == 5) {
		change_scale(item);
	} else if (choice == 6 || item->kind == GROUP) {
		place_in_group(item);
	} else {
		change_backdrop_region(item);
	}
}
