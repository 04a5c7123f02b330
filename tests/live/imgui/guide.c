/* The program of docs/imgui.md shows its window, and then stops drawing. */
#include "live.h"
#include "support/suite.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* SDL 2.26 crashes on headless Weston. */
static const struct {
	enum live_kind kind;
	const char *driver;
} servers[] = {{LIVE_SWAY, "SDL_VIDEODRIVER=wayland"}, {LIVE_XVFB, "SDL_VIDEODRIVER=x11"}};

START_TEST(draws_and_then_rests) {
	struct live_server *server = live_server_start(
		(struct live_options){.kind = servers[_i].kind, .width = 1280, .height = 720});
	struct live_process *process =
		live_spawn(server, LIVE_COMMAND("env", servers[_i].driver, IMGUI_SDL));
	uint32_t clear_color = 0xff738c99;
	pixman_image_t *pixel = pixman_image_create_bits(PIXMAN_x8r8g8b8, 1, 1, &clear_color, 4);
	live_expect_screen_at(server, pixel, 400, 400);
	pixman_image_unref(pixel);
	live_process_await_idle(process, 300, 20000);

	ck_assert_int_eq(kill(process->pid, SIGTERM), 0);
	ck_assert_int_eq(live_process_wait(process), 0);
	char *rest;
	const long drawn = strtol(process->out + strlen("drew "), &rest, 10);
	ck_assert_int_gt(drawn, 0);
	ck_assert_int_lt(drawn, strtol(rest + strlen(" of "), NULL, 10));
	live_process_destroy(process);
	live_server_stop(server);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_SWAY);
	live_require(LIVE_XVFB);
	tcase_add_loop_test(tests, draws_and_then_rests, 0, LENGTH(servers));
}
