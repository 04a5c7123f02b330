/* The compositor, and the back end of its screens. */
#include "server.h"

#include <stdlib.h>
#include <string.h>
#include <wlr/backend/headless.h>
#include <wlr/render/allocator.h>
#include <wlr/types/wlr_alpha_modifier_v1.h>
#include <wlr/types/wlr_fractional_scale_v1.h>
#include <wlr/types/wlr_presentation_time.h>
#include <wlr/types/wlr_screencopy_v1.h>
#include <wlr/types/wlr_single_pixel_buffer_v1.h>
#include <wlr/types/wlr_subcompositor.h>
#include <wlr/types/wlr_viewporter.h>

struct server server;

static void copy_damage(struct screen *screen, const struct wlr_output_state *state) {
	const struct wlr_client_buffer *client = wlr_client_buffer_get(state->buffer);
	struct wlr_buffer *buffer = client != NULL ? client->source : state->buffer;
	const pixman_box32_t whole = {0, 0, buffer->width, buffer->height};
	const bool has_damage = (state->committed & WLR_OUTPUT_STATE_DAMAGE) != 0;
	int count = 1;
	const pixman_box32_t *boxes =
		has_damage ? pixman_region32_rectangles(&state->damage, &count) : &whole;
	screen->damage = has_damage ? state->damage.extents : whole;
	void *data;
	uint32_t format;
	size_t stride;
	if (!wlr_buffer_begin_data_ptr_access(
			buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ, &data, &format, &stride)) {
		abort();
	}
	for (int i = 0; i < count; i++) {
		for (int32_t y = boxes[i].y1; y < boxes[i].y2; y++) {
			const uint32_t *row = (const uint32_t *)data + (size_t)y * stride / 4;
			for (int32_t x = boxes[i].x1; x < boxes[i].x2; x++) {
				screen->pixels[y][x] = row[x] & 0xffffff;
			}
		}
	}
	wlr_buffer_end_data_ptr_access(buffer);
}

static void release_buffers(struct screen *screen, int kept) {
	for (int i = kept; i < MAX_HELD_BUFFERS; i++) {
		wlr_buffer_unlock(screen->held[i]);
		screen->held[i] = NULL;
	}
}

static bool commit_screen(struct wlr_output *wlr, const struct wlr_output_state *state) {
	struct screen *screen = wl_container_of(wlr, screen, wlr);
	if (!screen->refuses_commits && (state->committed & WLR_OUTPUT_STATE_BUFFER) != 0) {
		copy_damage(screen, state);
		release_buffers(screen, screen->held_count - 1);
		for (int i = MAX_HELD_BUFFERS - 1; i > 0; i--) {
			screen->held[i] = screen->held[i - 1];
		}
		screen->held[0] = wlr_buffer_lock(state->buffer);
	}
	return !screen->refuses_commits;
}

static void destroy_screen(struct wlr_output *wlr) {
	struct screen *screen = wl_container_of(wlr, screen, wlr);
	for (int i = 0; i < server.screen_count; i++) {
		server.screens[i] = server.screens[i] != screen ? server.screens[i] : NULL;
	}
	wl_list_remove(&screen->frame.link);
	release_buffers(screen, 0);
	free(screen);
}

static void handle_frame(struct wl_listener *listener, void *data) {
	(void)data;
	struct screen *screen = wl_container_of(listener, screen, frame);
	screen->frame_events++;
	if (screen->output != NULL) {
		screen->status = dmg_wlr_output_commit(screen->output, NULL);
		dmg_wlr_output_send_frame_done(screen->output, NULL);
	}
}

struct screen *add_screen(bool shows_scene) {
	static const struct wlr_output_impl impl = {.destroy = destroy_screen, .commit = commit_screen};
	struct screen *screen = calloc(1, sizeof(*screen));
	ck_assert_ptr_nonnull(screen);
	screen->held_count = 1;
	struct wlr_output_state state;
	wlr_output_state_init(&state);
	wlr_output_state_set_custom_mode(&state, SCREEN_WIDTH, SCREEN_HEIGHT, 0);
	wlr_output_state_set_enabled(&state, true);
	wlr_output_init(
		&screen->wlr, server.backend, &impl, wl_display_get_event_loop(server.display), &state);
	wlr_output_state_finish(&state);
	wlr_output_set_name(&screen->wlr, "TEST");
	ck_assert(wlr_output_init_render(&screen->wlr, server.allocator, server.renderer));
	screen->frame.notify = handle_frame;
	wl_signal_add(&screen->wlr.events.frame, &screen->frame);
	if (shows_scene) {
		wlr_output_create_global(&screen->wlr, server.display);
		assert_ok(dmg_wlr_output_create(server.scene, &screen->wlr, &screen->output));
	}
	return server.screens[server.screen_count++] = screen;
}

void commit_state(struct screen *screen, struct wlr_output_state *state) {
	ck_assert(wlr_output_commit_state(&screen->wlr, state));
	wlr_output_state_finish(state);
}

void refresh(struct screen *screen) {
	if (screen->wlr.frame_pending) {
		struct wlr_output_event_present event = {
			.commit_seq = screen->wlr.commit_seq, .presented = true, .flags = UINT32_MAX};
		wlr_output_send_present(&screen->wlr, &event);
		wlr_output_send_frame(&screen->wlr);
	}
}

void assert_same_screens(const struct screen *actual, const struct screen *expected) {
	for (int y = 0; y < expected->wlr.height; y++) {
		for (int x = 0; x < expected->wlr.width; x++) {
			if (actual->pixels[y][x] != expected->pixels[y][x]) {
				ck_abort_msg(
					"%d,%d is %06x, not %06x", x, y, actual->pixels[y][x], expected->pixels[y][x]);
			}
		}
	}
}

void start_server(bool uses_our_renderer) {
	struct wl_display *display = wl_display_create();
	server = (struct server){
		.display = display,
		.backend = wlr_headless_backend_create(wl_display_get_event_loop(display)),
		.renderer = uses_our_renderer ? dmg_wlr_renderer_create() : wlr_pixman_renderer_create(),
	};
	server.allocator = wlr_allocator_autocreate(server.backend, server.renderer);
	server.compositor = wlr_compositor_create(display, 6, server.renderer);
	ck_assert(wlr_renderer_init_wl_display(server.renderer, display));
	wlr_subcompositor_create(display);
	wlr_xdg_shell_create(display, 3);
	wlr_viewporter_create(display);
	wlr_alpha_modifier_v1_create(display);
	wlr_single_pixel_buffer_manager_v1_create(display);
	wlr_fractional_scale_manager_v1_create(display, 1);
	wlr_presentation_create(display, server.backend);
	wlr_screencopy_manager_v1_create(display);
	assert_ok(dmg_scene_create(&server.scene));
	server.root = dmg_scene_root(server.scene);
}

void stop_server(void) {
	wl_display_destroy_clients(server.display);
	for (int i = 0; i < server.screen_count; i++) {
		wlr_output_destroy(server.screens[i] != NULL ? &server.screens[i]->wlr : NULL);
	}
	dmg_scene_destroy(server.scene);
	wlr_allocator_destroy(server.allocator);
	wlr_renderer_destroy(server.renderer);
	wlr_backend_destroy(server.backend);
	wl_display_destroy(server.display);
}
