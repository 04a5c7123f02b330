/*
 * Makes the surface a toplevel. The compositor draws the title bar if it offers xdg-decoration.
 * Otherwise libdecor does, and then it owns the xdg objects.
 */
#include "client.h"
#include "process.h"

#include <xdg-decoration-unstable-v1-client-protocol.h>
#include <xdg-shell-client-protocol.h>
#if HAVE_LIBDECOR
#include <libdecor.h>
#endif

/* State that the next frame would carry is sent now if no new frame is needed. */
static void commit_unless_stale(struct wayland_client *client) {
	if (!client->geometry_stale) {
		wl_surface_commit(client->surface);
	}
}

static void apply_pending_size(struct wayland_client *client) {
	struct wayland_shell *shell = &client->shell;
	const int32_t width = shell->pending_width > 0 ? shell->pending_width : shell->floating_width;
	const int32_t height =
		shell->pending_height > 0 ? shell->pending_height : shell->floating_height;
	if (shell->pending_floating) {
		shell->floating_width = width;
		shell->floating_height = height;
	}
	shell->configured = true;
	wayland_resize(client, width, height);
}

static void request_close(struct wayland_client *client) {
	window_push_event(client->window, (struct window_event){.type = WINDOW_EVENT_CLOSE});
}

static void configure_toplevel(void *data, struct xdg_toplevel *toplevel, int32_t width,
	int32_t height, struct wl_array *states) {
	(void)toplevel;
	struct wayland_shell *shell = &((struct wayland_client *)data)->shell;
	shell->pending_width = width;
	shell->pending_height = height;
	shell->pending_floating = true;
	const uint32_t *state;
	wl_array_for_each (state, states) {
		if (*state != XDG_TOPLEVEL_STATE_ACTIVATED && *state != XDG_TOPLEVEL_STATE_RESIZING) {
			shell->pending_floating = false;
		}
	}
}

static void close_toplevel(void *data, struct xdg_toplevel *toplevel) {
	(void)toplevel;
	request_close(data);
}

static void configure_surface(void *data, struct xdg_surface *surface, uint32_t serial) {
	apply_pending_size(data);
	xdg_surface_ack_configure(surface, serial);
	commit_unless_stale(data);
}

static void start_xdg(struct wayland_client *client, const struct window_options *options) {
	static const struct xdg_surface_listener surface_listener = {.configure = configure_surface};
	static const struct xdg_toplevel_listener toplevel_listener = {
		.configure = configure_toplevel, .close = close_toplevel};
	struct wayland_shell *shell = &client->shell;
	shell->surface = xdg_wm_base_get_xdg_surface(client->wm_base, client->surface);
	xdg_surface_add_listener(shell->surface, &surface_listener, client);
	shell->toplevel = xdg_surface_get_toplevel(shell->surface);
	xdg_toplevel_add_listener(shell->toplevel, &toplevel_listener, client);
	xdg_toplevel_set_title(shell->toplevel, options->title);
	xdg_toplevel_set_app_id(shell->toplevel, options->app_id);
	if (options->fullscreen) {
		xdg_toplevel_set_fullscreen(shell->toplevel, NULL);
	}
	if (client->decoration_manager) {
		shell->decoration = zxdg_decoration_manager_v1_get_toplevel_decoration(
			client->decoration_manager, shell->toplevel);
		zxdg_toplevel_decoration_v1_set_mode(
			shell->decoration, ZXDG_TOPLEVEL_DECORATION_V1_MODE_SERVER_SIDE);
	}
	wl_surface_commit(client->surface);
}

#if HAVE_LIBDECOR
/* libdecor's error handler is given no pointer of ours. */
static struct window *decorated_window;

static void fail_libdecor(
	struct libdecor *context, enum libdecor_error error, const char *message) {
	(void)context, (void)error;
	window_fail(decorated_window, "cannot decorate the window: %s", message);
}

