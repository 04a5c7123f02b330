/**
 * @file
 * Status codes, limits, the version, and the choice of SIMD instruction set.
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

/**
 * The major version of these headers. dmg_version() gives the version of the library at run time.
 * @since 0.2
 */
#define DMG_VERSION_MAJOR 0

/**
 * The minor version of these headers. It rises with each release that adds to the interface.
 * @since 0.2
 */
#define DMG_VERSION_MINOR 2

/**
 * The patch version of these headers.
 * @since 0.2
 */
#define DMG_VERSION_PATCH 0

/** The maximum width or height of an image, accumulator or frame, which is pixman's limit. */
#define DMG_MAX_SIDE 32766

/** The maximum nesting depth of groups and of subsurfaces. */
#define DMG_MAX_DEPTH 256

/** The maximum number of sprites in one layer. */
#define DMG_MAX_SPRITES 16000000

/** The maximum number of threads in a struct dmg_parallel_for. @since 0.2 */
#define DMG_MAX_THREADS 64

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
	/** The atlas is full of images that queued draws need. Draw, release them and try again. */
	DMG_ATLAS_FULL = 4,

	/** An allocation failed. */
	DMG_ERROR_NO_MEMORY = -1,
	/** An argument is NULL, negative, NaN, or not a member of its enum. */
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
	/** The handle was never issued, or its object has been removed. */
	DMG_ERROR_STALE_HANDLE = -9,
	/** Something still uses the object. */
	DMG_ERROR_IN_USE = -10,
	/** The connection to the display server is broken. */
	DMG_ERROR_CONNECTION = -11,
	/** The display server refused a request. */
	DMG_ERROR_SERVER = -12,
	/** A system call failed, and errno says why. */
	DMG_ERROR_SYSTEM = -13,
	/** Nesting would exceed DMG_MAX_DEPTH. */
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
	/** A surface's queue already holds DMG_MAX_QUEUED_UPDATES. @since 0.2 */
	DMG_ERROR_TOO_MANY_UPDATES = -27,
	/** A frame of a draw list exceeds DMG_MAX_ITEMS or DMG_MAX_ITEM_BYTES. @since 0.2 */
	DMG_ERROR_TOO_MANY_ITEMS = -28,
};

/** Returns a static, human-readable message, never NULL. */
DMG_API const char *dmg_status_text(enum dmg_status status);

/** Returns the version of the library in use as a static string, such as "0.2.0". */
DMG_API const char *dmg_version(void);

/** One of the tasks of a parallel-for. @since 0.2 */
typedef void (*dmg_task_function)(void *context, int32_t index);

/** The caller's threads, lent to a painter. The library starts none of its own. @since 0.2 */
struct dmg_parallel_for {
	/**
	 * Calls `task(context, index)` once for each index below `count`, which is from 2 to `threads`,
	 * and returns when all have returned. Tasks may run in any order and on any thread, this one
	 * included, and none waits for another.
	 */
	void (*run)(void *data, int32_t count, dmg_task_function task, void *context);
	/** Passed to `run`. */
	void *data;
	/** How many tasks can run at once, from 1 to DMG_MAX_THREADS. */
	int32_t threads;
};

/** The SIMD instruction set of the pixel and box kernels. All give identical pixels. */
enum dmg_kernels {
	/** The set named by the environment variable DMG_KERNELS, or else the fastest. */
	DMG_KERNELS_AUTO = 0,
	/** Plain C, on any processor. */
	DMG_KERNELS_C = 1,
	/** On x86 only. */
	DMG_KERNELS_SSE2 = 2,
	/** On x86 with AVX2 only. */
	DMG_KERNELS_AVX2 = 3,
	/** On 64-bit Arm only. */
	DMG_KERNELS_NEON = 4,
};

/**
 * Selects the instruction set for the whole process. Any thread may call this. Returns
 * DMG_ERROR_UNSUPPORTED if the processor lacks that set.
 */
DMG_API enum dmg_status dmg_kernels_select(enum dmg_kernels kernels);

/** Returns the set in use, never DMG_KERNELS_AUTO. */
DMG_API enum dmg_kernels dmg_kernels_current(void);

/** Returns the static name that DMG_KERNELS takes, such as "avx2", or NULL for an unknown value. */
DMG_API const char *dmg_kernels_name(enum dmg_kernels kernels);

#endif
