/* What damage-vnc's viewers see equals the source, and what moved comes as copies. */
#include <xcb/randr.h>

#include "fixture.h"
#include "support/suite.h"

static struct viewer *add_viewer(struct fixture *fixture, struct viewer_options options) {
	return fixture_add(fixture, viewer_connect(fixture->port, options));
}

/* Waits until the screen differs from `before`, which it frees, and the viewers have followed. */
static void expect_change(struct fixture *fixture, pixman_image_t *before) {
	struct live_wait wait = {0};
	for (bool is_same = true; is_same;) {
		ck_assert_msg(live_keep_waiting(&wait), "the screen stands still");
		pixman_image_t *now = live_screenshot(fixture->source);
		is_same = live_count_differences(now, before, 0, 0) == 0;
		pixman_image_unref(now);
	}
	pixman_image_unref(before);
	fixture_expect_pictures(fixture);
}

/* Runs an xdotool script, which must change the screen. */
static void act(struct fixture *fixture, const char *const *command) {
	pixman_image_t *before = live_screenshot(fixture->source);
	live_run(fixture->source, command);
	expect_change(fixture, before);
}

static void drag(struct fixture *fixture, const char *class, int x, int y) {
	for (int step = 1; step <= 3; step++) {
		char left[16], top[16];
		snprintf(left, sizeof(left), "%d", x + 13 * step);
		snprintf(top, sizeof(top), "%d", y + 7 * step);
		act(fixture,
			LIVE_COMMAND(
				"xdotool", "search", "--onlyvisible", "--class", class, "windowmove", left, top));
	}
}

/* Since the last call, more pixels must have been copied than drawn. */
static void expect_mostly_copies(struct viewer *viewer, const char *action) {
	ck_assert_msg(viewer->copied_pixels > viewer->drawn_pixels, "%s: %d pixels copied, %d drawn",
		action, (int)viewer->copied_pixels, (int)viewer->drawn_pixels);
	viewer->copied_pixels = viewer->drawn_pixels = 0;
}

/* Fills the terminal, and then prints two lines for each that it reads. */
static const char terminal_script[] =
	"lines() { seq $1 $2 | while read -r i; do echo $i $((i * i * 7919)) $((i * 104729)) "
	"$((i * i * i * 611953)) $((i * 15485863)); done; }; "
	"lines 100 130; printf '\\033]2;ready\\007'; n=200; "
	"while read -r _; do lines $n $((n + 1)); n=$((n + 2)); done";

START_TEST(every_viewer_follows_an_xterm) {
	struct fixture fixture = fixture_start((struct live_options){.width = 643, .height = 401});
	struct live_process *xterm = live_spawn(fixture.source,
		LIVE_COMMAND("xterm", "-geometry", "60x24+120+40", "-e", "sh", "-c", terminal_script));
	struct viewer *zrle = add_viewer(&fixture, (struct viewer_options){0});
	struct viewer *no_copies = add_viewer(&fixture, (struct viewer_options){.encodings = "zrle"});
	add_viewer(&fixture, (struct viewer_options){"copyrect hextile", .format = PIXMAN_x8b8g8r8});
	add_viewer(&fixture, (struct viewer_options){.encodings = "tight copyrect"});
	add_viewer(&fixture, (struct viewer_options){.cannot_resize = true});
	add_viewer(&fixture, (struct viewer_options){"corre copyrect", .area = {101, 53, 250, 200}});
	struct viewer *stalled = viewer_connect(fixture.port, (struct viewer_options){0});
	live_run(fixture.source,
		LIVE_COMMAND(
			"xdotool", "search", "--sync", "--name", "^ready$", "mousemove", "300", "200"));
	fixture_add(&fixture, stalled);
	act(&fixture, LIVE_COMMAND("xdotool", "type", "hello"));
	fixture.viewer_count--;

	zrle->copied_pixels = zrle->drawn_pixels = 0;
	for (int step = 0; step < 4; step++) {
		act(&fixture, LIVE_COMMAND("xdotool", "key", "Return"));
	}
	expect_mostly_copies(zrle, "scrolling");
	drag(&fixture, "xterm", 120, 40);
	expect_mostly_copies(zrle, "dragging");
	act(&fixture, LIVE_COMMAND("xdotool", "type", "goodbye"));
	ck_assert_uint_eq(no_copies->copied_pixels, 0);

	const uint64_t updates = stalled->updates;
	fixture_add(&fixture, stalled);
	fixture_expect_pictures(&fixture);
	// One update for the request that it had made, and one for all the rest.
	ck_assert_uint_le(stalled->updates - updates, 3);
	live_process_destroy(xterm);
	fixture_expect_pictures(&fixture);
	fixture_stop(&fixture);
}
END_TEST

