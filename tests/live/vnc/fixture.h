/* damage-vnc on an Xvfb that has a small window, with viewers that keep up. */
#ifndef TESTS_LIVE_VNC_FIXTURE_H
#define TESTS_LIVE_VNC_FIXTURE_H

#include "../xmirror/x11_client.h"
#include "viewer.h"

struct fixture {
	struct live_server *source;
	struct x11_client x11;
	struct live_process *server;
	int port;
	struct viewer *viewers[12];
	int viewer_count;
};

struct fixture fixture_start(struct live_options options);

/* The server must end cleanly on SIGTERM, unless the test has destroyed it and set it to NULL. */
void fixture_stop(struct fixture *fixture);

/* The viewer keeps up from now on, and is destroyed with the fixture. */
struct viewer *fixture_add(struct fixture *fixture, struct viewer *viewer);

/* Waits until the viewers equal the source. */
void fixture_expect_pictures(struct fixture *fixture);

/* Fills the window with small squares of many colours. */
void fixture_paint(const struct x11_client *x11, uint32_t seed);

/* Returns a socket connected to a numeric address, or -1. */
int fixture_connect(const struct fixture *fixture, const char *address);

#endif
