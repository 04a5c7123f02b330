/* Nothing here blocks: the server and its clients take turns on one thread. */
#include "clients.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wayland-client.h>
#include <wayland-server-core.h>

#include "support/random.h"

enum {
	/* Further windows share connections, and overlap in memory. */
	MAX_CONNECTIONS = 32,
	WORD_WIDTH = 48,
	WORD_HEIGHT = 16,
};

struct connection {
	struct wl_display *display;
	struct wl_client *client;
	struct wl_registry *registry;
	struct wl_compositor *compositor;
	struct wl_shm *shm;
	struct wl_shm_pool *pool;
	struct wl_output *output;
};

struct window {
	struct wl_surface *surface;
	/* Both show the same memory, which the server only reads while the clients wait. */
	struct wl_buffer *buffers[2];
	uint32_t *pixels;
	struct wl_callback *callback;
	struct window_events events;
};

struct clients {
	struct wl_display *server;
	struct connection connections[MAX_CONNECTIONS];
	struct window *windows;
	size_t connection_count, window_count;
	int32_t width, height;
	uint32_t *memory;
	size_t memory_size;
	struct random random;
};

static void add_global(void *data, struct wl_registry *registry, uint32_t name,
	const char *interface, uint32_t version) {
	(void)version;
	struct connection *connection = data;
	if (strcmp(interface, wl_compositor_interface.name) == 0) {
		connection->compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
	} else if (strcmp(interface, wl_shm_interface.name) == 0) {
		connection->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
	} else if (strcmp(interface, wl_output_interface.name) == 0) {
		connection->output = wl_registry_bind(registry, name, &wl_output_interface, 1);
	}
}

static void count_enter(void *data, struct wl_surface *surface, struct wl_output *output) {
	(void)surface, (void)output;
	((struct window *)data)->events.enters++;
}

static void count_leave(void *data, struct wl_surface *surface, struct wl_output *output) {
	(void)surface, (void)output;
	((struct window *)data)->events.leaves++;
}

static void count_frame(void *data, struct wl_callback *callback, uint32_t time) {
	(void)time;
	struct window *window = data;
	wl_callback_destroy(callback);
	window->callback = NULL;
	window->events.frames++;
}

static void read_events(const struct connection *connection) {
	bench_require(wl_display_prepare_read(connection->display) == 0 &&
			wl_display_read_events(connection->display) == 0 &&
			wl_display_dispatch_pending(connection->display) >= 0,
		"a client to stay connected");
}

static void exchange(const struct clients *clients, const struct connection *connection) {
	wl_display_flush(connection->display);
	wl_event_loop_dispatch(wl_display_get_event_loop(clients->server), 0);
	wl_client_flush(connection->client);
	read_events(connection);
}

static void connection_init(struct clients *clients, struct connection *connection, int memory) {
	static const struct wl_registry_listener listener = {.global = add_global};
	int sockets[2];
	bench_require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0, "a socket");
	connection->client = wl_client_create(clients->server, sockets[0]);
	connection->display = wl_display_connect_to_fd(sockets[1]);
	bench_require(connection->client != NULL && connection->display != NULL, "a connection");
	connection->registry = wl_display_get_registry(connection->display);
	wl_registry_add_listener(connection->registry, &listener, connection);
	exchange(clients, connection);
	bench_require(
		connection->compositor != NULL && connection->shm != NULL && connection->output != NULL,
		"wl_compositor, wl_shm and wl_output");
	connection->pool = wl_shm_create_pool(connection->shm, memory, (int32_t)clients->memory_size);
}

static void window_init(struct clients *clients, size_t index) {
	static const struct wl_surface_listener listener = {.enter = count_enter, .leave = count_leave};
	const struct connection *connection = &clients->connections[index % MAX_CONNECTIONS];
	const size_t first = index % MAX_CONNECTIONS * (size_t)(clients->width * clients->height) +
		index / MAX_CONNECTIONS;
	struct window *window = &clients->windows[index];
	window->pixels = clients->memory + first;
	window->surface = wl_compositor_create_surface(connection->compositor);
	wl_surface_add_listener(window->surface, &listener, window);
	for (size_t i = 0; i < 2; i++) {
		window->buffers[i] = wl_shm_pool_create_buffer(connection->pool, (int32_t)(4 * first),
			clients->width, clients->height, 4 * clients->width, WL_SHM_FORMAT_XRGB8888);
	}
	wl_surface_attach(window->surface, window->buffers[0], 0, 0);
	wl_surface_commit(window->surface);
	exchange(clients, connection);
}

