/**
 * @file
 * The damage side of wl_surface, wl_subsurface and wp_viewport, with no dependency on libwayland.
 * Each request has a call that takes the client's arguments unchecked. A protocol error is
 * returned as one of the DMG_ERROR_SURFACE_, _VIEWPORT_ or _SUBSURFACE_ statuses, and leaves the
 * current state unchanged.
 *
 * A commit makes a content update, which waits in its surface's queue for the updates before it,
 * for its parent's if it is synchronized, and for the compositor if that holds it.
 */
#ifndef DAMAGE_SURFACE_H
#define DAMAGE_SURFACE_H

#include <damage/mapping.h>

/**
 * The most content updates in one surface's queue, after merging. Only holds in its tree can bring
 * it this far. @since 0.2
 */
#define DMG_MAX_QUEUED_UPDATES 512

/**
 * @struct dmg_surface
 * The pending state, queued content updates and current state of one wl_surface.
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
	/** For a subsurface, its top edge in its parent's surface space. */
	int32_t y;
	/** From buffer space to surface space, with the bilinear filter. Never NULL. */
	const struct dmg_mapping *mapping;
	/** Whether the buffer's format has no alpha, which makes all of it opaque. */
	bool buffer_is_opaque;
	/** In surface space, clipped to the surface. It may be less than was declared, never more. */
	struct dmg_boxes opaque;
	/** From dmg_surface_set_opacity(). @since 0.2 */
	uint8_t opacity;
};

/** What applying a commit changed. It may grow. */
struct dmg_commit {
	/** The surface whose state was applied. */
	struct dmg_surface *surface;
	/** Whether a buffer was attached or detached. */
	bool attached;
	/** Whether the size or mapping changed, as when a buffer is gained or lost. All is damaged. */
	bool remapped;
	/** What to copy, in buffer space: all, if the mapping is new or the format's alpha is. */
	struct dmg_boxes upload_damage;
	/**
	 * The upload damage in surface space, plus any change to the opaque region or the opacity. It
	 * is clipped to the surface and has no filter margin.
	 */
	struct dmg_boxes surface_damage;
	/** The sum of the X offsets, in surface space. Zero for a subsurface, which ignores them. */
	int32_t dx;
	/** The sum of the Y offsets. */
	int32_t dy;
	/** What dmg_surface_commit_update() was given for the applied update, or NULL. @since 0.2 */
	void *update;
};

/** Options of dmg_surface_create(). */
struct dmg_surface_options {
	/** sizeof(struct dmg_surface_options). */
	size_t size;
	/**
	 * Called when the oldest update in this surface's queue takes effect. Commits that have merged
	 * arrive as one. Later ones may still be queued: see dmg_surface_commit_update(). The boxes
	 * last until it returns. It may read any surface and call dmg_surface_set_image(), but not
	 * otherwise change or destroy one.
	 */
	void (*applied)(void *data, const struct dmg_commit *commit);
	/** Passed to the callbacks, and returned by dmg_surface_data(). */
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
	/**
	 * Called when a queued update merges into the one before it, with what
	 * dmg_surface_commit_update() was given for each. `earlier` then stands for both, and keeps its
	 * holds. `later` has none, and is not mentioned again. It must not change or destroy any
	 * surface. @since 0.2
	 */
	void (*merged)(void *data, void *earlier, void *later);
};

/** Creates a surface with no buffer. `options` may be NULL. */
DMG_API enum dmg_status dmg_surface_create(
	const struct dmg_surface_options *options, struct dmg_surface **out);

/**
 * Frees the surface and drops its queued updates, with no callback for them. Its parent and its
 * children are detached at once, as by dmg_subsurface_unlink(). Takes NULL.
 */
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

/** wl_surface.offset, or the x and y of an older wl_surface.attach. A subsurface ignores it. */
DMG_API void dmg_surface_offset(struct dmg_surface *surface, int32_t dx, int32_t dy);

/** wl_surface.damage, in surface space. */
DMG_API void dmg_surface_damage(
	struct dmg_surface *surface, int32_t x, int32_t y, int32_t width, int32_t height);

/** wl_surface.damage_buffer, in buffer space. */
DMG_API void dmg_surface_damage_buffer(
	struct dmg_surface *surface, int32_t x, int32_t y, int32_t width, int32_t height);

/** wl_surface.set_buffer_scale. */
DMG_API enum dmg_status dmg_surface_set_buffer_scale(struct dmg_surface *surface, int32_t scale);

/**
 * Whether the commits that follow accept a buffer whose size the scale does not divide, instead of
 * failing with DMG_ERROR_SURFACE_SIZE. The whole buffer is then fitted to the size rounded down,
 * which is at least 1. A viewport works as usual. It is off at first. @since 0.2
 */
