/* A scene of opaque textured nodes that libdamage and its peers each show on 1080p. */
#ifndef TESTS_BENCH_SCENE_H
#define TESTS_BENCH_SCENE_H

#include "bench.h"

struct scene_node {
	int32_t x, y;
	/* In x8r8g8b8. */
	pixman_image_t *image;
};

struct scene_layout {
	/* From the bottom up. The last `moving` of them move. */
	struct scene_node *nodes;
	size_t count, moving;
};

enum {
	SCENE_TRAVEL = 32
};

/* How far to the right the moving nodes are in a frame: back and forth, a pixel at a time. */
static inline int32_t scene_offset(uint32_t frame) {
	const int32_t phase = (int32_t)(frame % (2 * SCENE_TRAVEL));
	return phase < SCENE_TRAVEL ? phase : 2 * SCENE_TRAVEL - phase;
}

/* The base of each implementation that shows a layout, and its first member. */
struct scene_view {
	const struct scene_layout *layout;
	/* The next frame to show. */
	uint32_t frame;
};

struct scene_peer {
	const char *name;
	/* As in struct contender. */
	const char *note;
	struct scene_view *(*create)(const struct scene_layout *layout);
	void (*destroy)(struct scene_view *view);
	void (*run)(void *view);
	/* Whether the frame last shown has these pixels. */
	bool (*shows)(struct scene_view *view, pixman_image_t *image);
};

/* All zeroes in a build without wlroots. */
extern const struct scene_peer wlroots_peer;

/* Clears the buffer and copies every node into it, with libc or with pixman. */
extern const struct scene_peer full_repaint_peer, pixman_repaint_peer;

enum {
	SCENE_CELL_SIZES = 3
};

/* Clears the dirty cells, and copies into them the nodes that touch one. */
extern const struct scene_peer dirty_cells_peers[SCENE_CELL_SIZES];

#endif
