/* How an X11 window lays out its pixels. */
#ifndef DMG_BACKEND_XCB_VISUAL_H
#define DMG_BACKEND_XCB_VISUAL_H

#include <damage/region.h>
#include <xcb/xcb.h>

/* Waits for the server. DMG_ERROR_FORMAT if pixman cannot paint the window's pixels as they are. */
enum dmg_status dmg_xcb_window_format(
	xcb_connection_t *connection, xcb_window_t window, pixman_format_code_t *out);

#endif
