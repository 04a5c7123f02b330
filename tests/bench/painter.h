/* The desktops of the painter rows, and the peers that paint them. */
#ifndef TESTS_BENCH_PAINTER_H
#define TESTS_BENCH_PAINTER_H

#include "bench.h"

enum {
	MAX_WINDOWS = 4
};

/* A buffer, stretched over a box of the output. */
struct window {
	pixman_image_t *image;
	pixman_box32_t box;
	enum dmg_filter filter;
	/* By DMG_TRANSFORM_90. */
	bool is_rotated;
	uint8_t opacity;
	int32_t blur_radius;
};

struct desktop {
	/* From the bottom up. The first is opaque and fills the output. */
	struct window windows[MAX_WINDOWS];
	size_t window_count;
	pixman_region32_t clip;
	/* Painted alternately. */
	pixman_image_t *targets[2];
	size_t frame;
};

static inline pixman_image_t *desktop_next_target(struct desktop *desktop) {
	return desktop->targets[desktop->frame++ % ARRAY_LENGTH(desktop->targets)];
}

static inline bool window_is_opaque(const struct window *window) {
	return window->opacity == UINT8_MAX &&
		PIXMAN_FORMAT_A(pixman_image_get_format(window->image)) == 0;
}

static inline bool window_is_scaled(const struct window *window) {
	return !window->is_rotated &&
		pixman_image_get_width(window->image) != window->box.x2 - window->box.x1;
}

/* What the peers work out beforehand, and are not timed for. */
struct painter_peers;

struct painter_peers *painter_peers_create(struct desktop *desktop);
void painter_peers_destroy(struct painter_peers *peers);

/* Gives those of pixman and libyuv that can paint the desktop, and returns how many. */
size_t painter_peers_list(struct painter_peers *peers, struct contender out[static 2]);

#endif
