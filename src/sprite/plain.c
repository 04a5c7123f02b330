/*
 * Paints a layer when there is no memory for the z-order, the grid or a list of rectangles. The
 * sprites near a group of boxes are merge-sorted as a linked list, through a link that each of them
 * already has, and then drawn one at a time.
 */
#include "sprite/plain.h"

#include "sprite/blit_list.h"
#include "sprite/lookup.h"

enum {
	BOXES_AT_A_TIME = 64,
	MAX_RUNS = 32,
};

static uint32_t merge(struct dmg_layer *layer, uint32_t a, uint32_t b) {
	uint32_t first;
	uint32_t *link = &first;
	while (a != DMG_NO_SLOT && b != DMG_NO_SLOT) {
		uint32_t *lower = dmg_layer_z_key(layer, a) < dmg_layer_z_key(layer, b) ? &a : &b;
		*link = *lower;
		link = &layer->details.items[*lower].above;
		*lower = *link;
	}
	*link = a != DMG_NO_SLOT ? a : b;
	return first;
}

/* Links the sprites that overlap a box from the bottom up, and returns the first. */
static uint32_t link_sprites(struct dmg_layer *layer, pixman_box32_t box) {
	// Run i is empty or has 2^i sprites.
	uint32_t runs[MAX_RUNS];
	memset(runs, 0xff, sizeof(runs));
	for (uint32_t slot = 0; slot < layer->sprites.count; slot++) {
		if (!dmg_box_overlaps(layer->sprites.items[slot].bounds, box)) {
			continue;
		}
		layer->details.items[slot].above = DMG_NO_SLOT;
		uint32_t run = slot;
		size_t i = 0;
		for (; runs[i] != DMG_NO_SLOT; i++) {
			run = merge(layer, runs[i], run);
			runs[i] = DMG_NO_SLOT;
		}
		runs[i] = run;
	}
	uint32_t all = DMG_NO_SLOT;
	for (size_t i = 0; i < MAX_RUNS; i++) {
		all = merge(layer, runs[i], all);
	}
	return all;
}

static void draw_sprites(struct dmg_painter *painter, struct dmg_boxes boxes) {
	struct dmg_layer *layer = painter->layer;
	for (uint32_t slot = link_sprites(layer, dmg_boxes_extents(boxes)); slot != DMG_NO_SLOT;
		 slot = layer->details.items[slot].above) {
		const struct dmg_sprite *sprite = &layer->sprites.items[slot];
		for (size_t i = 0; i < boxes.count; i++) {
			const pixman_box32_t part = dmg_box_intersect(sprite->bounds, boxes.items[i]);
			if (!dmg_box_is_empty(part)) {
				const struct dmg_blit_rect rect = dmg_sprite_blit_rect(sprite, part);
				dmg_painter_draw(painter, &rect, 1);
			}
		}
	}
}

void dmg_painter_paint_plainly(struct dmg_painter *painter, struct dmg_boxes clip) {
	for (size_t next = 0; next < clip.count && painter->status == DMG_OK;) {
		pixman_box32_t boxes[BOXES_AT_A_TIME];
		size_t count = 0;
		for (; next < clip.count && count < BOXES_AT_A_TIME; next++) {
			const pixman_box32_t box = dmg_box_intersect(clip.items[next], painter->bounds);
			if (!dmg_box_is_empty(box)) {
				boxes[count++] = box;
				painter->layer->stats.restored_pixels += dmg_box_area(box);
			}
		}
		dmg_painter_restore(painter, (struct dmg_boxes){boxes, count});
		draw_sprites(painter, (struct dmg_boxes){boxes, count});
	}
}
