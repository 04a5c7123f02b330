/* Commits: from pending state to the cache, and from the cache to current state. */
#include "surface/opaque.h"
#include "surface/subsurface.h"

typedef enum dmg_status (*map_func)(pixman_box32_t *out, pixman_box32_t box,
	const struct dmg_mapping *mapping, enum dmg_rounding rounding);

/* Adds no filter margin: that depends on the output, so the renderer adds it. */
static void add_mapped(struct dmg_box_set *set, struct dmg_boxes boxes, map_func map,
	const struct dmg_geometry *geometry) {
	struct dmg_mapping unfiltered = geometry->mapping;
	unfiltered.filter = DMG_FILTER_NEAREST;
	const bool is_identity = dmg_geometry_is_identity(geometry);
	for (size_t i = 0; i < boxes.count; i++) {
		pixman_box32_t box = boxes.items[i];
		if (!is_identity && map(&box, box, &unfiltered, DMG_ROUND_OUTWARD) != DMG_OK) {
			box = (pixman_box32_t){0, 0, set->width, set->height};
		}
		dmg_box_set_add(set, box);
	}
}

/* A filter reads one pixel past the crop, which surface-space damage cannot reach. */
static void add_beyond_crop(
	struct dmg_box_set *upload, struct dmg_boxes boxes, const struct dmg_geometry *geometry) {
	struct dmg_mapping mapping = geometry->mapping;
	mapping.filter = DMG_FILTER_NEAREST;
	const pixman_box32_t all = {0, 0, geometry->width, geometry->height};
	pixman_box32_t crop, box;
	if (mapping.crop.width == 0 ||
		dmg_box_to_buffer(&crop, all, &mapping, DMG_ROUND_OUTWARD) != DMG_OK) {
		return;
	}
	for (size_t i = 0; i < boxes.count; i++) {
		if (dmg_box_to_buffer(&box, boxes.items[i], &mapping, DMG_ROUND_OUTWARD) == DMG_OK) {
			dmg_box_set_add(upload,
				(pixman_box32_t){box.x1 - (box.x1 == crop.x1), box.y1 - (box.y1 == crop.y1),
					box.x2 + (box.x2 == crop.x2), box.y2 + (box.y2 == crop.y2)});
		}
	}
}

/* Damage is merged in buffer space, where a later commit's mapping cannot change its meaning. */
static void commit_damage(struct dmg_surface *surface, const struct dmg_geometry *geometry) {
	struct dmg_pending_state *pending = &surface->pending;
	struct dmg_box_set *upload = &surface->committed.upload_damage;
	const struct dmg_geometry *last = &surface->committed.geometry;
	const int32_t width = geometry->mapping.buffer_width, height = geometry->mapping.buffer_height;
	// Under a new mapping every buffer pixel may differ, even where the surface looks the same.
	const bool is_new_mapping =
		pending->changes.attached && !dmg_geometry_same_mapping(geometry, last);
	if (is_new_mapping || geometry->buffer_is_opaque != last->buffer_is_opaque) {
		dmg_box_set_reset(upload, width, height);
		dmg_box_set_add(upload, (pixman_box32_t){0, 0, width, height});
	} else {
		const struct dmg_boxes boxes = dmg_box_set_overlapping_boxes(&pending->buffer_damage);
		for (size_t i = 0; i < boxes.count; i++) {
			dmg_box_set_add(upload, boxes.items[i]);
		}
		add_mapped(upload, dmg_box_set_overlapping_boxes(&pending->surface_damage),
			dmg_box_to_buffer, geometry);
		add_beyond_crop(upload, dmg_box_set_overlapping_boxes(&pending->surface_damage), geometry);
	}
	dmg_box_set_reset_growing(&pending->buffer_damage, width, height);
	dmg_box_set_reset_growing(&pending->surface_damage, geometry->width, geometry->height);
}

static void commit_changes(struct dmg_surface *surface) {
	const struct dmg_surface_changes next = surface->pending.changes;
	struct dmg_surface_changes *merged = &surface->committed.changes;
	merged->attached |= next.attached;
	merged->has_new_opaque |= next.has_new_opaque;
	merged->dx = dmg_saturate((int64_t)merged->dx + next.dx);
	merged->dy = dmg_saturate((int64_t)merged->dy + next.dy);
	if (next.has_new_opaque) {
		dmg_opaque_keep_largest(&surface->committed.opaque,
			dmg_box_array_view(&surface->pending.opaque), DMG_MAX_SIDE, DMG_MAX_SIDE);
	}
	surface->pending.changes = (struct dmg_surface_changes){0};
}

