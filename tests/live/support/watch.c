/* Waiting for a process to go idle, or for the screen to animate. */
#include <check.h>
#include <time.h>

#include "live.h"

static int64_t cpu_microseconds(const struct live_process *process) {
	clockid_t clock;
	struct timespec time;
	ck_assert_int_eq(clock_getcpuclockid(process->pid, &clock), 0);
	ck_assert_int_eq(clock_gettime(clock, &time), 0);
	return (int64_t)time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

void live_process_await_idle(struct live_process *process, long span_ms, int64_t allowed_us) {
	struct live_wait wait = {0};
	for (bool is_idle = false; !is_idle;) {
		const int64_t before = cpu_microseconds(process);
		nanosleep(&(struct timespec){span_ms / 1000, span_ms % 1000 * 1000000}, NULL);
		is_idle = cpu_microseconds(process) - before <= allowed_us;
		ck_assert_msg(live_process_poll(process), "%s ended with status %d: %s", process->name,
			process->status, live_tail(process->err));
		ck_assert_msg(is_idle || live_keep_waiting(&wait), "%s keeps using the CPU", process->name);
	}
}

void live_await_motion(const struct live_server *server) {
	struct live_wait wait = {0};
	pixman_image_t *before = live_screenshot(server);
	// One change could be just the window mapping.
	for (int changes = 0; changes < 3;) {
		ck_assert_msg(live_keep_waiting(&wait), "the screen stands still");
		pixman_image_t *now = live_screenshot(server);
		changes += live_count_differences(now, before, 0, 0) != 0;
		pixman_image_unref(before);
		before = now;
	}
	pixman_image_unref(before);
}