START_TEST(viewers_follow_a_gtk_program) {
	struct fixture fixture = fixture_start((struct live_options){.width = 800, .height = 500});
	struct live_process *gtk = live_spawn(fixture.source,
		LIVE_COMMAND("env", "GDK_BACKEND=x11", "NO_AT_BRIDGE=1", "GDK_CORE_DEVICE_EVENTS=1",
			"DBUS_SESSION_BUS_ADDRESS=disabled:", "gtk3-demo"));
	struct viewer *fast = add_viewer(&fixture, (struct viewer_options){0});
	struct viewer *stalled = viewer_connect(fixture.port, (struct viewer_options){0});
	live_run(fixture.source,
		LIVE_COMMAND("xdotool", "search", "--sync", "--onlyvisible", "--class", "gtk3-demo",
			"mousemove", "100", "250"));
	// The list may not be painted yet, and ignores the wheel until it is.
	struct live_wait wait = {0};
	for (int step = 0; fast->copied_pixels < 100000; step++) {
		ck_assert_msg(live_keep_waiting(&wait), "scrolling gives no copies");
		live_run(fixture.source, LIVE_COMMAND("xdotool", "click", step % 8 < 4 ? "5" : "4"));
		fixture_expect_pictures(&fixture);
	}
	fast->copied_pixels = 0;
	drag(&fixture, "gtk3-demo", 0, 0);
	ck_assert_uint_gt(fast->copied_pixels, 100000);
	fixture_add(&fixture, stalled);
	fixture_expect_pictures(&fixture);
	live_process_destroy(gtk);
	fixture_stop(&fixture);
}
END_TEST

static void move(const struct x11_client *x11, int x, int y) {
	x11_client_configure(x11, (xcb_rectangle_t){(int16_t)x, (int16_t)y, 160, 120});
}

START_TEST(a_slow_viewer_gets_the_moves_of_two_windows_in_one_update) {
	struct fixture fixture = fixture_start((struct live_options){0});
	const struct x11_client other =
		x11_client_start(fixture.source, (xcb_rectangle_t){400, 300, 160, 120});
	fixture_paint(&other, 2);
	add_viewer(&fixture, (struct viewer_options){0});
	struct viewer *slow = add_viewer(&fixture, (struct viewer_options){0});
	fixture_expect_pictures(&fixture);
	fixture.viewer_count--;
	for (int step = 1; step <= 12; step++) {
		move(&fixture.x11, 10 + 3 * step, 10 + step);
		move(&other, 400 - step, 300 - 2 * step);
		fixture_expect_pictures(&fixture);
	}
	*slow =
		(struct viewer){slow->options, slow->client, slow->picture, .copy_rect = slow->copy_rect};
	fixture_add(&fixture, slow);
	fixture_expect_pictures(&fixture);
	ck_assert_uint_le(slow->updates, 2);
	ck_assert_int_ge(slow->most_distances, 2);
	expect_mostly_copies(slow, "catching up");
	xcb_disconnect(other.connection);
	fixture_stop(&fixture);
}
END_TEST

static const struct {
	int32_t depth;
	pixman_format_code_t format;
} depths[] = {{16, PIXMAN_r5g6b5}, {16, PIXMAN_x8r8g8b8}, {30, PIXMAN_x8r8g8b8}};

START_TEST(other_depths_are_converted) {
	struct fixture fixture = fixture_start(
		(struct live_options){.width = 322, .height = 201, .depth = depths[_i].depth});
	struct viewer *viewer =
		add_viewer(&fixture, (struct viewer_options){.format = depths[_i].format});
	fixture_expect_pictures(&fixture);
	move(&fixture.x11, 31, 22);
	fixture_expect_pictures(&fixture);
	ck_assert_uint_gt(viewer->copied_pixels, 0);
	fixture_stop(&fixture);
}
END_TEST

