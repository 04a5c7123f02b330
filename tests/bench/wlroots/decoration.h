/* The nodes of a window with a title bar and borders, as sway 1.10 makes them. */
#ifndef TESTS_BENCH_WLROOTS_DECORATION_H
#define TESTS_BENCH_WLROOTS_DECORATION_H

#include "scene_calls.h"

enum {
	DECORATION_BORDER = 2,
	DECORATION_TITLE_HEIGHT = 26,
};

/* Returns the window's tree, which has 28 nodes in wlr_scene. */
void *add_decorated_window(
	const struct scene_calls *calls, void *parent, struct wlr_surface *surface);

#endif
