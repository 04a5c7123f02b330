/*
 * A Wayland client for the sway rows and the tests of damage-wlroots. Its picture depends only on
 * its size and the number of the frame, and it declares exactly what it changes.
 *
 * usage: sway-client type|scroll|scatter|clusters xrgb|argb|xbgr|rgb565 BUFFER_SCALE PLACES
 *
 * Each line of input is a number of frames to show, or "truncate" to cut its pool short and commit.
 * It prints "frame N WIDTHxHEIGHT" whenever the last frame asked for has been shown.
 */
#include <pixman.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-client.h>

#include "xdg-shell-client-protocol.h"

enum {
	BUFFERS = 3,
	CELL_WIDTH = 10,
	CELL_HEIGHT = 20,
	PLACE_SIDE = 16,
	/* Scrolling repeats after this many lines. */
	SCROLL_LINES = 16,
	DEFAULT_WIDTH = 320,
	DEFAULT_HEIGHT = 240,
};

enum work {
	WORK_TYPE,
	WORK_SCROLL,
	WORK_SCATTER,
	/* Small places in the window's four corners. */
	WORK_CLUSTERS,
};
static const char *const work_names[] = {"type", "scroll", "scatter", "clusters", NULL};

static const char *const format_names[] = {"xrgb", "argb", "xbgr", "rgb565", NULL};
static const struct format {
	uint32_t shm;
	pixman_format_code_t pixman;
} formats[] = {
	{WL_SHM_FORMAT_XRGB8888, PIXMAN_x8r8g8b8},
	{WL_SHM_FORMAT_ARGB8888, PIXMAN_a8r8g8b8},
	{WL_SHM_FORMAT_XBGR8888, PIXMAN_x8b8g8r8},
	{WL_SHM_FORMAT_RGB565, PIXMAN_r5g6b5},
};

struct buffer {
	struct wl_buffer *proxy;
	pixman_image_t *image;
	int fd;
	bool is_busy;
	/* The frame that it holds, or -1. */
	int32_t frame;
};

struct client {
	enum work work;
	struct format format;
	int32_t scale, places;

	struct wl_compositor *compositor;
	struct wl_shm *shm;
	struct xdg_wm_base *shell;
	struct wl_surface *surface;

	/* In buffer pixels: what was last configured, and what the buffers have. */
	int32_t next_width, next_height, width, height;
	pixman_image_t *page;
	struct buffer buffers[BUFFERS];
	int32_t frame, last_frame;
	bool is_configured, awaits_callback;
};

static void require(bool condition, const char *what) {
	if (!condition) {
		fprintf(stderr, "sway-client: expected %s\n", what);
		exit(EXIT_FAILURE);
	}
}

static uint32_t hash(uint32_t a, uint32_t b) {
	uint32_t value = (a + 1) * 0x9e3779b1U ^ (b + 1) * 0x85ebca6bU;
	value = (value ^ value >> 15) * 0x2c1b3c6dU;
	return value ^ value >> 13;
}

/* Opaque marks like text, on a gradient that is translucent if the format has alpha. */
static pixman_image_t *create_page(const struct client *client) {
	const uint32_t width = (uint32_t)client->width;
	const uint32_t height = (uint32_t)(client->height + SCROLL_LINES * CELL_HEIGHT);
	pixman_image_t *argb =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, (int)width, (int)height, NULL, 0);
	pixman_image_t *page =
		pixman_image_create_bits(client->format.pixman, (int)width, (int)height, NULL, 0);
	require(argb != NULL && page != NULL, "memory for the page");
	uint32_t *pixel = pixman_image_get_data(argb);
	for (uint32_t y = 0; y < height; y++) {
		for (uint32_t x = 0; x < width; x++) {
			const uint32_t column = x % CELL_WIDTH / 2, row = y % CELL_HEIGHT / 3;
			const uint32_t glyph = hash(x / CELL_WIDTH, y / CELL_HEIGHT);
			const bool is_mark = column < 4 && row < 5 && (glyph >> (row * 4 + column) & 1);
			*pixel++ = is_mark ? 0xff808080 | (glyph & 0x7e7e7e)
							   : 0xc0000020 | (x * 96 / width) << 16 | (y * 96 / height) << 8;
		}
	}
	pixman_image_composite32(
		PIXMAN_OP_SRC, argb, NULL, page, 0, 0, 0, 0, 0, 0, (int)width, (int)height);
	pixman_image_unref(argb);
	return page;
}

/* One of the places that a frame changes, unless it scrolls. */
static pixman_box32_t place(const struct client *client, int32_t frame, int32_t index) {
	if (client->work == WORK_TYPE) {
		const int32_t columns = client->width / CELL_WIDTH, rows = client->height / CELL_HEIGHT;
		const int32_t x = (frame + index) % columns * CELL_WIDTH;
		const int32_t y = (frame + index) / columns % rows * CELL_HEIGHT;
		return (pixman_box32_t){x, y, x + CELL_WIDTH, y + CELL_HEIGHT};
	}
	const bool clusters = client->work == WORK_CLUSTERS;
	const int32_t side = clusters ? PLACE_SIDE / 4 : PLACE_SIDE, part = clusters ? 8 : 1;
	const int32_t max_x = client->width - side, max_y = client->height - side;
	const uint32_t random = hash((uint32_t)frame, (uint32_t)index);
	int32_t x = (int32_t)(random & 0xffff) % (max_x / part);
	int32_t y = (int32_t)(random >> 16) % (max_y / part);
	x = index & 1 ? max_x - x : x;
	y = index & 2 ? max_y - y : y;
	return (pixman_box32_t){x, y, x + side, y + side};
}

