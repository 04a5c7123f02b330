/* The Wayland back end's connection, globals and frames. */
#include "client.h"

#include <damage/wayland.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <viewporter-client-protocol.h>
#include <xdg-decoration-unstable-v1-client-protocol.h>
#include <xdg-shell-client-protocol.h>
#if HAVE_FRACTIONAL_SCALE
#include <fractional-scale-v1-client-protocol.h>
#endif

/* What libwayland last wanted to print. Its handler is given no pointer of ours. */
static char last_log[200];

__attribute__((format(printf, 1, 0))) static void keep_log(const char *format, va_list arguments) {
	vsnprintf(last_log, sizeof(last_log), format, arguments);
	last_log[strcspn(last_log, "\n")] = '\0';
}

static void fail_connection(struct wayland_client *client) {
	const int error = wl_display_get_error(client->display);
	if (error == EPROTO) {
		window_fail(client->window, "the Wayland compositor refused a request: %s", last_log);
	} else {
		window_fail(client->window, "lost the connection to the Wayland compositor: %s",
			strerror(error ? error : errno));
	}
}

static void answer_ping(void *data, struct xdg_wm_base *wm_base, uint32_t serial) {
	(void)data;
	xdg_wm_base_pong(wm_base, serial);
}

static const struct xdg_wm_base_listener wm_base_listener = {.ping = answer_ping};

static void add_global(void *data, struct wl_registry *registry, uint32_t name,
	const char *interface, uint32_t version) {
	struct wayland_client *client = data;
	if (strcmp(interface, wl_compositor_interface.name) == 0 &&
		version >= WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION) {
		client->compositor = wl_registry_bind(
			registry, name, &wl_compositor_interface, WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION);
	} else if (strcmp(interface, wl_shm_interface.name) == 0) {
		client->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
	} else if (strcmp(interface, xdg_wm_base_interface.name) == 0) {
		/* Version 2 tells tiled windows from floating ones. */
		client->wm_base =
			wl_registry_bind(registry, name, &xdg_wm_base_interface, version < 2 ? 1 : 2);
		xdg_wm_base_add_listener(client->wm_base, &wm_base_listener, NULL);
	} else if (strcmp(interface, zxdg_decoration_manager_v1_interface.name) == 0) {
		client->decoration_manager =
			wl_registry_bind(registry, name, &zxdg_decoration_manager_v1_interface, 1);
	} else if (strcmp(interface, wp_viewporter_interface.name) == 0) {
		client->viewporter = wl_registry_bind(registry, name, &wp_viewporter_interface, 1);
#if HAVE_FRACTIONAL_SCALE
	} else if (strcmp(interface, wp_fractional_scale_manager_v1_interface.name) == 0) {
		client->fractional_manager =
			wl_registry_bind(registry, name, &wp_fractional_scale_manager_v1_interface, 1);
#endif
	} else if (strcmp(interface, wl_output_interface.name) == 0 &&
		version >= WL_OUTPUT_SCALE_SINCE_VERSION) {
		wayland_add_output(client, name);
	} else if (strcmp(interface, wl_seat_interface.name) == 0 && !client->seat.seat) {
		wayland_add_seat(client, name, version);
	}
}

static void remove_global(void *data, struct wl_registry *registry, uint32_t name) {
	(void)registry;
	struct wayland_client *client = data;
	if (name == client->seat.name) {
		wayland_remove_seat(client);
	}
	wayland_remove_output(client, name);
}

static const struct wl_registry_listener registry_listener = {add_global, remove_global};

/* Returns whether the socket gave anything, or has room again. */
static bool read_events(struct wayland_client *client, int64_t deadline) {
	struct wl_display *display = client->display;
	if (wl_display_prepare_read(display) != 0) {
		return true;
	}
	const bool full = wl_display_flush(display) < 0 && errno == EAGAIN;
	/* A dead connection claims for ever that the socket is full. */
	if (wl_display_get_error(display) != 0) {
		wl_display_cancel_read(display);
		return true;
	}
	const bool wants_room = full || client->socket_full;
	const int ready = window_poll(client->window, wl_display_get_fd(display),
		wants_room ? POLLIN | POLLOUT : POLLIN, deadline);
	if (ready & ~POLLOUT) {
		wl_display_read_events(display);
	} else {
		wl_display_cancel_read(display);
	}
	return ready != 0;
}

static void wayland_dispatch(struct window *window, int64_t deadline) {
	struct wayland_client *client = window->state;
	if (!read_events(client, deadline)) {
		return;
	}
	window->stalled = client->socket_full = false;
	if (wl_display_dispatch_pending(client->display) < 0 || wl_display_get_error(client->display)) {
		fail_connection(client);
	}
}

static void finish_callback(void *data, struct wl_callback *callback, uint32_t time) {
	(void)time;
	struct wayland_client *client = data;
	if (callback == client->sync_callback) {
		client->sync_callback = NULL;
		client->window->syncing = false;
	} else {
		client->frame_callback = NULL;
	}
	wl_callback_destroy(callback);
}

