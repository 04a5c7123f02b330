/**
 * @file
 * libdamage-wayland: presents a tracker's frames on the caller's wl_surface through wl_shm.
 *
 * No call waits, reads from the socket or dispatches. Buffer releases arrive on the event queue of
 * the wl_shm, so dispatch that queue from the thread that uses the presenter. For another queue,
 * pass a wrapper from wl_proxy_create_wrapper().
 */
#ifndef DAMAGE_WAYLAND_H
#define DAMAGE_WAYLAND_H

#include <damage/tracker.h>

struct wl_display;
struct wl_shm;
struct wl_surface;

/**
 * @struct dmg_wayland_presenter
 * Shows frames on a wl_surface.
 */
struct dmg_wayland_presenter;

/** Options of dmg_wayland_presenter_create(). */
struct dmg_wayland_presenter_options {
	/** sizeof(struct dmg_wayland_presenter_options). */
	size_t size;
	/** The most buffers, up to 4, each made when needed. The default is 3; 1 is raised to 2. */
	uint32_t buffers;
	/** PIXMAN_x8r8g8b8, the default, or PIXMAN_a8r8g8b8. */
	pixman_format_code_t format;
	/**
	 * For the cover that is sent. Each field that is zero gets a value that suits compositors, and
	 * max_boxes is lowered to 128.
	 */
	struct dmg_budget budget;
};

/**
 * Makes a presenter and damages everything. It borrows the display, shm, surface and tracker until
 * it is destroyed, and nothing else may begin the tracker's frames meanwhile. `options` may be
 * NULL. Buffers follow the tracker's size: to resize, resize the tracker.
 */
DMG_API enum dmg_status dmg_wayland_presenter_create(struct wl_display *display, struct wl_shm *shm,
	struct wl_surface *surface, struct dmg_tracker *tracker,
	const struct dmg_wayland_presenter_options *options, struct dmg_wayland_presenter **out);

/** Aborts any open frame and frees the buffers, which may blank the surface. Takes NULL. */
DMG_API void dmg_wayland_presenter_destroy(struct dmg_wayland_presenter *presenter);

/**
 * Flushes the display and begins a frame in a free buffer. Set the surface's own state, such as a
 * frame callback or buffer scale, between this and the commit. The canvas is lent until the frame
 * ends; end it through the presenter, and only read `canvas->previous`.
 *
 * Any other status opens no frame and keeps the damage: DMG_IDLE, DMG_NO_BUFFER, DMG_SOCKET_FULL,
 * DMG_ERROR_CONNECTION, DMG_ERROR_TOO_LARGE for a buffer of 2 GiB or more, or DMG_ERROR_SYSTEM.
 */
DMG_API enum dmg_status dmg_wayland_presenter_begin(
	struct dmg_wayland_presenter *presenter, struct dmg_canvas *canvas);

/**
 * Attaches, damages and commits the surface, flushes, and ends the frame. If the socket has filled,
 * the frame is queued for the event loop's next flush, and the status is still DMG_OK. On
 * DMG_ERROR_CONNECTION the frame is aborted.
 *
 * `sent`, which may be NULL, gets the damage that was sent, in buffer space; its boxes last until
 * the next commit. A wl_surface older than version 4 is always damaged whole.
 */
DMG_API enum dmg_status dmg_wayland_presenter_commit(
	struct dmg_wayland_presenter *presenter, struct dmg_cover *sent);

/** Ends the frame without showing it. The damage is kept, and so is pending surface state. */
DMG_API enum dmg_status dmg_wayland_presenter_abort(struct dmg_wayland_presenter *presenter);

#endif