static void configure_frame(
	struct libdecor_frame *frame, struct libdecor_configuration *configuration, void *data) {
	struct wayland_client *client = data;
	struct wayland_shell *shell = &client->shell;
	if (!libdecor_configuration_get_content_size(
			configuration, frame, &shell->pending_width, &shell->pending_height)) {
		shell->pending_width = shell->pending_height = 0;
	}
	/* libdecor says whether the frame floats only once it has the size. */
	shell->pending_floating = false;
	apply_pending_size(client);
	struct libdecor_state *state = libdecor_state_new(client->width, client->height);
	libdecor_frame_commit(frame, state, configuration);
	libdecor_state_free(state);
	if (libdecor_frame_is_floating(frame)) {
		shell->floating_width = client->width;
		shell->floating_height = client->height;
	}
	commit_unless_stale(client);
}

static void close_frame(struct libdecor_frame *frame, void *data) {
	(void)frame;
	request_close(data);
}

static void commit_frame(struct libdecor_frame *frame, void *data) {
	(void)frame;
	commit_unless_stale(data);
}

static void dismiss_no_popup(struct libdecor_frame *frame, const char *seat, void *data) {
	(void)frame, (void)seat, (void)data;
}

static bool start_libdecor(struct wayland_client *client, const struct window_options *options) {
	static struct libdecor_interface context_interface = {.error = fail_libdecor};
	static struct libdecor_frame_interface frame_interface = {.configure = configure_frame,
		.close = close_frame,
		.commit = commit_frame,
		.dismiss_popup = dismiss_no_popup};
	struct wayland_shell *shell = &client->shell;
	decorated_window = client->window;
	/* It complains of each plugin that it cannot use, and then does without. */
	const int saved_stderr = process_mute_stderr();
	shell->libdecor = libdecor_new(client->display, &context_interface);
	process_restore_stderr(saved_stderr);
	if (!shell->libdecor) {
		return false;
	}
	shell->frame = libdecor_decorate(shell->libdecor, client->surface, &frame_interface, client);
	if (!shell->frame) {
		return false;
	}
	libdecor_frame_set_title(shell->frame, options->title);
	libdecor_frame_set_app_id(shell->frame, options->app_id);
	libdecor_frame_map(shell->frame);
	return true;
}
#endif

void wayland_shell_start(struct wayland_client *client, const struct window_options *options) {
	client->shell.floating_width = options->width;
	client->shell.floating_height = options->height;
	client->geometry_stale = true;
#if HAVE_LIBDECOR
	if (!client->decoration_manager && !options->fullscreen && start_libdecor(client, options)) {
		return;
	}
#endif
	start_xdg(client, options);
}

void wayland_shell_finish(struct wayland_client *client) {
	struct wayland_shell *shell = &client->shell;
#if HAVE_LIBDECOR
	if (shell->frame) {
		libdecor_frame_unref(shell->frame);
	}
	if (shell->libdecor) {
		libdecor_unref(shell->libdecor);
	}
#endif
	if (shell->decoration) {
		zxdg_toplevel_decoration_v1_destroy(shell->decoration);
	}
	if (shell->toplevel) {
		xdg_toplevel_destroy(shell->toplevel);
		xdg_surface_destroy(shell->surface);
	}
}

/* A tiled or maximized window must keep the size that it was given, until it floats again. */
void wayland_request_size(struct window *window, int32_t width, int32_t height) {
	struct wayland_client *client = window->state;
	struct wayland_shell *shell = &client->shell;
	const int32_t scale = window->wanted_size.scale;
	shell->floating_width = (width * WINDOW_SCALE_ONE + scale - 1) / scale;
	shell->floating_height = (height * WINDOW_SCALE_ONE + scale - 1) / scale;
#if HAVE_LIBDECOR
	if (shell->frame && libdecor_frame_is_floating(shell->frame)) {
		wayland_resize(client, shell->floating_width, shell->floating_height);
		struct libdecor_state *state = libdecor_state_new(client->width, client->height);
		libdecor_frame_commit(shell->frame, state, NULL);
		libdecor_state_free(state);
	}
#endif
	if (shell->pending_floating) {
		wayland_resize(client, shell->floating_width, shell->floating_height);
	}
}
