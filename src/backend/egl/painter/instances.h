/*
 * The instanced path, for GLES 3. The layer's quads are copied unchanged into one texture, and the
 * draw list into another. The vertex shader reads both, so the CPU builds no vertices.
 */
#ifndef DMG_BACKEND_EGL_PAINTER_INSTANCES_H
#define DMG_BACKEND_EGL_PAINTER_INSTANCES_H

#include "backend/egl/painter/draw_list.h"

/* A texture used as an array. */
struct dmg_gl_array_texture {
	GLuint name;
	size_t capacity;
};

struct dmg_gl_instances {
	GLuint index_buffer;
	struct dmg_gl_array_texture quads, items[DMG_GL_LIST_KINDS];
	/* The version of each list that its texture holds in full, or zero. */
	uint64_t versions[DMG_GL_LIST_KINDS];
};

void dmg_gl_instances_reset(struct dmg_gl_instances *instances, bool is_current);

/* Uploads the quads that changed, and binds their texture. */
enum dmg_status dmg_gl_instances_update(
	struct dmg_gl_instances *instances, const struct dmg_gl_frame *frame);

/* The sprite program and the page textures must be bound. */
enum dmg_status dmg_gl_instances_draw(struct dmg_gl_instances *instances,
	const struct dmg_gl_frame *frame, const struct dmg_gl_batch *batch);

#endif
