/* How a texture holds the pixels of a pixman format. Makes no GL calls. */
#ifndef DMG_BACKEND_EGL_UPLOAD_LAYOUT_H
#define DMG_BACKEND_EGL_UPLOAD_LAYOUT_H

#include <pixman.h>

#include "backend/egl/upload/unpack.h"

/* The format whose bytes in memory are red, green, blue and alpha. */
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define DMG_GL_RGBA_FORMAT PIXMAN_a8b8g8r8
#else
#define DMG_GL_RGBA_FORMAT PIXMAN_r8g8b8a8
#endif

struct dmg_gl_layout {
	/* GL_RGBA or GL_BGRA_EXT. */
	GLenum format;
	/* Whether pixels go to GL as they are. If not, they become DMG_GL_RGBA_FORMAT. */
	bool is_verbatim;
	/* On GLES 3, where red, green, blue and alpha are read from. */
	GLint swizzle[4];
};

/* Whether a format has 8-bit channels in 32 bits. */
bool dmg_gl_is_8888(pixman_format_code_t format);

/* For an ordinary GL_RGBA texture. */
struct dmg_gl_layout dmg_gl_rgba_layout(pixman_format_code_t format);

/* One that needs no conversion, if the context has it. */
struct dmg_gl_layout dmg_gl_best_layout(
	pixman_format_code_t format, const struct dmg_gl_unpack_features *features);

#endif
