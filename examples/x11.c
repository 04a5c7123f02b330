/*
 * Opens an X11 window, and repaints only what moves in it. With libdamage installed:
 *
 *   cc x11.c $(pkg-config --cflags --libs damage-xcb) -lm -o x11
 * Then run ./x11.
 */
#include <damage/damage.h>
#include <damage/xcb.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
	WIDTH = 640,
	HEIGHT = 400,
	SQUARES = 40,
	SIDE = 12,
	FRAMES_PER_SECOND = 60
};

struct window {
	xcb_connection_t *connection;
	xcb_window_t id;
	xcb_atom_t wm_protocols, wm_delete_window;
	struct dmg_xcb_presenter *presenter;
	struct dmg_tracker *tracker;
	pixman_box32_t squares[SQUARES];
	int32_t width, height;
	bool is_visible, is_closed;
};

/* Each square swings a little faster than the last. Returns false if nothing more will move. */
static bool advance(struct window *window, double seconds) {
	for (int i = 0; i < SQUARES; i++) {
		const double swing = sin(2 * M_PI * seconds * (SQUARES + i) / 150);
		const int32_t x = window->width * (i + 1) / (SQUARES + 1) - SIDE / 2;
		const int32_t y = (int32_t)((window->height - SIDE) * (0.5 + 0.4 * swing));
		pixman_box32_t *square = &window->squares[i];
		if (x != square->x1 || y != square->y1) {
			// Damage where it was and where it is now.
			dmg_accumulator_add_box(dmg_tracker_damage(window->tracker), *square);
			*square = dmg_box_from_rect(x, y, SIDE, SIDE);
			dmg_accumulator_add_box(dmg_tracker_damage(window->tracker), *square);
		}
	}
	return window->height > SIDE;
}

/* Draws the scene only inside the repaint, which is what is stale in this buffer. */
static enum dmg_status paint(const struct window *window, const struct dmg_canvas *canvas) {
	const struct dmg_boxes repaint = dmg_frame_repaint(canvas->frame);
	const pixman_color_t background = {0x1400, 0x1800, 0x2400, 0xffff};
	enum dmg_status status = dmg_image_fill(canvas->image, repaint, background);
	for (int i = 0; i < SQUARES; i++) {
		const uint16_t blue = (uint16_t)(0xffff * i / SQUARES);
		const pixman_color_t color = {(uint16_t)(0xffff - blue), 0xa000, blue, 0xffff};
		for (size_t j = 0; j < repaint.count && status == DMG_OK; j++) {
			pixman_box32_t part;
			if (dmg_box_intersection(&part, window->squares[i], repaint.items[j])) {
				status = dmg_image_fill(canvas->image, (struct dmg_boxes){&part, 1}, color);
			}
		}
	}
	return status;
}

static xcb_atom_t intern_atom(xcb_connection_t *connection, const char *name) {
	xcb_intern_atom_reply_t *reply = xcb_intern_atom_reply(
		connection, xcb_intern_atom(connection, false, (uint16_t)strlen(name), name), NULL);
	const xcb_atom_t atom = reply != NULL ? reply->atom : XCB_ATOM_NONE;
	free(reply);
	return atom;
}

static enum dmg_status open_window(struct window *window, int screen_number) {
	xcb_connection_t *connection = window->connection;
	xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(connection));
	for (int i = 0; i < screen_number; i++) {
		xcb_screen_next(&screens);
	}
	const uint32_t events = XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_STRUCTURE_NOTIFY |
		XCB_EVENT_MASK_VISIBILITY_CHANGE;
	window->id = xcb_generate_id(connection);
	xcb_create_window(connection, XCB_COPY_FROM_PARENT, window->id, screens.data->root, 0, 0, WIDTH,
		HEIGHT, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, XCB_CW_EVENT_MASK, &events);
	static const char title[] = "Pendulum wave";
	xcb_change_property(connection, XCB_PROP_MODE_REPLACE, window->id, XCB_ATOM_WM_NAME,
		XCB_ATOM_STRING, 8, sizeof(title) - 1, title);
	// Ask the window manager for a message when the user closes the window.
	window->wm_protocols = intern_atom(connection, "WM_PROTOCOLS");
	window->wm_delete_window = intern_atom(connection, "WM_DELETE_WINDOW");
	xcb_change_property(connection, XCB_PROP_MODE_REPLACE, window->id, window->wm_protocols,
		XCB_ATOM_ATOM, 32, 1, &window->wm_delete_window);
	xcb_map_window(connection, window->id);
	return dmg_xcb_presenter_create(
		connection, window->id, window->tracker, NULL, &window->presenter);
}

