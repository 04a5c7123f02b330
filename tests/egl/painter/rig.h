/* A GL painter for the stage's layer, in a surfaceless context with a few framebuffers. */
#ifndef TESTS_EGL_PAINTER_RIG_H
#define TESTS_EGL_PAINTER_RIG_H

#include <GLES3/gl3.h>
#include <damage/egl.h>

#include "unit/sprite/cast.h"

/* A way to paint. Adding VARIANT_COUNT to one gives the other orientation. */
enum variant {
	INSTANCED,
	VERTICES,
	VERTICES_ON_GLES2,
	UNBATCHED,
	VARIANT_COUNT,
};

enum {
	RIG_BUFFERS = 3
};

struct rig {
	EGLDisplay display;
	EGLContext context;
	enum variant variant;
	bool top_row_first;
	GLuint framebuffers[RIG_BUFFERS];
	struct dmg_egl_painter *painter;
	const struct dmg_egl_stats *stats;
};

extern struct rig rig;

/* Ends the program if there is no EGL: as skipped, or as failed in CI. */
void rig_require_egl(void);

/* Opens the stage and the cast too, with no images. Zeroes give the default atlas. */
void rig_open(int variant, int32_t width, int32_t height, int32_t page_size, uint64_t atlas_budget);
void rig_close(void);
/* Makes a new context current, with new framebuffers, and destroys the last if asked. */
void rig_replace_context(bool destroys_last);

/* Gives the stage random images and a background, and the cast this many figures. */
void rig_populate(int figures);

/* Paints into a framebuffer, which stays bound. */
enum dmg_status rig_try(int buffer, struct dmg_boxes clip);
void rig_paint(int buffer, struct dmg_boxes clip);
void rig_paint_all(int buffer);
/* Returns a new a8r8g8b8 picture of a framebuffer, the right way up. */
pixman_image_t *rig_read(int buffer);

/* Takes over both pictures. */
void rig_require_same(pixman_image_t *picture, pixman_image_t *expected);
/* Compares a framebuffer with the CPU painter's picture of the cast, apart from ties. */
void rig_compare_with_cpu(int buffer);

#endif
