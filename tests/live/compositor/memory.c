/* Short of memory, the compositor drops the client that it cannot serve, and serves the others. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "client.h"
#include "failures.h"

/* Expects the good window alone on the screen, after some more frames. */
static void finish(struct run *run, struct test_window *good, const char *size_flag) {
	test_window_animate(good, 3);
	run_end_clean(run);
	pixman_image_t *expected = run_background(size_flag);
	image_paste(expected, good->image, image_locate(run->last_frame, good->image));
	image_expect_equal(run->last_frame, expected);
	pixman_image_unref(expected);
	client_destroy(good->client);
}

static void await_count(struct live_process *process, const char *text, int count) {
	struct live_wait wait = {0};
	while (live_count(process->out, text) < count) {
		ck_assert_msg(live_keep_waiting(&wait) && live_process_poll(process),
			"the compositor has ended or hangs: %s", live_tail(process->err));
	}
}

/* Returns whether any allocation failed under the order before. */
static bool order(const struct run *run, enum failure_order what, int granted) {
	struct live_process *process = run->process;
	const int replies = live_count(process->out, FAILURE_REPLY);
	const int failures = live_count(process->out, FAILURE_REPLY "1");
	const union sigval value = {.sival_int = (int)what + FAILURE_ORDERS * granted};
	ck_assert_int_eq(sigqueue(process->pid, FAILURE_SIGNAL, value), 0);
	await_count(process, FAILURE_REPLY, replies + 1);
	return live_count(process->out, FAILURE_REPLY "1") > failures;
}

/* Returns false if the client is dropped first. */
static bool try_to_present(struct test_window *window) {
	test_window_commit(window);
	struct live_wait wait = {0};
	while (wl_display_roundtrip(window->client->display) >= 0) {
		if (window->frame_done) {
			return true;
		}
		ck_assert_msg(live_keep_waiting(&wait), "the frame never came");
	}
	return false;
}

/* Maps a window with regions, scattered damage and a scaled, translucent subsurface. */
static void send_requests(struct test_window *window) {
	struct client *client = window->client;
	client_own(client, wl_seat_get_pointer(client->seat));
	client_own(client, wl_seat_get_keyboard(client->seat));
	struct wl_region *region = client_own(client, wl_compositor_create_region(client->compositor));
	wl_region_add(region, 0, 0, 10, 10);
	wl_region_add(region, 20, 20, 10, 10);
	wl_surface_set_input_region(window->surface, region);
	wl_surface_set_opaque_region(window->surface, region);
	struct test_window *child = test_window_create(client, 8, 8);
	child->format = WL_SHM_FORMAT_ARGB8888;
	test_window_make_subsurface(child, window, (struct point){5, 5});
	wp_viewport_set_destination(test_window_viewport(child), 30, 30);
	test_window_attach_whole(child);
	wl_surface_commit(child->surface);
	test_window_attach(window);
	for (int32_t i = 0; i < 10; i++) {
		wl_surface_damage_buffer(window->surface, 4 * i, 4 * i, 2, 2);
	}
}

static const char *const modes[] = {"", "--verify --refine --highlight"};

/* Each allocation in turn fails, alone or with all that follow. */
START_TEST(no_failed_allocation_ends_the_compositor) {
	struct run run = run_failing(NULL, modes[_i / 2]);
	struct client *good = client_connect(&run);
	int granted = 0;
	for (bool has_failed = true; has_failed; granted++) {
		struct test_window *window = test_window_create(client_connect(&run), 60, 60);
		test_window_make_toplevel(window, "unlucky");
		order(&run, _i % 2 ? FAIL_ALL_ALLOCATIONS : FAIL_ONE_ALLOCATION, granted);
		send_requests(window);
		const bool was_shown = try_to_present(window);
		has_failed = order(&run, FAIL_NOTHING, 0);
		ck_assert(was_shown || has_failed);
		client_destroy(window->client);
	}
	ck_assert_int_gt(granted, 50);
	struct test_window *window = test_window_open(good, "good", 200, 120);
	// Long enough for the highlight to fade.
	for (int i = 0; _i / 2 && i < 70; i++) {
		test_window_present(window);
	}
	if (_i / 2) {
		run_end_clean(&run);
		client_destroy(good);
	} else {
		finish(&run, window, "");
	}
	run_destroy(&run);
}
END_TEST

static const struct {
	bool is_nested;
	enum live_kind kind;
} backends[] = {{false, LIVE_XVFB}, {true, LIVE_XVFB}, {true, LIVE_WESTON}};

