/* What an X server offers, and whether it did as it was asked. */
#ifndef DMG_BACKEND_XCB_SERVER_H
#define DMG_BACKEND_XCB_SERVER_H

#include <damage/base.h>
#include <xcb/shm.h>

enum {
	/* Set in the type of an event that came through SendEvent. */
	DMG_XCB_SENT_EVENT = 0x80,
};

/* Waits for the outcome of a checked request. */
bool dmg_xcb_succeeds(xcb_connection_t *connection, xcb_void_cookie_t cookie);

/* NULL if the server lacks it. Any request of an absent extension closes the connection. */
const xcb_query_extension_reply_t *dmg_xcb_find_extension(
	xcb_connection_t *connection, xcb_extension_t *extension);

/* Returns MIT-SHM if it really works, or NULL. Waits for the server, and leaves `id` unused. */
const xcb_query_extension_reply_t *dmg_xcb_probe_shm(
	xcb_connection_t *connection, xcb_shm_seg_t id);

/* Drops any error of a checked request: it would come when nobody may be there to claim it. */
static inline void dmg_xcb_ignore(xcb_connection_t *connection, xcb_void_cookie_t cookie) {
	xcb_discard_reply(connection, cookie.sequence);
}

static inline void dmg_xcb_detach(xcb_connection_t *connection, xcb_shm_seg_t id) {
	dmg_xcb_ignore(connection, xcb_shm_detach_checked(connection, id));
}

/* Why a request got no good reply. */
static inline enum dmg_status dmg_xcb_failure(xcb_connection_t *connection) {
	return xcb_connection_has_error(connection) != 0 ? DMG_ERROR_CONNECTION : DMG_ERROR_SERVER;
}

#endif
