/* Outputs and their frames. */
#include "desktop.h"

struct output {
	struct wlr_output *wlr;
	struct dmg_wlr_output *view;
	struct dmg_node *wallpaper;
	struct wl_listener frame, request_state, layout_change, destroy;
};

void outputs_schedule_frame(void) {
	struct wlr_output_layout_output *entry;
	wl_list_for_each (entry, &desktop.layout->outputs, link) {
		wlr_output_schedule_frame(entry->output);
	}
}

/* --frames must end even if nothing changes. */
static int on_still(UNUSED void *data) {
	outputs_schedule_frame();
	return wl_event_source_timer_update(desktop.still_timer, 8);
}

static void commit(struct output *output, const struct wlr_output_state *state) {
	const struct dmg_wlr_counters *counters = dmg_wlr_output_counters(output->view);
	const uint64_t stale_before = counters->stale_pixels;
	const bool is_over = desktop.frame_limit > 0 && desktop.frames == desktop.frame_limit;
	const enum dmg_status status = is_over ? DMG_IDLE : dmg_wlr_output_commit(output->view, state);
	if (status != DMG_OK && status != DMG_IDLE) {
		warnx("%s: a frame failed: %s", output->wlr->name, dmg_status_text(status));
	} else if (status == DMG_OK && ++desktop.frames == desktop.frame_limit) {
		wl_display_terminate(desktop.display);
	}
	if (desktop.stale_pixels == 0 && counters->stale_pixels > 0) {
		warnx("frame %llu is the first with stale pixels", desktop.frames);
	}
	desktop.stale_pixels += counters->stale_pixels - stale_before;
}

static void on_frame(struct wl_listener *listener, UNUSED void *data) {
	struct output *output = wl_container_of(listener, output, frame);
	animate();
	input_update_pointer();
	commit(output, NULL);
	dmg_wlr_output_send_frame_done(output->view, NULL);
	if (desktop.frame_limit > 0 && desktop.focus != NULL) {
		wl_event_source_timer_update(desktop.still_timer, 8);
	}
}

/* A nested output's window has been resized. */
static void on_request_state(struct wl_listener *listener, void *data) {
	struct output *output = wl_container_of(listener, output, request_state);
	commit(output, ((struct wlr_output_event_request_state *)data)->state);
}

static void on_layout_change(struct wl_listener *listener, UNUSED void *data) {
	struct output *output = wl_container_of(listener, output, layout_change);
	struct wlr_box box;
	wlr_output_layout_get_box(desktop.layout, output->wlr, &box);
	dmg_output_move(dmg_wlr_output_base(output->view), box.x, box.y);
	dmg_node_move(output->wallpaper, box.x, box.y);
	// The box is rounded down at a fractional scale, and the wallpaper must reach the edge.
	dmg_node_resize(output->wallpaper, (int)ceil(output->wlr->width / desktop.scale),
		(int)ceil(output->wlr->height / desktop.scale));
	wallpaper_draw(output->wallpaper, output->wlr->width, output->wlr->height);
	if (output->wlr == wlr_output_layout_get_center_output(desktop.layout)) {
		desktop.work_area = box;
		desktop.work_area.height -= desktop.has_effects ? PANEL_SPACE : 0;
		arrange(false);
	}
}

static void on_destroy(struct wl_listener *listener, UNUSED void *data) {
	struct output *output = wl_container_of(listener, output, destroy);
	UNLISTEN(&output->frame, &output->request_state, &output->layout_change, &output->destroy);
	dmg_node_destroy(output->wallpaper);
	free(output);
	if (wl_list_length(&desktop.layout->outputs) == 1) {
		wl_display_terminate(desktop.display);
	}
}

static void on_new_output(UNUSED struct wl_listener *listener, void *data) {
	struct output *output = need(calloc(1, sizeof(*output)));
	output->wlr = data;
	struct wlr_output_state state;
	wlr_output_state_init(&state);
	wlr_output_state_set_enabled(&state, true);
	wlr_output_state_set_scale(&state, (float)desktop.scale);
	if (wlr_output_preferred_mode(output->wlr) != NULL) {
		wlr_output_state_set_mode(&state, wlr_output_preferred_mode(output->wlr));
	}
	if (!wlr_output_init_render(output->wlr, desktop.allocator, desktop.renderer) ||
		!wlr_output_commit_state(output->wlr, &state)) {
		errx(1, "cannot enable %s", output->wlr->name);
	}
	wlr_output_state_finish(&state);
	must(dmg_wlr_output_create(desktop.scene, output->wlr, &output->view));
	dmg_wlr_output_set_verify(output->view, desktop.verifies);
	must(dmg_node_create_buffer(desktop.wallpaper_layer, 0, 0, &output->wallpaper));
	LISTEN(&output->wlr->events.frame, &output->frame, on_frame);
	LISTEN(&output->wlr->events.request_state, &output->request_state, on_request_state);
	LISTEN(&output->wlr->events.destroy, &output->destroy, on_destroy);
	LISTEN(&desktop.layout->events.change, &output->layout_change, on_layout_change);
	need(wlr_output_layout_add_auto(desktop.layout, output->wlr));
}

void outputs_init(void) {
	LISTEN_ALWAYS(&desktop.backend->events.new_output, on_new_output);
	if (desktop.frame_limit > 0) {
		struct wl_event_loop *loop = wl_display_get_event_loop(desktop.display);
		desktop.still_timer = need(wl_event_loop_add_timer(loop, on_still, NULL));
		wl_event_source_timer_update(desktop.still_timer, 2000); // Wait for the first window.
	}
}
