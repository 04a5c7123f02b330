/* An X11 client that draws into the window under test. Every call makes a round trip. */
#ifndef TESTS_LIVE_XMIRROR_X11_CLIENT_H
#define TESTS_LIVE_XMIRROR_X11_CLIENT_H

#include <xcb/xcb.h>

#include "live.h"

struct x11_client {
	xcb_connection_t *connection;
	xcb_window_t root, window;
	xcb_gcontext_t gc;
};

/* Maps a window with a plain background. End with xcb_disconnect(). */
struct x11_client x11_client_start(const struct live_server *server, xcb_rectangle_t geometry);

/* Returns the same client, for a new mapped window inside its own. Its GC is shared. */
struct x11_client x11_client_add_child(
	const struct x11_client *parent, xcb_rectangle_t geometry, uint16_t border);

void x11_client_fill(const struct x11_client *client, xcb_rectangle_t rect, uint32_t pixel);

void x11_client_configure(const struct x11_client *client, xcb_rectangle_t geometry);

/* Waits for a checked request, which must succeed. */
void x11_client_check(const struct x11_client *client, xcb_void_cookie_t cookie);

#endif
