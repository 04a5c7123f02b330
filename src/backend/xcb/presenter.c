/* The X11 presenter. */
#include <damage/xcb.h>
#include <stdlib.h>

#include "backend/xcb/server.h"
#include "backend/xcb/transport.h"
#include "backend/xcb/visual.h"
#include "base/budget.h"
#include "base/options.h"

enum {
	DEFAULT_BUFFERS = 2,
	/* Few enough that the MIT-SHM requests of all buffers fit in a stalled server's socket. */
	BOX_LIMIT = 256,
};

struct dmg_xcb_presenter {
	struct dmg_xcb_transport transport;
	struct dmg_swapchain chain;
	/* A put has failed, and the caller has not been told yet. */
	bool has_unreported_error;
};

enum dmg_status dmg_xcb_presenter_create(xcb_connection_t *connection, xcb_window_t window,
	struct dmg_tracker *tracker, const struct dmg_xcb_presenter_options *options,
	struct dmg_xcb_presenter **out) {
	struct dmg_xcb_presenter_options settings;
	enum dmg_status status = dmg_options_read(&settings, sizeof(settings), options);
	if (status != DMG_OK) {
		return status;
	}
	if (connection == NULL || tracker == NULL || out == NULL ||
		settings.buffers > DMG_MAX_BUFFERS) {
		return DMG_ERROR_INVALID;
	}
	pixman_format_code_t format;
	status = dmg_xcb_window_format(connection, window, &format);
	if (status != DMG_OK) {
		return status;
	}
	struct dmg_xcb_presenter *presenter = calloc(1, sizeof(*presenter));
	if (presenter == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	status = dmg_xcb_transport_init(&presenter->transport, connection, window, !settings.no_shm);
	if (status != DMG_OK) {
		goto free_presenter;
	}
	presenter->chain = (struct dmg_swapchain){
		.tracker = tracker,
		.hooks = &dmg_xcb_transport_hooks,
		.owner = &presenter->transport,
		.format = format,
		.max_buffers = settings.buffers != 0 ? settings.buffers : DEFAULT_BUFFERS,
	};
	const struct dmg_budget defaults =
		presenter->transport.uses_shm ? DMG_X11_SHM_BUDGET : DMG_X11_SOCKET_BUDGET;
	status = dmg_swapchain_init(
		&presenter->chain, dmg_budget_resolve(settings.budget, defaults, BOX_LIMIT));
	if (status != DMG_OK) {
		goto finish_transport;
	}
	*out = presenter;
	return DMG_OK;

finish_transport:
	dmg_xcb_transport_finish(&presenter->transport);
free_presenter:
	free(presenter);
	return status;
}

void dmg_xcb_presenter_destroy(struct dmg_xcb_presenter *presenter) {
	if (presenter != NULL) {
		dmg_swapchain_finish(&presenter->chain);
		dmg_xcb_transport_finish(&presenter->transport);
		free(presenter);
	}
}

static void put(struct dmg_xcb_presenter *presenter, size_t slot, struct dmg_boxes boxes) {
	struct dmg_buffer *buffer = &presenter->chain.buffers[slot];
	if (dmg_xcb_transport_put(&presenter->transport, slot, buffer->image, boxes)) {
		buffer->busy = true;
	}
}

static void handle_expose(struct dmg_xcb_presenter *presenter, const xcb_expose_event_t *expose) {
	struct dmg_tracker *tracker = presenter->chain.tracker;
	const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
	const int32_t right = expose->x + expose->width, bottom = expose->y + expose->height;
	const pixman_box32_t box = {expose->x, expose->y, right < bounds.x2 ? right : bounds.x2,
		bottom < bounds.y2 ? bottom : bounds.y2};
	size_t slot;
	if (!dmg_swapchain_find_front(&presenter->chain, &slot)) {
		dmg_accumulator_add_box(dmg_tracker_damage(tracker), box);
	} else if (box.x1 < box.x2 && box.y1 < box.y2) {
		put(presenter, slot, (struct dmg_boxes){&box, 1});
	}
	if (expose->count == 0) {
		xcb_flush(presenter->transport.connection);
	}
}

bool dmg_xcb_presenter_handle_event(
	struct dmg_xcb_presenter *presenter, const xcb_generic_event_t *event) {
	if (presenter == NULL || event == NULL) {
		return false;
	}
	const xcb_expose_event_t *expose = (const xcb_expose_event_t *)event;
	if ((event->response_type & ~DMG_XCB_SENT_EVENT) == XCB_EXPOSE &&
		expose->window == presenter->transport.window) {
		handle_expose(presenter, expose);
		return true;
	}
	const enum dmg_xcb_outcome outcome =
		dmg_xcb_transport_handle_event(&presenter->transport, event);
	if (outcome == DMG_XCB_NOT_OURS) {
		return false;
	}
	struct dmg_swapchain *chain = &presenter->chain;
	if (outcome != DMG_XCB_PUT_DONE) {
		// An error does not say which box was lost.
		dmg_accumulator_add_all(dmg_tracker_damage(chain->tracker));
		presenter->has_unreported_error =
			presenter->has_unreported_error || outcome == DMG_XCB_PUT_FAILED;
	}
	for (size_t slot = 0; slot < chain->max_buffers; slot++) {
		if (chain->buffers[slot].busy &&
			dmg_xcb_transport_is_done(&presenter->transport, slot, event)) {
			dmg_swapchain_release(chain, slot);
		}
	}
	return true;
}

bool dmg_xcb_presenter_uses_shm(const struct dmg_xcb_presenter *presenter) {
	return presenter != NULL && presenter->transport.uses_shm;
}

enum dmg_status dmg_xcb_presenter_begin(
	struct dmg_xcb_presenter *presenter, struct dmg_canvas *canvas) {
	if (presenter == NULL || canvas == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (xcb_connection_has_error(presenter->transport.connection) != 0) {
		return DMG_ERROR_CONNECTION;
	}
	const enum dmg_status status = dmg_swapchain_check_due(&presenter->chain);
	if (status != DMG_OK) {
		return status;
	}
	if (presenter->has_unreported_error) {
		presenter->has_unreported_error = false;
		return DMG_ERROR_SERVER;
	}
	return dmg_swapchain_begin(&presenter->chain, canvas);
}

enum dmg_status dmg_xcb_presenter_commit(
	struct dmg_xcb_presenter *presenter, struct dmg_cover *sent) {
	if (presenter == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_swapchain *chain = &presenter->chain;
	if (chain->frame == NULL) {
		return DMG_ERROR_NO_FRAME;
	}
	const struct dmg_cover cover = dmg_swapchain_cover(chain);
	put(presenter, chain->slot, cover.boxes);
	if (xcb_flush(presenter->transport.connection) <= 0) {
		dmg_swapchain_abort(chain);
		return DMG_ERROR_CONNECTION;
	}
	if (sent != NULL) {
		*sent = cover;
	}
	return dmg_swapchain_commit(chain);
}

enum dmg_status dmg_xcb_presenter_abort(struct dmg_xcb_presenter *presenter) {
	return presenter != NULL ? dmg_swapchain_abort(&presenter->chain) : DMG_ERROR_INVALID;
}
