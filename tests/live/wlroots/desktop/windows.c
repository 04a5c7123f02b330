/* Windows of known pixels: where they are shown, what input does to them, and their effects. */
#include <stdlib.h>

#include "compositor/input.h"
#include "fixture.h"

enum {
	RED = 0xfe0102,
	GREEN = 0x01fe02,
};

static struct test_window *open_plain(
	struct desktop *desktop, uint32_t color, int32_t width, int32_t height) {
	struct test_window *window = test_window_create(desktop->client, width, height);
	pixman_fill(pixman_image_get_data(window->image), width, 32, 0, 0, width, height, color);
	test_window_make_toplevel(window, "plain");
	test_window_attach_whole(window);
	test_window_present(window);
	return window;
}

static uint32_t screen_color(const struct desktop *desktop, struct point at) {
	pixman_image_t *screen = live_screenshot(desktop->server);
	const uint32_t color = color_at(screen, at.x, at.y);
	pixman_image_unref(screen);
	return color;
}

START_TEST(a_window_is_shown_exactly_and_dragged) {
	struct desktop desktop = desktop_start(NULL, "");
	struct input input;
	input_listen(&input, desktop.client);
	struct test_window *window = test_window_open(desktop.client, "noise", 400, 300);
	test_window_animate(window, 3);
	live_expect_screen_at(desktop.server, window->image, 440, 210);

	desktop_point(&desktop, (struct point){450, 230});
	ck_assert(
		input.pointer_focus == window->surface && input.pointer.x == 10 && input.pointer.y == 20);
	desktop_button(&desktop, true);
	desktop_point(&desktop, (struct point){400, 230});
	ck_assert_msg(input.pointer_focus == window->surface, "a held button must keep the pointer");
	xdg_toplevel_move(window->toplevel, desktop.client->seat, 0);
	desktop_point(&desktop, (struct point){1200, 100});
	desktop_button(&desktop, false);
	desktop_point(&desktop, (struct point){1250, 100});
	ck_assert(
		input.pointer_focus == window->surface && input.pointer.x == 10 && input.pointer.y == 20);

	// It would open beyond the right edge, and so slides back.
	struct test_window *menu = test_window_create(desktop.client, 100, 50);
	struct xdg_positioner *positioner = xdg_wm_base_create_positioner(desktop.client->shell);
	xdg_positioner_set_size(positioner, 100, 50);
	xdg_positioner_set_anchor_rect(positioner, 20, 200, 2, 2);
	xdg_positioner_set_constraint_adjustment(
		positioner, XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_X);
	test_window_make_popup_with(menu, window, positioner);
	test_window_attach_whole(menu);
	test_window_present(menu);
	live_expect_screen_at(desktop.server, menu->image, SCREEN_WIDTH - 100, 80 + 201 - 25);
	input_finish(&input);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

START_TEST(clicks_and_keys_raise_and_focus) {
	struct desktop desktop = desktop_start(NULL, "");
	struct input input;
	input_listen(&input, desktop.client);
	struct test_window *red = open_plain(&desktop, RED, 700, 400);
	struct test_window *green = open_plain(&desktop, GREEN, 700, 400);
	const struct point shared = {500, 300};
	ck_assert_uint_eq(screen_color(&desktop, shared), GREEN);
	desktop_click(&desktop, (struct point){950, 500});
	ck_assert(input.clicked && input.keyboard_focus == red->surface);
	ck_assert_uint_eq(screen_color(&desktop, shared), RED);
	desktop_chord(&desktop, "Tab");
	ck_assert_uint_eq(screen_color(&desktop, shared), GREEN);
	live_run(desktop.server, LIVE_COMMAND("wtype", "x"));
	client_sync(desktop.client);
	ck_assert(input.keysym == XKB_KEY_x && input.keyboard_focus == green->surface);

	wl_surface_attach(green->surface, NULL, 0, 0);
	wl_surface_commit(green->surface);
	client_sync(desktop.client);
	ck_assert_ptr_eq(input.keyboard_focus, red->surface);
	await_color(desktop.server, GREEN, false);
	input_finish(&input);
	desktop_chord(&desktop, "Escape");
	live_process_wait(desktop.server->process);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

START_TEST(withheld_damage_is_caught) {
	struct desktop desktop = desktop_start(NULL, _i == 0 ? "" : "--effects");
	struct test_window *window = test_window_open(desktop.client, "liar", 120, 100);
	pixman_image_unref(desktop_settle(&desktop));
	image_randomize(window->image, (struct rect){61, 43, 12, 9});
	test_window_change(window, (struct rect){15, 15, 10, 10});
	test_window_present(window);
	live_process_await(desktop.server->process, "stale pixels");
	ck_assert_int_ge(desktop_stop(&desktop, 1), 12 * 9);
}
END_TEST

static int32_t brightness(pixman_image_t *image, int32_t x, int32_t y) {
	const uint32_t color = color_at(image, x, y);
	return (int32_t)((color >> 16) + (color >> 8 & 0xff) + (color & 0xff));
}

START_TEST(effects_round_shade_and_blur) {
	struct desktop desktop = desktop_start(NULL, "--effects");
	pixman_image_t *bare = desktop_settle(&desktop);
	// It is too large to be centred, so it begins at the top left corner and passes under the
	// panel.
	test_window_open(desktop.client, "noise", 1000, 720);
	pixman_image_t *screen = desktop_settle(&desktop);
	const int32_t right = 1140;
	ck_assert_int_lt(brightness(screen, right + 6, 350), brightness(bare, right + 6, 350) - 40);
	ck_assert_uint_eq(color_at(screen, right + 60, 350), color_at(bare, right + 60, 350));
	ck_assert_int_lt(brightness(screen, right - 1, 0), brightness(bare, right - 1, 0));

	// The noise is smooth under the panel's button, and as it was in the gap beside it.
	int32_t under = 0, beside = 0;
	for (int32_t y = 674; y < 694; y++) {
		under += abs(brightness(screen, 580, y) - brightness(screen, 580, y + 1));
		beside += abs(brightness(screen, 632, y) - brightness(screen, 632, y + 1));
	}
	ck_assert_int_lt(under, 20 * 10);
	ck_assert_int_gt(beside, 20 * 50);
	pixman_image_unref(bare);
	pixman_image_unref(screen);
	// Nothing moves, so nothing runs.
	live_process_await_idle(desktop.server->process, 300, 0);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

/* The bounds of a colour above the panel, which has thumbnails. */
static struct rect window_bounds(pixman_image_t *screen, uint32_t color) {
	pixman_image_t *top = pixman_image_create_bits(PIXMAN_x8r8g8b8, SCREEN_WIDTH, 630,
		pixman_image_get_data(screen), pixman_image_get_stride(screen));
	const struct rect bounds = bounds_of(top, color);
	pixman_image_unref(top);
	return bounds;
}

START_TEST(the_overview_shows_all_and_a_click_picks_one) {
	struct desktop desktop = desktop_start(NULL, "--effects --scale 1.25");
	struct input input;
	input_listen(&input, desktop.client);
	struct test_window *window = open_plain(&desktop, RED, 640, 400);
	open_plain(&desktop, GREEN, 800, 440);
	desktop_chord(&desktop, "F1");
	pixman_image_t *screen = desktop_settle(&desktop);
	const struct rect red = window_bounds(screen, RED), green = window_bounds(screen, GREEN);
	pixman_image_unref(screen);
	ck_assert(red.width > 400 && red.x + red.width < green.x && green.width > 400);
	ck_assert_int_le(abs(red.height - red.width * 400 / 640), 2);

	desktop_click(&desktop, (struct point){red.x + 100, red.y + 100});
	ck_assert(!input.clicked && input.keyboard_focus == window->surface);
	screen = desktop_settle(&desktop);
	ck_assert_int_eq(window_bounds(screen, RED).width, 800);
	ck_assert_uint_eq(color_at(screen, 640, 320), RED);
	pixman_image_unref(screen);
	input_finish(&input);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_WLROOTS);
	live_require_program("wtype");
	tcase_add_test(tests, a_window_is_shown_exactly_and_dragged);
	tcase_add_test(tests, clicks_and_keys_raise_and_focus);
	tcase_add_loop_test(tests, withheld_damage_is_caught, 0, 2);
	tcase_add_test(tests, effects_round_shade_and_blur);
	tcase_add_test(tests, the_overview_shows_all_and_a_click_picks_one);
}
