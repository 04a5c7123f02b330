/* The storage and contents of content updates. queue.c decides what happens to them. */
#ifndef DMG_SURFACE_UPDATE_H
#define DMG_SURFACE_UPDATE_H

#include "surface/surface.h"

void dmg_updates_init(struct dmg_surface *surface);

/* Frees the updates of a surface that has no parent and no children. */
void dmg_updates_finish(struct dmg_surface *surface);

void dmg_updates_trim(struct dmg_surface *surface);

/* Returns the update at a link of the surface's queue, or NULL for the head. */
static inline struct dmg_update *dmg_update_at(struct dmg_surface *surface, struct dmg_list *link) {
	return link == &surface->queue.updates ? NULL : dmg_container_of(link, struct dmg_update, link);
}

static inline struct dmg_update *dmg_update_first(struct dmg_surface *surface) {
	return dmg_update_at(surface, surface->queue.updates.next);
}

static inline struct dmg_update *dmg_update_last(struct dmg_surface *surface) {
	return dmg_update_at(surface, surface->queue.updates.previous);
}

static inline struct dmg_update *dmg_update_next(struct dmg_update *update) {
	return dmg_update_at(update->surface, update->link.next);
}

static inline struct dmg_update *dmg_update_previous(struct dmg_update *update) {
	return dmg_update_at(update->surface, update->link.previous);
}

/* Ensures that dmg_update_append() has an update to use. False if out of memory. */
bool dmg_update_reserve(struct dmg_surface *surface);

/* Appends an update that changes nothing, and is neither held nor synchronized. */
struct dmg_update *dmg_update_append(struct dmg_surface *surface);

/* Removes an update that has no dependencies and no placement changes. */
void dmg_update_remove(struct dmg_update *update);

/* Moves the surface's own pending state, which resolves to `geometry`, into its last update. */
void dmg_update_take_pending(
	struct dmg_update *update, const struct dmg_geometry *geometry, void *data);

/* Moves the contents of an update into the one before it. */
void dmg_update_merge(struct dmg_update *earlier, struct dmg_update *later);

#endif
