/* Stands between one Wayland client and its compositor, and can keep buffer releases back. */
#ifndef TESTS_LIVE_FAULTS_RELAY_H
#define TESTS_LIVE_FAULTS_RELAY_H

#include "live.h"

struct relay {
	/* The compositor, but with the relay's socket for a display. Only for live_spawn(). */
	struct live_server front;
	int listener, client, compositor;
	/* The start of an event whose end has yet to come. */
	uint32_t partial[2048];
	size_t partial_bytes;
	/* The buffers whose releases are kept back. */
	uint32_t withheld[16];
	size_t withheld_count;
};

void relay_start(struct relay *relay, const struct live_server *server);
void relay_stop(struct relay *relay);

/*
 * Passes on all but releases, until this many are kept back and both sides have fallen silent.
 * Returns false if the client leaves.
 */
bool relay_withhold(struct relay *relay, size_t releases);

/* Delivers the releases that were kept back. */
void relay_release(struct relay *relay);

#endif
