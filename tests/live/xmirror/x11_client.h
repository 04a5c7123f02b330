/* An X client that draws what others watch. Each call returns once the server has done it. */
#ifndef TESTS_LIVE_XMIRROR_ARTIST_H
#define TESTS_LIVE_XMIRROR_ARTIST_H

#include <xcb/xcb.h>

#include "live.h"

struct artist {
	xcb_connection_t *connection;
	xcb_window_t root, window;
	xcb_gcontext_t gc;
};

/* Maps a window with a plain background. End with xcb_disconnect(). */
struct artist artist_start(const struct live_server *server, xcb_rectangle_t place);

void artist_fill(const struct artist *artist, xcb_rectangle_t rect, uint32_t pixel);

void artist_place(const struct artist *artist, xcb_rectangle_t place);

/* Waits for a checked request, which must succeed. */
void artist_do(const struct artist *artist, xcb_void_cookie_t cookie);

#endif
