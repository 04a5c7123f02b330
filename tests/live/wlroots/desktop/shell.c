/* xdg-shell and focus: popups, good and bad, grabs, and windows under a pointer that is still. */
#include "compositor/input.h"
#include "fixture.h"

struct popup {
	struct wl_surface *surface;
	struct xdg_surface *xdg;
	struct xdg_popup *role;
	/* Its last configure. */
	struct point at;
	bool is_configured, is_dismissed;
};

static void on_configure(
	void *data, struct xdg_popup *role, int32_t x, int32_t y, int32_t width, int32_t height) {
	(void)role, (void)width, (void)height;
	struct popup *popup = data;
	popup->at = (struct point){x, y};
	popup->is_configured = true;
}

static void on_done(void *data, struct xdg_popup *role) {
	(void)role;
	((struct popup *)data)->is_dismissed = true;
}

static void on_repositioned(void *data, struct xdg_popup *role, uint32_t token) {
	(void)data, (void)role, (void)token;
}

/* For a popup of 100x100 that may slide. */
static struct xdg_positioner *position(struct client *client, int32_t x, int32_t y) {
	struct xdg_positioner *positioner = xdg_wm_base_create_positioner(client->shell);
	xdg_positioner_set_size(positioner, 100, 100);
	xdg_positioner_set_anchor_rect(positioner, x, y, 100, 100);
	xdg_positioner_set_constraint_adjustment(positioner,
		XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_X |
			XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_Y);
	return positioner;
}

static struct popup create_surface(struct client *client) {
	struct wl_surface *surface =
		client_own(client, wl_compositor_create_surface(client->compositor));
	return (struct popup){.surface = surface,
		.xdg = client_own(client, xdg_wm_base_get_xdg_surface(client->shell, surface))};
}

static void give_role(
	struct client *client, struct popup *popup, struct xdg_surface *parent, struct point at) {
	static const struct xdg_popup_listener listener = {on_configure, on_done, on_repositioned};
	struct xdg_positioner *positioner = client_own(client, position(client, at.x, at.y));
	popup->role = client_own(client, xdg_surface_get_popup(popup->xdg, parent, positioner));
	xdg_popup_add_listener(popup->role, &listener, popup);
}

static void expect_configure(struct client *client, struct popup *popup, int32_t x, int32_t y) {
	client_await(client, &popup->is_configured);
	popup->is_configured = false;
	ck_assert_int_eq(popup->at.x, x);
	ck_assert_int_eq(popup->at.y, y);
}

