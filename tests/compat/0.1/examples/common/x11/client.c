/* The X11 back end's connection, events and frames. */
#include "client.h"
#include "process.h"

#include <damage/xcb.h>
#include <poll.h>
#include <stdlib.h>
#include <xcb/present.h>

/* How long a window manager gets to choose the first size. It may never map the window. */
#define MAP_PATIENCE WINDOW_SECOND

static void handle_error(struct x11_client *client, const xcb_generic_error_t *error) {
	if (client->present_opcode && error->major_code == client->present_opcode) {
		client->present_opcode = 0;
		client->ready_time = WINDOW_AT_ONCE;
	} else if (!client->destroyed) {
		window_fail(client->window, "the X server refused request %u with error %u",
			error->major_code, error->error_code);
	}
}

static void handle_event(struct x11_client *client, const xcb_generic_event_t *event) {
	struct window *window = client->window;
	if (window->uses_gl && X11_EVENT_TYPE(event) == XCB_EXPOSE) {
		dmg_accumulator_add_all(dmg_tracker_damage(window->tracker));
		return;
	}
	if (client->presenter && dmg_xcb_presenter_handle_event(client->presenter, event)) {
		return;
	}
	switch (X11_EVENT_TYPE(event)) {
	case 0:
		handle_error(client, (const xcb_generic_error_t *)event);
		break;
	case XCB_CONFIGURE_NOTIFY: {
		const xcb_configure_notify_event_t *configure = (const void *)event;
		window->wanted_size.width = configure->width;
		window->wanted_size.height = configure->height;
		break;
	}
	case XCB_MAP_NOTIFY:
	case XCB_UNMAP_NOTIFY:
		client->mapped = X11_EVENT_TYPE(event) == XCB_MAP_NOTIFY;
		break;
	case XCB_VISIBILITY_NOTIFY:
		client->obscured =
			((const xcb_visibility_notify_event_t *)event)->state == XCB_VISIBILITY_FULLY_OBSCURED;
		break;
	case XCB_DESTROY_NOTIFY:
		client->destroyed = true;
		client->mapped = window->syncing = false;
		window_push_event(window, (struct window_event){.type = WINDOW_EVENT_CLOSE});
		break;
	case XCB_CLIENT_MESSAGE: {
		const xcb_client_message_event_t *message = (const void *)event;
		if (message->type != client->wm_protocols) {
			break;
		}
		if (message->data.data32[0] == client->wm_delete_window) {
			window_push_event(window, (struct window_event){.type = WINDOW_EVENT_CLOSE});
		} else if (message->data.data32[0] == XCB_NONE) {
			window->syncing = false;
		}
		break;
	}
	case XCB_GE_GENERIC:
		/* Completion is the only Present event that was asked for. EGL keeps its own apart. */
		if (((const xcb_ge_generic_event_t *)event)->extension == client->present_opcode) {
			client->ready_time = WINDOW_AT_ONCE;
		}
		break;
	default:
		x11_input_handle_event(client, event);
	}
}

/* Returns whether there were any. Writing can read events too, so the flush comes first. */
static bool handle_events(struct x11_client *client) {
	xcb_flush(client->connection);
	bool any = false;
	for (xcb_generic_event_t *event; (event = xcb_poll_for_event(client->connection)); any = true) {
		handle_event(client, event);
		free(event);
		client->window->stalled = false;
	}
	if (xcb_connection_has_error(client->connection)) {
		window_fail(client->window, "lost the connection to the X server");
	}
	return any;
}

static void x11_dispatch(struct window *window, int64_t deadline) {
	struct x11_client *client = window->state;
	const bool had_events = handle_events(client);
	if (window_failure(window)) {
		return;
	}
	if (window_poll(window, xcb_get_file_descriptor(client->connection), POLLIN,
			had_events ? WINDOW_AT_ONCE : deadline)) {
		handle_events(client);
	}
}

/* The window sends itself a message that names no protocol. Unlike a reply, it wakes the loop. */
static void x11_start_sync(struct window *window) {
	struct x11_client *client = window->state;
	const xcb_client_message_event_t message = {.response_type = XCB_CLIENT_MESSAGE,
		.format = 32,
		.window = client->id,
		.type = client->wm_protocols};
	xcb_send_event(client->connection, false, client->id, 0, (const char *)&message);
	window->syncing = !client->destroyed;
}

