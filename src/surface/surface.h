/* The inside of a surface. State goes from pending to committed, and from there to current. */
#ifndef DMG_SURFACE_SURFACE_H
#define DMG_SURFACE_SURFACE_H

#include "base/box.h"
#include "surface/box_set.h"
#include "surface/geometry.h"
#include "surface/observer.h"

/* What commits merge, and applying takes. */
struct dmg_surface_changes {
	bool attached, has_new_opaque;
	int32_t dx, dy;
};

struct dmg_pending_state {
	struct dmg_surface_settings settings;
	struct dmg_surface_changes changes;
	struct dmg_box_array opaque;
	struct dmg_box_set surface_damage, buffer_damage;
};

/* The protocol's cache. A surface that is not synchronized passes through it at once. */
struct dmg_committed_state {
	bool is_cached;
	struct dmg_geometry geometry;
	struct dmg_surface_changes changes;
	/* Not yet clipped, as a later commit may make the surface larger. */
	struct dmg_box_array opaque;
	struct dmg_box_set upload_damage;
};

/* A place in a surface's pending and current stacks. */
struct dmg_stack_entry {
	struct dmg_list pending_link, current_link;
	struct dmg_surface *surface;
	/* It was put somewhere in the pending stack, and the current one has yet to follow. */
	bool is_displaced;
};

struct dmg_surface_family {
	/* Outlasts the parent, as a wl_subsurface does. */
	bool has_role;
	bool is_synchronized, has_new_position;
	int32_t new_x, new_y;
	struct dmg_surface *parent;
	struct dmg_list pending_stack, current_stack;
	struct dmg_stack_entry own_entry, entry_in_parent;
	/* The children with a position, a place or a cache that waits for this surface. */
	struct dmg_list waiting, waiting_link;
	/* The children that may lead, by way of desynchronized surfaces only, to a cache. */
	struct dmg_list holding, holding_link;
	/* At least as many levels as descend from it. */
	int32_t levels_below;
};

struct dmg_surface {
	struct dmg_surface_state state;
	/* What `state` points into. */
	struct dmg_geometry geometry;
	struct dmg_box_array opaque;

	struct dmg_pending_state pending;
	struct dmg_committed_state committed;
	/* These hold damage only while a commit is being applied. */
	struct dmg_box_set refined_damage, surface_damage;
	struct dmg_surface_family family;

	void (*applied)(void *data, const struct dmg_commit *commit);
	struct dmg_boxes (*refine)(void *data, struct dmg_boxes declared);
	void *data;
	struct dmg_list observers;
	pixman_image_t *image;
};

void dmg_surface_notify(
	struct dmg_surface *surface, enum dmg_surface_event event, const struct dmg_commit *commit);

/* Makes the committed state current, and then that of the subsurfaces that wait for it. */
void dmg_surface_apply(struct dmg_surface *surface);

/* Replaces `kept` with a bounded number of the boxes, clipped to a size. */
void dmg_opaque_keep_largest(
	struct dmg_box_array *kept, struct dmg_boxes boxes, int32_t width, int32_t height);

/* Makes the committed opaque region current. True if that may have added surface damage. */
bool dmg_opaque_apply(struct dmg_surface *surface);

void dmg_family_init(struct dmg_surface *surface);

/* Leaves the parent and lets go of the children. */
void dmg_family_finish(struct dmg_surface *surface);

/* Whether the surface or any subsurface that it descends from is synchronized. */
bool dmg_family_is_synchronized(const struct dmg_surface *surface);

/* Has the parent, if there is one, see to this surface when its state is next applied. */
void dmg_family_wait(struct dmg_surface *surface);

/* Notes that this surface may have a cache, or lead to one, for set_desync above it to apply. */
void dmg_family_hold(struct dmg_surface *surface);

/* Sets the current position. */
void dmg_family_move(struct dmg_surface *surface, int32_t x, int32_t y);

/* Makes the order and positions of the children current. */
void dmg_family_arrange(struct dmg_surface *surface);

/* Applies the caches of the children, and ends their wait. */
void dmg_family_apply_caches(struct dmg_surface *surface);

#endif
