#ifndef TESTS_LIVE_PRESENTERS_XCB_CLIENT_H
#define TESTS_LIVE_PRESENTERS_XCB_CLIENT_H

#include <damage/xcb.h>

#include "client.h"

struct window {
	xcb_connection_t *connection;
	xcb_window_t id;
	pid_t relay;
	struct dmg_xcb_presenter *presenter;
	/* The newest event that the presenter claimed, and how many it did not. */
	xcb_generic_event_t claimed;
	int unclaimed;
};

#endif
