/*
 * The private structs of a surface. State moves from pending, through a queue of content updates,
 * to current. Each file uses only those listed before it:
 *
 *   box_set         damage storage
 *   geometry        size and mapping from buffer, scale, transform and viewport
 *   mapped_damage   damage from one space to the other
 *   observer.h      the interface for the scene, which includes no other header of this module
 *   surface.h       these structs
 *   opaque          opaque regions
 *   placement       the position and z-order of subsurfaces, as state of their parent
 *   stack           the pending and current order of a surface and its children
 *   subsurface      the subsurface tree
 *   update          what one content update holds
 *   apply           making an update current
 *   queue           when updates merge and when they are applied
 *   surface.c       creation, destruction and the requests that set pending state
 *   commit.c        the requests that add to a queue or unblock it
 */
#ifndef DMG_SURFACE_SURFACE_H
#define DMG_SURFACE_SURFACE_H

#include "base/box.h"
#include "surface/box_set.h"
#include "surface/geometry.h"
#include "surface/observer.h"

enum {
	/* How many unused updates or placement changes a surface keeps, so as not to allocate. */
	DMG_MAX_SPARES = 8
};

/* State that does not persist across commits. It adds up when they merge. */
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

/* One commit, or several that have merged. */
struct dmg_update {
	struct dmg_surface *surface;
	/* In the surface's queue, or among its spares. */
	struct dmg_list link;
	/* The compositor's own state for it, or NULL. */
	void *data;

	/* The first update of the parent that cannot be applied without this one, or NULL. */
	struct dmg_update *dependent;
	struct dmg_list dependencies, dependency_link;
	uint32_t holds, blocked_dependencies;
	bool is_synchronized;

	struct dmg_surface_changes changes;
	struct dmg_geometry geometry;
	/* Valid if `changes.has_new_opaque`. */
	struct dmg_box_array opaque;
	struct dmg_box_set upload_damage;
	struct dmg_list placement_changes;
};

struct dmg_update_queue {
	/* Oldest first. */
	struct dmg_list updates, spares;
	uint16_t length, spare_count;
	/* Set until the queue is next settled, if an update lost its last blocked dependency. */
	bool was_unblocked;
	/* Most surfaces never need a second. */
	struct dmg_update inline_update;
};

/* Where a subsurface is in its parent. Siblings are stacked in the order of `z`. */
struct dmg_placement {
	int32_t x, y;
	uint64_t z;
};

/* The placement that an update of the parent gives to one child. */
struct dmg_placement_change {
	struct dmg_list update_link, child_link;
	struct dmg_update *update;
	struct dmg_surface *child;
	struct dmg_placement placement;
};

/* An entry in a surface's pending and current stacks. */
struct dmg_stack_entry {
	struct dmg_list pending_link, current_link;
	struct dmg_surface *surface;
	uint64_t pending_z, current_z;
};

/* A surface's links to its parent and its subsurfaces. */
struct dmg_subsurface_tree {
	/* Stays set after the parent is destroyed, like the wl_subsurface role. */
	bool has_role;
	bool is_synchronized, has_new_placement;
	uint8_t spare_count;
	/* Upper bound on the number of levels below this surface. */
	int32_t height;
	int32_t pending_x, pending_y;
	struct dmg_surface *parent;
	/* Entries of the current stack wait in `unsorted` until it is next read. */
	struct dmg_list pending_stack, current_stack, unsorted;
	struct dmg_stack_entry self_entry, entry_in_parent;
	/* Children with a placement or a synchronized update for this surface's next commit. */
	struct dmg_list waiting, waiting_link;
	/* Children whose subtree may hold synchronized updates to apply on set_desync. */
	struct dmg_list cached, cached_link;
	/* This surface's changes in its parent's queue, oldest first, and unused ones. */
	struct dmg_list placement_changes, spare_changes;
	struct dmg_placement_change inline_change;
};

struct dmg_surface {
	struct dmg_surface_state state;
	/* Storage for the pointers in `state`. */
	struct dmg_geometry geometry;
	struct dmg_box_array opaque;
	/* The current opaque region before clipping, as a later commit may enlarge the surface. */
	struct dmg_box_array unclipped_opaque;

	struct dmg_pending_state pending;
	struct dmg_update_queue queue;
	struct dmg_subsurface_tree tree;
	/* These hold damage only while an update is being applied. */
	struct dmg_box_spill refined_spill, surface_spill;

	void (*applied)(void *data, const struct dmg_commit *commit);
	struct dmg_boxes (*refine)(void *data, struct dmg_boxes declared);
	void (*merged)(void *data, void *earlier, void *later);
	void *data;
	/* Its caller was built for 0.1, and so keeps one buffer for all that was committed. */
	bool has_one_buffer_slot;
	struct dmg_list observers;
	pixman_image_t *image;
	uint32_t commits;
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
