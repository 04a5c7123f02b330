/* Makes a content update current, and tells the observers and the compositor what it changed. */
#include "surface/apply.h"

#include "surface/mapped_damage.h"
#include "surface/opaque.h"
#include "surface/placement.h"

static struct dmg_boxes upload_damage(struct dmg_update *update, struct dmg_box_set *refined) {
	const struct dmg_surface *surface = update->surface;
	const struct dmg_boxes declared = dmg_box_set_boxes(&update->upload_damage);
	if (surface->refine == NULL || !update->changes.attached || !surface->state.has_buffer) {
		return declared;
	}
	const struct dmg_boxes changed = surface->refine(surface->data, declared);
	if (changed.items == NULL && changed.count != 0) {
		return declared;
	}
	dmg_box_set_reset(refined, update->upload_damage.width, update->upload_damage.height);
	dmg_box_set_add_boxes(refined, changed);
	return dmg_box_set_boxes(refined);
}

/* Adds to `damage` what the new state changes, apart from the buffer's pixels. */
static void apply_state(struct dmg_update *update, bool remapped, struct dmg_box_set *damage) {
	struct dmg_surface *surface = update->surface;
	const struct dmg_geometry *geometry = &update->geometry;
	surface->geometry = *geometry;
	surface->state.has_buffer = geometry->width > 0;
	surface->state.width = geometry->width;
	surface->state.height = geometry->height;
	surface->state.buffer_is_opaque = geometry->buffer_is_opaque;

	dmg_box_set_reset(damage, geometry->width, geometry->height);
	if (remapped || surface->state.opacity != geometry->opacity) {
		surface->state.opacity = geometry->opacity;
		dmg_box_set_add(damage, (pixman_box32_t){0, 0, geometry->width, geometry->height});
	}
	if (update->changes.has_new_opaque) {
		dmg_opaque_keep_largest(&surface->unclipped_opaque, dmg_box_array_view(&update->opaque),
			DMG_MAX_SIDE, DMG_MAX_SIDE);
	}
	if (remapped || update->changes.has_new_opaque) {
		dmg_opaque_apply(surface, remapped || geometry->buffer_is_opaque ? NULL : damage);
	}
}

/*
 * Surface damage is derived from the upload damage, not taken from the client, because an uploaded
 * pixel changes every surface pixel that shows it.
 */
static struct dmg_boxes surface_damage(
	struct dmg_box_set *damage, struct dmg_boxes upload, const struct dmg_geometry *geometry) {
	if (dmg_box_set_is_empty(damage) && dmg_geometry_is_identity(geometry)) {
		return upload;
	}
	if (!dmg_box_set_is_full(damage)) {
		dmg_damage_to_surface(damage, upload, geometry);
	}
	return dmg_box_set_boxes(damage);
}

void dmg_update_apply(struct dmg_update *update) {
	struct dmg_surface *surface = update->surface;
	struct dmg_commit commit = {
		.surface = surface,
		.attached = update->changes.attached,
		.remapped = !dmg_geometry_same_mapping(&surface->geometry, &update->geometry),
		.dx = update->changes.dx,
		.dy = update->changes.dy,
		.update = update->data,
	};
	struct dmg_box_set refined = {.spill = surface->refined_spill};
	struct dmg_box_set damage = {.spill = surface->surface_spill};
	apply_state(update, commit.remapped, &damage);
	commit.upload_damage = upload_damage(update, &refined);
	if (surface->applied != NULL) {
		commit.surface_damage = surface_damage(&damage, commit.upload_damage, &surface->geometry);
	}
	surface->refined_spill = refined.spill;
	surface->surface_spill = damage.spill;
	dmg_placement_apply(update);

	dmg_surface_notify(surface, DMG_SURFACE_APPLIED, &commit);
	if (surface->applied != NULL) {
		surface->applied(surface->data, &commit);
	}
}
