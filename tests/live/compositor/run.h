/* Runs the real damage-compositor. Flags are split at spaces. */
#ifndef TESTS_LIVE_COMPOSITOR_RUN_H
#define TESTS_LIVE_COMPOSITOR_RUN_H

#include "live.h"
#include "support/suite.h"

#define STALE_LINE "damage-compositor: stale pixels"

/* A program that prints the socket's path and runs until its stdin closes. */
#define PRINT_SOCKET "sh", "-c", "echo \"$XDG_RUNTIME_DIR/$WAYLAND_DISPLAY is the socket\"; cat"

struct run {
	struct live_process *process;
	struct live_file png;
	char socket[108];
	/* Set once it has ended, if there is a `png`. */
	pixman_image_t *last_frame;
};

/* Adds nothing to the flags but "--" and the program, if that is not NULL. */
struct live_process *run_spawn(
	const struct live_server *server, const char *flags, const char *const *program);

/* With --json and --png, 640x480 unless the flags say otherwise, and headless with no server. */
struct run run_program(
	const struct live_server *server, const char *flags, const char *const *program);

/* Waits for the output of PRINT_SOCKET, and fills in `socket`. */
void run_await_socket(struct run *run);

/* Starts a headless compositor for an in-process client to connect to. */
struct run run_headless(const char *flags);

/* The same on any server, for the build that failures.h controls. */
struct run run_failing(const struct live_server *server, const char *flags);

/* Closes the program's stdin, waits for the compositor and returns its exit status. */
int run_end(struct run *run);

/* The same for a run that must succeed with no stale pixel. */
void run_end_clean(struct run *run);

/* Returns a field of the JSON object. */
int64_t run_stat(const struct run *run, const char *name);

void run_destroy(struct run *run);

/* Returns what the compositor shows with these flags and no window. */
pixman_image_t *run_background(const char *flags);

#endif
