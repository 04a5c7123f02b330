/* The sample programs under server and resource failures, in mid-animation. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <xcb/xcb.h>

#include "proxy.h"
#include "support/suite.h"

enum program {
	PARTICLES,
	TOOLKIT,
	XMIRROR,
	GL_PARTICLES,
};

#define PROGRAM_COUNT (HAVE_GL ? GL_PARTICLES + 1 : GL_PARTICLES)
#define SMALL_PARTICLES DAMAGE_PARTICLES, "--size", "200x150", "--count", "20", "--no-hud"

struct run {
	enum program program;
	struct live_server *server;
	struct live_process *process;
	/* damage-xmirror's source, and what keeps it moving. */
	struct live_server *source;
	struct live_process *animation;
	/* The value of --frames, or NULL to run forever. */
	const char *frames;
};

static struct live_server *start_server(enum live_kind kind) {
	return live_server_start((struct live_options){.kind = kind, .width = 320, .height = 240});
}

static struct run start_servers(enum program program, enum live_kind kind) {
	struct run run = {.program = program, .server = start_server(kind)};
	if (run.program == XMIRROR) {
		run.source = start_server(LIVE_XVFB);
		run.animation = live_spawn(run.source, LIVE_COMMAND(SMALL_PARTICLES));
	}
	return run;
}

static void spawn(struct run *run, const struct live_server *server) {
	// NULL ends the command early.
	const char *const limit = run->frames != NULL ? "--frames" : NULL;
	const char *const source = run->source != NULL ? run->source->display : "";
	const char *const *const commands[] = {
		[PARTICLES] = LIVE_COMMAND(SMALL_PARTICLES, limit, run->frames),
		[TOOLKIT] = LIVE_COMMAND(
			DAMAGE_TOOLKIT, "--size", "320x240", "--scale", "0.5", "--verify", limit, run->frames),
		[XMIRROR] = LIVE_COMMAND(DAMAGE_XMIRROR, "--source", source, limit, run->frames),
		[GL_PARTICLES] = LIVE_COMMAND(SMALL_PARTICLES, "--renderer", "gl", limit, run->frames),
	};
	run->process = live_spawn(server, commands[run->program]);
}

static struct run start(enum program program, enum live_kind kind) {
	struct run run = start_servers(program, kind);
	spawn(&run, run.server);
	live_await_motion(run.server);
	return run;
}

static void stop_servers(const struct run *run) {
	if (run->source != NULL) {
		live_process_destroy(run->animation);
		live_server_stop(run->source);
	}
	live_server_stop(run->server);
}

/* The toolkit's timers keep firing, but use far less CPU than a busy loop would. */
static void expect_idle(const struct run *run) {
	live_process_await_idle(run->process, 60, run->program == TOOLKIT ? 1000 : 0);
}

/* False if there is no window, yet or any more. */
static bool resize_on_x11(const struct live_server *server, uint32_t width, uint32_t height) {
	xcb_connection_t *connection = xcb_connect(server->display, NULL);
	ck_assert_int_eq(xcb_connection_has_error(connection), 0);
	const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
	xcb_query_tree_reply_t *tree =
		xcb_query_tree_reply(connection, xcb_query_tree(connection, root), NULL);
	ck_assert(tree != NULL && tree->children_len <= 1);
	const xcb_window_t window = tree->children_len == 1 ? *xcb_query_tree_children(tree) : XCB_NONE;
	xcb_generic_error_t *error = xcb_request_check(connection,
		xcb_configure_window_checked(connection, window,
			XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, (uint32_t[]){width, height}));
	const bool is_resized = error == NULL;
	free(error);
	free(tree);
	xcb_disconnect(connection);
	return is_resized;
}

/* Each step has another size. */
static bool resize(const struct run *run, uint32_t step) {
	const uint32_t width = 320 - step * 37 % 100, height = 240 - step * 23 % 80;
	if (run->server->options.kind == LIVE_XVFB) {
		return resize_on_x11(run->server, width, height);
	}
	char command[64];
	snprintf(command, sizeof(command), "output HEADLESS-1 mode %ux%u", width, height);
	live_swaymsg(run->server, command);
	return true;
}

static void stop_resume_and_kill(const struct run *run, struct live_server *server) {
	live_server_pause(server);
	expect_idle(run);
	live_server_resume(server);
	live_await_motion(run->server);
	live_server_kill(server);
	live_expect_failure(run->process, 1, "damage-");
	stop_servers(run);
}

