/* The compositor in a window of a real server. */
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <string.h>

#include "input.h"
#include "test_layer.h"

struct fixture {
	struct live_server *server;
	struct run run;
	struct test_window *window;
	struct input input;
};

static void open_window(struct fixture *fixture, const char *flags, const char *const *program) {
	fixture->run = run_program(fixture->server, flags, program);
	run_await_socket(&fixture->run);
	struct client *client = client_connect(&fixture->run);
	input_listen(&fixture->input, client);
	fixture->window = test_window_open(client, "nested", 200, 120);
	test_window_animate(fixture->window, 20);
}

/* Returns the first screenshot that shows all of the window's current image. */
static pixman_image_t *await_window(const struct fixture *fixture, struct point *at) {
	pixman_image_t *image = fixture->window->image;
	struct live_wait wait = {0};
	for (;;) {
		pixman_image_t *screen = live_screenshot(fixture->server);
		if (image_find(screen, image, at) &&
			live_count_differences(screen, image, at->x, at->y) == 0) {
			return screen;
		}
		pixman_image_unref(screen);
		ck_assert_msg(live_keep_waiting(&wait), "the window never reached the screen");
	}
}

/* The compositor's window fills the screen. */
static void close_window(struct fixture *fixture) {
	struct point at;
	pixman_image_t *screen = await_window(fixture, &at);
	run_end_clean(&fixture->run);
	image_expect_equal(screen, fixture->run.last_frame);
	pixman_image_unref(screen);
	input_finish(&fixture->input);
	client_destroy(fixture->window->client);
	run_destroy(&fixture->run);
}

static void expect_key(struct fixture *fixture, const char *const *command, xkb_keysym_t keysym) {
	fixture->input.typed = false;
	fixture->input.keysym = XKB_KEY_NoSymbol;
	live_run(fixture->server, command);
	client_await(fixture->window->client, &fixture->input.typed);
	ck_assert_ptr_eq(fixture->input.keyboard_focus, fixture->window->surface);
	ck_assert_uint_eq(fixture->input.keysym, keysym);
}

/* Clicks at a point of the screen, which must reach the window at `local`. */
static void expect_click(
	struct fixture *fixture, struct point at, struct test_window *window, struct point local) {
	char x[16], y[16];
	snprintf(x, sizeof(x), "%d", at.x);
	snprintf(y, sizeof(y), "%d", at.y);
	fixture->input.clicked = false;
	live_run(fixture->server, LIVE_COMMAND("xdotool", "mousemove", x, y, "click", "3"));
	client_await(window->client, &fixture->input.clicked);
	ck_assert_ptr_eq(fixture->input.pointer_focus, window->surface);
	ck_assert_uint_eq(fixture->input.button, BTN_RIGHT);
	ck_assert_int_eq(fixture->input.pointer.x, local.x);
	ck_assert_int_eq(fixture->input.pointer.y, local.y);
}

static void expect_x11_input(struct fixture *fixture) {
	struct point at;
	pixman_image_unref(await_window(fixture, &at));
	expect_click(
		fixture, (struct point){at.x + 30, at.y + 20}, fixture->window, (struct point){30, 20});
	expect_key(fixture, LIVE_COMMAND("xdotool", "key", "a"), XKB_KEY_a);
	expect_key(fixture, LIVE_COMMAND("xdotool", "key", "shift+b"), XKB_KEY_B);
}

START_TEST(the_x11_backend_presents_and_forwards_input) {
	struct fixture fixture = {
		.server = live_server_start((struct live_options){.kind = LIVE_XVFB})};
	open_window(&fixture, "--verify --backend x11", LIVE_COMMAND(PRINT_SOCKET));
	expect_x11_input(&fixture);
	close_window(&fixture);
	live_server_stop(fixture.server);
}
END_TEST

START_TEST(a_click_reaches_the_topmost_surface_whose_input_region_has_it) {
	struct fixture fixture = {
		.server = live_server_start((struct live_options){.kind = LIVE_XVFB})};
	open_window(&fixture, "--verify --backend x11", LIVE_COMMAND(PRINT_SOCKET));
	struct test_window *window = fixture.window;
	struct point at;
	pixman_image_unref(await_window(&fixture, &at));

	struct test_window *child = test_window_create(window->client, 40, 40);
	test_window_make_subsurface(child, window, (struct point){50, 30});
	struct wl_region *left_half = wl_compositor_create_region(window->client->compositor);
	wl_region_add(left_half, 0, 0, 20, 40);
	wl_surface_set_input_region(child->surface, left_half);
	wl_region_destroy(left_half);
	test_window_attach_whole(child);
	wl_surface_commit(child->surface);
	test_window_present(window);
	struct test_window *popup = test_window_create(window->client, 40, 20);
	test_window_make_popup(popup, window, (struct point){45, 60});
	test_window_attach_whole(popup);
	test_window_present(popup);

	expect_click(&fixture, (struct point){at.x + 69, at.y + 35}, child, (struct point){19, 5});
	expect_click(&fixture, (struct point){at.x + 70, at.y + 35}, window, (struct point){70, 35});
	expect_click(&fixture, (struct point){at.x + 55, at.y + 62}, popup, (struct point){10, 2});
	image_paste(window->image, child->image, (struct point){50, 30});
	image_paste(window->image, popup->image, (struct point){45, 60});
	close_window(&fixture);
	live_server_stop(fixture.server);
}
END_TEST

