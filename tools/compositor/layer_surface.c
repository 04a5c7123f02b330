/* zwlr_layer_shell_v1 and zwlr_layer_surface_v1: requests, mapping and the keyboard. */
#include <stdlib.h>
#include <string.h>

#include "layer.h"
#include "resource.h"

enum {
	LAYER_SHELL_VERSION = 4,
	ALL_ANCHORS = ZWLR_LAYER_SURFACE_V1_ANCHOR_TOP | ZWLR_LAYER_SURFACE_V1_ANCHOR_BOTTOM |
		ZWLR_LAYER_SURFACE_V1_ANCHOR_LEFT | ZWLR_LAYER_SURFACE_V1_ANCHOR_RIGHT,
};

static bool accepts_keyboard(const struct layer_surface *layer) {
	return layer->view.group &&
		layer->current.interactivity != ZWLR_LAYER_SURFACE_V1_KEYBOARD_INTERACTIVITY_NONE;
}

struct layer_surface *layer_with_keyboard(const struct server *server) {
	/* Beneath the windows, exclusive means no more than on demand. */
	struct layer_surface *layer, *exclusive = NULL;
	wl_list_for_each (layer, &server->layer_surfaces, link) {
		const struct layer_state *state = &layer->current;
		if (layer->view.group &&
			state->interactivity == ZWLR_LAYER_SURFACE_V1_KEYBOARD_INTERACTIVITY_EXCLUSIVE &&
			state->layer >=
				(exclusive ? exclusive->current.layer : ZWLR_LAYER_SHELL_V1_LAYER_TOP)) {
			exclusive = layer;
		}
	}
	return exclusive ? exclusive : server->focused_layer;
}

void layer_focus(struct server *server, struct layer_surface *layer) {
	if (!layer || accepts_keyboard(layer)) {
		server->focused_layer = layer;
	}
	desktop_update_focus(server);
}

/* Follows any change in a layer surface's state, or in whether it is mapped. */
static void update_desktop(struct server *server) {
	if (server->focused_layer && !accepts_keyboard(server->focused_layer)) {
		server->focused_layer = NULL;
	}
	if (layer_arrange(server)) {
		desktop_fit_screen(server);
	}
	desktop_update_focus(server);
}

static void unmap(struct layer_surface *layer) {
	struct server *server = layer->view.server;
	if (server->focused_layer == layer) {
		server->focused_layer = NULL;
	}
	layer->is_arranged = false;
	view_unmap(&layer->view);
	update_desktop(server);
}

void layer_close(struct layer_surface *layer) {
	if (!layer->is_closed) {
		layer->is_closed = true;
		unmap(layer);
		zwlr_layer_surface_v1_send_closed(layer->view.resource);
	}
}

static bool has_length(const struct layer_axis *axis) {
	return axis->length > 0 || (axis->anchors_start && axis->anchors_end);
}

static bool check_commit(const struct layer_surface *layer, bool has_buffer) {
	if (!has_length(&layer->pending.x) || !has_length(&layer->pending.y)) {
		wl_resource_post_error(layer->view.resource, ZWLR_LAYER_SURFACE_V1_ERROR_INVALID_SIZE,
			"a layer surface's side of 0 needs anchors at both its ends");
		return false;
	}
	if (has_buffer && !view_accepts_buffer(&layer->view)) {
		wl_resource_post_error(layer->view.resource,
			ZWLR_LAYER_SURFACE_V1_ERROR_INVALID_SURFACE_STATE,
			"a buffer came before a configure was acknowledged");
		return false;
	}
	return true;
}

