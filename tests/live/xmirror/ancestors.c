/* The X11 source on a window that its ancestors cut off, with and without Composite. */
#include <check.h>
#include <stdlib.h>
#include <xcb/composite.h>

#include "source_fixture.h"
#include "support/suite.h"

enum {
	RED = 0xff0000,
	GREEN = 0x00ff00,
	BLUE = 0x0000ff,
};

/* The bits of a loop test's index. */
enum {
	NO_SHM = 1,
	NOT_REDIRECTED = 2,
};

static const struct live_options xvfb = {.kind = LIVE_XVFB, .width = 1280, .height = 1024};
static const xcb_rectangle_t everything = {0, 0, 4000, 4000};
static struct x11_client child;

static void redirect(const struct x11_client *window, uint8_t update) {
	x11_client_check(
		window, xcb_composite_redirect_window_checked(window->connection, window->window, update));
}

/* Without a background, the server reports no damage for what comes into view. */
static void remove_background(const struct x11_client *window) {
	const uint32_t none = XCB_BACK_PIXMAP_NONE;
	x11_client_check(window,
		xcb_change_window_attributes_checked(
			window->connection, window->window, XCB_CW_BACK_PIXMAP, &none));
}

static void reparent(const struct x11_client *window, xcb_window_t parent, int16_t x, int16_t y) {
	x11_client_check(
		window, xcb_reparent_window_checked(window->connection, window->window, parent, x, y));
}

static uint32_t pixel_at(int x, int y) {
	return pixman_image_get_data(copy)[y * pixman_image_get_stride(copy) / 4 + x] & 0xffffff;
}

/* The copy has this colour in the rectangle, and nowhere else. */
static void expect_only(uint32_t color, xcb_rectangle_t rect) {
	int wrong = 0;
	for (int y = 0; y < pixman_image_get_height(copy); y++) {
		for (int x = 0; x < pixman_image_get_width(copy); x++) {
			const bool is_inside =
				x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
			wrong += is_inside != (pixel_at(x, y) == color);
		}
	}
	ck_assert_int_eq(wrong, 0);
}

static void settle(void) {
	for (int fetches = 0; read_events(), dmg_xcb_source_is_due(source); fetches++) {
		ck_assert_int_lt(fetches, 3);
		ck_assert_int_ge(fetch(), DMG_OK);
	}
}

static void fill_and_expect(uint32_t color, xcb_rectangle_t readable) {
	x11_client_fill(&child, everything, color);
	settle();
	expect_only(color, readable);
}

static void start_with_tall_child(int variant) {
	connect_to(xvfb, (xcb_rectangle_t){0, 0, 1200, 200});
	if (!(variant & NOT_REDIRECTED)) {
		redirect(&client, XCB_COMPOSITE_REDIRECT_AUTOMATIC);
	}
	child = x11_client_add_child(&client, (xcb_rectangle_t){0, 0, 1200, 800}, 0);
	watch(child.window, variant & NO_SHM);
	fill_and_expect(RED, (xcb_rectangle_t){0, 0, 1200, 200});
}

START_TEST(a_child_is_clipped_to_its_parent) {
	start_with_tall_child(_i);
	ck_assert_int_eq(pixman_image_get_height(image), 800);
	fill_and_expect(GREEN, (xcb_rectangle_t){0, 0, 1200, 200});
	ck_assert_uint_eq(fetched_area, 1200 * 200);
	x11_client_fill(&child, (xcb_rectangle_t){5, 198, 3, 50}, BLUE);
	settle();
	expect_only(BLUE, (xcb_rectangle_t){5, 198, 3, 2});
	ck_assert_uint_eq(fetched_area, 3 * 2);
	ck_assert(dmg_xcb_source_uses_shm(source) == !(_i & NO_SHM));
	stop();
}
END_TEST

