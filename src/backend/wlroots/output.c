/*
 * Keeps a scene's output in step with a wlr_output, and schedules its frames. A change to the scene
 * asks for an update, and only an update that finds damage asks for a frame.
 */
#include "output.h"

#include <math.h>
#include <stdlib.h>

#include "listener.h"

enum {
	SCALE_ONE = 120,
	MIN_SCALE = 12,
	MAX_SCALE = 1920,
};

static bool sets(const struct wlr_output_state *state, enum wlr_output_state_field field) {
	return state != NULL && (state->committed & field) != 0;
}

enum dmg_status dmg_wlr_output_follow(
	struct dmg_wlr_output *output, const struct wlr_output_state *state) {
	const struct wlr_output *wlr = output->wlr;
	int32_t width = wlr->width, height = wlr->height;
	if (!(sets(state, WLR_OUTPUT_STATE_ENABLED) ? state->enabled : wlr->enabled)) {
		width = height = 0;
	} else if (sets(state, WLR_OUTPUT_STATE_MODE)) {
		const bool is_fixed = state->mode_type == WLR_OUTPUT_STATE_MODE_FIXED;
		width = is_fixed ? state->mode->width : state->custom_mode.width;
		height = is_fixed ? state->mode->height : state->custom_mode.height;
	}
	const double scale = sets(state, WLR_OUTPUT_STATE_SCALE) ? state->scale : wlr->scale;
	const enum wl_output_transform transform =
		sets(state, WLR_OUTPUT_STATE_TRANSFORM) ? state->transform : wlr->transform;
	enum dmg_status status = dmg_tracker_resize(output->tracker, width, height);
	if (status != DMG_OK) {
		return status;
	}
	output->painter.width = width;
	output->painter.height = height;
	status = dmg_output_set_transform(output->base, (enum dmg_transform)transform);
	if (status != DMG_OK) {
		return status;
	}
	output->painter.transform = transform;
	return dmg_output_set_scale(
		output->base, (int32_t)fmin(fmax(round(scale * SCALE_ONE), MIN_SCALE), MAX_SCALE));
}

/* Out of memory, the next call lists the changes. */
static void tell_surfaces(struct dmg_wlr_output *output) {
	struct dmg_visibility_changes changes;
	if (dmg_output_visibility_changes(output->base, &changes) != DMG_OK) {
		return;
	}
	// Entries come first, so that a surface which goes from one node to another does not leave.
	for (int is_shown = 1; is_shown >= 0; is_shown--) {
		for (size_t i = 0; i < changes.count; i++) {
			const struct dmg_visibility_change *change = &changes.items[i];
			struct wlr_surface *surface =
				change->is_shown == is_shown ? dmg_wlr_node_surface(change->node) : NULL;
			if (surface != NULL) {
				dmg_wlr_shown_set(&output->shown, surface, change->node, change->is_shown);
			}
		}
	}
}

static void cancel_idle(struct dmg_wlr_output *output) {
	if (output->idle != NULL) {
		wl_event_source_remove(output->idle);
		output->idle = NULL;
	}
}

bool dmg_wlr_output_update(struct dmg_wlr_output *output) {
	const struct dmg_accumulator *damage = dmg_tracker_damage(output->tracker);
	cancel_idle(output);
	dmg_output_update(output->base);
	tell_surfaces(output);
	dmg_wlr_shown_choose_primaries(&output->shown, dmg_accumulator_is_full(damage));
	return !dmg_accumulator_is_empty(damage);
}

static void schedule_frame(void *data) {
	const struct dmg_wlr_output *output = data;
	if (!output->is_committing && output->wlr->enabled) {
		wlr_output_schedule_frame(output->wlr);
	}
}

static void handle_idle(void *data) {
	struct dmg_wlr_output *output = data;
	output->idle = NULL;
	if (dmg_wlr_output_update(output)) {
		schedule_frame(output);
	}
}

static void schedule_update(void *data) {
	struct dmg_wlr_output *output = data;
	// A frame event that is on its way brings an update.
	if (output->idle != NULL || (output->wlr->frame_pending && output->wlr->enabled)) {
		return;
	}
	output->idle = wl_event_loop_add_idle(output->wlr->event_loop, handle_idle, output);
	if (output->idle == NULL) {
		schedule_frame(output);
	}
}

void dmg_wlr_output_drop_swapchain(struct dmg_wlr_output *output) {
	wlr_swapchain_destroy(output->swapchain);
	output->swapchain = NULL;
	dmg_history_forget_buffer(dmg_tracker_history(output->tracker), NULL);
	dmg_wlr_verifier_reset(&output->verifier);
}

static void handle_renderer_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct dmg_wlr_output *output = wl_container_of(listener, output, renderer_destroy);
	dmg_wlr_output_use_renderer(output, NULL);
}

void dmg_wlr_output_use_renderer(struct dmg_wlr_output *output, struct wlr_renderer *renderer) {
	if (output->renderer == renderer) {
		return;
	}
	output->renderer = renderer;
	dmg_wlr_output_drop_swapchain(output);
	dmg_accumulator_add_all(dmg_tracker_damage(output->tracker));
	dmg_wlr_unlisten(&output->renderer_destroy);
	if (renderer != NULL) {
		dmg_wlr_listen(
			&output->renderer_destroy, &renderer->events.destroy, handle_renderer_destroy);
	}
}

bool dmg_wlr_output_refresh(struct dmg_wlr_output *output) {
	dmg_wlr_output_follow(output, NULL);
	if (!output->wlr->enabled) {
		dmg_wlr_output_drop_swapchain(output);
	}
	const bool has_damage = dmg_wlr_output_update(output);
	dmg_wlr_shown_send_scale(&output->shown);
	return has_damage;
}

