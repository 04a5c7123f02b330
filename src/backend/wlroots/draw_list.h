/* Records the draws of a render pass, and paints them together. */
#ifndef DMG_WLROOTS_DRAW_LIST_H
#define DMG_WLROOTS_DRAW_LIST_H

#include "base/box.h"
#include "draw.h"

struct dmg_wlr_entry {
	struct dmg_wlr_draw draw;
	/* Its clip in the list's boxes: inside the draw's box and the target, from the top down. */
	size_t first_box, box_count;
};

/* All zero is an empty list. */
struct dmg_wlr_draw_list {
	DMG_ARRAY(struct dmg_wlr_entry) entries;
	struct dmg_box_array boxes;
	/* The clip of the call that is being made. */
	struct dmg_box_array clip;
	uint32_t frames;
};

/* The clip is in a region's order. Out of memory, it adds nothing and returns false. */
bool dmg_wlr_draw_list_add(struct dmg_wlr_draw_list *list, const struct dmg_wlr_draw *draw,
	struct dmg_boxes clip, pixman_box32_t target_bounds);

/* Gives the pixels of painting each draw in turn, and empties the list even after an error. */
enum dmg_status dmg_wlr_draw_list_paint(
	struct dmg_wlr_draw_list *list, pixman_image_t *target, struct dmg_wlr_tile *tile);

void dmg_wlr_draw_list_finish(struct dmg_wlr_draw_list *list);

#endif
