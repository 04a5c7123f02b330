/* Runs a real client under --verify on each kind of output. */
#ifndef TESTS_LIVE_COMPOSITOR_REAL_CLIENT_H
#define TESTS_LIVE_COMPOSITOR_REAL_CLIENT_H

#include "run.h"

struct real_client {
	const char *const *program;
	/* How many buffers it must have committed before a run is ended, and on how many surfaces. */
	int buffers, surfaces;
	/* The limit on the share of the output repainted per frame, on average. */
	int repainted_percent;
	/* If set, --shuffle is expected to repaint everything. */
	bool fills_output;
};

/* Runs in parallel at scales 1, 1.25 and 2, on a rotated output, and with --shuffle --highlight. */
void verify_on_all_outputs(const struct real_client *client);

#endif
