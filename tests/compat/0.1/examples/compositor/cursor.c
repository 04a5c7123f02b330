/* A client's cursor is one more surface node, above the desktop. */
#include <math.h>

#include "resource.h"
#include "seat.h"

void cursor_follow_pointer(struct seat *seat) {
	const struct seat_pointer *pointer = &seat->pointer;
	if (pointer->cursor_node) {
		dmg_node_move(pointer->cursor_node, (int32_t)floor(pointer->x) - pointer->hotspot_x,
			(int32_t)floor(pointer->y) - pointer->hotspot_y);
	}
}

void cursor_hide(struct seat *seat) {
	struct seat_pointer *pointer = &seat->pointer;
	if (pointer->cursor) {
		dmg_node_destroy(pointer->cursor_node);
		pointer->cursor->role_object = NULL;
		pointer->cursor_node = NULL;
		pointer->cursor = NULL;
	}
}

static void set_hotspot(struct seat *seat, int64_t x, int64_t y) {
	seat->pointer.hotspot_x = shell_limit(x);
	seat->pointer.hotspot_y = shell_limit(y);
	cursor_follow_pointer(seat);
}

static void commit_cursor(struct surface *surface, int32_t dx, int32_t dy) {
	struct seat *seat = surface->role_object;
	set_hotspot(seat, (int64_t)seat->pointer.hotspot_x - dx, (int64_t)seat->pointer.hotspot_y - dy);
}

static void orphan_cursor(struct surface *surface) {
	cursor_hide(surface->role_object);
}

static const struct role cursor_role = {
	.name = "cursor", .committed = commit_cursor, .orphaned = orphan_cursor};

void cursor_set(struct wl_client *client UNUSED, struct wl_resource *pointer_resource,
	uint32_t serial UNUSED, struct wl_resource *surface_resource, int32_t hotspot_x,
	int32_t hotspot_y) {
	struct seat *seat = wl_resource_get_user_data(pointer_resource);
	struct seat_pointer *pointer = &seat->pointer;
	if (!pointer->focus || !resource_same_client(pointer->focus->resource, pointer_resource)) {
		return;
	}
	struct surface *surface = surface_resource ? wl_resource_get_user_data(surface_resource) : NULL;
	if (surface != pointer->cursor) {
		cursor_hide(seat);
		if (surface &&
			surface_claim_role(surface, &cursor_role, pointer_resource, WL_POINTER_ERROR_ROLE) &&
			surface_check(surface, pointer_resource,
				dmg_node_create_surface(
					dmg_scene_root(seat->server->scene), surface->damage, &pointer->cursor_node))) {
			pointer->cursor = surface;
			surface->role_object = seat;
		}
	}
	set_hotspot(seat, hotspot_x, hotspot_y);
}
