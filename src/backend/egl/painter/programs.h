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
	GLint view, y_flip, margin, last, page_scales, color, image_size, least_alpha;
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
	/* Of records, for the instanced path. */
	size_t count;
};

struct dmg_gl_background_uniforms {
	/* Of the image on unit 0, or zero for none. */
	int32_t width, height;
	/* Whether its texture's alpha is to be ignored. */
	bool is_opaque;
};

void dmg_gl_programs_reset(struct dmg_gl_programs *programs, bool is_current);

/* Makes a program current and sets its uniforms. Logs and returns false if it does not link. */
bool dmg_gl_use_sprite_program(struct dmg_gl_programs *programs, const struct dmg_gl_frame *frame,
	struct dmg_gl_sprite_uniforms uniforms);

/* The same for the background. */
bool dmg_gl_use_background_program(struct dmg_gl_programs *programs,
	const struct dmg_gl_frame *frame, struct dmg_gl_background_uniforms uniforms);

#endif
