/* The reference painter: draws every item of the model in full, pixel by pixel. */
#include "model.h"

#include <string.h>

#include "model_geometry.h"
#include "model_pixels.h"

/* What an item inherits, apart from its location. The clip is in output space. */
struct context {
	const struct view *view;
	uint32_t *pixels;
	uint32_t opacity;
	pixman_box32_t clip;
	enum dmg_filter filter;
	/* Whether `filter` is that of a scale. */
	bool is_scaled;
	bool is_on_plane;
};

static uint32_t content_pixel(
	const struct item *item, const struct context *at, pixman_box32_t box, int32_t x, int32_t y) {
	if (item->kind < BUFFER) {
		return item->kind == DRAWN ? drawn_pixel(item, at->view, box, x, y) : item->color;
	}
	const struct texture texture = {item->pixels, item->buffer_width, item->buffer_height,
		item->is_opaque, item->transform, at->view->transform, item->crop, at->filter};
	return texture_pixel(&texture, box, x, y);
}

static void blur_backdrop(const struct location *location, const struct context *at) {
	const struct item *item = location->item;
	pixman_box32_t boxes[REGION_BOXES] = {clamp_box(place_content(location), at->clip)};
	for (size_t i = 0; item->has_backdrop_region && i < REGION_BOXES; i++) {
		boxes[i] = clamp_box(place_part(location, item->backdrop_region[i]), at->clip);
	}
	blur(at->view, at->pixels,
		(struct dmg_boxes){boxes, item->has_backdrop_region ? REGION_BOXES : 1},
		scale_reach(location, item->radius));
}

/* What a pixel becomes. The library's choice of opaque pixels counts only where it is allowed. */
static uint32_t compose(
	const struct item *item, const struct context *at, uint32_t source, int32_t index) {
	const uint32_t beneath = at->pixels[index];
	const bool is_all_opaque = item->kind == COLOR ? item->color >> 24 == 255 : item->is_opaque;
	const bool may_be_opaque =
		source >> 24 == 255 || (item->model->uses.false_opaque && item->kind != COLOR);
	const bool is_taken = (at->view->taken_as_opaque[index] & item_bit(item)) != 0;
	if (at->opacity == 255 && (is_all_opaque || (may_be_opaque && is_taken))) {
		return at->is_on_plane ? 0 : source;
	}
	return at->is_on_plane ? beneath : over(source, at->opacity, beneath);
}

static void paint_content(const struct location *location, struct context at) {
	const struct item *item = location->item;
	const enum dmg_presentation presentation = item->on_output[at.view->index].surface;
	const pixman_box32_t box = place_content(location);
	at.opacity = (at.opacity * item->surface_opacity + 127) / 255;
	at.is_on_plane |= presentation == DMG_PRESENT_ON_PLANE;
	if (at.opacity == 0 || presentation == DMG_PRESENT_LEFT_OUT || box.x1 == box.x2) {
		return;
	}
	if (item->radius > 0 && !at.is_on_plane) {
		blur_backdrop(location, &at);
	}
	const int32_t outset =
		item->kind == DRAWN && !at.is_on_plane ? scale_reach(location, item->outset) : 0;
	const pixman_box32_t area = clamp_box(
		(pixman_box32_t){box.x1 - outset, box.y1 - outset, box.x2 + outset, box.y2 + outset},
		at.clip);
	for (int32_t y = area.y1; y < area.y2; y++) {
		for (int32_t x = area.x1; x < area.x2; x++) {
			const int32_t index = y * VIEW_SIDE + x;
			at.pixels[index] = compose(item, &at, content_pixel(item, &at, box, x, y), index);
		}
	}
}

static void paint_item(const struct item *item, struct context at);

static void paint_stack(const struct location *location, const struct context *at) {
	const struct item *item = location->item;
	for (int32_t i = 0; i < item->stack_count; i++) {
		if (item->stack[i] == item) {
			paint_content(location, *at);
		} else {
			paint_item(item->stack[i], *at);
		}
	}
}

static void paint_as_one_picture(const struct location *location, const struct context *at) {
	const struct item *item = location->item;
	uint32_t saved[VIEW_PIXELS];
	memcpy(saved, at->pixels, sizeof(*saved) * VIEW_SIDE * (size_t)at->view->height);
	paint_stack(location, at);
	const pixman_box32_t box = item->clipped ? place_clip(location) : place_content(location);
	mix_group(at->pixels, saved, at->clip,
		&(struct group_mask){item->group_opacity, box, scale_corner_radius(location, box)});
}

static void paint_item(const struct item *item, struct context at) {
	const enum dmg_presentation presentation = item->on_output[at.view->index].node;
	at.opacity = (at.opacity * item->opacity + 127) / 255;
	if (!item->visible || at.opacity == 0 || (item->kind >= BUFFER && !item->attached) ||
		presentation == DMG_PRESENT_LEFT_OUT) {
		return;
	}
	const struct location location = locate(item, at.view);
	at.is_on_plane |= presentation == DMG_PRESENT_ON_PLANE;
	if (item->clipped) {
		at.clip = clamp_box(place_clip(&location), at.clip);
	}
	if (item->scale != UNIT) {
		at.is_scaled = true;
		at.filter = item->scale_filter;
	} else if (!at.is_scaled && item->kind != SUBSURFACE) {
		at.filter = item->filter;
	}
	if (item->group_opacity < 255 || item->corner_radius > 0) {
		paint_as_one_picture(&location, &at);
	} else {
		paint_stack(&location, &at);
	}
}

void model_paint(const struct model *model, const struct view *view, uint32_t *pixels) {
	for (int32_t i = 0; i < view->height * VIEW_SIDE; i++) {
		pixels[i] = model->background;
	}
	paint_item(&model->items[0],
		(struct context){.view = view,
			.pixels = pixels,
			.opacity = 255,
			.clip = {0, 0, view->width, view->height}});
}

struct item *model_find_surface(struct model *model, const struct dmg_surface *surface) {
	for (struct item *item = model->items; item < model->items + MAX_ITEMS; item++) {
		if (item->kind >= SURFACE && item->surface == surface) {
			return item;
		}
	}
	return NULL;
}