static void commit_layer(struct surface *surface, int32_t dx UNUSED, int32_t dy UNUSED) {
	struct view *view = surface->role_object;
	struct layer_surface *layer = view->layer;
	struct server *server = view->server;
	const struct dmg_surface_state *state = dmg_surface_current(surface->dmg_surface);
	if (view->group && !state->has_buffer) {
		unmap(layer);
		return;
	}
	if (layer->is_closed || !check_commit(layer, state->has_buffer)) {
		return;
	}
	view->geometry = (struct rect){0, 0, state->width, state->height};
	const bool maps = state->has_buffer && !view->group;
	if (layer->is_arranged && !layer->has_pending && !maps) {
		return;
	}
	layer->current = layer->pending;
	layer->has_pending = false;
	layer->is_arranged = true;
	struct dmg_node *parent = server->layers[layer->current.layer];
	if (view->group) {
		surface_check(surface, view->resource, dmg_node_reparent(view->group, parent));
	} else if (maps && view_map(view, parent)) {
		view_move(view, view->x, view->y);
		layer_focus(server, layer);
	}
	update_desktop(server);
}

static void detach_layer(struct surface *surface) {
	struct view *view = surface->role_object;
	unmap(view->layer);
	wl_list_remove(&view->layer->link);
	view->surface = NULL;
	surface->role_object = NULL;
}

const struct role layer_role = {
	.name = "layer surface", .committed = commit_layer, .surface_destroyed = detach_layer};

static struct layer_state *change_pending(struct wl_resource *resource) {
	struct layer_surface *layer = wl_resource_get_user_data(resource);
	layer->has_pending = true;
	return &layer->pending;
}

static void handle_set_size(struct wl_client *client UNUSED, struct wl_resource *resource,
	uint32_t width, uint32_t height) {
	struct layer_state *state = change_pending(resource);
	state->x.length = shell_clamp_coordinate(width);
	state->y.length = shell_clamp_coordinate(height);
}

static void handle_set_anchor(
	struct wl_client *client UNUSED, struct wl_resource *resource, uint32_t anchor) {
	if (anchor > ALL_ANCHORS) {
		wl_resource_post_error(
			resource, ZWLR_LAYER_SURFACE_V1_ERROR_INVALID_ANCHOR, "there is no anchor %u", anchor);
		return;
	}
	struct layer_state *state = change_pending(resource);
	state->x.anchors_start = anchor & ZWLR_LAYER_SURFACE_V1_ANCHOR_LEFT;
	state->x.anchors_end = anchor & ZWLR_LAYER_SURFACE_V1_ANCHOR_RIGHT;
	state->y.anchors_start = anchor & ZWLR_LAYER_SURFACE_V1_ANCHOR_TOP;
	state->y.anchors_end = anchor & ZWLR_LAYER_SURFACE_V1_ANCHOR_BOTTOM;
}

static void handle_set_exclusive_zone(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t zone) {
	change_pending(resource)->exclusive_zone = shell_clamp_coordinate(zone);
}

static void handle_set_margin(struct wl_client *client UNUSED, struct wl_resource *resource,
	int32_t top, int32_t right, int32_t bottom, int32_t left) {
	struct layer_state *state = change_pending(resource);
	state->x.start_margin = shell_clamp_coordinate(left);
	state->x.end_margin = shell_clamp_coordinate(right);
	state->y.start_margin = shell_clamp_coordinate(top);
	state->y.end_margin = shell_clamp_coordinate(bottom);
}

static void handle_set_keyboard_interactivity(
	struct wl_client *client UNUSED, struct wl_resource *resource, uint32_t interactivity) {
	/* It was a boolean before it had a third value. */
	if (wl_resource_get_version(resource) <
		ZWLR_LAYER_SURFACE_V1_KEYBOARD_INTERACTIVITY_ON_DEMAND_SINCE_VERSION) {
		interactivity = interactivity != 0;
	}
	if (interactivity > ZWLR_LAYER_SURFACE_V1_KEYBOARD_INTERACTIVITY_ON_DEMAND) {
		wl_resource_post_error(resource, ZWLR_LAYER_SURFACE_V1_ERROR_INVALID_KEYBOARD_INTERACTIVITY,
			"there is no keyboard interactivity %u", interactivity);
		return;
	}
	change_pending(resource)->interactivity = interactivity;
}

static bool check_layer(struct wl_resource *resource, uint32_t layer) {
	if (layer >= LAYER_COUNT) {
		wl_resource_post_error(
			resource, ZWLR_LAYER_SHELL_V1_ERROR_INVALID_LAYER, "there is no layer %u", layer);
	}
	return layer < LAYER_COUNT;
}

