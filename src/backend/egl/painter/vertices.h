/* The vertex batch and unbatched paths. Six vertices an item avoid GLES 2's 16-bit indices. */
#ifndef DMG_BACKEND_EGL_PAINTER_VERTICES_H
#define DMG_BACKEND_EGL_PAINTER_VERTICES_H

#include "backend/egl/painter/draw_list.h"

struct dmg_gl_vertex;

struct dmg_gl_vertex_buffer {
	GLuint name;
	/* In items. */
	size_t capacity;
	/* The first vertex of each item in the buffer, to skip uploading those that are unchanged. */
	DMG_ARRAY(struct dmg_gl_vertex) shadow;
};

struct dmg_gl_vertices {
	struct dmg_gl_vertex_buffer buffers[DMG_GL_LIST_KINDS];
	DMG_ARRAY(struct dmg_gl_vertex) staging;
};

void dmg_gl_vertices_reset(struct dmg_gl_vertices *vertices, bool is_current);

/* The sprite program and the page textures must be bound. */
enum dmg_status dmg_gl_vertices_draw(struct dmg_gl_vertices *vertices,
	const struct dmg_gl_frame *frame, const struct dmg_gl_batch *batch);

#endif
