/* The test client's X11 objects. */
#ifndef TESTS_LIVE_PRESENTERS_XCB_CLIENT_H
#define TESTS_LIVE_PRESENTERS_XCB_CLIENT_H

#include <damage/xcb.h>

#include "client.h"

struct window {
	xcb_connection_t *connection;
	xcb_window_t id;
	pid_t proxy;
	struct dmg_xcb_presenter *presenter;
	/* The last event that the presenter handled, and the number that it ignored. */
	xcb_generic_event_t last_handled;
	int unhandled;
};

#endif
