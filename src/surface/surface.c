/* Creating, unlinking and destroying surfaces, and the requests that set pending state. */
#include "surface/surface.h"

#include "base/options.h"
#include "region/region.h"
#include "region/transform.h"
#include "surface/opaque.h"
#include "surface/placement.h"
#include "surface/queue.h"
#include "surface/stack.h"
#include "surface/subsurface.h"
#include "surface/update.h"

enum dmg_status dmg_surface_create(
	const struct dmg_surface_options *options, struct dmg_surface **out) {
	struct dmg_surface_options parsed;
	const enum dmg_status status =
		out == NULL ? DMG_ERROR_INVALID : dmg_options_read(&parsed, sizeof(parsed), options);
	if (status != DMG_OK) {
		return status;
	}
	struct dmg_surface *surface = calloc(1, sizeof(*surface));
	if (surface == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	surface->applied = parsed.applied;
	surface->refine = parsed.refine;
	surface->merged = parsed.merged;
	surface->data = parsed.data;
	surface->has_one_buffer_slot =
		parsed.applied != NULL && options->size <= offsetof(struct dmg_surface_options, merged);
	surface->pending.settings.scale = 1;
	surface->pending.settings.opacity = surface->state.opacity = UINT8_MAX;
	const struct dmg_box_spill spill = {.exact_boxes = parsed.exact_boxes};
	surface->pending.surface_damage.spill = surface->pending.buffer_damage.spill = spill;
	surface->refined_spill = surface->surface_spill = spill;
	(void)dmg_geometry_resolve(&surface->geometry, &surface->pending.settings);
	surface->state.mapping = &surface->geometry.mapping;
	dmg_list_init(&surface->observers);
	dmg_subsurface_tree_init(surface);
	dmg_updates_init(surface);
	*out = surface;
	return DMG_OK;
}

/* Settles the parent, whose updates may have waited for this surface, and not the surface. */
static void leave_parent(struct dmg_surface *surface) {
	struct dmg_surface *parent = surface->tree.parent;
	if (parent != NULL) {
		dmg_queue_detach(surface);
		dmg_subsurface_detach(surface);
		if (parent->queue.was_unblocked) {
			dmg_queue_settle(parent);
		}
	}
}

void dmg_subsurface_unlink(struct dmg_surface *surface) {
	surface->tree.has_role = false;
	leave_parent(surface);
	dmg_queue_settle(surface);
}

void dmg_surface_destroy(struct dmg_surface *surface) {
	if (surface == NULL) {
		return;
	}
	leave_parent(surface);
	for (struct dmg_surface *child; (child = dmg_stack_next_child(surface, NULL)) != NULL;) {
		dmg_queue_detach(child);
		dmg_subsurface_detach(child);
		dmg_queue_settle(child);
	}
	while (!dmg_list_empty(&surface->observers)) {
		struct dmg_surface_observer *observer =
			dmg_container_of(surface->observers.next, struct dmg_surface_observer, link);
		dmg_list_remove(&observer->link);
		observer->notify(observer, DMG_SURFACE_DESTROYED, NULL);
	}
	dmg_surface_set_image(surface, NULL);
	dmg_updates_finish(surface);
	dmg_placement_finish(surface);
	dmg_box_spill_finish(&surface->pending.surface_damage.spill);
	dmg_box_spill_finish(&surface->pending.buffer_damage.spill);
	dmg_box_spill_finish(&surface->refined_spill);
	dmg_box_spill_finish(&surface->surface_spill);
	free(surface->pending.opaque.items);
	free(surface->unclipped_opaque.items);
	free(surface->opaque.items);
	free(surface);
}

void dmg_surface_trim(struct dmg_surface *surface) {
	dmg_box_set_trim(&surface->pending.surface_damage);
	dmg_box_set_trim(&surface->pending.buffer_damage);
	dmg_box_spill_trim(&surface->refined_spill);
	dmg_box_spill_trim(&surface->surface_spill);
	dmg_updates_trim(surface);
}

void *dmg_surface_data(const struct dmg_surface *surface) {
	return surface->data;
}

const struct dmg_surface_state *dmg_surface_current(const struct dmg_surface *surface) {
	return &surface->state;
}

struct dmg_list *dmg_surface_observers(struct dmg_surface *surface) {
	return &surface->observers;
}

pixman_image_t *dmg_surface_image(const struct dmg_surface *surface) {
	return surface->image;
}

void dmg_surface_set_image(struct dmg_surface *surface, pixman_image_t *image) {
	pixman_image_t *old = surface->image;
	surface->image = image != NULL ? pixman_image_ref(image) : NULL;
	if (old != NULL) {
		pixman_image_unref(old);
	}
}

static void set_buffer(struct dmg_surface *surface, int32_t width, int32_t height, bool is_opaque) {
	surface->pending.settings.buffer_width = width;
	surface->pending.settings.buffer_height = height;
	surface->pending.settings.buffer_is_opaque = is_opaque;
	surface->pending.changes.attached = true;
}

enum dmg_status dmg_surface_attach(
	struct dmg_surface *surface, int32_t width, int32_t height, bool is_opaque) {
	const enum dmg_status status = surface == NULL || width == 0 || height == 0
		? DMG_ERROR_INVALID
		: dmg_size_check(width, height);
	if (status == DMG_OK) {
		set_buffer(surface, width, height, is_opaque);
	}
	return status;
}

void dmg_surface_detach(struct dmg_surface *surface) {
	set_buffer(surface, 0, 0, false);
}

void dmg_surface_offset(struct dmg_surface *surface, int32_t dx, int32_t dy) {
	surface->pending.changes.dx = dx;
	surface->pending.changes.dy = dy;
}

void dmg_surface_damage(
	struct dmg_surface *surface, int32_t x, int32_t y, int32_t width, int32_t height) {
	dmg_box_set_add_growing(&surface->pending.surface_damage, x, y, width, height);
}

void dmg_surface_damage_buffer(
	struct dmg_surface *surface, int32_t x, int32_t y, int32_t width, int32_t height) {
	dmg_box_set_add_growing(&surface->pending.buffer_damage, x, y, width, height);
}

enum dmg_status dmg_surface_set_buffer_scale(struct dmg_surface *surface, int32_t scale) {
	if (surface == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (scale <= 0) {
		return DMG_ERROR_SURFACE_SCALE;
	}
	surface->pending.settings.scale = scale;
	return DMG_OK;
}

void dmg_surface_set_lenient_size(struct dmg_surface *surface, bool is_lenient) {
	surface->pending.settings.is_lenient = is_lenient;
}

void dmg_surface_set_opacity(struct dmg_surface *surface, uint8_t opacity) {
	surface->pending.settings.opacity = opacity;
}

enum dmg_status dmg_surface_set_buffer_transform(struct dmg_surface *surface, int32_t transform) {
	if (surface == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (!dmg_transform_is_valid((enum dmg_transform)transform)) {
		return DMG_ERROR_SURFACE_TRANSFORM;
	}
	surface->pending.settings.transform = (enum dmg_transform)transform;
	return DMG_OK;
}

void dmg_surface_set_opaque_region(struct dmg_surface *surface, const pixman_region32_t *region) {
	const struct dmg_boxes boxes = region != NULL && !dmg_region_is_broken(region)
		? dmg_boxes_from_region(region)
		: (struct dmg_boxes){0};
	dmg_opaque_keep_largest(&surface->pending.opaque, boxes, DMG_MAX_SIDE, DMG_MAX_SIDE);
	surface->pending.changes.has_new_opaque = true;
}

enum dmg_status dmg_surface_set_source(struct dmg_surface *surface, struct dmg_fixed_rect source) {
	if (surface == NULL) {
		return DMG_ERROR_INVALID;
	}
	const int32_t unset = -256;
	if (source.x == unset && source.y == unset && source.width == unset && source.height == unset) {
		source = (struct dmg_fixed_rect){0};
	} else if (source.x < 0 || source.y < 0 || source.width <= 0 || source.height <= 0) {
		return DMG_ERROR_VIEWPORT_VALUE;
	}
	surface->pending.settings.source = source;
	return DMG_OK;
}

enum dmg_status dmg_surface_set_destination(
	struct dmg_surface *surface, int32_t width, int32_t height) {
	if (surface == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (width == -1 && height == -1) {
		width = height = 0;
	} else if (width <= 0 || height <= 0) {
		return DMG_ERROR_VIEWPORT_VALUE;
	}
	const enum dmg_status status = dmg_size_check(width, height);
	if (status == DMG_OK) {
		surface->pending.settings.destination_width = width;
		surface->pending.settings.destination_height = height;
	}
	return status;
}
