/**
 * @file
 * libdamage-xcb: a presenter shows a tracker's frames in the caller's X11 window, and a source
 * keeps a copy of any window or screen by fetching what is damaged.
 *
 * The caller reads the connection's events and passes them on. Only creation and a source's fetch
 * wait for replies. Sending and waiting can move events from the socket into xcb's queue, so empty
 * that queue before each poll().
 */
#ifndef DAMAGE_XCB_H
#define DAMAGE_XCB_H

#include <damage/tracker.h>
#include <xcb/xcb.h>

/**
 * @struct dmg_xcb_presenter
 * Shows frames in an X11 window.
 */
struct dmg_xcb_presenter;

/** Options of dmg_xcb_presenter_create(). */
struct dmg_xcb_presenter_options {
	/** sizeof(struct dmg_xcb_presenter_options). */
	size_t size;
	/** The most buffers, up to 4, each made when needed. The default is 2. */
	uint32_t buffers;
	/** Use PutImage even where MIT-SHM works. */
	bool no_shm;
	/**
	 * For the cover that is sent. Each field that is zero gets a value that suits X servers, and
	 * max_boxes is lowered to 256.
	 */
	struct dmg_budget budget;
};

/**
 * Makes a presenter and damages everything. It borrows the connection, window and tracker until it
 * is destroyed, and nothing else may begin the tracker's frames meanwhile. `options` may be NULL.
 * Buffers follow the tracker's size and the window's format. The caller selects Expose events.
 *
 * Waits for replies. Returns DMG_ERROR_SERVER if there is no such window, and DMG_ERROR_FORMAT
 * unless it has RGB pixels of depth 16, 24, 30 or 32 in this machine's byte order.
 */
DMG_API enum dmg_status dmg_xcb_presenter_create(xcb_connection_t *connection, xcb_window_t window,
	struct dmg_tracker *tracker, const struct dmg_xcb_presenter_options *options,
	struct dmg_xcb_presenter **out);

/** Aborts any open frame and frees the buffers. Their completions may still come. Takes NULL. */
DMG_API void dmg_xcb_presenter_destroy(struct dmg_xcb_presenter *presenter);

/**
 * Pass every event and error as xcb gave it; it stays the caller's. Returns whether it was the
 * presenter's, the window's Expose included. That is answered from the last frame's buffer, which
 * without MIT-SHM can block. If the buffer is being painted or was spoiled, the exposed area
 * becomes damage instead, so try to begin a frame after handling events.
 */
DMG_API bool dmg_xcb_presenter_handle_event(
	struct dmg_xcb_presenter *presenter, const xcb_generic_event_t *event);

/** Whether pixels travel through MIT-SHM. It turns false if the server refuses a buffer. */
DMG_API bool dmg_xcb_presenter_uses_shm(const struct dmg_xcb_presenter *presenter);

/**
 * Begins a frame in a free buffer. The canvas is lent until the frame ends; end it through the
 * presenter, and only read `canvas->previous`.
 *
 * Any other status opens no frame and keeps the damage: DMG_IDLE, DMG_NO_BUFFER,
 * DMG_ERROR_CONNECTION, DMG_ERROR_TOO_LARGE for a buffer of 2 GiB or more, or DMG_ERROR_SYSTEM.
 * DMG_ERROR_SERVER says that earlier pixels were refused, most likely because the window is gone;
 * everything is damaged again, and the next call goes ahead.
 */
DMG_API enum dmg_status dmg_xcb_presenter_begin(
	struct dmg_xcb_presenter *presenter, struct dmg_canvas *canvas);

/**
 * Sends the frame, flushes, and ends the frame. Like any xcb request this blocks while the socket
 * is full, which without MIT-SHM one frame can cause. On DMG_ERROR_CONNECTION the frame is aborted.
 * `sent`, which may be NULL, gets the boxes that were sent; they last until the next commit.
 */
DMG_API enum dmg_status dmg_xcb_presenter_commit(
	struct dmg_xcb_presenter *presenter, struct dmg_cover *sent);

/** Ends the frame without showing it. The damage is kept. */
DMG_API enum dmg_status dmg_xcb_presenter_abort(struct dmg_xcb_presenter *presenter);

/**
 * @struct dmg_xcb_source
 * Keeps a copy of an X11 window or screen.
 */
struct dmg_xcb_source;

/** Options of dmg_xcb_source_create(). */
struct dmg_xcb_source_options {
	/** sizeof(struct dmg_xcb_source_options). */
	size_t size;
	/** Use GetImage even where MIT-SHM works. */
	bool no_shm;
	/**
	 * For the cover that is fetched. Each field that is zero gets a value that suits X servers, and
	 * max_boxes is lowered to 256.
	 */
	struct dmg_budget budget;
};

/**
 * Starts to watch a window, which may be a root or another client's. It borrows the connection
 * until it is destroyed. `options` may be NULL. StructureNotify and VisibilityChange are added to
 * the events that this connection has selected on the window: keep them in any later selection.
 *
 * Waits for replies. Returns DMG_ERROR_UNSUPPORTED if the server lacks DAMAGE or XFIXES 2, and
 * DMG_ERROR_SERVER or DMG_ERROR_FORMAT as dmg_xcb_presenter_create() does.
 */
DMG_API enum dmg_status dmg_xcb_source_create(xcb_connection_t *connection, xcb_window_t window,
	const struct dmg_xcb_source_options *options, struct dmg_xcb_source **out);

/** Stops watching. The events stay selected, and DAMAGE events may still come. Takes NULL. */
DMG_API void dmg_xcb_source_destroy(struct dmg_xcb_source *source);

/**
 * Pass every event as xcb gave it; it stays the caller's. Never blocks. Returns true only for the
 * source's own DAMAGE events: it reads the window's other events too, but so may the caller.
 */
DMG_API bool dmg_xcb_source_handle_event(
	struct dmg_xcb_source *source, const xcb_generic_event_t *event);

/** Whether a fetch may have news. The server gathers damage meanwhile, so there is no hurry. */
DMG_API bool dmg_xcb_source_is_due(const struct dmg_xcb_source *source);

/** Whether pixels travel through MIT-SHM. It turns false if memory cannot be shared. */
DMG_API bool dmg_xcb_source_uses_shm(const struct dmg_xcb_source *source);

/**
 * Brings the source's copy of the window up to date. `image` gets the copy, in the window's size
 * and format and without its border; only read it. `changed` gets boxes that hold every pixel that
 * differs from the last successful fetch: everything at first, and in the new image that follows a
 * resize. The boxes last until the next fetch, and the image until a successful one replaces it.
 * What is unmapped or off the screen keeps its last pixels, or zeroes, until it comes back.
 *
 * Waits for two round trips, one more for a new size, and none unless the source is due.
 *
 * Any other status leaves the image alone and keeps the damage. DMG_IDLE says that nothing changed,
 * and DMG_ERROR_STALE_HANDLE that the window has been destroyed. DMG_ERROR_SERVER says that pixels
 * were refused, most likely because the window moved or shrank just then: fetch again. The rest
 * are DMG_ERROR_CONNECTION, DMG_ERROR_TOO_LARGE and DMG_ERROR_NO_MEMORY.
 */
DMG_API enum dmg_status dmg_xcb_source_fetch(
	struct dmg_xcb_source *source, pixman_image_t **image, struct dmg_boxes *changed);

#endif
