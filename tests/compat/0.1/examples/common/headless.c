/* A window with no display: buffers in memory, used in turn, and no pace. */
#include "driver.h"

#include <stdlib.h>

enum {
	DEFAULT_BUFFERS = 2,
	CACHE_LINE = 64,
	MAX_BOXES = 32,
};

/* The cover is sent nowhere, but a frame should cost what it would for a compositor. */
static const struct dmg_budget compositor_budget = {.max_boxes = MAX_BOXES, .box_cost = 8000};

struct headless {
	pixman_image_t *buffers[WINDOW_MAX_BUFFERS];
	uint32_t count, next;
	struct dmg_frame *frame;
	/* The cover outlives its frame, as a presenter's does. */
	pixman_box32_t sent[MAX_BOXES];
};

static void free_pixels(pixman_image_t *image, void *pixels) {
	(void)image;
	free(pixels);
}

/* pixman's own buffers do not start on a cache line, as a server's shared memory does. */
static pixman_image_t *create_buffer(int32_t width, int32_t height) {
	const int32_t stride = width * (int32_t)sizeof(uint32_t);
	void *pixels;
	if (posix_memalign(&pixels, CACHE_LINE, (size_t)stride * (size_t)height) != 0) {
		return NULL;
	}
	pixman_image_t *image =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, pixels, stride);
	if (!image) {
		free(pixels);
		return NULL;
	}
	pixman_image_set_destroy_function(image, free_pixels, pixels);
	return image;
}

static void headless_open(struct window *window, const struct window_options *options) {
	struct headless *headless = window->state = window_allocate(window, sizeof(*headless));
	if (!headless) {
		return;
	}
	window->wanted_size = (struct window_size){options->width, options->height, WINDOW_SCALE_ONE};
	headless->count = options->buffers ? options->buffers : DEFAULT_BUFFERS;
	for (uint32_t i = 0; i < headless->count; i++) {
		headless->buffers[i] = create_buffer(options->width, options->height);
		if (!headless->buffers[i]) {
			window_check(window, "make a buffer", DMG_ERROR_NO_MEMORY);
			return;
		}
	}
}

static void headless_close(struct window *window) {
	struct headless *headless = window->state;
	for (uint32_t i = 0; i < headless->count && headless->buffers[i]; i++) {
		pixman_image_unref(headless->buffers[i]);
	}
	free(headless);
}

static void headless_dispatch(struct window *window, int64_t deadline) {
	window_poll(window, -1, 0, deadline);
}

static int64_t headless_ready_time(const struct window *window) {
	(void)window;
	return WINDOW_AT_ONCE;
}

static bool fit_buffer(struct window *window, pixman_image_t **buffer) {
	const struct window_size size = window->size;
	if (pixman_image_get_width(*buffer) == size.width &&
		pixman_image_get_height(*buffer) == size.height) {
		return true;
	}
	pixman_image_t *image = create_buffer(size.width, size.height);
	if (!image) {
		return false;
	}
	dmg_history_forget_buffer(dmg_tracker_history(window->tracker), *buffer);
	pixman_image_unref(*buffer);
	*buffer = image;
	return true;
}

static enum dmg_status headless_begin(struct window *window, struct dmg_canvas *canvas) {
	struct headless *headless = window->state;
	if (dmg_accumulator_is_empty(dmg_tracker_damage(window->tracker))) {
		return DMG_IDLE;
	}
	if (!fit_buffer(window, &headless->buffers[headless->next])) {
		return DMG_ERROR_NO_MEMORY;
	}
	pixman_image_t *image = headless->buffers[headless->next];
	const enum dmg_status status =
		dmg_tracker_begin_buffer(window->tracker, image, &headless->frame);
	if (status == DMG_OK) {
		*canvas = (struct dmg_canvas){headless->frame, image, window->last_image};
	}
	return status;
}

enum dmg_status headless_end_frame(
	struct window *window, struct dmg_frame *frame, struct dmg_cover *sent) {
	struct headless *headless = window->state;
	if (!frame) {
		return DMG_ERROR_NO_FRAME;
	}
	const struct dmg_cover cover = dmg_frame_damage_cover(frame, compositor_budget);
	if (sent) {
		for (size_t i = 0; i < cover.boxes.count; i++) {
			headless->sent[i] = cover.boxes.items[i];
		}
		*sent = cover;
		sent->boxes.items = headless->sent;
	}
	return dmg_frame_commit(frame);
}

static enum dmg_status headless_commit(struct window *window, struct dmg_cover *sent) {
	struct headless *headless = window->state;
	const enum dmg_status status = headless_end_frame(window, headless->frame, sent);
	if (headless->frame) {
		headless->frame = NULL;
		headless->next = (headless->next + 1) % headless->count;
	}
	return status;
}

static struct window_native headless_native(const struct window *window) {
	const struct headless *headless = window->state;
	return (struct window_native){.buffers = headless->count};
}

const struct window_driver headless_driver = {
	.open = headless_open,
	.close = headless_close,
	.dispatch = headless_dispatch,
	.ready_time = headless_ready_time,
	.begin = headless_begin,
	.commit = headless_commit,
	.native = headless_native,
};
