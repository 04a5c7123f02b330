/* Clients' shared memory, and the compositor's own copies of it. */
#ifndef EXAMPLES_COMPOSITOR_BUFFER_H
#define EXAMPLES_COMPOSITOR_BUFFER_H

#include <damage/accumulator.h>
#include <wayland-server.h>

/* A wl_buffer that waits to be copied. All zeroes is none. */
struct buffer {
	/* NULL once the client has destroyed it. */
	struct wl_resource *resource;
	struct wl_listener destroyed;
	pixman_format_code_t format;
	int32_t width, height;
	/* Its pixels, if it was destroyed while it waited. */
	pixman_image_t *rescued;
};

/* Takes hold of a wl_buffer, or of none for NULL. If it is unsound, tells the client instead. */
bool buffer_hold(struct buffer *buffer, struct wl_resource *resource);

/* Lets go without a word to the client. */
void buffer_forget(struct buffer *buffer);

/* Lets go and tells the client that it may draw again. */
void buffer_release(struct buffer *buffer);

/* Moves `from` into `to`, releasing what that replaces. */
void buffer_move(struct buffer *to, struct buffer *from);

/*
 * Brings a copy up to date inside `damage`, or all over for NULL. A copy that is missing or of
 * another size or format is made anew. Returns the number of pixels copied, or -1 on failure.
 */
int64_t buffer_copy(struct buffer *buffer, pixman_image_t **copy, const struct dmg_boxes *damage);

/*
 * Brings a copy up to date inside `declared`, and leaves what differed in `changes`, which it makes
 * if need be. False, with nothing copied, for a copy of another size or format, or without memory.
 */
bool buffer_refine(struct buffer *buffer, pixman_image_t *copy, struct dmg_boxes declared,
	struct dmg_accumulator **changes);

/* Frees an image that may be NULL, and makes it NULL. */
void image_drop(pixman_image_t **image);

/* Whether the image exists with this format and size. */
bool image_fits(pixman_image_t *image, pixman_format_code_t format, int32_t width, int32_t height);

#endif
