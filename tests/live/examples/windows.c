/* examples/wayland.c and examples/x11.c, unchanged, on real servers. */
#include "live.h"
#include "support/suite.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/xcb.h>

/* What both programs show. Every square has the same green. */
enum {
	WIDTH = 640,
	HEIGHT = 400,
	BACKGROUND = 0x141824,
	SQUARE_GREEN = 0xa0,
	SQUARE_PIXELS = 40 * 12 * 12,
};

struct fixture {
	struct live_server *server;
	struct live_process *process;
};

static struct fixture start(struct live_options options) {
	struct live_server *server = live_server_start(options);
	const char *program = options.kind == LIVE_XVFB ? EXAMPLE_X11 : EXAMPLE_WAYLAND;
	return (struct fixture){server, live_spawn(server, LIVE_COMMAND(program))};
}

/* Waits for a screen that has a window of this size with whole squares, and no trail behind them.
 */
static void await_picture(const struct fixture *fixture, int width, int height) {
	for (struct live_wait wait = {0};;) {
		pixman_image_t *screen = live_screenshot(fixture->server);
		const uint32_t *pixels = pixman_image_get_data(screen);
		int background = 0, squares = 0;
		for (int i = pixman_image_get_width(screen) * pixman_image_get_height(screen); i-- > 0;) {
			background += (pixels[i] & 0xffffff) == BACKGROUND;
			squares += (pixels[i] >> 8 & 0xff) == SQUARE_GREEN;
		}
		pixman_image_unref(screen);
		if (squares == SQUARE_PIXELS && background + squares == width * height) {
			return;
		}
		ck_assert_msg(live_keep_waiting(&wait), "%d pixels of background and %d of squares: %s",
			background, squares, live_tail(fixture->process->err));
	}
}

/* The first frame of a size is painted whole, so look again after partial ones. */
static void expect_animation(const struct fixture *fixture, int width, int height) {
	await_picture(fixture, width, height);
	live_await_motion(fixture->server);
	await_picture(fixture, width, height);
}

static void expect_sleep(const struct fixture *fixture) {
	live_process_await_idle(fixture->process, 100, 0);
}

static void expect_clean_exit(const struct fixture *fixture) {
	ck_assert_int_eq(live_process_wait(fixture->process), 0);
	ck_assert_str_eq(fixture->process->err, "");
	live_process_destroy(fixture->process);
	live_server_stop(fixture->server);
}

START_TEST(on_sway_it_resizes_sleeps_and_closes) {
	const struct fixture fixture =
		start((struct live_options){.kind = LIVE_SWAY, .width = 700, .height = 300});
	expect_animation(&fixture, 700, 300);
	// At this height the squares move by less than a pixel, so no frame has damage.
	live_swaymsg(fixture.server, "output HEADLESS-1 mode 700x13");
	await_picture(&fixture, 700, 13);
	// At this one they cannot move at all.
	live_swaymsg(fixture.server, "output HEADLESS-1 mode 700x12");
	await_picture(&fixture, 700, 12);
	expect_sleep(&fixture);
	live_swaymsg(fixture.server, "output HEADLESS-1 mode 530x350");
	expect_animation(&fixture, 530, 350);
	live_swaymsg(fixture.server, "workspace 2");
	expect_sleep(&fixture);
	live_swaymsg(fixture.server, "workspace 1");
	expect_animation(&fixture, 530, 350);
	live_swaymsg(fixture.server, "kill");
	expect_clean_exit(&fixture);
}
END_TEST

/* The compositor's verifier proves that the damage is enough, and its count that it is partial. */
START_TEST(on_wayland_it_sends_only_what_moves) {
	struct live_process *process = live_spawn(NULL,
		LIVE_COMMAND(DAMAGE_COMPOSITOR, "--backend", "headless", "--size", "800x600", "--verify",
			"--json", "--", "env", "WAYLAND_DEBUG=client", EXAMPLE_WAYLAND));
	for (struct live_wait wait = {0}; live_count(process->err, ".done(") < 30;) {
		ck_assert(live_keep_waiting(&wait) && live_process_poll(process));
	}
	ck_assert_int_eq(kill(process->pid, SIGTERM), 0);
	ck_assert_msg(live_process_wait(process) == 0, "%s", live_tail(process->err));
	const double commits = live_json_number(process->out, "commits");
	ck_assert_double_eq(live_json_number(process->out, "stale_pixels"), 0);
	ck_assert_double_lt(
		live_json_number(process->out, "uploaded_pixels"), 0.85 * commits * WIDTH * HEIGHT);
	live_process_destroy(process);
}
END_TEST

