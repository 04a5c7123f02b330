/* The checks shared by the Weston, sway and Xvfb tests of damage-particles. */
#include "fixture.h"

#include <signal.h>
#include <string.h>

/* Few particles move, so that the reported damage stays a small part of the window. */
#define SPARSE "--count 1500 --moving 4"

static void expect_clean_exit(struct live_process *process) {
	ck_assert_msg(
		live_process_wait(process) == 0, "status %d: %.2000s", process->status, process->err);
	live_process_destroy(process);
}

void check_frames(struct live_options options, int frames, const char *flags) {
	struct live_server *server = live_server_start(options);
	const struct live_file file = live_create_file();
	struct live_process *process =
		demo_hold(server, SPARSE " --frames %d --png %s %s", frames, file.path, flags);
	ck_assert_double_eq(live_json_number(process->out, "frames"), frames);
	ck_assert_double_lt(live_json_number(process->out, "sent_percent"), 60);

	pixman_image_t *full = demo_render(SPARSE " --frames %d --size %dx%d --mode full", frames,
		server->options.width, server->options.height);
	ck_assert_uint_eq(demo_differences(full, live_take_png(&file)), 0);
	live_expect_screen(server, full);
	pixman_image_unref(full);

	ck_assert_int_eq(kill(process->pid, SIGTERM), 0);
	expect_clean_exit(process);
	live_server_stop(server);
}

static void await_other_picture(const struct live_server *server, pixman_image_t *picture) {
	struct live_wait wait = {0};
	while (demo_differences(picture, live_screenshot(server)) == 0) {
		ck_assert_msg(live_keep_waiting(&wait), "the screen never changed");
	}
	pixman_image_unref(picture);
}

void check_lost_server(struct live_options options) {
	struct live_server *server = live_server_start(options);
	struct live_process *held = demo_hold(server, "--size 200x100 --frames 2");
	struct live_process *running = demo_spawn(server, "--size 640x480");
	live_await_motion(server);
	live_server_kill(server);
	live_expect_failure(held, 1, "damage-particles: ");
	live_expect_failure(running, 1, "damage-particles: ");
	live_server_stop(server);
}

#define HELD "--size 640x480 --frames 10"

void check_keys_and_resize(const struct fixture *fixture) {
	const struct live_server *server = fixture->server;
	struct live_process *process = demo_hold(server, HELD " --count 400 --moving 50");
	static const struct {
		const char *key, *flags;
	} steps[] = {
		{"minus", "--count 200"},
		{"2", "--count 200 --mode fill"},
		{"plus", "--count 400 --mode fill"},
		{"m", "--count 400"},
		{"f", "--count 400 --motion fireworks"},
		{"Up", "--count 800 --motion fireworks"},
		{"f", "--count 800"},
	};
	for (int i = 0; i < LENGTH(steps); i++) {
		fixture->press(server, steps[i].key);
		demo_expect_screen(server, HELD " --moving 50 %s", steps[i].flags);
	}

	// The mode is now `erase`, which would keep a tint that was left in a buffer.
	fixture->press(server, "h");
	fixture->press(server, "Down");
	await_other_picture(server, demo_render(HELD " --moving 50 --count 800"));
	await_other_picture(server, demo_render(HELD " --moving 50 --count 400"));
	fixture->press(server, "h");
	demo_expect_screen(server, HELD " --moving 50 --count 400");
	fixture->press(server, "minus");
	demo_expect_screen(server, HELD " --moving 50 --count 200");

	fixture->press(server, "f");
	fixture->shrink(server);
	demo_expect_screen(server, HELD " --moving 50 --count 200 --size 500x400 --motion fireworks");
	fixture->press(server, "f");
	demo_expect_screen(server, HELD " --moving 50 --count 200 --size 500x400");
	fixture->press(server, "Escape");
	expect_clean_exit(process);
}

#define SHAPES "--count 150 --sprite-size 24 --images 40 --moving 4 --frames 10"

void check_gl_frames(struct live_options options, const char *flags) {
	struct live_server *server = live_server_start(options);
	const struct live_file file = live_create_file();
	struct live_process *process =
		demo_hold(server, SHAPES " --rotate --zoom --renderer gl --png %s %s", file.path, flags);
	pixman_image_t *full =
		demo_render(SHAPES " --rotate --zoom --renderer gl --mode full --size %dx%d",
			server->options.width, server->options.height);
	ck_assert_uint_eq(demo_differences(full, live_take_png(&file)), 0);
	live_expect_screen(server, full);
	pixman_image_unref(full);
	live_server_kill(server);
	live_expect_failure(process, 1, "damage-particles: ");
	live_server_stop(server);
}

