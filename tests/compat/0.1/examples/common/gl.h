/*
 * Draws a window's frames with OpenGL ES. While this exists its context is current, and its begin
 * and commit take the place of the window's own. Nothing else in the window starts EGL.
 */
#ifndef EXAMPLES_COMMON_GL_H
#define EXAMPLES_COMMON_GL_H

#include "window.h"

struct window_gl;

/*
 * Damages everything. Returns NULL and fills `error` if there is no GL, and the window goes on as
 * before. `keeps_frames` allows window_gl_last_image(), which on a display costs a read each frame.
 */
struct window_gl *window_gl_create(
	struct window *window, bool keeps_frames, struct window_error *error);

/* Gives the window back to window_begin(), with everything damaged. Takes NULL. */
void window_gl_destroy(struct window_gl *gl);

/* Returns the driver's name for itself, which may hold any bytes. */
const char *window_gl_name(const struct window_gl *gl);

/* As window_begin(). Draw all of `repaint`, and nothing else, into the bound framebuffer. */
enum dmg_status window_gl_begin(struct window_gl *gl, struct dmg_boxes *repaint);

/* As window_commit(), but it can block. */
enum dmg_status window_gl_commit(struct window_gl *gl, struct dmg_cover *sent);

/* As window_last_image(). */
pixman_image_t *window_gl_last_image(struct window_gl *gl);

#endif
