/* The vertex batch and unbatched paths. Six vertices an item avoid GLES 2's 16-bit indices. */
#ifndef DMG_BACKEND_EGL_PAINTER_VERTICES_H
#define DMG_BACKEND_EGL_PAINTER_VERTICES_H

#include "backend/egl/painter/ring.h"

/* Draws a ring's records. The sprite program and the page textures must be bound. */
enum dmg_status dmg_gl_vertices_draw(
	const struct dmg_gl_frame *frame, struct dmg_gl_ring *ring, bool may_patch);

#endif
