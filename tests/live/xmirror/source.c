#include <check.h>
#include <damage/xcb.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "artist.h"
#include "support/suite.h"

static const xcb_rectangle_t home = {30, 20, 201, 150};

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

static struct live_server *server;
static struct artist artist;
static xcb_connection_t *connection;
static struct dmg_xcb_source *source;
static pixman_image_t *image;
/* Gets only the boxes that fetches report. */
static pixman_image_t *copy;
static uint64_t fetched_area;

/* Runs once, in the middle of a fetch: after its damage is taken, and before pixels are read. */
static void (*meddle)(void);

__attribute__((visibility("default"))) xcb_generic_error_t *xcb_request_check(
	xcb_connection_t *c, xcb_void_cookie_t cookie) {
	xcb_generic_error_t *(*real)(xcb_connection_t *, xcb_void_cookie_t);
	*(void **)&real = dlsym(RTLD_NEXT, "xcb_request_check");
	xcb_generic_error_t *error = real(c, cookie);
	void (*action)(void) = meddle;
	meddle = NULL;
	if (action != NULL) {
		action();
	}
	return error;
}

static void connect_to(struct live_options options) {
	server = live_server_start(options);
	artist = artist_start(server, home);
	connection = xcb_connect(server->display, NULL);
	source = NULL;
	copy = NULL;
}

static void start(struct setup setup) {
	connect_to(setup.server);
	const struct dmg_xcb_source_options options = {.size = sizeof(options), .no_shm = setup.no_shm};
	ck_assert_int_eq(dmg_xcb_source_create(connection, artist.window, &options, &source), DMG_OK);
}

/* No error of the source's may reach the caller. */
static void read_events(void) {
	free(xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), NULL));
	for (xcb_generic_event_t *event; (event = xcb_poll_for_event(connection)); free(event)) {
		ck_assert_int_ne(event->response_type, 0);
		const bool is_core = event->response_type <= XCB_GE_GENERIC;
		ck_assert(dmg_xcb_source_handle_event(source, event) == (!is_core && source != NULL));
	}
}

static void stop(void) {
	dmg_xcb_source_destroy(source);
	source = NULL;
	read_events();
	if (copy != NULL) {
		pixman_image_unref(copy);
	}
	xcb_disconnect(connection);
	xcb_disconnect(artist.connection);
	live_server_stop(server);
}

