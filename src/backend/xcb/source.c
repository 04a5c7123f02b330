/* The X11 source: keeps a copy of a window up to date through the DAMAGE extension. */
#include <damage/xcb.h>
#include <stdlib.h>
#include <xcb/damage.h>

#include "backend/xcb/ancestry.h"
#include "backend/xcb/grabber.h"
#include "backend/xcb/server.h"
#include "backend/xcb/visual.h"
#include "base/box.h"
#include "base/budget.h"
#include "base/options.h"

enum {
	XFIXES_WITH_REGIONS = 2,
	/* A failure that comes this often in a row, with no window changing, is taken to last. */
	MAX_FAILURES = 3,
};

/* Each box costs a request and a reply, and pixels cost far more on the socket. */
static const struct dmg_budget shm_budget = {.max_boxes = 64, .box_cost = 4000};
static const struct dmg_budget socket_budget = {.max_boxes = 128, .box_cost = 1000};

struct dmg_xcb_source {
	xcb_connection_t *connection;
	xcb_window_t window;
	pixman_format_code_t format;
	struct dmg_budget budget;
	struct dmg_xcb_ancestry ancestry;
	struct dmg_xcb_grabber grabber;

	xcb_damage_damage_t damage;
	xcb_xfixes_region_t region;
	uint8_t damage_event;
	bool due;
	/* Fetches that have failed in a row, up to MAX_FAILURES. */
	uint8_t failures;

	/* The part that could be read at the last fetch. If it differs, the next reads everything. */
	pixman_box32_t readable;
	/* Taken from the server, and not yet fetched. */
	struct dmg_accumulator *pending;
	/* NULL until a fetch has succeeded. */
	pixman_image_t *image;
	pixman_box32_t changed[DMG_XCB_MAX_GRAB_BOXES];
};

/* Both extensions refuse every request until their version has been queried. */
static bool init_extensions(struct dmg_xcb_source *source) {
	xcb_connection_t *connection = source->connection;
	const xcb_query_extension_reply_t *extension =
		dmg_xcb_find_extension(connection, &xcb_damage_id);
	if (extension == NULL || dmg_xcb_find_extension(connection, &xcb_xfixes_id) == NULL) {
		return false;
	}
	source->damage_event = (uint8_t)(extension->first_event + XCB_DAMAGE_NOTIFY);
	// Ask for the newest versions, since a lower one could replace what the caller negotiated.
	xcb_discard_reply(connection,
		xcb_damage_query_version(connection, XCB_DAMAGE_MAJOR_VERSION, XCB_DAMAGE_MINOR_VERSION)
			.sequence);
	xcb_xfixes_query_version_reply_t *xfixes = xcb_xfixes_query_version_reply(connection,
		xcb_xfixes_query_version(connection, XCB_XFIXES_MAJOR_VERSION, XCB_XFIXES_MINOR_VERSION),
		NULL);
	const bool has_regions = xfixes != NULL && xfixes->major_version >= XFIXES_WITH_REGIONS;
	free(xfixes);
	return has_regions;
}

static bool subscribe(struct dmg_xcb_source *source) {
	xcb_connection_t *connection = source->connection;
	return dmg_xcb_check(
			   connection, xcb_xfixes_create_region_checked(connection, source->region, 0, NULL)) &&
		dmg_xcb_check(connection,
			xcb_damage_create_checked(
				connection, source->damage, source->window, XCB_DAMAGE_REPORT_LEVEL_NON_EMPTY));
}

static enum dmg_status start(
	struct dmg_xcb_source *source, const struct dmg_xcb_source_options *settings) {
	xcb_connection_t *connection = source->connection;
	enum dmg_status status = dmg_xcb_ancestry_init(&source->ancestry, connection, source->window);
	if (status != DMG_OK) {
		return status;
	}
	status = dmg_xcb_grabber_init(&source->grabber, connection, source->window,
		dmg_xcb_ancestry_root(&source->ancestry), !settings->no_shm);
	if (status != DMG_OK) {
		return status;
	}
	source->budget = dmg_budget_resolve(settings->budget,
		source->grabber.uses_shm ? shm_budget : socket_budget, DMG_XCB_MAX_GRAB_BOXES);
	status = dmg_accumulator_create(0, 0, NULL, &source->pending);
	return status != DMG_OK || subscribe(source) ? status : dmg_xcb_failure(connection);
}

