/* The GL state that context.c and frames.c share. */
#ifndef TOOLS_COMMON_GL_STATE_H
#define TOOLS_COMMON_GL_STATE_H

#include "driver.h"
#include "gl.h"

#include <GLES2/gl2.h>
#include <damage/egl.h>

struct window_gl {
	struct window *window;
	struct window_gl_options options;
	EGLDisplay display;
	EGLContext context;
	/* Of the surface or the framebuffers. */
	struct window_size size;

	/* On a display. */
	struct wl_egl_window *wayland_window;
	EGLSurface surface;
	struct dmg_egl_swapper *swapper;

	/* Headless: one framebuffer for each of the window's buffers, used round-robin. */
	GLuint framebuffers[WINDOW_MAX_BUFFERS], textures[WINDOW_MAX_BUFFERS];
	uint32_t buffer_count, next_buffer;

	struct dmg_frame *frame;
	struct dmg_boxes repaint;
	bool has_committed;
	pixman_image_t *last_image;
};

/* context.c: makes the context current, or returns false and fills `error`. */
bool gl_context_start(struct window_gl *gl, struct window_error *error);
/* Frees everything, even if gl_context_start() failed part way. */
void gl_context_finish(struct window_gl *gl);
/* Resizes the surface to match the window. */
void gl_context_follow_size(struct window_gl *gl);

#endif
