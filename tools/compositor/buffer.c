/* Validates wl_shm buffers and copies pixels out of them. */
#include "buffer.h"

#include <damage/pixels.h>
#include <errno.h>

#include "resource.h"

void image_drop(pixman_image_t **image) {
	if (*image) {
		pixman_image_unref(*image);
		*image = NULL;
	}
}

bool image_fits(pixman_image_t *image, pixman_format_code_t format, int32_t width, int32_t height) {
	return image && pixman_image_get_format(image) == format &&
		pixman_image_get_width(image) == width && pixman_image_get_height(image) == height;
}

static bool copy_boxes(pixman_image_t *copy, pixman_image_t *source, struct dmg_boxes boxes,
	struct dmg_accumulator *changes) {
	return (changes ? dmg_image_refine(copy, source, boxes, changes)
					: dmg_image_blit(copy, boxes, source, NULL, 0, 0)) == DMG_OK;
}

/* libwayland allocates at the first access, hides a failure, and would abort at the end of it. */
static bool begin_access(struct wl_shm_buffer *shm) {
	errno = 0;
	wl_shm_buffer_begin_access(shm);
	return errno != ENOMEM;
}

/* With `changes`, copies only the pixels that differ, and adds them to it. */
static bool read_pixels(struct buffer *buffer, pixman_image_t *copy, struct dmg_boxes boxes,
	struct dmg_accumulator *changes) {
	if (!buffer->resource) {
		return copy_boxes(copy, buffer->saved_pixels, boxes, changes);
	}
	/* If the pool was truncated, libwayland maps zeroes and then disconnects the client. */
	struct wl_shm_buffer *shm = wl_shm_buffer_get(buffer->resource);
	if (!begin_access(shm)) {
		return false;
	}
	pixman_image_t *source = pixman_image_create_bits(buffer->format, buffer->width, buffer->height,
		wl_shm_buffer_get_data(shm), wl_shm_buffer_get_stride(shm));
	const bool succeeded = copy_boxes(copy, source, boxes, changes);
	image_drop(&source);
	wl_shm_buffer_end_access(shm);
	return succeeded;
}

int64_t buffer_copy(struct buffer *buffer, pixman_image_t **copy, const struct dmg_boxes *damage) {
	if (!image_fits(*copy, buffer->format, buffer->width, buffer->height)) {
		image_drop(copy);
		*copy = pixman_image_create_bits(buffer->format, buffer->width, buffer->height, NULL, 0);
		damage = NULL;
	}
	const pixman_box32_t whole = {0, 0, buffer->width, buffer->height};
	const struct dmg_boxes boxes = damage ? *damage : (struct dmg_boxes){&whole, 1};
	return read_pixels(buffer, *copy, boxes, NULL) ? (int64_t)dmg_boxes_area(boxes) : -1;
}

bool buffer_refine(struct buffer *buffer, pixman_image_t *copy, struct dmg_boxes declared,
	struct dmg_accumulator **changes) {
	if (!image_fits(copy, buffer->format, buffer->width, buffer->height) ||
		(!*changes && dmg_accumulator_create(0, 0, NULL, changes) != DMG_OK)) {
		return false;
	}
	dmg_accumulator_clear(*changes);
	return dmg_accumulator_resize(*changes, buffer->width, buffer->height) == DMG_OK &&
		read_pixels(buffer, copy, declared, *changes);
}

/* A client may destroy a wl_buffer before its release, and still have it shown. */
static void handle_buffer_destroy(struct wl_listener *listener, void *data UNUSED) {
	struct buffer *buffer = wl_container_of(listener, buffer, destroyed);
	if (buffer_copy(buffer, &buffer->saved_pixels, NULL) < 0) {
		image_drop(&buffer->saved_pixels);
	}
	wl_list_remove(&listener->link);
	buffer->resource = NULL;
}

static void listen_for_destroy(struct buffer *buffer) {
	buffer->destroyed.notify = handle_buffer_destroy;
	wl_resource_add_destroy_listener(buffer->resource, &buffer->destroyed);
}

/* libwayland compares the stride with the width in pixels, not in bytes. */
static bool has_valid_layout(struct wl_shm_buffer *shm) {
	const int32_t pixel = sizeof(uint32_t);
	const int32_t stride = wl_shm_buffer_get_stride(shm);
	return stride / pixel >= wl_shm_buffer_get_width(shm) && stride % pixel == 0 &&
		(uintptr_t)wl_shm_buffer_get_data(shm) % sizeof(uint32_t) == 0;
}

bool buffer_set(struct buffer *buffer, struct wl_resource *resource) {
	buffer_clear(buffer);
	if (!resource) {
		return true;
	}
	struct wl_shm_buffer *shm = wl_shm_buffer_get(resource);
	if (!shm || !has_valid_layout(shm)) {
		wl_resource_post_error(resource, WL_SHM_ERROR_INVALID_STRIDE,
			"a buffer's stride must hold its width, and its stride and offset be whole pixels");
		return false;
	}
	const bool has_alpha = wl_shm_buffer_get_format(shm) == WL_SHM_FORMAT_ARGB8888;
	buffer->resource = resource;
	buffer->format = has_alpha ? PIXMAN_a8r8g8b8 : PIXMAN_x8r8g8b8;
	buffer->width = wl_shm_buffer_get_width(shm);
	buffer->height = wl_shm_buffer_get_height(shm);
	listen_for_destroy(buffer);
	return true;
}

void buffer_clear(struct buffer *buffer) {
	if (buffer->resource) {
		wl_list_remove(&buffer->destroyed.link);
	}
	image_drop(&buffer->saved_pixels);
	*buffer = (struct buffer){0};
}

void buffer_release(struct buffer *buffer) {
	if (buffer->resource) {
		wl_buffer_send_release(buffer->resource);
	}
	buffer_clear(buffer);
}

void buffer_move(struct buffer *to, struct buffer *from) {
	buffer_clear(to);
	*to = *from;
	from->saved_pixels = NULL;
	buffer_clear(from);
	if (to->resource) {
		listen_for_destroy(to);
	}
}
