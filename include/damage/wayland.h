/* libdamage-wayland: presents a tracker's frames on the caller's wl_surface through wl_shm. */
#ifndef DAMAGE_WAYLAND_H
#define DAMAGE_WAYLAND_H

#include <damage/tracker.h>

struct wl_display;
struct wl_shm;
struct wl_surface;

struct dmg_wayland_presenter;

struct dmg_wayland_options {
	/** sizeof(struct dmg_wayland_options). */
	size_t size;
	/** The most buffers alive, up to 4. The default is 3, and 1 is raised to 2. */
	uint32_t buffers;
	/** PIXMAN_x8r8g8b8, the default, or PIXMAN_a8r8g8b8. */
	pixman_format_code_t format;
	/** For the cover that is sent. Each field that is zero gets a value that suits compositors. */
	struct dmg_budget budget;
};

/** Borrows everything but `options`, which may be NULL. Buffers follow the tracker's size. */
DMG_API enum dmg_status dmg_wayland_presenter_create(struct wl_display *display, struct wl_shm *shm,
	struct wl_surface *surface, struct dmg_tracker *tracker,
	const struct dmg_wayland_options *options, struct dmg_wayland_presenter **out);

/** Aborts any open frame and frees the buffers. Takes NULL. */
DMG_API void dmg_wayland_presenter_destroy(struct dmg_wayland_presenter *presenter);

/**
 * Begins a frame in a free buffer, or returns DMG_IDLE, DMG_NO_BUFFER or DMG_SOCKET_FULL. Set the
 * surface's own state, such as a frame callback or buffer scale, between this and the commit.
 */
DMG_API enum dmg_status dmg_wayland_presenter_begin(
	struct dmg_wayland_presenter *presenter, struct dmg_canvas *canvas);

/** Attaches, damages and commits the surface, and ends the frame. `sent` may be NULL. */
DMG_API enum dmg_status dmg_wayland_presenter_commit(
	struct dmg_wayland_presenter *presenter, struct dmg_cover *sent);

/** Ends the frame without showing it. The damage is kept. */
DMG_API enum dmg_status dmg_wayland_presenter_abort(struct dmg_wayland_presenter *presenter);

#endif
