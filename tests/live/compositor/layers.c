/* Layer shell, on a screen of 640x480. */
#include <string.h>

#include "input.h"
#include "test_layer.h"

#define LAYER(name) ZWLR_LAYER_SHELL_V1_LAYER_##name
#define KEYBOARD(name) ZWLR_LAYER_SURFACE_V1_KEYBOARD_INTERACTIVITY_##name

struct fixture {
	struct run run;
	struct client *client;
	pixman_image_t *expected;
};

static struct fixture fixture_start(void) {
	struct fixture fixture = {.expected = run_background(""), .run = run_headless("--verify")};
	fixture.client = client_connect(&fixture.run);
	return fixture;
}

/* Call it from the bottom up. */
static void expect_at(struct fixture *fixture, struct test_window *window, int32_t x, int32_t y) {
	image_paste(fixture->expected, window->image, (struct point){x, y});
}

/* Waits for a frame of `visible`, and compares the screen. */
static void fixture_finish(struct fixture *fixture, struct test_window *visible) {
	test_window_present(visible);
	run_end_clean(&fixture->run);
	ck_assert_ptr_null(strstr(fixture->run.process->err, "no surface was shown"));
	image_expect_equal(fixture->run.last_frame, fixture->expected);
	pixman_image_unref(fixture->expected);
	client_destroy(fixture->client);
	run_destroy(&fixture->run);
}

static void expect_size(const struct test_window *window, int32_t width, int32_t height) {
	client_sync(window->client);
	ck_assert_int_eq(window->place.width, width);
	ck_assert_int_eq(window->place.height, height);
}

static const struct {
	uint32_t anchor, width, height;
	struct rect place;
} placements[] = {
	{TOP | BOTTOM | LEFT | RIGHT, 0, 0, {8, 2, 628, 472}},
	{0, 100, 60, {270, 210, 100, 60}},
	{TOP | LEFT, 30, 20, {8, 2, 30, 20}},
	{BOTTOM | RIGHT, 30, 20, {606, 454, 30, 20}},
	{TOP, 40, 20, {300, 2, 40, 20}},
	{RIGHT, 30, 20, {606, 230, 30, 20}},
	{BOTTOM | LEFT | RIGHT, 0, 10, {8, 464, 628, 10}},
	{TOP | BOTTOM | LEFT, 10, 100, {8, 188, 10, 100}},
};

START_TEST(anchors_and_their_margins_place_a_surface) {
	struct fixture fixture = fixture_start();
	struct test_window *window = NULL;
	for (int i = 0; i < LENGTH(placements); i++) {
		window = test_layer_open(fixture.client,
			(struct layer_rules){.anchor = placements[i].anchor,
				.width = placements[i].width,
				.height = placements[i].height,
				.top = 2,
				.right = 4,
				.bottom = 6,
				.left = 8});
		const struct rect place = placements[i].place;
		expect_size(window, place.width, place.height);
		expect_at(&fixture, window, place.x, place.y);
	}
	fixture_finish(&fixture, window);
}
END_TEST

static struct test_window *open_centred(
	struct client *client, enum zwlr_layer_shell_v1_layer layer, uint32_t side) {
	return test_layer_open(
		client, (struct layer_rules){.layer = layer, .width = side, .height = side});
}

START_TEST(windows_lie_between_the_layers_and_set_layer_waits_for_a_commit) {
	struct fixture fixture = fixture_start();
	struct test_window *overlay = open_centred(fixture.client, LAYER(OVERLAY), 40);
	struct test_window *top = open_centred(fixture.client, LAYER(BACKGROUND), 80);
	struct test_window *window = test_window_open(fixture.client, "window", 120, 120);
	struct test_window *bottom = open_centred(fixture.client, LAYER(BOTTOM), 160);
	struct test_window *background = open_centred(fixture.client, LAYER(BACKGROUND), 200);
	zwlr_layer_surface_v1_set_layer(top->layer, LAYER(TOP));
	wl_surface_commit(top->surface);
	zwlr_layer_surface_v1_set_layer(background->layer, LAYER(OVERLAY));
	expect_at(&fixture, background, 220, 140);
	expect_at(&fixture, bottom, 240, 160);
	expect_at(&fixture, window, 260, 180);
	expect_at(&fixture, top, 280, 200);
	expect_at(&fixture, overlay, 300, 220);
	fixture_finish(&fixture, overlay);
}
END_TEST

static void on_toplevel_size(void *data, struct xdg_toplevel *toplevel, int32_t width,
	int32_t height, struct wl_array *states) {
	(void)toplevel;
	(void)states;
	((struct test_window *)data)->place = (struct rect){0, 0, width, height};
}

