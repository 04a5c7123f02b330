/* Keeps track of the sprites on the screen, and lists the pieces that a paint draws. */
#include "backend/egl/painter/painter.h"

enum {
	/* In pixels. Floats place a larger sprite too roughly, so it is drawn through its bounds. */
	LARGEST_WITHOUT_BOX = 2048,
	/* With fewer than one sprite in this many on the screen, a search beats going through all. */
	SPARSE = 16,
};

/* The pixels whose centres lie in a quad's bounding box, or within the shader's error of it. */
static inline pixman_box32_t bounds_of(const struct dmg_quad *quad) {
	const int32_t slack = 2;
	const int32_t to_centre = 127;
	const int32_t left = quad->x + dmg_min(quad->across_x, 0) + dmg_min(quad->down_x, 0);
	const int32_t top = quad->y + dmg_min(quad->across_y, 0) + dmg_min(quad->down_y, 0);
	const int32_t right = quad->x + dmg_max(quad->across_x, 0) + dmg_max(quad->down_x, 0);
	const int32_t bottom = quad->y + dmg_max(quad->across_y, 0) + dmg_max(quad->down_y, 0);
	return (pixman_box32_t){(left + to_centre - slack) >> 8, (top + to_centre - slack) >> 8,
		(right + to_centre + slack) >> 8, (bottom + to_centre + slack) >> 8};
}

/* Whether a place, in 1/256 pixel, is on the screen and not in its first or last pixel. */
static inline bool is_well_inside(int32_t place, int32_t side) {
	return (uint32_t)(place - 256) < (uint32_t)dmg_max(side - 2, 0) * 256;
}

/* Out of line, which leaves the registers to the common case. */
__attribute__((noinline)) static uint32_t look_by_bounds(
	const struct dmg_quad *quad, int32_t width, int32_t height, uint32_t look) {
	const pixman_box32_t bounds = bounds_of(quad);
	if (dmg_box_is_empty(dmg_box_intersect(bounds, (pixman_box32_t){0, 0, width, height}))) {
		return 0;
	}
	const int32_t side = dmg_max(bounds.x2 - bounds.x1, bounds.y2 - bounds.y1);
	return side > LARGEST_WITHOUT_BOX ? look | DMG_GL_NEEDS_BOX : look;
}

/* Not zero only for a sprite that a search of the screen finds, or a kept list could miss it. */
static inline uint32_t look_of(const struct dmg_quad *quad, pixman_box32_t screen) {
	const uint32_t look = quad->image << DMG_GL_NEED_BITS |
		(quad->filter == DMG_FILTER_BILINEAR ? DMG_GL_NEEDS_BILINEAR : DMG_GL_NEEDS_NEAREST) |
		(quad->color != UINT32_MAX ? DMG_GL_NEEDS_COLOR : 0);
	if ((quad->across_x | quad->across_y) == 0) {
		return 0;
	}
	// Most sprites are small and have their corner on the screen, and need no bounds.
	const int32_t small = LARGEST_WITHOUT_BOX / 4 * 256;
	const uint32_t sizes = (uint32_t)((quad->across_x + small) | (quad->across_y + small) |
		(quad->down_x + small) | (quad->down_y + small));
	return sizes < 2 * (uint32_t)small && is_well_inside(quad->x, screen.x2) &&
			is_well_inside(quad->y, screen.y2)
		? look
		: look_by_bounds(quad, screen.x2, screen.y2, look);
}

bool dmg_gl_follow_sprites(struct dmg_egl_painter *painter, bool is_new_screen) {
	const struct dmg_layer_reading *reading = painter->reading;
	if (!DMG_RESERVE(&painter->looks, reading->quad_count)) {
		return false;
	}
	uint32_t *const looks = painter->looks.items;
	while (painter->looks.count < reading->quad_count) {
		looks[painter->looks.count++] = 0;
	}
	const size_t count = is_new_screen ? reading->quad_count : reading->changed.count;
	const pixman_box32_t screen = painter->screen;
	const struct dmg_quad *const quads = reading->quads;
	const uint32_t *const changed = reading->changed.items;
	bool is_current = !is_new_screen && !reading->order_changed;
	for (size_t i = 0; i < count; i++) {
		const size_t slot = is_new_screen ? i : changed[i];
		const uint32_t look = look_of(&quads[slot], screen);
		if (look != looks[slot] || (look & DMG_GL_NEEDS_BOX) != 0) {
			painter->shown_count += (size_t)(look != 0) - (size_t)(looks[slot] != 0);
			looks[slot] = look;
			is_current = false;
		}
	}
	painter->whole_list_is_current &= is_current;
	return true;
}

