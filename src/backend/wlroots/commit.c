/* Makes an output's frame, by direct scan-out or by painting, and commits it. */
#include <wlr/util/log.h>

#include "base/box.h"
#include "output.h"
#include "source.h"

enum {
	/* A nested back end sends each box to its host, whose work grows with their square. */
	MAX_EXACT_DAMAGE_BOXES = 512,
	MODESET_FIELDS =
		WLR_OUTPUT_STATE_ENABLED | WLR_OUTPUT_STATE_MODE | WLR_OUTPUT_STATE_RENDER_FORMAT,
};

/* The result borrows from its arguments, and is not to be finished. */
static struct wlr_output_state with_buffer(
	const struct wlr_output_state *state, struct wlr_buffer *buffer) {
	struct wlr_output_state result = *state;
	result.committed &= ~(uint32_t)WLR_OUTPUT_STATE_DAMAGE;
	result.committed |= WLR_OUTPUT_STATE_BUFFER;
	result.buffer = buffer;
	return result;
}

/* A frame that is being made. */
struct pending {
	struct dmg_frame *frame;
	struct wlr_output_state state;
	/* The state's damage, where that is not the frame's own region. */
	pixman_region32_t cover;
};

static void set_damage(struct pending *pending) {
	pending->state.committed |= WLR_OUTPUT_STATE_DAMAGE;
	pixman_region32_init(&pending->cover);
	if (dmg_frame_damage(pending->frame).count <= MAX_EXACT_DAMAGE_BOXES) {
		pending->state.damage = *dmg_frame_damage_region(pending->frame);
	} else {
		// Out of memory, it is the bounding box.
		dmg_region_set_boxes(
			&pending->cover, dmg_frame_damage_cover(pending->frame, DMG_COMPOSITOR_BUDGET).boxes);
		pending->state.damage = pending->cover;
	}
}

/* Commits the frame if all has gone well so far, and otherwise keeps its damage. */
static enum dmg_status end_frame(struct dmg_wlr_output *output, struct pending *pending,
	enum dmg_status status, bool is_scanout) {
	if (status == DMG_OK) {
		dmg_wlr_shown_queue_feedback(&output->shown, is_scanout);
		status = wlr_output_commit_state(output->wlr, &pending->state) ? DMG_OK : DMG_ERROR_SERVER;
	}
	pixman_region32_fini(&pending->cover);
	if (status == DMG_OK) {
		dmg_frame_commit(pending->frame);
		output->counters.frames++;
	} else {
		dmg_frame_abort(pending->frame);
	}
	return status;
}

/* The buffer that is the whole picture, pixel for pixel, or NULL. */
static struct wlr_buffer *find_scanout_buffer(struct dmg_wlr_output *output) {
	const struct dmg_draw *draw = dmg_output_scanout(output->base);
	const struct dmg_wlr_source *source = draw != NULL ? dmg_wlr_source_from_draw(draw) : NULL;
	struct wlr_buffer *buffer = source != NULL ? dmg_wlr_source_buffer(source) : NULL;
	const pixman_box32_t bounds = dmg_tracker_bounds(output->tracker);
	return buffer != NULL && buffer->width == bounds.x2 && buffer->height == bounds.y2 &&
			dmg_box_equal(draw->box, bounds) && draw->mapping->transform == DMG_TRANSFORM_NORMAL &&
			draw->mapping->crop.width == bounds.x2 * DMG_SUBPIXELS &&
			draw->mapping->crop.height == bounds.y2 * DMG_SUBPIXELS
		? buffer
		: NULL;
}

static bool scan_out(struct dmg_wlr_output *output, const struct wlr_output_state *state) {
	// Not every driver can set a mode with a client's buffer.
	if (output->verifies || (state->committed & MODESET_FIELDS) != 0 ||
		!wlr_output_is_direct_scanout_allowed(output->wlr)) {
		return false;
	}
	struct pending pending = {.state = with_buffer(state, find_scanout_buffer(output))};
	if (pending.state.buffer == NULL || !wlr_output_test_state(output->wlr, &pending.state) ||
		dmg_tracker_begin_unbuffered(output->tracker, &pending.frame) != DMG_OK) {
		return false;
	}
	set_damage(&pending);
	return end_frame(output, &pending, DMG_OK, true) == DMG_OK;
}

