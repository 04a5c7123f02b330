/* Fills the clip with the layer's background, in one draw call. */
#ifndef DMG_BACKEND_EGL_PAINTER_BACKGROUND_H
#define DMG_BACKEND_EGL_PAINTER_BACKGROUND_H

#include "backend/egl/painter/programs.h"
#include "base/array.h"

struct dmg_gl_background {
	GLuint texture, vertex_buffer;
	/* Of the texture, or zero without one. */
	int32_t width, height;
	/* Of the image that the texture was made for. */
	pixman_format_code_t format;
	/* Changed in the image since the last upload. */
	pixman_box32_t dirty;
	DMG_ARRAY(uint16_t) vertices;
};

void dmg_gl_background_reset(struct dmg_gl_background *background, bool is_current);

void dmg_gl_background_trim(struct dmg_gl_background *background);

void dmg_gl_background_damage(struct dmg_gl_background *background, pixman_box32_t box);

enum dmg_status dmg_gl_background_draw(struct dmg_gl_background *background,
	struct dmg_gl_programs *programs, const struct dmg_gl_frame *frame);

#endif
