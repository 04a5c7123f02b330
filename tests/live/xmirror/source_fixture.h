/* An X11 source on a real server, and a copy of what it reports. */
#ifndef TESTS_LIVE_XMIRROR_SOURCE_FIXTURE_H
#define TESTS_LIVE_XMIRROR_SOURCE_FIXTURE_H

#include <damage/xcb.h>

#include "x11_client.h"

extern struct live_server *server;
extern struct x11_client client;
/* The source's, which is not the client's. */
extern xcb_connection_t *connection;
extern struct dmg_xcb_source *source;
extern pixman_image_t *image;
/* Updated only from the boxes that fetches report. */
extern pixman_image_t *copy;
extern uint64_t fetched_area;

/* Runs once, in mid-fetch: after the damage and geometry are taken, before the pixels are read. */
extern void (*mid_fetch_hook)(void);

/* Starts a server and a client with one window. */
void connect_to(struct live_options options, xcb_rectangle_t geometry);
void watch(xcb_window_t window, bool no_shm);
void stop(void);

/* Dispatches events. No X error caused by the source may reach the caller. */
void read_events(void);
enum dmg_status fetch(void);
enum dmg_status dispatch_and_fetch(void);

#endif
