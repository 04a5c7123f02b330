/* The queues of content updates: their dependencies, when they merge and when they are applied. */
#ifndef DMG_SURFACE_QUEUE_H
#define DMG_SURFACE_QUEUE_H

#include "surface/surface.h"

/* Queues the pending state, which resolves to `geometry`, and applies whatever is ready. */
enum dmg_status dmg_queue_commit(
	struct dmg_surface *surface, const struct dmg_geometry *geometry, void *data, uint32_t holds);

/* Removes a hold from the oldest held update with this data. False if there is none. */
bool dmg_queue_release(struct dmg_surface *surface, const void *data);

/* Call it when a subsurface is effectively desynchronized. It covers its descendants too. */
void dmg_queue_desynchronize(struct dmg_surface *surface);

/* Frees the updates of a subsurface and of its parent from each other. Then settle both. */
void dmg_queue_detach(struct dmg_surface *surface);

/* Merges and applies what has become possible here, and in the ancestors that this unblocked. */
void dmg_queue_settle(struct dmg_surface *surface);

#endif
