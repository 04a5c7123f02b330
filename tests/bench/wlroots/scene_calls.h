/* The calls that a compositor makes on a scene, so that one builds the same tree in either. */
#ifndef TESTS_BENCH_WLROOTS_SCENE_CALLS_H
#define TESTS_BENCH_WLROOTS_SCENE_CALLS_H

#include <wlr/types/wlr_compositor.h>

#include "../headless.h"

/* Scenes and nodes are each implementation's own. A call that fails exits. */
struct scene_calls {
	void *(*create)(struct wlr_output *output);
	void (*destroy)(void *scene);
	void *(*root)(void *scene);
	void *(*add_tree)(void *parent);
	/* The colour is opaque, as 0xRRGGBB. */
	void *(*add_rect)(void *parent, int32_t width, int32_t height, uint32_t color);
	/* The buffer may be NULL. */
	void *(*add_buffer)(void *parent, struct wlr_buffer *buffer, int32_t width, int32_t height);
	/* With its subsurfaces. */
	void *(*add_surface)(void *parent, struct wlr_surface *surface);
	void (*move)(void *node, int32_t x, int32_t y);
	void (*hide)(void *node);
	/* Commits a frame, and sends enter, leave and frame callbacks. */
	void (*show_frame)(void *scene);
};

extern const struct scene_calls our_scene_calls, wlr_scene_calls;

#endif
