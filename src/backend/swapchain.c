/* Shared-memory buffers, their reuse by age, and the open frame. */
#include "backend/swapchain.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
	/* A signal undoes a whole fallocate(), so under a timer a large one might never finish. */
	FALLOCATE_CHUNK = 1 << 20,
};

void dmg_close_keeping_errno(int fd) {
	const int error = errno;
	close(fd);
	errno = error;
}

/* Allocates the pages now, as running out at the first write would raise SIGBUS. */
static bool preallocate(int fd, size_t bytes) {
	for (size_t done = 0; done < bytes;) {
		const size_t step = bytes - done < FALLOCATE_CHUNK ? bytes - done : FALLOCATE_CHUNK;
		if (fallocate(fd, 0, (off_t)done, (off_t)step) == 0) {
			done += step;
		} else if (errno != EINTR) {
			// Some sandboxes lack the call.
			return errno == EOPNOTSUPP || errno == ENOSYS || errno == EPERM;
		}
	}
	return true;
}

int dmg_sealed_memory_create(size_t bytes) {
	// Exceeding this limit would raise SIGXFSZ, which kills the process.
	struct rlimit limit;
	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) {
		errno = EFBIG;
		return -1;
	}
	const int fd = memfd_create("libdamage", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0) {
		return -1;
	}
	if (ftruncate(fd, (off_t)bytes) != 0 || !preallocate(fd, bytes) ||
		fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
		dmg_close_keeping_errno(fd);
		return -1;
	}
	return fd;
}

void *dmg_sealed_memory_map(size_t bytes, int *fd) {
	*fd = dmg_sealed_memory_create(bytes);
	if (*fd < 0) {
		return NULL;
	}
	void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
	if (memory == MAP_FAILED) {
		dmg_close_keeping_errno(*fd);
		return NULL;
	}
	return memory;
}

static void destroy_mapped_image(pixman_image_t *image) {
	munmap(pixman_image_get_data(image), dmg_image_bytes(image));
	pixman_image_unref(image);
}

static enum dmg_status create_buffer(struct dmg_swapchain *chain, size_t slot) {
	const pixman_box32_t bounds = dmg_tracker_bounds(chain->tracker);
	const size_t stride = dmg_row_bytes(chain->format, bounds.x2);
	// wl_shm counts a pool's bytes in an int32, and X servers their offsets in an int.
	if ((uint64_t)stride * (uint64_t)bounds.y2 > INT32_MAX) {
		return DMG_ERROR_TOO_LARGE;
	}
	const size_t bytes = stride * (size_t)bounds.y2;
	int fd;
	void *pixels = dmg_sealed_memory_map(bytes, &fd);
	if (pixels == NULL) {
		return DMG_ERROR_SYSTEM;
	}
	pixman_image_t *image =
		pixman_image_create_bits(chain->format, bounds.x2, bounds.y2, pixels, (int)stride);
	if (image == NULL) {
		munmap(pixels, bytes);
		close(fd);
		return DMG_ERROR_NO_MEMORY;
	}
	const enum dmg_status status = chain->hooks->share(chain->owner, slot, image, fd);
	if (status != DMG_OK) {
		destroy_mapped_image(image);
		return status;
	}
	chain->buffers[slot] = (struct dmg_buffer){.image = image};
	return DMG_OK;
}

static void destroy_buffer(struct dmg_swapchain *chain, size_t slot) {
	struct dmg_buffer *buffer = &chain->buffers[slot];
	dmg_history_forget_buffer(dmg_tracker_history(chain->tracker), buffer);
	chain->hooks->unshare(chain->owner, slot);
	destroy_mapped_image(buffer->image);
	*buffer = (struct dmg_buffer){0};
}

static bool has_current_size(const struct dmg_swapchain *chain, size_t slot) {
	pixman_image_t *image = chain->buffers[slot].image;
	const pixman_box32_t bounds = dmg_tracker_bounds(chain->tracker);
	return image != NULL && pixman_image_get_width(image) == bounds.x2 &&
		pixman_image_get_height(image) == bounds.y2;
}

static int32_t age_of(const struct dmg_swapchain *chain, size_t slot) {
	return dmg_history_buffer_age(dmg_tracker_history(chain->tracker), &chain->buffers[slot]);
}

/* A busy buffer must wait for release: Weston blanks a surface whose buffer is destroyed. */
static void destroy_wrong_size_buffers(struct dmg_swapchain *chain) {
	for (size_t slot = 0; slot < chain->max_buffers; slot++) {
		const struct dmg_buffer *buffer = &chain->buffers[slot];
		if (buffer->image != NULL && !buffer->busy && !has_current_size(chain, slot)) {
			destroy_buffer(chain, slot);
		}
	}
}

