/* The state that the parts of the window's GL share. */
#ifndef EXAMPLES_COMMON_GL_STATE_H
#define EXAMPLES_COMMON_GL_STATE_H

#include "driver.h"
#include "gl.h"

#include <GLES2/gl2.h>
#include <damage/egl.h>

struct window_gl {
	struct window *window;
	EGLDisplay display;
	EGLContext context;
	/* Of the surface or the framebuffers. */
	struct window_size size;

	/* On a display. */
	struct wl_egl_window *wayland_window;
	EGLSurface surface;
	struct dmg_egl_swapper *swapper;

	/* Headless: a framebuffer for each of the window's buffers, used in turn. */
	GLuint framebuffers[WINDOW_MAX_BUFFERS], textures[WINDOW_MAX_BUFFERS];
	uint32_t buffer_count, next_buffer;

	struct dmg_frame *frame;
	struct dmg_boxes repaint;
	bool keeps_frames, has_committed;
	pixman_image_t *last_image;
};

/* context.c: makes the context current, or returns false and fills `error`. */
bool gl_context_start(struct window_gl *gl, struct window_error *error);
/* Frees what the start made, however far it came. */
void gl_context_finish(struct window_gl *gl);
/* Gives the surface the window's size. */
void gl_context_follow_size(struct window_gl *gl);

#endif
