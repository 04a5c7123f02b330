/* Clients' shared memory, and the compositor's own copies of it. */
#ifndef TOOLS_COMPOSITOR_BUFFER_H
#define TOOLS_COMPOSITOR_BUFFER_H

#include <damage/accumulator.h>
#include <wayland-server.h>

/* A reference to a wl_buffer that has not been copied yet. All zeroes means no buffer. */
struct buffer {
	/* NULL once the client has destroyed it. */
	struct wl_resource *resource;
	struct wl_listener destroyed;
	pixman_format_code_t format;
	int32_t width, height;
	/* A copy of its pixels, if the client destroyed it before it was read. */
	pixman_image_t *saved_pixels;
};

/* References a wl_buffer, or none for NULL. Posts a protocol error if it is invalid. */
bool buffer_set(struct buffer *buffer, struct wl_resource *resource);

/* Drops the reference without sending wl_buffer.release. */
void buffer_clear(struct buffer *buffer);

/* Drops the reference and sends wl_buffer.release. */
void buffer_release(struct buffer *buffer);

/* Moves `from` into `to`, which is cleared first. */
void buffer_move(struct buffer *to, struct buffer *from);

/*
 * Updates `*copy` inside `damage`, or everywhere for NULL. Reallocates it if it is missing or has
 * another size or format. Returns the number of pixels copied, or -1 on failure.
 */
int64_t buffer_copy(struct buffer *buffer, pixman_image_t **copy, const struct dmg_boxes *damage);

/*
 * Updates `copy` inside `declared`, and stores what differed in `*changes`, creating that if it is
 * NULL. Returns false and copies nothing if the size or format differs, or if out of memory.
 */
bool buffer_refine(struct buffer *buffer, pixman_image_t *copy, struct dmg_boxes declared,
	struct dmg_accumulator **changes);

/* Unreferences `*image`, which may be NULL, and sets it to NULL. */
void image_drop(pixman_image_t **image);

/* Whether the image exists with this format and size. */
bool image_fits(pixman_image_t *image, pixman_format_code_t format, int32_t width, int32_t height);

#endif