static bool start_list(struct dmg_egl_painter *painter, struct dmg_gl_list *list) {
	list->pieces.count = 0;
	list->images.count = 0;
	list->needs = 0;
	list->is_sent = false;
	painter->listings++;
	return DMG_RESERVE(&list->images, painter->images.count);
}

/* Adds the parts of these sprites inside `box`. */
static bool add_pieces(struct dmg_egl_painter *painter, struct dmg_gl_list *list,
	struct dmg_slots slots, pixman_box32_t box) {
	if (!DMG_RESERVE(&list->pieces, list->pieces.count + slots.count)) {
		return false;
	}
	if (slots.count == 0) {
		return true;
	}
	const bool is_screen = dmg_box_equal(box, painter->screen);
	const uint32_t *const looks = painter->looks.items;
	struct dmg_gl_piece *out = list->pieces.items + list->pieces.count;
	uint32_t last_look = 0;
	for (size_t i = 0; i < slots.count; i++) {
		const uint32_t slot = slots.items[i];
		const uint32_t look = looks[slot];
		if (look == 0) {
			continue;
		}
		struct dmg_gl_piece piece = {.slot = slot & 0xffffff};
		if (!is_screen || (look & DMG_GL_NEEDS_BOX) != 0) {
			const pixman_box32_t bounds = bounds_of(&painter->reading->quads[slot]);
			const pixman_box32_t part = dmg_box_intersect(bounds, box);
			if (dmg_box_is_empty(part)) {
				continue;
			}
			if (!dmg_box_equal(part, bounds) || (look & DMG_GL_NEEDS_BOX) != 0) {
				const uint16_t sides[] = {
					(uint16_t)part.x1, (uint16_t)part.y1, (uint16_t)part.x2, (uint16_t)part.y2};
				memcpy(piece.box, sides, sizeof(sides));
			}
		}
		*out++ = piece;
		if (look == last_look) {
			continue;
		}
		last_look = look;
		list->needs |= look & DMG_GL_ALL_NEEDS;
		struct dmg_gl_image *image = &painter->images.items[look >> DMG_GL_NEED_BITS];
		if (image->listing != painter->listings) {
			image->listing = painter->listings;
			list->images.items[list->images.count++] = look >> DMG_GL_NEED_BITS;
		}
	}
	list->pieces.count = (size_t)(out - list->pieces.items);
	return true;
}

static enum dmg_status add_box(
	struct dmg_egl_painter *painter, struct dmg_gl_list *list, pixman_box32_t box) {
	struct dmg_slots slots;
	const enum dmg_status status =
		dmg_layer_reader_search(painter->reader, (struct dmg_boxes){&box, 1}, &slots);
	return status == DMG_OK && !add_pieces(painter, list, slots, box) ? DMG_ERROR_NO_MEMORY
																	  : status;
}

enum dmg_status dmg_gl_list_whole(struct dmg_egl_painter *painter) {
	struct dmg_gl_list *list = &painter->lists[DMG_GL_WHOLE];
	if (painter->whole_list_is_current) {
		return DMG_OK;
	}
	if (!start_list(painter, list)) {
		return DMG_ERROR_NO_MEMORY;
	}
	enum dmg_status status = DMG_OK;
	if (painter->shown_count * SPARSE < painter->reading->order.count) {
		status = add_box(painter, list, painter->screen);
	} else if (!add_pieces(painter, list, painter->reading->order, painter->screen)) {
		status = DMG_ERROR_NO_MEMORY;
	}
	painter->whole_list_is_current = status == DMG_OK;
	return status;
}

/* Boxes do not overlap, so only the order within each matters. */
enum dmg_status dmg_gl_list_partial(struct dmg_egl_painter *painter) {
	struct dmg_gl_list *list = &painter->lists[DMG_GL_PARTIAL];
	enum dmg_status status = start_list(painter, list) ? DMG_OK : DMG_ERROR_NO_MEMORY;
	list->needs = DMG_GL_NEEDS_BOX;
	for (size_t i = 0; i < painter->clip.count && status == DMG_OK; i++) {
		status = add_box(painter, list, painter->clip.items[i]);
	}
	return status;
}
