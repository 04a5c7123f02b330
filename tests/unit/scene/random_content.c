/* Random changes to what items show. */
#include "fixture.h"
#include "model_geometry.h"
#include "random_ops.h"

static int32_t random_up_to(struct model *model, int32_t max) {
	return (int32_t)(random_next(&model->random) % ((uint32_t)max + 1));
}

uint32_t random_pixel(struct model *model, bool opaque) {
	const int32_t alpha = opaque ? 255 : random_up_to(model, 254);
	uint32_t pixel = (uint32_t)alpha;
	for (int i = 0; i < 3; i++) {
		pixel = pixel << 8 | (uint32_t)random_up_to(model, alpha);
	}
	return pixel;
}

pixman_box32_t random_part(struct model *model, int32_t width, int32_t height) {
	const int32_t x = between(model, 0, width), y = between(model, 0, height);
	const int32_t x2 = between(model, x, width), y2 = between(model, y, height);
	return (pixman_box32_t){x / 2, y / 2, x2, y2};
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
	const pixman_box32_t box = model->uses.false_opaque
		? random_part(model, ITEM_SIDE, ITEM_SIDE)
		: box_to_surface(item, item->opaque_box, false);
	pixman_region32_t region, hole;
	pixman_region32_init_rects(&region, &box, box.x1 < box.x2 && box.y1 < box.y2);
	while (one_in(model, 2)) {
		pixman_region32_init_rect(&hole, between(model, 0, 30), between(model, 0, 30), 5, 4);
		pixman_region32_subtract(&region, &region, &hole);
		pixman_region32_fini(&hole);
	}
	const pixman_region32_t *declared = one_in(model, 5) ? NULL : &region;
	if (item->kind < SURFACE) {
		assert_ok(dmg_node_set_opaque_region(item->node, declared));
	} else {
		dmg_surface_set_opaque_region(item->surface, declared);
	}
	pixman_region32_fini(&region);
}

static pixman_image_t *wrap_pixels(struct item *item) {
	return pixman_image_create_bits(item->is_opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8,
		item->buffer_width, item->buffer_height, item->pixels, ITEM_SIDE * 4);
}

void item_set_buffer(struct item *item, const pixman_box32_t *damage) {
	const pixman_box32_t crop = item->has_source ? item->crop : (pixman_box32_t){0};
	const struct dmg_buffer buffer = {.size = sizeof(buffer),
		.image = wrap_pixels(item),
		.transform = item->transform,
		.crop = {crop.x1, crop.y1, crop.x2 - crop.x1, crop.y2 - crop.y1}};
	pixman_region32_t region;
	pixman_region32_init_rects(
		&region, damage, damage != NULL && damage->x1 < damage->x2 && damage->y1 < damage->y2);
	assert_ok(dmg_node_set_buffer(item->node, &buffer, damage != NULL ? &region : NULL));
	pixman_region32_fini(&region);
	pixman_image_unref(buffer.image);
	item->attached = true;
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
	if (item->kind == BUFFER) {
		assert_ok(dmg_node_resize(item->node, item->width, item->height));
		item_set_buffer(item, &(pixman_box32_t){0});
		return;
	}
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

static void replace_buffer(struct item *item) {
	struct model *model = item->model;
	const int32_t scale = item->buffer_scale = one_in(model, 2) ? 1 : between(model, 1, 3);
	item->buffer_width = scale * between(model, 1, ITEM_SIDE / scale);
	item->buffer_height = scale * between(model, 1, ITEM_SIDE / scale);
	item->transform = (enum dmg_transform)(one_in(model, 2) ? 0 : between(model, 0, 7));
	item->is_opaque = one_in(model, 4);
	change_viewport(item);
	if (item->kind == BUFFER) {
		item_set_buffer(item, NULL);
		return;
	}
	assert_ok(dmg_surface_set_buffer_scale(item->surface, scale));
	assert_ok(dmg_surface_set_buffer_transform(item->surface, (int32_t)item->transform));
	attach(item);
	dmg_surface_damage_buffer(item->surface, 0, 0, INT32_MAX, INT32_MAX);
	pixman_image_t *image = wrap_pixels(item);
	dmg_surface_set_image(item->surface, image);
	pixman_image_unref(image);
}

void item_replace_content(struct item *item) {
	struct model *model = item->model;
	if (item->kind >= BUFFER) {
		replace_buffer(item);
	} else {
		item->width = item->buffer_width = between(model, 0, ITEM_SIDE);
		item->height = item->buffer_height = between(model, 0, ITEM_SIDE);
		assert_ok(dmg_node_resize(item->node, item->width, item->height));
	}
	if (item->kind == COLOR) {
		return;
	}
	const pixman_box32_t whole = upright_buffer(item);
	item->opaque_box = one_in(model, 3) ? whole : random_part(model, whole.x2, whole.y2);
	fill_random(item, rect(0, 0, item->buffer_width, item->buffer_height));
	item_declare_opaque(item);
	if (item->kind == DRAWN) {
		assert_ok(dmg_node_damage(item->node, NULL));
	}
	item_commit(item);
}

void item_redraw_part(struct item *item) {
	struct model *model = item->model;
	if (item->kind == COLOR) {
		item->color = random_pixel(model, one_in(model, 2));
		assert_ok(dmg_node_set_color(item->node, color_from_pixel(item->color)));
		return;
	}
	do {
		pixman_box32_t box = random_part(model, item->buffer_width, item->buffer_height);
		fill_random(item, box);
		if (item->kind == DRAWN) {
			assert_ok(dmg_node_damage(item->node, &box));
			continue;
		}
		if (item->kind == BUFFER) {
			item_set_buffer(item, &box);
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

static void detach(struct item *item) {
	item->attached = false;
	if (item->kind == BUFFER) {
		assert_ok(dmg_node_set_buffer(item->node, NULL, NULL));
	} else {
		dmg_surface_detach(item->surface);
	}
}

/* A new transform damages all of a buffer, even if the old one is back before the next frame. */
static void redraw_with_another_transform(struct item *item) {
	const enum dmg_transform transform = item->transform;
	item->transform = (enum dmg_transform)(transform ^ DMG_TRANSFORM_180);
	item_set_buffer(item, &(pixman_box32_t){0});
	item->transform = transform;
	fill_random(item, rect(0, 0, item->buffer_width, item->buffer_height));
	item_set_buffer(item, &(pixman_box32_t){0});
}

void item_change_content(struct item *item) {
	const int32_t choice = between(item->model, 0, 9);
	if (choice == 0 || (item->kind >= BUFFER && !item->attached)) {
		item_replace_content(item);
	} else if (choice == 1 && item->kind != COLOR) {
		item_declare_opaque(item);
	} else if (choice == 2 && item->kind >= BUFFER) {
		change_viewport(item);
		item_declare_opaque(item);
	} else if (choice == 3 && item->kind >= BUFFER) {
		detach(item);
	} else if (choice == 4 && item->kind == BUFFER) {
		redraw_with_another_transform(item);
	} else {
		item_redraw_part(item);
	}
	item_commit(item);
}