START_TEST(a_frame_that_cannot_be_painted_is_tried_again_without_spinning) {
	struct live_server *server = backends[_i].is_nested
		? live_server_start((struct live_options){.kind = backends[_i].kind})
		: NULL;
	struct run run = run_failing(server, "--size 320x240");
	struct test_window *window = test_window_open(client_connect(&run), "good", 200, 120);
	order(&run, FAIL_PAINTS, 0);
	test_window_change(window, (struct rect){10, 10, 30, 30});
	test_window_commit(window);
	client_sync(window->client);
	await_count(run.process, FAILED_PAINT, 3);
	live_process_await_idle(run.process, 300, 30000);
	client_sync(window->client);
	ck_assert(!window->frame_done);

	order(&run, FAIL_NOTHING, 0);
	client_await(window->client, &window->frame_done);
	finish(&run, window, "--size 320x240");
	ck_assert_int_eq(live_count(run.process->err, "too little memory to paint a frame"), 1);
	run_destroy(&run);
	if (server != NULL) {
		live_server_stop(server);
	}
}
END_TEST

/* Lets the compositor's address space grow by this much. */
static void limit_memory(const struct run *run, rlim_t mebibytes) {
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/statm", (int)run->process->pid);
	FILE *file = fopen(path, "re");
	char line[128];
	ck_assert(file != NULL && fgets(line, sizeof(line), file) != NULL);
	fclose(file);
	const rlim_t bytes = strtoul(line, NULL, 10) * (rlim_t)getpagesize() + (mebibytes << 20);
	ck_assert_int_eq(
		prlimit(run->process->pid, RLIMIT_AS, &(struct rlimit){bytes, bytes}, NULL), 0);
}

static void add_stretched_pixel(
	struct test_window *parent, enum wl_shm_format format, struct rect place) {
	struct test_window *child = test_window_create(parent->client, 1, 1);
	child->format = format;
	*pixman_image_get_data(child->image) = 0x10080402;
	test_window_make_subsurface(child, parent, (struct point){place.x, place.y});
	wp_viewport_set_destination(test_window_viewport(child), place.width, place.height);
	test_window_attach_whole(child);
	wl_surface_commit(child->surface);
	client_sync(parent->client);
}

START_TEST(translucent_layers_under_crossing_bars_are_shown_in_64_mebibytes) {
	struct run run = run_headless("--size 1920x1080");
	struct test_window *good = test_window_open(client_connect(&run), "good", 200, 120);
	struct test_window *bad = test_window_open(client_connect(&run), "bars", 512, 512);
	limit_memory(&run, 64);
	for (int i = 0; i < 500; i++) {
		add_stretched_pixel(bad, WL_SHM_FORMAT_ARGB8888, (struct rect){0, 0, 512, 512});
	}
	for (int32_t at = 0; at < 512; at += 2) {
		add_stretched_pixel(bad, WL_SHM_FORMAT_XRGB8888, (struct rect){at, 0, 1, 512});
		add_stretched_pixel(bad, WL_SHM_FORMAT_XRGB8888, (struct rect){0, at, 512, 1});
	}
	test_window_commit(bad);
	client_await(bad->client, &bad->frame_done);
	client_destroy(bad->client);
	finish(&run, good, "--size 1920x1080");
	ck_assert_int_eq(run_stat(&run, "dropped_clients"), 0);
	run_destroy(&run);
}
END_TEST

/* Its surfaces share one buffer, of which the compositor copies 4 MB for each. */
START_TEST(a_client_that_exhausts_the_address_space_gets_no_memory) {
	struct run run = run_headless(_i ? "--verify" : "");
	struct test_window *good = test_window_open(client_connect(&run), "good", 200, 120);
	struct test_window *first = test_window_open(client_connect(&run), "greedy", 1000, 1000);
	struct wl_display *display = first->client->display;
	limit_memory(&run, 32);
	for (int i = 0; i < 100 && wl_display_roundtrip(display) >= 0; i++) {
		struct wl_surface *surface = test_window_create(first->client, 1, 1)->surface;
		wl_surface_attach(surface, first->buffer, 0, 0);
		wl_surface_commit(surface);
	}
	ck_assert_int_eq(wl_display_get_error(display), ENOMEM);
	client_destroy(first->client);
	finish(&run, good, "");
	ck_assert_int_eq(run_stat(&run, "dropped_clients"), 1);
	run_destroy(&run);
}
END_TEST

static void ignore_log(const char *format, va_list values) {
	(void)format;
	(void)values;
}

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	live_require(LIVE_WESTON);
	wl_log_set_handler_client(ignore_log);
	tcase_add_loop_test(tests, no_failed_allocation_ends_the_compositor, 0, 2 * LENGTH(modes));
	tcase_add_loop_test(
		tests, a_frame_that_cannot_be_painted_is_tried_again_without_spinning, 0, LENGTH(backends));
	// AddressSanitizer maps its heap in advance, where the limit does not reach it.
	if (!IS_SANITIZED) {
		tcase_add_test(tests, translucent_layers_under_crossing_bars_are_shown_in_64_mebibytes);
		tcase_add_loop_test(tests, a_client_that_exhausts_the_address_space_gets_no_memory, 0, 2);
	}
}