static enum dmg_status fetch(void) {
	struct dmg_boxes boxes;
	const enum dmg_status status = dmg_xcb_source_fetch(source, &image, &boxes);
	if (status != DMG_OK) {
		return status;
	}
	const int width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	if (copy == NULL || pixman_image_get_width(copy) != width ||
		pixman_image_get_height(copy) != height) {
		if (copy != NULL) {
			pixman_image_unref(copy);
		}
		copy = pixman_image_create_bits(pixman_image_get_format(image), width, height, NULL, 0);
	}
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		pixman_image_composite32(PIXMAN_OP_SRC, image, NULL, copy, box.x1, box.y1, 0, 0, box.x1,
			box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
	fetched_area = dmg_boxes_area(boxes);
	return status;
}

static enum dmg_status catch_up(void) {
	read_events();
	return fetch();
}

/* Catches up. Only the part of the window that is off the screen may differ. */
static void expect_window_at(xcb_rectangle_t place, uint64_t off_screen) {
	ck_assert_int_eq(catch_up(), DMG_OK);
	ck_assert_int_eq(pixman_image_get_width(image), place.width);
	ck_assert_int_eq(pixman_image_get_height(image), place.height);
	pixman_image_t *screen = live_screenshot(server);
	ck_assert_uint_eq(live_count_differences(screen, copy, place.x, place.y), off_screen);
	pixman_image_unref(screen);
}

static void scribble(unsigned int *seed, int count) {
	for (int i = 0; i < count; i++) {
		const xcb_rectangle_t rect = {(int16_t)(rand_r(seed) % 220 - 10),
			(int16_t)(rand_r(seed) % 150), (uint16_t)(rand_r(seed) % 9 + 1), 3};
		artist_fill(&artist, rect, (uint32_t)rand_r(seed));
	}
}

START_TEST(only_damage_is_fetched_and_the_copy_stays_equal) {
	const struct setup setup = setups[_i];
	start(setup);
	expect_window_at(home, 0);
	catch_up();
	ck_assert(!dmg_xcb_source_is_due(source));
	ck_assert_int_eq(catch_up(), DMG_IDLE);

	artist_fill(&artist, (xcb_rectangle_t){3, 5, 7, 3}, 0xff00ff);
	artist_fill(&artist, (xcb_rectangle_t){190, 140, 5, 5}, 0x00ffff);
	expect_window_at(home, 0);
	ck_assert_uint_eq(fetched_area, 7 * 3 + 5 * 5);
	unsigned int seed = 1;
	for (int count = 5; count < 500; count *= 3) {
		scribble(&seed, count);
		expect_window_at(home, 0);
	}
	ck_assert(dmg_xcb_source_uses_shm(source) == !(setup.no_shm || setup.server.no_shm));
	stop();
}
END_TEST

static void draw_in_a_corner(void) {
	artist_fill(&artist, (xcb_rectangle_t){0, 140, 10, 10}, 0xffff00);
}

static void unmap(void) {
	artist_do(&artist, xcb_unmap_window_checked(artist.connection, artist.window));
}

static void map(void) {
	artist_do(&artist, xcb_map_window_checked(artist.connection, artist.window));
}

START_TEST(drawing_after_the_event_or_during_the_fetch_is_not_lost) {
	start(setups[0]);
	expect_window_at(home, 0);
	artist_fill(&artist, (xcb_rectangle_t){0, 0, 10, 10}, 0xff0000);
	read_events();
	artist_fill(&artist, (xcb_rectangle_t){10, 0, 10, 10}, 0x00ff00);
	meddle = draw_in_a_corner;
	ck_assert_int_eq(fetch(), DMG_OK);
	ck_assert(meddle == NULL);
	ck_assert_uint_eq(fetched_area, 200);
	expect_window_at(home, 0);
	ck_assert_uint_eq(fetched_area, 100);
	stop();
}
END_TEST

START_TEST(a_refused_fetch_keeps_its_damage) {
	start(setups[_i]);
	expect_window_at(home, 0);
	catch_up();
	draw_in_a_corner();
	read_events();
	meddle = unmap;
	ck_assert_int_eq(fetch(), DMG_ERROR_SERVER);
	ck_assert_uint_eq(live_count_differences(image, copy, 0, 0), 0);
	// With no background and no events passed on, nothing else says that there is damage.
	const uint32_t none = XCB_BACK_PIXMAP_NONE;
	xcb_change_window_attributes(artist.connection, artist.window, XCB_CW_BACK_PIXMAP, &none);
	map();
	ck_assert_int_eq(fetch(), DMG_OK);
	ck_assert_uint_eq(fetched_area, 100);
	expect_window_at(home, 0);
	ck_assert(dmg_xcb_source_uses_shm(source) == !setups[_i].server.no_shm);
	stop();
}
END_TEST

START_TEST(the_window_is_followed_to_its_end) {
	start(setups[_i]);
	unmap();
	ck_assert_int_eq(catch_up(), DMG_OK);
	ck_assert_int_eq(pixman_image_get_width(image), home.width);
	map();
	expect_window_at(home, 0);
	static const struct {
		xcb_rectangle_t place;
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
		artist_place(&artist, steps[i].place);
		expect_window_at(steps[i].place, (uint64_t)steps[i].off_screen);
		scribble(&seed, 300);
		expect_window_at(steps[i].place, (uint64_t)steps[i].off_screen);
	}
	unmap();
	ck_assert_int_eq(catch_up(), DMG_IDLE);
	artist_do(&artist, xcb_destroy_window_checked(artist.connection, artist.window));
	ck_assert_int_eq(catch_up(), DMG_ERROR_STALE_HANDLE);
	ck_assert_int_eq(catch_up(), DMG_ERROR_STALE_HANDLE);
	ck_assert_uint_eq(live_count_differences(image, copy, 0, 0), 0);
	stop();
}
END_TEST

START_TEST(the_callers_mask_stays_and_failures_are_reported) {
	connect_to(setups[0].server);
	const uint32_t mask = XCB_EVENT_MASK_PROPERTY_CHANGE;
	xcb_change_window_attributes(connection, artist.root, XCB_CW_EVENT_MASK, &mask);
	ck_assert_int_eq(dmg_xcb_source_create(NULL, artist.root, NULL, &source), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_xcb_source_create(connection, artist.gc, NULL, &source), DMG_ERROR_SERVER);
	ck_assert_int_eq(dmg_xcb_source_create(connection, artist.root, NULL, &source), DMG_OK);
	ck_assert_int_eq(dmg_xcb_source_fetch(source, &image, NULL), DMG_ERROR_INVALID);
	xcb_get_window_attributes_reply_t *attributes = xcb_get_window_attributes_reply(
		connection, xcb_get_window_attributes(connection, artist.root), NULL);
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

START_TEST(a_missing_extension_is_a_status) {
	connect_to((struct live_options){.kind = LIVE_XVFB, .without = _i == 0 ? "DAMAGE" : "XFIXES"});
	ck_assert_int_eq(
		dmg_xcb_source_create(connection, artist.root, NULL, &source), DMG_ERROR_UNSUPPORTED);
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
	tcase_add_loop_test(tests, a_refused_fetch_keeps_its_damage, 0, 2);
	tcase_add_loop_test(tests, the_window_is_followed_to_its_end, 0, 2);
	tcase_add_test(tests, the_callers_mask_stays_and_failures_are_reported);
	tcase_add_loop_test(tests, a_missing_extension_is_a_status, 0, 2);
}
