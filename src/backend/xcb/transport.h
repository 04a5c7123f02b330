/* Sends pixels to an X11 window, through MIT-SHM or PutImage. */
#ifndef DMG_BACKEND_XCB_TRANSPORT_H
#define DMG_BACKEND_XCB_TRANSPORT_H

#include <xcb/shm.h>

#include "backend/swapchain.h"

enum {
	DMG_XCB_REQUEST_RUNS = 32,
};

/* Sequence numbers from first to last, both included. They wrap. */
struct dmg_xcb_request_run {
	uint32_t first, last;
};

struct dmg_xcb_segment {
	/* Kept for the slot's life: xcb waits for the server when it runs out of ids. */
	xcb_shm_seg_t id;
	bool attached;
	/* The request whose completion or error releases the buffer. */
	uint32_t last_put;
};

struct dmg_xcb_transport {
	xcb_connection_t *connection;
	xcb_window_t window;
	xcb_gcontext_t gc;

	bool uses_shm;
	/* NULL if MIT-SHM never worked. */
	const xcb_query_extension_reply_t *shm;
	struct dmg_xcb_segment segments[DMG_MAX_BUFFERS];

	/* The pixels of one PutImage. */
	uint8_t *band;
	size_t band_bytes;

	/* Our requests, oldest first, to tell their events and errors from the caller's. */
	struct dmg_xcb_request_run runs[DMG_XCB_REQUEST_RUNS];
	size_t run_count;
};

enum dmg_xcb_outcome {
	DMG_XCB_NOT_OURS,
	DMG_XCB_PUT_DONE,
	DMG_XCB_PUT_FAILED,
	/* Pixels were lost, and the transport has fallen back to PutImage. */
	DMG_XCB_SHM_FAILED,
};

/* For a swapchain whose owner is a transport. */
extern const struct dmg_swapchain_hooks dmg_xcb_transport_hooks;

/* Waits for the server. */
enum dmg_status dmg_xcb_transport_init(struct dmg_xcb_transport *transport,
	xcb_connection_t *connection, xcb_window_t window, bool try_shm);

void dmg_xcb_transport_finish(struct dmg_xcb_transport *transport);

/* Queues boxes that lie inside the slot's image. Returns whether the server will read it later. */
bool dmg_xcb_transport_put(struct dmg_xcb_transport *transport, size_t slot, pixman_image_t *image,
	struct dmg_boxes boxes);

enum dmg_xcb_outcome dmg_xcb_transport_handle_event(
	struct dmg_xcb_transport *transport, const xcb_generic_event_t *event);

/* Whether the server had finished reading the slot when it sent this event. */
static inline bool dmg_xcb_transport_is_done(
	const struct dmg_xcb_transport *transport, size_t slot, const xcb_generic_event_t *event) {
	return event->full_sequence - transport->segments[slot].last_put <= INT32_MAX;
}

#endif
