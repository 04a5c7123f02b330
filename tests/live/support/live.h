/*
 * The harness for Check tests on real display servers and programs. Any error here fails the test.
 * Processes and temporary folders are removed however a test ends.
 */
#ifndef TESTS_LIVE_SUPPORT_LIVE_H
#define TESTS_LIVE_SUPPORT_LIVE_H

#include <pixman.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A list of arguments, the program first. For more variables, begin with "env", "NAME=value". */
#define LIVE_COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Waiting */

/* Only to catch hangs: no test depends on the machine's speed. */
#define LIVE_TIMEOUT_SECONDS 40

struct live_wait {
	int64_t deadline_ms;
	long pause_ms;
};

/* For polling: while (!done()) { ck_assert(live_keep_waiting(&wait)); }, with `wait` zeroed. */
bool live_keep_waiting(struct live_wait *wait);

/* Servers */

enum live_kind {
	LIVE_WESTON,
	LIVE_SWAY,
	LIVE_XVFB,
	/* On a Weston of its own, with no window manager. It gives no screenshots. */
	LIVE_XWAYLAND,
	/* Any compositor that grim can capture. It runs only after live_server_launch(). */
	LIVE_WLROOTS,
};

struct live_options {
	enum live_kind kind;
	/* The output's pixels before any transform. The default is 640x480. */
	int32_t width, height;
	/* Weston and sway. The default is 1. */
	int32_t scale;
	/* In the server's syntax: "rotate-90" for Weston, "90" for sway. */
	const char *transform;
	/* Xvfb. The default is 24. */
	int32_t depth;
	bool no_shm;
	/* Another extension to turn off, such as "DAMAGE". */
	const char *without;
	/* Xwayland. */
	bool is_rootless;
};

struct live_server {
	struct live_options options;
	/* Its XDG_RUNTIME_DIR, which tests may use for their own files. */
	char folder[32];
	/* For wl_display_connect() or xcb_connect(). */
	char display[64];
	struct live_process *process, *cleaner;
	/* Xwayland's compositor. */
	struct live_server *host;
};

/* Call from add_tests(). Outside CI, skips the whole program if this server is not installed. */
void live_require(enum live_kind kind);

/* The same for any program on the PATH. */
void live_require_program(const char *program);

/* Returns once the server accepts clients. */
struct live_server *live_server_start(struct live_options options);

/* Runs a LIVE_WLROOTS server's command in its folder, and waits for the socket of that name. */
void live_server_launch(struct live_server *server, const char *const *command, const char *socket);

/* Stops the server, even if paused or killed, and frees it. */
void live_server_stop(struct live_server *server);

/* Each returns once the signal has taken effect. */
void live_server_pause(struct live_server *server);
void live_server_resume(struct live_server *server);
void live_server_kill(struct live_server *server);

/* Runs a sway command, such as "output HEADLESS-1 scale 2". */
void live_swaymsg(const struct live_server *server, const char *command);

/* Programs */

struct live_process {
	pid_t pid;
	bool ended;
	/* Once ended: the exit status, or 128 plus the signal. */
	int status;
	/* What it had printed when it was last waited for or polled. Never NULL. */
	char *out, *err;

	char name[64];
	int in_fd, out_fd, err_fd;
};

/* Starts a program as a client of `server`, or with no display at all if that is NULL. */
struct live_process *live_spawn(const struct live_server *server, const char *const *command);

/* Reads the output so far, and returns whether the program still runs. */
bool live_process_poll(struct live_process *process);

/* Waits until standard output or standard error holds `text`. */
void live_process_await(struct live_process *process, const char *text);

/* Waits for the program to exit, and returns its status. */
int live_process_wait(struct live_process *process);

/* Waits for `span_ms` in which the program uses at most `allowed_us` of CPU. It must not exit. */
void live_process_await_idle(struct live_process *process, long span_ms, int64_t allowed_us);

/* Kills the program if it still runs, and frees it. */
void live_process_destroy(struct live_process *process);

/* Runs a program, which must succeed. */
void live_run(const struct live_server *server, const char *const *command);

/* Expects this exit status and one line on stderr that contains `text`. Frees the process. */
void live_expect_failure(struct live_process *process, int status, const char *text);

/* Program output */

/* The end of a program's output, short enough for a Check message. */
const char *live_tail(const char *text);

/* Counts the places where `part` occurs in `text`. */
int live_count(const char *text, const char *part);

/* Returns a number from the first JSON object in `text` that has the field. */
double live_json_number(const char *text, const char *name);

struct live_file {
	char path[40];
};

/* Makes an empty file, for the caller to remove. */
struct live_file live_create_file(void);

/* Pictures. The caller unrefs those that are returned. */

/*
 * An Xvfb screenshot has the screen's format. A Weston one ignores the output transform, and reads
 * XRGB's padding byte as alpha. Unreported damage stays stale in a maximized window on Weston and a
 * tiled one on sway. For a fullscreen window, Weston 10 repaints the second frame in full and later
 * ones as reported, and sway 1.7 repaints later ones in full too.
 */
pixman_image_t *live_screenshot(const struct live_server *server);

/* Waits until the screen has shown several different pictures. */
void live_await_motion(const struct live_server *server);

/* Takes screenshots until one equals `expected`. If none does, saves both in the current folder. */
void live_expect_screen(const struct live_server *server, pixman_image_t *expected);

/* The same for the part of the screen whose top left corner is (x, y). */
void live_expect_screen_at(
	const struct live_server *server, pixman_image_t *expected, int32_t x, int32_t y);

/*
 * Counts the pixels of `expected` whose colour differs in `actual`, where it lies at (x, y). They
 * are compared in the format of `actual`, without alpha, and any that fall outside it differ.
 */
uint64_t live_count_differences(
	pixman_image_t *actual, pixman_image_t *expected, int32_t x, int32_t y);

pixman_image_t *live_load_png(const char *path);
/* Loads a PNG and removes it. */
pixman_image_t *live_take_png(const struct live_file *file);
void live_save_png(pixman_image_t *image, const char *path);

#endif
