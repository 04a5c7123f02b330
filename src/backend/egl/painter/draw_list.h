/* Culls the layer's sprites, and lists what a paint draws. Makes no GL calls. */
#ifndef DMG_BACKEND_EGL_PAINTER_DRAW_LIST_H
#define DMG_BACKEND_EGL_PAINTER_DRAW_LIST_H

#include "backend/egl/painter/context.h"
#include "base/array.h"

/* Packs two numbers of 16 bits, with the first in the low half. */
static inline uint32_t dmg_gl_pair(int32_t first, int32_t second) {
	return (uint32_t)first | (uint32_t)second << 16;
}

/* A sprite, or the part of one inside a box. */
struct dmg_gl_item {
	uint32_t slot;
	/* The pairs x1, y1 and x2, y2, or zeroes for the whole sprite. */
	uint32_t box_start, box_end;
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
};

/* The properties of a sprite that the cached list depends on. Zeroed if it is culled. */
struct dmg_gl_sprite {
	uint32_t image;
	bool is_visible, is_bilinear, is_oversize;
};

struct dmg_gl_lists {
	/* By slot. Those past the end are culled. */
	DMG_ARRAY(struct dmg_gl_sprite) sprites;
	size_t visible_count;
	/* What the sprites were culled against. Empty if all must be culled again. */
	pixman_box32_t screen;
	bool is_whole_list_valid;
	struct dmg_gl_list by_kind[DMG_GL_LIST_KINDS];
};

void dmg_gl_lists_finish(struct dmg_gl_lists *lists);

void dmg_gl_lists_trim(struct dmg_gl_lists *lists);

/* Makes the next update look at every sprite. */
void dmg_gl_lists_invalidate(struct dmg_gl_lists *lists);

/* Applies the changes in the frame's reading. Returns false if out of memory. */
bool dmg_gl_lists_update(struct dmg_gl_lists *lists, const struct dmg_gl_frame *frame);

/* Lists the sprites in the frame's clip, in z-order. */
enum dmg_status dmg_gl_lists_build(struct dmg_gl_lists *lists, struct dmg_layer_reader *reader,
	const struct dmg_gl_frame *frame, struct dmg_gl_list **out);

/* A range of items whose images are all in the atlas at once. */
struct dmg_gl_batch {
	struct dmg_gl_list *list;
	size_t first, end;
	/* One more than the highest page number that they use. */
	uint32_t page_count;
};

#endif
