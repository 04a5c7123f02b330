/* Sends put requests, and matches completions and errors to them. */
#include "backend/xcb/transport.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/xcb/server.h"

enum {
	/* The limit without BIG-REQUESTS, which also fits the CPU's cache. */
	MAX_REQUEST_BYTES = 262140,
};

static void record_request(struct dmg_xcb_transport *transport, xcb_void_cookie_t cookie) {
	struct dmg_xcb_request_run *runs = transport->runs;
	if (transport->run_count > 0 && runs[transport->run_count - 1].last + 1 == cookie.sequence) {
		runs[transport->run_count - 1].last = cookie.sequence;
		return;
	}
	if (transport->run_count == DMG_XCB_REQUEST_RUNS) {
		// Merge the two oldest runs: claiming the caller's error is safer than missing our own.
		runs[1].first = runs[0].first;
		memmove(runs, runs + 1, --transport->run_count * sizeof(*runs));
	}
	runs[transport->run_count++] = (struct dmg_xcb_request_run){cookie.sequence, cookie.sequence};
}

static bool is_our_request(const struct dmg_xcb_transport *transport, uint32_t sequence) {
	for (size_t i = 0; i < transport->run_count; i++) {
		const struct dmg_xcb_request_run run = transport->runs[i];
		if (sequence - run.first <= run.last - run.first) {
			return true;
		}
	}
	return false;
}

static void set_up_shm(struct dmg_xcb_transport *transport) {
	xcb_connection_t *connection = transport->connection;
	for (size_t slot = 0; slot < DMG_MAX_BUFFERS; slot++) {
		transport->segments[slot].id = xcb_generate_id(connection);
	}
	transport->shm = dmg_xcb_probe_shm(connection, transport->segments[0].id);
	transport->uses_shm = transport->shm != NULL;
}

enum dmg_status dmg_xcb_transport_init(struct dmg_xcb_transport *transport,
	xcb_connection_t *connection, xcb_window_t window, bool try_shm) {
	*transport = (struct dmg_xcb_transport){
		.connection = connection, .window = window, .gc = xcb_generate_id(connection)};
	if (try_shm) {
		set_up_shm(transport);
	}
	if (!dmg_xcb_check(
			connection, xcb_create_gc_checked(connection, transport->gc, window, 0, NULL))) {
		return dmg_xcb_failure(connection);
	}
	const size_t limit = (size_t)xcb_get_setup(connection)->maximum_request_length * 4;
	transport->band_bytes =
		(limit < MAX_REQUEST_BYTES ? limit : MAX_REQUEST_BYTES) - sizeof(xcb_put_image_request_t);
	// Needed with MIT-SHM too, which can fail later. Untouched pages cost nothing.
	transport->band = calloc(1, transport->band_bytes);
	if (transport->band == NULL) {
		dmg_xcb_transport_finish(transport);
		return DMG_ERROR_NO_MEMORY;
	}
	return DMG_OK;
}

void dmg_xcb_transport_finish(struct dmg_xcb_transport *transport) {
	xcb_free_gc(transport->connection, transport->gc);
	free(transport->band);
}

static enum dmg_status share_buffer(void *owner, size_t slot, pixman_image_t *image, int fd) {
	(void)image;
	struct dmg_xcb_transport *transport = owner;
	struct dmg_xcb_segment *segment = &transport->segments[slot];
	segment->attached = transport->uses_shm;
	if (segment->attached) {
		record_request(transport, xcb_shm_attach_fd(transport->connection, segment->id, fd, true));
	} else {
		close(fd);
	}
	return DMG_OK;
}

static void unshare_buffer(void *owner, size_t slot) {
	struct dmg_xcb_transport *transport = owner;
	if (transport->segments[slot].attached) {
		dmg_xcb_detach(transport->connection, transport->segments[slot].id);
	}
}

const struct dmg_swapchain_hooks dmg_xcb_transport_hooks = {
	.share = share_buffer, .unshare = unshare_buffer};

static uint8_t depth_of(pixman_image_t *image) {
	const pixman_format_code_t format = pixman_image_get_format(image);
	return (uint8_t)PIXMAN_FORMAT_DEPTH(format);
}

