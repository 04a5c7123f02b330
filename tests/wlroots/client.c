/* The client's objects, and the pumping of both ends of its connection. */
#include "client.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

struct client client;
static struct wl_array proxies, surfaces;

static void *remember(struct wl_array *array, void *item) {
	*(void **)wl_array_add(array, sizeof(item)) = item;
	return item;
}

void *keep(void *proxy) {
	return remember(&proxies, proxy);
}

void destroy_object(void *proxy) {
	wl_proxy_marshal(proxy, 0);
}

void exchange(void) {
	// A request may be answered by an event that is answered in turn.
	for (int i = 0; i < 3; i++) {
		if (client.display != NULL) {
			wl_display_flush(client.display);
		}
		wl_event_loop_dispatch(wl_display_get_event_loop(server.display), 0);
		wl_display_flush_clients(server.display);
		while (client.display != NULL &&
			poll(&(struct pollfd){wl_display_get_fd(client.display), POLLIN, 0}, 1, 0) > 0) {
			ck_assert_int_ge(wl_display_dispatch(client.display), 0);
		}
	}
}

void settle(void) {
	bool is_busy = true;
	for (int round = 0; is_busy; round++) {
		ck_assert_msg(round < 10, "the frames do not stop");
		exchange();
		is_busy = false;
		for (int i = 0; i < server.screen_count; i++) {
			if (server.screens[i] != NULL && server.screens[i]->wlr.frame_pending) {
				refresh(server.screens[i]);
				is_busy = true;
			}
		}
	}
}

static void bind_global(void *data, struct wl_registry *registry, uint32_t name,
	const char *interface, uint32_t version) {
	(void)data, (void)version;
	const struct {
		const struct wl_interface *interface;
		void *place;
		uint32_t version;
	} globals[] = {
		{&wl_compositor_interface, &client.compositor, 6},
		{&wl_subcompositor_interface, &client.subcompositor, 1},
		{&wl_shm_interface, &client.shm, 1},
		{&xdg_wm_base_interface, &client.shell, 3},
		{&wp_viewporter_interface, &client.viewporter, 1},
		{&wp_alpha_modifier_v1_interface, &client.alpha_modifier, 1},
		{&wp_single_pixel_buffer_manager_v1_interface, &client.single_pixel, 1},
		{&wp_fractional_scale_manager_v1_interface, &client.fractional_scale, 1},
		{&wp_presentation_interface, &client.presentation, 1},
		{&zwlr_screencopy_manager_v1_interface, &client.screencopy, 2},
		{&wl_output_interface, &client.outputs[client.outputs[0] != NULL], 1},
	};
	for (int i = 0; i < LENGTH(globals); i++) {
		if (strcmp(interface, globals[i].interface->name) == 0) {
			void *proxy =
				keep(wl_registry_bind(registry, name, globals[i].interface, globals[i].version));
			memcpy(globals[i].place, (void *)&proxy, sizeof(proxy));
		}
	}
}

static void remove_global(void *data, struct wl_registry *registry, uint32_t name) {
	(void)data, (void)registry, (void)name;
}

void connect_client(void) {
	int ends[2];
	ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
	client = (struct client){
		.connection = wl_client_create(server.display, ends[0]),
		.display = wl_display_connect_to_fd(ends[1]),
	};
	wl_array_init(&proxies);
	wl_array_init(&surfaces);
	static const struct wl_registry_listener listener = {bind_global, remove_global};
	wl_registry_add_listener(keep(wl_display_get_registry(client.display)), &listener, NULL);
	exchange();
}

void disconnect_client(void) {
	if (client.display == NULL) {
		return;
	}
	void **item;
	wl_array_for_each (item, &proxies) {
		wl_proxy_destroy(*item);
	}
	wl_array_for_each (item, &surfaces) {
		free(*item);
	}
	wl_array_release(&proxies);
	wl_array_release(&surfaces);
	wl_display_disconnect(client.display);
	client.display = NULL;
}

/* The events of a surface, and of its buffers, callbacks, xdg surface and fractional scale. */
static int dispatch(const void *data, void *proxy, uint32_t opcode,
	const struct wl_message *message, union wl_argument *arguments) {
	(void)data, (void)opcode;
	struct surface *surface = wl_proxy_get_user_data(proxy);
	const char *name = message->name;
	if (strcmp(name, "enter") == 0 || strcmp(name, "leave") == 0) {
		surface->outputs ^= (void *)arguments[0].o == client.outputs[0] ? 1 : 2;
	} else if (strcmp(name, "preferred_buffer_scale") == 0) {
		surface->scale = arguments[0].i;
	} else if (strcmp(name, "preferred_scale") == 0) {
		surface->scale_120 = (int32_t)arguments[0].u;
	} else if (strcmp(name, "configure") == 0) {
		xdg_surface_ack_configure(proxy, arguments[0].u);
	}
	surface->callbacks += strcmp(name, "done") == 0;
	surface->releases += strcmp(name, "release") == 0;
	return 0;
}

