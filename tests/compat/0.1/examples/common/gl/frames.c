/* A window's frames under GL, and reading them back. */
#include "crash.h"
#include "state.h"

#include <damage/pixels.h>
#include <stdio.h>
#include <stdlib.h>

/* What a headless frame repaints, where no swapper chooses. */
static const struct dmg_budget repaint_budget = {.max_boxes = 32, .box_cost = 4000};

/* The buffers of one way of drawing miss the frames of the other. */
static void hand_over(struct window *window, bool uses_gl) {
	window->uses_gl = uses_gl;
	window->stalled = false;
	dmg_history_forget_buffer(dmg_tracker_history(window->tracker), NULL);
	dmg_accumulator_add_all(dmg_tracker_damage(window->tracker));
}

struct window_gl *window_gl_create(
	struct window *window, bool keeps_frames, struct window_error *error) {
	struct window_gl *gl = malloc(sizeof(*gl));
	if (!gl) {
		snprintf(error->text, sizeof(error->text), "%s", dmg_status_text(DMG_ERROR_NO_MEMORY));
		return NULL;
	}
	*gl = (struct window_gl){.window = window, .keeps_frames = keeps_frames};
	if (!gl_context_start(gl, error)) {
		gl_context_finish(gl);
		free(gl);
		return NULL;
	}
	hand_over(window, true);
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
	hand_over(gl->window, false);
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
	pixman_image_t *upright = pixels
		? pixman_image_create_bits(
			  format, width, height, pixels + (size_t)width * (size_t)(height - 1), -4 * width)
		: NULL;
	enum dmg_status status = DMG_ERROR_NO_MEMORY;
	if (upright && gl->last_image) {
		glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
		status = dmg_image_blit(gl->last_image, boxes, upright, NULL, 0, 0);
	}
	if (upright) {
		pixman_image_unref(upright);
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
		gl->repaint = dmg_frame_repaint_cover(gl->frame, repaint_budget).boxes;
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
	return window_note_outcome(gl->window, "begin a frame", status);
}

static enum dmg_status swap(struct window_gl *gl, struct dmg_cover *sent) {
	struct window *window = gl->window;
	/* The swap leaves nothing to read. */
	const enum dmg_status status = gl->keeps_frames ? read_back(gl, gl->repaint) : DMG_OK;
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
	return window_note_outcome(gl->window, "present a frame", status);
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