static void handle_commit(struct wl_listener *listener, void *data) {
	struct dmg_wlr_output *output = wl_container_of(listener, output, commit);
	const struct wlr_output_state *state = ((struct wlr_output_event_commit *)data)->state;
	if (output->is_committing) {
		return;
	}
	// The screen has another's buffer, or may have lost ours.
	if (sets(state, WLR_OUTPUT_STATE_BUFFER) || sets(state, WLR_OUTPUT_STATE_MODE) ||
		sets(state, WLR_OUTPUT_STATE_RENDER_FORMAT)) {
		dmg_accumulator_add_all(dmg_tracker_damage(output->tracker));
	}
	if (dmg_wlr_output_refresh(output)) {
		schedule_frame(output);
	}
}

static void handle_damage(struct wl_listener *listener, void *data) {
	struct dmg_wlr_output *output = wl_container_of(listener, output, damage);
	struct dmg_accumulator *damage = dmg_tracker_damage(output->tracker);
	const struct dmg_boxes boxes =
		dmg_boxes_from_region(((struct wlr_output_event_damage *)data)->damage);
	for (size_t i = 0; i < boxes.count; i++) {
		dmg_accumulator_add_box(
			damage, dmg_wlr_painter_from_upright(&output->painter, boxes.items[i]));
	}
	if (!dmg_accumulator_is_empty(damage)) {
		schedule_frame(output);
	}
}

static void handle_needs_frame(struct wl_listener *listener, void *data) {
	(void)data;
	struct dmg_wlr_output *output = wl_container_of(listener, output, needs_frame);
	schedule_frame(output);
}

static pixman_image_t *begin_read(void *data, const struct dmg_draw *draw) {
	struct dmg_wlr_output *output = data;
	return dmg_wlr_painter_read(&output->painter, draw);
}

/* Every way of destroying the output destroys its base, which calls this. */
static void free_output(void *data) {
	struct dmg_wlr_output *output = data;
	dmg_wlr_unlisten(&output->commit);
	dmg_wlr_unlisten(&output->damage);
	dmg_wlr_unlisten(&output->needs_frame);
	dmg_wlr_unlisten(&output->renderer_destroy);
	wlr_addon_finish(&output->addon);
	cancel_idle(output);
	dmg_wlr_shown_finish(&output->shown);
	dmg_wlr_painter_finish(&output->painter);
	dmg_wlr_output_drop_swapchain(output);
	dmg_tracker_destroy(output->tracker);
	free(output);
}

static void destroy_addon(struct wlr_addon *addon) {
	struct dmg_wlr_output *output = wl_container_of(addon, output, addon);
	dmg_wlr_output_destroy(output);
}

static const struct wlr_addon_interface addon_interface = {"libdamage", destroy_addon};

static void attach(struct dmg_wlr_output *output) {
	struct wlr_output *wlr = output->wlr;
	const struct dmg_output_listener listener = {
		.size = sizeof(listener),
		.data = output,
		.needs_update = schedule_update,
		.needs_frame = schedule_frame,
		.begin_read = begin_read,
		.destroyed = free_output,
	};
	dmg_output_set_listener(output->base, &listener);
	dmg_wlr_painter_init(&output->painter, wlr, output->base);
	dmg_wlr_shown_init(&output->shown, wlr, output->base);
	wlr_addon_init(&output->addon, &wlr->addons, NULL, &addon_interface);
	dmg_wlr_listen(&output->commit, &wlr->events.commit, handle_commit);
	dmg_wlr_listen(&output->damage, &wlr->events.damage, handle_damage);
	dmg_wlr_listen(&output->needs_frame, &wlr->events.needs_frame, handle_needs_frame);
	schedule_frame(output);
}

enum dmg_status dmg_wlr_output_create(
	struct dmg_scene *scene, struct wlr_output *wlr_output, struct dmg_wlr_output **out) {
	if (scene == NULL || wlr_output == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (wlr_addon_find(&wlr_output->addons, NULL, &addon_interface) != NULL) {
		return DMG_ERROR_IN_USE;
	}
	struct dmg_wlr_output *output = calloc(1, sizeof(*output));
	if (output == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	output->wlr = wlr_output;
	enum dmg_status status = dmg_tracker_create(0, 0, NULL, &output->tracker);
	if (status == DMG_OK) {
		status = dmg_output_create(scene, output->tracker, &output->base);
	}
	if (status == DMG_OK) {
		status = dmg_wlr_output_follow(output, NULL);
	}
	if (status != DMG_OK) {
		dmg_output_destroy(output->base);
		dmg_tracker_destroy(output->tracker);
		free(output);
		return status;
	}
	attach(output);
	*out = output;
	return DMG_OK;
}

void dmg_wlr_output_destroy(struct dmg_wlr_output *output) {
	if (output != NULL) {
		dmg_output_destroy(output->base);
	}
}

struct dmg_output *dmg_wlr_output_base(struct dmg_wlr_output *output) {
	return output->base;
}

void dmg_wlr_output_send_frame_done(struct dmg_wlr_output *output, const struct timespec *when) {
	struct timespec now;
	if (when == NULL) {
		clock_gettime(CLOCK_MONOTONIC, &now);
	}
	tell_surfaces(output);
	dmg_wlr_shown_send_frame_done(&output->shown, when != NULL ? when : &now);
}

void dmg_wlr_output_set_verify(struct dmg_wlr_output *output, bool verifies) {
	output->verifies = verifies;
	if (!verifies) {
		dmg_wlr_verifier_reset(&output->verifier);
	}
}

const struct dmg_wlr_counters *dmg_wlr_output_counters(const struct dmg_wlr_output *output) {
	return &output->counters;
}