/* The youngest buffer has the least to repaint; an unused slot is the last resort. */
static bool choose_slot(const struct dmg_swapchain *chain, size_t *chosen) {
	const int64_t unknown_age = (int64_t)INT32_MAX + 1, unused = unknown_age + 1, none = unused + 1;
	int64_t best = none;
	for (size_t slot = 0; slot < chain->max_buffers; slot++) {
		if (chain->buffers[slot].busy) {
			continue;
		}
		int64_t rank = unused;
		if (chain->buffers[slot].image != NULL) {
			const int32_t age = age_of(chain, slot);
			rank = age > 0 ? age : unknown_age;
		}
		if (rank < best) {
			best = rank;
			*chosen = slot;
		}
	}
	return best != none;
}

enum dmg_status dmg_swapchain_init(struct dmg_swapchain *chain, struct dmg_budget budget) {
	chain->budget = budget;
	chain->cover_boxes = calloc(chain->budget.max_boxes, sizeof(*chain->cover_boxes));
	if (chain->cover_boxes == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	dmg_accumulator_add_all(dmg_tracker_damage(chain->tracker));
	return DMG_OK;
}

void dmg_swapchain_finish(struct dmg_swapchain *chain) {
	dmg_swapchain_abort(chain);
	for (size_t slot = 0; slot < chain->max_buffers; slot++) {
		if (chain->buffers[slot].image != NULL) {
			destroy_buffer(chain, slot);
		}
	}
	free(chain->cover_boxes);
}

enum dmg_status dmg_swapchain_check_due(const struct dmg_swapchain *chain) {
	if (chain->frame != NULL) {
		return DMG_ERROR_FRAME_OPEN;
	}
	return dmg_accumulator_is_empty(dmg_tracker_damage(chain->tracker)) ? DMG_IDLE : DMG_OK;
}

enum dmg_status dmg_swapchain_begin(struct dmg_swapchain *chain, struct dmg_canvas *canvas) {
	destroy_wrong_size_buffers(chain);
	size_t slot = 0;
	if (!choose_slot(chain, &slot)) {
		return DMG_NO_BUFFER;
	}
	struct dmg_buffer *buffer = &chain->buffers[slot];
	enum dmg_status status = buffer->image == NULL ? create_buffer(chain, slot) : DMG_OK;
	if (status != DMG_OK) {
		return status;
	}
	size_t front;
	pixman_image_t *previous =
		dmg_swapchain_find_front(chain, &front) ? chain->buffers[front].image : NULL;
	struct dmg_frame *frame;
	status = dmg_tracker_begin_buffer(chain->tracker, buffer, &frame);
	if (status != DMG_OK) {
		return status;
	}
	chain->frame = frame;
	chain->slot = slot;
	*canvas = (struct dmg_canvas){.frame = frame, .image = buffer->image, .previous = previous};
	return DMG_OK;
}

struct dmg_cover dmg_swapchain_cover(struct dmg_swapchain *chain) {
	struct dmg_cover cover = dmg_frame_damage_cover(chain->frame, chain->budget);
	if (cover.boxes.count > 0) {
		memcpy(chain->cover_boxes, cover.boxes.items, cover.boxes.count * sizeof(pixman_box32_t));
	}
	cover.boxes.items = chain->cover_boxes;
	return cover;
}

struct dmg_cover dmg_swapchain_cover_all(struct dmg_swapchain *chain) {
	chain->cover_boxes[0] = dmg_tracker_bounds(chain->tracker);
	const struct dmg_boxes boxes = {chain->cover_boxes, 1};
	const uint64_t area = dmg_boxes_area(boxes);
	return (struct dmg_cover){boxes, area, area - dmg_boxes_area(dmg_frame_damage(chain->frame))};
}

static enum dmg_status end_frame(
	struct dmg_swapchain *chain, enum dmg_status (*end)(struct dmg_frame *frame)) {
	struct dmg_frame *frame = chain->frame;
	chain->frame = NULL;
	return frame != NULL ? end(frame) : DMG_ERROR_NO_FRAME;
}

enum dmg_status dmg_swapchain_commit(struct dmg_swapchain *chain) {
	return end_frame(chain, dmg_frame_commit);
}

enum dmg_status dmg_swapchain_abort(struct dmg_swapchain *chain) {
	return end_frame(chain, dmg_frame_abort);
}

void dmg_swapchain_release(struct dmg_swapchain *chain, size_t slot) {
	chain->buffers[slot].busy = false;
	destroy_wrong_size_buffers(chain);
}

bool dmg_swapchain_find_front(const struct dmg_swapchain *chain, size_t *slot) {
	for (size_t candidate = 0; candidate < chain->max_buffers; candidate++) {
		const bool being_painted = chain->frame != NULL && chain->slot == candidate;
		if (!being_painted && has_current_size(chain, candidate) && age_of(chain, candidate) == 1) {
			*slot = candidate;
			return true;
		}
	}
	return false;
}
