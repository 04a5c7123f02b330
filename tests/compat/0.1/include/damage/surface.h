/**
 * @file
 * The damage side of wl_surface, wl_subsurface and wp_viewport, with no dependency on libwayland.
 * Each request has a call that takes the client's numbers as they come. What the protocol calls an
 * error comes back as one of the DMG_ERROR_SURFACE_, _VIEWPORT_ or _SUBSURFACE_ statuses, and
 * leaves the current state whole.
 */
#ifndef DAMAGE_SURFACE_H
#define DAMAGE_SURFACE_H

#include <damage/mapping.h>

/**
 * @struct dmg_surface
 * The pending, cached and current state of one wl_surface.
 */
struct dmg_surface;

/** A surface's current state. It may grow. */
struct dmg_surface_state {
	/** Whether a buffer is attached. If not, the sizes are zero. */
	bool has_buffer;
	/** In surface space. */
	int32_t width;
	/** In surface space. */
	int32_t height;
	/** For a subsurface, its left edge in its parent's surface space. */
	int32_t x;
	/** The same for its top edge. */
	int32_t y;
	/** From buffer space to surface space, with the bilinear filter. Never NULL. */
	const struct dmg_mapping *mapping;
	/** Whether the buffer's format has no alpha, which makes all of it opaque. */
	bool buffer_is_opaque;
	/** In surface space, clipped to the surface. It may be less than was declared, never more. */
	struct dmg_boxes opaque;
};

/** What applying a commit changed. It may grow. */
struct dmg_commit {
	/** The surface whose state was applied. */
	struct dmg_surface *surface;
	/** Whether a buffer was attached or detached. */
	bool attached;
	/** Whether the size or mapping changed, as when a buffer is gained or lost. All is damaged. */
	bool remapped;
	/** What to copy, in buffer space: all of a buffer attached with a new mapping or opacity. */
	struct dmg_boxes upload_damage;
	/**
	 * What shows the upload damage, or became or stopped being opaque: in surface space, clipped to
	 * the surface and with no filter margin.
	 */
	struct dmg_boxes surface_damage;
	/** The sum of the offsets to the right, in surface space. A subsurface has moved by it. */
	int32_t dx;
	/** The same, downward. */
	int32_t dy;
};

/** Options of dmg_surface_create(). */
struct dmg_surface_options {
	/** sizeof(struct dmg_surface_options). */
	size_t size;
	/**
	 * Called when a commit of this surface takes effect: at once, or with its parent's if it is
	 * synchronized. Cached commits arrive as one. The boxes last until it returns. It may read any
	 * surface and call dmg_surface_set_image(), but not otherwise change or destroy one.
	 */
	void (*applied)(void *data, const struct dmg_commit *commit);
	/** Passed to `applied` and `refine`, and returned by dmg_surface_data(). */
	void *data;
	/** The most boxes for which damage stays exact: see struct dmg_accumulator_options. */
	uint32_t exact_boxes;
	/**
	 * If set, it is called before `applied` for a commit that attaches a buffer, with the upload
	 * damage. It returns the boxes in buffer space that really changed, as dmg_image_refine() finds
	 * them, or else `declared`. They are copied and become the upload damage, for `applied` and for
	 * the scene. It may read this surface's current state, but not change or destroy any surface.
	 */
	struct dmg_boxes (*refine)(void *data, struct dmg_boxes declared);
};

/** Makes a surface with no buffer. `options` may be NULL. */
DMG_API enum dmg_status dmg_surface_create(
	const struct dmg_surface_options *options, struct dmg_surface **out);

/** Frees the surface, at once taking it from its parent and its children from it. Takes NULL. */
DMG_API void dmg_surface_destroy(struct dmg_surface *surface);

/** Returns the `data` of its options. */
DMG_API void *dmg_surface_data(const struct dmg_surface *surface);

/** Returns the current state, which belongs to the surface and changes with it. */
DMG_API const struct dmg_surface_state *dmg_surface_current(const struct dmg_surface *surface);

/**
 * Sets the pixels that the scene's software painter shows, which should have the size of the
 * current buffer. Takes a reference, or drops it for NULL. It makes no damage: commits do.
 */
DMG_API void dmg_surface_set_image(struct dmg_surface *surface, pixman_image_t *image);

