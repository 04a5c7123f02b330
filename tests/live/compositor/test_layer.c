/* Layer surfaces, which acknowledge each configure and keep its size in `place`. */
#include "test_layer.h"

static void on_configure(void *data, struct zwlr_layer_surface_v1 *layer, uint32_t serial,
	uint32_t width, uint32_t height) {
	struct test_window *window = data;
	zwlr_layer_surface_v1_ack_configure(layer, serial);
	window->place = (struct rect){0, 0, (int32_t)width, (int32_t)height};
	window->configured = true;
}

void test_layer_make(struct test_window *window, struct layer_rules rules) {
	static const struct zwlr_layer_surface_v1_listener listener = {.configure = on_configure};
	struct zwlr_layer_shell_v1 *shell =
		client_bind(window->client, &zwlr_layer_shell_v1_interface, 4);
	struct zwlr_layer_surface_v1 *layer = window->layer = client_own(window->client,
		zwlr_layer_shell_v1_get_layer_surface(shell, window->surface, NULL, rules.layer, "bar"));
	zwlr_layer_surface_v1_add_listener(layer, &listener, window);
	zwlr_layer_surface_v1_set_anchor(layer, rules.anchor);
	zwlr_layer_surface_v1_set_size(layer, rules.width, rules.height);
	zwlr_layer_surface_v1_set_exclusive_zone(layer, rules.zone);
	zwlr_layer_surface_v1_set_margin(layer, rules.top, rules.right, rules.bottom, rules.left);
	zwlr_layer_surface_v1_set_keyboard_interactivity(layer, rules.keyboard);
}

void test_layer_map(struct test_window *window) {
	window->configured = false;
	wl_surface_commit(window->surface);
	client_await(window->client, &window->configured);
	pixman_image_unref(window->image);
	window->image = image_create_noise(window->place.width, window->place.height);
	test_window_attach_whole(window);
	test_window_commit(window);
	client_sync(window->client);
}

struct test_window *test_layer_open(struct client *client, struct layer_rules rules) {
	struct test_window *window = test_window_create(client, 1, 1);
	test_layer_make(window, rules);
	test_layer_map(window);
	return window;
}

void test_layer_unmap(struct test_window *window) {
	wl_surface_attach(window->surface, NULL, 0, 0);
	wl_surface_commit(window->surface);
	client_sync(window->client);
}