START_TEST(a_click_reaches_a_layer_surface_and_gives_it_the_keyboard_on_demand) {
	struct fixture fixture = {
		.server = live_server_start((struct live_options){.kind = LIVE_XVFB})};
	open_window(&fixture, "--verify --backend x11", LIVE_COMMAND(PRINT_SOCKET));
	struct test_window *window = fixture.window;
	struct point at;
	pixman_image_unref(await_window(&fixture, &at));
	struct test_window *below = test_layer_open(window->client,
		(struct layer_rules){ZWLR_LAYER_SHELL_V1_LAYER_BOTTOM, .width = 300, .height = 220,
			.keyboard = ZWLR_LAYER_SURFACE_V1_KEYBOARD_INTERACTIVITY_ON_DEMAND});
	struct test_window *above = test_layer_open(window->client,
		(struct layer_rules){ZWLR_LAYER_SHELL_V1_LAYER_TOP, .width = 20, .height = 20});

	expect_click(&fixture, at, window, (struct point){0, 0});
	ck_assert_ptr_eq(fixture.input.keyboard_focus, window->surface);
	expect_click(&fixture, (struct point){at.x - 1, at.y}, below, (struct point){49, 50});
	ck_assert_ptr_eq(fixture.input.keyboard_focus, below->surface);
	expect_click(&fixture, (struct point){at.x + 95, at.y + 52}, above, (struct point){5, 2});
	ck_assert_ptr_eq(fixture.input.keyboard_focus, below->surface);
	image_paste(window->image, above->image, (struct point){90, 50});
	close_window(&fixture);
	live_server_stop(fixture.server);
}
END_TEST

START_TEST(a_cursor_of_64_pixels_at_scale_3_is_shown_at_21) {
	struct fixture fixture = {
		.server = live_server_start((struct live_options){.kind = LIVE_XVFB})};
	open_window(&fixture, "--verify --backend x11", LIVE_COMMAND(PRINT_SOCKET));
	expect_x11_input(&fixture);
	struct test_window *cursor = test_window_create(fixture.window->client, 64, 64);
	memset(pixman_image_get_data(cursor->image), 0xff, sizeof(uint32_t) * 64 * 64);
	wl_surface_set_buffer_scale(cursor->surface, 3);
	// Once with no role, and once as the cursor.
	test_window_attach_whole(cursor);
	wl_surface_commit(cursor->surface);
	wl_pointer_set_cursor(fixture.input.device, fixture.input.enter_serial, cursor->surface, 0, 0);
	test_window_attach_whole(cursor);
	test_window_present(cursor);

	pixman_image_t *shown = pixman_image_create_bits(PIXMAN_x8r8g8b8, 21, 21, NULL, 0);
	memset(pixman_image_get_data(shown), 0xff, sizeof(uint32_t) * 21 * 21);
	image_paste(fixture.window->image, shown, fixture.input.pointer);
	pixman_image_unref(shown);
	close_window(&fixture);
	live_server_stop(fixture.server);
}
END_TEST

START_TEST(the_wayland_backend_presents_and_forwards_keys) {
	struct fixture fixture = {
		.server = live_server_start((struct live_options){.kind = LIVE_SWAY})};
	// Keeps a keyboard on the seat, so that the window has bound it before another wtype types.
	struct live_process *keyboard =
		live_spawn(fixture.server, LIVE_COMMAND("wtype", "-s", "600000"));
	open_window(&fixture, "--verify --backend wayland", LIVE_COMMAND(PRINT_SOCKET));
	expect_key(&fixture, LIVE_COMMAND("wtype", "a"), XKB_KEY_a);
	close_window(&fixture);
	live_process_destroy(keyboard);
	live_server_stop(fixture.server);
}
END_TEST

/* Headless sway has no pointer, so nest in ourselves. The outer instance verifies the inner one. */
START_TEST(nested_in_itself_it_forwards_the_pointer_and_reports_all_damage) {
	struct fixture fixture = {
		.server = live_server_start((struct live_options){.kind = LIVE_XVFB})};
	// The inner compositor's cursor would be drawn over the test window.
	live_run(fixture.server, LIVE_COMMAND("xdotool", "mousemove", "0", "0"));
	open_window(&fixture, "--verify",
		LIVE_COMMAND(DAMAGE_COMPOSITOR, "--backend", "wayland", "--size", "400x300", "--verify",
			"--", PRINT_SOCKET));
	expect_x11_input(&fixture);
	// The inner window is unmapped before the outer PNG is written.
	run_end_clean(&fixture.run);
	input_finish(&fixture.input);
	client_destroy(fixture.window->client);
	run_destroy(&fixture.run);
	live_server_stop(fixture.server);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	live_require(LIVE_SWAY);
	live_require_program("xdotool");
	live_require_program("wtype");
	tcase_add_test(tests, the_x11_backend_presents_and_forwards_input);
	tcase_add_test(tests, a_click_reaches_the_topmost_surface_whose_input_region_has_it);
	tcase_add_test(tests, a_click_reaches_a_layer_surface_and_gives_it_the_keyboard_on_demand);
	tcase_add_test(tests, a_cursor_of_64_pixels_at_scale_3_is_shown_at_21);
	tcase_add_test(tests, the_wayland_backend_presents_and_forwards_keys);
	tcase_add_test(tests, nested_in_itself_it_forwards_the_pointer_and_reports_all_damage);
}
