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
	bool is_out_of_memory;
};

/* The damage of one RECENT_SLOT_MS. */
struct recent_damage {
	int64_t slot;
	pixman_region32_t region;
};

/* One surface. Images and regions are in buffer space. */
struct watch {
	struct surface *surface;
	/* In `findings->surfaces`, or `unlisted` before its first buffer and past the limit. */
	struct surface_findings *findings, unlisted;
	/* Whole copies of its last two buffers. `current` is NULL while it has none. */
	pixman_image_t *current, *previous;
	/* Changes whenever it is unmapped. */
	uint32_t generation;

	/* Requests that are not yet committed, not yet applied, and those of the last buffer. */
	struct damage_requests pending, queued, applied;
	uint64_t buffer_commit;
	/* What the last two buffers declared, the older first. */
	pixman_region32_t earlier[2];
	/* Damage that came without a buffer and that none has declared since, and its last commit. */
	pixman_region32_t orphaned;
	uint64_t orphan_commit;

	struct recent_damage recent[RECENT_SLOTS];
	/* How many buffers were declared whole, or had a new size. */
	uint64_t whole_repaints;
	/* While not NULL, gathers what changes. */
	struct dmg_accumulator *changes;
	/* Belongs to forgotten.c. */
	struct probe *probe;
};

int64_t watch_now_ms(void);

/* Install `watcher->observer` in the server before any client connects. */
void watcher_init(
	struct watcher *watcher, const struct check_options *options, struct findings *findings);

/* Adds what the surface declared in the last REST_MS to `region`. */
bool watch_recent_damage(const struct watch *watch, pixman_region32_t *region);

#endif
