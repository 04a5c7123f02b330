/* damage-particles on Weston, which repaints only reported damage, so screenshots show any miss. */
#include "fixture.h"

START_TEST(hundreds_of_partial_frames_equal_a_full_repaint) {
	check_frames((struct live_options){.kind = LIVE_WESTON}, 200, "--fullscreen --mode damage");
}
END_TEST

START_TEST(a_scaled_output_shows_the_same_pixels) {
	check_frames(
		(struct live_options){.kind = LIVE_WESTON, .scale = 2}, 30, "--fullscreen --buffers 1");
}
END_TEST

START_TEST(a_lost_connection_is_reported) {
	check_lost_server((struct live_options){.kind = LIVE_WESTON});
}
END_TEST

START_TEST(gl_frames_reach_a_scaled_output) {
	check_gl_frames((struct live_options){.kind = LIVE_WESTON, .scale = 2}, "--fullscreen");
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_WESTON);
	tcase_add_test(tests, hundreds_of_partial_frames_equal_a_full_repaint);
	tcase_add_test(tests, a_scaled_output_shows_the_same_pixels);
	tcase_add_test(tests, a_lost_connection_is_reported);
	if (HAVE_GL) {
		tcase_add_test(tests, gl_frames_reach_a_scaled_output);
	}
}
