/* The test client's surfaces. Every error ends the program. */
#ifndef TESTS_LIVE_CHECK_CLIENT_WINDOW_H
#define TESTS_LIVE_CHECK_CLIENT_WINDOW_H

#include <stdbool.h>
#include <stdint.h>
#include <wayland-client.h>

enum {
	WIDTH = 200,
	HEIGHT = 120,
	MAX_BOXES = 512,
	BACKGROUND = 0x203040,
};

enum role {
	ROLE_TOPLEVEL,
	ROLE_SUBSURFACE,
	ROLE_POPUP,
	ROLE_LAYER,
};

/* How the buffer maps to the surface, beside the output's scale. */
enum mapping {
	MAPPING_PLAIN,
	/* A buffer transform of 90 degrees. */
	MAPPING_ROTATED,
	/* A viewport that halves the buffer. */
	MAPPING_VIEWPORT,
	/* A viewport that shows only the left half. */
	MAPPING_CROPPED,
};

struct window_options {
	const char *title;
	enum role role;
	enum mapping mapping;
	bool ignores_size, ignores_scale, ignores_close;
	/* Draws a bar whose length is the number of whole repaints. */
	bool shows_repaints;
	/* Repaints for every configure, such as the one that activates it. */
	bool always_repaints;
};

struct rect {
	int32_t x, y, width, height;
};

struct box {
	struct rect rect;
	uint32_t color;
};

struct window {
	struct window_options options;
	struct wl_surface *surface;
	struct wp_viewport *viewport;
	/* The size and scale of `pixels`, and the size last configured. */
	int32_t width, height, scale, next_width, next_height;
	bool is_configured, has_new_configure;
	int32_t repaints;

	/* What should be shown, in surface coordinates. */
	struct box boxes[MAX_BOXES];
	/* What has been painted, in rows with no padding. */
	uint32_t *pixels;
	int32_t buffer_width, buffer_height;
};

void window_connect(void);

/* Returns once the compositor has handled every request so far. */
void window_sync(void);

/* Returns once it is shown. A subsurface or popup gets a toplevel as its parent. */
struct window *window_open(struct window_options options);

/* Handles events for this long, or for ever if negative. Exits once the window is closed. */
void window_wait(int milliseconds);

struct rect window_to_buffer(const struct window *window, struct rect rect);

/* Brings this part of `pixels` up to date. */
void window_paint(struct window *window, struct rect rect);

/* Attaches a copy of `pixels` and commits. It declares no damage. */
void window_commit(struct window *window);

#endif