START_TEST(a_viewer_gets_what_it_asks_for_again_or_late) {
	struct fixture fixture = fixture_start((struct live_options){0});
	struct viewer *viewer = add_viewer(&fixture, (struct viewer_options){.area = {0, 0, 90, 70}});
	fixture_expect_pictures(&fixture);
	move(&fixture.x11, 40, 30);
	fixture_expect_pictures(&fixture);

	// What it never asked for is still owed to it, and no copy may read that.
	viewer->options.area.width = 0;
	viewer->client->updateRect.w = viewer->client->width;
	viewer->client->updateRect.h = viewer->client->height;
	move(&fixture.x11, 50, 45);
	fixture_expect_pictures(&fixture);

	pixman_fill(
		pixman_image_get_data(viewer->picture), viewer->client->width, 32, 60, 60, 50, 40, 1);
	ck_assert(SendFramebufferUpdateRequest(viewer->client, 60, 60, 50, 40, FALSE));
	fixture_expect_pictures(&fixture);
	fixture_stop(&fixture);
}
END_TEST

START_TEST(no_copy_leaves_the_part_that_a_current_viewer_asks_for) {
	struct fixture fixture = fixture_start((struct live_options){0});
	struct viewer *viewer = add_viewer(&fixture, (struct viewer_options){0});
	fixture_expect_pictures(&fixture);
	viewer->options.area = (pixman_rectangle32_t){0, 0, 300, 200};
	viewer->client->updateRect.w = 300;
	viewer->client->updateRect.h = 200;
	// The first move answers its last request for everything, and the second crosses the edge.
	move(&fixture.x11, 40, 30);
	fixture_expect_pictures(&fixture);
	move(&fixture.x11, 200, 130);
	fixture_expect_pictures(&fixture);
	fixture_stop(&fixture);
}
END_TEST

START_TEST(the_first_update_is_current_after_a_time_without_viewers) {
	struct fixture fixture = fixture_start((struct live_options){0});
	fixture_paint(&fixture.x11, 2);
	struct viewer *viewer = add_viewer(&fixture, (struct viewer_options){0});
	while (viewer->drawn_pixels == 0) {
		ck_assert(HandleRFBServerMessage(viewer->client));
	}
	pixman_image_t *screen = live_screenshot(fixture.source);
	ck_assert_uint_eq(viewer_count_differences(viewer, screen), 0);
	pixman_image_unref(screen);
	fixture_stop(&fixture);
}
END_TEST

static void send_bytes(int socket, const void *bytes, size_t count) {
	ck_assert_int_eq(write(socket, bytes, count), (ssize_t)count);
}

START_TEST(viewers_that_block_delay_no_other_and_recover) {
	struct fixture fixture = fixture_start((struct live_options){.width = 1280, .height = 800});
	const int greeting = fixture_connect(&fixture, "127.0.0.1");
	char reply[12];
	ck_assert_int_eq(recv(greeting, reply, 12, MSG_WAITALL), 12);
	send_bytes(greeting, "RFB 003", 7);
	struct viewer *half_way = viewer_connect(fixture.port, (struct viewer_options){0});
	const uint8_t request[] = {rfbFramebufferUpdateRequest, 1, 0, 0, 0, 0, 5, 0, 3, 32};
	send_bytes(half_way->client->sock, request, 4);
	struct viewer *not_reading =
		viewer_connect(fixture.port, (struct viewer_options){.encodings = "copyrect raw"});

	add_viewer(&fixture, (struct viewer_options){0});
	for (int step = 1; step <= 6; step++) {
		// 4 MB each, so the socket's buffers are soon full.
		ck_assert(SendFramebufferUpdateRequest(not_reading->client, 0, 0, 1280, 800, FALSE));
		move(&fixture.x11, 10 + 9 * step, 10 + 5 * step);
		fixture_expect_pictures(&fixture);
	}

	send_bytes(greeting, ".008\n", 5);
	ck_assert_int_eq(recv(greeting, reply, 2, MSG_WAITALL), 2);
	ck_assert_int_eq(reply[1], rfbNoAuth);
	send_bytes(half_way->client->sock, request + 4, sizeof(request) - 4);
	fixture_add(&fixture, half_way);
	fixture_add(&fixture, not_reading);
	fixture_expect_pictures(&fixture);

	// Nor do they keep the server from ending.
	send_bytes(half_way->client->sock, request, 4);
	ck_assert(SendFramebufferUpdateRequest(not_reading->client, 0, 0, 1280, 800, FALSE));
	fixture_stop(&fixture);
	close(greeting);
}
END_TEST

