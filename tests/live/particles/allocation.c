/* A steady headless frame makes no malloc call, in this program or any library under it. */
#include <stdlib.h>

#include "demo.h"

static const char *const scenes[] = {
	"--no-hud --mode full",
	"--no-hud --mode fill",
	"--no-hud --mode erase",
	"--no-hud --mode damage",
	"--no-hud --mode auto",
	"--no-hud --opaque --buffers 3",
	"--no-hud --moving 1",
	"--no-hud --count 50",
	"--no-hud --highlight",
	"--no-hud --motion fireworks",
	"--motion fireworks --highlight",
	// With the HUD, which is redrawn on a run's last frame, and more often in a longer run.
	"--count 6000",
};

static double count_allocations(const char *scene, int frames) {
	setenv("LD_PRELOAD", MALLOC_COUNTER, 1);
	struct live_process *process = demo_spawn(
		NULL, "--backend headless --size 960x540 --count 2000 --frames %d %s", frames, scene);
	unsetenv("LD_PRELOAD");
	demo_expect_success(process);
	const double allocations = live_json_number(process->out, "allocations");
	live_process_destroy(process);
	return allocations;
}

START_TEST(more_frames_take_no_more_allocations) {
	// The first run to draw text may have to build fontconfig's cache.
	count_allocations(scenes[_i], 1);
	const double few = count_allocations(scenes[_i], 200),
				 many = count_allocations(scenes[_i], 800);
	ck_assert_double_gt(few, 0);
	ck_assert_msg(many == few, "%s: %.0f calls grew to %.0f", scenes[_i], few, many);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, more_frames_take_no_more_allocations, 0, LENGTH(scenes));
}
