/* The test client's connection, roles and buffers. It shares no code with the library. */
#include "window.h"

#include <err.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "viewporter-client-protocol.h"
#include "wlr-layer-shell-unstable-v1-client-protocol.h"
#include "xdg-shell-client-protocol.h"

#define UNUSED __attribute__((unused))

enum {
	COUNTER_COLOR = 0x40c040,
	PARENT_WIDTH = 320,
	PARENT_HEIGHT = 240,
	CHILD_X = 50,
	CHILD_Y = 60,
};

static struct {
	struct wl_display *display;
	struct wl_compositor *compositor;
	struct wl_subcompositor *subcompositor;
	struct wl_shm *shm;
	struct wl_output *output;
	struct xdg_wm_base *wm_base;
	struct wp_viewporter *viewporter;
	struct zwlr_layer_shell_v1 *layer_shell;
	int32_t scale;
	struct window parent, window;
} client = {.scale = 1};

/* A listener would need a function for each of the other events. */
static int dispatch_output(const void *implementation UNUSED, void *output UNUSED,
	uint32_t opcode UNUSED, const struct wl_message *event, union wl_argument *arguments) {
	if (strcmp(event->name, "scale") == 0) {
		client.scale = arguments[0].i;
	}
	return 0;
}

static void on_global(void *data UNUSED, struct wl_registry *registry, uint32_t name,
	const char *type, uint32_t offered UNUSED) {
	const struct {
		const struct wl_interface *interface;
		uint32_t version;
		void *field;
	} wanted[] = {
		{&wl_compositor_interface, 4, &client.compositor},
		{&wl_subcompositor_interface, 1, &client.subcompositor},
		{&wl_shm_interface, 1, &client.shm},
		{&wl_output_interface, 2, &client.output},
		{&xdg_wm_base_interface, 1, &client.wm_base},
		{&wp_viewporter_interface, 1, &client.viewporter},
		{&zwlr_layer_shell_v1_interface, 1, &client.layer_shell},
	};
	for (size_t i = 0; i < sizeof(wanted) / sizeof(*wanted); i++) {
		if (strcmp(type, wanted[i].interface->name) == 0) {
			const void *proxy =
				wl_registry_bind(registry, name, wanted[i].interface, wanted[i].version);
			memcpy(wanted[i].field, &proxy, sizeof(proxy));
		}
	}
}

static void on_ping(void *data UNUSED, struct xdg_wm_base *wm_base, uint32_t serial) {
	xdg_wm_base_pong(wm_base, serial);
}

static void require_connection(int result) {
	if (result < 0) {
		errx(EXIT_FAILURE, "the connection was lost");
	}
}

void window_sync(void) {
	require_connection(wl_display_roundtrip(client.display));
}

void window_connect(void) {
	static const struct wl_registry_listener registry_listener = {.global = on_global};
	static const struct xdg_wm_base_listener wm_base_listener = {.ping = on_ping};
	client.display = wl_display_connect(NULL);
	if (client.display == NULL) {
		err(EXIT_FAILURE, "cannot connect");
	}
	wl_registry_add_listener(wl_display_get_registry(client.display), &registry_listener, NULL);
	window_sync();
	wl_proxy_add_dispatcher((struct wl_proxy *)client.output, dispatch_output, NULL, NULL);
	xdg_wm_base_add_listener(client.wm_base, &wm_base_listener, NULL);
	window_sync();
}

struct rect window_to_buffer(const struct window *window, struct rect rect) {
	const enum mapping mapping = window->options.mapping;
	if (mapping == MAPPING_ROTATED) {
		rect = (struct rect){rect.y, window->width - rect.x - rect.width, rect.height, rect.width};
	}
	const int32_t factor = window->scale * (mapping == MAPPING_VIEWPORT ? 2 : 1);
	return (struct rect){
		rect.x * factor, rect.y * factor, rect.width * factor, rect.height * factor};
}

static struct rect intersect(struct rect a, struct rect b) {
	const int32_t x = MAX(a.x, b.x), y = MAX(a.y, b.y);
	return (struct rect){
		x, y, MIN(a.x + a.width, b.x + b.width) - x, MIN(a.y + a.height, b.y + b.height) - y};
}

static void fill(struct window *window, struct rect clip, struct box box) {
	const struct rect rect = window_to_buffer(window, intersect(clip, box.rect));
	for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
		for (int32_t x = rect.x; x < rect.x + rect.width; x++) {
			window->pixels[y * window->buffer_width + x] = box.color;
		}
	}
}