/* Brings a buffer from the frame that it holds to the current one. */
static void paint(const struct client *client, struct buffer *buffer) {
	const bool scrolls = client->work == WORK_SCROLL;
	if (scrolls || buffer->frame < 0) {
		const int32_t top = scrolls ? client->frame % SCROLL_LINES * CELL_HEIGHT : 0;
		pixman_image_composite32(PIXMAN_OP_SRC, client->page, NULL, buffer->image, 0, top, 0, 0, 0,
			0, client->width, client->height);
		buffer->frame = scrolls ? client->frame : 0;
	}
	while (buffer->frame < client->frame) {
		buffer->frame++;
		for (int32_t i = 0; i < client->places; i++) {
			const uint32_t random = hash((uint32_t)i, (uint32_t)buffer->frame);
			const pixman_color_t color = {
				(uint16_t)random, (uint16_t)(random >> 8), (uint16_t)(random >> 16), 0xffff};
			const pixman_box32_t box = place(client, buffer->frame, i);
			pixman_image_fill_boxes(PIXMAN_OP_SRC, buffer->image, &color, 1, &box);
		}
	}
}

static void handle_release(void *data, struct wl_buffer *proxy) {
	(void)proxy;
	((struct buffer *)data)->is_busy = false;
}

static void create_buffer(const struct client *client, struct buffer *buffer) {
	static const struct wl_buffer_listener listener = {handle_release};
	const int32_t stride = pixman_image_get_stride(client->page), size = stride * client->height;
	*buffer = (struct buffer){.fd = memfd_create("pixels", MFD_CLOEXEC), .frame = -1};
	require(buffer->fd >= 0 && ftruncate(buffer->fd, size) == 0, "a file for a buffer");
	void *pixels = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, buffer->fd, 0);
	require(pixels != MAP_FAILED, "memory for a buffer");
	buffer->image = pixman_image_create_bits(
		client->format.pixman, client->width, client->height, pixels, stride);
	struct wl_shm_pool *pool = wl_shm_create_pool(client->shm, buffer->fd, size);
	buffer->proxy = wl_shm_pool_create_buffer(
		pool, 0, client->width, client->height, stride, client->format.shm);
	wl_shm_pool_destroy(pool);
	wl_buffer_add_listener(buffer->proxy, &listener, buffer);
}

static void resize(struct client *client) {
	for (struct buffer *buffer = client->buffers; buffer < client->buffers + BUFFERS; buffer++) {
		if (buffer->proxy != NULL) {
			wl_buffer_destroy(buffer->proxy);
			munmap(pixman_image_get_data(buffer->image),
				(size_t)pixman_image_get_stride(buffer->image) * (size_t)client->height);
			pixman_image_unref(buffer->image);
			close(buffer->fd);
			*buffer = (struct buffer){0};
		}
	}
	if (client->page != NULL) {
		pixman_image_unref(client->page);
	}
	client->width = client->next_width;
	client->height = client->next_height;
	client->page = create_page(client);
}

static struct buffer *find_free_buffer(struct client *client) {
	for (struct buffer *buffer = client->buffers; buffer < client->buffers + BUFFERS; buffer++) {
		if (buffer->proxy == NULL) {
			create_buffer(client, buffer);
		}
		if (!buffer->is_busy) {
			return buffer;
		}
	}
	return NULL;
}

static void handle_frame(void *data, struct wl_callback *callback, uint32_t time) {
	(void)time;
	struct client *client = data;
	wl_callback_destroy(callback);
	client->awaits_callback = false;
	if (client->frame == client->last_frame) {
		printf("frame %d %dx%d\n", client->frame, client->width, client->height);
		fflush(stdout);
	}
}