static struct test_window *open_maximized(struct client *client) {
	static const struct xdg_toplevel_listener listener = {.configure = on_toplevel_size};
	struct test_window *window = test_window_open(client, "window", 50, 50);
	xdg_toplevel_add_listener(window->toplevel, &listener, window);
	xdg_toplevel_set_maximized(window->toplevel);
	return window;
}

START_TEST(exclusive_zones_move_other_surfaces_and_shrink_a_maximized_window) {
	struct fixture fixture = fixture_start();
	struct client *client = fixture.client;
	struct test_window *window = open_maximized(client);
	// A corner has no edge to reserve.
	struct test_window *note =
		test_layer_open(client, (struct layer_rules){LAYER(TOP), TOP | RIGHT, 50, 40, .zone = 40});
	struct test_window *cover = test_layer_open(
		client, (struct layer_rules){LAYER(OVERLAY), TOP | LEFT, 10, 10, .zone = -1});
	struct test_window *bar = test_layer_open(
		client, (struct layer_rules){LAYER(TOP), TOP | LEFT | RIGHT, 0, 30, .zone = 30, .top = 5});
	struct test_window *dock = test_layer_open(
		client, (struct layer_rules){LAYER(BOTTOM), RIGHT | TOP | BOTTOM, 20, 0, .zone = 20});
	expect_size(bar, 640, 30);
	expect_size(dock, 20, 445);
	expect_size(window, 620, 445);

	test_layer_unmap(bar);
	expect_size(dock, 20, 480);
	expect_size(window, 620, 480);
	test_layer_map(bar);
	xdg_toplevel_set_fullscreen(window->toplevel, NULL);
	expect_size(window, 640, 480);
	xdg_toplevel_unset_fullscreen(window->toplevel);
	expect_size(window, 620, 445);

	expect_at(&fixture, dock, 620, 35);
	expect_at(&fixture, window, 0, 35);
	expect_at(&fixture, note, 570, 35);
	expect_at(&fixture, bar, 0, 5);
	expect_at(&fixture, cover, 0, 0);
	fixture_finish(&fixture, window);
}
END_TEST

START_TEST(popups_and_subsurfaces_follow_their_layer_surface) {
	struct fixture fixture = fixture_start();
	struct test_window *bar = test_layer_open(
		fixture.client, (struct layer_rules){LAYER(TOP), TOP | LEFT, .width = 200, .height = 30});
	struct test_window *menu = test_window_create(fixture.client, 60, 80);
	test_window_make_popup(menu, bar, (struct point){20, 30});
	test_window_attach_whole(menu);
	test_window_commit(menu);
	struct test_window *icon = test_window_create(fixture.client, 16, 16);
	test_window_make_subsurface(icon, bar, (struct point){100, 7});
	test_window_attach_whole(icon);
	test_window_commit(icon);
	test_window_present(bar);

	zwlr_layer_surface_v1_set_margin(bar->layer, 10, 0, 0, 300);
	expect_at(&fixture, bar, 300, 10);
	expect_at(&fixture, icon, 400, 17);
	expect_at(&fixture, menu, 320, 40);
	fixture_finish(&fixture, bar);
}
END_TEST

START_TEST(the_png_shows_a_layer_surface_that_has_gone_and_verify_names_it) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	struct test_window *bar = open_centred(client, LAYER(TOP), 100);
	test_window_present(bar);
	image_randomize(bar->image, (struct rect){50, 50, 4, 4});
	test_window_change(bar, (struct rect){0, 0, 2, 2});
	test_window_present(bar);
	test_layer_unmap(bar);
	ck_assert_int_eq(run_end(&run), 1);
	const char *line = strstr(run.process->err, STALE_LINE);
	ck_assert_msg(line && strstr(line, "\"bar\""), "%s", run.process->err);
	ck_assert_int_eq(image_locate(run.last_frame, bar->image).x, 270);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

static struct test_window *open_with_keyboard(struct client *client,
	enum zwlr_layer_shell_v1_layer layer,
	enum zwlr_layer_surface_v1_keyboard_interactivity keyboard) {
	return test_layer_open(client, (struct layer_rules){layer, TOP, 20, 20, .keyboard = keyboard});
}

