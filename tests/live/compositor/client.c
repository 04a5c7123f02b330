/* The in-process Wayland client: connection, globals and round trips. */
#include "client.h"

#include <stdlib.h>
#include <string.h>

void *client_own(struct client *client, void *proxy) {
	void **slot = wl_array_add(&client->proxies, sizeof(*slot));
	ck_assert(slot != NULL && proxy != NULL);
	*slot = proxy;
	return proxy;
}

static void on_global(
	void *data, struct wl_registry *registry, uint32_t name, const char *type, uint32_t offered) {
	struct client *client = data;
	const struct {
		const struct wl_interface *interface;
		uint32_t version;
		void *field;
	} wanted[] = {
		{&wl_compositor_interface, 4, &client->compositor},
		{&wl_subcompositor_interface, 1, &client->subcompositor},
		{&wl_shm_interface, 1, &client->shm},
		{&wl_seat_interface, 1, &client->seat},
		{&xdg_wm_base_interface, 3, &client->shell},
		{&wp_viewporter_interface, 1, &client->viewporter},
		{&wp_fractional_scale_manager_v1_interface, 1, &client->scales},
	};
	for (int i = 0; i < LENGTH(wanted); i++) {
		if (strcmp(type, wanted[i].interface->name) == 0) {
			ck_assert_uint_ge(offered, wanted[i].version);
			const void *proxy = client_own(
				client, wl_registry_bind(registry, name, wanted[i].interface, wanted[i].version));
			memcpy(wanted[i].field, &proxy, sizeof(proxy));
		}
	}
}

struct client *client_connect(const struct run *run) {
	static const struct wl_registry_listener listener = {.global = on_global};
	struct client *client = calloc(1, sizeof(*client));
	ck_assert_ptr_nonnull(client);
	client->display = wl_display_connect(run->socket);
	ck_assert_msg(client->display, "cannot connect to %s", run->socket);
	wl_registry_add_listener(
		client_own(client, wl_display_get_registry(client->display)), &listener, client);
	client_sync(client);
	ck_assert(client->compositor && client->subcompositor && client->shm && client->seat &&
		client->shell && client->viewporter && client->scales);
	return client;
}

void client_destroy(struct client *client) {
	struct test_window **window;
	wl_array_for_each (window, &client->windows) {
		pixman_image_unref((*window)->image);
		free(*window);
	}
	struct wl_proxy **proxy;
	wl_array_for_each (proxy, &client->proxies) {
		wl_proxy_destroy(*proxy);
	}
	wl_array_release(&client->windows);
	wl_array_release(&client->proxies);
	wl_display_disconnect(client->display);
	free(client);
}

void client_sync(struct client *client) {
	ck_assert_msg(wl_display_roundtrip(client->display) >= 0, "the client was dropped");
}

void client_await(struct client *client, const bool *flag) {
	struct live_wait wait = {0};
	for (client_sync(client); !*flag; client_sync(client)) {
		ck_assert_msg(live_keep_waiting(&wait), "the event never came");
	}
}
