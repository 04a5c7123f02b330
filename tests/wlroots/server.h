/* A compositor on a scene, in this process. Its screens show a frame only when a test says so. */
#ifndef TESTS_WLROOTS_SERVER_H
#define TESTS_WLROOTS_SERVER_H

#define WLR_USE_UNSTABLE
#include <wlr/interfaces/wlr_output.h>
#include <wlr/types/wlr_scene.h>
#include <wlr/types/wlr_xdg_shell.h>

#include "fixture.h"

#define RED 0xffff0000
#define GREEN 0xff00ff00
#define BLUE 0xff0000ff
#define assert_pixel(x, y, color) ck_assert_uint_eq(screen->pixels[y][x], (color)&0xffffff)

enum {
	SCREEN_WIDTH = 120,
	SCREEN_HEIGHT = 96,
	MAX_SCREEN_SIDE = 160,
	MAX_HELD_BUFFERS = 3,
};

/* Like the host of a nested compositor, it holds buffers for a while and copies only the damage. */
struct screen {
	struct wlr_output wlr;
	/* NULL for a screen that does not show the scene. */
	struct dmg_wlr_output *output;
	struct wl_listener frame;
	uint32_t pixels[MAX_SCREEN_SIDE][MAX_SCREEN_SIDE];
	/* The newest comes first. */
	struct wlr_buffer *held[MAX_HELD_BUFFERS];
	int held_count;
	bool refuses_commits;
	int frame_events;
	/* Of the last frame event, and the last commit with a buffer. */
	enum dmg_status status;
	pixman_box32_t damage;
};

struct server {
	struct wl_display *display;
	struct wlr_backend *backend;
	struct wlr_renderer *renderer;
	struct wlr_allocator *allocator;
	struct wlr_compositor *compositor;
	struct dmg_scene *scene;
	struct dmg_node *root;
	struct screen *screens[4];
	int screen_count;
};

extern struct server server;

/* With libdamage's renderer, or else with pixman's. */
void start_server(bool uses_our_renderer);

/* Also destroys the screens. The scene and the renderer may already be NULL. */
void stop_server(void);

struct screen *add_screen(bool shows_scene);

/* Commits a state without the scene's help, and finishes it. */
void commit_state(struct screen *screen, struct wlr_output_state *state);

/* Presents what was committed, and sends the frame event that follows. */
void refresh(struct screen *screen);

void assert_same_screens(const struct screen *actual, const struct screen *expected);

#endif
