/* Presenters under resource exhaustion and long runs. Built once for each; SERVER is its server. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "client.h"
#include "support/heap.h"

static const struct setup default_setup = {.server = {.kind = SERVER}, .buffers = 3};

/* Makes the next `count` calls of fallocate() fail with `error`. */
static struct { int error, count; } fallocate_faults;

__attribute__((visibility("default"))) int fallocate(int fd, int mode, off_t offset, off_t len) {
	if (fallocate_faults.count > 0) {
		fallocate_faults.count--;
		errno = fallocate_faults.error;
		return -1;
	}
	int (*real)(int, int, int64_t, int64_t);
	*(void **)&real = dlsym(RTLD_NEXT, "fallocate64");
	return real(fd, mode, offset, len);
}

static size_t count_files(const char *pattern) {
	glob_t found;
	ck_assert_int_eq(glob(pattern, GLOB_NOSORT, NULL, &found), 0);
	const size_t count = found.gl_pathc;
	globfree(&found);
	return count;
}

static size_t count_descriptors(void) {
	return count_files("/proc/self/fd/*");
}

/* Forces the presenter to allocate a new full-screen buffer for its next frame. */
static void force_new_buffer(struct client *client) {
	client_resize(client, 8, 8);
	client_present(client);
	for (struct live_wait wait = {0}; count_buffers(getpid()) > 1;) {
		ck_assert(live_keep_waiting(&wait) && window_sync(client));
	}
	client_resize(client, client->server->options.width, client->server->options.height);
}

/* Begins a frame when a buffer or a slot for one is free. */
static enum dmg_status try_to_begin(struct client *client, struct dmg_canvas *canvas) {
	enum dmg_status status;
	for (struct live_wait wait = {0}; (status = window_begin(client, canvas)) == DMG_NO_BUFFER;) {
		ck_assert(live_keep_waiting(&wait) && window_sync(client));
	}
	return status;
}

static void expect_recovery(struct client *client) {
	client_change_random_boxes(client);
	client_present(client);
	live_expect_screen(client->server, client->picture);
	client_stop(client);
}

static void expect_errno(struct client *client, int error) {
	struct dmg_canvas canvas;
	const enum dmg_status status = try_to_begin(client, &canvas);
	const int actual = errno;
	ck_assert_int_eq(status, DMG_ERROR_SYSTEM);
	ck_assert_int_eq(actual, error);
}

static rlim_t set_limit(unsigned int resource, rlim_t value) {
	struct rlimit limit;
	ck_assert_int_eq(getrlimit(resource, &limit), 0);
	const rlim_t old = limit.rlim_cur;
	limit.rlim_cur = value;
	ck_assert_int_eq(setrlimit(resource, &limit), 0);
	return old;
}

START_TEST(fd_exhaustion_keeps_the_damage_and_the_connection) {
	struct client *client = client_start(default_setup);
	force_new_buffer(client);
	const size_t descriptors = count_descriptors();
	const int lowest_free = dup(STDERR_FILENO);
	close(lowest_free);
	const rlim_t old = set_limit(RLIMIT_NOFILE, (rlim_t)lowest_free);
	expect_errno(client, EMFILE);
	// libwayland needs a second descriptor, to dup() the one that it sends.
	if (client->server->options.kind != LIVE_XVFB) {
		set_limit(RLIMIT_NOFILE, (rlim_t)lowest_free + 1);
		expect_errno(client, EMFILE);
	}
	set_limit(RLIMIT_NOFILE, old);
	ck_assert_uint_eq(count_descriptors(), descriptors);
	expect_recovery(client);
}
END_TEST

START_TEST(shm_exhaustion_returns_an_error_and_raises_no_signal) {
	struct client *client = client_start(default_setup);
	force_new_buffer(client);
	const size_t descriptors = count_descriptors();
	// Just short of a buffer, since Check's own file is bound by it too.
	const rlim_t old = set_limit(RLIMIT_FSIZE, 320 * 240 * 4 - 1);
	expect_errno(client, EFBIG);
	set_limit(RLIMIT_FSIZE, old);
	fallocate_faults.error = ENOSPC;
	fallocate_faults.count = 1;
	expect_errno(client, ENOSPC);
	ck_assert_uint_eq(count_descriptors(), descriptors);
	fallocate_faults.error = EINTR;
	fallocate_faults.count = 3;
	expect_recovery(client);
}
END_TEST

/* Presents a frame. Only the presenter's allocations can fail. */
static enum dmg_status try_to_present(struct client *client) {
	struct dmg_canvas canvas;
	const enum dmg_status status = window_begin(client, &canvas);
	if (status != DMG_OK) {
		return status;
	}
	heap_exempt(true);
	client_draw(client, canvas, dmg_frame_repaint(canvas.frame));
	heap_exempt(false);
	return window_commit(client, NULL);
}