static void x11_request_size(struct window *window, int32_t width, int32_t height) {
	const struct x11_client *client = window->state;
	const uint32_t size[] = {(uint32_t)width, (uint32_t)height};
	xcb_configure_window(
		client->connection, client->id, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, size);
}

static void start_present(struct x11_client *client) {
	xcb_connection_t *connection = client->connection;
	const xcb_query_extension_reply_t *present =
		xcb_get_extension_data(connection, &xcb_present_id);
	if (!present || !present->present) {
		return;
	}
	xcb_discard_reply(connection, xcb_present_query_version(connection, 1, 0).sequence);
	client->present_opcode = present->major_opcode;
	xcb_present_select_input(connection, xcb_generate_id(connection), client->id,
		XCB_PRESENT_EVENT_MASK_COMPLETE_NOTIFY);
}

static bool connect_client(struct x11_client *client, int *screen_number) {
	process_survive_broken_pipes();
	/* xcb prints a server's reason for a refusal on lines of its own. */
	const int saved_stderr = process_mute_stderr();
	client->connection = xcb_connect(NULL, screen_number);
	process_restore_stderr(saved_stderr);
	if (!xcb_connection_has_error(client->connection)) {
		return true;
	}
	const char *name = getenv("DISPLAY");
	if (name && *name) {
		window_fail(client->window,
			"cannot connect to the X display '%s': it is not there, or it refuses this user", name);
	} else {
		window_fail(client->window, "cannot connect to an X display: DISPLAY is not set");
	}
	return false;
}

static void x11_open(struct window *window, const struct window_options *options) {
	struct x11_client *client = window->state = window_allocate(window, sizeof(*client));
	if (!client) {
		return;
	}
	client->window = window;
	int screen_number = 0;
	if (!connect_client(client, &screen_number)) {
		return;
	}
	x11_input_start(client);
	x11_create_toplevel(client, screen_number, options);
	if (window_failure(window)) {
		return;
	}
	start_present(client);

	const int64_t deadline = window_now() + MAP_PATIENCE;
	while (!client->mapped && !window_failure(window) && window_now() < deadline) {
		x11_dispatch(window, deadline);
	}
	if (!window_sync(window)) {
		return;
	}
	const struct dmg_xcb_presenter_options presenting = {
		.size = sizeof(presenting), .buffers = options->buffers};
	window_check(window, "present on X11",
		dmg_xcb_presenter_create(
			client->connection, client->id, window->tracker, &presenting, &client->presenter));
}

static void x11_close(struct window *window) {
	struct x11_client *client = window->state;
	dmg_xcb_presenter_destroy(client->presenter);
	keyboard_finish(&client->keys);
	xcb_disconnect(client->connection);
	free(client);
}

static int64_t x11_ready_time(const struct window *window) {
	const struct x11_client *client = window->state;
	return client->mapped && !client->obscured ? client->ready_time : WINDOW_NEVER;
}

static enum dmg_status x11_begin(struct window *window, struct dmg_canvas *canvas) {
	const struct x11_client *client = window->state;
	return dmg_xcb_presenter_begin(client->presenter, canvas);
}

static void x11_pace(struct window *window) {
	struct x11_client *client = window->state;
	if (client->present_opcode) {
		/* Any count divides by one, so this names the next vertical blank. */
		xcb_present_notify_msc(client->connection, client->id, 0, 0, 1, 0);
		xcb_flush(client->connection);
		client->ready_time = WINDOW_NEVER;
		return;
	}
	/* Counting from the last deadline keeps the rate exact, but lost time is not made up. */
	const int64_t next = client->ready_time + WINDOW_FRAME_PERIOD, now = window_now();
	client->ready_time = next > now ? next : now;
}

static enum dmg_status x11_commit(struct window *window, struct dmg_cover *sent) {
	const struct x11_client *client = window->state;
	return dmg_xcb_presenter_commit(client->presenter, sent);
}

static struct window_native x11_native(const struct window *window) {
	const struct x11_client *client = window->state;
	return (struct window_native){.display = client->connection,
		.id = client->id,
		.visual = client->visual,
		.screen = client->screen_number};
}

const struct window_driver x11_driver = {
	.open = x11_open,
	.close = x11_close,
	.dispatch = x11_dispatch,
	.ready_time = x11_ready_time,
	.begin = x11_begin,
	.commit = x11_commit,
	.after_commit = x11_pace,
	.native = x11_native,
	.request_size = x11_request_size,
	.start_sync = x11_start_sync,
};