static void handle_set_layer(
	struct wl_client *client UNUSED, struct wl_resource *resource, uint32_t layer) {
	if (check_layer(resource, layer)) {
		change_pending(resource)->layer = layer;
	}
}

static void handle_get_popup(
	struct wl_client *client UNUSED, struct wl_resource *resource, struct wl_resource *popup) {
	struct layer_surface *layer = wl_resource_get_user_data(resource);
	if (!popup_set_parent(wl_resource_get_user_data(popup), &layer->view)) {
		wl_resource_post_error(resource, ZWLR_LAYER_SURFACE_V1_ERROR_INVALID_SURFACE_STATE,
			"the popup has had a parent, or has lost its surface");
	}
}

static void handle_ack_configure(
	struct wl_client *client UNUSED, struct wl_resource *resource, uint32_t serial UNUSED) {
	struct layer_surface *layer = wl_resource_get_user_data(resource);
	layer->view.acknowledged = layer->view.configured;
}

static void destroy_layer(struct wl_resource *resource) {
	struct layer_surface *layer = wl_resource_get_user_data(resource);
	if (layer->view.surface) {
		detach_layer(layer->view.surface);
	}
	/* It can have been given popups since it lost its surface. */
	view_unmap(&layer->view);
	free(layer->name_space);
	free(layer);
}

static const struct zwlr_layer_surface_v1_interface layer_requests = {
	.set_size = handle_set_size,
	.set_anchor = handle_set_anchor,
	.set_exclusive_zone = handle_set_exclusive_zone,
	.set_margin = handle_set_margin,
	.set_keyboard_interactivity = handle_set_keyboard_interactivity,
	.get_popup = handle_get_popup,
	.ack_configure = handle_ack_configure,
	.destroy = resource_handle_destroy,
	.set_layer = handle_set_layer,
};

static void handle_get_layer_surface(struct wl_client *client UNUSED, struct wl_resource *shell,
	uint32_t id, struct wl_resource *surface_resource, struct wl_resource *output UNUSED,
	uint32_t level, const char *name_space) {
	static const struct resource_type type = {
		&zwlr_layer_surface_v1_interface, &layer_requests, destroy_layer};
	struct surface *surface = wl_resource_get_user_data(surface_resource);
	if (!check_layer(shell, level) ||
		!surface_set_role(surface, &layer_role, shell, ZWLR_LAYER_SHELL_V1_ERROR_ROLE)) {
		return;
	}
	if (surface_has_buffer(surface)) {
		wl_resource_post_error(shell, ZWLR_LAYER_SHELL_V1_ERROR_ALREADY_CONSTRUCTED,
			"the surface already has a buffer");
		return;
	}
	struct wl_resource *resource =
		resource_allocate(shell, &type, id, sizeof(struct layer_surface));
	if (!resource) {
		return;
	}
	struct layer_surface *layer = wl_resource_get_user_data(resource);
	layer->view = (struct view){
		.server = surface->server, .resource = resource, .surface = surface, .layer = layer};
	wl_list_init(&layer->view.popups);
	layer->name_space = strdup(name_space);
	layer->pending.layer = level;
	wl_list_insert(surface->server->layer_surfaces.prev, &layer->link);
	surface->role_object = &layer->view;
}

static void bind_layer_shell(
	struct wl_client *client, void *data UNUSED, uint32_t version, uint32_t id) {
	static const struct zwlr_layer_shell_v1_interface requests = {
		.get_layer_surface = handle_get_layer_surface, .destroy = resource_handle_destroy};
	static const struct resource_type type = {&zwlr_layer_shell_v1_interface, &requests, NULL};
	resource_bind(client, &type, version, id, NULL);
}

bool layer_shell_create_global(struct server *server) {
	layer_arrange(server);
	return wl_global_create(server->display, &zwlr_layer_shell_v1_interface, LAYER_SHELL_VERSION,
		NULL, bind_layer_shell);
}
