/*
 * The module through which WLCS, the Wayland conformance suite, drives the compositor. WLCS makes a
 * server for each test, and calls everything between start and stop on the server's thread.
 */
#include <stdlib.h>
#include <sys/socket.h>
#include <wlcs/display_server.h>
#include <wlcs/pointer.h>

#include "app.h"
#include "cli.h"
#include "loop.h"
#include "resource.h"
#include "seat.h"

enum {
	SCREEN_WIDTH = 1280,
	SCREEN_HEIGHT = 1024,
};

struct harness {
	WlcsDisplayServer hooks;
	struct options options;
	struct window *window;
	struct server server;
	/* Every struct connection. */
	struct wl_list connections;
	bool has_call, is_stopped;
};

/* Pairs a client with the descriptor of its own end, by which WLCS names it. */
struct connection {
	struct wl_list link;
	struct wl_listener destroyed;
	struct wl_client *client;
	int client_fd;
};

struct pointer {
	WlcsPointer hooks;
	struct seat *seat;
	double x, y;
};

/* WLCS has no way to hear of a failure. */
static void require(bool condition, const char *action) {
	if (!condition) {
		cli_error("cannot %s", action);
		_Exit(EXIT_FAILURE);
	}
}

static struct harness *harness_of(WlcsDisplayServer *hooks) {
	struct harness *harness = wl_container_of(hooks, harness, hooks);
	return harness;
}

static struct pointer *pointer_of(WlcsPointer *hooks) {
	struct pointer *pointer = wl_container_of(hooks, pointer, hooks);
	return pointer;
}

static void send_pointer_event(
	const struct pointer *pointer, enum window_event_type type, int button, bool pressed) {
	const struct window_event event = {.type = type,
		.pointer = {
			.x = pointer->x, .y = pointer->y, .button = (uint32_t)button, .pressed = pressed}};
	pointer_handle_layout_event(pointer->seat, &event);
}

static void move_absolute(WlcsPointer *hooks, wl_fixed_t x, wl_fixed_t y) {
	struct pointer *pointer = pointer_of(hooks);
	pointer->x = wl_fixed_to_double(x);
	pointer->y = wl_fixed_to_double(y);
	send_pointer_event(pointer, WINDOW_EVENT_POINTER_MOTION, 0, false);
}

static void move_relative(WlcsPointer *hooks, wl_fixed_t dx, wl_fixed_t dy) {
	const struct pointer *pointer = pointer_of(hooks);
	move_absolute(
		hooks, wl_fixed_from_double(pointer->x) + dx, wl_fixed_from_double(pointer->y) + dy);
}

static void button_down(WlcsPointer *hooks, int button) {
	send_pointer_event(pointer_of(hooks), WINDOW_EVENT_POINTER_BUTTON, button, true);
}

static void button_up(WlcsPointer *hooks, int button) {
	send_pointer_event(pointer_of(hooks), WINDOW_EVENT_POINTER_BUTTON, button, false);
}

static void destroy_pointer(WlcsPointer *hooks) {
	free(pointer_of(hooks));
}

static WlcsPointer *create_pointer(WlcsDisplayServer *hooks) {
	struct pointer *pointer = malloc(sizeof(*pointer));
	require(pointer, "make a pointer");
	*pointer = (struct pointer){
		.hooks = {.version = 1,
			.move_absolute = move_absolute,
			.move_relative = move_relative,
			.button_up = button_up,
			.button_down = button_down,
			.destroy = destroy_pointer},
		.seat = harness_of(hooks)->server.seat,
	};
	return &pointer->hooks;
}

static WlcsTouch *create_touch(WlcsDisplayServer *hooks UNUSED) {
	require(false, "run a test of touch: the seat has none");
	return NULL;
}

static void handle_client_destroy(struct wl_listener *listener, void *data UNUSED) {
	struct connection *connection = wl_container_of(listener, connection, destroyed);
	wl_list_remove(&connection->link);
	free(connection);
}

static int create_client_socket(WlcsDisplayServer *hooks) {
	struct harness *harness = harness_of(hooks);
	int fds[2];
	require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) == 0, "make a socket");
	struct wl_client *client = wl_client_create(harness->server.display, fds[0]);
	struct connection *connection = malloc(sizeof(*connection));
	require(client && connection, "add a client");
	*connection = (struct connection){
		.destroyed.notify = handle_client_destroy, .client = client, .client_fd = fds[1]};
	wl_client_add_destroy_listener(client, &connection->destroyed);
	/* Newest first, since a client that has just left may have had the same descriptor. */
	wl_list_insert(&harness->connections, &connection->link);
	return fds[1];
}