START_TEST(resizes_and_a_paused_server_are_survived_and_a_killed_one_is_reported) {
	const struct run run = start((enum program)(_i / 2), _i % 2 == 0 ? LIVE_SWAY : LIVE_XVFB);
	for (uint32_t step = 0; step < 6; step++) {
		ck_assert(resize(&run, step));
	}
	stop_resume_and_kill(&run, run.server);
}
END_TEST

/* Resizes the program until it ends by itself, and returns how often. */
static uint32_t run_under_resizes(struct run *run, struct live_wait *wait) {
	spawn(run, run->server);
	uint32_t resizes = 0;
	do {
		wait->pause_ms = 0;
		ck_assert_msg(live_keep_waiting(wait), "no run has ended under resizes");
		resizes += resize(run, resizes);
	} while (live_process_poll(run->process));
	ck_assert_msg(run->process->status == 0, "%s", live_tail(run->process->err));
	live_process_destroy(run->process);
	return resizes;
}

START_TEST(frames_are_drawn_under_continuous_resizing) {
	struct run run = start_servers((enum program)(_i / 2), _i % 2 == 0 ? LIVE_SWAY : LIVE_XVFB);
	run.frames = "12";
	// On a busy machine, a whole run can fit between two resizes.
	for (struct live_wait wait = {0}; run_under_resizes(&run, &wait) < 2;) {
	}
	stop_servers(&run);
}
END_TEST

START_TEST(a_paused_source_is_survived_and_a_killed_one_is_reported) {
	const struct run run = start(XMIRROR, LIVE_XVFB);
	stop_resume_and_kill(&run, run.source);
}
END_TEST

static void expect_signal_to_close(const struct run *run, int number) {
	expect_idle(run);
	ck_assert_int_eq(kill(run->process->pid, number), 0);
	const int status = live_process_wait(run->process);
	// If the server was paused inside a swap, Mesa may never return from it.
	if (status == 1 && run->program == GL_PARTICLES && run->server->options.kind == LIVE_XVFB) {
		ck_assert_ptr_nonnull(strstr(run->process->err, "the GL driver failed in a swap"));
	} else {
		ck_assert_msg(status == 0 && !*run->process->err, "status %d: %s", status,
			live_tail(run->process->err));
		ck_assert(run->program == TOOLKIT || strstr(run->process->out, "frames") != NULL);
	}
	live_process_destroy(run->process);
	stop_servers(run);
}

START_TEST(one_signal_closes_a_program_whose_server_is_paused) {
	const struct run run = start((enum program)(_i / 2), _i % 2 == 0 ? LIVE_SWAY : LIVE_XVFB);
	live_server_pause(run.server);
	expect_signal_to_close(&run, _i % 3 == 0 ? SIGINT : SIGTERM);
}
END_TEST

/* The pixels of a whole frame do not fit in the socket, so xcb blocks as it sends them. */
START_TEST(one_signal_closes_a_program_that_is_blocked_in_a_write) {
	struct run run = {
		.server = live_server_start((struct live_options){.kind = LIVE_XVFB, .no_shm = true})};
	run.process = live_spawn(run.server, LIVE_COMMAND(DAMAGE_PARTICLES, "--size", "640x480"));
	live_await_motion(run.server);
	live_server_pause(run.server);
	expect_signal_to_close(&run, SIGTERM);
}
END_TEST

/* Damage builds up while no frame can be shown, so the next frame has to fetch. */
START_TEST(one_signal_closes_a_mirror_that_is_blocked_in_a_fetch) {
	const struct run run = start(XMIRROR, LIVE_XVFB);
	live_server_pause(run.server);
	expect_idle(&run);
	live_await_motion(run.source);
	live_server_pause(run.source);
	live_server_resume(run.server);
	expect_signal_to_close(&run, SIGTERM);
}
END_TEST

START_TEST(one_signal_ends_a_mirror_that_starts_on_a_paused_server) {
	struct run run = start_servers(XMIRROR, _i == 0 ? LIVE_SWAY : LIVE_XVFB);
	live_server_pause(_i == 2 ? run.source : run.server);
	spawn(&run, run.server);
	expect_idle(&run);
	ck_assert_int_eq(kill(run.process->pid, SIGTERM), 0);
	ck_assert_int_eq(live_process_wait(run.process), 128 + SIGTERM);
	live_process_destroy(run.process);
	stop_servers(&run);
}
END_TEST

