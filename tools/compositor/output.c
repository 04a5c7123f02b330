/* wl_output, xdg-output, and the events of wl_surface, which are all about the output. */
#include "output.h"

#include "interfaces.h"
#include "resource.h"
#include "screen.h"
#include "xdg-output-unstable-v1-server-protocol.h"

enum {
	OUTPUT_VERSION = 4,
	XDG_OUTPUT_VERSION = 3,
	/* From this version on, wl_output.done takes the place of zxdg_output_v1.done. */
	XDG_OUTPUT_SHARES_DONE_VERSION = 3,
};

static const char output_name[] = "DAMAGE-1", output_model[] = "damage-compositor";

static int32_t integer_scale(const struct screen *screen) {
	return (screen_client_scale(screen) + WINDOW_SCALE_ONE - 1) / WINDOW_SCALE_ONE;
}

static void send_output_state(const struct server *server, struct wl_resource *output) {
	const struct window_size size = window_size(server->window);
	const int32_t factor = server->screen.doubles_client_scale ? 2 : 1;
	wl_output_send_geometry(output, 0, 0, 0, 0, WL_OUTPUT_SUBPIXEL_UNKNOWN, "libdamage",
		output_model, (int32_t)server->options->transform);
	wl_output_send_mode(output, WL_OUTPUT_MODE_CURRENT | WL_OUTPUT_MODE_PREFERRED,
		factor * size.width, factor * size.height, TICKS_PER_SECOND * 1000);
	if (wl_resource_get_version(output) >= WL_OUTPUT_SCALE_SINCE_VERSION) {
		wl_output_send_scale(output, integer_scale(&server->screen));
		wl_output_send_done(output);
	}
}

static void send_logical_state(const struct screen *screen, struct wl_resource *xdg_output) {
	zxdg_output_v1_send_logical_position(xdg_output, 0, 0);
	zxdg_output_v1_send_logical_size(xdg_output, screen->width, screen->height);
	if (wl_resource_get_version(xdg_output) < XDG_OUTPUT_SHARES_DONE_VERSION) {
		zxdg_output_v1_send_done(xdg_output);
	}
}

void output_send_preferences(struct surface *surface) {
	const struct server *server = surface->server;
	const int32_t scale = integer_scale(&server->screen);
	if (wl_resource_get_version(surface->resource) < COMPOSITOR_VERSION ||
		scale == surface->preferred_scale) {
		return;
	}
	/* The transform never changes. */
	if (surface->preferred_scale == 0) {
		wl_resource_post_event(surface->resource, SURFACE_PREFERRED_BUFFER_TRANSFORM,
			(uint32_t)server->options->transform);
	}
	wl_resource_post_event(surface->resource, SURFACE_PREFERRED_BUFFER_SCALE, scale);
	surface->preferred_scale = scale;
}

void output_broadcast(struct server *server) {
	struct wl_resource *output;
	wl_resource_for_each (output, &server->xdg_outputs) {
		send_logical_state(&server->screen, output);
	}
	wl_resource_for_each (output, &server->outputs) {
		send_output_state(server, output);
	}
	struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		output_send_preferences(surface);
	}
}

void output_set_entered(struct surface *surface, bool entered) {
	if (surface->on_output == entered) {
		return;
	}
	surface->on_output = entered;
	struct wl_resource *output;
	wl_resource_for_each (output, &surface->server->outputs) {
		if (resource_same_client(output, surface->resource)) {
			(entered ? wl_surface_send_enter : wl_surface_send_leave)(surface->resource, output);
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
	if (version >= WL_OUTPUT_NAME_SINCE_VERSION) {
		wl_output_send_name(output, output_name);
		wl_output_send_description(output, output_model);
	}
	send_output_state(server, output);
	const struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		if (surface->on_output && resource_same_client(output, surface->resource)) {
			wl_surface_send_enter(surface->resource, output);
		}
	}
}

static void handle_get_xdg_output(struct wl_client *client UNUSED, struct wl_resource *manager,
	uint32_t id, struct wl_resource *output) {
	static const struct zxdg_output_v1_interface requests = {.destroy = resource_handle_destroy};
	static const struct resource_type type = {
		&zxdg_output_v1_interface, &requests, resource_unlink};
	struct server *server = wl_resource_get_user_data(manager);
	struct wl_resource *xdg_output = resource_create(manager, &type, id, NULL);
	if (!xdg_output) {
		return;
	}
	wl_list_insert(&server->xdg_outputs, wl_resource_get_link(xdg_output));
	const int version = wl_resource_get_version(xdg_output);
	if (version >= ZXDG_OUTPUT_V1_NAME_SINCE_VERSION) {
		zxdg_output_v1_send_name(xdg_output, output_name);
		zxdg_output_v1_send_description(xdg_output, output_model);
	}
	send_logical_state(&server->screen, xdg_output);
	if (version >= XDG_OUTPUT_SHARES_DONE_VERSION &&
		wl_resource_get_version(output) >= WL_OUTPUT_DONE_SINCE_VERSION) {
		wl_output_send_done(output);
	}
}

static void bind_xdg_output_manager(
	struct wl_client *client, void *server, uint32_t version, uint32_t id) {
	static const struct zxdg_output_manager_v1_interface requests = {
		.destroy = resource_handle_destroy, .get_xdg_output = handle_get_xdg_output};
	static const struct resource_type type = {&zxdg_output_manager_v1_interface, &requests, NULL};
	resource_bind(client, &type, version, id, server);
}

bool output_create_globals(struct server *server) {
	return wl_global_create(
			   server->display, &wl_output_interface, OUTPUT_VERSION, server, bind_output) &&
		wl_global_create(server->display, &zxdg_output_manager_v1_interface, XDG_OUTPUT_VERSION,
			server, bind_xdg_output_manager);
}
