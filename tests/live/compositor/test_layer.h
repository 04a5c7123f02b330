/* The in-process client's layer surfaces. */
#ifndef TESTS_LIVE_COMPOSITOR_TEST_LAYER_H
#define TESTS_LIVE_COMPOSITOR_TEST_LAYER_H

#include "client.h"
#include "wlr-layer-shell-unstable-v1-client-protocol.h"

enum {
	TOP = ZWLR_LAYER_SURFACE_V1_ANCHOR_TOP,
	BOTTOM = ZWLR_LAYER_SURFACE_V1_ANCHOR_BOTTOM,
	LEFT = ZWLR_LAYER_SURFACE_V1_ANCHOR_LEFT,
	RIGHT = ZWLR_LAYER_SURFACE_V1_ANCHOR_RIGHT,
};

struct layer_rules {
	enum zwlr_layer_shell_v1_layer layer;
	uint32_t anchor, width, height;
	int32_t zone, top, right, bottom, left;
	enum zwlr_layer_surface_v1_keyboard_interactivity keyboard;
};

/* Gives a window the role and sends the rules, with no commit. Its namespace is "bar". */
void test_layer_make(struct test_window *window, struct layer_rules rules);

/* Makes the initial commit, and then commits an image of the configured size. */
void test_layer_map(struct test_window *window);

/* Returns a layer surface that is mapped. */
struct test_window *test_layer_open(struct client *client, struct layer_rules rules);

/* Commits no buffer, and waits until that is handled. */
void test_layer_unmap(struct test_window *window);

#endif
