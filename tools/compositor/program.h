/* The program that runs inside the compositor. A process has one. */
#ifndef TOOLS_COMPOSITOR_PROGRAM_H
#define TOOLS_COMPOSITOR_PROGRAM_H

#include <sys/types.h>
#include <wayland-server.h>

enum {
	PROGRAM_EXIT_NOT_STARTED = 127
};

enum program_flags {
	/*
	 * Its stdout is piped through this process, so that anything printed after program_finish()
	 * comes last and starts a new line.
	 */
	PROGRAM_RELAYS_OUTPUT = 1 << 0,
	/* It leads a new session, so that its children are ended with it. */
	PROGRAM_OWNS_SESSION = 1 << 1,
};

struct program {
	struct wl_display *display;
	const char *name;
	pid_t pid;
	bool ended, owns_session;
	/* From waitpid(). */
	int status;
	struct wl_event_source *exit_source, *output_source;
	/* The read end of its stdout pipe, or -1, and whether its last line is unterminated. */
	int output_fd;
	bool mid_line;
};

/* Takes enum program_flags. Prints an error on failure. Call program_finish() either way. */
bool program_start(
	struct program *program, struct wl_display *display, char *const argv[], uint32_t flags);

/* If the program failed, prints why and returns its shell-style exit status. Otherwise 0. */
int program_report(const struct program *program);

/* Sends SIGTERM if the program is still running, and keeps serving it. SIGKILL follows. */
void program_finish(struct program *program);

#endif
