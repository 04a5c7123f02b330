/*
 * Reads boxes of a window in one round trip.
 *
 * X.Org checks GetImage against the pixmap that holds the window, but ShmGetImage only against the
 * window and the screen. If a redirected ancestor is smaller, the server reads past its pixmap and
 * can crash. Clipping first is not enough, as the ancestor can shrink before the request arrives,
 * and grabbing the server would stall every other client. So for MIT-SHM, a window other than the
 * root is first copied to a pixmap of our own: the server clips CopyArea.
 */
#include "backend/xcb/grabber.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "backend/swapchain.h"
#include "backend/xcb/server.h"
#include "base/box.h"

/* The pending request for one box. */
struct grab {
	unsigned int sequence;
	size_t offset, bytes;
	void *reply;
	const uint8_t *pixels;
};

/* Whether the server would give the whole box. It is asked for two opposite corners. */
static bool has_pixels(const struct dmg_xcb_grabber *grabber, pixman_box32_t box) {
	const xcb_point_t corners[] = {
		{(int16_t)box.x1, (int16_t)box.y1}, {(int16_t)(box.x2 - 1), (int16_t)(box.y2 - 1)}};
	xcb_get_image_cookie_t cookies[2];
	for (size_t i = 0; i < 2; i++) {
		cookies[i] = xcb_get_image(grabber->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, grabber->window,
			corners[i].x, corners[i].y, 1, 1, UINT32_MAX);
	}
	bool has_both = true;
	for (size_t i = 0; i < 2; i++) {
		xcb_get_image_reply_t *reply = xcb_get_image_reply(grabber->connection, cookies[i], NULL);
		has_both = has_both && reply != NULL;
		free(reply);
	}
	return has_both;
}

enum dmg_status dmg_xcb_grabber_init(struct dmg_xcb_grabber *grabber, xcb_connection_t *connection,
	xcb_window_t window, xcb_window_t root, bool try_shm) {
	*grabber = (struct dmg_xcb_grabber){.connection = connection, .window = window, .root = root};
	// Rootless Xwayland's root has none, and there ShmGetImage succeeds without writing any.
	if (window == root && !has_pixels(grabber, (pixman_box32_t){0, 0, 1, 1})) {
		return xcb_connection_has_error(connection) != 0 ? DMG_ERROR_CONNECTION
														 : DMG_ERROR_UNSUPPORTED;
	}
	grabber->segment = xcb_generate_id(connection);
	grabber->pixmap = xcb_generate_id(connection);
	grabber->gc = xcb_generate_id(connection);
	grabber->uses_shm = try_shm && dmg_xcb_probe_shm(connection, grabber->segment) != NULL;
	return DMG_OK;
}

static bool is_staging(const struct dmg_xcb_grabber *grabber) {
	return !dmg_box_is_empty(grabber->staged);
}

static void free_pixmap(struct dmg_xcb_grabber *grabber) {
	xcb_connection_t *connection = grabber->connection;
	if (is_staging(grabber)) {
		dmg_xcb_discard_error(connection, xcb_free_gc_checked(connection, grabber->gc));
		dmg_xcb_discard_error(connection, xcb_free_pixmap_checked(connection, grabber->pixmap));
		grabber->staged = (pixman_box32_t){0};
	}
}

void dmg_xcb_grabber_finish(struct dmg_xcb_grabber *grabber) {
	free_pixmap(grabber);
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

/* The pixmap is cleared, because CopyArea skips the parts that other windows cover. */
static bool ensure_pixmap(
	struct dmg_xcb_grabber *grabber, pixman_format_code_t format, pixman_box32_t readable) {
	if (grabber->window == grabber->root || dmg_box_equal(readable, grabber->staged)) {
		return true;
	}
	free_pixmap(grabber);
	if (dmg_box_is_empty(readable)) {
		return true;
	}
	xcb_connection_t *connection = grabber->connection;
	const xcb_rectangle_t all = {.width = (uint16_t)(readable.x2 - readable.x1),
		.height = (uint16_t)(readable.y2 - readable.y1)};
	const uint32_t values[] = {XCB_SUBWINDOW_MODE_INCLUDE_INFERIORS, false};
	grabber->staged = readable;
	dmg_xcb_discard_error(connection,
		xcb_create_pixmap_checked(connection, (uint8_t)PIXMAN_FORMAT_DEPTH(format), grabber->pixmap,
			grabber->root, all.width, all.height));
	dmg_xcb_discard_error(connection,
		xcb_create_gc_checked(connection, grabber->gc, grabber->pixmap,
			XCB_GC_SUBWINDOW_MODE | XCB_GC_GRAPHICS_EXPOSURES, values));
	return dmg_xcb_check(connection,
		xcb_poly_fill_rectangle_checked(connection, grabber->pixmap, grabber->gc, 1, &all));
}

static struct grab request(const struct dmg_xcb_grabber *grabber, pixman_format_code_t format,
	pixman_box32_t box, size_t offset) {
	const int16_t x = (int16_t)box.x1, y = (int16_t)box.y1;
	const int16_t staged_x = (int16_t)(x - grabber->staged.x1);
	const int16_t staged_y = (int16_t)(y - grabber->staged.y1);
	const uint16_t width = (uint16_t)(box.x2 - box.x1), height = (uint16_t)(box.y2 - box.y1);
	struct grab grab = {.offset = offset, .bytes = dmg_row_bytes(format, width) * height};
	if (is_staging(grabber)) {
		dmg_xcb_discard_error(grabber->connection,
			xcb_copy_area_checked(grabber->connection, grabber->window, grabber->pixmap,
				grabber->gc, x, y, staged_x, staged_y, width, height));
	}
	if (grabber->uses_shm) {
		const xcb_shm_get_image_cookie_t cookie = xcb_shm_get_image(grabber->connection,
			is_staging(grabber) ? grabber->pixmap : grabber->window, staged_x, staged_y, width,
			height, UINT32_MAX, XCB_IMAGE_FORMAT_Z_PIXMAP, grabber->segment, (uint32_t)offset);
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

enum dmg_status dmg_xcb_grabber_get(struct dmg_xcb_grabber *grabber, pixman_image_t *image,
	pixman_box32_t readable, struct dmg_boxes boxes) {
	const pixman_format_code_t format = pixman_image_get_format(image);
	if (grabber->uses_shm &&
		!(ensure_segment(grabber, image) && ensure_pixmap(grabber, format, readable))) {
		disable_shm(grabber);
	}
	// Every request goes out before the first wait, so that they share one round trip.
	struct grab grabs[DMG_XCB_MAX_GRAB_BOXES];
	for (size_t i = 0, offset = 0; i < boxes.count; i++) {
		grabs[i] = request(grabber, format, boxes.items[i], offset);
		offset += grabs[i].bytes;
	}
	// CopyArea does not fail for pixels that are gone.
	bool complete = !is_staging(grabber) || boxes.count == 0 || has_pixels(grabber, readable);
	bool shm_failed = false;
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