START_TEST(withheld_releases_are_waited_for) {
	struct run run = start_servers((enum program)_i, LIVE_SWAY);
	struct proxy proxy;
	proxy_start(&proxy, run.server);
	spawn(&run, &proxy.front);
	if (run.program == GL_PARTICLES) {
		// The driver decides how many buffers it takes, and whether it then waits or gives up.
		proxy_withhold(&proxy, 3);
	} else {
		ck_assert(proxy_withhold(&proxy, 2));
		expect_idle(&run);
		proxy_release(&proxy);
		ck_assert(proxy_withhold(&proxy, 2));
	}
	proxy_stop(&proxy);
	live_expect_failure(run.process, 1, "damage-");
	stop_servers(&run);
}
END_TEST

static const struct {
	enum program program;
	enum live_kind kind;
	unsigned int resource;
	rlim_t limit;
	const char *reason;
} rlimit_cases[] = {
	{PARTICLES, LIVE_SWAY, RLIMIT_NOFILE, 3, "Too many open files"},
	{PARTICLES, LIVE_XVFB, RLIMIT_FSIZE, 200000, "File too large"},
	{TOOLKIT, LIVE_XVFB, RLIMIT_NOFILE, 3, "Too many open files"},
	{XMIRROR, LIVE_XVFB, RLIMIT_NOFILE, 3, "Too many open files"},
#if HAVE_GL
	{GL_PARTICLES, LIVE_SWAY, RLIMIT_NOFILE, 3, "damage-particles: "},
	{GL_PARTICLES, LIVE_SWAY, RLIMIT_FSIZE, 200000, "damage-particles: "},
#endif
};

START_TEST(a_failed_buffer_allocation_is_reported) {
	// LeakSanitizer needs descriptors of its own.
	setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
	const struct run run = start(rlimit_cases[_i].program, rlimit_cases[_i].kind);
	const struct rlimit limit = {rlimit_cases[_i].limit, rlimit_cases[_i].limit};
	ck_assert_int_eq(prlimit(run.process->pid, rlimit_cases[_i].resource, &limit, NULL), 0);
	ck_assert(resize(&run, 1));
	live_expect_failure(run.process, 1, rlimit_cases[_i].reason);
	stop_servers(&run);
}
END_TEST

START_TEST(a_source_without_shared_memory_uses_the_socket) {
	struct live_server *source = start_server(LIVE_XVFB);
	struct live_process *picture =
		live_spawn(source, LIVE_COMMAND(SMALL_PARTICLES, "--frames", "1", "--hold", "--json"));
	live_process_await(picture, "}");
	const struct live_file png = live_create_file();
	// In blocks of 512 bytes: enough for the PNG, and not for the screen's pixels.
	struct live_process *mirror = live_spawn(NULL,
		LIVE_COMMAND("sh", "-c", "ulimit -f 400 && exec \"$@\"", "sh", DAMAGE_XMIRROR, "--source",
			source->display, "--backend", "headless", "--frames", "1", "--json", "--png",
			png.path));
	ck_assert_int_eq(live_process_wait(mirror), 0);
	ck_assert_int_eq(live_count(mirror->out, "\"shm\": false"), 1);
	pixman_image_t *saved = live_take_png(&png);
	live_expect_screen(source, saved);
	pixman_image_unref(saved);
	live_process_destroy(mirror);
	live_process_destroy(picture);
	live_server_stop(source);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_SWAY);
	live_require(LIVE_XVFB);
	tcase_add_loop_test(tests,
		resizes_and_a_paused_server_are_survived_and_a_killed_one_is_reported, 0,
		2 * PROGRAM_COUNT);
	tcase_add_loop_test(tests, frames_are_drawn_under_continuous_resizing, 0, 2 * PROGRAM_COUNT);
	tcase_add_test(tests, a_paused_source_is_survived_and_a_killed_one_is_reported);
	tcase_add_loop_test(
		tests, one_signal_closes_a_program_whose_server_is_paused, 0, 2 * PROGRAM_COUNT);
	tcase_add_test(tests, one_signal_closes_a_program_that_is_blocked_in_a_write);
	tcase_add_test(tests, one_signal_closes_a_mirror_that_is_blocked_in_a_fetch);
	tcase_add_loop_test(tests, one_signal_ends_a_mirror_that_starts_on_a_paused_server, 0, 3);
	tcase_add_loop_test(tests, withheld_releases_are_waited_for, 0, PROGRAM_COUNT);
	tcase_add_loop_test(tests, a_failed_buffer_allocation_is_reported, 0,
		(int)(sizeof(rlimit_cases) / sizeof(*rlimit_cases)));
	tcase_add_test(tests, a_source_without_shared_memory_uses_the_socket);
}
