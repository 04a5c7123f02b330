/* damage-particles on sway. The window is tiled, since direct scanout would hide missing damage. */
#include "fixture.h"

#include <stdlib.h>

static void press(const struct live_server *server, const char *key) {
	live_run(server, LIVE_COMMAND("wtype", "-k", key));
}

static void shrink(const struct live_server *server) {
	live_swaymsg(server, "floating enable, border none, resize set 500 400, move position 0 0");
}

static void hide(const struct live_server *server) {
	live_swaymsg(server, "workspace 2");
}

static void show(const struct live_server *server) {
	live_swaymsg(server, "workspace 1");
}

static void with_fixture(void (*check)(const struct fixture *fixture)) {
	struct live_server *server = live_server_start((struct live_options){.kind = LIVE_SWAY});
	// Keeps a keyboard on the seat, so that the window has bound it before another wtype types.
	struct live_process *keyboard = live_spawn(server, LIVE_COMMAND("wtype", "-s", "600000"));
	check(&(struct fixture){server, press, shrink, hide, show});
	live_process_destroy(keyboard);
	live_server_stop(server);
}

START_TEST(hundreds_of_partial_frames_equal_a_full_repaint) {
	check_frames((struct live_options){.kind = LIVE_SWAY}, 200, "--buffers 4");
}
END_TEST

START_TEST(a_scaled_output_shows_the_same_pixels) {
	check_frames((struct live_options){.kind = LIVE_SWAY, .scale = 2}, 30, "--mode erase");
}
END_TEST

START_TEST(a_fractional_scale_shows_the_same_pixels) {
	struct live_server *server =
		live_server_start((struct live_options){.kind = LIVE_SWAY, .width = 720, .height = 480});
	live_swaymsg(server, "output HEADLESS-1 scale 1.5");
	struct live_process *process = demo_hold(server, "--count 1500 --moving 4 --frames 100");
	ck_assert_double_lt(live_json_number(process->out, "sent_percent"), 60);
	demo_expect_screen(server, "--count 1500 --moving 4 --frames 100 --size 720x480");
	live_process_destroy(process);
	live_server_stop(server);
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

START_TEST(keys_switch_the_renderer_and_gl_follows_a_resize) {
	with_fixture(check_gl_keys);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_SWAY);
	tcase_add_test(tests, hundreds_of_partial_frames_equal_a_full_repaint);
	tcase_add_test(tests, a_scaled_output_shows_the_same_pixels);
	// Older versions of sway lack the protocol.
	if (getenv("DMG_TEST_LATEST") != NULL) {
		tcase_add_test(tests, a_fractional_scale_shows_the_same_pixels);
	}
	tcase_add_test(tests, keys_and_resizing_match_the_equivalent_flags);
	tcase_add_test(tests, a_paused_or_hidden_window_uses_no_cpu);
	if (HAVE_GL) {
		tcase_add_test(tests, keys_switch_the_renderer_and_gl_follows_a_resize);
	}
}