void check_gl_keys(const struct fixture *fixture) {
	const struct live_server *server = fixture->server;
	struct live_process *process = demo_hold(server, SHAPES " --size 640x480");
	fixture->press(server, "t");
	fixture->press(server, "r");
	// Rounding tells the renderers' pictures apart.
	pixman_image_t *gl = demo_render(SHAPES " --size 640x480 --rotate --renderer gl");
	ck_assert_uint_gt(demo_differences(gl, demo_render(SHAPES " --size 640x480 --rotate")), 0);
	live_expect_screen(server, gl);
	fixture->press(server, "a");
	await_other_picture(server, pixman_image_ref(gl));
	fixture->press(server, "a");
	live_expect_screen(server, gl);
	fixture->hide(server);
	fixture->show(server);
	live_expect_screen(server, gl);
	pixman_image_unref(gl);

	fixture->press(server, "r");
	fixture->press(server, "z");
	fixture->shrink(server);
	demo_expect_screen(server, SHAPES " --size 500x400 --rotate --zoom --renderer gl-unbatched");
	fixture->press(server, "r");
	demo_expect_screen(server, SHAPES " --size 500x400 --rotate --zoom");
	fixture->press(server, "f");
	demo_expect_screen(server, SHAPES " --size 500x400 --rotate --zoom --motion fireworks");
	fixture->press(server, "t");
	fixture->press(server, "z");
	fixture->press(server, "f");
	demo_expect_screen(server, SHAPES " --size 500x400");
	fixture->press(server, "q");
	expect_clean_exit(process);
}

/* Presses keys during a pause, and returns once frames are counted again. */
static void press_while_paused(const struct fixture *fixture, const char *const *keys) {
	fixture->press(fixture->server, "space");
	for (; *keys; keys++) {
		fixture->press(fixture->server, *keys);
	}
	fixture->press(fixture->server, "space");
	// More new pictures than the keys alone could cause.
	for (int i = 0; i < 8; i++) {
		await_other_picture(fixture->server, live_screenshot(fixture->server));
	}
}

void check_summary_of_renderers(const struct fixture *fixture) {
	const struct live_server *server = fixture->server;
	struct live_process *process =
		demo_spawn(server, "--size 640x480 --count 70 --mode damage --no-hud --json");
	live_await_motion(server);
	// `gl` has no frames to report, and only `gl-unbatched` repaints everything.
	press_while_paused(fixture, LIVE_COMMAND("r", "r", "1"));
	press_while_paused(fixture, LIVE_COMMAND("r", "4"));
	fixture->press(server, "q");
	ck_assert_int_eq(live_process_wait(process), 0);

	ck_assert_int_eq(live_count(process->out, "\n"), 2);
	const char *gl = process->out, *cpu = strchr(gl, '\n') + 1;
	ck_assert_ptr_nonnull(strstr(cpu, "\"renderer\":\"cpu\",\"draw_calls\":0,"));
	ck_assert_ptr_nonnull(strstr(cpu, "\"gl_renderer\":null"));
	ck_assert_ptr_nonnull(strstr(gl, "\"renderer\":\"gl-unbatched\""));
	ck_assert_ptr_nonnull(strstr(gl, "\"gl_renderer\":\""));
	ck_assert_double_eq(live_json_number(gl, "draw_calls"), 70);
	ck_assert_double_eq(live_json_number(gl, "repainted_percent"), 100);
	ck_assert_double_lt(live_json_number(cpu, "repainted_percent"), 90);
	ck_assert_double_gt(live_json_number(gl, "fps"), 0);
	ck_assert_double_gt(live_json_number(cpu, "fps"), 0);
	live_process_destroy(process);
}

void check_summary_of_motions(const struct fixture *fixture) {
	struct live_process *process =
		demo_spawn(fixture->server, "--size 640x480 --mode full --no-hud --json");
	live_await_motion(fixture->server);
	press_while_paused(fixture, LIVE_COMMAND("f", "4"));
	fixture->press(fixture->server, "q");
	ck_assert_int_eq(live_process_wait(process), 0);

	ck_assert_int_eq(live_count(process->out, "\n"), 2);
	const char *drift = process->out, *fireworks = strchr(drift, '\n') + 1;
	ck_assert_int_eq(live_count(process->out, "\"motion\":\"drift\""), 1);
	ck_assert_ptr_nonnull(strstr(fireworks, "\"motion\":\"fireworks\""));
	ck_assert_double_eq(live_json_number(drift, "count"), 6000);
	ck_assert_double_eq(live_json_number(drift, "repainted_percent"), 100);
	ck_assert_double_eq(live_json_number(fireworks, "count"), 2000);
	ck_assert_double_lt(live_json_number(fireworks, "repainted_percent"), 90);
	live_process_destroy(process);
}

/* Waits until the process uses no CPU for longer than any of its timer periods. */
static void await_idle(struct live_process *process) {
	live_process_await_idle(process, 600, 0);
}

void check_idle(const struct fixture *fixture) {
	const struct live_server *server = fixture->server;
	struct live_process *process = demo_spawn(server, "--size 640x480 --count 500 --json");
	live_await_motion(server);

	fixture->press(server, "space");
	await_idle(process);
	fixture->press(server, "space");
	live_await_motion(server);

	fixture->press(server, "v");
	await_idle(process);
	fixture->press(server, "v");
	live_await_motion(server);

	fixture->hide(server);
	await_idle(process);
	fixture->show(server);
	live_await_motion(server);

	fixture->press(server, "plus");
	fixture->press(server, "4");
	fixture->press(server, "q");
	live_process_await(process, "{\"mode\":\"damage\"");
	ck_assert_double_eq(live_json_number(process->out, "count"), 1000);
	expect_clean_exit(process);
}

void check_gl_idle(const struct fixture *fixture) {
	const struct live_server *server = fixture->server;
	struct live_process *process =
		demo_hold(server, SHAPES " --size 640x480 --renderer gl --atlas-size 64");
	pixman_image_t *before = live_screenshot(server);
	fixture->press(server, "a");
	await_other_picture(server, before);
	await_idle(process);
	fixture->press(server, "q");
	expect_clean_exit(process);
}
