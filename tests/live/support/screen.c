/* Screenshots, and waiting for the screen to match an image. */
#include <check.h>
#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xcb/xcb.h>

#include "process.h"

static pixman_image_t *screenshot_x11(const struct live_server *server) {
	const struct live_options *options = &server->options;
	xcb_connection_t *connection = xcb_connect(server->display, NULL);
	ck_assert_int_eq(xcb_connection_has_error(connection), 0);
	const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
	xcb_get_image_reply_t *reply = xcb_get_image_reply(connection,
		xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, root, 0, 0, (uint16_t)options->width,
			(uint16_t)options->height, UINT32_MAX),
		NULL);
	ck_assert_ptr_nonnull(reply);

	pixman_format_code_t format = PIXMAN_x8r8g8b8;
	if (reply->depth != 24) {
		format = reply->depth == 16 ? PIXMAN_r5g6b5 : PIXMAN_x2r10g10b10;
	}
	pixman_image_t *image =
		pixman_image_create_bits(format, options->width, options->height, NULL, 0);
	ck_assert_ptr_nonnull(image);
	const int bytes = xcb_get_image_data_length(reply);
	ck_assert_int_eq(bytes, pixman_image_get_stride(image) * options->height);
	memcpy(pixman_image_get_data(image), xcb_get_image_data(reply), (size_t)bytes);
	free(reply);
	xcb_disconnect(connection);
	return image;
}

static pixman_image_t *screenshot_wayland(const struct live_server *server) {
	const char *const *weston = LIVE_COMMAND("weston-screenshooter");
	const char *const *grim = LIVE_COMMAND("grim", "-l", "0", "wayland-screenshot.png");
	live_process_finish(
		live_spawn_as(LIVE_TOOL, server, server->options.kind == LIVE_WESTON ? weston : grim));
	// Weston puts the time in the name.
	char pattern[64];
	snprintf(pattern, sizeof(pattern), "%s/wayland-screenshot*.png", server->folder);
	glob_t found;
	ck_assert_msg(glob(pattern, 0, NULL, &found) == 0, "no screenshot was written");
	pixman_image_t *image = live_load_png(found.gl_pathv[0]);
	ck_assert_int_eq(unlink(found.gl_pathv[0]), 0);
	globfree(&found);
	return image;
}

pixman_image_t *live_screenshot(const struct live_server *server) {
	return server->options.kind == LIVE_XVFB ? screenshot_x11(server) : screenshot_wayland(server);
}

static void fail_with_pictures(pixman_image_t *screen, pixman_image_t *expected, uint64_t wrong) {
	char screen_path[256], expected_path[256];
	const char *program = program_invocation_short_name;
	snprintf(screen_path, sizeof(screen_path), "%s-%d-screen.png", program, getpid());
	snprintf(expected_path, sizeof(expected_path), "%s-%d-expected.png", program, getpid());
	live_save_png(screen, screen_path);
	live_save_png(expected, expected_path);
	ck_abort_msg(
		"%s and %s differ in size or in %" PRIu64 " pixels", screen_path, expected_path, wrong);
}

static void expect(const struct live_server *server, pixman_image_t *expected, int32_t x, int32_t y,
	bool fills_screen) {
	struct live_wait wait = {0};
	for (bool equal = false; !equal;) {
		pixman_image_t *screen = live_screenshot(server);
		const bool same_size = pixman_image_get_width(screen) == pixman_image_get_width(expected) &&
			pixman_image_get_height(screen) == pixman_image_get_height(expected);
		const uint64_t wrong = live_count_differences(screen, expected, x, y);
		equal = wrong == 0 && (same_size || !fills_screen);
		if (!equal && !live_keep_waiting(&wait)) {
			fail_with_pictures(screen, expected, wrong);
		}
		pixman_image_unref(screen);
	}
}

void live_expect_screen(const struct live_server *server, pixman_image_t *expected) {
	expect(server, expected, 0, 0, true);
}

void live_expect_screen_at(
	const struct live_server *server, pixman_image_t *expected, int32_t x, int32_t y) {
	expect(server, expected, x, y, false);
}
