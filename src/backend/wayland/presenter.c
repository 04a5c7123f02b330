/* The Wayland presenter, on wl_shm buffers. */
#include <damage/wayland.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <wayland-client.h>

#include "backend/swapchain.h"
#include "base/budget.h"
#include "base/options.h"

enum {
	DEFAULT_BUFFERS = 3,
	/* A compositor may keep the buffer on screen until it gets another. */
	MIN_BUFFERS = 2,
	/*
	 * libwayland queues 4,096 bytes, and drops the connection if they overflow while the socket is
	 * full. A frame begins with that queue empty, and its boxes take at most three quarters.
	 */
	BOX_LIMIT = 128,
};

struct dmg_wayland_presenter {
	struct wl_display *display;
	struct wl_shm *shm;
	struct wl_surface *surface;
	struct dmg_swapchain chain;
	struct wl_buffer *buffers[DMG_MAX_BUFFERS];
};

static void handle_release(void *data, struct wl_buffer *buffer) {
	struct dmg_wayland_presenter *presenter = data;
	for (size_t slot = 0; slot < DMG_MAX_BUFFERS; slot++) {
		if (presenter->buffers[slot] == buffer) {
			dmg_swapchain_release(&presenter->chain, slot);
			return;
		}
	}
}

static const struct wl_buffer_listener buffer_listener = {.release = handle_release};

