/*
 * damage-particles on Xvfb. With no window manager, the window is at the origin and has keyboard
 * focus through the pointer.
 */
#include "fixture.h"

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

static void with_fixture(void (*check)(const struct fixture *fixture)) {
	struct live_server *server = live_server_start((struct live_options){.kind = LIVE_XVFB});
	check(&(struct fixture){server, press, shrink, hide, show});
	live_server_stop(server);
}

START_TEST(hundreds_of_partial_frames_equal_a_full_repaint) {
	check_frames((struct live_options){.kind = LIVE_XVFB}, 200, "--size 640x480 --mode damage");
}
END_TEST

START_TEST(partial_frames_equal_a_full_repaint_without_shm) {
	check_frames(
		(struct live_options){.kind = LIVE_XVFB, .no_shm = true}, 200, "--fullscreen --buffers 1");
}
END_TEST

START_TEST(keys_and_resizing_match_the_equivalent_flags) {
	with_fixture(check_keys_and_resize);
}
END_TEST

START_TEST(a_paused_or_hidden_window_uses_no_cpu) {
	with_fixture(check_idle);
}
END_TEST

START_TEST(a_lost_connection_is_reported) {
	check_lost_server((struct live_options){.kind = LIVE_XVFB});
}
END_TEST

START_TEST(gl_frames_reach_the_screen) {
	check_gl_frames((struct live_options){.kind = LIVE_XVFB}, "--size 640x480");
}
END_TEST

START_TEST(keys_switch_the_renderer_and_gl_follows_a_resize) {
	with_fixture(check_gl_keys);
}
END_TEST

START_TEST(the_summary_keeps_renderers_apart) {
	with_fixture(check_summary_of_renderers);
}
END_TEST

START_TEST(the_summary_keeps_motions_apart) {
	with_fixture(check_summary_of_motions);
}
END_TEST

START_TEST(the_view_of_an_overflowing_atlas_goes_idle) {
	with_fixture(check_gl_idle);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	tcase_add_test(tests, hundreds_of_partial_frames_equal_a_full_repaint);
	tcase_add_test(tests, partial_frames_equal_a_full_repaint_without_shm);
	tcase_add_test(tests, keys_and_resizing_match_the_equivalent_flags);
	tcase_add_test(tests, a_paused_or_hidden_window_uses_no_cpu);
	tcase_add_test(tests, a_lost_connection_is_reported);
	tcase_add_test(tests, the_summary_keeps_motions_apart);
	if (HAVE_GL) {
		tcase_add_test(tests, gl_frames_reach_the_screen);
		tcase_add_test(tests, keys_switch_the_renderer_and_gl_follows_a_resize);
		tcase_add_test(tests, the_summary_keeps_renderers_apart);
		tcase_add_test(tests, the_view_of_an_overflowing_atlas_goes_idle);
	}
}
