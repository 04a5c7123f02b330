/* The program that runs inside the compositor. A process has one. */
#ifndef EXAMPLES_COMPOSITOR_PROGRAM_H
#define EXAMPLES_COMPOSITOR_PROGRAM_H

#include <sys/types.h>
#include <wayland-server.h>

enum {
	PROGRAM_EXIT_NOT_STARTED = 127
};

struct program {
	struct wl_display *display;
	const char *name;
	pid_t pid;
	bool ended;
	/* From waitpid(). */
	int status;
	struct wl_event_source *exit_source, *output_source;
	/* The pipe that is its standard output, or -1, and whether a line there is unfinished. */
	int output_fd;
	bool mid_line;
};

/*
 * With `relay_output`, its standard output passes through this process, so that what is printed
 * after program_finish() is last and starts a line. Says why if it fails. Finish it either way.
 */
bool program_start(
	struct program *program, struct wl_display *display, char *const argv[], bool relay_output);

/* If the program ended with a failure, says so and returns a shell's status for it. Else 0. */
int program_report(const struct program *program);

/* Ends the program if it still runs: politely first, serving it while it leaves. */
void program_finish(struct program *program);

#endif
