/* Follows every surface's commits: finds stale pixels and waste, and remembers recent damage. */
#ifndef TOOLS_COMPOSITOR_CHECK_WATCH_H
#define TOOLS_COMPOSITOR_CHECK_WATCH_H

#include "check_options.h"
#include "findings.h"

enum {
	/* A program is at rest once it has changed no pixel for this long: longer than a blink. */
	REST_MS = 1500,
	RECENT_SLOT_MS = 100,
	RECENT_SLOTS = REST_MS / RECENT_SLOT_MS + 1,
};

struct watcher {
	struct observer observer;
	const struct check_options *options;
	struct findings *findings;
	/* When the first window was shown, or 0, and when a pixel last changed. */
	int64_t start_ms, last_change_ms;
	/* While set, resizes and whole repaints are the checker's doing. */
	bool is_forcing_repaint;
	/* When that began, and how long the earlier ones took. */
	int64_t forcing_since_ms, forced_ms;
	/* Once set, nothing more is looked at. */
	bool has_finished;
};

/* The damage of one RECENT_SLOT_MS. */
struct recent_damage {
	int64_t slot;
	pixman_region32_t region;
};

/* A commit that had a buffer. */
struct buffer_commit {
	uint64_t number;
	struct damage_requests requests;
};

/* What a window returns to after a forced resize. The width is 0 outside one. */
struct saved_window {
	int32_t width, height;
	bool maximized, fullscreen;
};

/* One surface. Images and regions are in buffer space. */
struct watch {
	struct surface *surface;
	/* In `findings->surfaces`, or `unlisted` before its first buffer and past the limit. */
	struct surface_findings *findings, unlisted;
	/* Whole copies of its last two buffers. `current` is NULL while it has none. */
	pixman_image_t *current, *previous;
	/* This and `recent` go by a clock that stops during forced repaints. */
	int64_t last_change_ms;

	/* Requests that are not yet committed, and not yet applied. */
	struct damage_requests pending, queued;
	struct buffer_commit last;
	/* What the last two buffers declared, the older first. */
	pixman_region32_t earlier[2];
	/* Damage that came without a buffer, and that none has declared since. */
	pixman_region32_t orphaned;

	struct recent_damage recent[RECENT_SLOTS];
	/* Set by a buffer that is declared whole, or has a new size. */
	bool has_repainted;
	/* The forgotten pixels that have been reported. */
	pixman_region32_t forgotten;
	/* The configure that its window had acknowledged at its last buffer. */
	uint32_t acknowledged_serial;
	/* While not NULL, these gather for a struct probe: its `later`, its `updates`, and what
	 * changes. */
	pixman_region32_t *later_damage, *updates;
	struct dmg_accumulator *changes;
	struct saved_window saved_window;
};

static inline const struct dmg_mapping *watch_mapping(const struct watch *watch) {
	return dmg_surface_current(watch->surface->dmg_surface)->mapping;
}

int64_t watch_now_ms(void);

/* Install `watcher->observer` in the server before any client connects. */
void watcher_init(
	struct watcher *watcher, const struct check_options *options, struct findings *findings);

/* Call these around a forced repaint, which is not held against the program. */
void watcher_begin_repaint(struct watcher *watcher, const struct server *server);
void watcher_end_repaint(struct watcher *watcher);

/* If the surface has changed in the last REST_MS, adds what it declared then to `region`. */
void watch_add_recent_damage(
	const struct watcher *watcher, const struct watch *watch, pixman_region32_t *region);

/* Returns the part of the buffer that a viewport leaves. */
pixman_box32_t watch_shown_box(const struct watch *watch);

/* Returns the time since the first window was shown, or 0. */
int64_t watcher_elapsed_ms(const struct watcher *watcher);

#endif
