/* A GL painter for the fixture's layer, in a surfaceless context with a few framebuffers. */
#ifndef TESTS_EGL_PAINTER_GL_FIXTURE_H
#define TESTS_EGL_PAINTER_GL_FIXTURE_H

#include <GLES3/gl3.h>
#include <damage/egl.h>

#include "unit/sprite/pose_model.h"

/* A way to paint. Adding VARIANT_COUNT to one gives the other orientation. */
enum variant {
	INSTANCED,
	VERTICES,
	VERTICES_ON_GLES2,
	UNBATCHED,
	VARIANT_COUNT,
};

enum {
	FRAMEBUFFER_COUNT = 3
};

struct gl_fixture {
	EGLDisplay display;
	EGLContext context;
	enum variant variant;
	bool top_row_first;
	GLuint framebuffers[FRAMEBUFFER_COUNT];
	struct dmg_egl_painter *painter;
	const struct dmg_egl_stats *stats;
};

extern struct gl_fixture gl;

/* Ends the program if there is no EGL: as skipped, or as failed in CI. */
void gl_require_egl(void);

/* Opens the layer fixture and the pose model too, with no images. Zeroes give the default atlas. */
void gl_fixture_open(
	int variant, int32_t width, int32_t height, int32_t page_size, uint64_t atlas_budget);
void gl_fixture_close(void);
/* Makes a new context current, with new framebuffers, and destroys the last if asked. */
void gl_replace_context(bool destroys_last);

/* Adds random images, a background and this many random sprites. */
void gl_populate(int sprites);

/* Paints into a framebuffer, which stays bound. */
enum dmg_status gl_try_paint(int buffer, struct dmg_boxes clip);
void gl_paint(int buffer, struct dmg_boxes clip);
void gl_paint_all(int buffer);
/* Returns a new a8r8g8b8 picture of a framebuffer, top row first. */
pixman_image_t *gl_read(int buffer);

/* Takes over both pictures. */
void gl_require_same(pixman_image_t *picture, pixman_image_t *expected);
/* Compares a framebuffer with the CPU painter's picture of the model, apart from ties. */
void gl_compare_with_cpu(int buffer);

#endif
