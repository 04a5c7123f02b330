/* Spawns damage-compositor and reads its statistics and last frame. */
#include "run.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
	MAX_ARGUMENTS = 64,
	FLAG_BYTES = 512
};

static struct live_process *spawn(const char *executable, const struct live_server *server,
	const char *flags, const char *const *program) {
	char line[FLAG_BYTES];
	ck_assert_int_lt(snprintf(line, sizeof(line), "%s%s", flags, program ? " --" : ""), FLAG_BYTES);
	const char *command[MAX_ARGUMENTS] = {executable};
	int count = 1;
	char *rest = line;
	for (const char *word; (word = strtok_r(rest, " ", &rest)) != NULL;) {
		ck_assert_int_lt(count, MAX_ARGUMENTS - 1);
		command[count++] = word;
	}
	for (; program != NULL && *program != NULL; program++) {
		ck_assert_int_lt(count, MAX_ARGUMENTS - 1);
		command[count++] = *program;
	}
	return live_spawn(server, command);
}

struct live_process *run_spawn(
	const struct live_server *server, const char *flags, const char *const *program) {
	return spawn(DAMAGE_COMPOSITOR, server, flags, program);
}

static struct run start(const char *executable, const struct live_server *server, const char *flags,
	const char *const *program) {
	struct run run = {.png = live_create_file()};
	char line[FLAG_BYTES];
	snprintf(line, sizeof(line), "--backend %s --size 640x480 --json --png %s %s",
		server == NULL ? "headless" : "auto", run.png.path, flags);
	run.process = spawn(executable, server, line, program);
	return run;
}

struct run run_program(
	const struct live_server *server, const char *flags, const char *const *program) {
	return start(DAMAGE_COMPOSITOR, server, flags, program);
}

void run_await_socket(struct run *run) {
	live_process_await(run->process, " is the socket\n");
	ck_assert_int_eq(sscanf(run->process->out, "%107s", run->socket), 1);
}

struct run run_headless(const char *flags) {
	struct run run = run_program(NULL, flags, LIVE_COMMAND(PRINT_SOCKET));
	run_await_socket(&run);
	return run;
}

struct run run_failing(const struct live_server *server, const char *flags) {
	struct run run = start(FAILING_COMPOSITOR, server, flags, LIVE_COMMAND(PRINT_SOCKET));
	run_await_socket(&run);
	return run;
}

int run_end(struct run *run) {
	struct live_process *process = run->process;
	close(process->in_fd);
	process->in_fd = -1;
	const int status = live_process_wait(process);
	ck_assert_msg(strstr(process->out, "}\n"), "status %d and no figures: %s", status,
		live_tail(process->err));
	if (run->png.path[0] != '\0') {
		run->last_frame = live_take_png(&run->png);
	}
	return status;
}

void run_end_clean(struct run *run) {
	const int status = run_end(run);
	const char *stale = strstr(run->process->err, STALE_LINE);
	ck_assert_msg(stale == NULL, "%.600s", stale);
	ck_assert_msg(status == 0, "status %d: %s", status, live_tail(run->process->err));
	ck_assert_int_eq(run_stat(run, "stale_pixels"), 0);
}

int64_t run_stat(const struct run *run, const char *name) {
	return (int64_t)live_json_number(run->process->out, name);
}

void run_destroy(struct run *run) {
	if (run->last_frame != NULL) {
		pixman_image_unref(run->last_frame);
	}
	live_process_destroy(run->process);
}

pixman_image_t *run_background(const char *flags) {
	struct run run = run_headless(flags);
	run_end_clean(&run);
	pixman_image_t *background = pixman_image_ref(run.last_frame);
	run_destroy(&run);
	return background;
}
