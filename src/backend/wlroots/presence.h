/* Which outputs show each surface, and all that its client is told because of that. */
#ifndef DMG_WLROOTS_PRESENCE_H
#define DMG_WLROOTS_PRESENCE_H

#include <damage/output.h>
#include <wlr/types/wlr_compositor.h>

/* The surfaces that one output shows. */
struct dmg_wlr_shown {
	struct wlr_output *wlr;
	struct dmg_output *base;
	/* An entry for each node. Those whose surface is on another output too are in the second. */
	struct wl_list entries, shared_entries;
	/* Those whose primary output this is, and that may wait for a callback, or for feedback. */
	struct wl_list callbacks, feedbacks;
};

void dmg_wlr_shown_init(
	struct dmg_wlr_shown *shown, struct wlr_output *wlr, struct dmg_output *base);

/* Makes every surface leave. */
void dmg_wlr_shown_finish(struct dmg_wlr_shown *shown);

/* Notes that the output has begun or ceased to show a node of a surface. */
void dmg_wlr_shown_set(
	struct dmg_wlr_shown *shown, struct wlr_surface *surface, struct dmg_node *node, bool is_shown);

/*
 * Chooses the primary output of the surfaces that share this one with another. Unless the output
 * may have moved, only those that have are measured.
 */
void dmg_wlr_shown_choose_primaries(struct dmg_wlr_shown *shown, bool may_have_moved);

void dmg_wlr_shown_send_scale(struct dmg_wlr_shown *shown);

/* Ties presentation feedback to the output's next commit. */
void dmg_wlr_shown_queue_feedback(struct dmg_wlr_shown *shown, bool is_scanout);

void dmg_wlr_shown_send_frame_done(struct dmg_wlr_shown *shown, const struct timespec *when);

/* For a node that is being destroyed, which the outputs will not list as leaving. */
void dmg_wlr_presence_forget_node(struct wlr_surface *surface, const struct dmg_node *node);

#endif
