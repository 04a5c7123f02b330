#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client.h"

struct pane *pane_create(struct client *client, int32_t width, int32_t height) {
	struct pane **slot = wl_array_add(&client->panes, sizeof(*slot));
	ck_assert_ptr_nonnull(slot);
	*slot = malloc(sizeof(**slot));
	ck_assert_ptr_nonnull(*slot);
	**slot = (struct pane){
		.client = client,
		.surface = client_keep(client, wl_compositor_create_surface(client->compositor)),
		.image = picture_create(width, height),
		.format = WL_SHM_FORMAT_XRGB8888,
	};
	return *slot;
}

static void on_configure(void *data, struct xdg_surface *shell_surface, uint32_t serial) {
	struct pane *pane = data;
	xdg_surface_ack_configure(shell_surface, serial);
	pane->configured = true;
}

static void join_shell(struct pane *pane) {
	static const struct xdg_surface_listener listener = {.configure = on_configure};
	pane->shell_surface =
		client_keep(pane->client, xdg_wm_base_get_xdg_surface(pane->client->shell, pane->surface));
	xdg_surface_add_listener(pane->shell_surface, &listener, pane);
}

static void await_configure(struct pane *pane) {
	wl_surface_commit(pane->surface);
	client_await(pane->client, &pane->configured);
}

void pane_make_toplevel(struct pane *pane, const char *title) {
	join_shell(pane);
	xdg_toplevel_set_title(
		client_keep(pane->client, xdg_surface_get_toplevel(pane->shell_surface)), title);
	await_configure(pane);
}

void pane_make_popup(struct pane *pane, struct pane *parent, struct point at) {
	join_shell(pane);
	struct xdg_positioner *positioner = xdg_wm_base_create_positioner(pane->client->shell);
	xdg_positioner_set_size(
		positioner, pixman_image_get_width(pane->image), pixman_image_get_height(pane->image));
	xdg_positioner_set_anchor_rect(positioner, at.x - 4, at.y - 6, 4, 6);
	xdg_positioner_set_anchor(positioner, XDG_POSITIONER_ANCHOR_BOTTOM_RIGHT);
	xdg_positioner_set_gravity(positioner, XDG_POSITIONER_GRAVITY_BOTTOM_RIGHT);
	client_keep(pane->client,
		xdg_surface_get_popup(pane->shell_surface, parent->shell_surface, positioner));
	xdg_positioner_destroy(positioner);
	await_configure(pane);
}

void pane_make_subsurface(struct pane *pane, struct pane *parent, struct point at) {
	struct client *client = pane->client;
	pane->subsurface = client_keep(client,
		wl_subcompositor_get_subsurface(client->subcompositor, pane->surface, parent->surface));
	wl_subsurface_set_position(pane->subsurface, at.x, at.y);
}

struct pane *pane_open(struct client *client, const char *title, int32_t width, int32_t height) {
	struct pane *pane = pane_create(client, width, height);
	pane_make_toplevel(pane, title);
	pane_attach_whole(pane);
	pane_present(pane);
	return pane;
}

struct wp_viewport *pane_viewport(struct pane *pane) {
	return client_keep(
		pane->client, wp_viewporter_get_viewport(pane->client->viewporter, pane->surface));
}

void pane_attach_file(struct pane *pane, int fd, int32_t stride) {
	const int32_t width = pixman_image_get_width(pane->image);
	const int32_t height = pixman_image_get_height(pane->image);
	struct wl_shm_pool *pool = wl_shm_create_pool(pane->client->shm, fd, stride * height);
	struct wl_buffer *buffer = client_keep(
		pane->client, wl_shm_pool_create_buffer(pool, 0, width, height, stride, pane->format));
	wl_shm_pool_destroy(pool);
	wl_surface_attach(pane->surface, buffer, 0, 0);
}

void pane_attach(struct pane *pane) {
	const int32_t stride = pixman_image_get_stride(pane->image);
	const ssize_t bytes = stride * pixman_image_get_height(pane->image);
	const int fd = memfd_create("pane", MFD_CLOEXEC);
	ck_assert_int_eq(write(fd, pixman_image_get_data(pane->image), (size_t)bytes), bytes);
	pane_attach_file(pane, fd, stride);
	close(fd);
}

void pane_attach_whole(struct pane *pane) {
	pane_attach(pane);
	wl_surface_damage(pane->surface, 0, 0, INT32_MAX, INT32_MAX);
}

void pane_change(struct pane *pane, struct rect rect) {
	picture_scribble(pane->image, rect);
	pane_attach(pane);
	wl_surface_damage_buffer(pane->surface, rect.x, rect.y, rect.width, rect.height);
}

static void on_frame(void *data, struct wl_callback *callback, uint32_t time) {
	(void)callback;
	(void)time;
	((struct pane *)data)->frame_done = true;
}

void pane_commit(struct pane *pane) {
	static const struct wl_callback_listener listener = {.done = on_frame};
	pane->frame_done = false;
	wl_callback_add_listener(
		client_keep(pane->client, wl_surface_frame(pane->surface)), &listener, pane);
	wl_surface_commit(pane->surface);
}

void pane_present(struct pane *pane) {
	pane_commit(pane);
	client_await(pane->client, &pane->frame_done);
}

void pane_animate(struct pane *pane, int frames) {
	const int32_t across = pixman_image_get_width(pane->image) - 7;
	const int32_t down = pixman_image_get_height(pane->image) - 6;
	for (int i = 1; i <= frames; i++) {
		pane_change(pane, (struct rect){i * 37 % across, 1 + i * 23 % down, 7, 5});
		pane_present(pane);
	}
}
