/* An output's frames, and what it tells clients. A loop runs on pixman's renderer, then on ours. */
#include <string.h>
#include <sys/mman.h>

#include "client.h"
#include "support/heap.h"

static struct screen *screen, *second;
static const struct dmg_wlr_counters *counters;

static void start(int round, bool has_second) {
	start_server(round == 1);
	screen = add_screen(true);
	counters = dmg_wlr_output_counters(screen->output);
	if (has_second) {
		second = add_screen(true);
		dmg_output_move(dmg_wlr_output_base(second->output), SCREEN_WIDTH, 0);
	}
	connect_client();
}

static void stop(void) {
	disconnect_client();
	stop_server();
}

static void change(struct surface *surface, int32_t x, uint32_t color) {
	fill(surface, dmg_box_from_rect(x, 3, 2, 2), color);
	wl_surface_commit(surface->wl);
}

static void ask_for_frame(struct surface *surface) {
	request_callback(surface);
	wl_surface_commit(surface->wl);
}

START_TEST(hidden_surfaces_get_no_callbacks_and_wake_nothing) {
	start(_i, false);
	struct surface *below = add_window(20, 20, RED), *above = add_window(40, 40, GREEN);
	settle();
	ck_assert_int_eq(screen->status, DMG_IDLE);
	ck_assert(below->outputs == 0 && above->outputs == 1);
	const int events = screen->frame_events;
	request_callback(below);
	change(below, 0, BLUE);
	wl_surface_commit(above->wl);
	settle();
	ck_assert_int_eq(screen->frame_events, events);

	// Without damage, callbacks still come at the screen's pace.
	for (int i = 0; i < 2; i++) {
		ask_for_frame(above);
		exchange();
		ck_assert_int_eq(above->callbacks, 1);
	}
	settle();
	ck_assert(above->callbacks == 2 && below->callbacks == 0);
	ck_assert_int_eq(screen->damage.x2, screen->damage.x1);

	dmg_node_move(above->node, 10, 0);
	settle();
	ck_assert(below->outputs == 1 && below->callbacks == 1);
	assert_pixel(0, 3, BLUE);
	stop();
}
END_TEST

static void set_scale(struct screen *target, float scale) {
	struct wlr_output_state state;
	wlr_output_state_init(&state);
	wlr_output_state_set_scale(&state, scale);
	assert_ok(dmg_wlr_output_commit(target->output, &state));
	wlr_output_state_finish(&state);
}

static void assert_told(struct surface *surface, unsigned outputs, int32_t scale_120) {
	ask_for_frame(surface);
	surface->callbacks = 0;
	settle();
	ck_assert_uint_eq(surface->outputs, outputs);
	ck_assert_int_eq(surface->scale_120, scale_120);
	ck_assert_int_eq(surface->scale, (scale_120 + 119) / 120);
	ck_assert_int_eq(surface->callbacks, outputs != 0);
}

START_TEST(the_output_that_shows_most_gives_the_scale) {
	start(_i, true);
	set_scale(second, 1.5F);
	struct surface *window = add_window(40, 20, RED);
	assert_told(window, 1, 120);
	dmg_node_move(window->node, SCREEN_WIDTH - 25, 0);
	assert_told(window, 3, 120);
	dmg_node_move(window->node, SCREEN_WIDTH - 15, 0);
	assert_told(window, 3, 180);
	dmg_node_move(window->node, SCREEN_WIDTH, 0);
	set_scale(second, 2.25F);
	assert_told(window, 2, 270);

	struct dmg_node *thumbnail;
	assert_ok(dmg_wlr_node_create_surface(server.root, window->wlr, &thumbnail));
	assert_ok(dmg_node_set_scale(thumbnail, 0.25, DMG_FILTER_AVERAGE));
	assert_told(window, 3, 270);
	for (int is_enabled = 0; is_enabled < 2; is_enabled++) {
		struct wlr_output_state state;
		wlr_output_state_init(&state);
		wlr_output_state_set_enabled(&state, is_enabled);
		commit_state(second, &state);
		assert_told(window, is_enabled ? 3 : 1, is_enabled ? 270 : 120);
		ck_assert_uint_eq(second->pixels[5][5], RED & 0xffffff);
	}
	dmg_node_destroy(thumbnail);
	assert_told(window, 2, 270);
	dmg_wlr_output_destroy(second->output);
	second->output = NULL;
	assert_told(window, 0, 270);
	stop();
}
END_TEST

