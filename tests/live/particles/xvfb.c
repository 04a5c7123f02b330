/* With no window manager, the window lies in the corner and keys go to it under the pointer. */
#include "desktop.h"

#define FIND_WINDOW "xdotool", "search", "--name", "libdamage particles"

static void press(const struct live_server *server, const char *key) {
	live_run(server, LIVE_COMMAND("xdotool", "key", key));
}

static void shrink(const struct live_server *server) {
	live_run(server, LIVE_COMMAND(FIND_WINDOW, "windowsize", "500", "400"));
}

static void hide(const struct live_server *server) {
	live_run(server, LIVE_COMMAND(FIND_WINDOW, "windowunmap"));
}

static void show(const struct live_server *server) {
	live_run(server, LIVE_COMMAND(FIND_WINDOW, "windowmap"));
}

static void use_desktop(void (*check)(const struct desktop *desktop)) {
	struct live_server *server = live_server_start((struct live_options){.kind = LIVE_XVFB});
	check(&(struct desktop){server, press, shrink, hide, show});
	live_server_stop(server);
}

START_TEST(hundreds_of_partial_frames_equal_a_full_repaint) {
	desktop_check_frames(
		(struct live_options){.kind = LIVE_XVFB}, 200, "--size 640x480 --mode damage");
}
END_TEST

START_TEST(they_do_without_shared_memory_too) {
	desktop_check_frames(
		(struct live_options){.kind = LIVE_XVFB, .no_shm = true}, 200, "--fullscreen --buffers 1");
}
END_TEST

START_TEST(keys_and_resizing_give_the_picture_that_flags_would) {
	use_desktop(desktop_check_keys_and_resize);
}
END_TEST

START_TEST(a_paused_or_hidden_window_uses_no_cpu) {
	use_desktop(desktop_check_rest);
}
END_TEST

START_TEST(a_server_that_goes_away_is_reported) {
	desktop_check_lost_server((struct live_options){.kind = LIVE_XVFB});
}
END_TEST

START_TEST(gl_frames_reach_the_screen) {
	desktop_check_gl_frames((struct live_options){.kind = LIVE_XVFB}, "--size 640x480");
}
END_TEST

START_TEST(keys_switch_the_renderer_and_gl_follows_a_resize) {
	use_desktop(desktop_check_gl_keys);
}
END_TEST

START_TEST(showing_an_atlas_that_overflows_comes_to_rest) {
	use_desktop(desktop_check_gl_rest);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	tcase_add_test(tests, hundreds_of_partial_frames_equal_a_full_repaint);
	tcase_add_test(tests, they_do_without_shared_memory_too);
	tcase_add_test(tests, keys_and_resizing_give_the_picture_that_flags_would);
	tcase_add_test(tests, a_paused_or_hidden_window_uses_no_cpu);
	tcase_add_test(tests, a_server_that_goes_away_is_reported);
	if (HAVE_GL) {
		tcase_add_test(tests, gl_frames_reach_the_screen);
		tcase_add_test(tests, keys_switch_the_renderer_and_gl_follows_a_resize);
		tcase_add_test(tests, showing_an_atlas_that_overflows_comes_to_rest);
	}
}
