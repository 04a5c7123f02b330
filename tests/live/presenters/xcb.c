/* The X11 presenter on Xvfb, with and without MIT-SHM. */
#include <string.h>
#include <xcb/shm.h>

#include "xcb_client.h"

enum {
	WITH_SHM,
	WITHOUT_SHM,
};

static const struct setup servers[] = {
	[WITH_SHM] = {.server = {.kind = LIVE_XVFB}},
	[WITHOUT_SHM] = {.server = {.kind = LIVE_XVFB, .no_shm = true}},
};

/* At depth 16, an odd width pads each row. */
static const struct setup setups[] = {
	{.server = {.kind = LIVE_XVFB}},
	{.server = {.kind = LIVE_XVFB}, .buffers = 1, .budget = {.max_boxes = 2}},
	{.server = {.kind = LIVE_XVFB}, .buffers = 3},
	{.server = {.kind = LIVE_XVFB}, .buffers = 4, .alpha = true},
	{.server = {.kind = LIVE_XVFB}, .use_proxy = true},
	{.server = {.kind = LIVE_XVFB, .no_shm = true}},
	{.server = {.kind = LIVE_XVFB, .width = 321, .height = 240, .depth = 16}},
	{.server = {.kind = LIVE_XVFB, .width = 321, .height = 240, .depth = 16}, .no_shm = true},
	{.server = {.kind = LIVE_XVFB, .depth = 30}},
	{.server = {.kind = LIVE_XVFB, .depth = 30, .no_shm = true}},
};

START_TEST(partial_frames_equal_a_full_repaint) {
	check_partial_frames_equal_a_full_repaint(setups[_i]);
}
END_TEST

START_TEST(aligned_frames_equal_a_full_repaint) {
	check_aligned_frames_equal_a_full_repaint(setups[0]);
}
END_TEST

START_TEST(unreported_damage_stays_stale) {
	check_unreported_damage_stays_stale(servers[_i]);
}
END_TEST

START_TEST(a_stopped_server_gets_a_capped_cover_and_loses_nothing) {
	struct setup setup = servers[WITH_SHM];
	setup.buffers = 4;
	check_a_stopped_server_loses_nothing(setup);
}
END_TEST

START_TEST(resizes_leak_no_buffers) {
	check_resizes_leak_no_buffers(servers[WITH_SHM]);
}
END_TEST

START_TEST(a_dead_server_is_reported) {
	check_a_dead_server_is_reported(servers[_i]);
}
END_TEST

START_TEST(begin_commit_and_abort_enforce_their_order) {
	check_frame_lifecycle(servers[_i]);
}
END_TEST

/* Wipes (20,20,30,30), and has the presenter handle the Expose. */
static void expose(struct client *client) {
	xcb_clear_area(client->window->connection, true, client->window->id, 20, 20, 30, 30);
	ck_assert(window_sync(client));
}

START_TEST(expose_is_sent_again_from_the_kept_buffer) {
	struct client *client = client_start(servers[_i]);
	client_change(client, dmg_box_from_rect(25, 25, 5, 5));
	client_present(client);
	expose(client);
	struct dmg_canvas canvas;
	ck_assert_int_eq(window_begin(client, &canvas), DMG_IDLE);
	live_expect_screen(client->server, client->picture);
	client_stop(client);
}
END_TEST

START_TEST(expose_becomes_damage_while_no_buffer_is_intact) {
	struct client *client = client_start(servers[_i]);
	const pixman_box32_t box = {25, 25, 30, 30}, exposed = {20, 20, 50, 50};
	client_change(client, box);
	const struct dmg_canvas canvas = client_begin(client);
	expose(client);
	assert_sent_only(client_finish(client, canvas), box);
	assert_sent_only(client_present(client), exposed);
	live_expect_screen(client->server, client->picture);

	ck_assert(window_sync(client));
	client_change(client, box);
	client_begin(client);
	assert_ok(window_abort(client));
	expose(client);
	assert_sent_only(client_present(client), exposed);
	live_expect_screen(client->server, client->picture);
	client_stop(client);
}
END_TEST

START_TEST(damage_and_expose_are_clipped_to_the_image) {
	struct client *client = client_start(servers[_i]);
	client_resize(client, 100, 100);
	client_present(client);
	client_change(client, dmg_box_from_rect(95, 0, 10, 10));
	assert_sent_only(client_present(client), dmg_box_from_rect(95, 0, 5, 10));
	xcb_clear_area(client->window->connection, true, client->window->id, 90, 90, 30, 30);
	xcb_clear_area(client->window->connection, true, client->window->id, 200, 0, 30, 30);
	ck_assert(window_sync(client));
	ck_assert(window_sync(client));
	struct dmg_canvas canvas;
	ck_assert_int_eq(window_begin(client, &canvas), DMG_IDLE);
	live_expect_screen_at(client->server, client->picture, 0, 0);
	client_stop(client);
}
END_TEST

START_TEST(a_4k_frame_is_split_into_bands_without_shm) {
	struct setup setup = servers[WITHOUT_SHM];
	setup.server.width = 3840;
	setup.server.height = 2160;
	struct client *client = client_start(setup);
	// Narrower than the image, so that its rows must be packed.
	client_change(client, dmg_box_from_rect(1, 1, 3001, 2000));
	client_present(client);
	live_expect_screen(client->server, client->picture);
	ck_assert(window_sync(client));
	client_stop(client);
}
END_TEST

