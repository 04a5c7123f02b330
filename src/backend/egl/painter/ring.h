/* A batch's records, and the textures or buffers that hold them in turn. */
#ifndef DMG_BACKEND_EGL_PAINTER_RING_H
#define DMG_BACKEND_EGL_PAINTER_RING_H

#include "backend/egl/painter/records.h"

enum {
	/* With triple buffering, the GPU may still be drawing the last two frames. */
	DMG_GL_RING_STORES = 3,
	/* Store n has bit n of dmg_gl_records::stale, and the vertices have this one. */
	DMG_GL_VERTICES_BIT = 1 << DMG_GL_RING_STORES,
};

/* A texture of records when instancing, and otherwise a buffer of vertices. */
struct dmg_gl_store {
	GLuint name;
	/* In records. */
	size_t capacity;
};

struct dmg_gl_vertex;

struct dmg_gl_ring {
	struct dmg_gl_records records;
	/* Without instancing, what the stores hold in place of the records. */
	DMG_ARRAY(struct dmg_gl_vertex) vertices;
	struct dmg_gl_store stores[DMG_GL_RING_STORES];
	uint32_t current;
};

void dmg_gl_ring_reset(struct dmg_gl_ring *ring, const struct dmg_gl_context *gl, bool is_current);

/* Resets a ring that has been unused or far too large since the last trim. */
void dmg_gl_ring_trim(struct dmg_gl_ring *ring, const struct dmg_gl_context *gl);

/* The records in a store that is made for `count`: one short row, or whole rows. */
size_t dmg_gl_ring_capacity(const struct dmg_gl_context *gl, size_t count);

/*
 * Binds a store that is up to date with `data`, which has `size` bytes for each record and space
 * for dmg_gl_ring_capacity() of them. Unless `may_patch` is set, any change replaces a whole store.
 */
void dmg_gl_ring_bind(struct dmg_gl_ring *ring, const struct dmg_gl_frame *frame, void *data,
	size_t size, bool may_patch);

#endif