START_TEST(a_failed_allocation_keeps_the_damage_or_ends_the_connection) {
	struct client *client = client_start(default_setup);
	int64_t granted = 0;
	for (bool was_refused = true; was_refused; granted++) {
		force_new_buffer(client);
		heap_watch_transient(granted, 1);
		const enum dmg_status status = try_to_present(client);
		was_refused = heap_stop().refused > 0;
		if (window_sync(client)) {
			ck_assert(status == DMG_OK || (was_refused && status == DMG_ERROR_NO_MEMORY));
			client_change_random_boxes(client);
			client_present(client);
			live_expect_screen(client->server, client->picture);
			// Reads the release of the small buffer, which would otherwise fit again.
			ck_assert(window_sync(client));
		} else {
			// libwayland and libxcb close the connection if they cannot allocate a message.
			ck_assert(was_refused);
			ck_assert_int_eq(try_to_present(client), DMG_ERROR_CONNECTION);
			window_close(client);
			window_open(client);
			client_present(client);
		}
	}
	ck_assert_int_gt(granted, 1);
	expect_recovery(client);
}
END_TEST

/* The test never dispatches events, so the presenter sees no release. */
START_TEST(resizing_without_releases_respects_the_buffer_limit) {
	struct client *client = client_start(default_setup);
	int presented = 0;
	for (int32_t frame = 0; frame < 200; frame++) {
		client_resize(client, 20 + frame, 20);
		struct dmg_canvas canvas;
		const enum dmg_status status = window_begin(client, &canvas);
		if (status == DMG_OK) {
			client_finish(client, canvas);
			presented++;
		} else {
			ck_assert_int_eq(status, DMG_NO_BUFFER);
		}
	}
	ck_assert_int_le(presented, (int)default_setup.buffers);
	ck_assert_int_eq(count_buffers(getpid()), (int)default_setup.buffers);
	client_resize(client, client->server->options.width, client->server->options.height);
	expect_recovery(client);
}
END_TEST

static size_t heap_bytes(void) {
	size_t (*sanitizer_bytes)(void);
	*(void **)&sanitizer_bytes = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
	if (sanitizer_bytes != NULL) {
		return sanitizer_bytes();
	}
	const struct mallinfo2 heap = mallinfo2();
	return heap.uordblks + heap.hblkhd;
}

/* Check writes to a file for each passing assertion, so this loop avoids them. */
static void animate(struct client *client, long frames, bool resizing) {
	for (long shown = 0; shown < frames;) {
		const int32_t side = resizing ? 16 + (int32_t)(shown % 16) : 32;
		const pixman_box32_t box = dmg_box_from_rect((int32_t)(shown % 13), 2, 3, 3);
		enum dmg_status status = dmg_tracker_resize(client->tracker, side, side);
		client_change(client, box);
		struct dmg_canvas canvas;
		if (status == DMG_OK) {
			status = window_begin(client, &canvas);
		}
		if (status == DMG_OK) {
			client_draw(client, canvas, dmg_frame_repaint(canvas.frame));
			status = window_commit(client, NULL);
			shown++;
		}
		if (status < 0 || (status != DMG_OK && !window_sync(client))) {
			ck_abort_msg("frame %ld: %s", shown, dmg_status_text(status));
		}
	}
	ck_assert(window_sync(client));
}

START_TEST(many_frames_leak_no_memory_or_descriptors) {
	const char *wanted = getenv("DMG_TEST_FRAMES");
	const long frames = wanted != NULL ? strtol(wanted, NULL, 10) : 1000;
	const bool resizing = _i == 1;
	struct client *client = client_start(default_setup);
	animate(client, 200, resizing);
	const size_t descriptors = count_descriptors(), bytes = heap_bytes();
	animate(client, frames, resizing);
	// Less than the smallest allocation for each frame.
	ck_assert_uint_le(heap_bytes(), bytes + 8192);
	ck_assert_uint_eq(count_descriptors(), descriptors);
	ck_assert_int_le(count_buffers(getpid()), (int)default_setup.buffers);
	ck_assert_int_le(count_buffers(client->server->process->pid), (int)default_setup.buffers + 1);
	client_resize(client, client->server->options.width, client->server->options.height);
	expect_recovery(client);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(SERVER);
	tcase_add_test(tests, fd_exhaustion_keeps_the_damage_and_the_connection);
	tcase_add_test(tests, shm_exhaustion_returns_an_error_and_raises_no_signal);
	tcase_add_test(tests, a_failed_allocation_keeps_the_damage_or_ends_the_connection);
	tcase_add_test(tests, resizing_without_releases_respects_the_buffer_limit);
	tcase_add_loop_test(tests, many_frames_leak_no_memory_or_descriptors, 0, 2);
}