START_TEST(every_ancestor_clips_inside_its_border) {
	// Each window cuts one side: the screen the left, and then the top, the right and the bottom.
	connect_to(xvfb, (xcb_rectangle_t){-40, 100, 900, 900});
	const struct x11_client outer =
		x11_client_add_child(&client, (xcb_rectangle_t){2, -30, 300, 800}, 3);
	const struct x11_client inner =
		x11_client_add_child(&outer, (xcb_rectangle_t){-9, -8, 700, 200}, 5);
	child = x11_client_add_child(&inner, (xcb_rectangle_t){-20, -10, 1000, 900}, 7);
	const struct x11_client *const redirected[] = {&client, &outer, &inner, &child};
	redirect(redirected[_i / 2], XCB_COMPOSITE_REDIRECT_MANUAL);
	watch(child.window, _i & NO_SHM);
	fill_and_expect(RED, (xcb_rectangle_t){52, 33, 317 - 52, 203 - 33});
	stop();
}
END_TEST

START_TEST(what_an_ancestor_brings_into_view_is_fetched) {
	connect_to(xvfb, (xcb_rectangle_t){-100, 0, 300, 200});
	redirect(&client, XCB_COMPOSITE_REDIRECT_MANUAL);
	const struct x11_client middle =
		x11_client_add_child(&client, (xcb_rectangle_t){0, 0, 300, 50}, 0);
	child = x11_client_add_child(&middle, (xcb_rectangle_t){0, 0, 300, 200}, 0);
	// The child keeps all of its pixels, so nothing below draws any.
	redirect(&child, XCB_COMPOSITE_REDIRECT_MANUAL);
	remove_background(&child);
	watch(child.window, _i & NO_SHM);
	fill_and_expect(RED, (xcb_rectangle_t){100, 0, 200, 50});

	x11_client_configure(&client, (xcb_rectangle_t){-60, 0, 300, 200});
	settle();
	expect_only(RED, (xcb_rectangle_t){60, 0, 240, 50});
	x11_client_configure(&middle, (xcb_rectangle_t){0, 0, 300, 120});
	settle();
	expect_only(RED, (xcb_rectangle_t){60, 0, 240, 120});

	x11_client_configure(&middle, (xcb_rectangle_t){0, 0, 300, 10});
	settle();
	expect_only(RED, (xcb_rectangle_t){60, 0, 240, 120});
	stop();
}
END_TEST

START_TEST(a_change_that_uncovers_nothing_fetches_nothing) {
	start_with_tall_child(NOT_REDIRECTED);
	x11_client_configure(&client, (xcb_rectangle_t){0, 0, 1250, 200});
	ck_assert_int_eq(dispatch_and_fetch(), DMG_IDLE);
	stop();
}
END_TEST

START_TEST(pixels_lost_between_fetches_are_fetched) {
	start_with_tall_child(NOT_REDIRECTED | _i);
	remove_background(&child);
	x11_client_configure(&client, (xcb_rectangle_t){0, 0, 1200, 100});
	x11_client_configure(&client, (xcb_rectangle_t){0, 0, 1200, 200});
	settle();
	expect_only(RED, (xcb_rectangle_t){0, 0, 1200, 100});

	x11_client_check(&client, xcb_unmap_window_checked(client.connection, client.window));
	settle();
	expect_only(RED, (xcb_rectangle_t){0, 0, 1200, 100});
	x11_client_check(&client, xcb_map_window_checked(client.connection, client.window));
	settle();
	expect_only(RED, (xcb_rectangle_t){0});
	stop();
}
END_TEST

static struct x11_client add_frame(xcb_rectangle_t geometry) {
	struct x11_client root = client;
	root.window = client.root;
	const struct x11_client frame = x11_client_add_child(&root, geometry, 0);
	redirect(&frame, XCB_COMPOSITE_REDIRECT_MANUAL);
	return frame;
}

START_TEST(new_ancestors_are_followed) {
	start_with_tall_child(NOT_REDIRECTED | _i);
	const struct x11_client frame = add_frame((xcb_rectangle_t){-50, 300, 400, 60});
	reparent(&client, frame.window, 0, -20);
	fill_and_expect(GREEN, (xcb_rectangle_t){50, 20, 350, 60});
	x11_client_configure(&frame, (xcb_rectangle_t){0, 300, 400, 60});
	settle();
	expect_only(GREEN, (xcb_rectangle_t){0, 20, 400, 60});

	// The fetch comes before the events that tell of this.
	x11_client_fill(&child, everything, RED);
	read_events();
	reparent(&child, add_frame((xcb_rectangle_t){0, 500, 30, 10}).window, 0, 0);
	x11_client_check(&frame, xcb_destroy_window_checked(frame.connection, frame.window));
	x11_client_fill(&child, everything, BLUE);
	ck_assert_int_eq(fetch(), DMG_OK);
	expect_only(BLUE, (xcb_rectangle_t){0, 0, 30, 10});
	stop();
}
END_TEST

