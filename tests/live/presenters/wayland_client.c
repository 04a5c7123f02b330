/* The test client's Wayland window. */
#include "wayland_client.h"

#include <stdlib.h>
#include <string.h>

#include "xdg-shell-client-protocol.h"

static void handle_global(
	void *data, struct wl_registry *registry, uint32_t name, const char *type, uint32_t version) {
	(void)version;
	struct client *client = data;
	struct window *window = client->window;
	if (strcmp(type, wl_compositor_interface.name) == 0) {
		const uint32_t wanted = client->setup.version != 0 ? client->setup.version : 4;
		window->compositor = wl_registry_bind(registry, name, &wl_compositor_interface, wanted);
	} else if (strcmp(type, wl_shm_interface.name) == 0) {
		window->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
	} else if (strcmp(type, xdg_wm_base_interface.name) == 0) {
		window->shell = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
	}
}

static void handle_configure(void *data, struct xdg_surface *role, uint32_t serial) {
	struct window *window = data;
	xdg_surface_ack_configure(role, serial);
	window->configured = true;
}

static void create_surface(struct client *client) {
	static const struct xdg_surface_listener listener = {.configure = handle_configure};
	struct window *window = client->window;
	window->surface = wl_compositor_create_surface(window->compositor);
	wl_surface_set_buffer_scale(window->surface, client->server->options.scale);
	wl_surface_set_buffer_transform(window->surface, client->setup.transform);
	window->role = xdg_wm_base_get_xdg_surface(window->shell, window->surface);
	xdg_surface_add_listener(window->role, &listener, window);
	window->toplevel = xdg_surface_get_toplevel(window->role);
	// Not fullscreen, where older servers show some frames whole: see live_screenshot().
	const struct live_options *output = &client->server->options;
	if (output->kind == LIVE_WESTON) {
		xdg_toplevel_set_maximized(window->toplevel);
		// Weston requires a maximized window's geometry to fill the output, whatever the buffer
		// size.
		const bool swaps_axes = client->setup.transform % 2 == 1;
		xdg_surface_set_window_geometry(window->role, 0, 0,
			(swaps_axes ? output->height : output->width) / output->scale,
			(swaps_axes ? output->width : output->height) / output->scale);
	}
	wl_surface_commit(window->surface);
	struct live_wait wait = {0};
	while (!window->configured) {
		ck_assert(live_keep_waiting(&wait) && window_sync(client));
	}
}

void window_open(struct client *client) {
	static const struct wl_registry_listener listener = {.global = handle_global};
	struct window *window = client->window = calloc(1, sizeof(*window));
	ck_assert_ptr_nonnull(window);
	// It would take precedence over the name.
	unsetenv("WAYLAND_SOCKET");
	window->display = wl_display_connect(client->server->display);
	ck_assert_ptr_nonnull(window->display);
	struct wl_registry *registry = wl_display_get_registry(window->display);
	wl_registry_add_listener(registry, &listener, client);
	ck_assert(window_sync(client));
	wl_registry_destroy(registry);
	ck_assert(window->compositor != NULL && window->shm != NULL && window->shell != NULL);
	create_surface(client);

	const struct dmg_wayland_presenter_options options = {
		.size = sizeof(options),
		.buffers = client->setup.buffers,
		.format = client->setup.alpha ? PIXMAN_a8r8g8b8 : 0,
		.budget = client->setup.budget,
	};
	assert_ok(dmg_wayland_presenter_create(window->display, window->shm, window->surface,
		client->tracker, &options, &window->presenter));
}

void window_close(struct client *client) {
	struct window *window = client->window;
	dmg_wayland_presenter_destroy(window->presenter);
	xdg_toplevel_destroy(window->toplevel);
	xdg_surface_destroy(window->role);
	wl_surface_destroy(window->surface);
	xdg_wm_base_destroy(window->shell);
	wl_shm_destroy(window->shm);
	wl_compositor_destroy(window->compositor);
	window_sync(client);
	wl_display_disconnect(window->display);
	free(window);
}

enum dmg_status window_begin(struct client *client, struct dmg_canvas *canvas) {
	return dmg_wayland_presenter_begin(client->window->presenter, canvas);
}

enum dmg_status window_commit(struct client *client, struct dmg_cover *sent) {
	return dmg_wayland_presenter_commit(client->window->presenter, sent);
}

enum dmg_status window_abort(struct client *client) {
	return dmg_wayland_presenter_abort(client->window->presenter);
}

bool window_sync(struct client *client) {
	return wl_display_roundtrip(client->window->display) >= 0;
}
