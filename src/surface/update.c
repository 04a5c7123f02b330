/*
 * The contents of a content update. Its damage is kept in buffer space, where the mapping of a
 * later commit cannot change what it means.
 */
#include "surface/update.h"

#include "surface/mapped_damage.h"
#include "surface/opaque.h"
#include "surface/placement.h"

enum {
	/* An update that is queued behind this many gets no accumulator, which bounds a long queue. */
	MAX_DETAILED_UPDATES = 8
};

static struct dmg_update *update_of(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_update, link);
}

static void add_spare(struct dmg_update *update) {
	dmg_list_insert(&update->surface->queue.spares, &update->link);
	update->surface->queue.spare_count++;
}

static void init(struct dmg_update *update, struct dmg_surface *surface) {
	update->surface = surface;
	update->upload_damage.spill.exact_boxes = surface->surface_spill.exact_boxes;
	dmg_list_init(&update->dependencies);
	dmg_list_init(&update->dependency_link);
	dmg_list_init(&update->placement_changes);
	add_spare(update);
}

static void destroy(struct dmg_update *update) {
	dmg_box_spill_finish(&update->upload_damage.spill);
	free(update->opaque.items);
	if (update != &update->surface->queue.inline_update) {
		free(update);
	}
}

static void trim(struct dmg_update *update) {
	dmg_box_set_trim(&update->upload_damage);
}

static void for_each(struct dmg_list *head, void (*visit)(struct dmg_update *update)) {
	for (struct dmg_list *link = head->next, *next; link != head; link = next) {
		next = link->next;
		visit(update_of(link));
	}
}

void dmg_updates_init(struct dmg_surface *surface) {
	dmg_list_init(&surface->queue.updates);
	dmg_list_init(&surface->queue.spares);
	init(&surface->queue.inline_update, surface);
}

void dmg_updates_finish(struct dmg_surface *surface) {
	for_each(&surface->queue.updates, destroy);
	for_each(&surface->queue.spares, destroy);
}

void dmg_updates_trim(struct dmg_surface *surface) {
	for_each(&surface->queue.updates, trim);
	for_each(&surface->queue.spares, trim);
}

bool dmg_update_reserve(struct dmg_surface *surface) {
	if (surface->queue.spare_count > 0) {
		return true;
	}
	struct dmg_update *update = calloc(1, sizeof(*update));
	if (update != NULL) {
		init(update, surface);
	}
	return update != NULL;
}

static void clear_damage(struct dmg_update *update, const struct dmg_geometry *geometry) {
	dmg_box_set_reset(
		&update->upload_damage, geometry->mapping.buffer_width, geometry->mapping.buffer_height);
}

struct dmg_update *dmg_update_append(struct dmg_surface *surface) {
	struct dmg_update_queue *queue = &surface->queue;
	struct dmg_update *update = update_of(queue->spares.next);
	update->data = NULL;
	update->is_synchronized = false;
	update->changes = (struct dmg_surface_changes){0};
	update->geometry =
		queue->length > 0 ? update_of(queue->updates.previous)->geometry : surface->geometry;
	clear_damage(update, &update->geometry);
	update->upload_damage.is_inline_only = queue->length >= MAX_DETAILED_UPDATES;
	if (update->upload_damage.is_inline_only) {
		dmg_box_spill_finish(&update->upload_damage.spill);
	}
	dmg_list_remove(&update->link);
	dmg_list_insert(queue->updates.previous, &update->link);
	queue->spare_count--;
	queue->length++;
	return update;
}

void dmg_update_remove(struct dmg_update *update) {
	struct dmg_update_queue *queue = &update->surface->queue;
	dmg_list_remove(&update->link);
	dmg_list_remove(&update->dependency_link);
	update->dependent = NULL;
	queue->length--;
	if (queue->spare_count < DMG_MAX_SPARES || update == &queue->inline_update) {
		clear_damage(update, &update->geometry);
		add_spare(update);
	} else {
		destroy(update);
	}
}

static void add_changes(
	struct dmg_update *update, struct dmg_surface_changes next, struct dmg_boxes opaque) {
	struct dmg_surface_changes *sum = &update->changes;
	sum->attached |= next.attached;
	sum->has_new_opaque |= next.has_new_opaque;
	sum->dx = dmg_saturate((int64_t)sum->dx + next.dx);
	sum->dy = dmg_saturate((int64_t)sum->dy + next.dy);
	if (next.has_new_opaque) {
		dmg_opaque_keep_largest(&update->opaque, opaque, DMG_MAX_SIDE, DMG_MAX_SIDE);
	}
}

static void add_data(struct dmg_update *update, void *data) {
	const struct dmg_surface *surface = update->surface;
	if (update->data == NULL) {
		update->data = data;
	} else if (data != NULL && surface->merged != NULL) {
		surface->merged(surface->data, update->data, data);
	}
}

static void take_pending_damage(struct dmg_update *update, const struct dmg_geometry *geometry) {
	struct dmg_pending_state *pending = &update->surface->pending;
	struct dmg_box_set *upload = &update->upload_damage;
	const int32_t width = geometry->mapping.buffer_width, height = geometry->mapping.buffer_height;
	// Under a new mapping every buffer pixel may differ, even where the surface looks the same.
	const bool is_new_mapping =
		pending->changes.attached && !dmg_geometry_same_mapping(geometry, &update->geometry);
	if (is_new_mapping || geometry->buffer_is_opaque != update->geometry.buffer_is_opaque) {
		clear_damage(update, geometry);
		dmg_box_set_add(upload, (pixman_box32_t){0, 0, width, height});
	} else {
		dmg_box_set_take(upload, &pending->buffer_damage);
		if (dmg_geometry_is_identity(geometry)) {
			dmg_box_set_take(upload, &pending->surface_damage);
		} else {
			dmg_damage_to_buffer(
				upload, dmg_box_set_overlapping_boxes(&pending->surface_damage), geometry);
		}
	}
	dmg_box_set_reset_growing(&pending->buffer_damage, width, height);
	dmg_box_set_reset_growing(&pending->surface_damage, geometry->width, geometry->height);
}

void dmg_update_take_pending(
	struct dmg_update *update, const struct dmg_geometry *geometry, void *data) {
	struct dmg_pending_state *pending = &update->surface->pending;
	if (update->surface->tree.has_role) {
		pending->changes.dx = pending->changes.dy = 0;
	}
	take_pending_damage(update, geometry);
	update->geometry = *geometry;
	add_changes(update, pending->changes, dmg_box_array_view(&pending->opaque));
	pending->changes = (struct dmg_surface_changes){0};
	add_data(update, data);
}

void dmg_update_merge(struct dmg_update *earlier, struct dmg_update *later) {
	struct dmg_box_set *upload = &earlier->upload_damage;
	// A buffer of another size is damaged whole.
	if (upload->width != later->upload_damage.width ||
		upload->height != later->upload_damage.height) {
		clear_damage(earlier, &later->geometry);
	}
	dmg_box_set_add_boxes(upload, dmg_box_set_overlapping_boxes(&later->upload_damage));
	earlier->geometry = later->geometry;
	add_changes(earlier, later->changes, dmg_box_array_view(&later->opaque));
	dmg_placement_merge(earlier, later);
	add_data(earlier, later->data);
}