/* A pool for each buffer, since a pool can never shrink. */
static enum dmg_status share_buffer(void *owner, size_t slot, pixman_image_t *image, int fd) {
	struct dmg_wayland_presenter *presenter = owner;
	// libwayland duplicates the descriptor, and kills the connection if that fails.
	const int spare = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (spare < 0) {
		dmg_close_keeping_errno(fd);
		return DMG_ERROR_SYSTEM;
	}
	close(spare);
	struct wl_shm_pool *pool =
		wl_shm_create_pool(presenter->shm, fd, (int32_t)dmg_image_bytes(image));
	close(fd);
	if (pool == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	const bool has_alpha = presenter->chain.format == PIXMAN_a8r8g8b8;
	struct wl_buffer *buffer = wl_shm_pool_create_buffer(pool, 0, pixman_image_get_width(image),
		pixman_image_get_height(image), pixman_image_get_stride(image),
		has_alpha ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888);
	wl_shm_pool_destroy(pool);
	if (buffer == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	wl_buffer_add_listener(buffer, &buffer_listener, presenter);
	presenter->buffers[slot] = buffer;
	return DMG_OK;
}

static void unshare_buffer(void *owner, size_t slot) {
	struct dmg_wayland_presenter *presenter = owner;
	wl_buffer_destroy(presenter->buffers[slot]);
	presenter->buffers[slot] = NULL;
}

static const struct dmg_swapchain_hooks hooks = {.share = share_buffer, .unshare = unshare_buffer};

static enum dmg_status flush(struct wl_display *display) {
	if (wl_display_flush(display) >= 0) {
		return DMG_OK;
	}
	// A connection killed by a full socket keeps reporting EAGAIN.
	return errno == EAGAIN && wl_display_get_error(display) == 0 ? DMG_SOCKET_FULL
																 : DMG_ERROR_CONNECTION;
}

static enum dmg_status read_options(
	struct dmg_wayland_presenter_options *out, const struct dmg_wayland_presenter_options *given) {
	const enum dmg_status status = dmg_options_read(out, sizeof(*out), given);
	if (status != DMG_OK) {
		return status;
	}
	if (out->buffers > DMG_MAX_BUFFERS) {
		return DMG_ERROR_INVALID;
	}
	if (out->buffers < MIN_BUFFERS) {
		out->buffers = out->buffers == 0 ? DEFAULT_BUFFERS : MIN_BUFFERS;
	}
	if (out->format == 0) {
		out->format = PIXMAN_x8r8g8b8;
	}
	// Every compositor supports these two.
	const bool supported = out->format == PIXMAN_x8r8g8b8 || out->format == PIXMAN_a8r8g8b8;
	return supported ? DMG_OK : DMG_ERROR_FORMAT;
}

enum dmg_status dmg_wayland_presenter_create(struct wl_display *display, struct wl_shm *shm,
	struct wl_surface *surface, struct dmg_tracker *tracker,
	const struct dmg_wayland_presenter_options *options, struct dmg_wayland_presenter **out) {
	if (display == NULL || shm == NULL || surface == NULL || tracker == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_wayland_presenter_options settings;
	enum dmg_status status = read_options(&settings, options);
	if (status != DMG_OK) {
		return status;
	}
	if (wl_display_get_error(display) != 0) {
		return DMG_ERROR_CONNECTION;
	}
	struct dmg_wayland_presenter *presenter = malloc(sizeof(*presenter));
	if (presenter == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	*presenter = (struct dmg_wayland_presenter){.display = display, .shm = shm, .surface = surface};
	presenter->chain = (struct dmg_swapchain){
		.tracker = tracker,
		.hooks = &hooks,
		.owner = presenter,
		.format = settings.format,
		.max_buffers = settings.buffers,
	};
	status = dmg_swapchain_init(
		&presenter->chain, dmg_budget_resolve(settings.budget, DMG_COMPOSITOR_BUDGET, BOX_LIMIT));
	if (status != DMG_OK) {
		free(presenter);
		return status;
	}
	*out = presenter;
	return DMG_OK;
}

void dmg_wayland_presenter_destroy(struct dmg_wayland_presenter *presenter) {
	if (presenter != NULL) {
		dmg_swapchain_finish(&presenter->chain);
		free(presenter);
	}
}

enum dmg_status dmg_wayland_presenter_begin(
	struct dmg_wayland_presenter *presenter, struct dmg_canvas *canvas) {
	if (presenter == NULL || canvas == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (wl_display_get_error(presenter->display) != 0) {
		return DMG_ERROR_CONNECTION;
	}
	enum dmg_status status = dmg_swapchain_check_due(&presenter->chain);
	if (status == DMG_OK) {
		status = flush(presenter->display);
	}
	return status == DMG_OK ? dmg_swapchain_begin(&presenter->chain, canvas) : status;
}

static struct dmg_cover send_damage(struct dmg_wayland_presenter *presenter) {
	struct wl_surface *surface = presenter->surface;
	if (wl_surface_get_version(surface) < WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION) {
		// This request is in surface space, and only the caller knows the scale and transform.
		wl_surface_damage(surface, 0, 0, INT32_MAX, INT32_MAX);
		return dmg_swapchain_cover_all(&presenter->chain);
	}
	const struct dmg_cover cover = dmg_swapchain_cover(&presenter->chain);
	for (size_t i = 0; i < cover.boxes.count; i++) {
		const pixman_box32_t box = cover.boxes.items[i];
		wl_surface_damage_buffer(surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
	return cover;
}

enum dmg_status dmg_wayland_presenter_commit(
	struct dmg_wayland_presenter *presenter, struct dmg_cover *sent) {
	if (presenter == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_swapchain *chain = &presenter->chain;
	if (chain->frame == NULL) {
		return DMG_ERROR_NO_FRAME;
	}
	wl_surface_attach(presenter->surface, presenter->buffers[chain->slot], 0, 0);
	const struct dmg_cover cover = send_damage(presenter);
	wl_surface_commit(presenter->surface);
	// On a full socket the frame waits in libwayland's queue, which is as good as sent.
	if (flush(presenter->display) == DMG_ERROR_CONNECTION) {
		dmg_swapchain_abort(chain);
		return DMG_ERROR_CONNECTION;
	}
	chain->buffers[chain->slot].busy = true;
	if (sent != NULL) {
		*sent = cover;
	}
	return dmg_swapchain_commit(chain);
}

enum dmg_status dmg_wayland_presenter_abort(struct dmg_wayland_presenter *presenter) {
	return presenter != NULL ? dmg_swapchain_abort(&presenter->chain) : DMG_ERROR_INVALID;
}