START_TEST(keyboard_focus_follows_interactivity) {
	struct run run = run_headless("");
	struct client *client = client_connect(&run);
	struct input input;
	input_listen(&input, client);
	struct test_window *window = test_window_open(client, "window", 50, 50);
	open_with_keyboard(client, LAYER(OVERLAY), KEYBOARD(NONE));
	ck_assert_ptr_eq(input.keyboard_focus, window->surface);

	// A new window takes it from these two.
	struct test_window *layer = open_with_keyboard(client, LAYER(TOP), KEYBOARD(ON_DEMAND));
	ck_assert_ptr_eq(input.keyboard_focus, layer->surface);
	layer = open_with_keyboard(client, LAYER(BOTTOM), KEYBOARD(EXCLUSIVE));
	ck_assert_ptr_eq(input.keyboard_focus, layer->surface);
	window = test_window_open(client, "second", 50, 50);
	ck_assert_ptr_eq(input.keyboard_focus, window->surface);

	struct test_window *overlay = open_with_keyboard(client, LAYER(OVERLAY), KEYBOARD(EXCLUSIVE));
	layer = open_with_keyboard(client, LAYER(TOP), KEYBOARD(EXCLUSIVE));
	window = test_window_open(client, "third", 50, 50);
	ck_assert_ptr_eq(input.keyboard_focus, overlay->surface);
	test_layer_unmap(overlay);
	ck_assert_ptr_eq(input.keyboard_focus, layer->surface);
	zwlr_layer_surface_v1_set_keyboard_interactivity(layer->layer, KEYBOARD(NONE));
	wl_surface_commit(layer->surface);
	client_sync(client);
	ck_assert_ptr_eq(input.keyboard_focus, window->surface);

	run_end_clean(&run);
	input_finish(&input);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(extreme_values_leave_every_size_positive) {
	static const int32_t values[] = {INT32_MIN, -1, 0, INT32_MAX};
	struct fixture fixture = fixture_start();
	struct test_window *window = open_maximized(fixture.client);
	struct test_window *bar = open_centred(fixture.client, LAYER(TOP), 20);
	for (uint32_t i = 0; i < 16 * 4 * 4; i++) {
		const uint32_t anchor = i % 16;
		const int32_t margin = values[i / 16 % 4];
		zwlr_layer_surface_v1_set_anchor(bar->layer, anchor);
		zwlr_layer_surface_v1_set_size(
			bar->layer, (anchor & LEFT) && (anchor & RIGHT) ? 0 : UINT32_MAX, UINT32_MAX);
		zwlr_layer_surface_v1_set_margin(bar->layer, margin, margin, margin, margin);
		zwlr_layer_surface_v1_set_exclusive_zone(bar->layer, values[i / 64]);
		wl_surface_commit(bar->surface);
		client_sync(fixture.client);
		ck_assert(bar->place.width > 0 && bar->place.height > 0);
		ck_assert(window->place.width > 0 && window->place.width <= 640);
		ck_assert(window->place.height > 0 && window->place.height <= 480);
	}
	test_layer_unmap(bar);
	expect_size(window, 640, 480);
	expect_at(&fixture, window, 0, 0);
	fixture_finish(&fixture, window);
}
END_TEST

/* Sends a destructor, and leaves the proxy to client_destroy(). */
static void destroy_object(void *proxy, uint32_t opcode) {
	wl_proxy_marshal_flags(proxy, opcode, NULL, wl_proxy_get_version(proxy), 0);
}

START_TEST(a_layer_surface_and_its_wl_surface_may_go_in_either_order) {
	struct fixture fixture = fixture_start();
	struct test_window *window = open_maximized(fixture.client);
	struct test_window *bar = test_layer_open(fixture.client,
		(struct layer_rules){
			LAYER(TOP), TOP, 200, 30, .zone = 30, .keyboard = KEYBOARD(ON_DEMAND)});
	struct test_window *menu = test_window_create(fixture.client, 60, 80);
	test_window_make_popup(menu, bar, (struct point){20, 30});
	test_window_attach_whole(menu);
	test_window_present(menu);
	expect_size(window, 640, 450);
	if (_i == 0) {
		destroy_object(bar->surface, WL_SURFACE_DESTROY);
		zwlr_layer_surface_v1_set_size(bar->layer, 1, 1);
	} else {
		destroy_object(bar->layer, ZWLR_LAYER_SURFACE_V1_DESTROY);
		wl_surface_commit(bar->surface);
	}
	expect_size(window, 640, 480);
	expect_at(&fixture, window, 0, 0);
	fixture_finish(&fixture, window);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, anchors_and_their_margins_place_a_surface);
	tcase_add_test(tests, windows_lie_between_the_layers_and_set_layer_waits_for_a_commit);
	tcase_add_test(tests, exclusive_zones_move_other_surfaces_and_shrink_a_maximized_window);
	tcase_add_test(tests, popups_and_subsurfaces_follow_their_layer_surface);
	tcase_add_test(tests, the_png_shows_a_layer_surface_that_has_gone_and_verify_names_it);
	tcase_add_test(tests, keyboard_focus_follows_interactivity);
	tcase_add_test(tests, extreme_values_leave_every_size_positive);
	tcase_add_loop_test(tests, a_layer_surface_and_its_wl_surface_may_go_in_either_order, 0, 2);
}
