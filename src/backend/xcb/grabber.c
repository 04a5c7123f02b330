/* Reads boxes of a window in one round trip. */
#include "backend/xcb/grabber.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "backend/swapchain.h"
#include "backend/xcb/server.h"

/* The pending request for one box. */
struct grab {
	unsigned int sequence;
	size_t offset, bytes;
	void *reply;
	const uint8_t *pixels;
};

void dmg_xcb_grabber_init(struct dmg_xcb_grabber *grabber, xcb_connection_t *connection,
	xcb_window_t window, bool try_shm) {
	*grabber = (struct dmg_xcb_grabber){
		.connection = connection, .window = window, .segment = xcb_generate_id(connection)};
	grabber->uses_shm = try_shm && dmg_xcb_probe_shm(connection, grabber->segment) != NULL;
}

void dmg_xcb_grabber_finish(struct dmg_xcb_grabber *grabber) {
	if (grabber->shared != NULL) {
		dmg_xcb_detach(grabber->connection, grabber->segment);
		munmap(grabber->shared, grabber->shared_bytes);
		grabber->shared = NULL;
	}
}

static void disable_shm(struct dmg_xcb_grabber *grabber) {
	dmg_xcb_grabber_finish(grabber);
	grabber->uses_shm = false;
}

static bool ensure_segment(struct dmg_xcb_grabber *grabber, pixman_image_t *image) {
	// Even with row padding, disjoint boxes need at most 32 bits a pixel.
	const uint64_t bytes = (uint64_t)pixman_image_get_width(image) *
		(uint64_t)pixman_image_get_height(image) * sizeof(uint32_t);
	if (grabber->shared != NULL && grabber->shared_bytes == bytes) {
		return true;
	}
	dmg_xcb_grabber_finish(grabber);
	if (bytes > INT32_MAX) {
		return false;
	}
	int fd;
	grabber->shared_bytes = (size_t)bytes;
	grabber->shared = dmg_sealed_memory_map(grabber->shared_bytes, &fd);
	return grabber->shared != NULL &&
		dmg_xcb_check(grabber->connection,
			xcb_shm_attach_fd_checked(grabber->connection, grabber->segment, fd, false));
}

static struct grab request(const struct dmg_xcb_grabber *grabber, pixman_format_code_t format,
	pixman_box32_t box, size_t offset) {
	const int16_t x = (int16_t)box.x1, y = (int16_t)box.y1;
	const uint16_t width = (uint16_t)(box.x2 - box.x1), height = (uint16_t)(box.y2 - box.y1);
	struct grab grab = {.offset = offset, .bytes = dmg_row_bytes(format, width) * height};
	if (grabber->uses_shm) {
		const xcb_shm_get_image_cookie_t cookie =
			xcb_shm_get_image(grabber->connection, grabber->window, x, y, width, height, UINT32_MAX,
				XCB_IMAGE_FORMAT_Z_PIXMAP, grabber->segment, (uint32_t)offset);
		grab.sequence = cookie.sequence;
	} else {
		const xcb_get_image_cookie_t cookie = xcb_get_image(grabber->connection,
			XCB_IMAGE_FORMAT_Z_PIXMAP, grabber->window, x, y, width, height, UINT32_MAX);
		grab.sequence = cookie.sequence;
	}
	return grab;
}

/* Sets `pixels` on success. Returns the server's error, or 0. */
static uint8_t receive(const struct dmg_xcb_grabber *grabber, struct grab *grab) {
	xcb_generic_error_t *error = NULL;
	if (grabber->uses_shm) {
		xcb_shm_get_image_reply_t *reply = xcb_shm_get_image_reply(
			grabber->connection, (xcb_shm_get_image_cookie_t){grab->sequence}, &error);
		if (reply != NULL && reply->size == grab->bytes) {
			grab->pixels = grabber->shared + grab->offset;
		}
		grab->reply = reply;
	} else {
		xcb_get_image_reply_t *reply = xcb_get_image_reply(
			grabber->connection, (xcb_get_image_cookie_t){grab->sequence}, &error);
		if (reply != NULL && (size_t)reply->length * 4 == grab->bytes) {
			grab->pixels = xcb_get_image_data(reply);
		}
		grab->reply = reply;
	}
	const uint8_t code = error != NULL ? error->error_code : 0;
	free(error);
	return code;
}

static void unpack(pixman_image_t *image, pixman_box32_t box, const uint8_t *pixels) {
	const pixman_format_code_t format = pixman_image_get_format(image);
	const size_t pixel_bytes = PIXMAN_FORMAT_BPP(format) / 8;
	const size_t stride = (size_t)pixman_image_get_stride(image);
	const size_t row_bytes = dmg_row_bytes(format, box.x2 - box.x1);
	uint8_t *left = (uint8_t *)pixman_image_get_data(image) + (size_t)box.x1 * pixel_bytes;
	for (int32_t y = box.y1; y < box.y2; y++, pixels += row_bytes) {
		memcpy(left + (size_t)y * stride, pixels, (size_t)(box.x2 - box.x1) * pixel_bytes);
	}
}

enum dmg_status dmg_xcb_grabber_get(
	struct dmg_xcb_grabber *grabber, pixman_image_t *image, struct dmg_boxes boxes) {
	if (grabber->uses_shm && !ensure_segment(grabber, image)) {
		disable_shm(grabber);
	}
	// Every request goes out before the first wait, so that they share one round trip.
	struct grab grabs[DMG_XCB_MAX_GRAB_BOXES];
	for (size_t i = 0, offset = 0; i < boxes.count; i++) {
		grabs[i] = request(grabber, pixman_image_get_format(image), boxes.items[i], offset);
		offset += grabs[i].bytes;
	}
	bool complete = true, shm_failed = false;
	for (size_t i = 0; i < boxes.count; i++) {
		const uint8_t error = receive(grabber, &grabs[i]);
		complete = complete && grabs[i].pixels != NULL;
		shm_failed = shm_failed || (error != 0 && error != XCB_MATCH && error != XCB_DRAWABLE);
	}
	for (size_t i = 0; i < boxes.count; i++) {
		if (complete) {
			unpack(image, boxes.items[i], grabs[i].pixels);
		}
		free(grabs[i].reply);
	}
	if (shm_failed) {
		disable_shm(grabber);
	}
	return complete ? DMG_OK : dmg_xcb_failure(grabber->connection);
}
