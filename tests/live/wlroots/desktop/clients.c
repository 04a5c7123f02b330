/* Real clients, headless and nested. Only a nested output has several buffers. */
#include <stdlib.h>

#include "fixture.h"

enum {
	BLUE = 0x123456,
	ORANGE = 0xfe8001,
	WESTON_TITLE = 0x000000,
	GTK_SELECTION = 0x3584e4,
};

/* It turns orange when a line is typed. */
static struct live_process *start_foot(const struct desktop *desktop) {
	struct live_process *foot = live_spawn(desktop->server,
		LIVE_COMMAND("foot", "--config=/dev/null", "--override=colors.background=123456",
			"--window-size-pixels=400x240", "sh", "-c",
			"seq 5; read -r _; printf '\\033]11;#fe8001\\007'; exec sleep 300"));
	await_color(desktop->server, BLUE, true);
	return foot;
}

static const char *const settings[] = {"--scale 1.25", "--effects --scale 2"};

START_TEST(foot_takes_keys_and_is_closed) {
	struct desktop desktop = desktop_start(NULL, settings[_i]);
	struct live_process *foot = start_foot(&desktop);
	live_run(desktop.server, LIVE_COMMAND("wtype", "hello", "-k", "Return"));
	await_color(desktop.server, ORANGE, true);
	desktop_chord(&desktop, "F4");
	live_process_wait(foot);
	await_color(desktop.server, ORANGE, false);
	live_process_destroy(foot);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

START_TEST(gtk_opens_a_menu) {
	struct desktop desktop = desktop_start(NULL, "--effects --scale 1.25");
	struct live_process *gtk = live_spawn(desktop.server,
		LIVE_COMMAND("env", "NO_AT_BRIDGE=1", "GSETTINGS_BACKEND=memory", "GTK_THEME=Adwaita",
			"gtk3-demo-application"));
	await_color(desktop.server, 0xffffff, true);
	pixman_image_unref(desktop_settle(&desktop));
	await_color(desktop.server, GTK_SELECTION, false);
	live_run(desktop.server, LIVE_COMMAND("wtype", "-k", "F10"));
	const struct rect line = await_color(desktop.server, GTK_SELECTION, true);
	// The pointer selects an item below the title's line, and a click elsewhere closes the menu.
	struct live_wait wait = {0};
	for (int i = 0; await_color(desktop.server, GTK_SELECTION, true).height < 30; i++) {
		ck_assert(live_keep_waiting(&wait));
		desktop_point(&desktop, (struct point){line.x + 50 + i % 2, line.y + 50});
	}
	desktop_click(&desktop, (struct point){20, 20});
	await_color(desktop.server, GTK_SELECTION, false);
	live_process_destroy(gtk);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
}
END_TEST

START_TEST(nested_on_wayland_with_subsurfaces) {
	struct live_server *host =
		live_server_start((struct live_options){LIVE_SWAY, .width = 800, .height = 600});
	struct desktop desktop = desktop_start(host, _i == 0 ? "--scale 2" : "--effects");
	struct live_process *client =
		live_spawn(desktop.server, LIVE_COMMAND("weston-subsurfaces", "-n"));
	await_color(desktop.server, WESTON_TITLE, true);
	struct test_window *window = test_window_open(desktop.client, "noise", 100, 80);
	test_window_animate(window, 20);
	live_process_destroy(client);
	await_color(desktop.server, WESTON_TITLE, false);
	pixman_image_t *screen = desktop_settle(&desktop);
	live_expect_screen(host, screen);
	pixman_image_unref(screen);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
	live_server_stop(host);
}
END_TEST

START_TEST(nested_on_x11_with_real_input) {
	struct live_server *host =
		live_server_start((struct live_options){LIVE_XVFB, .width = 1024, .height = 768});
	struct desktop desktop = desktop_start(host, "--effects");
	struct live_process *foot = start_foot(&desktop);
	pixman_image_t *screen = desktop_settle(&desktop);
	const struct rect before = bounds_of(screen, BLUE);
	pixman_image_unref(screen);
	live_run(host,
		LIVE_COMMAND("xdotool", "mousemove", "500", "380", "keydown", "alt", "mousedown", "1",
			"mousemove", "450", "350", "mousemove", "300", "280", "mouseup", "1", "mousedown", "3",
			"mousemove", "600", "330", "mouseup", "3", "keyup", "alt", "key", "Return"));
	struct rect after = {0};
	for (struct live_wait wait = {0};
		 after.x != before.x - 200 || after.y >= before.y - 50 || after.width < 680;) {
		ck_assert_msg(
			live_keep_waiting(&wait), "it is %d wide at %d,%d", after.width, after.x, after.y);
		after = await_color(host, ORANGE, true);
	}
	screen = desktop_settle(&desktop);
	live_expect_screen(host, screen);
	pixman_image_unref(screen);
	live_process_destroy(foot);
	ck_assert_int_eq(desktop_stop(&desktop, 0), 0);
	live_server_stop(host);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_SWAY);
	live_require(LIVE_XVFB);
	static const char *const programs[] = {
		"foot", "gtk3-demo", "weston-subsurfaces", "wtype", "xdotool"};
	for (int i = 0; i < LENGTH(programs); i++) {
		live_require_program(programs[i]);
	}
	tcase_add_loop_test(tests, foot_takes_keys_and_is_closed, 0, LENGTH(settings));
	tcase_add_test(tests, gtk_opens_a_menu);
	tcase_add_loop_test(tests, nested_on_wayland_with_subsurfaces, 0, 2);
	tcase_add_test(tests, nested_on_x11_with_real_input);
}
