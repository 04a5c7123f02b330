/* The presenters' swapchain: shared-memory buffers at the tracker's size, and the open frame. */
#ifndef DMG_BACKEND_SWAPCHAIN_H
#define DMG_BACKEND_SWAPCHAIN_H

#include <damage/tracker.h>

enum {
	DMG_MAX_BUFFERS = 4,
};

struct dmg_buffer {
	/* NULL while the slot is unused. */
	pixman_image_t *image;
	/* The server may still read it. */
	bool busy;
};

/* How a back end tells its server about the buffer in a slot. */
struct dmg_swapchain_hooks {
	/* Takes ownership of `fd`, which holds the image's pixels, even on failure. */
	enum dmg_status (*share)(void *owner, size_t slot, pixman_image_t *image, int fd);
	void (*unshare)(void *owner, size_t slot);
};

struct dmg_swapchain {
	/* The back end sets these before dmg_swapchain_init(). */
	struct dmg_tracker *tracker;
	const struct dmg_swapchain_hooks *hooks;
	void *owner;
	pixman_format_code_t format;
	uint32_t max_buffers;

	struct dmg_budget budget;
	struct dmg_buffer buffers[DMG_MAX_BUFFERS];
	/* The open frame or NULL, and the slot that it paints. */
	struct dmg_frame *frame;
	size_t slot;
	/* A copy of the last cover, which must outlive its frame. */
	pixman_box32_t *cover_boxes;
};

/* Takes a resolved budget. Damages everything, as nothing is shown yet. */
enum dmg_status dmg_swapchain_init(struct dmg_swapchain *chain, struct dmg_budget budget);

/* Aborts any open frame and frees the buffers. */
void dmg_swapchain_finish(struct dmg_swapchain *chain);

/* Returns DMG_OK if there is something to paint and no frame is open. */
enum dmg_status dmg_swapchain_check_due(const struct dmg_swapchain *chain);

/* Opens a frame in the youngest free buffer, or else in a new one. */
enum dmg_status dmg_swapchain_begin(struct dmg_swapchain *chain, struct dmg_canvas *canvas);

/* Returns a cover of the open frame's damage, valid until the next such call. */
struct dmg_cover dmg_swapchain_cover(struct dmg_swapchain *chain);

/* As dmg_swapchain_cover(), for a server that must be told that everything changed. */
struct dmg_cover dmg_swapchain_cover_all(struct dmg_swapchain *chain);

enum dmg_status dmg_swapchain_commit(struct dmg_swapchain *chain);
enum dmg_status dmg_swapchain_abort(struct dmg_swapchain *chain);

/* The server has finished with the buffer. */
void dmg_swapchain_release(struct dmg_swapchain *chain, size_t slot);

/* Finds the buffer that holds the last frame presented, intact and at the tracker's size. */
bool dmg_swapchain_find_front(const struct dmg_swapchain *chain, size_t *slot);

void dmg_close_keeping_errno(int fd);

/* Returns a preallocated, size-sealed memfd, which cannot cause SIGBUS, or -1 with errno set. */
int dmg_sealed_memory_create(size_t bytes);

/* Creates and maps such memory. Returns NULL with errno set, and then `fd` is not open. */
void *dmg_sealed_memory_map(size_t bytes, int *fd);

static inline size_t dmg_image_bytes(pixman_image_t *image) {
	return (size_t)pixman_image_get_stride(image) * (size_t)pixman_image_get_height(image);
}

/* Rows are padded to 32 bits, for pixman and for X11 alike. */
static inline size_t dmg_row_bytes(pixman_format_code_t format, int32_t width) {
	return ((size_t)width * PIXMAN_FORMAT_BPP(format) + 31) / 32 * 4;
}

#endif
