/* The Wayland presenter on Weston and sway. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wayland_client.h"

static const struct setup weston = {.server = {.kind = LIVE_WESTON}};

static const struct setup compositors[] = {
	{.server = {.kind = LIVE_WESTON}, .buffers = 3},
	{.server = {.kind = LIVE_SWAY}, .buffers = 3},
};

static const struct setup setups[] = {
	{.server = {.kind = LIVE_WESTON}},
	{.server = {.kind = LIVE_WESTON}, .buffers = 1, .budget = {.max_boxes = 2}, .alpha = true},
	{.server = {.kind = LIVE_WESTON, .scale = 2, .transform = "rotate-90"},
		.buffers = 4,
		.budget = {.box_cost = 1},
		.transform = WL_OUTPUT_TRANSFORM_90},
	{.server = {.kind = LIVE_SWAY}},
	{.server = {.kind = LIVE_SWAY, .scale = 2}, .buffers = 2, .budget = {.box_cost = 1}},
};

START_TEST(partial_frames_equal_a_full_repaint) {
	check_partial_frames_equal_a_full_repaint(setups[_i]);
}
END_TEST

START_TEST(aligned_frames_equal_a_full_repaint) {
	check_aligned_frames_equal_a_full_repaint(setups[0]);
}
END_TEST

START_TEST(unreported_damage_stays_stale) {
	check_unreported_damage_stays_stale(compositors[_i]);
}
END_TEST

START_TEST(a_stopped_compositor_gets_a_capped_cover_and_loses_nothing) {
	check_a_stopped_server_loses_nothing(compositors[_i]);
}
END_TEST

START_TEST(resizes_leak_no_buffers) {
	check_resizes_leak_no_buffers(weston);
}
END_TEST

START_TEST(a_dead_compositor_is_reported) {
	check_a_dead_server_is_reported(weston);
}
END_TEST

START_TEST(begin_commit_and_abort_enforce_their_order) {
	check_frame_lifecycle(weston);
}
END_TEST

static void fill_socket(struct window *window) {
	do {
		wl_surface_set_input_region(window->surface, NULL);
	} while (wl_display_flush(window->display) >= 0);
	ck_assert_int_eq(errno, EAGAIN);
}

START_TEST(a_full_socket_keeps_the_damage_and_the_connection) {
	struct setup setup = weston;
	setup.budget = (struct dmg_budget){.max_boxes = 1000, .box_cost = 1};
	struct client *client = client_start(setup);
	for (int32_t i = 0; i < 200; i++) {
		client_change(client, dmg_box_from_rect(i % 20 * 16, i / 20 * 24, 4, 4));
	}
	struct dmg_canvas canvas = client_begin(client);
	live_server_pause(client->server);
	fill_socket(client->window);
	ck_assert_uint_gt(client_finish(client, canvas).boxes.count, 32);

	for (int32_t i = 0; i < 1000; i++) {
		client_change(client, dmg_box_from_rect(i % 300, i % 7, 3, 3));
		ck_assert_int_eq(window_begin(client, &canvas), DMG_SOCKET_FULL);
	}
	ck_assert_int_eq(wl_display_get_error(client->window->display), 0);
	live_server_resume(client->server);
	client_present(client);
	live_expect_screen(client->server, client->picture);
	client_stop(client);
}
END_TEST

/* Weston 14 keeps a replaced buffer until it has repainted. */
static void await_releases(struct client *client) {
	live_expect_screen(client->server, client->picture);
	ck_assert(window_sync(client));
}

START_TEST(buffers_are_allocated_on_demand_and_the_youngest_is_reused) {
	struct setup setup = weston;
	setup.buffers = 4;
	struct client *client = client_start(setup);
	const pixman_box32_t box = {1, 2, 3, 4};
	for (int round = 0; round < 2; round++) {
		for (int frame = 0; frame < 10; frame++) {
			client_change(client, box);
			const struct dmg_canvas canvas = client_begin(client);
			ck_assert_int_eq(dmg_frame_age(canvas.frame), round + frame == 0 ? 0 : 2);
			ck_assert_ptr_nonnull(canvas.previous);
			client_finish(client, canvas);
			await_releases(client);
		}
		ck_assert_int_eq(count_buffers(getpid()), round == 0 ? 2 : 4);
		// Presenting faster than releases arrive allocates the other two buffers.
		for (int frame = 0; frame < 3; frame++) {
			client_change(client, box);
			client_present(client);
		}
		await_releases(client);
	}
	client_stop(client);
}
END_TEST

START_TEST(a_surface_without_damage_buffer_is_damaged_whole) {
	struct setup setup = weston;
	setup.version = 3;
	setup.server.scale = 2;
	struct client *client = client_start(setup);
	client_change(client, dmg_box_from_rect(300, 200, 10, 10));
	const struct dmg_cover sent = client_present(client);
	assert_sent_only(sent, dmg_tracker_bounds(client->tracker));
	ck_assert_uint_eq(sent.waste, sent.area - 100);
	live_expect_screen(client->server, client->picture);
	client_stop(client);
}
END_TEST

static void count_frame(void *data, struct wl_callback *callback, uint32_t time) {
	(void)time;
	++*(int *)data;
	wl_callback_destroy(callback);
}

