/* What GL is told of each item of a batch, and which copies of that are stale. Makes no GL calls.
 */
#ifndef DMG_BACKEND_EGL_PAINTER_RECORDS_H
#define DMG_BACKEND_EGL_PAINTER_RECORDS_H

#include "backend/egl/painter/pages.h"

enum {
	DMG_GL_MAX_SPANS = 12,
};

/* An item with its quad and its place in the atlas. The instanced path reads it as three texels. */
struct dmg_gl_record {
	/* As in struct dmg_quad. */
	int32_t x, y, across_x, across_y, down_x, down_y;
	/* Pairs: the source rectangle, in its page. */
	uint32_t source_origin, source_size;
	uint32_t color;
	/* A pair: the page number, and whether the filter is bilinear. */
	uint32_t sampling;
	/* As in struct dmg_gl_item. */
	uint32_t box_start, box_end;
};

struct dmg_gl_records {
	DMG_ARRAY(struct dmg_gl_record) array;
	/* For each record, a bit for each copy that lacks its last change. Users assign the bits. */
	DMG_ARRAY(uint8_t) stale;
	/* Whether the last update changed or added any. */
	bool has_changed;
};

struct dmg_gl_span {
	size_t first, end;
};

struct dmg_gl_spans {
	/* The last is scratch space. */
	struct dmg_gl_span items[DMG_GL_MAX_SPANS + 1];
	size_t count;
};

/* Frees the records, and leaves none. */
void dmg_gl_records_reset(struct dmg_gl_records *records);

/* Replaces the records with a batch's, in space for `capacity`. Returns false if out of memory. */
bool dmg_gl_records_update(struct dmg_gl_records *records, size_t capacity,
	const struct dmg_gl_batch *batch, const struct dmg_quad *quads,
	const struct dmg_gl_pages *pages);

/* Covers what is stale in a copy. Returns false if that takes more than half of the records. */
bool dmg_gl_records_find_stale(
	const struct dmg_gl_records *records, uint8_t copy_bit, struct dmg_gl_spans *spans);

void dmg_gl_records_mark_fresh(struct dmg_gl_records *records, uint8_t copy_bit);

#endif
