/* --refine, with clients that declare more than they change. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "client.h"

enum {
	WIDTH = 160,
	HEIGHT = 120,
	AREA = WIDTH * HEIGHT,
	FRAMES = 6,
};

static const struct rect patch = {11, 13, 20, 5};

static const char *const outputs[] = {"--refine --verify", "--refine --verify --scale 1.25"};

START_TEST(only_what_changed_is_repainted) {
	struct run run = run_headless(outputs[_i]);
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_open(client, "over-damaged", WIDTH, HEIGHT);
	for (int32_t i = 0; i < 2 * FRAMES; i++) {
		if (i % 2 == 0) {
			image_randomize(window->image,
				(struct rect){patch.x + 9 * i, patch.y + 7 * i, patch.width, patch.height});
		}
		test_window_attach_whole(window);
		test_window_present(window);
	}
	run_end_clean(&run);
	const int64_t changed = AREA + FRAMES * patch.width * patch.height;
	ck_assert_int_eq(run_stat(&run, "declared_pixels"), (1 + 2 * FRAMES) * AREA);
	ck_assert_int_eq(run_stat(&run, "changed_pixels"), changed);
	ck_assert_int_eq(run_stat(&run, "uploaded_pixels"), changed);
	// Each of two buffers gets the background and the new window.
	ck_assert_int_lt(run_stat(&run, "repainted_pixels"), 2 * 640 * 480 + 4 * AREA);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(cached_commits_and_format_and_transform_changes_leave_no_stale_pixel) {
	struct run run = run_headless("--refine --verify");
	struct client *client = client_connect(&run);
	struct test_window *parent = test_window_open(client, "parent", WIDTH, HEIGHT);
	struct test_window *child = test_window_create(client, 80, 60);
	test_window_make_subsurface(child, parent, (struct point){20, 20});
	for (int32_t i = 0; i < FRAMES; i++) {
		child->format = i < 2 ? WL_SHM_FORMAT_XRGB8888 : WL_SHM_FORMAT_ARGB8888;
		wl_surface_set_buffer_transform(child->surface, i < 4 ? 0 : WL_OUTPUT_TRANSFORM_180);
		test_window_change(child, (struct rect){50, 40, 9, 9});
		test_window_commit(child);
		test_window_change(child, patch);
		test_window_commit(child);
		test_window_present(parent);
	}
	run_end_clean(&run);
	ck_assert_int_eq(run_stat(&run, "surfaces"), 2);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(a_transformed_and_cropped_buffer_leaves_no_stale_pixel) {
	struct run run = run_headless(outputs[_i]);
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_open(client, "rotated", WIDTH, HEIGHT);
	struct wp_viewport *viewport = test_window_viewport(window);
	wp_viewport_set_destination(viewport, 131, 77);
	int64_t changed = AREA;
	for (int32_t transform = 0; transform <= WL_OUTPUT_TRANSFORM_FLIPPED_270; transform++) {
		wl_surface_set_buffer_transform(window->surface, transform);
		wp_viewport_set_source(viewport, wl_fixed_from_double(2.25 * transform),
			wl_fixed_from_int(7), wl_fixed_from_double(90.5), wl_fixed_from_int(100));
		// The first change is committed with the new mapping, and the crop hides some of the
		// others.
		for (int32_t i = 0; i < 3; i++) {
			image_randomize(window->image,
				(struct rect){
					patch.x + 45 * i, patch.y + 35 * i + transform, patch.width, patch.height});
			test_window_attach_whole(window);
			test_window_present(window);
			changed += (int64_t)patch.width * patch.height;
		}
	}
	run_end_clean(&run);
	ck_assert_int_eq(run_stat(&run, "changed_pixels"), changed);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(withheld_damage_is_still_stale) {
	struct run run = run_headless("--refine --verify");
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_open(client, "liar", WIDTH, HEIGHT);
	image_randomize(window->image, (struct rect){90, 90, 5, 5});
	test_window_change(window, patch);
	test_window_present(window);
	ck_assert_int_eq(run_end(&run), 1);
	ck_assert_int_ge(run_stat(&run, "stale_pixels"), 25);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

/* weston-terminal damages its whole window for each character. The prompt prints them. */
START_TEST(a_terminal_changes_little_of_what_it_declares) {
	struct live_process *process =
		run_spawn(NULL, "--backend headless --size 900x700 --refine --verify",
			LIVE_COMMAND("env", "WAYLAND_DEBUG=client",
				"ENV=", "PS1=$(while sleep 0.02; do printf x >/dev/tty; done)", "weston-terminal",
				"--shell=/bin/sh"));
	struct live_wait wait = {0};
	while (live_count(process->err, ".attach(wl_buffer") <= 20) {
		ck_assert_msg(
			live_keep_waiting(&wait) && live_process_poll(process), "%s", live_tail(process->err));
	}
	ck_assert_int_eq(kill(process->pid, SIGTERM), 0);
	ck_assert_msg(live_process_wait(process) == 0, "%s", live_tail(process->err));
	const char *share = strstr(process->out, " changed (");
	ck_assert_msg(share && strstr(process->out, " pixels declared, "), "%s", process->out);
	const double percent = strtod(share + strlen(" changed ("), NULL);
	ck_assert_msg(percent > 0 && percent < 30, "%s", process->out);
	live_process_destroy(process);
}
END_TEST

void add_tests(TCase *tests) {
	live_require_program("weston-terminal");
	tcase_add_loop_test(tests, only_what_changed_is_repainted, 0, LENGTH(outputs));
	tcase_add_test(tests, cached_commits_and_format_and_transform_changes_leave_no_stale_pixel);
	tcase_add_loop_test(
		tests, a_transformed_and_cropped_buffer_leaves_no_stale_pixel, 0, LENGTH(outputs));
	tcase_add_test(tests, withheld_damage_is_still_stale);
	tcase_add_test(tests, a_terminal_changes_little_of_what_it_declares);
}