/**
 * wl_surface.attach with a buffer whose sides are from 1 to DMG_MAX_SIDE. `is_opaque` says that its
 * format has no alpha.
 */
DMG_API enum dmg_status dmg_surface_attach(
	struct dmg_surface *surface, int32_t width, int32_t height, bool is_opaque);

/** wl_surface.attach with no buffer. */
DMG_API void dmg_surface_detach(struct dmg_surface *surface);

/** wl_surface.offset, or the x and y of an older wl_surface.attach. */
DMG_API void dmg_surface_offset(struct dmg_surface *surface, int32_t dx, int32_t dy);

/** wl_surface.damage, in surface space. */
DMG_API void dmg_surface_damage(
	struct dmg_surface *surface, int32_t x, int32_t y, int32_t width, int32_t height);

/** wl_surface.damage_buffer, in buffer space. */
DMG_API void dmg_surface_damage_buffer(
	struct dmg_surface *surface, int32_t x, int32_t y, int32_t width, int32_t height);

/** wl_surface.set_buffer_scale. */
DMG_API enum dmg_status dmg_surface_set_buffer_scale(struct dmg_surface *surface, int32_t scale);

/** wl_surface.set_buffer_transform. */
DMG_API enum dmg_status dmg_surface_set_buffer_transform(
	struct dmg_surface *surface, int32_t transform);

/** wl_surface.set_opaque_region, in surface space. It is copied; NULL means none. */
DMG_API void dmg_surface_set_opaque_region(
	struct dmg_surface *surface, const pixman_region32_t *region);

/** wp_viewport.set_source, in wl_fixed_t. All four at -256, which is -1, unset it. */
DMG_API enum dmg_status dmg_surface_set_source(
	struct dmg_surface *surface, struct dmg_fixed_rect source);

/** wp_viewport.set_destination. Both at -1 unset it. DMG_ERROR_TOO_LARGE past DMG_MAX_SIDE. */
DMG_API enum dmg_status dmg_surface_set_destination(
	struct dmg_surface *surface, int32_t width, int32_t height);

/**
 * wl_surface.commit: applies the pending state, or caches it if the surface is synchronized, and
 * calls `applied` for each surface that takes effect, parents first. An error is found here even
 * when the state would only be cached, and the pending state is then kept.
 */
DMG_API enum dmg_status dmg_surface_commit(struct dmg_surface *surface);

/**
 * wl_subcompositor.get_subsurface: the surface starts synchronized at 0,0, and joins the top of the
 * parent's stack when the parent's state is next applied. DMG_ERROR_TOO_DEEP past DMG_MAX_DEPTH.
 */
DMG_API enum dmg_status dmg_subsurface_link(
	struct dmg_surface *surface, struct dmg_surface *parent);

/** wl_subsurface.destroy: leaves the parent at once. Cached commits join its next one. */
DMG_API void dmg_subsurface_unlink(struct dmg_surface *surface);

/** wl_subsurface.set_position, which waits for the parent. */
DMG_API void dmg_subsurface_set_position(struct dmg_surface *surface, int32_t x, int32_t y);

/** wl_subsurface.place_above, which waits for the parent. `sibling` may be the parent. */
DMG_API enum dmg_status dmg_subsurface_place_above(
	struct dmg_surface *surface, struct dmg_surface *sibling);

/** wl_subsurface.place_below, likewise. */
DMG_API enum dmg_status dmg_subsurface_place_below(
	struct dmg_surface *surface, struct dmg_surface *sibling);

/** wl_subsurface.set_sync and set_desync. The latter applies the caches that it frees. */
DMG_API void dmg_subsurface_set_synchronized(struct dmg_surface *surface, bool synchronized);

/** Returns the parent of a subsurface, or NULL. */
DMG_API struct dmg_surface *dmg_surface_parent(const struct dmg_surface *surface);

/**
 * Walks a surface's current stack, which is itself and its subsurfaces, from the bottom up. Pass
 * NULL for the first; returns NULL after the last. A surface with no buffer hides its whole stack.
 */
DMG_API struct dmg_surface *dmg_surface_stack_next(
	struct dmg_surface *surface, const struct dmg_surface *previous);

#endif
