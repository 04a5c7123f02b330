/* foot, GTK, fuzzel and damage-particles under --verify. */
#include <signal.h>

#include "real_client.h"
#include "test_layer.h"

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

/* Returns the colour in the centre once fuzzel has been still for this long. */
static uint32_t run_launcher(long still_ms) {
	const char *script =
		"echo \"$XDG_RUNTIME_DIR/$WAYLAND_DISPLAY is the socket\"; "
		"exec fuzzel --config=/dev/null --dmenu --lines=4 --background=336699ff </dev/null";
	struct run run = run_program(NULL, "--verify",
		LIVE_COMMAND("env", "LC_ALL=C.UTF-8", "WAYLAND_DEBUG=client", "sh", "-c", script));
	run_await_socket(&run);
	struct live_wait wait = {0};
	while (live_count(run.process->err, ".release()") < 2) {
		ck_assert_msg(live_keep_waiting(&wait) && live_process_poll(run.process),
			"no second buffer came: %s", live_tail(run.process->err));
	}
	live_process_await_idle(run.process, still_ms, 0);
	// A frame after its last commit shows it.
	struct client *client = client_connect(&run);
	test_window_present(test_layer_open(
		client, (struct layer_rules){.anchor = TOP | LEFT, .width = 1, .height = 1}));
	ck_assert_int_eq(kill(run.process->pid, SIGTERM), 0);
	run_end_clean(&run);
	const uint32_t centre = pixman_image_get_data(run.last_frame)[250 * 640 + 320] & 0xffffff;
	ck_assert_int_eq(run_stat(&run, "dropped_clients"), 0);
	client_destroy(client);
	run_destroy(&run);
	return centre;
}

/* Its buffers are transparent until a thread has read its input, and nothing says when that is. */
START_TEST(a_launcher_is_shown_in_the_centre) {
	for (long still_ms = 200; run_launcher(still_ms) != 0x336699; still_ms *= 2) {
		ck_assert_msg(still_ms < 3000, "fuzzel is not shown");
	}
}
END_TEST

void add_tests(TCase *tests) {
	live_require_program("foot");
	live_require_program("fuzzel");
	live_require_program("gtk3-widget-factory");
	tcase_add_test(tests, a_scrolling_terminal_leaves_no_stale_pixel);
	tcase_add_test(tests, a_gtk_program_leaves_no_stale_pixel);
	tcase_add_test(tests, a_launcher_is_shown_in_the_centre);
	tcase_add_test(tests, particles_leave_no_stale_pixel);
}