static void put_shm(struct dmg_xcb_transport *transport, struct dmg_xcb_segment *segment,
	pixman_image_t *image, pixman_box32_t box, bool wants_completion) {
	const xcb_void_cookie_t cookie = xcb_shm_put_image(transport->connection, transport->window,
		transport->gc, (uint16_t)pixman_image_get_width(image),
		(uint16_t)pixman_image_get_height(image), (uint16_t)box.x1, (uint16_t)box.y1,
		(uint16_t)(box.x2 - box.x1), (uint16_t)(box.y2 - box.y1), (int16_t)box.x1, (int16_t)box.y1,
		depth_of(image), XCB_IMAGE_FORMAT_Z_PIXMAP, wants_completion, segment->id, 0);
	record_request(transport, cookie);
	segment->last_put = cookie.sequence;
}

static void put_band(struct dmg_xcb_transport *transport, pixman_image_t *image, int32_t x,
	int32_t y, int32_t width, int32_t height) {
	const pixman_format_code_t format = pixman_image_get_format(image);
	const size_t pixel_bytes = PIXMAN_FORMAT_BPP(format) / 8;
	const size_t stride = (size_t)pixman_image_get_stride(image);
	const size_t row_bytes = dmg_row_bytes(format, width);
	const uint8_t *pixels = (const uint8_t *)pixman_image_get_data(image) + (size_t)y * stride +
		(size_t)x * pixel_bytes;
	if (width != pixman_image_get_width(image)) {
		for (size_t row = 0; row < (size_t)height; row++) {
			memcpy(transport->band + row * row_bytes, pixels + row * stride,
				(size_t)width * pixel_bytes);
		}
		pixels = transport->band;
	}
	record_request(transport,
		xcb_put_image(transport->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, transport->window,
			transport->gc, (uint16_t)width, (uint16_t)height, (int16_t)x, (int16_t)y, 0,
			depth_of(image), (uint32_t)(row_bytes * (size_t)height), pixels));
}

static int32_t at_most(int32_t value, size_t limit) {
	return (size_t)value < limit ? value : (int32_t)limit;
}

static void put_in_bands(
	struct dmg_xcb_transport *transport, pixman_image_t *image, pixman_box32_t box) {
	const pixman_format_code_t format = pixman_image_get_format(image);
	// The protocol lets a server limit requests to 16 KB, which one row can exceed.
	const int32_t columns = at_most(box.x2 - box.x1, transport->band_bytes / sizeof(uint32_t));
	const int32_t rows =
		at_most(box.y2 - box.y1, transport->band_bytes / dmg_row_bytes(format, columns));
	for (int32_t y = box.y1; y < box.y2; y += rows) {
		for (int32_t x = box.x1; x < box.x2; x += columns) {
			put_band(transport, image, x, y, at_most(box.x2 - x, (size_t)columns),
				at_most(box.y2 - y, (size_t)rows));
		}
	}
}

bool dmg_xcb_transport_put(struct dmg_xcb_transport *transport, size_t slot, pixman_image_t *image,
	struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		if (transport->uses_shm) {
			// Requests run in order, so only the last needs a completion event.
			put_shm(
				transport, &transport->segments[slot], image, boxes.items[i], i + 1 == boxes.count);
		} else {
			put_in_bands(transport, image, boxes.items[i]);
		}
	}
	return transport->uses_shm && boxes.count > 0;
}

static enum dmg_xcb_outcome handle_error(
	struct dmg_xcb_transport *transport, const xcb_generic_error_t *error) {
	if (!is_our_request(transport, error->full_sequence)) {
		return DMG_XCB_NOT_OURS;
	}
	if (error->major_code == XCB_PUT_IMAGE) {
		return DMG_XCB_PUT_FAILED;
	}
	if (transport->shm == NULL || error->major_code != transport->shm->major_opcode) {
		return DMG_XCB_NOT_OURS;
	}
	if (error->minor_code == XCB_SHM_ATTACH_FD ||
		error->error_code == transport->shm->first_error + XCB_SHM_BAD_SEG) {
		transport->uses_shm = false;
		return DMG_XCB_SHM_FAILED;
	}
	return DMG_XCB_PUT_FAILED;
}

enum dmg_xcb_outcome dmg_xcb_transport_handle_event(
	struct dmg_xcb_transport *transport, const xcb_generic_event_t *event) {
	if (event->response_type == 0) {
		return handle_error(transport, (const xcb_generic_error_t *)event);
	}
	const bool completes = transport->shm != NULL &&
		event->response_type == transport->shm->first_event + XCB_SHM_COMPLETION &&
		((const xcb_shm_completion_event_t *)event)->drawable == transport->window &&
		is_our_request(transport, event->full_sequence);
	return completes ? DMG_XCB_PUT_DONE : DMG_XCB_NOT_OURS;
}
