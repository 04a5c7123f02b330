/* The compositor in a window of a real server. */
#include <linux/input-event-codes.h>
#include <stdio.h>

#include "input.h"

struct nest {
	struct live_server *server;
	struct run run;
	struct pane *pane;
	struct input input;
};

static void open_window(struct nest *nest, const char *flags, const char *const *program) {
	nest->run = run_program(nest->server, flags, program);
	run_await_socket(&nest->run);
	struct client *client = client_connect(&nest->run);
	input_listen(&nest->input, client);
	nest->pane = pane_open(client, "nested", 200, 120);
	pane_animate(nest->pane, 20);
}

/* Returns the first screenshot that shows all of the pane as it is now. */
static pixman_image_t *await_pane(const struct nest *nest, struct point *at) {
	pixman_image_t *image = nest->pane->image;
	struct live_wait wait = {0};
	for (;;) {
		pixman_image_t *screen = live_screenshot(nest->server);
		if (picture_find(screen, image, at) &&
			live_count_differences(screen, image, at->x, at->y) == 0) {
			return screen;
		}
		pixman_image_unref(screen);
		ck_assert_msg(live_keep_waiting(&wait), "the window never reached the screen");
	}
}

/* The compositor's window fills the screen. */
static void close_window(struct nest *nest) {
	struct point at;
	pixman_image_t *screen = await_pane(nest, &at);
	run_end_clean(&nest->run);
	picture_expect_equal(screen, nest->run.picture);
	pixman_image_unref(screen);
	input_finish(&nest->input);
	client_destroy(nest->pane->client);
	run_destroy(&nest->run);
}

static void expect_key(struct nest *nest, const char *const *command, xkb_keysym_t keysym) {
	nest->input.typed = false;
	nest->input.keysym = XKB_KEY_NoSymbol;
	live_run(nest->server, command);
	client_await(nest->pane->client, &nest->input.typed);
	ck_assert_ptr_eq(nest->input.keyboard_focus, nest->pane->surface);
	ck_assert_uint_eq(nest->input.keysym, keysym);
}

static void expect_x11_input(struct nest *nest) {
	struct point at;
	pixman_image_unref(await_pane(nest, &at));
	char x[16], y[16];
	snprintf(x, sizeof(x), "%d", at.x + 30);
	snprintf(y, sizeof(y), "%d", at.y + 20);
	live_run(nest->server, LIVE_COMMAND("xdotool", "mousemove", x, y, "click", "3"));
	client_await(nest->pane->client, &nest->input.clicked);
	ck_assert_ptr_eq(nest->input.pointer_focus, nest->pane->surface);
	ck_assert_uint_eq(nest->input.button, BTN_RIGHT);
	ck_assert_int_eq(nest->input.pointer.x, 30);
	ck_assert_int_eq(nest->input.pointer.y, 20);
	expect_key(nest, LIVE_COMMAND("xdotool", "key", "a"), XKB_KEY_a);
	expect_key(nest, LIVE_COMMAND("xdotool", "key", "shift+b"), XKB_KEY_B);
}

START_TEST(an_x11_window_shows_the_picture_and_passes_input_on) {
	struct nest nest = {.server = live_server_start((struct live_options){.kind = LIVE_XVFB})};
	open_window(&nest, "--verify --backend x11", LIVE_COMMAND(RUN_ANNOUNCE));
	expect_x11_input(&nest);
	close_window(&nest);
	live_server_stop(nest.server);
}
END_TEST

START_TEST(a_wayland_window_shows_the_picture_and_passes_keys_on) {
	struct nest nest = {.server = live_server_start((struct live_options){.kind = LIVE_SWAY})};
	// While one keyboard stays plugged in, the window is listening before another one types.
	struct live_process *keyboard = live_spawn(nest.server, LIVE_COMMAND("wtype", "-s", "600000"));
	open_window(&nest, "--verify --backend wayland", LIVE_COMMAND(RUN_ANNOUNCE));
	expect_key(&nest, LIVE_COMMAND("wtype", "a"), XKB_KEY_a);
	close_window(&nest);
	live_process_destroy(keyboard);
	live_server_stop(nest.server);
}
END_TEST

/* Headless sway has no pointer. This way the outer one also checks the inner one's own damage. */
START_TEST(inside_itself_it_passes_the_pointer_on_and_declares_all_its_damage) {
	struct nest nest = {.server = live_server_start((struct live_options){.kind = LIVE_XVFB})};
	// The inner window's cursor would be drawn over the pane.
	live_run(nest.server, LIVE_COMMAND("xdotool", "mousemove", "0", "0"));
	open_window(&nest, "--verify",
		LIVE_COMMAND(DAMAGE_COMPOSITOR, "--backend", "wayland", "--size", "400x300", "--verify",
			"--", RUN_ANNOUNCE));
	expect_x11_input(&nest);
	// The inner window goes before the outer picture is written.
	run_end_clean(&nest.run);
	input_finish(&nest.input);
	client_destroy(nest.pane->client);
	run_destroy(&nest.run);
	live_server_stop(nest.server);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	live_require(LIVE_SWAY);
	live_require_program("xdotool");
	live_require_program("wtype");
	tcase_add_test(tests, an_x11_window_shows_the_picture_and_passes_input_on);
	tcase_add_test(tests, a_wayland_window_shows_the_picture_and_passes_keys_on);
	tcase_add_test(tests, inside_itself_it_passes_the_pointer_on_and_declares_all_its_damage);
}