static void commit(struct client *client, struct buffer *buffer, bool is_whole) {
	static const struct wl_callback_listener listener = {handle_frame};
	wl_surface_attach(client->surface, buffer->proxy, 0, 0);
	if (is_whole) {
		wl_surface_damage_buffer(client->surface, 0, 0, client->width, client->height);
	}
	for (int32_t i = 0; !is_whole && i < client->places; i++) {
		const pixman_box32_t box = place(client, client->frame, i);
		wl_surface_damage_buffer(client->surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
	wl_callback_add_listener(wl_surface_frame(client->surface), &listener, client);
	wl_surface_commit(client->surface);
	buffer->is_busy = client->awaits_callback = true;
}

static void show_if_due(struct client *client) {
	const bool resizes =
		client->next_width != client->width || client->next_height != client->height;
	if (!client->is_configured ||
		(!resizes && (client->awaits_callback || client->frame == client->last_frame))) {
		return;
	}
	if (resizes) {
		resize(client);
	}
	struct buffer *buffer = find_free_buffer(client);
	if (buffer != NULL) {
		client->frame += !resizes;
		paint(client, buffer);
		commit(client, buffer, resizes || client->work == WORK_SCROLL);
	}
}

static void read_command(struct client *client) {
	char line[32];
	if (fgets(line, sizeof(line), stdin) == NULL) {
		exit(EXIT_SUCCESS);
	}
	if (strcmp(line, "truncate\n") == 0) {
		struct buffer *buffer = find_free_buffer(client);
		require(buffer != NULL && ftruncate(buffer->fd, 4096) == 0, "a pool to truncate");
		client->last_frame = ++client->frame;
		commit(client, buffer, true);
	} else {
		client->last_frame += (int32_t)strtol(line, NULL, 10);
	}
}

static void handle_global(
	void *data, struct wl_registry *registry, uint32_t name, const char *type, uint32_t version) {
	(void)version;
	struct client *client = data;
	if (strcmp(type, wl_compositor_interface.name) == 0) {
		client->compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
	} else if (strcmp(type, wl_shm_interface.name) == 0) {
		client->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
	} else if (strcmp(type, xdg_wm_base_interface.name) == 0) {
		client->shell = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
	}
}

static void handle_global_remove(void *data, struct wl_registry *registry, uint32_t name) {
	(void)data, (void)registry, (void)name;
}

static void handle_ping(void *data, struct xdg_wm_base *shell, uint32_t serial) {
	(void)data;
	xdg_wm_base_pong(shell, serial);
}

static void handle_configure(void *data, struct xdg_surface *surface, uint32_t serial) {
	struct client *client = data;
	xdg_surface_ack_configure(surface, serial);
	if (client->next_width == client->width && client->next_height == client->height) {
		wl_surface_commit(client->surface);
	}
	client->is_configured = true;
}

static void handle_size(void *data, struct xdg_toplevel *toplevel, int32_t width, int32_t height,
	struct wl_array *states) {
	(void)toplevel, (void)states;
	struct client *client = data;
	client->next_width = (width > 0 ? width : DEFAULT_WIDTH) * client->scale;
	client->next_height = (height > 0 ? height : DEFAULT_HEIGHT) * client->scale;
}

static void handle_close(void *data, struct xdg_toplevel *toplevel) {
	(void)data, (void)toplevel;
	exit(EXIT_SUCCESS);
}

static void open_window(struct client *client, struct wl_display *display) {
	static const struct wl_registry_listener registry = {handle_global, handle_global_remove};
	static const struct xdg_wm_base_listener shell = {handle_ping};
	static const struct xdg_surface_listener surface = {handle_configure};
	static const struct xdg_toplevel_listener toplevel = {
		.configure = handle_size, .close = handle_close};
	wl_registry_add_listener(wl_display_get_registry(display), &registry, client);
	wl_display_roundtrip(display);
	require(client->compositor && client->shm && client->shell, "a desktop compositor");
	xdg_wm_base_add_listener(client->shell, &shell, client);
	client->surface = wl_compositor_create_surface(client->compositor);
	struct xdg_surface *window = xdg_wm_base_get_xdg_surface(client->shell, client->surface);
	xdg_surface_add_listener(window, &surface, client);
	struct xdg_toplevel *role = xdg_surface_get_toplevel(window);
	xdg_toplevel_add_listener(role, &toplevel, client);
	xdg_toplevel_set_title(role, "sway-client");
	wl_surface_set_buffer_scale(client->surface, client->scale);
	wl_surface_commit(client->surface);
}

static int choose(const char *const *names, const char *name) {
	int index = 0;
	for (; strcmp(names[index], name) != 0; index++) {
		require(names[index + 1] != NULL, "a known kind of work and format");
	}
	return index;
}

int main(int argc, char *argv[]) {
	require(argc == 5, "the arguments WORK FORMAT BUFFER_SCALE PLACES");
	static struct client client;
	client.work = (enum work)choose(work_names, argv[1]);
	client.format = formats[choose(format_names, argv[2])];
	client.scale = (int32_t)strtol(argv[3], NULL, 10);
	client.places = (int32_t)strtol(argv[4], NULL, 10);
	// So that poll() sees each line that has not been read.
	setvbuf(stdin, NULL, _IONBF, 0);
	struct wl_display *display = wl_display_connect(NULL);
	require(display != NULL, "a compositor");
	open_window(&client, display);
	for (;;) {
		show_if_due(&client);
		const short events = wl_display_flush(display) < 0 ? POLLIN | POLLOUT : POLLIN;
		struct pollfd fds[] = {{wl_display_get_fd(display), events, 0}, {STDIN_FILENO, POLLIN, 0}};
		poll(fds, 2, -1);
		if (fds[0].revents & ~POLLOUT) {
			require(wl_display_dispatch(display) >= 0, "the connection to last");
		} else if (fds[1].revents != 0) {
			read_command(&client);
		}
	}
}
