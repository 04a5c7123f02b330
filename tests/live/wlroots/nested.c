/* Nested compositors, which have what headless ones lack: several buffers, and a pointer. */
#include <stdlib.h>
#include <string.h>
#include <xcb/xfixes.h>

#include "fixture.h"
#include "support/suite.h"

/* The size of the X11 back end's window. */
static const struct live_options xvfb = {.kind = LIVE_XVFB, .width = 1024, .height = 768};

static void start_nested(
	struct session pair[SIDES], struct setup *setup, struct live_options host) {
	setup->hosts[STOCK] = live_server_start(host);
	setup->hosts[OURS] = live_server_start(host);
	pair_start(pair, setup);
}

static void stop_nested(struct session pair[SIDES], const struct setup *setup) {
	pair_stop(pair);
	live_server_stop(setup->hosts[STOCK]);
	live_server_stop(setup->hosts[OURS]);
}

static void run_on_hosts(const struct setup *setup, const char *const *command) {
	live_run(setup->hosts[STOCK], command);
	live_run(setup->hosts[OURS], command);
}

static void expect_hosts(const struct setup *setup, uint32_t color) {
	expect_alike(setup->hosts[STOCK], setup->hosts[OURS], (struct likeness){.color = color});
}

/* Exact damage, and so much that it is covered. */
static const struct {
	enum compositor compositor;
	const char *config, *work, *places, *size;
} scattered[] = {
	{SWAY, "default_border none", "scatter", "30", "1280x720"},
	{SWAY, "default_border none\noutput WL-1 transform 90", "scatter", "30", "720x1280"},
	{SWAY, "default_border none", "clusters", "1000", "1280x720"},
	{CAGE, NULL, "scatter", "30", "1280x720"},
};

/* The host keeps the last buffer, so each frame is painted over an older one. */
START_TEST(older_buffers_catch_up) {
	struct setup setup = {.compositor = scattered[_i].compositor, .config = scattered[_i].config};
	struct session pair[SIDES];
	start_nested(pair, &setup, (struct live_options){LIVE_SWAY, .width = 1280, .height = 720});
	pair_spawn(
		pair, LIVE_COMMAND(SWAY_CLIENT, scattered[_i].work, "xrgb", "1", scattered[_i].places));
	pair_show_frames(pair, 0, scattered[_i].size);
	pair_expect(pair, (struct likeness){0});
	for (int frames = 4; frames > 1; frames--) {
		pair_show_frames(pair, frames, scattered[_i].size);
		pair_expect(pair, (struct likeness){.at_once = true});
	}
	expect_hosts(&setup, 0);
	stop_nested(pair, &setup);
}
END_TEST

static const char *const cursor_outputs[] = {
	"default_border none", "default_border none\noutput X11-1 transform 90"};

/* Frames come first: until its window is mapped, the compositor would miss the pointer's motion. */
static void start_with_pointer(struct session pair[SIDES], struct setup *setup) {
	start_nested(pair, setup, xvfb);
	pair_spawn(pair, LIVE_COMMAND(SWAY_CLIENT, "scatter", "xrgb", "1", "60"));
	pair_show_frames(pair, 3, "");
	run_on_hosts(setup, LIVE_COMMAND("xdotool", "mousemove", "300", "200"));
}

/* The cursor's white, which the client's picture lacks. */
enum {
	CURSOR_COLOR = 0xffffff
};

START_TEST(a_software_cursor_looks_the_same) {
	struct setup setup = {SWAY, cursor_outputs[_i], .variable = "WLR_NO_HARDWARE_CURSORS=1"};
	struct session pair[SIDES];
	start_with_pointer(pair, &setup);
	expect_hosts(&setup, CURSOR_COLOR);
	run_on_hosts(&setup, LIVE_COMMAND("xdotool", "mousemove", "700", "500"));
	pair_show_frames(pair, 4, "");
	expect_hosts(&setup, CURSOR_COLOR);
	stop_nested(pair, &setup);
}
END_TEST