static void shrink_parent(void) {
	x11_client_configure(&client, (xcb_rectangle_t){0, 0, 1200, 40});
}

static void move_to_small_parent(void) {
	reparent(&child, add_frame((xcb_rectangle_t){0, 900, 1200, 40}).window, 0, 0);
}

START_TEST(an_ancestor_may_shrink_during_a_fetch) {
	start_with_tall_child(_i & NO_SHM);
	x11_client_configure(&client, (xcb_rectangle_t){0, 0, 1200, 800});
	fill_and_expect(RED, (xcb_rectangle_t){0, 0, 1200, 800});
	x11_client_fill(&child, everything, GREEN);
	read_events();
	mid_fetch_hook = _i / 2 ? move_to_small_parent : shrink_parent;
	ck_assert_int_eq(fetch(), DMG_ERROR_SERVER);
	ck_assert(dmg_xcb_source_is_due(source));
	ck_assert_uint_eq(live_count_differences(image, copy, 0, 0), 0);
	fill_and_expect(BLUE, (xcb_rectangle_t){0, 0, 1200, 40});
	ck_assert(dmg_xcb_source_uses_shm(source) == !(_i & NO_SHM));
	stop();
}
END_TEST

START_TEST(refusals_that_each_have_a_cause_do_not_count_as_lasting) {
	start_with_tall_child(_i);
	for (int round = 0; round < 10; round++) {
		x11_client_configure(&client, (xcb_rectangle_t){0, 0, 1200, 200});
		x11_client_fill(&child, everything, GREEN);
		read_events();
		mid_fetch_hook = shrink_parent;
		ck_assert_int_eq(fetch(), DMG_ERROR_SERVER);
	}
	fill_and_expect(BLUE, (xcb_rectangle_t){0, 0, 1200, 40});
	stop();
}
END_TEST

START_TEST(the_windows_own_children_are_included) {
	start_with_tall_child(_i);
	const struct x11_client grandchild =
		x11_client_add_child(&child, (xcb_rectangle_t){10, 190, 20, 30}, 0);
	x11_client_fill(&grandchild, everything, GREEN);
	settle();
	expect_only(GREEN, (xcb_rectangle_t){10, 190, 20, 10});
	stop();
}
END_TEST

START_TEST(a_window_that_is_too_large_is_not_due_until_it_shrinks) {
	start_with_tall_child(0);
	x11_client_configure(&child, (xcb_rectangle_t){0, 0, DMG_MAX_SIDE + 1, 10});
	ck_assert_int_eq(dispatch_and_fetch(), DMG_ERROR_TOO_LARGE);
	read_events();
	ck_assert(!dmg_xcb_source_is_due(source));
	ck_assert_int_eq(fetch(), DMG_ERROR_TOO_LARGE);
	x11_client_configure(&child, (xcb_rectangle_t){0, 0, 50, 10});
	fill_and_expect(GREEN, (xcb_rectangle_t){0, 0, 50, 10});
	stop();
}
END_TEST

/* Passes every event to both sources, and counts the core events that either leaves unclaimed. */
static int count_unclaimed(struct dmg_xcb_source *other, xcb_window_t window) {
	int count = 0;
	free(xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), NULL));
	for (xcb_generic_event_t *event; (event = xcb_poll_for_event(connection)); free(event)) {
		bool is_claimed = dmg_xcb_source_handle_event(source, event);
		is_claimed &= other == NULL || dmg_xcb_source_handle_event(other, event);
		count += !is_claimed && event->response_type <= XCB_GE_GENERIC &&
			((const xcb_configure_notify_event_t *)event)->event == window;
	}
	return count;
}

