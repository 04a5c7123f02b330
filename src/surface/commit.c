/* The requests that add to a queue of content updates, or that can make its updates ready. */
#include "surface/queue.h"
#include "surface/subsurface.h"

enum dmg_status dmg_surface_commit_update(
	struct dmg_surface *surface, void *update, uint32_t holds) {
	if (surface == NULL || (update == NULL && holds > 0)) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_geometry geometry;
	enum dmg_status status = dmg_geometry_resolve(&geometry, &surface->pending.settings);
	if (status == DMG_OK) {
		status = dmg_queue_commit(surface, &geometry, update, holds);
	}
	if (dmg_list_empty(&surface->observers) && dmg_trim_is_due(&surface->commits)) {
		dmg_surface_trim(surface);
	}
	return status;
}

enum dmg_status dmg_surface_commit(struct dmg_surface *surface) {
	return dmg_surface_commit_update(surface, NULL, 0);
}

enum dmg_status dmg_surface_release_update(struct dmg_surface *surface, const void *update) {
	if (surface == NULL || update == NULL) {
		return DMG_ERROR_INVALID;
	}
	return dmg_queue_release(surface, update) ? DMG_OK : DMG_ERROR_STALE_HANDLE;
}

void dmg_subsurface_set_synchronized(struct dmg_surface *surface, bool synchronized) {
	surface->tree.is_synchronized = synchronized;
	if (dmg_subsurface_is_synchronized(surface)) {
		dmg_subsurface_mark_cached(surface);
	} else if (surface->tree.parent != NULL) {
		dmg_queue_desynchronize(surface);
	}
}
