/* wp_viewporter, and wp_fractional_scale, which tells clients what to use it for. */
#include "fractional-scale-v1-server-protocol.h"
#include "resource.h"
#include "surface.h"
#include "viewporter-server-protocol.h"

static struct surface *viewport_surface(struct wl_resource *resource) {
	struct surface *surface = wl_resource_get_user_data(resource);
	if (!surface) {
		wl_resource_post_error(
			resource, WP_VIEWPORT_ERROR_NO_SURFACE, "the viewport's surface is gone");
	}
	return surface;
}

static void handle_set_source(struct wl_client *client UNUSED, struct wl_resource *resource,
	wl_fixed_t x, wl_fixed_t y, wl_fixed_t width, wl_fixed_t height) {
	struct surface *surface = viewport_surface(resource);
	if (surface) {
		const struct dmg_fixed_rect source = {x, y, width, height};
		surface_check(surface, resource, dmg_surface_set_source(surface->damage, source));
	}
}

static void handle_set_destination(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t width, int32_t height) {
	struct surface *surface = viewport_surface(resource);
	if (surface) {
		surface_check(
			surface, resource, dmg_surface_set_destination(surface->damage, width, height));
	}
}

static void destroy_viewport(struct wl_resource *resource) {
	struct surface *surface = wl_resource_get_user_data(resource);
	if (surface) {
		const wl_fixed_t unset = wl_fixed_from_int(-1);
		dmg_surface_set_source(
			surface->damage, (struct dmg_fixed_rect){unset, unset, unset, unset});
		dmg_surface_set_destination(surface->damage, -1, -1);
		surface->viewport = NULL;
	}
}

static void handle_get_viewport(struct wl_client *client UNUSED, struct wl_resource *factory,
	uint32_t id, struct wl_resource *surface_resource) {
	static const struct wp_viewport_interface requests = {.destroy = resource_handle_destroy,
		.set_source = handle_set_source,
		.set_destination = handle_set_destination};
	static const struct resource_type type = {&wp_viewport_interface, &requests, destroy_viewport};
	struct surface *surface = wl_resource_get_user_data(surface_resource);
	if (surface->viewport) {
		wl_resource_post_error(
			factory, WP_VIEWPORTER_ERROR_VIEWPORT_EXISTS, "the surface already has a viewport");
		return;
	}
	surface->viewport = resource_create(factory, &type, id, surface);
}

static void bind_viewporter(
	struct wl_client *client, void *data UNUSED, uint32_t version, uint32_t id) {
	static const struct wp_viewporter_interface requests = {
		.destroy = resource_handle_destroy, .get_viewport = handle_get_viewport};
	static const struct resource_type type = {&wp_viewporter_interface, &requests, NULL};
	resource_bind(client, &type, version, id, NULL);
}

static void send_scale(const struct surface *surface) {
	if (surface->fractional_scale) {
		wp_fractional_scale_v1_send_preferred_scale(
			surface->fractional_scale, (uint32_t)surface->server->screen.scale_120);
	}
}

void viewport_announce_scale(struct server *server) {
	const struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		send_scale(surface);
	}
}

static void destroy_fractional_scale(struct wl_resource *resource) {
	struct surface *surface = wl_resource_get_user_data(resource);
	if (surface) {
		surface->fractional_scale = NULL;
	}
}

static void handle_get_fractional_scale(struct wl_client *client UNUSED,
	struct wl_resource *factory, uint32_t id, struct wl_resource *surface_resource) {
	static const struct wp_fractional_scale_v1_interface requests = {
		.destroy = resource_handle_destroy};
	static const struct resource_type type = {
		&wp_fractional_scale_v1_interface, &requests, destroy_fractional_scale};
	struct surface *surface = wl_resource_get_user_data(surface_resource);
	if (surface->fractional_scale) {
		wl_resource_post_error(factory,
			WP_FRACTIONAL_SCALE_MANAGER_V1_ERROR_FRACTIONAL_SCALE_EXISTS,
			"the surface already has a fractional scale");
		return;
	}
	surface->fractional_scale = resource_create(factory, &type, id, surface);
	send_scale(surface);
}

static void bind_scale_manager(
	struct wl_client *client, void *data UNUSED, uint32_t version, uint32_t id) {
	static const struct wp_fractional_scale_manager_v1_interface requests = {
		.destroy = resource_handle_destroy, .get_fractional_scale = handle_get_fractional_scale};
	static const struct resource_type type = {
		&wp_fractional_scale_manager_v1_interface, &requests, NULL};
	resource_bind(client, &type, version, id, NULL);
}

bool viewport_offer(struct server *server) {
	return wl_global_create(server->display, &wp_viewporter_interface, 1, NULL, bind_viewporter) &&
		wl_global_create(server->display, &wp_fractional_scale_manager_v1_interface, 1, NULL,
			bind_scale_manager);
}