START_TEST(a_popup_with_no_window_on_the_screen_goes_where_it_asks) {
	struct desktop desktop = desktop_start(NULL, "");
	struct client *client = desktop.client;
	struct popup orphan = create_surface(client), popup = create_surface(client);
	if (_i == 0) {
		test_window_open(client, "focused", 100, 100);
		give_role(client, &orphan, NULL, (struct point){1, 1});
		give_role(client, &popup, orphan.xdg, (struct point){2000, 7});
	} else {
		struct test_window *unmapped = test_window_create(client, 100, 100);
		test_window_make_toplevel(unmapped, "unmapped");
		give_role(client, &popup, unmapped->shell_surface, (struct point){2000, 7});
	}
	wl_surface_commit(popup.surface);
	expect_configure(client, &popup, 2000, 7);
	pixman_image_unref(live_screenshot(desktop.server));
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

START_TEST(a_cycle_of_popups_is_a_protocol_error) {
	struct desktop desktop = desktop_start(NULL, "");
	struct client *client = desktop.client;
	struct test_window *window = test_window_open(client, "focused", 100, 100);
	struct popup first = create_surface(client), second = create_surface(client);
	if (_i == 1) {
		// A surface that has been a popup can be a parent, and then a popup again.
		xdg_popup_destroy(xdg_surface_get_popup(
			first.xdg, window->shell_surface, client_own(client, position(client, 1, 1))));
		give_role(client, &second, first.xdg, (struct point){1, 1});
		client_sync(client);
	}
	give_role(client, &first, _i == 0 ? first.xdg : second.xdg, (struct point){1, 1});
	wl_surface_commit(first.surface);
	ck_assert_int_lt(wl_display_roundtrip(client->display), 0);
	const struct wl_interface *object = NULL;
	ck_assert_uint_eq(wl_display_get_protocol_error(client->display, &object, NULL),
		XDG_WM_BASE_ERROR_INVALID_POPUP_PARENT);
	ck_assert_ptr_eq(object, &xdg_wm_base_interface);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

START_TEST(popups_are_kept_on_the_screen_from_their_own_window) {
	struct desktop desktop = desktop_start(NULL, "");
	struct client *client = desktop.client;
	// The first window is centred, at 440,210.
	struct test_window *window = test_window_open(client, "unfocused", 400, 300);
	test_window_open(client, "focused", 100, 100);
	struct popup popup = create_surface(client), nested = create_surface(client);
	give_role(client, &popup, window->shell_surface, (struct point){800, 20});
	wl_surface_commit(popup.surface);
	expect_configure(client, &popup, SCREEN_WIDTH - 100 - 440, 20);
	xdg_popup_reposition(popup.role, client_own(client, position(client, -500, 600)), 1);
	expect_configure(client, &popup, -440, SCREEN_HEIGHT - 100 - 210);

	struct test_window *menu = test_window_create(client, 100, 100);
	test_window_make_popup_with(menu, window, position(client, 700, 0));
	test_window_attach_whole(menu);
	test_window_present(menu);
	give_role(client, &nested, menu->shell_surface, (struct point){100, 0});
	wl_surface_commit(nested.surface);
	expect_configure(client, &nested, SCREEN_WIDTH - 100 - 440 - 700, 0);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

START_TEST(a_new_window_ends_a_grab_and_gets_the_keyboard) {
	struct desktop desktop = desktop_start(NULL, "");
	struct client *client = desktop.client;
	struct input input;
	input_listen(&input, client);
	struct test_window *old = test_window_open(client, "old", 400, 300);
	struct popup menu = create_surface(client);
	give_role(client, &menu, old->shell_surface, (struct point){5, 5});
	xdg_popup_grab(menu.role, client->seat, 0);
	wl_surface_commit(menu.surface);
	expect_configure(client, &menu, 5, 5);
	const struct test_window *window = test_window_open(client, "new", 200, 200);
	ck_assert(menu.is_dismissed);
	ck_assert_ptr_eq(input.keyboard_focus, window->surface);
	input_finish(&input);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

START_TEST(a_still_pointer_goes_to_the_window_that_is_under_it) {
	struct desktop desktop = desktop_start(NULL, "");
	struct input input;
	input_listen(&input, desktop.client);
	desktop_point(&desktop, (struct point){450, 230});
	struct test_window *low = test_window_open(desktop.client, "low", 400, 300);
	ck_assert(input.pointer_focus == low->surface && input.pointer.x == 10);
	struct test_window *high = test_window_open(desktop.client, "high", 900, 600);
	ck_assert_ptr_eq(input.pointer_focus, high->surface);
	wl_surface_attach(high->surface, NULL, 0, 0);
	wl_surface_commit(high->surface);
	test_window_present(low);
	ck_assert_ptr_eq(input.pointer_focus, low->surface);
	// This moves the surface to the left.
	xdg_surface_set_window_geometry(low->shell_surface, 30, 0, 370, 300);
	test_window_present(low);
	ck_assert_int_eq(input.pointer.x, 40);

	desktop_button(&desktop, true);
	ck_assert(!input.clicked);
	desktop_unplug_pointer(&desktop);
	ck_assert_msg(input.clicked, "a pointer that is removed must release its button");
	input_finish(&input);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

START_TEST(refused_states_get_a_configure) {
	struct desktop desktop = desktop_start(NULL, "");
	struct test_window *window = test_window_open(desktop.client, "plain", 100, 100);
	window->configured = false;
	xdg_toplevel_set_maximized(window->toplevel);
	client_await(desktop.client, &window->configured);
	window->configured = false;
	xdg_toplevel_set_fullscreen(window->toplevel, NULL);
	client_await(desktop.client, &window->configured);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_WLROOTS);
	tcase_add_loop_test(tests, a_popup_with_no_window_on_the_screen_goes_where_it_asks, 0, 2);
	tcase_add_loop_test(tests, a_cycle_of_popups_is_a_protocol_error, 0, 2);
	tcase_add_test(tests, popups_are_kept_on_the_screen_from_their_own_window);
	tcase_add_test(tests, a_new_window_ends_a_grab_and_gets_the_keyboard);
	tcase_add_test(tests, a_still_pointer_goes_to_the_window_that_is_under_it);
	tcase_add_test(tests, refused_states_get_a_configure);
}
