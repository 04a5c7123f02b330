/*
 * Draws a window's frames with OpenGL. While a window_gl exists its context is current, and its
 * begin and commit replace the window's own. A window without one never initializes EGL.
 */
#ifndef TOOLS_COMMON_GL_H
#define TOOLS_COMMON_GL_H

#include "window.h"

struct window_gl;

struct window_gl_options {
	/* Enables window_gl_last_image(), which on a display costs a glReadPixels() every frame. */
	bool reads_back;
	/* Desktop OpenGL 3 instead of OpenGL ES. */
	bool desktop;
	/* For the cover of the repaint. Each field that is zero gets a default. */
	struct dmg_budget repaint_budget;
};

/*
 * Damages the whole window. If GL is unavailable, returns NULL, fills `error` and leaves the window
 * unchanged.
 */
struct window_gl *window_gl_create(
	struct window *window, struct window_gl_options options, struct window_error *error);

/* Returns the window to software rendering, fully damaged. Accepts NULL. */
void window_gl_destroy(struct window_gl *gl);

/* Returns GL_RENDERER, which may hold any bytes. */
const char *window_gl_name(const struct window_gl *gl);

/* As window_begin(). Draw all of `repaint`, and nothing else, into the bound framebuffer. */
enum dmg_status window_gl_begin(struct window_gl *gl, struct dmg_boxes *repaint);

/* As window_commit(), but it can block. */
enum dmg_status window_gl_commit(struct window_gl *gl, struct dmg_cover *sent);

/* As window_last_image(). */
pixman_image_t *window_gl_last_image(struct window_gl *gl);

#endif
