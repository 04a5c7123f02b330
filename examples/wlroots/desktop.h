/* What the files of damage-desktop share. Positions are in layout space. */
#ifndef EXAMPLES_WLROOTS_DESKTOP_H
#define EXAMPLES_WLROOTS_DESKTOP_H

#define WLR_USE_UNSTABLE
#include <damage/wlroots.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <wlr/backend.h>
#include <wlr/types/wlr_output_layout.h>
#include <wlr/types/wlr_xdg_shell.h>

#define PANEL_SPACE 72
#define UNUSED __attribute__((unused))
#define LISTEN(signal, listener, function) \
	((listener)->notify = (function), wl_signal_add(signal, listener))
#define LISTEN_ALWAYS(signal, function) \
	static struct wl_listener function##_listener; \
	LISTEN(signal, &function##_listener, function)
#define UNLISTEN(...) \
	for (struct wl_listener **each = (struct wl_listener *[]){__VA_ARGS__, NULL}; *each; each++) \
	wl_list_remove(&(*each)->link)

struct pose {
	double x, y, scale, opacity;
};

struct window {
	struct wl_list link;
	struct wlr_xdg_toplevel *toplevel;
	struct wlr_box box; // The window geometry, which leaves out the client's shadow.
	/* `frame` holds the window with its shadow, and `tile` its thumbnail in the panel. */
	struct dmg_node *frame, *shadow[9], *backdrop, *tile, *thumbnail;
	struct pose from, pose, to;
	double start_time;
	struct wl_listener map, unmap, commit, destroy, move, maximize, fullscreen;
};

extern struct desktop {
	bool has_effects, verifies, in_overview;
	double scale;
	unsigned long long frame_limit, frames, stale_pixels;
	struct wl_display *display;
	struct wl_event_source *signals[4], *still_timer;
	struct wlr_backend *backend;
	struct wlr_renderer *renderer;
	struct wlr_allocator *allocator;
	struct wlr_output_layout *layout;
	struct wlr_seat *seat;
	struct dmg_scene *scene;
	struct dmg_node *wallpaper_layer, *window_layer, *panel; // From the bottom up.
	struct wl_list windows; // Those that are mapped, oldest first.
	struct window *focus, *dragged;
	struct wlr_box work_area; // What the panel leaves of the main output.
} desktop;

/* Running out of memory ends this program. */
static inline void must(enum dmg_status status) {
	if (status != DMG_OK) {
		errx(1, "%s", dmg_status_text(status));
	}
}

static inline void *need(void *object) {
	must(object != NULL ? DMG_OK : DMG_ERROR_NO_MEMORY);
	return object;
}

void outputs_init(void);
void outputs_schedule_frame(void);
void windows_init(void);
void window_focus(struct window *window);
void input_init(void);
void input_begin_drag(struct window *window, bool resizes);
void input_update_pointer(void);
void place_new_window(struct window *window);
void arrange(bool is_animated);
void animate(void);
void decorations_add(struct window *window, struct dmg_node *xdg_node);
void decorations_resize(struct window *window);
void wallpaper_draw(struct dmg_node *node, int width, int height);
void panel_init(void);
void panel_add(struct window *window);
void panel_update(void);

#endif
