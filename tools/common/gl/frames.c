/* Beginning, committing and reading back GL frames. */
#include "base/budget.h"
#include "crash.h"
#include "state.h"

#include <damage/pixels.h>
#include <stdio.h>
#include <stdlib.h>

/* CPU and GL buffers miss each other's frames, so a switch invalidates all buffer history. */
static void switch_renderer(struct window *window, bool uses_gl) {
	window->uses_gl = uses_gl;
	window->stalled = false;
	dmg_history_forget_buffer(dmg_tracker_history(window->tracker), NULL);
	dmg_accumulator_add_all(dmg_tracker_damage(window->tracker));
}

struct window_gl *window_gl_create(
	struct window *window, struct window_gl_options options, struct window_error *error) {
	struct window_gl *gl = malloc(sizeof(*gl));
	if (!gl) {
		snprintf(error->text, sizeof(error->text), "%s", dmg_status_text(DMG_ERROR_NO_MEMORY));
		return NULL;
	}
	options.repaint_budget =
		dmg_budget_resolve(options.repaint_budget, DMG_GL_REPAINT_BUDGET, UINT32_MAX);
	*gl = (struct window_gl){.window = window, .options = options};
	if (!gl_context_start(gl, error)) {
		gl_context_finish(gl);
		free(gl);
		return NULL;
	}
	switch_renderer(window, true);
	return gl;
}

static void drop_last_image(struct window_gl *gl) {
	if (gl->last_image) {
		pixman_image_unref(gl->last_image);
		gl->last_image = NULL;
	}
}

void window_gl_destroy(struct window_gl *gl) {
	if (!gl) {
		return;
	}
	if (gl->frame && !gl->swapper) {
		dmg_frame_abort(gl->frame);
	}
	gl_context_finish(gl);
	switch_renderer(gl->window, false);
	drop_last_image(gl);
	free(gl);
}

const char *window_gl_name(const struct window_gl *gl) {
	const char *name = gl->context ? (const char *)glGetString(GL_RENDERER) : NULL;
	return name ? name : "";
}

/* Copies boxes of the bound framebuffer into `last_image`. */
static enum dmg_status read_back(struct window_gl *gl, struct dmg_boxes boxes) {
	const int32_t width = gl->size.width, height = gl->size.height;
	if (gl->last_image &&
		(pixman_image_get_width(gl->last_image) != width ||
			pixman_image_get_height(gl->last_image) != height)) {
		drop_last_image(gl);
	}
	if (!gl->last_image) {
		gl->last_image = pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, NULL, 0);
	}
	uint32_t *pixels = malloc((size_t)width * (size_t)height * sizeof(*pixels));
	/* GL gives the bottom row first, and red in the first byte. */
	const pixman_format_code_t format =
		__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? PIXMAN_x8b8g8r8 : PIXMAN_r8g8b8x8;
	pixman_image_t *flipped = pixels
		? pixman_image_create_bits(
			  format, width, height, pixels + (size_t)width * (size_t)(height - 1), -4 * width)
		: NULL;
	enum dmg_status status = DMG_ERROR_NO_MEMORY;
	if (flipped && gl->last_image) {
		glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
		status = dmg_image_blit(gl->last_image, boxes, flipped, NULL, 0, 0);
	}
	if (flipped) {
		pixman_image_unref(flipped);
	}
	free(pixels);
	return status;
}

static enum dmg_status begin_headless(struct window_gl *gl) {
	struct dmg_tracker *tracker = gl->window->tracker;
	if (dmg_accumulator_is_empty(dmg_tracker_damage(tracker))) {
		return DMG_IDLE;
	}
	const GLuint *framebuffer = &gl->framebuffers[gl->next_buffer];
	const enum dmg_status status = dmg_tracker_begin_buffer(tracker, framebuffer, &gl->frame);
	if (status == DMG_OK) {
		glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
		gl->repaint = dmg_frame_repaint_cover(gl->frame, gl->options.repaint_budget).boxes;
	}
	return status;
}

enum dmg_status window_gl_begin(struct window_gl *gl, struct dmg_boxes *repaint) {
	if (!window_can_begin(gl->window)) {
		return DMG_IDLE;
	}
	gl_context_follow_size(gl);
	const enum dmg_status status = gl->swapper
		? dmg_egl_swapper_begin(gl->swapper, &gl->frame, &gl->repaint)
		: begin_headless(gl);
	*repaint = gl->repaint;
	return window_handle_status(gl->window, "begin a frame", status);
}

static enum dmg_status swap(struct window_gl *gl, struct dmg_cover *sent) {
	struct window *window = gl->window;
	/* Read back first: the back buffer is undefined after the swap. */
	const enum dmg_status status = gl->options.reads_back ? read_back(gl, gl->repaint) : DMG_OK;
	if (status != DMG_OK) {
		dmg_egl_swapper_abort(gl->swapper);
		return status;
	}
	window_before_commit(window);
	gl_crash_guard_enter();
	const enum dmg_status swapped = dmg_egl_swapper_commit(gl->swapper, sent);
	gl_crash_guard_leave();
	return window_after_commit(window, swapped);
}

static enum dmg_status commit_headless(struct window_gl *gl, struct dmg_cover *sent) {
	/* With no swap to wait for, frames would only queue up. */
	glFinish();
	gl->next_buffer = (gl->next_buffer + 1) % gl->buffer_count;
	return headless_end_frame(gl->window, gl->frame, sent);
}

enum dmg_status window_gl_commit(struct window_gl *gl, struct dmg_cover *sent) {
	const enum dmg_status status = gl->swapper ? swap(gl, sent) : commit_headless(gl, sent);
	gl->frame = NULL;
	gl->has_committed |= status == DMG_OK;
	return window_handle_status(gl->window, "present a frame", status);
}

pixman_image_t *window_gl_last_image(struct window_gl *gl) {
	if (!gl->has_committed) {
		return window_last_image(gl->window);
	}
	const pixman_box32_t all = {0, 0, gl->size.width, gl->size.height};
	if (!gl->swapper && read_back(gl, (struct dmg_boxes){&all, 1}) != DMG_OK) {
		return NULL;
	}
	return gl->last_image;
}