static void *watch(struct surface *surface, void *proxy) {
	wl_proxy_add_dispatcher(proxy, dispatch, NULL, surface);
	return proxy;
}

struct wl_buffer *create_shm_buffer(
	int32_t width, int32_t height, bool has_alpha, uint32_t **pixels) {
	const int32_t size = 4 * width * height;
	const int fd = memfd_create("pool", 0);
	ck_assert_int_eq(ftruncate(fd, size), 0);
	*pixels = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	struct wl_shm_pool *pool = wl_shm_create_pool(client.shm, fd, size);
	struct wl_buffer *buffer = wl_shm_pool_create_buffer(pool, 0, width, height, 4 * width,
		has_alpha ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888);
	wl_shm_pool_destroy(pool);
	close(fd);
	return keep(buffer);
}

void attach(struct surface *surface) {
	const size_t width = (size_t)surface->width, height = (size_t)surface->height;
	uint32_t *pixels;
	struct wl_buffer *buffer =
		create_shm_buffer(surface->width, surface->height, surface->has_alpha, &pixels);
	for (size_t y = 0; y < height; y++) {
		memcpy(pixels + y * width, surface->pixels[y], 4 * width);
	}
	munmap(pixels, 4 * width * height);
	wl_surface_attach(surface->wl, watch(surface, buffer), 0, 0);
}

void fill(struct surface *surface, pixman_box32_t box, uint32_t color) {
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			surface->pixels[y][x] = color;
		}
	}
	wl_surface_damage_buffer(surface->wl, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	attach(surface);
}

void request_callback(struct surface *surface) {
	watch(surface, keep(wl_surface_frame(surface->wl)));
}

static struct surface *add_surface(void) {
	struct surface *surface = remember(&surfaces, calloc(1, sizeof(*surface)));
	struct wl_surface *wl = watch(surface, keep(wl_compositor_create_surface(client.compositor)));
	surface->wl = wl;
	surface->viewport = keep(wp_viewporter_get_viewport(client.viewporter, wl));
	surface->alpha = keep(wp_alpha_modifier_v1_get_surface(client.alpha_modifier, wl));
	watch(surface,
		keep(wp_fractional_scale_manager_v1_get_fractional_scale(client.fractional_scale, wl)));
	exchange();
	surface->wlr = wlr_surface_from_resource(
		wl_client_get_object(client.connection, wl_proxy_get_id((struct wl_proxy *)wl)));
	return surface;
}

static struct surface *map(struct surface *surface, pixman_box32_t box, uint32_t color) {
	if (surface->xdg != NULL) {
		wl_surface_commit(surface->wl);
		exchange();
		wlr_xdg_surface_schedule_configure(wlr_xdg_surface_try_from_wlr_surface(surface->wlr));
		exchange();
	}
	surface->width = box.x2 - box.x1;
	surface->height = box.y2 - box.y1;
	surface->has_alpha = color >> 24 != 0xff;
	fill(surface, (pixman_box32_t){0, 0, surface->width, surface->height}, color);
	wl_surface_commit(surface->wl);
	exchange();
	return surface;
}

static struct surface *add_xdg_surface(void) {
	struct surface *surface = add_surface();
	surface->xdg = watch(surface, keep(xdg_wm_base_get_xdg_surface(client.shell, surface->wl)));
	return surface;
}

struct surface *add_window(int32_t width, int32_t height, uint32_t color) {
	struct surface *surface = add_xdg_surface();
	surface->role = keep(xdg_surface_get_toplevel(surface->xdg));
	exchange();
	assert_ok(dmg_wlr_node_create_xdg_surface(
		server.root, wlr_xdg_surface_try_from_wlr_surface(surface->wlr), &surface->node));
	return map(surface, (pixman_box32_t){0, 0, width, height}, color);
}

struct surface *add_subsurface(struct surface *parent, pixman_box32_t box, uint32_t color) {
	struct surface *surface = add_surface();
	surface->subsurface =
		keep(wl_subcompositor_get_subsurface(client.subcompositor, surface->wl, parent->wl));
	wl_subsurface_set_position(surface->subsurface, box.x1, box.y1);
	return map(surface, box, color);
}

struct surface *add_popup(struct surface *parent, pixman_box32_t box, uint32_t color) {
	struct surface *surface = add_xdg_surface();
	struct xdg_positioner *positioner = xdg_wm_base_create_positioner(client.shell);
	xdg_positioner_set_size(positioner, box.x2 - box.x1, box.y2 - box.y1);
	xdg_positioner_set_anchor_rect(positioner, box.x1, box.y1, 1, 1);
	xdg_positioner_set_anchor(positioner, XDG_POSITIONER_ANCHOR_TOP_LEFT);
	xdg_positioner_set_gravity(positioner, XDG_POSITIONER_GRAVITY_BOTTOM_RIGHT);
	surface->role = keep(xdg_surface_get_popup(surface->xdg, parent->xdg, positioner));
	xdg_positioner_destroy(positioner);
	return map(surface, box, color);
}
