/* foot, GTK and damage-particles under --verify. */
#include "real_client.h"

START_TEST(a_scrolling_terminal_leaves_no_stale_pixel) {
	const char *script = "i=0; while sleep 0.02; do i=$((i + 1)); printf '%s ' $((i * i * i));"
						 "[ $((i % 2)) = 0 ] && echo; done";
	verify_on_all_outputs(&(struct real_client){
		.program = LIVE_COMMAND("LC_ALL=C.UTF-8", "foot", "--config=/dev/null", "--term=xterm",
			"--window-size-chars=40x8", "sh", "-c", script),
		.buffers = 70,
		.surfaces = 1,
		.repainted_percent = 15,
	});
}
END_TEST

START_TEST(a_gtk_program_leaves_no_stale_pixel) {
	verify_on_all_outputs(&(struct real_client){
		.program = LIVE_COMMAND("GDK_BACKEND=wayland", "GSETTINGS_BACKEND=memory", "NO_AT_BRIDGE=1",
			"DBUS_SESSION_BUS_ADDRESS=disabled:", "gtk3-widget-factory"),
		.buffers = 70,
		.surfaces = 1,
		// The window is redrawn whole a dozen times as it gains the focus.
		.repainted_percent = 35,
		.fills_output = true,
	});
}
END_TEST

START_TEST(particles_leave_no_stale_pixel) {
	verify_on_all_outputs(&(struct real_client){
		.program = LIVE_COMMAND(DAMAGE_PARTICLES, "--backend", "wayland", "--size", "480x360",
			"--count", "400", "--moving", "5", "--no-hud"),
		.buffers = 50,
		.surfaces = 1,
		.repainted_percent = 15,
	});
}
END_TEST

void add_tests(TCase *tests) {
	live_require_program("foot");
	live_require_program("gtk3-widget-factory");
	tcase_add_test(tests, a_scrolling_terminal_leaves_no_stale_pixel);
	tcase_add_test(tests, a_gtk_program_leaves_no_stale_pixel);
	tcase_add_test(tests, particles_leave_no_stale_pixel);
}
