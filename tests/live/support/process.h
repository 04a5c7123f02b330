/* Process helpers private to the harness. */
#ifndef TESTS_LIVE_SUPPORT_PROCESS_H
#define TESTS_LIVE_SUPPORT_PROCESS_H

#include "live.h"

/* The user and group "nobody". */
#define LIVE_NOBODY 65534

enum live_role {
	LIVE_CLIENT = 0,
	/* Runs in the server's folder. */
	LIVE_TOOL,
	/* Runs there too, with no display variable, so that it does not nest. */
	LIVE_SERVER,
	/* Outlives the test, and reads EOF on stdin when the test exits. */
	LIVE_CLEANER,
};

struct live_process *live_spawn_as(
	enum live_role role, const struct live_server *server, const char *const *command);

/* Waits for the program, which must succeed, and frees it. */
void live_process_finish(struct live_process *process);

/* sway refuses to run as root. */
bool live_runs_as_nobody(const struct live_server *server);

#endif