START_TEST(surface_state_set_in_a_frame_goes_with_its_commit) {
	static const struct wl_callback_listener listener = {.done = count_frame};
	struct client *client = client_start(weston);
	client_change(client, dmg_box_from_rect(0, 0, 1, 1));
	const struct dmg_canvas canvas = client_begin(client);
	int frames = 0;
	wl_callback_add_listener(wl_surface_frame(client->window->surface), &listener, &frames);
	client_finish(client, canvas);
	struct live_wait wait = {0};
	while (frames == 0) {
		ck_assert(live_keep_waiting(&wait) && window_sync(client));
	}
	client_stop(client);
}
END_TEST

static int receive_descriptor(int socket) {
	char bytes[4096];
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
	struct msghdr message = {.msg_iov = &(struct iovec){bytes, sizeof(bytes)},
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control)};
	ck_assert_int_gt(recvmsg(socket, &message, MSG_DONTWAIT), 0);
	const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
	ck_assert_ptr_nonnull(header);
	int fd;
	memcpy(&fd, CMSG_DATA(header), sizeof(fd));
	return fd;
}

/* The test acts as the compositor, to receive the buffer's descriptor. */
START_TEST(buffers_are_sealed_and_preallocated) {
	int sockets[2];
	ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets), 0);
	struct wl_display *display = wl_display_connect_to_fd(sockets[0]);
	struct wl_shm *shm = (void *)wl_proxy_create((void *)display, &wl_shm_interface);
	struct wl_surface *surface = (void *)wl_proxy_create((void *)display, &wl_surface_interface);
	struct dmg_tracker *tracker;
	struct dmg_wayland_presenter *presenter;
	struct dmg_canvas canvas;
	assert_ok(dmg_tracker_create(30, 20, NULL, &tracker));
	assert_ok(dmg_wayland_presenter_create(display, shm, surface, tracker, NULL, &presenter));
	assert_ok(dmg_wayland_presenter_begin(presenter, &canvas));
	assert_ok(dmg_wayland_presenter_commit(presenter, NULL));

	const int fd = receive_descriptor(sockets[1]);
	struct stat file;
	ck_assert_int_eq(fstat(fd, &file), 0);
	ck_assert_int_eq(file.st_size, 30 * 20 * 4);
	ck_assert_int_ge(file.st_blocks * 512, file.st_size);
	ck_assert_int_eq(fcntl(fd, F_GET_SEALS) & F_SEAL_SHRINK, F_SEAL_SHRINK);
	close(fd);
	dmg_wayland_presenter_destroy(presenter);
	dmg_tracker_destroy(tracker);
	wl_surface_destroy(surface);
	wl_shm_destroy(shm);
	wl_display_disconnect(display);
	close(sockets[1]);
}
END_TEST

START_TEST(bad_arguments_are_refused) {
	struct client *client = client_start(weston);
	const struct window *window = client->window;
	const size_t size = sizeof(struct dmg_wayland_presenter_options);
	const struct {
		struct dmg_wayland_presenter_options options;
		struct wl_surface *surface;
		enum dmg_status status;
	} cases[] = {
		{{.size = 0}, window->surface, DMG_ERROR_INVALID},
		{{.size = size, .buffers = 5}, window->surface, DMG_ERROR_INVALID},
		{{.size = size, .format = PIXMAN_r5g6b5}, window->surface, DMG_ERROR_FORMAT},
		{{.size = size}, NULL, DMG_ERROR_INVALID},
	};
	struct dmg_wayland_presenter *presenter = NULL;
	for (int i = 0; i < LENGTH(cases); i++) {
		ck_assert_int_eq(dmg_wayland_presenter_create(window->display, window->shm,
							 cases[i].surface, client->tracker, &cases[i].options, &presenter),
			cases[i].status);
	}
	ck_assert_ptr_null(presenter);
	ck_assert(dmg_accumulator_is_empty(dmg_tracker_damage(client->tracker)));
	dmg_wayland_presenter_destroy(NULL);
	client_stop(client);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, aligned_frames_equal_a_full_repaint);
	live_require(LIVE_WESTON);
	live_require(LIVE_SWAY);
	tcase_add_loop_test(tests, partial_frames_equal_a_full_repaint, 0, LENGTH(setups));
	tcase_add_loop_test(tests, unreported_damage_stays_stale, 0, LENGTH(compositors));
	tcase_add_loop_test(
		tests, a_stopped_compositor_gets_a_capped_cover_and_loses_nothing, 0, LENGTH(compositors));
	tcase_add_test(tests, resizes_leak_no_buffers);
	tcase_add_test(tests, a_dead_compositor_is_reported);
	tcase_add_test(tests, begin_commit_and_abort_enforce_their_order);
	tcase_add_test(tests, a_full_socket_keeps_the_damage_and_the_connection);
	tcase_add_test(tests, buffers_are_allocated_on_demand_and_the_youngest_is_reused);
	tcase_add_test(tests, a_surface_without_damage_buffer_is_damaged_whole);
	tcase_add_test(tests, surface_state_set_in_a_frame_goes_with_its_commit);
	tcase_add_test(tests, buffers_are_sealed_and_preallocated);
	tcase_add_test(tests, bad_arguments_are_refused);
}
