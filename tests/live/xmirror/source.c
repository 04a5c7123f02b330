/* The X11 damage source on Xvfb. */
#include <check.h>
#include <stdlib.h>

#include "source_fixture.h"
#include "support/suite.h"

static const xcb_rectangle_t initial_geometry = {30, 20, 201, 150};

static const struct setup {
	struct live_options server;
	bool no_shm;
} setups[] = {
	{.server = {.kind = LIVE_XVFB}},
	{.server = {.kind = LIVE_XVFB, .no_shm = true}},
	{.server = {.kind = LIVE_XVFB, .depth = 16}},
	{.server = {.kind = LIVE_XVFB, .depth = 16}, .no_shm = true},
	{.server = {.kind = LIVE_XVFB, .depth = 30}},
};

static void start(struct setup setup) {
	connect_to(setup.server, initial_geometry);
	watch(client.window, setup.no_shm);
}

/* Fetches and compares. Only the off-screen part of the window may differ. */
static void expect_window_at(xcb_rectangle_t geometry, uint64_t off_screen) {
	ck_assert_int_eq(dispatch_and_fetch(), DMG_OK);
	ck_assert_int_eq(pixman_image_get_width(image), geometry.width);
	ck_assert_int_eq(pixman_image_get_height(image), geometry.height);
	pixman_image_t *screen = live_screenshot(server);
	ck_assert_uint_eq(live_count_differences(screen, copy, geometry.x, geometry.y), off_screen);
	pixman_image_unref(screen);
}

static void fill_random_rects(unsigned int *seed, int count) {
	for (int i = 0; i < count; i++) {
		const xcb_rectangle_t rect = {(int16_t)(rand_r(seed) % 220 - 10),
			(int16_t)(rand_r(seed) % 150), (uint16_t)(rand_r(seed) % 9 + 1), 3};
		x11_client_fill(&client, rect, (uint32_t)rand_r(seed));
	}
}

START_TEST(only_damage_is_fetched_and_the_copy_stays_equal) {
	const struct setup setup = setups[_i];
	start(setup);
	expect_window_at(initial_geometry, 0);
	dispatch_and_fetch();
	ck_assert(!dmg_xcb_source_is_due(source));
	ck_assert_int_eq(dispatch_and_fetch(), DMG_IDLE);

	x11_client_fill(&client, (xcb_rectangle_t){3, 5, 7, 3}, 0xff00ff);
	x11_client_fill(&client, (xcb_rectangle_t){190, 140, 5, 5}, 0x00ffff);
	expect_window_at(initial_geometry, 0);
	ck_assert_uint_eq(fetched_area, 7 * 3 + 5 * 5);
	unsigned int seed = 1;
	for (int count = 5; count < 500; count *= 3) {
		fill_random_rects(&seed, count);
		expect_window_at(initial_geometry, 0);
	}
	ck_assert(dmg_xcb_source_uses_shm(source) == !(setup.no_shm || setup.server.no_shm));
	stop();
}
END_TEST

static void draw_in_a_corner(void) {
	x11_client_fill(&client, (xcb_rectangle_t){0, 140, 10, 10}, 0xffff00);
}

static void unmap(void) {
	x11_client_check(&client, xcb_unmap_window_checked(client.connection, client.window));
}

static void map(void) {
	x11_client_check(&client, xcb_map_window_checked(client.connection, client.window));
}

START_TEST(drawing_after_the_event_or_during_the_fetch_is_not_lost) {
	start(setups[0]);
	expect_window_at(initial_geometry, 0);
	x11_client_fill(&client, (xcb_rectangle_t){0, 0, 10, 10}, 0xff0000);
	read_events();
	x11_client_fill(&client, (xcb_rectangle_t){10, 0, 10, 10}, 0x00ff00);
	mid_fetch_hook = draw_in_a_corner;
	ck_assert_int_eq(fetch(), DMG_OK);
	ck_assert(mid_fetch_hook == NULL);
	ck_assert_uint_eq(fetched_area, 200);
	expect_window_at(initial_geometry, 0);
	ck_assert_uint_eq(fetched_area, 100);
	stop();
}
END_TEST

START_TEST(a_failed_fetch_keeps_its_damage) {
	start(setups[_i]);
	expect_window_at(initial_geometry, 0);
	dispatch_and_fetch();
	draw_in_a_corner();
	read_events();
	mid_fetch_hook = unmap;
	ck_assert_int_eq(fetch(), DMG_ERROR_SERVER);
	ck_assert_uint_eq(live_count_differences(image, copy, 0, 0), 0);
	// With no background and no events dispatched, only the retained damage can trigger a fetch.
	const uint32_t none = XCB_BACK_PIXMAP_NONE;
	xcb_change_window_attributes(client.connection, client.window, XCB_CW_BACK_PIXMAP, &none);
	map();
	ck_assert_int_eq(fetch(), DMG_OK);
	ck_assert_uint_eq(fetched_area, 100);
	expect_window_at(initial_geometry, 0);
	ck_assert(dmg_xcb_source_uses_shm(source) == !setups[_i].server.no_shm);
	stop();
}
END_TEST

