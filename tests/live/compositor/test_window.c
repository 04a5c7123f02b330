/* The in-process client's surfaces: roles, shm buffers, damage and frame callbacks. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client.h"
#include "wlr-layer-shell-unstable-v1-client-protocol.h"

struct test_window *test_window_create(struct client *client, int32_t width, int32_t height) {
	struct test_window **slot = wl_array_add(&client->windows, sizeof(*slot));
	ck_assert_ptr_nonnull(slot);
	*slot = malloc(sizeof(**slot));
	ck_assert_ptr_nonnull(*slot);
	**slot = (struct test_window){
		.client = client,
		.surface = client_own(client, wl_compositor_create_surface(client->compositor)),
		.image = image_create_noise(width, height),
		.format = WL_SHM_FORMAT_XRGB8888,
	};
	return *slot;
}

static void on_configure(void *data, struct xdg_surface *shell_surface, uint32_t serial) {
	struct test_window *window = data;
	xdg_surface_ack_configure(shell_surface, serial);
	window->configured = true;
	window->serial = serial;
}

static void create_xdg_surface(struct test_window *window) {
	static const struct xdg_surface_listener listener = {.configure = on_configure};
	window->shell_surface = client_own(
		window->client, xdg_wm_base_get_xdg_surface(window->client->shell, window->surface));
	xdg_surface_add_listener(window->shell_surface, &listener, window);
}

static void await_configure(struct test_window *window) {
	wl_surface_commit(window->surface);
	client_await(window->client, &window->configured);
}

void test_window_make_toplevel(struct test_window *window, const char *title) {
	create_xdg_surface(window);
	window->toplevel = client_own(window->client, xdg_surface_get_toplevel(window->shell_surface));
	xdg_toplevel_set_title(window->toplevel, title);
	await_configure(window);
}

static void on_place(
	void *data, struct xdg_popup *popup, int32_t x, int32_t y, int32_t width, int32_t height) {
	(void)popup;
	((struct test_window *)data)->place = (struct rect){x, y, width, height};
}

static void on_popup_done(void *data, struct xdg_popup *popup) {
	(void)data;
	(void)popup;
}

void test_window_make_popup_with(
	struct test_window *window, struct test_window *parent, struct xdg_positioner *positioner) {
	static const struct xdg_popup_listener listener = {
		.configure = on_place, .popup_done = on_popup_done};
	create_xdg_surface(window);
	struct xdg_popup *popup = client_own(window->client,
		xdg_surface_get_popup(window->shell_surface, parent->shell_surface, positioner));
	xdg_popup_add_listener(popup, &listener, window);
	if (parent->layer) {
		zwlr_layer_surface_v1_get_popup(parent->layer, popup);
	}
	xdg_positioner_destroy(positioner);
	await_configure(window);
}

void test_window_make_popup(
	struct test_window *window, struct test_window *parent, struct point at) {
	struct xdg_positioner *positioner = xdg_wm_base_create_positioner(window->client->shell);
	xdg_positioner_set_size(
		positioner, pixman_image_get_width(window->image), pixman_image_get_height(window->image));
	xdg_positioner_set_anchor_rect(positioner, at.x - 4, at.y - 6, 4, 6);
	xdg_positioner_set_anchor(positioner, XDG_POSITIONER_ANCHOR_BOTTOM_RIGHT);
	xdg_positioner_set_gravity(positioner, XDG_POSITIONER_GRAVITY_BOTTOM_RIGHT);
	test_window_make_popup_with(window, parent, positioner);
}

void test_window_make_subsurface(
	struct test_window *window, struct test_window *parent, struct point at) {
	struct client *client = window->client;
	window->subsurface = client_own(client,
		wl_subcompositor_get_subsurface(client->subcompositor, window->surface, parent->surface));
	wl_subsurface_set_position(window->subsurface, at.x, at.y);
}

struct test_window *test_window_open(
	struct client *client, const char *title, int32_t width, int32_t height) {
	struct test_window *window = test_window_create(client, width, height);
	test_window_make_toplevel(window, title);
	test_window_attach_whole(window);
	test_window_present(window);
	return window;
}

struct wp_viewport *test_window_viewport(struct test_window *window) {
	return client_own(
		window->client, wp_viewporter_get_viewport(window->client->viewporter, window->surface));
}

void test_window_attach_file(struct test_window *window, int fd, int32_t stride) {
	const int32_t width = pixman_image_get_width(window->image);
	const int32_t height = pixman_image_get_height(window->image);
	struct wl_shm_pool *pool = wl_shm_create_pool(window->client->shm, fd, stride * height);
	window->buffer = client_own(
		window->client, wl_shm_pool_create_buffer(pool, 0, width, height, stride, window->format));
	wl_shm_pool_destroy(pool);
	wl_surface_attach(window->surface, window->buffer, 0, 0);
}

void test_window_attach(struct test_window *window) {
	const int32_t stride = pixman_image_get_stride(window->image);
	const ssize_t bytes = stride * pixman_image_get_height(window->image);
	const int fd = memfd_create("window", MFD_CLOEXEC);
	ck_assert_int_eq(write(fd, pixman_image_get_data(window->image), (size_t)bytes), bytes);
	test_window_attach_file(window, fd, stride);
	close(fd);
}

void test_window_attach_whole(struct test_window *window) {
	test_window_attach(window);
	wl_surface_damage(window->surface, 0, 0, INT32_MAX, INT32_MAX);
}

void test_window_change(struct test_window *window, struct rect rect) {
	image_randomize(window->image, rect);
	test_window_attach(window);
	wl_surface_damage_buffer(window->surface, rect.x, rect.y, rect.width, rect.height);
}

static void on_frame(void *data, struct wl_callback *callback, uint32_t time) {
	(void)time;
	struct test_window *window = data;
	window->frame_done |= callback == window->frame;
}

void test_window_commit(struct test_window *window) {
	static const struct wl_callback_listener listener = {.done = on_frame};
	window->frame_done = false;
	window->frame = client_own(window->client, wl_surface_frame(window->surface));
	wl_callback_add_listener(window->frame, &listener, window);
	wl_surface_commit(window->surface);
}

void test_window_present(struct test_window *window) {
	test_window_commit(window);
	client_await(window->client, &window->frame_done);
}

void test_window_animate(struct test_window *window, int frames) {
	const int32_t across = pixman_image_get_width(window->image) - 7;
	const int32_t down = pixman_image_get_height(window->image) - 6;
	for (int i = 1; i <= frames; i++) {
		test_window_change(window, (struct rect){i * 37 % across, 1 + i * 23 % down, 7, 5});
		test_window_present(window);
	}
}
