/* The in-process Wayland client: connection, globals and round trips. */
#include "client.h"

#include <stdarg.h>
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

struct global {
	const char *type;
	uint32_t name, version;
};

static void find_global(
	void *data, struct wl_registry *registry, uint32_t name, const char *type, uint32_t version) {
	(void)registry;
	struct global *global = data;
	if (strcmp(type, global->type) == 0) {
		global->name = name;
		global->version = version;
	}
}

void *client_bind(struct client *client, const struct wl_interface *interface, uint32_t version) {
	static const struct wl_registry_listener listener = {.global = find_global};
	struct global global = {.type = interface->name};
	struct wl_registry *registry = wl_display_get_registry(client->display);
	wl_registry_add_listener(registry, &listener, &global);
	client_sync(client);
	ck_assert_uint_ge(global.version, version);
	void *proxy = client_own(client, wl_registry_bind(registry, global.name, interface, version));
	wl_registry_destroy(registry);
	return proxy;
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

void client_expect_error(struct client *client, const struct wl_interface *object, uint32_t code) {
	ck_assert_msg(wl_display_roundtrip(client->display) < 0, "the client got no error");
	const struct wl_interface *actual = NULL;
	const uint32_t actual_code = wl_display_get_protocol_error(client->display, &actual, NULL);
	ck_assert_msg(actual != NULL, "the client was dropped without an error");
	ck_assert_str_eq(actual->name, object->name);
	ck_assert_uint_eq(actual_code, code);
}

static void ignore_log(const char *format, va_list values) {
	(void)format;
	(void)values;
}

void client_ignore_log(void) {
	wl_log_set_handler_client(ignore_log);
}

void client_await(struct client *client, const bool *flag) {
	struct live_wait wait = {0};
	for (client_sync(client); !*flag; client_sync(client)) {
		ck_assert_msg(live_keep_waiting(&wait), "the event never came");
	}
}