START_TEST(a_refused_commit_loses_nothing) {
	start(_i, false);
	struct surface *window = add_window(40, 40, RED);
	settle();
	screen->refuses_commits = true;
	change(window, 0, GREEN);
	settle();
	ck_assert_int_eq(screen->status, DMG_ERROR_SERVER);
	screen->refuses_commits = false;
	change(window, 10, BLUE);
	settle();
	assert_pixel(0, 3, GREEN);
	ck_assert_int_eq(screen->damage.x2, 12);

	struct wlr_output_state state;
	wlr_output_state_init(&state);
	wlr_output_state_set_custom_mode(&state, 50, 50, 0);
	wlr_output_state_set_scale(&state, 2);
	screen->refuses_commits = true;
	ck_assert_int_eq(dmg_wlr_output_commit(screen->output, &state), DMG_ERROR_SERVER);
	screen->refuses_commits = false;
	wlr_output_state_finish(&state);
	change(window, 20, BLUE);
	settle();
	assert_pixel(20, 3, BLUE);
	ck_assert_int_eq(window->scale_120, 120);
	stop();
}
END_TEST

START_TEST(the_verifier_counts_what_a_client_did_not_declare) {
	start(_i, false);
	dmg_wlr_output_set_verify(screen->output, true);
	struct surface *window = add_window(40, 40, RED);
	for (int32_t x = 0; x < 4; x++) {
		change(window, x, GREEN);
		settle();
	}
	ck_assert_uint_eq(counters->stale_pixels, 0);
	window->pixels[30][30] = window->pixels[31][20] = BLUE;
	change(window, 10, GREEN);
	settle();
	ck_assert_uint_eq(counters->stale_pixels, 2);
	ck_assert_uint_ge(counters->verified_frames, 5);
	stop();
}
END_TEST

/* What a screencopy frame or a presentation feedback has been told. */
struct outcome {
	bool is_done;
	pixman_box32_t damage;
	uint32_t flags;
};

static int note_event(const void *data, void *proxy, uint32_t opcode,
	const struct wl_message *message, union wl_argument *arguments) {
	(void)data, (void)opcode;
	struct outcome *outcome = wl_proxy_get_user_data(proxy);
	if (strcmp(message->name, "damage") == 0) {
		outcome->damage =
			dmg_box_from_rect(arguments[0].i, arguments[1].i, arguments[2].i, arguments[3].i);
	} else if (strcmp(message->name, "presented") == 0) {
		*outcome = (struct outcome){.is_done = true, .flags = arguments[6].u};
	}
	outcome->is_done |= strcmp(message->name, "ready") == 0;
	return 0;
}

static void *follow(void *proxy, struct outcome *outcome) {
	*outcome = (struct outcome){0};
	wl_proxy_add_dispatcher(keep(proxy), note_event, NULL, outcome);
	return proxy;
}

static struct zwlr_screencopy_frame_v1 *capture(struct outcome *outcome) {
	return follow(
		zwlr_screencopy_manager_v1_capture_output(client.screencopy, 0, client.outputs[0]),
		outcome);
}

static bool is_scanned_out(struct surface *window, int32_t x) {
	struct outcome outcome;
	follow(wp_presentation_feedback(client.presentation, window->wl), &outcome);
	change(window, x, GREEN);
	settle();
	ck_assert(outcome.is_done);
	const bool is_zero_copy = (outcome.flags & WP_PRESENTATION_FEEDBACK_KIND_ZERO_COPY) != 0;
	ck_assert(is_zero_copy == (screen->held[0] == &window->wlr->buffer->base));
	return is_zero_copy;
}