static struct dmg_boxes upload_damage(struct dmg_surface *surface) {
	struct dmg_box_set *declared = &surface->committed.upload_damage;
	if (surface->refine == NULL || !surface->committed.changes.attached ||
		!surface->state.has_buffer) {
		return dmg_box_set_boxes(declared);
	}
	const struct dmg_boxes changed = surface->refine(surface->data, dmg_box_set_boxes(declared));
	if (changed.items == NULL && changed.count != 0) {
		return dmg_box_set_boxes(declared);
	}
	const struct dmg_mapping *mapping = &surface->geometry.mapping;
	dmg_box_set_reset(&surface->refined_damage, mapping->buffer_width, mapping->buffer_height);
	for (size_t i = 0; i < changed.count; i++) {
		dmg_box_set_add(&surface->refined_damage, changed.items[i]);
	}
	return dmg_box_set_boxes(&surface->refined_damage);
}

/*
 * Surface damage is derived from the upload damage, not taken from the client, because an uploaded
 * pixel changes every surface pixel that shows it.
 */
static void apply_state(struct dmg_surface *surface, struct dmg_commit *commit) {
	const struct dmg_geometry *geometry = &surface->geometry;
	commit->remapped = !dmg_geometry_same_mapping(geometry, &surface->committed.geometry);
	surface->geometry = surface->committed.geometry;
	surface->state.has_buffer = geometry->width > 0;
	surface->state.width = geometry->width;
	surface->state.height = geometry->height;
	surface->state.buffer_is_opaque = geometry->buffer_is_opaque;

	struct dmg_box_set *damage = &surface->surface_damage;
	dmg_box_set_reset(damage, geometry->width, geometry->height);
	if (commit->remapped) {
		dmg_box_set_add(damage, (pixman_box32_t){0, 0, geometry->width, geometry->height});
	}
	const bool opaque_changed = (commit->remapped || surface->committed.changes.has_new_opaque) &&
		dmg_opaque_apply(surface);
	commit->upload_damage = upload_damage(surface);
	if (commit->remapped) {
		commit->surface_damage = dmg_box_set_boxes(damage);
	} else if (!opaque_changed && dmg_geometry_is_identity(geometry)) {
		commit->surface_damage = commit->upload_damage;
	} else {
		add_mapped(damage, commit->upload_damage, dmg_box_to_surface, geometry);
		commit->surface_damage = dmg_box_set_boxes(damage);
	}
}

/* Makes the cached state current, then that of the subsurfaces that wait for it. */
static void apply_commit(struct dmg_surface *surface) {
	struct dmg_committed_state *committed = &surface->committed;
	struct dmg_commit commit = {
		.surface = surface,
		.attached = committed->changes.attached,
		.dx = committed->changes.dx,
		.dy = committed->changes.dy,
	};
	apply_state(surface, &commit);
	if (surface->tree.parent != NULL) {
		dmg_subsurface_move(surface, dmg_saturate((int64_t)surface->state.x + commit.dx),
			dmg_saturate((int64_t)surface->state.y + commit.dy));
	}
	dmg_subsurface_tree_apply(surface);

	dmg_surface_notify(surface, DMG_SURFACE_APPLIED, &commit);
	if (surface->applied != NULL) {
		surface->applied(surface->data, &commit);
	}
	committed->is_cached = false;
	committed->changes = (struct dmg_surface_changes){0};
	dmg_box_set_reset(&committed->upload_damage, surface->geometry.mapping.buffer_width,
		surface->geometry.mapping.buffer_height);
	for (struct dmg_surface *child;
		 (child = dmg_subsurface_tree_pop_waiting(&surface->tree)) != NULL;) {
		if (child->committed.is_cached) {
			apply_commit(child);
		}
	}
}

enum dmg_status dmg_surface_commit(struct dmg_surface *surface) {
	if (surface == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_geometry geometry;
	const enum dmg_status status = dmg_geometry_resolve(&geometry, &surface->pending.settings);
	if (status != DMG_OK) {
		return status;
	}
	commit_damage(surface, &geometry);
	commit_changes(surface);
	surface->committed.geometry = geometry;
	surface->committed.is_cached = true;
	if (dmg_subsurface_is_synchronized(surface)) {
		dmg_subsurface_wait_for_parent(surface);
		dmg_subsurface_mark_cached(surface);
	} else {
		apply_commit(surface);
	}
	return DMG_OK;
}

/* Applies the caches of a surface and of the descendants that were synchronized only through it. */
static void apply_desynchronized(struct dmg_surface *surface) {
	if (surface->committed.is_cached) {
		apply_commit(surface);
	}
	for (struct dmg_surface *child;
		 (child = dmg_subsurface_tree_pop_cached(&surface->tree)) != NULL;) {
		if (!child->tree.is_synchronized) {
			apply_desynchronized(child);
		}
	}
}

void dmg_subsurface_set_synchronized(struct dmg_surface *surface, bool synchronized) {
	const bool was_synchronized = surface->tree.is_synchronized;
	surface->tree.is_synchronized = synchronized;
	if (dmg_subsurface_is_synchronized(surface)) {
		dmg_subsurface_mark_cached(surface);
	} else if (surface->tree.parent != NULL && (was_synchronized || surface->committed.is_cached)) {
		apply_desynchronized(surface);
	}
}
