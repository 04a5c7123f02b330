#include "mirror.h"

#include "cli.h"
#include "process.h"

#include <damage/pixels.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
	/* A window that moves during a fetch is refused now and then, but not for ever. */
	MAX_REFUSALS = 100,
};

static bool fail(enum dmg_status status) {
	if (status == DMG_ERROR_STALE_HANDLE) {
		cli_error("the source window was destroyed");
	} else if (status == DMG_ERROR_CONNECTION) {
		cli_error("lost the connection to the source display");
	} else if (status == DMG_ERROR_UNSUPPORTED) {
		cli_error("the source display lacks the DAMAGE or XFIXES extension");
	} else if (status == DMG_ERROR_FORMAT) {
		cli_error("the source has no RGB pixels of depth 16, 24, 30 or 32");
	} else {
		cli_error("cannot read the source: %s", dmg_status_text(status));
	}
	return false;
}

static xcb_window_t root_of(xcb_connection_t *connection, int screen) {
	xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(connection));
	for (int i = 0; i < screen; i++) {
		xcb_screen_next(&screens);
	}
	return screens.data->root;
}

bool mirror_open(struct mirror *mirror, const struct options *options) {
	process_survive_broken_pipes();
	int screen = 0;
	/* xcb prints a server's reason for a refusal on lines of its own. */
	const int saved_stderr = process_mute_stderr();
	*mirror = (struct mirror){.connection = xcb_connect(options->source, &screen)};
	process_restore_stderr(saved_stderr);
	if (xcb_connection_has_error(mirror->connection)) {
		cli_error("cannot connect to the source display '%s'", options->source);
		return false;
	}
	const xcb_window_t id = options->window ? options->window : root_of(mirror->connection, screen);
	enum dmg_status status = dmg_xcb_source_create(mirror->connection, id, NULL, &mirror->source);
	if (status == DMG_ERROR_SERVER) {
		cli_error("the source display has no window 0x%" PRIx32, id);
		return false;
	}
	if (status == DMG_OK && options->refine) {
		status = dmg_accumulator_create(0, 0, NULL, &mirror->changes);
	}
	bool good = status == DMG_OK || fail(status);
	while (good && !mirror->picture) {
		good = mirror_update(mirror, NULL);
	}
	return good;
}

static void set_picture(struct mirror *mirror, pixman_image_t *picture) {
	if (mirror->picture) {
		pixman_image_unref(mirror->picture);
	}
	mirror->picture = picture;
}

void mirror_close(struct mirror *mirror) {
	set_picture(mirror, NULL);
	dmg_accumulator_destroy(mirror->changes);
	dmg_xcb_source_destroy(mirror->source);
	xcb_disconnect(mirror->connection);
}

bool mirror_read_events(struct mirror *mirror) {
	bool destroyed = false;
	for (xcb_generic_event_t *event; (event = xcb_poll_for_event(mirror->connection));) {
		dmg_xcb_source_handle_event(mirror->source, event);
		destroyed = destroyed || event->response_type == XCB_DESTROY_NOTIFY;
		free(event);
	}
	return destroyed || xcb_connection_has_error(mirror->connection);
}

static pixman_box32_t bounds_of(pixman_image_t *image) {
	return (pixman_box32_t){0, 0, pixman_image_get_width(image), pixman_image_get_height(image)};
}

pixman_box32_t mirror_bounds(const struct mirror *mirror) {
	return bounds_of(mirror->picture);
}

/* A shadow starts as a whole copy. */
static enum dmg_status replace_picture(struct mirror *mirror, pixman_image_t *image) {
	if (!mirror->changes) {
		set_picture(mirror, pixman_image_ref(image));
		return DMG_OK;
	}
	const pixman_box32_t all = bounds_of(image);
	pixman_image_t *shadow =
		pixman_image_create_bits(pixman_image_get_format(image), all.x2, all.y2, NULL, 0);
	if (!shadow) {
		return DMG_ERROR_NO_MEMORY;
	}
	set_picture(mirror, shadow);
	const enum dmg_status status = dmg_accumulator_resize(mirror->changes, all.x2, all.y2);
	return status != DMG_OK
		? status
		: dmg_image_blit(shadow, (struct dmg_boxes){&all, 1}, image, NULL, 0, 0);
}

bool mirror_update(struct mirror *mirror, struct dmg_accumulator *damage) {
	pixman_image_t *image;
	struct dmg_boxes boxes;
	enum dmg_status status = dmg_xcb_source_fetch(mirror->source, &image, &boxes);
	mirror->refusals = status == DMG_ERROR_SERVER ? mirror->refusals + 1 : 0;
	if (status == DMG_IDLE || (status == DMG_ERROR_SERVER && mirror->refusals < MAX_REFUSALS)) {
		return true;
	}
	if (status != DMG_OK) {
		return fail(status);
	}
	mirror->fetched_pixels += dmg_boxes_area(boxes);
	const pixman_box32_t all = bounds_of(image);
	const bool resized = !mirror->picture || mirror_bounds(mirror).x2 != all.x2 ||
		mirror_bounds(mirror).y2 != all.y2;
	if (resized) {
		status = replace_picture(mirror, image);
	} else if (mirror->changes) {
		dmg_accumulator_clear(mirror->changes);
		status = dmg_image_refine(mirror->picture, image, boxes, mirror->changes);
		boxes = dmg_accumulator_boxes(mirror->changes);
	}
	mirror->changed_pixels += dmg_boxes_area(boxes);
	if (damage) {
		dmg_accumulator_add_boxes(damage, boxes);
	}
	return status == DMG_OK || fail(status);
}