struct clients *clients_create(
	struct wl_display *server, size_t windows, int32_t width, int32_t height) {
	struct clients *clients = bench_calloc(1, sizeof(*clients));
	const size_t connections = windows < MAX_CONNECTIONS ? windows : MAX_CONNECTIONS;
	*clients = (struct clients){
		.server = server,
		.windows = bench_calloc(windows, sizeof(struct window)),
		.connection_count = connections,
		.window_count = windows,
		.width = width,
		.height = height,
		.memory_size = 4 * (connections * (size_t)(width * height) + windows),
	};
	const int memory = memfd_create("clients", MFD_CLOEXEC);
	bench_require(memory >= 0 && ftruncate(memory, (off_t)clients->memory_size) == 0, "a memfd");
	clients->memory =
		mmap(NULL, clients->memory_size, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
	bench_require(clients->memory != MAP_FAILED, "memory for the clients");
	for (size_t i = 0; i < clients->memory_size / 4; i++) {
		clients->memory[i] = (uint32_t)random_next(&clients->random);
	}
	for (size_t i = 0; i < connections; i++) {
		connection_init(clients, &clients->connections[i], memory);
	}
	close(memory);
	for (size_t i = 0; i < windows; i++) {
		window_init(clients, i);
	}
	return clients;
}

void clients_destroy(struct clients *clients) {
	for (size_t i = 0; i < clients->window_count; i++) {
		const struct window *window = &clients->windows[i];
		if (window->callback != NULL) {
			wl_callback_destroy(window->callback);
		}
		wl_surface_destroy(window->surface);
		wl_buffer_destroy(window->buffers[0]);
		wl_buffer_destroy(window->buffers[1]);
	}
	for (size_t i = 0; i < clients->connection_count; i++) {
		const struct connection *connection = &clients->connections[i];
		wl_shm_pool_destroy(connection->pool);
		wl_shm_destroy(connection->shm);
		wl_output_destroy(connection->output);
		wl_compositor_destroy(connection->compositor);
		wl_registry_destroy(connection->registry);
		wl_client_destroy(connection->client);
		wl_display_disconnect(connection->display);
	}
	munmap(clients->memory, clients->memory_size);
	free(clients->windows);
	free(clients);
}

static void draw_word(struct clients *clients, const struct window *window) {
	const int32_t left = random_between(&clients->random, 0, clients->width - WORD_WIDTH);
	const int32_t top = random_between(&clients->random, 0, clients->height - WORD_HEIGHT);
	for (int32_t y = top; y < top + WORD_HEIGHT; y++) {
		for (int32_t x = left; x < left + WORD_WIDTH; x++) {
			window->pixels[y * clients->width + x] += 0x030507;
		}
	}
	wl_surface_attach(window->surface, window->buffers[window->events.frames % 2], 0, 0);
	wl_surface_damage_buffer(window->surface, left, top, WORD_WIDTH, WORD_HEIGHT);
}

void clients_commit(struct clients *clients, bool draws) {
	static const struct wl_callback_listener listener = {.done = count_frame};
	for (size_t i = 0; i < clients->window_count; i++) {
		struct window *window = &clients->windows[i];
		if (window->callback != NULL) {
			continue;
		}
		if (draws) {
			draw_word(clients, window);
		}
		window->callback = wl_surface_frame(window->surface);
		wl_callback_add_listener(window->callback, &listener, window);
		wl_surface_commit(window->surface);
	}
	for (size_t i = 0; i < clients->connection_count; i++) {
		wl_display_flush(clients->connections[i].display);
	}
}

void clients_read(struct clients *clients) {
	for (size_t i = 0; i < clients->connection_count; i++) {
		read_events(&clients->connections[i]);
	}
}

struct window_events clients_events(const struct clients *clients, size_t window) {
	return clients->windows[window].events;
}
