/* Selects events for a source, and tells which of them the caller did not ask for. */
#ifndef DMG_BACKEND_XCB_SELECTION_H
#define DMG_BACKEND_XCB_SELECTION_H

#include <damage/region.h>
#include <xcb/xcb.h>

#include "base/array.h"

/* An ancestor, or a former one, on which only sources have selected StructureNotify. */
struct dmg_xcb_claim {
	xcb_window_t window;
	/* Of the last request that found the window. */
	uint32_t sequence;
};

struct dmg_xcb_selection {
	DMG_ARRAY(struct dmg_xcb_claim) claims;
};

/* Adds to what the connection has selected on the watched window, or on an ancestor of it. */
enum dmg_status dmg_xcb_selection_add(struct dmg_xcb_selection *selection,
	xcb_connection_t *connection, xcb_window_t window, bool is_ancestor);

/* Returns whether the event came only because of a selection on an ancestor. */
bool dmg_xcb_selection_handle_event(
	struct dmg_xcb_selection *selection, const xcb_generic_event_t *event);

void dmg_xcb_selection_finish(struct dmg_xcb_selection *selection);

#endif