enum dmg_status dmg_xcb_source_create(xcb_connection_t *connection, xcb_window_t window,
	const struct dmg_xcb_source_options *options, struct dmg_xcb_source **out) {
	struct dmg_xcb_source_options settings;
	enum dmg_status status = dmg_options_read(&settings, sizeof(settings), options);
	if (status != DMG_OK) {
		return status;
	}
	if (connection == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_xcb_source initial = {.connection = connection, .window = window, .due = true};
	if (!init_extensions(&initial)) {
		return xcb_connection_has_error(connection) != 0 ? DMG_ERROR_CONNECTION
														 : DMG_ERROR_UNSUPPORTED;
	}
	status = dmg_xcb_window_format(connection, window, &initial.format);
	if (status != DMG_OK) {
		return status;
	}
	struct dmg_xcb_source *source = malloc(sizeof(*source));
	if (source == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	*source = initial;
	source->damage = xcb_generate_id(connection);
	source->region = xcb_generate_id(connection);
	status = start(source, &settings);
	if (status != DMG_OK) {
		dmg_xcb_source_destroy(source);
		return status;
	}
	*out = source;
	return DMG_OK;
}

void dmg_xcb_source_destroy(struct dmg_xcb_source *source) {
	if (source == NULL) {
		return;
	}
	xcb_connection_t *connection = source->connection;
	dmg_xcb_discard_error(connection, xcb_damage_destroy_checked(connection, source->damage));
	dmg_xcb_discard_error(
		connection, xcb_xfixes_destroy_region_checked(connection, source->region));
	dmg_xcb_grabber_finish(&source->grabber);
	dmg_xcb_ancestry_finish(&source->ancestry);
	dmg_accumulator_destroy(source->pending);
	if (source->image != NULL) {
		pixman_image_unref(source->image);
	}
	free(source);
}

bool dmg_xcb_source_handle_event(struct dmg_xcb_source *source, const xcb_generic_event_t *event) {
	if (source == NULL || event == NULL) {
		return false;
	}
	const bool ours = event->response_type == source->damage_event &&
		((const xcb_damage_notify_event_t *)event)->damage == source->damage;
	const enum dmg_xcb_change change = dmg_xcb_ancestry_handle_event(&source->ancestry, event);
	if (change == DMG_XCB_EXPOSED) {
		// Without a background, exposure changes the pixels and reports no damage.
		source->readable = DMG_BOX_EMPTY;
	}
	if (change != DMG_XCB_UNRELATED) {
		source->failures = 0;
	}
	source->due = source->due || ours || change != DMG_XCB_UNRELATED;
	return ours || dmg_xcb_selection_handle_event(&source->ancestry.selection, event);
}

bool dmg_xcb_source_is_due(const struct dmg_xcb_source *source) {
	return source != NULL && (source->due || xcb_connection_has_error(source->connection) != 0);
}

bool dmg_xcb_source_uses_shm(const struct dmg_xcb_source *source) {
	return source != NULL && source->grabber.uses_shm;
}

static void add_pending(struct dmg_xcb_source *source, pixman_box32_t box) {
	const pixman_box32_t part = dmg_box_intersect(box, source->readable);
	dmg_accumulator_add_box(source->pending, part);
}

static bool has_size(pixman_image_t *image, pixman_box32_t bounds) {
	return image != NULL && pixman_image_get_width(image) == bounds.x2 &&
		pixman_image_get_height(image) == bounds.y2;
}

static bool window_exists(const struct dmg_xcb_source *source) {
	xcb_get_geometry_reply_t *reply = xcb_get_geometry_reply(
		source->connection, xcb_get_geometry(source->connection, source->window), NULL);
	const bool exists = reply != NULL;
	free(reply);
	return exists;
}

/*
 * One request moves the server's damage into the region, and pixels are read only afterwards. So
 * any drawing is either in the region or raises a new event.
 */
static enum dmg_status take_damage(struct dmg_xcb_source *source, pixman_box32_t *bounds) {
	xcb_connection_t *connection = source->connection;
	const xcb_void_cookie_t subtracted =
		xcb_damage_subtract_checked(connection, source->damage, XCB_NONE, source->region);
	const xcb_xfixes_fetch_region_cookie_t cookie =
		xcb_xfixes_fetch_region(connection, source->region);
	struct dmg_xcb_geometry geometry = {0};
	enum dmg_status status = dmg_xcb_ancestry_query(&source->ancestry, &geometry);
	*bounds = geometry.bounds;
	xcb_xfixes_fetch_region_reply_t *region =
		xcb_xfixes_fetch_region_reply(connection, cookie, NULL);
	// The damage object dies with its window, even if another window takes over the id.
	if (!dmg_xcb_check(connection, subtracted) ||
		(status == DMG_ERROR_SERVER && !window_exists(source))) {
		status = DMG_ERROR_STALE_HANDLE;
	} else if (status == DMG_OK) {
		status = dmg_accumulator_resize(source->pending, bounds->x2, bounds->y2);
	}
	if (status != DMG_OK) {
		source->readable = DMG_BOX_EMPTY;
	} else if (region == NULL || !has_size(source->image, *bounds) ||
		!dmg_box_equal(geometry.readable, source->readable)) {
		source->failures =
			dmg_box_equal(geometry.readable, source->readable) ? source->failures : 0;
		source->readable = geometry.readable;
		add_pending(source, geometry.readable);
	} else {
		const xcb_rectangle_t *rects = xcb_xfixes_fetch_region_rectangles(region);
		for (int i = 0; i < xcb_xfixes_fetch_region_rectangles_length(region); i++) {
			add_pending(
				source, dmg_box_from_rect(rects[i].x, rects[i].y, rects[i].width, rects[i].height));
		}
	}
	free(region);
	return xcb_connection_has_error(connection) != 0 ? DMG_ERROR_CONNECTION : status;
}

/* Rounding can take a cover outside the readable part. */
static struct dmg_boxes cover_pending(struct dmg_xcb_source *source) {
	const struct dmg_boxes cover = dmg_accumulator_cover(source->pending, source->budget).boxes;
	size_t count = 0;
	for (size_t i = 0; i < cover.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(cover.items[i], source->readable);
		if (!dmg_box_is_empty(box)) {
			source->changed[count++] = box;
		}
	}
	return (struct dmg_boxes){source->changed, count};
}

static enum dmg_status fetch_new_image(
	struct dmg_xcb_source *source, pixman_box32_t bounds, struct dmg_boxes *boxes) {
	pixman_image_t *image = pixman_image_create_bits(source->format, bounds.x2, bounds.y2, NULL, 0);
	if (image == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	const enum dmg_status status =
		dmg_xcb_grabber_get(&source->grabber, image, source->readable, *boxes);
	if (status != DMG_OK) {
		pixman_image_unref(image);
		return status;
	}
	if (source->image != NULL) {
		pixman_image_unref(source->image);
	}
	source->image = image;
	source->changed[0] = bounds;
	boxes->count = 1;
	return DMG_OK;
}

static enum dmg_status update_image(struct dmg_xcb_source *source, struct dmg_boxes *boxes) {
	pixman_box32_t bounds;
	const enum dmg_status status = take_damage(source, &bounds);
	if (status != DMG_OK) {
		return status;
	}
	*boxes = cover_pending(source);
	return has_size(source->image, bounds)
		? dmg_xcb_grabber_get(&source->grabber, source->image, source->readable, *boxes)
		: fetch_new_image(source, bounds, boxes);
}

/* After a failure that lasts, the source waits for an event, so that its caller can sleep. */
static enum dmg_status note_failure(struct dmg_xcb_source *source, enum dmg_status status) {
	const bool may_pass = status == DMG_ERROR_SERVER || status == DMG_ERROR_NO_MEMORY;
	source->due = may_pass && source->failures + 1 < MAX_FAILURES;
	source->failures = source->due ? (uint8_t)(source->failures + 1) : (uint8_t)MAX_FAILURES;
	return status == DMG_ERROR_SERVER && !source->due ? DMG_ERROR_UNSUPPORTED : status;
}

enum dmg_status dmg_xcb_source_fetch(
	struct dmg_xcb_source *source, pixman_image_t **image, struct dmg_boxes *changed) {
	if (source == NULL || image == NULL || changed == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (xcb_connection_has_error(source->connection) != 0) {
		return DMG_ERROR_CONNECTION;
	}
	if (!source->due && source->failures == 0) {
		return DMG_IDLE;
	}
	struct dmg_boxes boxes = {0};
	const enum dmg_status status = update_image(source, &boxes);
	if (status != DMG_OK) {
		return note_failure(source, status);
	}
	dmg_accumulator_clear(source->pending);
	source->due = false;
	source->failures = 0;
	if (boxes.count == 0) {
		return DMG_IDLE;
	}
	*image = source->image;
	*changed = boxes;
	return DMG_OK;
}