void window_paint(struct window *window, struct rect rect) {
	const struct rect clip = intersect(rect, (struct rect){0, 0, window->width, window->height});
	fill(window, clip, (struct box){clip, BACKGROUND});
	for (int i = 0; i < MAX_BOXES; i++) {
		fill(window, clip, window->boxes[i]);
	}
	if (window->options.shows_repaints) {
		fill(window, clip, (struct box){{10, 100, 3 * window->repaints, 8}, COUNTER_COLOR});
	}
}

static void on_release(void *data UNUSED, struct wl_buffer *buffer) {
	wl_buffer_destroy(buffer);
}

void window_commit(struct window *window) {
	static const struct wl_buffer_listener listener = {.release = on_release};
	const int32_t stride = window->buffer_width * 4, size = stride * window->buffer_height;
	const int fd = memfd_create("buffer", MFD_CLOEXEC);
	if (fd < 0 || write(fd, window->pixels, (size_t)size) != size) {
		err(EXIT_FAILURE, "cannot fill a buffer");
	}
	struct wl_shm_pool *pool = wl_shm_create_pool(client.shm, fd, size);
	struct wl_buffer *buffer = wl_shm_pool_create_buffer(
		pool, 0, window->buffer_width, window->buffer_height, stride, WL_SHM_FORMAT_XRGB8888);
	wl_shm_pool_destroy(pool);
	close(fd);
	wl_buffer_add_listener(buffer, &listener, NULL);
	wl_surface_attach(window->surface, buffer, 0, 0);
	wl_surface_commit(window->surface);
}

static void set_mapping(const struct window *window) {
	wl_surface_set_buffer_scale(window->surface, window->scale);
	switch (window->options.mapping) {
	case MAPPING_PLAIN:
		break;
	case MAPPING_ROTATED:
		wl_surface_set_buffer_transform(window->surface, WL_OUTPUT_TRANSFORM_90);
		break;
	case MAPPING_VIEWPORT:
		wp_viewport_set_destination(window->viewport, window->width, window->height);
		break;
	case MAPPING_CROPPED:
		wp_viewport_set_source(window->viewport, 0, 0, wl_fixed_from_int(window->width / 2),
			wl_fixed_from_int(window->height));
		break;
	}
}

/* Repaints everything if the size or the scale has changed. */
static void follow_compositor(struct window *window) {
	const int32_t scale = window->options.ignores_scale ? 1 : client.scale;
	const bool is_due = window->width != window->next_width ||
		window->height != window->next_height || window->scale != scale ||
		(window->options.always_repaints && window->has_new_configure);
	if (!window->is_configured || !is_due) {
		return;
	}
	window->has_new_configure = false;
	window->width = window->next_width;
	window->height = window->next_height;
	window->scale = scale;
	window->repaints++;
	const struct rect all = {0, 0, window->width, window->height};
	const struct rect buffer = window_to_buffer(window, all);
	window->buffer_width = buffer.width;
	window->buffer_height = buffer.height;
	free(window->pixels);
	window->pixels = calloc((size_t)buffer.width * (size_t)buffer.height, sizeof(uint32_t));
	if (window->pixels == NULL) {
		err(EXIT_FAILURE, "cannot resize");
	}
	window_paint(window, all);
	set_mapping(window);
	wl_surface_damage_buffer(window->surface, 0, 0, INT32_MAX, INT32_MAX);
	window_commit(window);
}

void window_wait(int milliseconds) {
	const int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	// A time of zero would disarm it.
	const struct itimerspec time = {
		.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000L + 1}};
	if (timer < 0 || (milliseconds >= 0 && timerfd_settime(timer, 0, &time, NULL) != 0)) {
		err(EXIT_FAILURE, "cannot set a timer");
	}
	struct pollfd fds[] = {
		{.fd = timer, .events = POLLIN},
		{.fd = wl_display_get_fd(client.display), .events = POLLIN},
	};
	while (fds[0].revents == 0) {
		follow_compositor(&client.parent);
		follow_compositor(&client.window);
		wl_display_flush(client.display);
		if (poll(fds, 2, -1) > 0 && fds[1].revents != 0) {
			require_connection(wl_display_dispatch(client.display));
		}
	}
	close(timer);
}

static void request_size(struct window *window, int32_t width, int32_t height) {
	if (!window->options.ignores_size && width > 0 && height > 0) {
		window->next_width = width * (window->options.mapping == MAPPING_CROPPED ? 2 : 1);
		window->next_height = height;
	}
}

static void request_close(const struct window *window) {
	if (!window->options.ignores_close) {
		exit(EXIT_SUCCESS);
	}
}

static void on_size(void *data, struct xdg_toplevel *toplevel UNUSED, int32_t width, int32_t height,
	struct wl_array *states UNUSED) {
	request_size(data, width, height);
}