/* Xvfb's one output must be off before the screen can be smaller than it. */
static void resize_screen(struct fixture *fixture, uint16_t width, uint16_t height) {
	const struct x11_client *x11 = &fixture->x11;
	xcb_connection_t *connection = x11->connection;
	xcb_randr_get_screen_resources_reply_t *resources = xcb_randr_get_screen_resources_reply(
		connection, xcb_randr_get_screen_resources(connection, x11->root), NULL);
	ck_assert_ptr_nonnull(resources);
	free(xcb_randr_set_crtc_config_reply(connection,
		xcb_randr_set_crtc_config(connection, *xcb_randr_get_screen_resources_crtcs(resources),
			XCB_CURRENT_TIME, resources->config_timestamp, 0, 0, XCB_NONE,
			XCB_RANDR_ROTATION_ROTATE_0, 0, NULL),
		NULL));
	free(resources);
	x11_client_check(
		x11, xcb_randr_set_screen_size_checked(connection, x11->root, width, height, 100, 100));
	fixture->source->options.width = width;
	fixture->source->options.height = height;
}

START_TEST(viewers_follow_a_resize_or_are_disconnected) {
	struct fixture fixture = fixture_start((struct live_options){0});
	struct viewer *fast = add_viewer(&fixture, (struct viewer_options){0});
	struct viewer *stalled = viewer_connect(fixture.port, (struct viewer_options){0});
	struct viewer *fixed =
		viewer_connect(fixture.port, (struct viewer_options){.cannot_resize = true});
	fixture_expect_pictures(&fixture);

	resize_screen(&fixture, 401, 303);
	// A resize clears every window.
	fixture_paint(&fixture.x11, 2);
	fixture_expect_pictures(&fixture);
	ck_assert_int_eq(fast->client->width, 401);
	for (struct live_wait wait = {0}; viewer_read(fixed);) {
		ck_assert(live_keep_waiting(&wait));
	}
	live_process_await(fixture.server, "cannot follow a resize");
	viewer_destroy(fixed);
	move(&fixture.x11, 30, 40);
	fixture_expect_pictures(&fixture);
	ck_assert_uint_gt(fast->copied_pixels, 0);

	// Back to the size that the stalled viewer has.
	resize_screen(&fixture, 640, 480);
	fixture_expect_pictures(&fixture);
	fixture_add(&fixture, stalled);
	fixture_expect_pictures(&fixture);
	fixture_stop(&fixture);
}
END_TEST

START_TEST(a_new_viewer_is_told_the_size_after_a_resize_that_nobody_saw) {
	struct fixture fixture = fixture_start((struct live_options){0});
	resize_screen(&fixture, 401, 303);
	live_process_await_idle(fixture.server, 100, 0);
	const struct viewer *viewer =
		add_viewer(&fixture, (struct viewer_options){.cannot_resize = true});
	ck_assert_int_eq(viewer->client->width, 401);
	fixture_expect_pictures(&fixture);
	fixture_stop(&fixture);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	live_require_program("xterm");
	live_require_program("xdotool");
	live_require_program("gtk3-demo");
	tcase_add_test(tests, every_viewer_follows_an_xterm);
	tcase_add_test(tests, viewers_follow_a_gtk_program);
	tcase_add_test(tests, a_slow_viewer_gets_the_moves_of_two_windows_in_one_update);
	tcase_add_loop_test(tests, other_depths_are_converted, 0, LENGTH(depths));
	tcase_add_test(tests, a_viewer_gets_what_it_asks_for_again_or_late);
	tcase_add_test(tests, no_copy_leaves_the_part_that_a_current_viewer_asks_for);
	tcase_add_test(tests, the_first_update_is_current_after_a_time_without_viewers);
	tcase_add_test(tests, viewers_that_block_delay_no_other_and_recover);
	tcase_add_test(tests, viewers_follow_a_resize_or_are_disconnected);
	tcase_add_test(tests, a_new_viewer_is_told_the_size_after_a_resize_that_nobody_saw);
}
