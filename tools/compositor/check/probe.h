/* One surface's part in one check for forgotten pixels. The steps are in the order of their use. */
#ifndef TOOLS_COMPOSITOR_CHECK_PROBE_H
#define TOOLS_COMPOSITOR_CHECK_PROBE_H

#include "watch.h"

struct probe {
	struct wl_list link;
	/* NULL once the surface is out of the check. */
	struct watch *watch;
	struct wl_listener destroyed;
	pixman_image_t *before, *after;
	/* The commit that gave `before`, and when the check began. */
	struct buffer_commit commit;
	int64_t time_ms;
	/* What it damaged in the REST_MS before, if that changed anything, and after the repaint. */
	pixman_region32_t recent, later;
	/* In surface space: its small updates during the repaint, which were its own doing. */
	pixman_region32_t updates;
	pixman_region32_t suspects;
	/* Whether the findings say what this check covered, and not an earlier one. */
	bool sets_coverage;
};

/* Adds a probe to the list. A repeat leaves the findings on coverage as they are. */
void probe_begin(
	struct wl_list *probes, const struct watcher *watcher, struct watch *watch, bool is_repeat);

/* Takes the surface out of the check. */
void probe_give_up(struct probe *probe, const char *reason);

/* After the first repaint, some time later, and after the second repaint. */
void probe_find_suspects(struct probe *probe);
void probe_clear_animations(struct probe *probe);
void probe_clear_unrepeatable(struct probe *probe);

/* Reports the suspects that are left, if the surface is still in the check, and frees the probe. */
void probe_finish(struct probe *probe, struct watcher *watcher);

#endif
