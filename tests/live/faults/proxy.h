/* A proxy between one Wayland client and its compositor, which can withhold wl_buffer.release. */
#ifndef TESTS_LIVE_FAULTS_PROXY_H
#define TESTS_LIVE_FAULTS_PROXY_H

#include "live.h"

struct proxy {
	/* The compositor, with the proxy's socket as its display. Only for live_spawn(). */
	struct live_server front;
	int listener, client, compositor;
	/* A partly received event. */
	uint32_t partial[2048];
	size_t partial_bytes;
	/* The ids of buffers whose releases are withheld. */
	uint32_t withheld[16];
	size_t withheld_count;
};

void proxy_start(struct proxy *proxy, const struct live_server *server);
void proxy_stop(struct proxy *proxy);

/*
 * Forwards everything but releases, until this many are withheld and both sides are idle. Returns
 * false if the client disconnects.
 */
bool proxy_withhold(struct proxy *proxy, size_t releases);

/* Delivers the withheld releases. */
void proxy_release(struct proxy *proxy);

#endif