static xcb_atom_t intern_atom(xcb_connection_t *connection, const char *name) {
	xcb_intern_atom_reply_t *reply = xcb_intern_atom_reply(
		connection, xcb_intern_atom(connection, true, (uint16_t)strlen(name), name), NULL);
	ck_assert_ptr_nonnull(reply);
	const xcb_atom_t atom = reply->atom;
	free(reply);
	return atom;
}

static xcb_window_t only_child(xcb_connection_t *connection, xcb_window_t root) {
	xcb_query_tree_reply_t *tree =
		xcb_query_tree_reply(connection, xcb_query_tree(connection, root), NULL);
	ck_assert(tree != NULL && tree->children_len == 1);
	const xcb_window_t child = xcb_query_tree_children(tree)[0];
	free(tree);
	return child;
}

/* Waits until the server has carried out a request. */
static void check_request(xcb_connection_t *connection, xcb_void_cookie_t cookie) {
	ck_assert_ptr_null(xcb_request_check(connection, cookie));
}

/* The test does what a window manager would. The second round has no MIT-SHM. */
START_TEST(on_x11_it_resizes_sleeps_and_closes) {
	const struct fixture fixture =
		start((struct live_options){.kind = LIVE_XVFB, .no_shm = _i == 1});
	expect_animation(&fixture, WIDTH, HEIGHT);
	xcb_connection_t *x = xcb_connect(fixture.server->display, NULL);
	const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(x)).data->root;
	const xcb_window_t window = only_child(x, root);
	// At this height the squares cannot move.
	check_request(
		x, xcb_configure_window_checked(x, window, XCB_CONFIG_WINDOW_HEIGHT, (uint32_t[]){12}));
	await_picture(&fixture, WIDTH, 12);
	expect_sleep(&fixture);
	check_request(x,
		xcb_configure_window_checked(
			x, window, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, (uint32_t[]){530, 470}));
	expect_animation(&fixture, 530, 470);

	check_request(x, xcb_unmap_window_checked(x, window));
	expect_sleep(&fixture);
	check_request(x, xcb_map_window_checked(x, window));
	expect_animation(&fixture, 530, 470);

	const xcb_window_t cover = xcb_generate_id(x);
	xcb_create_window(x, XCB_COPY_FROM_PARENT, cover, root, 0, 0, 640, 480, 0,
		XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, XCB_CW_BACK_PIXEL, (uint32_t[]){0});
	check_request(x, xcb_map_window_checked(x, cover));
	expect_sleep(&fixture);
	check_request(x, xcb_destroy_window_checked(x, cover));
	expect_animation(&fixture, 530, 470);

	const xcb_client_message_event_t delete = {XCB_CLIENT_MESSAGE, .format = 32, .window = window,
		.type = intern_atom(x, "WM_PROTOCOLS"),
		.data.data32 = {intern_atom(x, "WM_DELETE_WINDOW")}};
	check_request(x,
		_i == 0 ? xcb_send_event_checked(x, false, window, 0, (const char *)&delete)
				: xcb_destroy_window_checked(x, window));
	xcb_disconnect(x);
	expect_clean_exit(&fixture);
}
END_TEST

START_TEST(it_outlasts_a_pause_and_reports_a_lost_server) {
	// Weston places a window at random, and wholly on a screen of this size.
	const struct fixture fixture = start((struct live_options){
		.kind = _i == 0 ? LIVE_WESTON : LIVE_XVFB, .width = 700, .height = 500});
	await_picture(&fixture, WIDTH, HEIGHT);
	live_server_pause(fixture.server);
	// On X11 the clock goes on, but both buffers stay busy.
	live_process_await_idle(fixture.process, 100, _i == 0 ? 0 : 20000);
	live_server_resume(fixture.server);
	expect_animation(&fixture, WIDTH, HEIGHT);
	live_server_kill(fixture.server);
	live_expect_failure(fixture.process, 1, "the connection to the display server is broken");
	live_server_stop(fixture.server);
}
END_TEST

START_TEST(without_a_display_it_says_so) {
	live_expect_failure(live_spawn(NULL, LIVE_COMMAND(EXAMPLE_X11)), 1, "check DISPLAY");
	live_expect_failure(
		live_spawn(NULL, LIVE_COMMAND("env", "XDG_RUNTIME_DIR=/nonexistent", EXAMPLE_WAYLAND)), 1,
		"check WAYLAND_DISPLAY");
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_WESTON);
	live_require(LIVE_SWAY);
	live_require(LIVE_XVFB);
	tcase_add_test(tests, on_sway_it_resizes_sleeps_and_closes);
	tcase_add_test(tests, on_wayland_it_sends_only_what_moves);
	tcase_add_loop_test(tests, on_x11_it_resizes_sleeps_and_closes, 0, 2);
	tcase_add_loop_test(tests, it_outlasts_a_pause_and_reports_a_lost_server, 0, 2);
	tcase_add_test(tests, without_a_display_it_says_so);
}