static struct wl_callback *await(struct wayland_client *client, struct wl_callback *callback) {
	static const struct wl_callback_listener listener = {finish_callback};
	if (callback) {
		wl_callback_add_listener(callback, &listener, client);
	} else {
		fail_connection(client);
	}
	return callback;
}

static void wayland_start_sync(struct window *window) {
	struct wayland_client *client = window->state;
	client->sync_callback = await(client, wl_display_sync(client->display));
	window->syncing = true;
}

static bool connect_client(struct wayland_client *client) {
	last_log[0] = '\0';
	wl_log_set_handler_client(keep_log);
	client->display = wl_display_connect(NULL);
	if (!client->display) {
		const char *name = getenv("WAYLAND_DISPLAY");
		window_fail(client->window, "cannot connect to the Wayland display '%s': %s",
			name ? name : "wayland-0", last_log[0] ? last_log : strerror(errno));
		return false;
	}
	client->registry = wl_display_get_registry(client->display);
	wl_registry_add_listener(client->registry, &registry_listener, client);
	/* The first answer lists the globals, and the second describes the outputs. */
	for (int round = 0; round < 2; round++) {
		if (!window_sync(client->window)) {
			return false;
		}
	}
	if (!client->compositor || !client->shm || !client->wm_base) {
		window_fail(client->window,
			"the Wayland compositor lacks wl_compositor version 4, wl_shm or xdg_wm_base");
		return false;
	}
	return true;
}

static void wayland_open(struct window *window, const struct window_options *options) {
	struct wayland_client *client = window->state = window_allocate(window, sizeof(*client));
	if (!client) {
		return;
	}
	client->window = window;
	wl_list_init(&client->outputs);
	if (!connect_client(client)) {
		return;
	}

	client->surface = wl_compositor_create_surface(client->compositor);
	wayland_geometry_start(client);
	wayland_shell_start(client, options);
	while (!client->shell.configured && !window_failure(window)) {
		wayland_dispatch(window, WINDOW_NEVER);
	}
	/* A preferred scale may follow the first configure. */
	if (!window_sync(window)) {
		return;
	}
	const struct dmg_wayland_presenter_options presenting = {
		.size = sizeof(presenting), .buffers = options->buffers};
	window_check(window, "present on Wayland",
		dmg_wayland_presenter_create(client->display, client->shm, client->surface, window->tracker,
			&presenting, &client->presenter));
}

static void wayland_close(struct window *window) {
	struct wayland_client *client = window->state;
	dmg_wayland_presenter_destroy(client->presenter);
	wayland_remove_seat(client);
	wayland_shell_finish(client);
	wayland_geometry_finish(client);
	/* The compositor frees its side of these when the connection closes. */
	void *const proxies[] = {client->frame_callback, client->sync_callback, client->fractional,
		client->viewport, client->surface, client->fractional_manager, client->viewporter,
		client->decoration_manager, client->wm_base, client->shm, client->compositor,
		client->registry};
	for (size_t i = 0; i < sizeof(proxies) / sizeof(*proxies); i++) {
		if (proxies[i]) {
			wl_proxy_destroy(proxies[i]);
		}
	}
	if (client->display) {
		wl_display_disconnect(client->display);
	}
	free(client);
}

/* A compositor holds back the frame callback of a hidden surface. */
static int64_t wayland_ready_time(const struct window *window) {
	const struct wayland_client *client = window->state;
	return client->frame_callback ? WINDOW_NEVER : WINDOW_AT_ONCE;
}

static enum dmg_status wayland_begin(struct window *window, struct dmg_canvas *canvas) {
	struct wayland_client *client = window->state;
	const enum dmg_status status = dmg_wayland_presenter_begin(client->presenter, canvas);
	client->socket_full = status == DMG_SOCKET_FULL;
	return status;
}

static void wayland_before_commit(struct window *window) {
	struct wayland_client *client = window->state;
	wayland_send_geometry(client);
	if (!client->frame_callback) {
		client->frame_callback = await(client, wl_surface_frame(client->surface));
	}
}

static enum dmg_status wayland_commit(struct window *window, struct dmg_cover *sent) {
	const struct wayland_client *client = window->state;
	return dmg_wayland_presenter_commit(client->presenter, sent);
}

static struct window_native wayland_native(const struct window *window) {
	const struct wayland_client *client = window->state;
	return (struct window_native){.display = client->display, .surface = client->surface};
}

const struct window_driver wayland_driver = {
	.open = wayland_open,
	.close = wayland_close,
	.dispatch = wayland_dispatch,
	.ready_time = wayland_ready_time,
	.begin = wayland_begin,
	.commit = wayland_commit,
	.before_commit = wayland_before_commit,
	.native = wayland_native,
	.request_size = wayland_request_size,
	.start_sync = wayland_start_sync,
};
