/* The private interface through which the scene observes a surface. */
#ifndef DMG_SURFACE_OBSERVER_H
#define DMG_SURFACE_OBSERVER_H

#include <damage/surface.h>

#include "base/list.h"

enum dmg_surface_event {
	/* A commit took effect; its surface damage may be unset. `commit` is NULL for other events. */
	DMG_SURFACE_APPLIED,
	/* The x and y of its state changed. */
	DMG_SURFACE_MOVED,
	/* Its current stack gained, lost or reordered a subsurface. */
	DMG_SURFACE_RESTACKED,
	/* It is about to be freed, and the observer has been removed from its list. */
	DMG_SURFACE_DESTROYED,
};

/* `notify` must not change any surface or list of observers. */
struct dmg_surface_observer {
	struct dmg_list link;
	void (*notify)(struct dmg_surface_observer *observer, enum dmg_surface_event event,
		const struct dmg_commit *commit);
};

/* Returns the list head. Observers insert and remove their own links. */
struct dmg_list *dmg_surface_observers(struct dmg_surface *surface);

/* The image from dmg_surface_set_image(), or NULL. */
pixman_image_t *dmg_surface_image(const struct dmg_surface *surface);

/*
 * Gives back memory that was not used since the last call. An observer calls it once in every
 * DMG_TRIM_PERIOD frames, and never from `notify`.
 */
void dmg_surface_trim(struct dmg_surface *surface);

#endif
