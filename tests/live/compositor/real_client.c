/* Runs a real client under --verify on several output configurations in parallel. */
#include "real_client.h"

#include <signal.h>
#include <stdio.h>

enum {
	MAX_WORDS = 32,
	/* The limit with --shuffle and --highlight: constant motion plus eight frames of tint. */
	SHUFFLE_PERCENT = 75
};

static const struct {
	const char *flags;
	int64_t pixels;
	bool shuffles;
} outputs[] = {
	{"--size 800x600", 800 * 600, false},
	{"--size 1000x750 --scale 1.25", 1000 * 750, false},
	{"--size 1280x960 --scale 2", 1280 * 960, false},
	{"--size 600x800 --transform 90", 600 * 800, false},
	{"--size 1000x750 --scale 1.25 --transform 270 --shuffle --highlight", 1000 * 750, true},
};

/* Writes no PNG, which is slow to encode. Standard error has the client's WAYLAND_DEBUG log. */
static struct run start(const char *flags, const char *const *program) {
	const char *command[MAX_WORDS] = {"env", "WAYLAND_DEBUG=client"};
	for (int count = 2; *program != NULL; program++) {
		ck_assert_int_lt(count, MAX_WORDS - 1);
		command[count++] = *program;
	}
	char line[128];
	snprintf(line, sizeof(line), "--backend headless --json --verify %s", flags);
	return (struct run){.process = run_spawn(NULL, line, command)};
}

static int count_buffers(const struct run *run) {
	return live_count(run->process->err, ".attach(wl_buffer");
}

static void stop_after(struct run *run, int buffers) {
	struct live_wait wait = {0};
	// The last one in the log may not have been committed yet.
	while (count_buffers(run) <= buffers) {
		ck_assert_msg(live_keep_waiting(&wait) && live_process_poll(run->process),
			"only %d buffers came: %s", count_buffers(run), live_tail(run->process->err));
	}
	ck_assert_int_eq(kill(run->process->pid, SIGTERM), 0);
}

static void check_stats(const struct real_client *client, const struct run *run, int output) {
	// Some commits may have been in flight when the compositor exited.
	ck_assert_int_ge(run_stat(run, "commits"), client->buffers * 3 / 4);
	ck_assert_int_ge(run_stat(run, "surfaces"), client->surfaces);
	ck_assert_int_eq(run_stat(run, "dropped_clients"), 0);

	// Exclude idle ticks from the average, and the first full repaint of each of the two buffers.
	const bool shuffles = outputs[output].shuffles;
	if (shuffles && client->fills_output) {
		return;
	}
	const int64_t frames = shuffles ? run_stat(run, "frames") : count_buffers(run);
	const int64_t pixels = outputs[output].pixels;
	const int64_t repainted = run_stat(run, "repainted_pixels") - 2 * pixels;
	const int64_t percent = repainted * 100 / (frames * pixels);
	ck_assert_msg(
		repainted > 0 && percent < (shuffles ? SHUFFLE_PERCENT : client->repainted_percent),
		"%s: %d%% repainted: %s", outputs[output].flags, (int)percent, run->process->out);
}

void verify_on_all_outputs(const struct real_client *client) {
	struct run runs[LENGTH(outputs)];
	for (int i = 0; i < LENGTH(outputs); i++) {
		runs[i] = start(outputs[i].flags, client->program);
	}
	for (int i = 0; i < LENGTH(outputs); i++) {
		stop_after(&runs[i], client->buffers);
	}
	for (int i = 0; i < LENGTH(outputs); i++) {
		run_end_clean(&runs[i]);
		check_stats(client, &runs[i], i);
		run_destroy(&runs[i]);
	}
}