static xcb_xfixes_get_cursor_image_reply_t *get_cursor(const struct live_server *server) {
	xcb_connection_t *connection = xcb_connect(server->display, NULL);
	free(xcb_xfixes_query_version_reply(
		connection, xcb_xfixes_query_version(connection, 4, 0), NULL));
	xcb_xfixes_get_cursor_image_reply_t *cursor = xcb_xfixes_get_cursor_image_reply(
		connection, xcb_xfixes_get_cursor_image(connection), NULL);
	xcb_disconnect(connection);
	return cursor;
}

/* The X server's own cursor has no translucent pixels. */
static bool is_smooth(const xcb_xfixes_get_cursor_image_reply_t *cursor) {
	for (int i = 0; cursor != NULL && i < cursor->width * cursor->height; i++) {
		const uint32_t alpha = xcb_xfixes_get_cursor_image_cursor_image(cursor)[i] >> 24;
		if (alpha != 0 && alpha != 0xff) {
			return true;
		}
	}
	return false;
}

/* wlroots paints this cursor into a buffer of its own, and reads it back. */
START_TEST(a_hardware_cursor_looks_the_same) {
	struct setup setup = {.compositor = SWAY, .config = cursor_outputs[_i]};
	struct session pair[SIDES];
	start_with_pointer(pair, &setup);
	struct live_wait wait = {0};
	for (bool is_same = false; !is_same;) {
		xcb_xfixes_get_cursor_image_reply_t *stock = get_cursor(setup.hosts[STOCK]);
		xcb_xfixes_get_cursor_image_reply_t *ours = get_cursor(setup.hosts[OURS]);
		is_same = is_smooth(stock) && is_smooth(ours) && ours->width == stock->width &&
			ours->height == stock->height &&
			memcmp(xcb_xfixes_get_cursor_image_cursor_image(ours),
				xcb_xfixes_get_cursor_image_cursor_image(stock),
				sizeof(uint32_t) * ours->width * ours->height) == 0;
		free(stock);
		free(ours);
		ck_assert_msg(is_same || live_keep_waiting(&wait), "the cursors differ, or are not set");
	}
	stop_nested(pair, &setup);
}
END_TEST

/* labwc outlines the place where a window would snap if it paints on the CPU, and else fills it. */
START_TEST(labwc_chooses_its_cheaper_overlay) {
	struct setup setup = {
		.compositor = LABWC, .config = "snapping.overlay.edge.border.color: #ff00ff"};
	struct session pair[SIDES];
	start_nested(pair, &setup, xvfb);
	pair_spawn(pair,
		LIVE_COMMAND("foot", "--config=/dev/null", "--override=colors.background=123456",
			"--window-size-pixels=400x300", "sleep", "300"));
	expect_hosts(&setup, 0x123456);
	// Drags the window from the middle of the screen to its left edge.
	run_on_hosts(&setup,
		LIVE_COMMAND("xdotool", "mousemove", "500", "380", "keydown", "alt", "mousedown", "1",
			"mousemove", "450", "380", "mousemove", "300", "380", "mousemove", "0", "380"));
	expect_hosts(&setup, 0xff00ff);
	stop_nested(pair, &setup);
}
END_TEST

void add_tests(TCase *tests) {
	require_compositors();
	live_require(LIVE_SWAY);
	live_require(LIVE_XVFB);
	live_require_program("foot");
	live_require_program("xdotool");
	tcase_add_loop_test(tests, older_buffers_catch_up, 0, LENGTH(scattered));
	tcase_add_loop_test(tests, a_software_cursor_looks_the_same, 0, LENGTH(cursor_outputs));
	tcase_add_loop_test(tests, a_hardware_cursor_looks_the_same, 0, LENGTH(cursor_outputs));
	tcase_add_test(tests, labwc_chooses_its_cheaper_overlay);
}
