/* Helpers for checked requests and for querying X extensions. */
#ifndef DMG_BACKEND_XCB_SERVER_H
#define DMG_BACKEND_XCB_SERVER_H

#include <damage/base.h>
#include <xcb/shm.h>

enum {
	/* Set in the type of an event that came through SendEvent. */
	DMG_XCB_SENT_EVENT = 0x80,
};

/* Waits for a checked request, and returns whether it succeeded. */
bool dmg_xcb_check(xcb_connection_t *connection, xcb_void_cookie_t cookie);

/* NULL if the server lacks it. Any request of an absent extension closes the connection. */
const xcb_query_extension_reply_t *dmg_xcb_find_extension(
	xcb_connection_t *connection, xcb_extension_t *extension);

/* Returns MIT-SHM if it really works, or NULL. Waits for the server, and leaves `id` unused. */
const xcb_query_extension_reply_t *dmg_xcb_probe_shm(
	xcb_connection_t *connection, xcb_shm_seg_t id);

/* Discards a checked request's error, which could otherwise reach the caller's event loop. */
static inline void dmg_xcb_discard_error(xcb_connection_t *connection, xcb_void_cookie_t cookie) {
	xcb_discard_reply(connection, cookie.sequence);
}

static inline void dmg_xcb_detach(xcb_connection_t *connection, xcb_shm_seg_t id) {
	dmg_xcb_discard_error(connection, xcb_shm_detach_checked(connection, id));
}

/* The status for a request that failed. */
static inline enum dmg_status dmg_xcb_failure(xcb_connection_t *connection) {
	return xcb_connection_has_error(connection) != 0 ? DMG_ERROR_CONNECTION : DMG_ERROR_SERVER;
}

#endif