static struct view *find_view(
	const struct harness *harness, struct wl_display *display, struct wl_surface *proxy) {
	const struct connection *connection;
	wl_list_for_each (connection, &harness->connections, link) {
		if (connection->client_fd == wl_display_get_fd(display)) {
			struct wl_resource *resource =
				wl_client_get_object(connection->client, wl_proxy_get_id((struct wl_proxy *)proxy));
			return resource ? view_from_surface(wl_resource_get_user_data(resource)) : NULL;
		}
	}
	return NULL;
}

static void position_window(
	WlcsDisplayServer *hooks, struct wl_display *display, struct wl_surface *proxy, int x, int y) {
	struct harness *harness = harness_of(hooks);
	struct view *view = find_view(harness, display, proxy);
	require(view, "find the window to move");
	view_move(view, x, y);
	pointer_refresh(harness->server.seat);
}

static int note_call(int fd UNUSED, uint32_t mask UNUSED, void *data) {
	struct harness *harness = data;
	harness->has_call = true;
	return 0;
}

static void run(WlcsDisplayServer *hooks, struct wl_event_loop *calls) {
	struct harness *harness = harness_of(hooks);
	struct wl_event_loop *events = wl_display_get_event_loop(harness->server.display);
	struct wl_event_source *source = wl_event_loop_add_fd(
		events, wl_event_loop_get_fd(calls), WL_EVENT_READABLE, note_call, harness);
	require(source, "watch for WLCS's calls");
	struct loop loop;
	loop_init(&loop, &harness->server);
	while (!harness->is_stopped) {
		loop_step(&loop, -1);
		require(!loop.failed && !loop.closed, "go on: the compositor has stopped");
		if (harness->has_call) {
			/* Requests that the test flushed before its call must come first. */
			wl_event_loop_dispatch(events, 0);
			harness->has_call = false;
			wl_event_loop_dispatch(calls, 0);
		}
	}
	wl_event_source_remove(source);
}

static void stop(WlcsDisplayServer *hooks) {
	harness_of(hooks)->is_stopped = true;
}

/* A test that needs a global that is not here is skipped. */
static const WlcsIntegrationDescriptor *get_descriptor(const WlcsDisplayServer *hooks UNUSED) {
	static const WlcsExtensionDescriptor globals[] = {
		{"wl_compositor", 6},
		{"wl_subcompositor", 1},
		{"wl_shm", 1},
		{"wl_seat", 7},
		{"wl_output", 4},
		{"zxdg_output_manager_v1", 3},
		{"xdg_wm_base", 5},
		{"zwlr_layer_shell_v1", 4},
	};
	static const WlcsIntegrationDescriptor descriptor = {.version = 1,
		.num_extensions = sizeof(globals) / sizeof(*globals),
		.supported_extensions = globals};
	return &descriptor;
}

static WlcsDisplayServer *create_server(int argc UNUSED, const char **argv UNUSED) {
	struct harness *harness = malloc(sizeof(*harness));
	require(harness, "make a server");
	*harness = (struct harness){
		.hooks = {.version = 3,
			.start_on_this_thread = run,
			.stop = stop,
			.create_client_socket = create_client_socket,
			.position_window_absolute = position_window,
			.create_pointer = create_pointer,
			.create_touch = create_touch,
			.get_descriptor = get_descriptor},
		.options = {.common.window = {.backend = WINDOW_BACKEND_HEADLESS,
						.width = SCREEN_WIDTH,
						.height = SCREEN_HEIGHT},
			.scale_120 = WINDOW_SCALE_ONE,
			.threads = 1,
			.allows_early_buffers = true},
	};
	wl_list_init(&harness->connections);
	harness->window = app_open_window(&harness->options.common.window);
	require(harness->window && server_init(&harness->server, &harness->options, harness->window),
		"start the compositor");
	return &harness->hooks;
}

static void destroy_server(WlcsDisplayServer *hooks) {
	struct harness *harness = harness_of(hooks);
	server_finish(&harness->server);
	window_destroy(harness->window);
	free(harness);
}

const WlcsServerIntegration wlcs_server_integration = {
	.version = 1, .create_server = create_server, .destroy_server = destroy_server};
