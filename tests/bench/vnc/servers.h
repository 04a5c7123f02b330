/* An Xvfb screen with programs on it, and VNC servers that all watch it, with a viewer each. */
#ifndef TESTS_BENCH_VNC_SERVERS_H
#define TESTS_BENCH_VNC_SERVERS_H

#include <xcb/xcb.h>

#include "../process.h"
#include "viewer.h"

enum server_kind {
	SERVER_OURS,
	SERVER_X11VNC,
	SERVER_TIGERVNC,
	SERVER_KINDS,
};

struct server {
	const char *name;
	pid_t process;
	/* NULL if the server is not installed. */
	struct viewer *viewer;
	/* Set by screen_settle(): whether the viewer's picture equals the screen. */
	bool is_exact;
};

struct screen {
	char folder[32];
	pid_t xvfb, programs[2];
	size_t program_count;
	xcb_connection_t *connection;
	struct server servers[SERVER_KINDS];
};

/* Starts Xvfb, and sets DISPLAY. */
struct screen screen_start(void);

/* `command` is for the shell, and has VNC_FOLDER as $0. */
void screen_start_program(struct screen *screen, const char *command);

/* x11vnc is view-only unless `x11vnc_takes_input`. */
void screen_start_servers(struct screen *screen, bool x11vnc_takes_input);

/* Waits until no viewer receives anything more, and then a while longer for any that is wrong. */
void screen_settle(struct screen *screen);

void screen_stop(const struct screen *screen);

#endif
