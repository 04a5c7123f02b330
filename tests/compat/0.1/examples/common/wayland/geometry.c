/* Works out the buffer's size and scale from the surface's size and the outputs that show it. */
#include "client.h"

#include <stdlib.h>
#include <viewporter-client-protocol.h>
#if HAVE_FRACTIONAL_SCALE
#include <fractional-scale-v1-client-protocol.h>
#endif

enum {
	MAX_OUTPUT_SCALE = 64
};

struct output {
	struct wl_list link;
	struct wayland_client *client;
	struct wl_output *proxy;
	uint32_t name;
	int32_t scale;
	bool shows_surface;
};

static int32_t choose_scale(const struct wayland_client *client) {
	if (client->preferred_scale) {
		return client->preferred_scale;
	}
	int32_t showing = 0, densest = 1;
	const struct output *output;
	wl_list_for_each (output, &client->outputs, link) {
		if (output->scale > densest) {
			densest = output->scale;
		}
		if (output->shows_surface && output->scale > showing) {
			showing = output->scale;
		}
	}
	if (showing) {
		return showing * WINDOW_SCALE_ONE;
	}
	/* A hidden window keeps its scale. A new one guesses high, which is sharp on any output. */
	return client->window->size.scale ? client->window->size.scale : densest * WINDOW_SCALE_ONE;
}

static void mark_stale(struct wayland_client *client) {
	client->geometry_stale = true;
	dmg_accumulator_add_all(dmg_tracker_damage(client->window->tracker));
}

static void update_size(struct wayland_client *client) {
	const int32_t scale = choose_scale(client);
	const struct window_size size = {window_scale_length(client->width, scale),
		window_scale_length(client->height, scale), scale};
	if (!window_size_equal(size, client->window->wanted_size)) {
		client->window->wanted_size = size;
		mark_stale(client);
	}
}

void wayland_resize(struct wayland_client *client, int32_t width, int32_t height) {
	if (width != client->width || height != client->height) {
		client->width = width;
		client->height = height;
		mark_stale(client);
		update_size(client);
	}
}

void wayland_send_geometry(struct wayland_client *client) {
	if (!client->geometry_stale) {
		return;
	}
	client->geometry_stale = false;
	if (client->viewport) {
		wp_viewport_set_destination(client->viewport, client->width, client->height);
	} else {
		wl_surface_set_buffer_scale(client->surface, client->window->size.scale / WINDOW_SCALE_ONE);
	}
	struct wl_region *opaque = wl_compositor_create_region(client->compositor);
	wl_region_add(opaque, 0, 0, client->width, client->height);
	wl_surface_set_opaque_region(client->surface, opaque);
	wl_region_destroy(opaque);
}

static void ignore_geometry(void *data, struct wl_output *proxy, int32_t x, int32_t y,
	int32_t width, int32_t height, int32_t subpixel, const char *make, const char *model,
	int32_t transform) {
	(void)data, (void)proxy, (void)x, (void)y, (void)width, (void)height, (void)subpixel;
	(void)make, (void)model, (void)transform;
}

static void ignore_mode(void *data, struct wl_output *proxy, uint32_t flags, int32_t width,
	int32_t height, int32_t refresh) {
	(void)data, (void)proxy, (void)flags, (void)width, (void)height, (void)refresh;
}

static void set_output_scale(void *data, struct wl_output *proxy, int32_t scale) {
	(void)proxy;
	struct output *output = data;
	output->scale = scale >= 1 && scale <= MAX_OUTPUT_SCALE ? scale : 1;
}

static void apply_output(void *data, struct wl_output *proxy) {
	(void)proxy;
	const struct output *output = data;
	update_size(output->client);
}

static const struct wl_output_listener output_listener = {
	.geometry = ignore_geometry,
	.mode = ignore_mode,
	.done = apply_output,
	.scale = set_output_scale,
};

void wayland_add_output(struct wayland_client *client, uint32_t name) {
	struct output *output = window_allocate(client->window, sizeof(*output));
	if (!output) {
		return;
	}
	*output = (struct output){.client = client, .name = name, .scale = 1};
	output->proxy = wl_registry_bind(
		client->registry, name, &wl_output_interface, WL_OUTPUT_SCALE_SINCE_VERSION);
	wl_output_add_listener(output->proxy, &output_listener, output);
	wl_list_insert(&client->outputs, &output->link);
}

static void destroy_output(struct output *output) {
	wl_list_remove(&output->link);
	wl_output_destroy(output->proxy);
	free(output);
}

void wayland_remove_output(struct wayland_client *client, uint32_t name) {
	struct output *output;
	wl_list_for_each (output, &client->outputs, link) {
		if (output->name == name) {
			// The analyser cannot see wl_list_remove() unlink it, so it is freed last.
			output->shows_surface = false;
			output->scale = 1;
			update_size(client);
			destroy_output(output);
			return;
		}
	}
}

/* The proxy may be one of libdecor's, which binds the outputs again. */
static void set_shown(struct wayland_client *client, const struct wl_output *proxy, bool shown) {
	struct output *output;
	wl_list_for_each (output, &client->outputs, link) {
		if (output->proxy == proxy) {
			output->shows_surface = shown;
		}
	}
	update_size(client);
}

static void enter_output(void *data, struct wl_surface *surface, struct wl_output *proxy) {
	(void)surface;
	set_shown(data, proxy, true);
}

static void leave_output(void *data, struct wl_surface *surface, struct wl_output *proxy) {
	(void)surface;
	set_shown(data, proxy, false);
}

static const struct wl_surface_listener surface_listener = {
	.enter = enter_output,
	.leave = leave_output,
};

#if HAVE_FRACTIONAL_SCALE
static void prefer_scale(void *data, struct wp_fractional_scale_v1 *fractional, uint32_t scale) {
	(void)fractional;
	struct wayland_client *client = data;
	client->preferred_scale = scale <= MAX_OUTPUT_SCALE * WINDOW_SCALE_ONE ? (int32_t)scale : 0;
	update_size(client);
}

static const struct wp_fractional_scale_v1_listener fractional_listener = {prefer_scale};
#endif

void wayland_geometry_start(struct wayland_client *client) {
	wl_surface_add_listener(client->surface, &surface_listener, client);
#if HAVE_FRACTIONAL_SCALE
	if (client->fractional_manager && client->viewporter) {
		client->viewport = wp_viewporter_get_viewport(client->viewporter, client->surface);
		client->fractional = wp_fractional_scale_manager_v1_get_fractional_scale(
			client->fractional_manager, client->surface);
		wp_fractional_scale_v1_add_listener(client->fractional, &fractional_listener, client);
	}
#endif
}

void wayland_geometry_finish(struct wayland_client *client) {
	struct output *output, *next;
	wl_list_for_each_safe (output, next, &client->outputs, link) {
		destroy_output(output);
	}
}
