#include "server.h"

#include <string.h>

#include "cli.h"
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

__attribute__((format(printf, 1, 0))) static void log_libwayland(
	const char *format, va_list arguments) {
	char text[512];
	vsnprintf(text, sizeof(text), format, arguments);
	cli_error("libwayland: %.*s", (int)strcspn(text, "\n"), text);
}

/* Watching the wire also finds the errors that libwayland raises itself. */
static void note_protocol_error(void *data, enum wl_protocol_logger_type direction,
	const struct wl_protocol_logger_message *message) {
	struct server *server = data;
	if (direction == WL_PROTOCOL_LOGGER_EVENT && wl_resource_get_id(message->resource) == 1 &&
		message->message_opcode == WL_DISPLAY_ERROR) {
		server->figures.dropped_clients++;
		cli_error("dropped a client: %s", message->arguments[2].s);
	}
}

static bool create_scene(struct server *server) {
	if (!server_check("make a scene", dmg_scene_create(&server->scene))) {
		return false;
	}
	dmg_scene_set_background(server->scene, background);
	return server_check(
		"make a scene", dmg_node_create_group(dmg_scene_root(server->scene), &server->desktop));
}

static bool offer_globals(struct server *server) {
	return wl_display_init_shm(server->display) == 0 && surface_offer(server) &&
		subsurface_offer(server) && viewport_offer(server) && output_offer(server) &&
		shell_offer(server) && data_device_offer(server) && seat_offer(server);
}

bool server_init(struct server *server, const struct options *options, struct window *window) {
	*server = (struct server){.options = options, .window = window};
	wl_list_init(&server->surfaces);
	wl_list_init(&server->toplevels);
	wl_list_init(&server->stack);
	wl_list_init(&server->outputs);
	if (!create_scene(server) || !screen_init(server)) {
		return false;
	}
	wl_log_set_handler_server(log_libwayland);
	server->display = wl_display_create();
	if (server->display) {
		server->logger =
			wl_display_add_protocol_logger(server->display, note_protocol_error, server);
	}
	if (!server->logger || !offer_globals(server)) {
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

void server_resize(struct server *server) {
	screen_fit_window(server);
	output_announce(server);
	viewport_announce_scale(server);
	desktop_fit_screen(server);
}
