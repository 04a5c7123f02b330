/* A headless 1080p output of wlroots 0.15 or 0.18, and images lent to it as buffers. */
#ifndef TESTS_BENCH_HEADLESS_H
#define TESTS_BENCH_HEADLESS_H

#include <wlr/types/wlr_buffer.h>
#include <wlr/types/wlr_output.h>

#include "bench.h"

struct headless {
	struct wl_display *display;
	struct wlr_backend *backend;
	struct wlr_renderer *renderer;
	struct wlr_allocator *allocator;
	struct wlr_output *output;
	struct wl_listener commit;
	/* The front buffer, which is locked, and the one before it. */
	struct wlr_buffer *front, *back;
};

/* Takes over the renderer. */
void headless_init(struct headless *headless, struct wlr_renderer *renderer);

void headless_finish(struct headless *headless);

/* A new image of the frame that was last committed. It borrows the pixels until the next. */
pixman_image_t *headless_front_image(const struct headless *headless);

/* Wraps a 32-bit image without a copy, and takes a reference. End it with wlr_buffer_drop(). */
struct wlr_buffer *headless_buffer(pixman_image_t *image);

#endif
