/**
 * @file
 * Statuses, limits and the version: what every other header needs.
 */
#ifndef DAMAGE_BASE_H
#define DAMAGE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * @def DMG_API
 * Marks a function of the public interface, which has C linkage.
 */
#ifdef __cplusplus
#define DMG_API extern "C" __attribute__((visibility("default")))
#else
#define DMG_API __attribute__((visibility("default")))
#endif

/** The longest side of an image, accumulator or frame, in pixels. pixman draws no more. */
#define DMG_MAX_SIDE 32766

/** How deep groups, and subsurfaces, can nest. */
#define DMG_MAX_DEPTH 256

/** The most sprites in one layer. */
#define DMG_MAX_SPRITES 16000000

/**
 * The outcome of a call. Zero is success, a positive value means "not now", and a negative one is
 * an error. Later versions may add more of both.
 */
enum dmg_status {
	/** Success. */
	DMG_OK = 0,

	/** Nothing has changed, so there is no frame to paint. */
	DMG_IDLE = 1,
	/** The server holds every buffer. The damage is kept: dispatch events and try again. */
	DMG_NO_BUFFER = 2,
	/** The server is not reading. The damage is kept: try again once the socket is writable. */
	DMG_SOCKET_FULL = 3,
	/** Images that queued draws need fill the atlas. Draw, release them and try again. */
	DMG_ATLAS_FULL = 4,

	/** An allocation failed. */
	DMG_ERROR_NO_MEMORY = -1,
	/** An argument is NULL, negative, not a number, or not a member of its enum. */
	DMG_ERROR_INVALID = -2,
	/** A side is longer than DMG_MAX_SIDE, or a buffer to share with a server would reach 2 GiB. */
	DMG_ERROR_TOO_LARGE = -3,
	/** The layer already holds DMG_MAX_SPRITES. */
	DMG_ERROR_TOO_MANY_SPRITES = -4,
	/** The image has no pixels in memory, or its format cannot be used here. */
	DMG_ERROR_FORMAT = -5,
	/** This processor, server or version of the library lacks what was asked for. */
	DMG_ERROR_UNSUPPORTED = -6,
	/** A frame is open: commit or abort it first. */
	DMG_ERROR_FRAME_OPEN = -7,
	/** No frame is open. */
	DMG_ERROR_NO_FRAME = -8,
	/** The handle was never given out, or its object has been removed. */
	DMG_ERROR_STALE_HANDLE = -9,
	/** Something still uses the object. */
	DMG_ERROR_IN_USE = -10,
	/** The connection to the display server is broken. */
	DMG_ERROR_CONNECTION = -11,
	/** The display server refused a request. */
	DMG_ERROR_SERVER = -12,
	/** A system call failed, and errno says why. */
	DMG_ERROR_SYSTEM = -13,
	/** Nesting would pass DMG_MAX_DEPTH. */
	DMG_ERROR_TOO_DEEP = -14,
	/** A client broke the protocol: wl_surface.invalid_scale. */
	DMG_ERROR_SURFACE_SCALE = -15,
	/** A client broke the protocol: wl_surface.invalid_transform. */
	DMG_ERROR_SURFACE_TRANSFORM = -16,
	/** A client broke the protocol: wl_surface.invalid_size. */
	DMG_ERROR_SURFACE_SIZE = -17,
	/** A client broke the protocol: wp_viewport.bad_value. */
	DMG_ERROR_VIEWPORT_VALUE = -18,
	/** A client broke the protocol: wp_viewport.bad_size. */
	DMG_ERROR_VIEWPORT_SIZE = -19,
	/** A client broke the protocol: wp_viewport.out_of_buffer. */
	DMG_ERROR_VIEWPORT_OUT_OF_BUFFER = -20,
	/** A client broke the protocol: wl_subcompositor.bad_surface. */
	DMG_ERROR_SUBSURFACE_ROLE = -21,
	/** A client broke the protocol: wl_subcompositor.bad_parent. */
	DMG_ERROR_SUBSURFACE_PARENT = -22,
	/** A client broke the protocol: wl_subsurface.bad_surface. */
	DMG_ERROR_SUBSURFACE_SIBLING = -23,
	/** An image is larger than a texture can be. */
	DMG_ERROR_TEXTURE_LIMIT = -24,
	/** The GL context was lost, or none is current. */
	DMG_ERROR_CONTEXT_LOST = -25,
	/** EGL or GL refused a call. */
	DMG_ERROR_GL = -26,
};

/** Returns a static phrase for people, never NULL. */
DMG_API const char *dmg_status_text(enum dmg_status status);

/** Returns the version of the library in use as a static string, such as "0.1.0". */
DMG_API const char *dmg_version(void);

#endif