START_TEST(an_ancestors_events_are_the_callers_only_if_it_selected_them) {
	static const uint32_t masks[] = {0, XCB_EVENT_MASK_STRUCTURE_NOTIFY,
		XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY, XCB_EVENT_MASK_BUTTON_PRESS};
	connect_to(xvfb, (xcb_rectangle_t){0, 0, 100, 100});
	child = x11_client_add_child(&client, (xcb_rectangle_t){0, 0, 50, 50}, 0);
	xcb_change_window_attributes(connection, client.window, XCB_CW_EVENT_MASK, &masks[_i]);
	watch(child.window, false);
	x11_client_configure(&client, (xcb_rectangle_t){5, 5, 100, 100});
	ck_assert_int_eq(count_unclaimed(NULL, client.window), _i == 1);
	x11_client_configure(&child, (xcb_rectangle_t){5, 5, 50, 50});
	ck_assert_int_eq(count_unclaimed(NULL, client.window), _i == 2);
	stop();
}
END_TEST

START_TEST(sources_that_share_an_ancestor_each_claim_its_events) {
	start_with_tall_child(NOT_REDIRECTED);
	struct dmg_xcb_source *first = source;
	watch(child.window, false);
	x11_client_configure(&client, (xcb_rectangle_t){5, 5, 100, 100});
	ck_assert_int_eq(count_unclaimed(first, client.window), 0);
	ck_assert(dmg_xcb_source_is_due(first));
	dmg_xcb_source_destroy(first);
	x11_client_configure(&client, (xcb_rectangle_t){9, 9, 100, 100});
	ck_assert_int_eq(count_unclaimed(NULL, client.window), 0);
	stop();
}
END_TEST

START_TEST(a_former_ancestors_events_are_claimed_until_it_is_destroyed) {
	start_with_tall_child(NOT_REDIRECTED);
	x11_client_fill(&child, everything, GREEN);
	read_events();
	// The fetch finds the new path while the old parent's event is still queued.
	x11_client_configure(&client, (xcb_rectangle_t){5, 5, 100, 100});
	reparent(&child, client.root, 0, 0);
	ck_assert_int_eq(fetch(), DMG_OK);
	x11_client_check(&client, xcb_destroy_window_checked(client.connection, client.window));
	ck_assert_int_eq(count_unclaimed(NULL, client.window), 0);

	// A new window with the same id is the caller's business.
	x11_client_check(&client,
		xcb_create_window_checked(
			client.connection, 0, client.window, client.root, 0, 0, 9, 9, 0, 0, 0, 0, NULL));
	const uint32_t mask = XCB_EVENT_MASK_STRUCTURE_NOTIFY;
	xcb_change_window_attributes(connection, client.window, XCB_CW_EVENT_MASK, &mask);
	read_events();
	x11_client_configure(&client, (xcb_rectangle_t){5, 5, 100, 100});
	ck_assert_int_eq(count_unclaimed(NULL, client.window), 1);
	stop();
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	tcase_add_loop_test(tests, a_child_is_clipped_to_its_parent, 0, 4);
	tcase_add_loop_test(tests, every_ancestor_clips_inside_its_border, 0, 8);
	tcase_add_loop_test(tests, what_an_ancestor_brings_into_view_is_fetched, 0, 2);
	tcase_add_test(tests, a_change_that_uncovers_nothing_fetches_nothing);
	tcase_add_loop_test(tests, pixels_lost_between_fetches_are_fetched, 0, 2);
	tcase_add_loop_test(tests, new_ancestors_are_followed, 0, 2);
	tcase_add_loop_test(tests, an_ancestor_may_shrink_during_a_fetch, 0, 4);
	tcase_add_loop_test(tests, refusals_that_each_have_a_cause_do_not_count_as_lasting, 0, 2);
	tcase_add_loop_test(tests, the_windows_own_children_are_included, 0, 2);
	tcase_add_loop_test(tests, an_ancestors_events_are_the_callers_only_if_it_selected_them, 0, 4);
	tcase_add_test(tests, sources_that_share_an_ancestor_each_claim_its_events);
	tcase_add_test(tests, a_former_ancestors_events_are_claimed_until_it_is_destroyed);
	tcase_add_test(tests, a_window_that_is_too_large_is_not_due_until_it_shrinks);
}
