/*
 * A connection has one event mask for each window, which the caller and all sources share. So that
 * a later source does not take an earlier one's StructureNotify for the caller's, the earlier one
 * also sets OwnerGrabButton as a mark. That bit has no effect without ButtonPress, so it is set and
 * read only where that is absent.
 *
 * Another source may need the events, so they are never deselected, and a claim lasts as long as
 * its window.
 */
#include "backend/xcb/selection.h"

#include "backend/xcb/server.h"

static struct dmg_xcb_claim *find_claim(struct dmg_xcb_selection *selection, xcb_window_t window) {
	for (size_t i = 0; i < selection->claims.count; i++) {
		if (selection->claims.items[i].window == window) {
			return &selection->claims.items[i];
		}
	}
	return NULL;
}

static void drop_claim(struct dmg_xcb_selection *selection, struct dmg_xcb_claim *claim) {
	*claim = selection->claims.items[--selection->claims.count];
}

/* Claims an ancestor unless its mask shows that the caller has. Returns the mark to add, if any. */
static uint32_t update_claim(
	struct dmg_xcb_selection *selection, struct dmg_xcb_claim found, uint32_t mask) {
	struct dmg_xcb_claim *claim = find_claim(selection, found.window);
	const bool can_mark = (mask & XCB_EVENT_MASK_BUTTON_PRESS) == 0;
	const bool is_ours = (mask & XCB_EVENT_MASK_STRUCTURE_NOTIFY) == 0 ||
		(can_mark ? (mask & XCB_EVENT_MASK_OWNER_GRAB_BUTTON) != 0 : claim != NULL);
	if (claim != NULL) {
		drop_claim(selection, claim);
	}
	if (is_ours) {
		selection->claims.items[selection->claims.count++] = found;
	}
	return is_ours && can_mark ? XCB_EVENT_MASK_OWNER_GRAB_BUTTON : 0;
}

enum dmg_status dmg_xcb_selection_add(struct dmg_xcb_selection *selection,
	xcb_connection_t *connection, xcb_window_t window, bool is_ancestor) {
	if (!DMG_RESERVE(&selection->claims, selection->claims.count + 1)) {
		return DMG_ERROR_NO_MEMORY;
	}
	const xcb_get_window_attributes_cookie_t cookie = xcb_get_window_attributes(connection, window);
	xcb_get_window_attributes_reply_t *attributes =
		xcb_get_window_attributes_reply(connection, cookie, NULL);
	if (attributes == NULL) {
		return dmg_xcb_failure(connection);
	}
	uint32_t mask = attributes->your_event_mask;
	free(attributes);
	if (is_ancestor) {
		mask |= update_claim(selection, (struct dmg_xcb_claim){window, cookie.sequence}, mask);
	} else {
		// A change of redirection is seen only as a change of visibility.
		mask |= XCB_EVENT_MASK_VISIBILITY_CHANGE;
	}
	mask |= XCB_EVENT_MASK_STRUCTURE_NOTIFY;
	dmg_xcb_discard_error(connection,
		xcb_change_window_attributes_checked(connection, window, XCB_CW_EVENT_MASK, &mask));
	return DMG_OK;
}

/* Returns the window on which StructureNotify selected the event, or XCB_NONE. */
static xcb_window_t selected_on(const xcb_generic_event_t *event) {
	switch (event->response_type & ~DMG_XCB_SENT_EVENT) {
	case XCB_CIRCULATE_NOTIFY:
	case XCB_CONFIGURE_NOTIFY:
	case XCB_DESTROY_NOTIFY:
	case XCB_GRAVITY_NOTIFY:
	case XCB_MAP_NOTIFY:
	case XCB_REPARENT_NOTIFY:
	case XCB_UNMAP_NOTIFY: {
		// These all start alike. The two windows differ for SubstructureNotify.
		const xcb_destroy_notify_event_t *notify = (const xcb_destroy_notify_event_t *)event;
		return notify->event == notify->window ? notify->window : XCB_NONE;
	}
	default:
		return XCB_NONE;
	}
}

bool dmg_xcb_selection_handle_event(
	struct dmg_xcb_selection *selection, const xcb_generic_event_t *event) {
	struct dmg_xcb_claim *claim = find_claim(selection, selected_on(event));
	// An event from before the claim is for an earlier window with the same id.
	if (claim != NULL && event->response_type == XCB_DESTROY_NOTIFY &&
		event->full_sequence - claim->sequence <= INT32_MAX) {
		drop_claim(selection, claim);
	}
	return claim != NULL;
}

void dmg_xcb_selection_finish(struct dmg_xcb_selection *selection) {
	free(selection->claims.items);
}
