/* From the X11 source, through the move detector, into the history. */
#include "capture.h"

#include <stdlib.h>

#include "cli.h"
#include "process.h"

/* A viewer that is more frames behind than this gets the whole screen. */
#define HISTORY_DEPTH 256

bool capture_open(struct capture *capture, const char *display) {
	int number;
	*capture = (struct capture){
		.connection = xcb_connect(display, &number),
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
	if (xcb_connection_has_error(capture->connection)) {
		cli_error("cannot open the X display '%s'", display);
		return false;
	}
	xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(capture->connection));
	while (number-- > 0) {
		xcb_screen_next(&screens);
	}
	enum dmg_status status =
		dmg_xcb_source_create(capture->connection, screens.data->root, NULL, &capture->source);
	if (status == DMG_OK) {
		status = dmg_move_detector_create(&capture->detector);
	}
	if (status == DMG_OK) {
		const struct dmg_history_options options = {sizeof(options), .depth = HISTORY_DEPTH};
		status = dmg_history_create(0, 0, &options, &capture->history);
	}
	if (status != DMG_OK) {
		cli_error("cannot watch '%s': %s", display,
			status == DMG_ERROR_UNSUPPORTED ? "it is rootless, or lacks DAMAGE or XFIXES"
											: dmg_status_text(status));
		return false;
	}
	while (!capture->shadow) {
		if (!capture_update(capture)) {
			return false;
		}
	}
	return true;
}

void capture_close(struct capture *capture) {
	if (capture->shadow) {
		pixman_image_unref(capture->shadow);
	}
	dmg_history_destroy(capture->history);
	dmg_move_detector_destroy(capture->detector);
	dmg_xcb_source_destroy(capture->source);
	xcb_disconnect(capture->connection);
}

bool capture_is_due(struct capture *capture) {
	for (xcb_generic_event_t *event; (event = xcb_poll_for_event(capture->connection));) {
		dmg_xcb_source_handle_event(capture->source, event);
		free(event);
	}
	return dmg_xcb_source_is_due(capture->source);
}

/* The first frame of a new size has nothing to be compared with. */
static enum dmg_status push_first(
	struct capture *capture, pixman_image_t *image, struct dmg_boxes everything) {
	const int32_t width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	pixman_image_t *shadow =
		pixman_image_create_bits(pixman_image_get_format(image), width, height, NULL, 0);
	if (!shadow) {
		return DMG_ERROR_NO_MEMORY;
	}
	if (capture->shadow) {
		pixman_image_unref(capture->shadow);
	}
	capture->shadow = shadow;
	const enum dmg_status status = dmg_history_resize(capture->history, width, height);
	dmg_history_push_plan(capture->history, (struct dmg_copy_plan){.draw = everything}, NULL);
	return status == DMG_OK ? dmg_image_blit(shadow, everything, image, NULL, 0, 0) : status;
}

static enum dmg_status push(
	struct capture *capture, pixman_image_t *image, struct dmg_boxes declared) {
	if (!capture->shadow ||
		pixman_image_get_width(capture->shadow) != pixman_image_get_width(image) ||
		pixman_image_get_height(capture->shadow) != pixman_image_get_height(image)) {
		return push_first(capture, image, declared);
	}
	struct dmg_copy_plan plan;
	const enum dmg_status status =
		dmg_move_detector_refine(capture->detector, capture->shadow, image, declared, &plan);
	if (status == DMG_OK && plan.copy_count + plan.draw.count > 0) {
		dmg_history_push_plan(capture->history, plan, NULL);
	}
	return status;
}

bool capture_update(struct capture *capture) {
	pixman_image_t *image;
	struct dmg_boxes declared;
	enum dmg_status status = dmg_xcb_source_fetch(capture->source, &image, &declared);
	if (status == DMG_OK) {
		pthread_mutex_lock(&capture->lock);
		status = push(capture, image, declared);
		pthread_mutex_unlock(&capture->lock);
	}
	/* DMG_ERROR_SERVER is a resize during the fetch, which leaves the source due. */
	if (status != DMG_OK && status != DMG_IDLE && status != DMG_ERROR_SERVER) {
		if (!process_is_closing()) {
			cli_error("lost the source: %s", dmg_status_text(status));
		}
		return false;
	}
	return true;
}
