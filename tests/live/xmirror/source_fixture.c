/* An X11 source on a real server, and a copy of what it reports. */
#include "source_fixture.h"

#include <check.h>
#include <dlfcn.h>
#include <stdlib.h>

struct live_server *server;
struct x11_client client;
xcb_connection_t *connection;
struct dmg_xcb_source *source;
pixman_image_t *image, *copy;
uint64_t fetched_area;
void (*mid_fetch_hook)(void);
static xcb_window_t watched;

__attribute__((visibility("default"))) xcb_generic_error_t *xcb_request_check(
	xcb_connection_t *c, xcb_void_cookie_t cookie) {
	xcb_generic_error_t *(*real)(xcb_connection_t *, xcb_void_cookie_t);
	*(void **)&real = dlsym(RTLD_NEXT, "xcb_request_check");
	xcb_generic_error_t *error = real(c, cookie);
	void (*action)(void) = mid_fetch_hook;
	mid_fetch_hook = NULL;
	if (action != NULL) {
		action();
	}
	return error;
}

void connect_to(struct live_options options, xcb_rectangle_t geometry) {
	server = live_server_start(options);
	client = x11_client_start(server, geometry);
	connection = xcb_connect(server->display, NULL);
	source = NULL;
	copy = NULL;
}

void watch(xcb_window_t window, bool no_shm) {
	const struct dmg_xcb_source_options options = {.size = sizeof(options), .no_shm = no_shm};
	watched = window;
	ck_assert_int_eq(dmg_xcb_source_create(connection, window, &options, &source), DMG_OK);
}

void read_events(void) {
	free(xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), NULL));
	for (xcb_generic_event_t *event; (event = xcb_poll_for_event(connection)); free(event)) {
		ck_assert_int_ne(event->response_type, 0);
		const bool is_core = event->response_type <= XCB_GE_GENERIC;
		// Every core event that these tests select has its window in this place.
		const bool is_callers =
			is_core && ((const xcb_configure_notify_event_t *)event)->event == watched;
		ck_assert(dmg_xcb_source_handle_event(source, event) == (!is_callers && source != NULL));
	}
}

void stop(void) {
	dmg_xcb_source_destroy(source);
	source = NULL;
	read_events();
	if (copy != NULL) {
		pixman_image_unref(copy);
	}
	xcb_disconnect(connection);
	xcb_disconnect(client.connection);
	live_server_stop(server);
}

enum dmg_status fetch(void) {
	struct dmg_boxes boxes;
	const enum dmg_status status = dmg_xcb_source_fetch(source, &image, &boxes);
	if (status != DMG_OK) {
		return status;
	}
	const int width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	if (copy == NULL || pixman_image_get_width(copy) != width ||
		pixman_image_get_height(copy) != height) {
		if (copy != NULL) {
			pixman_image_unref(copy);
		}
		copy = pixman_image_create_bits(pixman_image_get_format(image), width, height, NULL, 0);
	}
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		pixman_image_composite32(PIXMAN_OP_SRC, image, NULL, copy, box.x1, box.y1, 0, 0, box.x1,
			box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
	fetched_area = dmg_boxes_area(boxes);
	return status;
}

enum dmg_status dispatch_and_fetch(void) {
	read_events();
	return fetch();
}