static void on_close(void *data, struct xdg_toplevel *toplevel UNUSED) {
	request_close(data);
}

static void on_configure(void *data, struct xdg_surface *xdg_surface, uint32_t serial) {
	xdg_surface_ack_configure(xdg_surface, serial);
	struct window *window = data;
	window->is_configured = window->has_new_configure = true;
}

static struct xdg_surface *create_xdg_surface(struct window *window) {
	static const struct xdg_surface_listener listener = {.configure = on_configure};
	struct xdg_surface *xdg_surface = xdg_wm_base_get_xdg_surface(client.wm_base, window->surface);
	xdg_surface_add_listener(xdg_surface, &listener, window);
	return xdg_surface;
}

static struct xdg_surface *make_toplevel(struct window *window) {
	static const struct xdg_toplevel_listener listener = {.configure = on_size, .close = on_close};
	struct xdg_surface *xdg_surface = create_xdg_surface(window);
	struct xdg_toplevel *toplevel = xdg_surface_get_toplevel(xdg_surface);
	xdg_toplevel_add_listener(toplevel, &listener, window);
	xdg_toplevel_set_title(toplevel, window->options.title);
	return xdg_surface;
}

static void on_layer_configure(void *data, struct zwlr_layer_surface_v1 *layer, uint32_t serial,
	uint32_t width, uint32_t height) {
	zwlr_layer_surface_v1_ack_configure(layer, serial);
	request_size(data, (int32_t)width, (int32_t)height);
	((struct window *)data)->is_configured = true;
}

static void on_layer_closed(void *data, struct zwlr_layer_surface_v1 *layer UNUSED) {
	request_close(data);
}

static void make_layer(struct window *window) {
	static const struct zwlr_layer_surface_v1_listener listener = {
		.configure = on_layer_configure, .closed = on_layer_closed};
	struct zwlr_layer_surface_v1 *layer = zwlr_layer_shell_v1_get_layer_surface(client.layer_shell,
		window->surface, NULL, ZWLR_LAYER_SHELL_V1_LAYER_TOP, window->options.title);
	zwlr_layer_surface_v1_add_listener(layer, &listener, window);
	zwlr_layer_surface_v1_set_size(layer, WIDTH, HEIGHT);
}

static void make_subsurface(struct window *window, const struct window *parent) {
	struct wl_subsurface *subsurface =
		wl_subcompositor_get_subsurface(client.subcompositor, window->surface, parent->surface);
	wl_subsurface_set_position(subsurface, CHILD_X, CHILD_Y);
	wl_subsurface_set_desync(subsurface);
	wl_surface_commit(parent->surface);
	window->is_configured = true;
}

static void make_popup(struct window *window, struct xdg_surface *parent) {
	struct xdg_positioner *positioner = xdg_wm_base_create_positioner(client.wm_base);
	xdg_positioner_set_size(positioner, WIDTH, HEIGHT);
	xdg_positioner_set_anchor_rect(positioner, CHILD_X, CHILD_Y, 1, 1);
	xdg_positioner_set_anchor(positioner, XDG_POSITIONER_ANCHOR_TOP_LEFT);
	xdg_positioner_set_gravity(positioner, XDG_POSITIONER_GRAVITY_BOTTOM_RIGHT);
	xdg_surface_get_popup(create_xdg_surface(window), parent, positioner);
	xdg_positioner_destroy(positioner);
}

static void create_surface(
	struct window *window, struct window_options options, int32_t width, int32_t height) {
	window->options = options;
	window->next_width = width;
	window->next_height = height;
	window->surface = wl_compositor_create_surface(client.compositor);
	window->viewport = wp_viewporter_get_viewport(client.viewporter, window->surface);
}

static void show(struct window *window) {
	wl_surface_commit(window->surface);
	while (!window->is_configured) {
		require_connection(wl_display_dispatch(client.display));
	}
	follow_compositor(window);
	window_sync();
}

struct window *window_open(struct window_options options) {
	struct window *window = &client.window, *parent = &client.parent;
	create_surface(window, options, WIDTH, HEIGHT);
	if (options.role == ROLE_TOPLEVEL) {
		make_toplevel(window);
	} else if (options.role == ROLE_LAYER) {
		make_layer(window);
	} else {
		create_surface(parent, options, PARENT_WIDTH, PARENT_HEIGHT);
		struct xdg_surface *xdg_parent = make_toplevel(parent);
		show(parent);
		if (options.role == ROLE_POPUP) {
			make_popup(window, xdg_parent);
		} else {
			make_subsurface(window, parent);
		}
	}
	show(window);
	return window;
}
