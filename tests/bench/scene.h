/* A scene of opaque textured nodes that libdamage and wlr_scene each show on 1080p. */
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
	SCENE_SWING = 32
};

/* How far to the right the moving nodes are in a frame: they go to and fro, a pixel at a time. */
static inline int32_t scene_offset(uint32_t frame) {
	const int32_t phase = (int32_t)(frame % (2 * SCENE_SWING));
	return phase < SCENE_SWING ? phase : 2 * SCENE_SWING - phase;
}

/* What is common to the two ways of showing a layout. Each has it as its first member. */
struct scene_view {
	const struct scene_layout *layout;
	/* The next one to show. */
	uint32_t frame;
};

struct scene_peer {
	/* With its version. */
	const char *name;
	struct scene_view *(*create)(const struct scene_layout *layout);
	void (*destroy)(struct scene_view *view);
	void (*run)(void *view);
	/* Whether the frame last shown has these pixels. */
	bool (*shows)(struct scene_view *view, pixman_image_t *image);
};

/* All zeroes in a build without wlroots. */
extern const struct scene_peer scene_peer;

#endif
