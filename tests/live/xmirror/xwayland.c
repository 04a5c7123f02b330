/* The X11 source on Xwayland, whose screen has no pixels when it is rootless. */
#include <check.h>
#include <xcb/composite.h>

#include "source_fixture.h"
#include "support/suite.h"

static const xcb_rectangle_t geometry = {30, 20, 200, 100};

static void start(bool is_rootless) {
	connect_to((struct live_options){.kind = LIVE_XWAYLAND, .is_rootless = is_rootless}, geometry);
}

/* As a compositor's window manager does. It gives each top-level window a pixmap. */
static void redirect_top_levels(void) {
	x11_client_check(&client,
		xcb_composite_redirect_subwindows_checked(
			client.connection, client.root, XCB_COMPOSITE_REDIRECT_MANUAL));
}

static void expect_drawing_at(int32_t x, int32_t y) {
	uint32_t color = 0xff8000;
	x11_client_fill(&client, (xcb_rectangle_t){7, 9, 1, 1}, color);
	read_events();
	ck_assert(dmg_xcb_source_is_due(source));
	ck_assert_int_eq(fetch(), DMG_OK);
	pixman_image_t *dot = pixman_image_create_bits(PIXMAN_x8r8g8b8, 1, 1, &color, 4);
	ck_assert_uint_eq(live_count_differences(copy, dot, x + 7, y + 9), 0);
	pixman_image_unref(dot);
}

START_TEST(a_rootless_root_is_unsupported_and_its_windows_work) {
	start(true);
	redirect_top_levels();
	const struct dmg_xcb_source_options options = {.size = sizeof(options), .no_shm = _i};
	ck_assert_int_eq(
		dmg_xcb_source_create(connection, client.root, &options, &source), DMG_ERROR_UNSUPPORTED);
	ck_assert_ptr_null(source);
	watch(client.window, _i);
	expect_drawing_at(0, 0);
	ck_assert(dmg_xcb_source_uses_shm(source) == !_i);
	stop();
}
END_TEST

START_TEST(a_rootful_root_works) {
	start(false);
	watch(client.root, _i);
	expect_drawing_at(geometry.x, geometry.y);
	stop();
}
END_TEST

START_TEST(a_lasting_refusal_is_not_due_until_the_window_changes) {
	start(true);
	watch(client.window, _i);
	enum dmg_status status = DMG_OK;
	for (int fetches = 0; read_events(), dmg_xcb_source_is_due(source); fetches++) {
		ck_assert_int_lt(fetches, 3);
		status = fetch();
	}
	ck_assert_int_eq(status, DMG_ERROR_UNSUPPORTED);
	ck_assert_int_eq(fetch(), DMG_ERROR_UNSUPPORTED);
	redirect_top_levels();
	expect_drawing_at(0, 0);
	stop();
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XWAYLAND);
	tcase_add_loop_test(tests, a_rootless_root_is_unsupported_and_its_windows_work, 0, 2);
	tcase_add_loop_test(tests, a_rootful_root_works, 0, 2);
	tcase_add_loop_test(tests, a_lasting_refusal_is_not_due_until_the_window_changes, 0, 2);
}
