/* wl_subcompositor and wl_subsurface. The library keeps the tree, and the scene follows it. */
#include "resource.h"
#include "surface.h"

static void orphan_subsurface(struct surface *surface) {
	wl_resource_set_user_data(surface->role_object, NULL);
}

static const struct role subsurface_role = {.name = "subsurface", .orphaned = orphan_subsurface};

static void handle_set_position(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t x, int32_t y) {
	struct surface *surface = wl_resource_get_user_data(resource);
	if (surface) {
		dmg_subsurface_set_position(surface->damage, x, y);
	}
}

static void restack(struct wl_resource *resource, struct wl_resource *sibling_resource,
	enum dmg_status (*place)(struct dmg_surface *surface, struct dmg_surface *sibling)) {
	struct surface *surface = wl_resource_get_user_data(resource);
	struct surface *sibling = wl_resource_get_user_data(sibling_resource);
	if (surface && dmg_surface_parent(surface->damage)) {
		surface_check(surface, resource, place(surface->damage, sibling->damage));
	}
}

static void handle_place_above(
	struct wl_client *client UNUSED, struct wl_resource *resource, struct wl_resource *sibling) {
	restack(resource, sibling, dmg_subsurface_place_above);
}

static void handle_place_below(
	struct wl_client *client UNUSED, struct wl_resource *resource, struct wl_resource *sibling) {
	restack(resource, sibling, dmg_subsurface_place_below);
}

static void set_synchronized(struct wl_resource *resource, bool synchronized) {
	struct surface *surface = wl_resource_get_user_data(resource);
	if (surface) {
		dmg_subsurface_set_synchronized(surface->damage, synchronized);
	}
}

static void handle_set_sync(struct wl_client *client UNUSED, struct wl_resource *resource) {
	set_synchronized(resource, true);
}

static void handle_set_desync(struct wl_client *client UNUSED, struct wl_resource *resource) {
	set_synchronized(resource, false);
}

static void destroy_subsurface(struct wl_resource *resource) {
	struct surface *surface = wl_resource_get_user_data(resource);
	if (surface) {
		dmg_subsurface_unlink(surface->damage);
		surface->role_object = NULL;
	}
}

static const struct wl_subsurface_interface subsurface_requests = {
	.destroy = resource_handle_destroy,
	.set_position = handle_set_position,
	.place_above = handle_place_above,
	.place_below = handle_place_below,
	.set_sync = handle_set_sync,
	.set_desync = handle_set_desync,
};

static void handle_get_subsurface(struct wl_client *client UNUSED, struct wl_resource *factory,
	uint32_t id, struct wl_resource *surface_resource, struct wl_resource *parent_resource) {
	static const struct resource_type type = {
		&wl_subsurface_interface, &subsurface_requests, destroy_subsurface};
	struct surface *surface = wl_resource_get_user_data(surface_resource);
	struct surface *parent = wl_resource_get_user_data(parent_resource);
	if (surface_claim_role(
			surface, &subsurface_role, factory, WL_SUBCOMPOSITOR_ERROR_BAD_SURFACE) &&
		surface_check(surface, factory, dmg_subsurface_link(surface->damage, parent->damage))) {
		surface->role_object = resource_create(factory, &type, id, surface);
	}
}

static void bind_subcompositor(
	struct wl_client *client, void *data UNUSED, uint32_t version, uint32_t id) {
	static const struct wl_subcompositor_interface requests = {
		.destroy = resource_handle_destroy, .get_subsurface = handle_get_subsurface};
	static const struct resource_type type = {&wl_subcompositor_interface, &requests, NULL};
	resource_bind(client, &type, version, id, NULL);
}

bool subsurface_offer(struct server *server) {
	return wl_global_create(
		server->display, &wl_subcompositor_interface, 1, NULL, bind_subcompositor);
}
