/* Sets up and tears down the display, the scene and the globals. */
#include "server.h"

#include <string.h>

#include "cli.h"
#include "layer.h"
#include "output.h"
#include "screen.h"
#include "seat.h"
#include "shell.h"
#include "surface.h"

static const pixman_color_t background = {0x2020, 0x3030, 0x4040, 0xffff};

bool server_check(const char *action, enum dmg_status status) {
	if (status < 0) {
		cli_error("cannot %s: %s", action, dmg_status_text(status));
	}
	return status >= 0;
}

bool server_check_retried(struct server *server, const char *action, enum dmg_status status) {
	if (status != DMG_ERROR_NO_MEMORY) {
		return server_check(action, status);
	}
	if (!server->reported_no_memory) {
		server->reported_no_memory = true;
		cli_error("too little memory to %s; trying again", action);
	}
	return true;
}

__attribute__((format(printf, 1, 0))) static void log_libwayland(
	const char *format, va_list arguments) {
	char text[512];
	vsnprintf(text, sizeof(text), format, arguments);
	cli_error("libwayland: %.*s", (int)strcspn(text, "\n"), text);
}

/* A protocol logger also sees the errors that libwayland posts itself. */
static void log_protocol_error(void *data, enum wl_protocol_logger_type direction,
	const struct wl_protocol_logger_message *message) {
	struct server *server = data;
	if (direction == WL_PROTOCOL_LOGGER_EVENT && wl_resource_get_id(message->resource) == 1 &&
		message->message_opcode == WL_DISPLAY_ERROR) {
		server->stats.dropped_clients++;
		cli_error("dropped a client: %s", message->arguments[2].s);
	}
}

static bool create_group(struct dmg_node *parent, struct dmg_node **group) {
	return server_check("make a scene", dmg_node_create_group(parent, group));
}

static bool create_scene(struct server *server) {
	if (!server_check("make a scene", dmg_scene_create(&server->scene))) {
		return false;
	}
	dmg_scene_set_background(server->scene, background);
	return create_group(dmg_scene_root(server->scene), &server->desktop) &&
		create_group(server->desktop, &server->layers[ZWLR_LAYER_SHELL_V1_LAYER_BACKGROUND]) &&
		create_group(server->desktop, &server->layers[ZWLR_LAYER_SHELL_V1_LAYER_BOTTOM]) &&
		create_group(server->desktop, &server->windows) &&
		create_group(server->desktop, &server->layers[ZWLR_LAYER_SHELL_V1_LAYER_TOP]) &&
		create_group(server->desktop, &server->layers[ZWLR_LAYER_SHELL_V1_LAYER_OVERLAY]);
}

static bool create_globals(struct server *server) {
	return wl_display_init_shm(server->display) == 0 && compositor_create_global(server) &&
		subcompositor_create_global(server) && viewport_create_globals(server) &&
		output_create_globals(server) && shell_create_global(server) &&
		data_device_create_global(server) && seat_create_global(server) &&
		layer_shell_create_global(server);
}

bool server_init(struct server *server, const struct options *options, struct window *window) {
	*server = (struct server){.options = options, .window = window};
	wl_list_init(&server->surfaces);
	wl_list_init(&server->toplevels);
	wl_list_init(&server->stack);
	wl_list_init(&server->layer_surfaces);
	wl_list_init(&server->outputs);
	wl_list_init(&server->xdg_outputs);
	if (!create_scene(server) || !screen_init(server)) {
		return false;
	}
	wl_log_set_handler_server(log_libwayland);
	server->display = wl_display_create();
	if (server->display) {
		server->logger =
			wl_display_add_protocol_logger(server->display, log_protocol_error, server);
	}
	if (!server->logger || !create_globals(server)) {
		cli_error("cannot set up a Wayland display");
		return false;
	}
	return true;
}

void server_finish(struct server *server) {
	if (server->logger) {
		wl_protocol_logger_destroy(server->logger);
	}
	if (server->display) {
		wl_display_destroy_clients(server->display);
		wl_display_destroy(server->display);
	}
	seat_destroy(server->seat);
	screen_finish(server);
	dmg_scene_destroy(server->scene);
}

void server_announce_output(struct server *server) {
	output_broadcast(server);
	viewport_broadcast_scale(server);
}

void server_resize(struct server *server) {
	screen_fit_window(server);
	server_announce_output(server);
	desktop_fit_screen(server);
}
