#include "output.h"

#include "resource.h"

enum {
	OUTPUT_VERSION = 3
};

static void describe(const struct server *server, struct wl_resource *output) {
	const struct window_size size = window_size(server->window);
	wl_output_send_geometry(output, 0, 0, 0, 0, WL_OUTPUT_SUBPIXEL_UNKNOWN, "libdamage",
		"damage-compositor", (int32_t)server->options->transform);
	wl_output_send_mode(output, WL_OUTPUT_MODE_CURRENT | WL_OUTPUT_MODE_PREFERRED, size.width,
		size.height, TICKS_PER_SECOND * 1000);
	if (wl_resource_get_version(output) >= WL_OUTPUT_SCALE_SINCE_VERSION) {
		wl_output_send_scale(
			output, (server->screen.scale_120 + WINDOW_SCALE_ONE - 1) / WINDOW_SCALE_ONE);
		wl_output_send_done(output);
	}
}

void output_announce(struct server *server) {
	struct wl_resource *output;
	wl_resource_for_each (output, &server->outputs) {
		describe(server, output);
	}
}

void output_set_presence(struct surface *surface, bool present) {
	if (surface->on_output == present) {
		return;
	}
	surface->on_output = present;
	struct wl_resource *output;
	wl_resource_for_each (output, &surface->server->outputs) {
		if (resource_same_client(output, surface->resource)) {
			(present ? wl_surface_send_enter : wl_surface_send_leave)(surface->resource, output);
		}
	}
}

static void bind_output(struct wl_client *client, void *data, uint32_t version, uint32_t id) {
	static const struct wl_output_interface requests = {.release = resource_handle_destroy};
	static const struct resource_type type = {&wl_output_interface, &requests, resource_unlink};
	struct server *server = data;
	struct wl_resource *output = resource_bind(client, &type, version, id, NULL);
	if (!output) {
		return;
	}
	wl_list_insert(&server->outputs, wl_resource_get_link(output));
	describe(server, output);
	const struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		if (surface->on_output && resource_same_client(output, surface->resource)) {
			wl_surface_send_enter(surface->resource, output);
		}
	}
}

bool output_offer(struct server *server) {
	return wl_global_create(
		server->display, &wl_output_interface, OUTPUT_VERSION, server, bind_output);
}
