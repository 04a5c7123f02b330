/* Runs damage-desktop with --verify, and drives it through its virtual pointer and keyboard. */
#ifndef TESTS_LIVE_WLROOTS_DESKTOP_FIXTURE_H
#define TESTS_LIVE_WLROOTS_DESKTOP_FIXTURE_H

#include "compositor/client.h"

/* The size of a headless output. */
enum {
	SCREEN_WIDTH = 1280,
	SCREEN_HEIGHT = 720,
};

struct desktop {
	struct live_server *server;
	/* An in-process client, which owns the virtual pointer. */
	struct client *client;
	struct wl_proxy *pointer;
};

/* Flags are split at spaces. It is nested in `host`, or headless if that is NULL. */
struct desktop desktop_start(const struct live_server *host, const char *flags);

/* Ends it with SIGTERM, expects this exit status, and returns its count of stale pixels. */
int64_t desktop_stop(struct desktop *desktop, int status);

/* In the pixels of a headless output. */
void desktop_point(const struct desktop *desktop, struct point at);
void desktop_button(const struct desktop *desktop, bool is_down);
void desktop_click(const struct desktop *desktop, struct point at);

/* The pointer cannot be used after this. */
void desktop_unplug_pointer(const struct desktop *desktop);

/* Presses a key with Alt. */
void desktop_chord(const struct desktop *desktop, const char *key);

/* Returns a screenshot once the animations that have begun are over. */
pixman_image_t *desktop_settle(const struct desktop *desktop);

uint32_t color_at(pixman_image_t *image, int32_t x, int32_t y);

/* The bounding box of the pixels of an RGB colour, which is empty if there are none. */
struct rect bounds_of(pixman_image_t *image, uint32_t color);

/* Waits until a screen shows the colour, or until it does not, and returns its bounding box. */
struct rect await_color(const struct live_server *server, uint32_t color, bool is_shown);

#endif
