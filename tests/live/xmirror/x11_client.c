/* An X11 client that draws into the window under test. */
#include "x11_client.h"

#include <check.h>

void x11_client_check(const struct x11_client *client, xcb_void_cookie_t cookie) {
	ck_assert_ptr_null(xcb_request_check(client->connection, cookie));
}

struct x11_client x11_client_start(const struct live_server *server, xcb_rectangle_t geometry) {
	xcb_connection_t *connection = xcb_connect(server->display, NULL);
	ck_assert_int_eq(xcb_connection_has_error(connection), 0);
	const struct x11_client client = {
		.connection = connection,
		.root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root,
		.window = xcb_generate_id(connection),
		.gc = xcb_generate_id(connection),
	};
	const uint32_t background = 0x336699;
	xcb_create_window(connection, XCB_COPY_FROM_PARENT, client.window, client.root, geometry.x,
		geometry.y, geometry.width, geometry.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT,
		XCB_COPY_FROM_PARENT, XCB_CW_BACK_PIXEL, &background);
	xcb_create_gc(connection, client.gc, client.window, 0, NULL);
	x11_client_check(&client, xcb_map_window_checked(connection, client.window));
	return client;
}

struct x11_client x11_client_add_child(
	const struct x11_client *parent, xcb_rectangle_t geometry, uint16_t border) {
	struct x11_client child = *parent;
	child.window = xcb_generate_id(child.connection);
	const uint32_t background = 0x996633;
	xcb_create_window(child.connection, XCB_COPY_FROM_PARENT, child.window, parent->window,
		geometry.x, geometry.y, geometry.width, geometry.height, border,
		XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, XCB_CW_BACK_PIXEL, &background);
	x11_client_check(&child, xcb_map_window_checked(child.connection, child.window));
	return child;
}

void x11_client_fill(const struct x11_client *client, xcb_rectangle_t rect, uint32_t pixel) {
	xcb_change_gc(client->connection, client->gc, XCB_GC_FOREGROUND, &pixel);
	x11_client_check(client,
		xcb_poly_fill_rectangle_checked(client->connection, client->window, client->gc, 1, &rect));
}

void x11_client_configure(const struct x11_client *client, xcb_rectangle_t geometry) {
	const int32_t values[] = {geometry.x, geometry.y, geometry.width, geometry.height};
	x11_client_check(client,
		xcb_configure_window_checked(client->connection, client->window,
			XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH |
				XCB_CONFIG_WINDOW_HEIGHT,
			values));
}
