/*
 * The private structs of a surface. State moves from pending to committed (the protocol's cache) to
 * current. Each file uses only those listed before it:
 *
 *   box_set      damage storage
 *   geometry     size and mapping from buffer, scale, transform and viewport
 *   observer.h   the interface for the scene, which includes no other header of this module
 *   surface.h    these structs
 *   opaque       opaque regions
 *   subsurface   the subsurface tree
 *   commit.c     committing and applying state
 *   surface.c    creation, destruction and the requests that set pending state
 */
#ifndef DMG_SURFACE_SURFACE_H
#define DMG_SURFACE_SURFACE_H

#include "base/box.h"
#include "surface/box_set.h"
#include "surface/geometry.h"
#include "surface/observer.h"

/* Accumulated over cached commits, and reset when they are applied. */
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

/* The protocol's cache. A desynchronized surface applies it at once. */
struct dmg_committed_state {
	bool is_cached;
	struct dmg_geometry geometry;
	struct dmg_surface_changes changes;
	/* Not yet clipped, as a later commit may make the surface larger. */
	struct dmg_box_array opaque;
	struct dmg_box_set upload_damage;
};

/* An entry in a surface's pending and current stacks. */
struct dmg_stack_entry {
	struct dmg_list pending_link, current_link;
	struct dmg_surface *surface;
	/* Moved in the pending stack, but not yet in the current one. */
	bool is_restacked;
};

/* A surface's links to its parent and its subsurfaces. */
struct dmg_subsurface_tree {
	/* Stays set after the parent is destroyed, like the wl_subsurface role. */
	bool has_role;
	bool is_synchronized, has_new_position;
	int32_t new_x, new_y;
	struct dmg_surface *parent;
	struct dmg_list pending_stack, current_stack;
	struct dmg_stack_entry self_entry, entry_in_parent;
	/* Children with a position, z-order or cached state to apply with this surface's state. */
	struct dmg_list waiting, waiting_link;
	/* Children whose subtree may hold cached state to apply on set_desync. */
	struct dmg_list cached, cached_link;
	/* Upper bound on the number of levels below this surface. */
	int32_t height;
};

struct dmg_surface {
	struct dmg_surface_state state;
	/* Storage for the pointers in `state`. */
	struct dmg_geometry geometry;
	struct dmg_box_array opaque;

	struct dmg_pending_state pending;
	struct dmg_committed_state committed;
	/* These hold damage only while a commit is being applied. */
	struct dmg_box_set refined_damage, surface_damage;
	struct dmg_subsurface_tree tree;

	void (*applied)(void *data, const struct dmg_commit *commit);
	struct dmg_boxes (*refine)(void *data, struct dmg_boxes declared);
	void *data;
	struct dmg_list observers;
	pixman_image_t *image;
};

static inline void dmg_surface_notify(
	struct dmg_surface *surface, enum dmg_surface_event event, const struct dmg_commit *commit) {
	struct dmg_list *head = &surface->observers;
	for (struct dmg_list *link = head->next; link != head; link = link->next) {
		struct dmg_surface_observer *observer =
			dmg_container_of(link, struct dmg_surface_observer, link);
		observer->notify(observer, event, commit);
	}
}

#endif
