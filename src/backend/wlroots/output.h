/* The state of a struct dmg_wlr_output. output.c keeps it in step, and commit.c makes frames. */
#ifndef DMG_WLROOTS_OUTPUT_H
#define DMG_WLROOTS_OUTPUT_H

#include <damage/wlroots.h>

#include "presence.h"
#include "verifier.h"

struct dmg_wlr_output {
	struct wlr_output *wlr;
	struct dmg_output *base;
	/* Its size is zero while the output is disabled. */
	struct dmg_tracker *tracker;
	/* Not the wlr_output's, in which wlroots may clear a buffer without notice to test a mode. */
	struct wlr_swapchain *swapchain;
	/* The renderer that painted its buffers, or NULL once that is destroyed. */
	struct wlr_renderer *renderer;
	struct dmg_wlr_shown shown;
	struct dmg_wlr_painter painter;
	struct dmg_wlr_verifier verifier;
	struct dmg_wlr_counters counters;
	/* Of effects that the renderer left out. */
	bool has_warned;
	struct wlr_addon addon;
	struct wl_listener commit, damage, needs_frame, renderer_destroy;
	/* Set while an update is waiting for the event loop to be idle. */
	struct wl_event_source *idle;
	bool verifies, is_committing;
	/* Whether the last commit failed. */
	bool has_failed;
};

/* Takes the size, scale and transform that the wlr_output would have after a state, or has. */
enum dmg_status dmg_wlr_output_follow(
	struct dmg_wlr_output *output, const struct wlr_output_state *state);

/* Updates the scene and tells the surfaces. Returns whether the output has damage. */
bool dmg_wlr_output_update(struct dmg_wlr_output *output);

/* After a commit that was not a plain frame: follows the wlr_output as it now is, and updates. */
bool dmg_wlr_output_refresh(struct dmg_wlr_output *output);

/* Frees the buffers, and with them what is known of their pixels. */
void dmg_wlr_output_drop_swapchain(struct dmg_wlr_output *output);

/* Makes `renderer` the one that paints. If it is another than before, all is painted afresh. */
void dmg_wlr_output_use_renderer(struct dmg_wlr_output *output, struct wlr_renderer *renderer);

#endif
