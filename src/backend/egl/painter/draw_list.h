/* Culls the layer's sprites, and lists what a paint draws. Makes no GL calls. */
#ifndef DMG_BACKEND_EGL_PAINTER_DRAW_LIST_H
#define DMG_BACKEND_EGL_PAINTER_DRAW_LIST_H

#include "backend/egl/painter/context.h"
#include "base/array.h"

/* A sprite, or the part of one inside a box. The instanced path reads it as one texel. */
struct dmg_gl_item {
	uint32_t slot : 24, page : 8;
	/* The image's position in its atlas page. */
	uint16_t image_x, image_y;
	/* x1, y1, x2, y2, or zeroes for the whole sprite. */
	uint16_t box[4];
};

/* The list for the whole screen is cached between paints. A partial one is rebuilt each time. */
enum dmg_gl_list_kind {
	DMG_GL_WHOLE,
	DMG_GL_PARTIAL,
	DMG_GL_LIST_KINDS,
};

struct dmg_gl_list {
	enum dmg_gl_list_kind kind;
	DMG_ARRAY(struct dmg_gl_item) array;
	bool has_bilinear;
	/* Increases whenever the items change. Never zero once the list is built. */
	uint64_t version;
};

/* The properties of a sprite that the cached list depends on. Zeroed if it is culled. */
struct dmg_gl_sprite {
	uint32_t image;
	bool is_visible, is_bilinear, is_oversize;
};

struct dmg_gl_lists {
	/* By slot. */
	DMG_ARRAY(struct dmg_gl_sprite) sprites;
	size_t visible_count;
	/* What the sprites were culled against. Empty if all must be culled again. */
	pixman_box32_t screen;
	bool is_whole_list_valid;
	struct dmg_gl_list by_kind[DMG_GL_LIST_KINDS];
};

void dmg_gl_lists_finish(struct dmg_gl_lists *lists);

/* Makes the next update look at every sprite. */
void dmg_gl_lists_invalidate(struct dmg_gl_lists *lists);

/* Applies the changes in the frame's reading. Returns false if out of memory. */
bool dmg_gl_lists_update(struct dmg_gl_lists *lists, const struct dmg_gl_frame *frame);

/* Lists the sprites in the frame's clip, in z-order. The atlas positions are left to the caller. */
enum dmg_status dmg_gl_lists_build(struct dmg_gl_lists *lists, struct dmg_layer_reader *reader,
	const struct dmg_gl_frame *frame, struct dmg_gl_list **out);

/* Sets the atlas position of an item's image. */
static inline void dmg_gl_list_place(
	struct dmg_gl_list *list, size_t index, const struct dmg_atlas_slot *slot) {
	struct dmg_gl_item *item = &list->array.items[index];
	if (item->page != slot->page || item->image_x != slot->box.x1 ||
		item->image_y != slot->box.y1) {
		item->page = (uint8_t)slot->page;
		item->image_x = (uint16_t)slot->box.x1;
		item->image_y = (uint16_t)slot->box.y1;
		list->version++;
	}
}

/* A range of items whose images are all in the atlas at once. */
struct dmg_gl_batch {
	struct dmg_gl_list *list;
	size_t first, end;
	/* One more than the highest page number that they use. */
	uint32_t page_count;
};

#endif