/* Returns it locked, or NULL. */
static struct wlr_buffer *acquire_buffer(
	struct dmg_wlr_output *output, const struct wlr_output_state *state) {
	if (output->swapchain != NULL && output->swapchain->allocator != output->wlr->allocator) {
		dmg_wlr_output_drop_swapchain(output);
	}
	// A new swapchain is made before the old is freed, so its address differs.
	const uintptr_t old = (uintptr_t)output->swapchain;
	if (!wlr_output_configure_primary_swapchain(output->wlr, state, &output->swapchain)) {
		return NULL;
	}
	if ((uintptr_t)output->swapchain != old) {
		dmg_history_forget_buffer(dmg_tracker_history(output->tracker), NULL);
		dmg_accumulator_add_all(dmg_tracker_damage(output->tracker));
		dmg_wlr_verifier_reset(&output->verifier);
	}
	return wlr_swapchain_acquire(output->swapchain, NULL);
}

static void warn_of_effects(struct dmg_wlr_output *output) {
	if (!output->has_warned) {
		output->has_warned = true;
		wlr_log(WLR_ERROR,
			"libdamage: output %s is drawn without effects. Rounded corners, group opacity, blur "
			"and caller-drawn nodes need the renderer of dmg_wlr_renderer_create().",
			output->wlr->name);
	}
}

static enum dmg_status composite(struct dmg_wlr_output *output, struct pending *pending) {
	struct wlr_buffer *buffer = pending->state.buffer;
	enum dmg_status status = dmg_tracker_begin_buffer(output->tracker, buffer, &pending->frame);
	if (status != DMG_OK) {
		return status;
	}
	status = dmg_wlr_painter_paint(&output->painter, buffer, pending->frame);
	set_damage(pending);
	const bool is_incomplete = output->painter.is_incomplete, verifies = output->verifies;
	uint64_t stale_pixels = 0;
	if (status == DMG_OK && verifies) {
		status = dmg_wlr_verifier_check(&output->verifier, &output->painter, output->swapchain,
			buffer, dmg_boxes_from_region(&pending->state.damage), &stale_pixels);
	}
	status = end_frame(output, pending, status, false);
	if (status == DMG_OK && verifies) {
		dmg_wlr_verifier_commit(&output->verifier);
		output->counters.verified_frames++;
		output->counters.stale_pixels += stale_pixels;
	}
	if (status == DMG_OK && is_incomplete) {
		warn_of_effects(output);
	}
	return status;
}

static enum dmg_status commit_frame(
	struct dmg_wlr_output *output, const struct wlr_output_state *state) {
	struct wlr_output *wlr = output->wlr;
	if (wlr->renderer == NULL || wlr->allocator == NULL) {
		return DMG_ERROR_INVALID;
	}
	dmg_wlr_output_use_renderer(output, wlr->renderer);
	if (!dmg_wlr_output_update(output) && !wlr->needs_frame && state->committed == 0) {
		return DMG_IDLE;
	}
	if (scan_out(output, state)) {
		return DMG_OK;
	}
	struct pending pending = {.state = with_buffer(state, acquire_buffer(output, state))};
	if (pending.state.buffer == NULL) {
		return DMG_ERROR_SERVER;
	}
	const enum dmg_status status = composite(output, &pending);
	wlr_buffer_unlock(pending.state.buffer);
	return status;
}

/* For an output that is to be disabled, or has no mode. */
static enum dmg_status commit_without_frame(
	struct dmg_wlr_output *output, const struct wlr_output_state *state) {
	if (state->committed == 0) {
		return DMG_IDLE;
	}
	return wlr_output_commit_state(output->wlr, state) ? DMG_OK : DMG_ERROR_SERVER;
}

enum dmg_status dmg_wlr_output_commit(
	struct dmg_wlr_output *output, const struct wlr_output_state *state) {
	static const struct wlr_output_state no_change = {0};
	state = state != NULL ? state : &no_change;
	if (output == NULL || (state->committed & WLR_OUTPUT_STATE_BUFFER) != 0) {
		return DMG_ERROR_INVALID;
	}
	if (output->is_committing) {
		return DMG_ERROR_FRAME_OPEN;
	}
	const uint32_t seq = output->wlr->commit_seq;
	output->is_committing = true;
	enum dmg_status status = dmg_wlr_output_follow(output, state);
	if (status == DMG_OK) {
		status = dmg_box_is_empty(dmg_tracker_bounds(output->tracker))
			? commit_without_frame(output, state)
			: commit_frame(output, state);
	}
	output->is_committing = false;
	// The state may have been refused, or a listener may have committed another.
	const bool is_plain =
		state->committed == 0 && output->wlr->commit_seq == seq + (status == DMG_OK);
	// A refusal is followed by one more frame at most, or an output that always refuses would spin.
	if (!is_plain && dmg_wlr_output_refresh(output) && !(status < 0 && output->has_failed)) {
		wlr_output_schedule_frame(output->wlr);
	}
	output->has_failed = status < 0;
	return status;
}
