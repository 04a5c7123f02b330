#include "artist.h"

#include <check.h>

void artist_do(const struct artist *artist, xcb_void_cookie_t cookie) {
	ck_assert_ptr_null(xcb_request_check(artist->connection, cookie));
}

struct artist artist_start(const struct live_server *server, xcb_rectangle_t place) {
	xcb_connection_t *connection = xcb_connect(server->display, NULL);
	ck_assert_int_eq(xcb_connection_has_error(connection), 0);
	const struct artist artist = {
		.connection = connection,
		.root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root,
		.window = xcb_generate_id(connection),
		.gc = xcb_generate_id(connection),
	};
	const uint32_t background = 0x336699;
	xcb_create_window(connection, XCB_COPY_FROM_PARENT, artist.window, artist.root, place.x,
		place.y, place.width, place.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT,
		XCB_CW_BACK_PIXEL, &background);
	xcb_create_gc(connection, artist.gc, artist.window, 0, NULL);
	artist_do(&artist, xcb_map_window_checked(connection, artist.window));
	return artist;
}

void artist_fill(const struct artist *artist, xcb_rectangle_t rect, uint32_t pixel) {
	xcb_change_gc(artist->connection, artist->gc, XCB_GC_FOREGROUND, &pixel);
	artist_do(artist,
		xcb_poly_fill_rectangle_checked(artist->connection, artist->window, artist->gc, 1, &rect));
}

void artist_place(const struct artist *artist, xcb_rectangle_t place) {
	const int32_t values[] = {place.x, place.y, place.width, place.height};
	artist_do(artist,
		xcb_configure_window_checked(artist->connection, artist->window,
			XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH |
				XCB_CONFIG_WINDOW_HEIGHT,
			values));
}
