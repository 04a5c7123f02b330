/* The test client's X11 window. */
#include "xcb_client.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* Like an SSH-forwarded display, it forwards bytes and drops file descriptors. */
static void proxy(int client_fd, int server_fd) {
	struct pollfd ends[] = {{client_fd, POLLIN, 0}, {server_fd, POLLIN, 0}};
	while (poll(ends, 2, -1) > 0) {
		const int from = ends[0].revents != 0 ? 0 : 1;
		char bytes[65536];
		const ssize_t count = read(ends[from].fd, bytes, sizeof(bytes));
		if (count <= 0 || write(ends[1 - from].fd, bytes, (size_t)count) != count) {
			return;
		}
	}
}

static xcb_connection_t *connect_through_proxy(struct client *client) {
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	snprintf(address.sun_path, sizeof(address.sun_path), "/tmp/.X11-unix/X%s",
		client->server->display + 1);
	const int server_fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	ck_assert_int_eq(connect(server_fd, (const struct sockaddr *)&address, sizeof(address)), 0);
	int client_fds[2];
	ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, client_fds), 0);
	client->window->proxy = fork();
	ck_assert_int_ge(client->window->proxy, 0);
	if (client->window->proxy == 0) {
		close(client_fds[0]);
		proxy(client_fds[1], server_fd);
		_exit(EXIT_SUCCESS);
	}
	close(client_fds[1]);
	close(server_fd);
	return xcb_connect_to_fd(client_fds[0], NULL);
}

static xcb_visualid_t find_visual(const xcb_screen_t *screen, uint8_t depth) {
	if (depth == screen->root_depth) {
		return screen->root_visual;
	}
	xcb_depth_iterator_t depths = xcb_screen_allowed_depths_iterator(screen);
	while (depths.rem > 0 && depths.data->depth != depth) {
		xcb_depth_next(&depths);
	}
	ck_assert(depths.rem > 0 && depths.data->visuals_len > 0);
	return xcb_depth_visuals(depths.data)->visual_id;
}

static void create_window(struct client *client) {
	struct window *window = client->window;
	xcb_connection_t *connection = window->connection;
	const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(connection)).data;
	const uint8_t depth = client->setup.alpha ? 32 : screen->root_depth;
	const xcb_visualid_t visual = find_visual(screen, depth);
	const xcb_colormap_t colormap = xcb_generate_id(connection);
	xcb_create_colormap(connection, XCB_COLORMAP_ALLOC_NONE, colormap, screen->root, visual);
	window->id = xcb_generate_id(connection);
	// With a background, whatever is exposed is wiped.
	const uint32_t values[] = {0, 0, XCB_EVENT_MASK_EXPOSURE, colormap};
	xcb_create_window(connection, depth, window->id, screen->root, 0, 0, screen->width_in_pixels,
		screen->height_in_pixels, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, visual,
		XCB_CW_BACK_PIXEL | XCB_CW_BORDER_PIXEL | XCB_CW_EVENT_MASK | XCB_CW_COLORMAP, values);
	xcb_map_window(connection, window->id);
}

void window_open(struct client *client) {
	const struct setup *setup = &client->setup;
	struct window *window = client->window = calloc(1, sizeof(*window));
	ck_assert_ptr_nonnull(window);
	window->connection = setup->use_proxy ? connect_through_proxy(client)
										  : xcb_connect(client->server->display, NULL);
	ck_assert_int_eq(xcb_connection_has_error(window->connection), 0);
	create_window(client);
	const struct dmg_xcb_presenter_options options = {
		.size = sizeof(options),
		.buffers = setup->buffers,
		.no_shm = setup->no_shm,
		.budget = setup->budget,
	};
	assert_ok(dmg_xcb_presenter_create(
		window->connection, window->id, client->tracker, &options, &window->presenter));
	ck_assert(dmg_xcb_presenter_uses_shm(window->presenter) ==
		!(setup->no_shm || setup->server.no_shm || setup->use_proxy));
	ck_assert(window_sync(client));
}

void window_close(struct client *client) {
	struct window *window = client->window;
	ck_assert_int_eq(window->unhandled, 0);
	dmg_xcb_presenter_destroy(window->presenter);
	xcb_disconnect(window->connection);
	if (window->proxy != 0) {
		waitpid(window->proxy, NULL, 0);
	}
	free(window);
}

enum dmg_status window_begin(struct client *client, struct dmg_canvas *canvas) {
	return dmg_xcb_presenter_begin(client->window->presenter, canvas);
}

enum dmg_status window_commit(struct client *client, struct dmg_cover *sent) {
	return dmg_xcb_presenter_commit(client->window->presenter, sent);
}

enum dmg_status window_abort(struct client *client) {
	return dmg_xcb_presenter_abort(client->window->presenter);
}

bool window_sync(struct client *client) {
	struct window *window = client->window;
	xcb_connection_t *connection = window->connection;
	free(xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), NULL));
	xcb_generic_event_t *event;
	while ((event = xcb_poll_for_queued_event(connection)) != NULL) {
		if (dmg_xcb_presenter_handle_event(window->presenter, event)) {
			window->last_handled = *event;
		} else {
			window->unhandled++;
		}
		free(event);
	}
	return xcb_connection_has_error(connection) == 0;
}