START_TEST(the_window_is_tracked_through_map_resize_and_destroy) {
	start(setups[_i]);
	unmap();
	ck_assert_int_eq(dispatch_and_fetch(), DMG_OK);
	ck_assert_int_eq(pixman_image_get_width(image), initial_geometry.width);
	map();
	expect_window_at(initial_geometry, 0);
	static const struct {
		xcb_rectangle_t geometry;
		int off_screen;
	} steps[] = {
		{{10, 10, 333, 201}, 0},
		{{10, 10, 55, 41}, 0},
		{{-51, -3, 201, 150}, 201 * 150 - 150 * 147},
		{{539, 379, 201, 150}, 201 * 150 - 101 * 101},
		{{30, 20, 201, 150}, 0},
	};
	unsigned int seed = 2;
	for (size_t i = 0; i < sizeof(steps) / sizeof(*steps); i++) {
		x11_client_configure(&client, steps[i].geometry);
		expect_window_at(steps[i].geometry, (uint64_t)steps[i].off_screen);
		fill_random_rects(&seed, 300);
		expect_window_at(steps[i].geometry, (uint64_t)steps[i].off_screen);
	}
	unmap();
	ck_assert_int_eq(dispatch_and_fetch(), DMG_IDLE);
	x11_client_check(&client, xcb_destroy_window_checked(client.connection, client.window));
	ck_assert_int_eq(dispatch_and_fetch(), DMG_ERROR_STALE_HANDLE);
	ck_assert(!dmg_xcb_source_is_due(source));
	ck_assert_int_eq(dispatch_and_fetch(), DMG_ERROR_STALE_HANDLE);
	ck_assert_uint_eq(live_count_differences(image, copy, 0, 0), 0);
	stop();
}
END_TEST

START_TEST(the_callers_event_mask_is_kept_and_failures_are_reported) {
	connect_to(setups[0].server, initial_geometry);
	const uint32_t mask = XCB_EVENT_MASK_PROPERTY_CHANGE;
	xcb_change_window_attributes(connection, client.root, XCB_CW_EVENT_MASK, &mask);
	ck_assert_int_eq(dmg_xcb_source_create(NULL, client.root, NULL, &source), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_xcb_source_create(connection, client.gc, NULL, &source), DMG_ERROR_SERVER);
	ck_assert_int_eq(dmg_xcb_source_create(connection, client.root, NULL, &source), DMG_OK);
	ck_assert_int_eq(dmg_xcb_source_fetch(source, &image, NULL), DMG_ERROR_INVALID);
	xcb_get_window_attributes_reply_t *attributes = xcb_get_window_attributes_reply(
		connection, xcb_get_window_attributes(connection, client.root), NULL);
	ck_assert(attributes != NULL && (attributes->your_event_mask & mask) != 0);
	free(attributes);
	expect_window_at((xcb_rectangle_t){0, 0, 640, 480}, 0);
	draw_in_a_corner();
	expect_window_at((xcb_rectangle_t){0, 0, 640, 480}, 0);
	ck_assert_uint_eq(fetched_area, 100);

	live_server_kill(server);
	ck_assert_ptr_null(xcb_wait_for_event(connection));
	ck_assert(dmg_xcb_source_is_due(source));
	ck_assert_int_eq(fetch(), DMG_ERROR_CONNECTION);
	stop();
}
END_TEST

START_TEST(a_missing_extension_returns_unsupported) {
	connect_to((struct live_options){.kind = LIVE_XVFB, .without = _i == 0 ? "DAMAGE" : "XFIXES"},
		initial_geometry);
	ck_assert_int_eq(
		dmg_xcb_source_create(connection, client.root, NULL, &source), DMG_ERROR_UNSUPPORTED);
	ck_assert_ptr_null(source);
	ck_assert_int_eq(xcb_connection_has_error(connection), 0);
	stop();
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	tcase_add_loop_test(tests, only_damage_is_fetched_and_the_copy_stays_equal, 0,
		sizeof(setups) / sizeof(*setups));
	tcase_add_test(tests, drawing_after_the_event_or_during_the_fetch_is_not_lost);
	tcase_add_loop_test(tests, a_failed_fetch_keeps_its_damage, 0, 2);
	tcase_add_loop_test(tests, the_window_is_tracked_through_map_resize_and_destroy, 0, 2);
	tcase_add_test(tests, the_callers_event_mask_is_kept_and_failures_are_reported);
	tcase_add_loop_test(tests, a_missing_extension_returns_unsupported, 0, 2);
}