START_TEST(a_put_image_error_is_reported_and_keeps_damage_and_buffer) {
	struct setup setup = servers[_i];
	setup.buffers = 1;
	struct client *client = client_start(setup);
	xcb_destroy_window(client->window->connection, client->window->id);
	client_change(client, dmg_box_from_rect(1, 1, 2, 2));
	for (int attempt = 0; attempt < 3; attempt++) {
		struct dmg_canvas canvas;
		assert_ok(window_begin(client, &canvas));
		client_finish(client, canvas);
		ck_assert(window_sync(client));
		ck_assert_int_eq(window_begin(client, &canvas), DMG_ERROR_SERVER);
	}
	client_stop(client);
}
END_TEST

START_TEST(put_image_takes_over_when_the_server_loses_a_segment) {
	struct client *client = client_start(servers[WITH_SHM]);
	struct window *window = client->window;
	xcb_shm_completion_event_t completion;
	memcpy(&completion, &window->last_handled, sizeof(completion));
	xcb_shm_detach(window->connection, completion.shmseg);
	client_change(client, dmg_box_from_rect(1, 1, 20, 20));
	client_present(client);
	ck_assert(window_sync(client));
	ck_assert(!dmg_xcb_presenter_uses_shm(window->presenter));
	client_present(client);
	live_expect_screen(client->server, client->picture);

	// Freeing the lost segment must not send the caller an error.
	client_resize(client, 50, 50);
	client_present(client);
	ck_assert(window_sync(client));
	live_expect_screen_at(client->server, client->picture, 0, 0);
	client_stop(client);
}
END_TEST

START_TEST(the_callers_events_and_errors_are_left_alone) {
	struct client *client = client_start(servers[_i]);
	struct window *window = client->window;
	const uint32_t pixel = 0;
	for (int frame = 0; frame < 100; frame++) {
		client_change(client, dmg_box_from_rect(frame, 1, 2, 2));
		client_present(client);
		xcb_put_image(window->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window->id, XCB_NONE, 1, 1, 0,
			0, 0, 24, sizeof(pixel), (const uint8_t *)&pixel);
		ck_assert(window_sync(client));
	}
	ck_assert_int_eq(window->unhandled, 100);
	window->unhandled = 0;

	const union {
		xcb_expose_event_t expose;
		xcb_generic_event_t generic;
	} other = {{.response_type = XCB_EXPOSE, .window = window->id + 1, .width = 9, .height = 9}};
	ck_assert(!dmg_xcb_presenter_handle_event(window->presenter, &other.generic));
	struct dmg_canvas canvas;
	ck_assert_int_eq(window_begin(client, &canvas), DMG_IDLE);
	client_stop(client);
}
END_TEST

START_TEST(bad_arguments_are_refused) {
	struct client *client = client_start(servers[WITH_SHM]);
	xcb_connection_t *connection = client->window->connection;
	const xcb_window_t good = client->window->id, input_only = xcb_generate_id(connection);
	xcb_create_window(connection, 0, input_only, good, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
		XCB_COPY_FROM_PARENT, 0, NULL);
	const size_t size = sizeof(struct dmg_xcb_presenter_options);
	const struct {
		struct dmg_xcb_presenter_options options;
		xcb_window_t window;
		enum dmg_status status;
	} cases[] = {
		{{.size = 1}, good, DMG_ERROR_INVALID},
		{{.size = size, .buffers = 5}, good, DMG_ERROR_INVALID},
		{{.size = size}, xcb_generate_id(connection), DMG_ERROR_SERVER},
		{{.size = size}, input_only, DMG_ERROR_FORMAT},
	};
	struct dmg_xcb_presenter *presenter = NULL;
	for (int i = 0; i < LENGTH(cases); i++) {
		ck_assert_int_eq(dmg_xcb_presenter_create(connection, cases[i].window, client->tracker,
							 &cases[i].options, &presenter),
			cases[i].status);
	}
	ck_assert(window_sync(client));
	live_server_kill(client->server);
	ck_assert_int_eq(dmg_xcb_presenter_create(connection, good, client->tracker, NULL, &presenter),
		DMG_ERROR_CONNECTION);
	ck_assert_ptr_null(presenter);
	dmg_xcb_presenter_destroy(NULL);
	client_stop(client);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, aligned_frames_equal_a_full_repaint);
	live_require(LIVE_XVFB);
	const int both = LENGTH(servers);
	tcase_add_loop_test(tests, partial_frames_equal_a_full_repaint, 0, LENGTH(setups));
	tcase_add_loop_test(tests, unreported_damage_stays_stale, 0, both);
	tcase_add_test(tests, a_stopped_server_gets_a_capped_cover_and_loses_nothing);
	tcase_add_test(tests, resizes_leak_no_buffers);
	tcase_add_loop_test(tests, a_dead_server_is_reported, 0, both);
	tcase_add_loop_test(tests, begin_commit_and_abort_enforce_their_order, 0, both);
	tcase_add_loop_test(tests, expose_is_sent_again_from_the_kept_buffer, 0, both);
	tcase_add_loop_test(tests, expose_becomes_damage_while_no_buffer_is_intact, 0, both);
	tcase_add_loop_test(tests, damage_and_expose_are_clipped_to_the_image, 0, both);
	tcase_add_test(tests, a_4k_frame_is_split_into_bands_without_shm);
	tcase_add_loop_test(tests, a_put_image_error_is_reported_and_keeps_damage_and_buffer, 0, both);
	tcase_add_test(tests, put_image_takes_over_when_the_server_loses_a_segment);
	tcase_add_loop_test(tests, the_callers_events_and_errors_are_left_alone, 0, both);
	tcase_add_test(tests, bad_arguments_are_refused);
}