static void handle_event(struct window *window, const xcb_generic_event_t *event) {
	// The presenter answers Expose, and learns here when the server has finished with a buffer.
	if (dmg_xcb_presenter_handle_event(window->presenter, event)) {
		return;
	}
	// The top bit marks an event that another client sent.
	switch (event->response_type & 0x7f) {
	case XCB_CONFIGURE_NOTIFY:
		window->width = ((const xcb_configure_notify_event_t *)event)->width;
		window->height = ((const xcb_configure_notify_event_t *)event)->height;
		break;
	case XCB_VISIBILITY_NOTIFY:
		window->is_visible =
			((const xcb_visibility_notify_event_t *)event)->state != XCB_VISIBILITY_FULLY_OBSCURED;
		break;
	case XCB_UNMAP_NOTIFY:
		window->is_visible = false;
		break;
	case XCB_CLIENT_MESSAGE: {
		const xcb_client_message_event_t *message = (const xcb_client_message_event_t *)event;
		window->is_closed |= message->type == window->wm_protocols &&
			message->data.data32[0] == window->wm_delete_window;
		break;
	}
	case XCB_DESTROY_NOTIFY:
		window->is_closed = true;
		break;
	}
}

/* Handles the events that have come. If there are none, sleeps until one does or the time is up. */
static void dispatch(struct window *window, int timeout_ms) {
	xcb_flush(window->connection);
	// Sending can read events into xcb's queue, where poll() would not see them.
	xcb_generic_event_t *event = xcb_poll_for_queued_event(window->connection);
	if (event == NULL && xcb_connection_has_error(window->connection) == 0) {
		const int fd = xcb_get_file_descriptor(window->connection);
		poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms);
		event = xcb_poll_for_event(window->connection);
	}
	for (; event != NULL; event = xcb_poll_for_event(window->connection)) {
		handle_event(window, event);
		free(event);
	}
}

static enum dmg_status draw_frame(const struct window *window) {
	struct dmg_canvas canvas;
	enum dmg_status status = dmg_xcb_presenter_begin(window->presenter, &canvas);
	if (status != DMG_OK) {
		return status;
	}
	status = paint(window, &canvas);
	if (status != DMG_OK) {
		dmg_xcb_presenter_abort(window->presenter);
		return status;
	}
	return dmg_xcb_presenter_commit(window->presenter, NULL);
}

static double now(void) {
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The core protocol has no frame callback, so a clock paces the frames while motion shows. */
static enum dmg_status run(struct window *window) {
	for (double next_frame = 0; !window->is_closed;) {
		if (window->is_visible && now() >= next_frame) {
			// A new size damages everything, and the presenter's buffers follow it.
			const enum dmg_status status =
				dmg_tracker_resize(window->tracker, window->width, window->height);
			if (status != DMG_OK) {
				return status;
			}
			const double frame = floor(now() * FRAMES_PER_SECOND);
			const bool is_moving = advance(window, frame / FRAMES_PER_SECOND);
			next_frame = is_moving ? (frame + 1) / FRAMES_PER_SECOND : 0;
		}
		// DMG_IDLE needs nothing. After DMG_NO_BUFFER the damage is kept, and an event will free a
		// buffer. DMG_ERROR_SERVER most likely means that the window is gone, which an event says.
		const enum dmg_status status = draw_frame(window);
		if (status < DMG_OK && status != DMG_ERROR_SERVER) {
			return status;
		}
		const bool is_paced = window->is_visible && (next_frame > 0 || status == DMG_ERROR_SERVER);
		dispatch(window, is_paced ? (int)ceil(fmax(next_frame - now(), 0) * 1000) : -1);
	}
	return DMG_OK;
}

int main(void) {
	// Otherwise, a write to a server that has gone would end the program without a message.
	signal(SIGPIPE, SIG_IGN);
	int screen_number;
	struct window window = {
		.connection = xcb_connect(NULL, &screen_number), .width = WIDTH, .height = HEIGHT};
	if (xcb_connection_has_error(window.connection) != 0) {
		fprintf(stderr, "x11: cannot connect to an X server; check DISPLAY\n");
		xcb_disconnect(window.connection);
		return 1;
	}
	enum dmg_status status = dmg_tracker_create(WIDTH, HEIGHT, NULL, &window.tracker);
	status = status == DMG_OK ? open_window(&window, screen_number) : status;
	status = status == DMG_OK ? run(&window) : status;
	if (status != DMG_OK) {
		fprintf(stderr, "x11: %s\n", dmg_status_text(status));
	}
	dmg_xcb_presenter_destroy(window.presenter);
	dmg_tracker_destroy(window.tracker);
	xcb_disconnect(window.connection);
	return status != DMG_OK;
}