DMG_API void dmg_surface_set_lenient_size(struct dmg_surface *surface, bool is_lenient);

/** wl_surface.set_buffer_transform. */
DMG_API enum dmg_status dmg_surface_set_buffer_transform(
	struct dmg_surface *surface, int32_t transform);

/** wl_surface.set_opaque_region, in surface space. It is copied; NULL means none. */
DMG_API void dmg_surface_set_opaque_region(
	struct dmg_surface *surface, const pixman_region32_t *region);

/**
 * wp_alpha_modifier_surface_v1.set_multiplier, as its top byte: pending state that fades this
 * surface and not its subsurfaces. It is 255 at first. @since 0.2
 */
DMG_API void dmg_surface_set_opacity(struct dmg_surface *surface, uint8_t opacity);

/** wp_viewport.set_source, in wl_fixed_t. All four at -256, which is -1, unset it. */
DMG_API enum dmg_status dmg_surface_set_source(
	struct dmg_surface *surface, struct dmg_fixed_rect source);

/** wp_viewport.set_destination. Both at -1 unset it. DMG_ERROR_TOO_LARGE past DMG_MAX_SIDE. */
DMG_API enum dmg_status dmg_surface_set_destination(
	struct dmg_surface *surface, int32_t width, int32_t height);

/**
 * wl_surface.commit: queues the pending state as a content update, with the position, order and
 * synchronized updates of the children. Calls `applied` for each surface that takes effect, parents
 * first. An error is found here even if the update would wait, and the pending state is then kept.
 */
DMG_API enum dmg_status dmg_surface_commit(struct dmg_surface *surface);

/**
 * dmg_surface_commit() for a compositor that has state of its own for each commit, such as a buffer
 * and frame callbacks. Unless it is NULL, `update` comes back once, in `applied` or as `later` in
 * `merged`, perhaps before this returns. It does not if this fails, if the surface is destroyed, or
 * if the options lack that callback.
 *
 * The update, and all that depend on it, wait for `holds` calls of dmg_surface_release_update().
 * Holds need an `update`. Once there are any in its tree, a commit can fail with
 * DMG_ERROR_TOO_MANY_UPDATES or DMG_ERROR_NO_MEMORY. @since 0.2
 */
DMG_API enum dmg_status dmg_surface_commit_update(
	struct dmg_surface *surface, void *update, uint32_t holds);

/**
 * Removes one hold from a queued update, and applies whatever is then ready, on any surface of the
 * tree. DMG_ERROR_STALE_HANDLE if this surface has no such held update. @since 0.2
 */
DMG_API enum dmg_status dmg_surface_release_update(struct dmg_surface *surface, const void *update);

/**
 * wl_subcompositor.get_subsurface: the surface starts synchronized at 0,0, and joins the top of the
 * parent's stack with the parent's next commit. DMG_ERROR_TOO_DEEP past DMG_MAX_DEPTH.
 */
DMG_API enum dmg_status dmg_subsurface_link(
	struct dmg_surface *surface, struct dmg_surface *parent);

/**
 * wl_subsurface.destroy: unlinks at once. Updates that still needed an ancestor's commit apply with
 * its own next commit. If a hold on one side was all that kept the other waiting, that applies now.
 */
DMG_API void dmg_subsurface_unlink(struct dmg_surface *surface);

/** wl_subsurface.set_position, which is pending state of the parent. */
DMG_API void dmg_subsurface_set_position(struct dmg_surface *surface, int32_t x, int32_t y);

/** wl_subsurface.place_above, likewise. `sibling` may be the parent. */
DMG_API enum dmg_status dmg_subsurface_place_above(
	struct dmg_surface *surface, struct dmg_surface *sibling);

/** wl_subsurface.place_below, likewise. */
DMG_API enum dmg_status dmg_subsurface_place_below(
	struct dmg_surface *surface, struct dmg_surface *sibling);

/** wl_subsurface.set_sync and set_desync. The latter applies the updates that it frees. */
DMG_API void dmg_subsurface_set_synchronized(struct dmg_surface *surface, bool synchronized);

/** Whether the surface or any of its ancestors is a synchronized subsurface. @since 0.2 */
DMG_API bool dmg_subsurface_is_synchronized(const struct dmg_surface *surface);

/** Returns the parent of a subsurface, or NULL. */
DMG_API struct dmg_surface *dmg_surface_parent(const struct dmg_surface *surface);

/**
 * Walks a surface's current stack, which is itself and its subsurfaces, from the bottom up. Pass
 * NULL for the first; returns NULL after the last. A surface with no buffer hides its whole stack.
 */
DMG_API struct dmg_surface *dmg_surface_stack_next(
	struct dmg_surface *surface, const struct dmg_surface *previous);

#endif
