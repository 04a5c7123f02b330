/* libdamage-xcb: presents a tracker's frames in the caller's X11 window. */
#ifndef DAMAGE_XCB_H
#define DAMAGE_XCB_H

#include <damage/tracker.h>
#include <xcb/xcb.h>

struct dmg_xcb_presenter;

struct dmg_xcb_options {
	/** sizeof(struct dmg_xcb_options). */
	size_t size;
	/** The most buffers alive, up to 4. The default is 2. */
	uint32_t buffers;
	/** Use PutImage even where MIT-SHM works. */
	bool no_shm;
	/** For the cover that is sent. Each field that is zero gets a value that suits X servers. */
	struct dmg_budget budget;
};

/**
 * Borrows everything but `options`, which may be NULL. Buffers follow the tracker's size and the
 * window's format. Waits for replies from the server.
 */
DMG_API enum dmg_status dmg_xcb_presenter_create(xcb_connection_t *connection, xcb_window_t window,
	struct dmg_tracker *tracker, const struct dmg_xcb_options *options,
	struct dmg_xcb_presenter **out);

/** Aborts any open frame and frees the buffers. Takes NULL. */
DMG_API void dmg_xcb_presenter_destroy(struct dmg_xcb_presenter *presenter);

/** Pass every event and error. Returns whether it was the presenter's, Expose included. */
DMG_API bool dmg_xcb_presenter_handle_event(
	struct dmg_xcb_presenter *presenter, const xcb_generic_event_t *event);

/** Whether pixels travel through MIT-SHM. */
DMG_API bool dmg_xcb_presenter_uses_shm(const struct dmg_xcb_presenter *presenter);

/** Begins a frame in a free buffer, or returns DMG_IDLE or DMG_NO_BUFFER. */
DMG_API enum dmg_status dmg_xcb_presenter_begin(
	struct dmg_xcb_presenter *presenter, struct dmg_canvas *canvas);

/** Sends the frame and ends it. Without MIT-SHM this can block. `sent` may be NULL. */
DMG_API enum dmg_status dmg_xcb_presenter_commit(
	struct dmg_xcb_presenter *presenter, struct dmg_cover *sent);

/** Ends the frame without showing it. The damage is kept. */
DMG_API enum dmg_status dmg_xcb_presenter_abort(struct dmg_xcb_presenter *presenter);

#endif
