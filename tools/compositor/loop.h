/* The main loop: clients, input, ticks and frames. */
#ifndef TOOLS_COMPOSITOR_LOOP_H
#define TOOLS_COMPOSITOR_LOOP_H

#include "program.h"
#include "server.h"

struct loop {
	struct server *server;
	int64_t next_tick;
	/* Whether a client or the user has done anything since the last tick. */
	bool had_activity;
	/* Whether the last tick found damage that has not been painted yet. */
	bool awaits_frame;
	bool closed, failed;
};

void loop_init(struct loop *loop, struct server *server);

/* Ticks if one is due, and handles one event. A negative timeout is none. */
void loop_step(struct loop *loop, int timeout_ms);

/*
 * Runs until the program ends, the window is closed or --frames ticks have passed. Returns false
 * after saying what failed.
 */
bool loop_run(struct server *server, const struct program *program);

#endif
