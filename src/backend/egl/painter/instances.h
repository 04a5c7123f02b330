/*
 * The instanced path, for GLES 3. The vertex shader reads the records from a texture, so the CPU
 * builds no vertices.
 */
#ifndef DMG_BACKEND_EGL_PAINTER_INSTANCES_H
#define DMG_BACKEND_EGL_PAINTER_INSTANCES_H

#include "backend/egl/painter/ring.h"

struct dmg_gl_instances {
	GLuint index_buffer;
};

void dmg_gl_instances_reset(struct dmg_gl_instances *instances, bool is_current);

/* Draws a ring's records. The sprite program and the page textures must be bound. */
enum dmg_status dmg_gl_instances_draw(struct dmg_gl_instances *instances,
	const struct dmg_gl_frame *frame, struct dmg_gl_ring *ring, bool may_patch);

#endif
