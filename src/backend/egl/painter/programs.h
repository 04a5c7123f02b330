/* The shader programs, each compiled on first use. */
#ifndef DMG_BACKEND_EGL_PAINTER_PROGRAMS_H
#define DMG_BACKEND_EGL_PAINTER_PROGRAMS_H

#include "backend/egl/painter/context.h"

enum {
	/* Drivers are slow on instances of only four vertices, so each holds many sprites. */
	DMG_GL_ITEMS_PER_INSTANCE = 128,
};

struct dmg_gl_program {
	GLuint name;
	/* Uniform locations. */
	GLint view, y_flip, range, page_scales, color, image_size;
};

struct dmg_gl_programs {
	/* For 1, 2, 4 and 8 pages. */
	struct dmg_gl_program sprite[4];
	/* Without and with an image. */
	struct dmg_gl_program background[2];
};

struct dmg_gl_sprite_uniforms {
	/* One more than the highest page number that is sampled. */
	uint32_t page_count;
	/* For each of DMG_GL_MAX_PAGES textures, 1 / width and 1 / height. */
	const float *page_scales;
	/* The range of draw items, for the instanced path. */
	size_t first, end;
};

void dmg_gl_programs_reset(struct dmg_gl_programs *programs, bool is_current);

/* Makes a program current and sets its uniforms. Returns false if it does not link. */
bool dmg_gl_use_sprite_program(struct dmg_gl_programs *programs, const struct dmg_gl_frame *frame,
	struct dmg_gl_sprite_uniforms uniforms);

/* The same for the background. The size is that of the image on unit 0, or zero for none. */
bool dmg_gl_use_background_program(struct dmg_gl_programs *programs,
	const struct dmg_gl_frame *frame, int32_t width, int32_t height);

/* Log2 of the elements in a row of an array texture. An element takes up to three texels. */
static inline uint32_t dmg_gl_row_bits(const struct dmg_gl_context *gl) {
	return gl->max_texture_size >= 4096 ? 10 : 9;
}

#endif
