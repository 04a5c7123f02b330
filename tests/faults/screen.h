/* A tracker with two buffers, for scripts that paint frames while allocations fail. */
#ifndef TESTS_FAULTS_SCREEN_H
#define TESTS_FAULTS_SCREEN_H

#include "fault_injection.h"

enum {
	SCREEN_WIDTH = 80,
	SCREEN_HEIGHT = 48,
	/* No faults are injected in a script's last frames, which must succeed. */
	SCREEN_FRAMES = 14,
	FIRST_FAULT_FREE_FRAME = 12,
};

#define SCREEN_BOX RECT(0, 0, SCREEN_WIDTH, SCREEN_HEIGHT)

struct screen {
	struct dmg_tracker *tracker;
	pixman_image_t *buffers[2];
	size_t commits;
};

static inline struct screen screen_create_aligned(size_t align_x, size_t align_y) {
	struct screen screen = {0};
	const struct dmg_history_options options = {
		.size = sizeof(options), .exact_boxes = 12, .align_x = align_x, .align_y = align_y};
	retry_on_oom(dmg_tracker_create(SCREEN_WIDTH, SCREEN_HEIGHT, &options, &screen.tracker));
	for (int i = 0; i < 2; i++) {
		screen.buffers[i] = fault_create_image(PIXMAN_a8r8g8b8, SCREEN_WIDTH, SCREEN_HEIGHT);
	}
	return screen;
}

static inline struct screen screen_create(void) {
	return screen_create_aligned(1, 1);
}

static inline void screen_destroy(struct screen screen) {
	dmg_tracker_destroy(screen.tracker);
	pixman_image_unref(screen.buffers[0]);
	pixman_image_unref(screen.buffers[1]);
}

/* The reference run repaints everything, so its pixels do not depend on damage tracking. */
static inline struct dmg_canvas screen_begin(struct screen *screen, size_t step) {
	if (fault_is_reference()) {
		dmg_accumulator_add_all(dmg_tracker_damage(screen->tracker));
	}
	struct dmg_canvas canvas = {.image = screen->buffers[screen->commits % 2],
		.previous = screen->buffers[1 - screen->commits % 2]};
	heap_exempt(step >= FIRST_FAULT_FREE_FRAME);
	verify(dmg_tracker_begin_buffer(screen->tracker, canvas.image, &canvas.frame) == DMG_OK);
	return canvas;
}

/* Commits a frame that was painted, or aborts it. */
static inline void screen_end(
	struct screen *screen, struct dmg_canvas canvas, size_t step, bool is_painted) {
	verify(is_painted || step < FIRST_FAULT_FREE_FRAME);
	verify((is_painted ? dmg_frame_commit : dmg_frame_abort)(canvas.frame) == DMG_OK);
	screen->commits += is_painted;
}

#endif