START_TEST(buffers_catch_up_after_direct_scanout) {
	start(_i, false);
	struct surface *window = add_window(SCREEN_WIDTH, SCREEN_HEIGHT, RED);
	wlr_output_lock_attach_render(&screen->wlr, true);
	ck_assert(!is_scanned_out(window, 0) && !is_scanned_out(window, 5));
	wlr_output_lock_attach_render(&screen->wlr, false);
	ck_assert(is_scanned_out(window, 10));
	ck_assert(screen->damage.x1 == 10 && screen->damage.x2 == 12);

	struct outcome outcome;
	uint32_t *pixels;
	zwlr_screencopy_frame_v1_copy(
		capture(&outcome), create_shm_buffer(SCREEN_WIDTH, SCREEN_HEIGHT, false, &pixels));
	settle();
	ck_assert(outcome.is_done);
	ck_assert_uint_eq(pixels[3 * SCREEN_WIDTH + 10] & 0xffffff, GREEN & 0xffffff);
	munmap(pixels, sizeof(*pixels) * SCREEN_WIDTH * SCREEN_HEIGHT);

	wl_surface_set_buffer_transform(window->wl, WL_OUTPUT_TRANSFORM_180);
	ck_assert(!is_scanned_out(window, 20));
	assert_pixel(SCREEN_WIDTH - 21, SCREEN_HEIGHT - 4, GREEN);
	stop();
}
END_TEST

START_TEST(a_copy_with_damage_waits_for_a_change) {
	start(_i, false);
	struct surface *window = add_window(40, 40, RED);
	struct outcome outcome;
	uint32_t *pixels;
	struct wl_buffer *buffer = create_shm_buffer(SCREEN_WIDTH, SCREEN_HEIGHT, false, &pixels);
	settle();
	zwlr_screencopy_frame_v1_copy_with_damage(capture(&outcome), buffer);
	settle();
	ck_assert(outcome.is_done);
	zwlr_screencopy_frame_v1_copy_with_damage(capture(&outcome), buffer);
	settle();
	ck_assert(!outcome.is_done);
	change(window, 7, BLUE);
	settle();
	ck_assert(outcome.is_done);
	ck_assert_mem_eq(&outcome.damage, (&(pixman_box32_t){7, 3, 9, 5}), sizeof(outcome.damage));
	ck_assert_uint_eq(pixels[3 * SCREEN_WIDTH + 7] & 0xffffff, BLUE & 0xffffff);
	munmap(pixels, sizeof(*pixels) * SCREEN_WIDTH * SCREEN_HEIGHT);
	stop();
}
END_TEST

START_TEST(a_steady_frame_allocates_nothing) {
	start(1, false);
	struct surface *window = add_window(40, 40, RED), *other = add_window(30, 30, 0x80008000);
	struct test_buffer *arrow = create_buffer(ARGB, 8, 8, 0, 1);
	struct wlr_output_cursor *cursor = wlr_output_cursor_create(&screen->wlr);
	ck_assert(wlr_output_cursor_set_buffer(cursor, &arrow->base, 0, 0));
	wlr_buffer_drop(&arrow->base);
	for (int32_t i = 0; i < 40; i++) {
		heap_watch(HEAP_UNLIMITED);
		dmg_node_move(other->node, 30 + i % 8, 20);
		wlr_output_cursor_move(cursor, 80, i % 8);
		refresh(screen);
		const int64_t requests = heap_stop().requests;
		ck_assert_int_eq(screen->status, DMG_OK);
		ck_assert_int_eq(i < 20 ? 0 : requests, 0);
		// libwayland allocates for each event, so there are no frame callbacks.
		change(window, i % 8, BLUE);
		exchange();
	}
	stop();
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, hidden_surfaces_get_no_callbacks_and_wake_nothing, 0, 2);
	tcase_add_loop_test(tests, the_output_that_shows_most_gives_the_scale, 0, 2);
	tcase_add_loop_test(tests, a_refused_commit_loses_nothing, 0, 2);
	tcase_add_loop_test(tests, the_verifier_counts_what_a_client_did_not_declare, 0, 2);
	tcase_add_loop_test(tests, buffers_catch_up_after_direct_scanout, 0, 2);
	tcase_add_loop_test(tests, a_copy_with_damage_waits_for_a_change, 0, 2);
	tcase_add_test(tests, a_steady_frame_allocates_nothing);
}
