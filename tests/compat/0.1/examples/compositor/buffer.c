#include "buffer.h"

#include <damage/pixels.h>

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

static bool transfer(pixman_image_t *copy, pixman_image_t *source, struct dmg_boxes boxes,
	struct dmg_accumulator *changes) {
	return (changes ? dmg_image_refine(copy, source, boxes, changes)
					: dmg_image_blit(copy, boxes, source, NULL, 0, 0)) == DMG_OK;
}

/* Given `changes`, it copies only what differs, and adds that to them. */
static bool read_pixels(struct buffer *buffer, pixman_image_t *copy, struct dmg_boxes boxes,
	struct dmg_accumulator *changes) {
	if (!buffer->resource) {
		return transfer(copy, buffer->rescued, boxes, changes);
	}
	/* If the pool was truncated, libwayland supplies zeroes and then drops the client. */
	struct wl_shm_buffer *shm = wl_shm_buffer_get(buffer->resource);
	wl_shm_buffer_begin_access(shm);
	pixman_image_t *source = pixman_image_create_bits(buffer->format, buffer->width, buffer->height,
		wl_shm_buffer_get_data(shm), wl_shm_buffer_get_stride(shm));
	const bool succeeded = transfer(copy, source, boxes, changes);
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
static void rescue_pixels(struct wl_listener *listener, void *data UNUSED) {
	struct buffer *buffer = wl_container_of(listener, buffer, destroyed);
	buffer_copy(buffer, &buffer->rescued, NULL);
	wl_list_remove(&listener->link);
	buffer->resource = NULL;
}

static void watch(struct buffer *buffer) {
	buffer->destroyed.notify = rescue_pixels;
	wl_resource_add_destroy_listener(buffer->resource, &buffer->destroyed);
}

/* libwayland compares the stride with the width in pixels, not in bytes. */
static bool has_sound_rows(struct wl_shm_buffer *shm) {
	const int32_t pixel = sizeof(uint32_t);
	const int32_t stride = wl_shm_buffer_get_stride(shm);
	return stride / pixel >= wl_shm_buffer_get_width(shm) && stride % pixel == 0 &&
		(uintptr_t)wl_shm_buffer_get_data(shm) % sizeof(uint32_t) == 0;
}

bool buffer_hold(struct buffer *buffer, struct wl_resource *resource) {
	buffer_forget(buffer);
	if (!resource) {
		return true;
	}
	struct wl_shm_buffer *shm = wl_shm_buffer_get(resource);
	if (!shm || !has_sound_rows(shm)) {
		wl_resource_post_error(resource, WL_SHM_ERROR_INVALID_STRIDE,
			"a buffer's stride must hold its width, and its stride and offset be whole pixels");
		return false;
	}
	const bool has_alpha = wl_shm_buffer_get_format(shm) == WL_SHM_FORMAT_ARGB8888;
	buffer->resource = resource;
	buffer->format = has_alpha ? PIXMAN_a8r8g8b8 : PIXMAN_x8r8g8b8;
	buffer->width = wl_shm_buffer_get_width(shm);
	buffer->height = wl_shm_buffer_get_height(shm);
	watch(buffer);
	return true;
}

void buffer_forget(struct buffer *buffer) {
	if (buffer->resource) {
		wl_list_remove(&buffer->destroyed.link);
	}
	image_drop(&buffer->rescued);
	*buffer = (struct buffer){0};
}

void buffer_release(struct buffer *buffer) {
	if (buffer->resource) {
		wl_buffer_send_release(buffer->resource);
	}
	buffer_forget(buffer);
}

void buffer_move(struct buffer *to, struct buffer *from) {
	if (to->resource == from->resource) {
		buffer_forget(to);
	} else {
		buffer_release(to);
	}
	*to = *from;
	from->rescued = NULL;
	buffer_forget(from);
	if (to->resource) {
		watch(to);
	}
}
