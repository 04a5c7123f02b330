/* The X11 source: keeps a copy of a window up to date through the DAMAGE extension. */
#include <damage/xcb.h>
#include <stdlib.h>
#include <xcb/damage.h>

#include "backend/xcb/grabber.h"
#include "backend/xcb/server.h"
#include "backend/xcb/visual.h"
#include "base/box.h"
#include "base/budget.h"
#include "base/options.h"

enum {
	/* VisibilityNotify is the only sign that an ancestor has been mapped. */
	EVENT_MASK = XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_VISIBILITY_CHANGE,
	XFIXES_WITH_REGIONS = 2,
};

/* Each box costs a request and a reply, and pixels cost far more on the socket. */
static const struct dmg_budget shm_budget = {.max_boxes = 64, .box_cost = 4000};
static const struct dmg_budget socket_budget = {.max_boxes = 128, .box_cost = 1000};

struct dmg_xcb_source {
	xcb_connection_t *connection;
	xcb_window_t window, root;
	pixman_format_code_t format;
	struct dmg_budget budget;
	struct dmg_xcb_grabber grabber;

	xcb_damage_damage_t damage;
	xcb_xfixes_region_t region;
	uint8_t damage_event;
	bool due;

	/* The part that is mapped and on the screen: the server refuses to read any other. */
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
	const xcb_get_geometry_cookie_t cookie = xcb_get_geometry(connection, source->window);
	xcb_get_window_attributes_reply_t *attributes = xcb_get_window_attributes_reply(
		connection, xcb_get_window_attributes(connection, source->window), NULL);
	xcb_get_geometry_reply_t *geometry = xcb_get_geometry_reply(connection, cookie, NULL);
	const bool exists = attributes != NULL && geometry != NULL;
	if (exists) {
		source->root = geometry->root;
		const uint32_t events = attributes->your_event_mask | EVENT_MASK;
		dmg_xcb_discard_error(connection,
			xcb_change_window_attributes_checked(
				connection, source->window, XCB_CW_EVENT_MASK, &events));
	}
	free(attributes);
	free(geometry);
	return exists &&
		dmg_xcb_check(
			connection, xcb_xfixes_create_region_checked(connection, source->region, 0, NULL)) &&
		dmg_xcb_check(connection,
			xcb_damage_create_checked(
				connection, source->damage, source->window, XCB_DAMAGE_REPORT_LEVEL_NON_EMPTY));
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
	dmg_xcb_grabber_init(&source->grabber, connection, window, !settings.no_shm);
	source->budget = dmg_budget_resolve(settings.budget,
		source->grabber.uses_shm ? shm_budget : socket_budget, DMG_XCB_MAX_GRAB_BOXES);
	status = dmg_accumulator_create(0, 0, NULL, &source->pending);
	if (status == DMG_OK && !subscribe(source)) {
		status = dmg_xcb_failure(connection);
	}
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
	dmg_accumulator_destroy(source->pending);
	if (source->image != NULL) {
		pixman_image_unref(source->image);
	}
	free(source);
}

static xcb_window_t window_affected_by(const xcb_generic_event_t *event) {
	// A window manager sends ConfigureNotify itself when it moves the window's frame.
	switch (event->response_type & ~DMG_XCB_SENT_EVENT) {
	case XCB_CONFIGURE_NOTIFY:
		return ((const xcb_configure_notify_event_t *)event)->window;
	case XCB_GRAVITY_NOTIFY:
		return ((const xcb_gravity_notify_event_t *)event)->window;
	case XCB_MAP_NOTIFY:
		return ((const xcb_map_notify_event_t *)event)->window;
	case XCB_VISIBILITY_NOTIFY:
		return ((const xcb_visibility_notify_event_t *)event)->window;
	case XCB_DESTROY_NOTIFY:
		return ((const xcb_destroy_notify_event_t *)event)->window;
	default:
		return XCB_NONE;
	}
}

bool dmg_xcb_source_handle_event(struct dmg_xcb_source *source, const xcb_generic_event_t *event) {
	if (source == NULL || event == NULL) {
		return false;
	}
	const bool ours = event->response_type == source->damage_event &&
		((const xcb_damage_notify_event_t *)event)->damage == source->damage;
	const bool affected = window_affected_by(event) == source->window;
	if (affected && event->response_type == XCB_MAP_NOTIFY) {
		// Without a background, mapping changes the pixels and reports no damage.
		source->readable = (pixman_box32_t){0};
	}
	source->due = source->due || ours || affected;
	return ours;
}

bool dmg_xcb_source_is_due(const struct dmg_xcb_source *source) {
	return source != NULL && (source->due || xcb_connection_has_error(source->connection) != 0);
}

bool dmg_xcb_source_uses_shm(const struct dmg_xcb_source *source) {
	return source != NULL && source->grabber.uses_shm;
}

/* Queries the window's current geometry, since events lag. Returns false without a reply. */
static bool query_geometry(
	const struct dmg_xcb_source *source, pixman_box32_t *bounds, pixman_box32_t *readable) {
	xcb_connection_t *connection = source->connection;
	const xcb_get_geometry_cookie_t size_cookie = xcb_get_geometry(connection, source->window);
	const xcb_get_geometry_cookie_t screen_cookie = xcb_get_geometry(connection, source->root);
	const xcb_translate_coordinates_cookie_t position_cookie =
		xcb_translate_coordinates(connection, source->window, source->root, 0, 0);
	xcb_get_window_attributes_reply_t *attributes = xcb_get_window_attributes_reply(
		connection, xcb_get_window_attributes(connection, source->window), NULL);
	xcb_get_geometry_reply_t *size = xcb_get_geometry_reply(connection, size_cookie, NULL);
	xcb_get_geometry_reply_t *screen = xcb_get_geometry_reply(connection, screen_cookie, NULL);
	xcb_translate_coordinates_reply_t *position =
		xcb_translate_coordinates_reply(connection, position_cookie, NULL);
	const bool answered = attributes != NULL && size != NULL && screen != NULL && position != NULL;
	if (answered) {
		*bounds = dmg_box_from_rect(0, 0, size->width, size->height);
		*readable = (pixman_box32_t){0};
		if (attributes->map_state == XCB_MAP_STATE_VIEWABLE) {
			*readable = dmg_box_intersect(*bounds,
				dmg_box_from_rect(
					-position->dst_x, -position->dst_y, screen->width, screen->height));
		}
	}
	free(attributes);
	free(size);
	free(screen);
	free(position);
	return answered;
}

static void add_pending(struct dmg_xcb_source *source, pixman_box32_t box) {
	const pixman_box32_t part = dmg_box_intersect(box, source->readable);
	dmg_accumulator_add_box(source->pending, part);
}

static bool has_size(pixman_image_t *image, pixman_box32_t bounds) {
	return image != NULL && pixman_image_get_width(image) == bounds.x2 &&
		pixman_image_get_height(image) == bounds.y2;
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
	pixman_box32_t readable = {0};
	const bool has_geometry = query_geometry(source, bounds, &readable);
	xcb_xfixes_fetch_region_reply_t *region =
		xcb_xfixes_fetch_region_reply(connection, cookie, NULL);
	// The damage object dies with its window, even if another window takes over the id.
	const bool gone = !dmg_xcb_check(connection, subtracted) || !has_geometry;
	const enum dmg_status status = gone
		? DMG_ERROR_STALE_HANDLE
		: dmg_accumulator_resize(source->pending, bounds->x2, bounds->y2);
	if (status != DMG_OK) {
		// This makes the next fetch read everything.
		source->readable = (pixman_box32_t){0};
	} else if (region == NULL || !has_size(source->image, *bounds) ||
		!dmg_box_equal(readable, source->readable)) {
		source->readable = readable;
		add_pending(source, readable);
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
	const enum dmg_status status = dmg_xcb_grabber_get(&source->grabber, image, *boxes);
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

enum dmg_status dmg_xcb_source_fetch(
	struct dmg_xcb_source *source, pixman_image_t **image, struct dmg_boxes *changed) {
	if (source == NULL || image == NULL || changed == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (xcb_connection_has_error(source->connection) != 0) {
		return DMG_ERROR_CONNECTION;
	}
	if (!source->due) {
		return DMG_IDLE;
	}
	pixman_box32_t bounds = {0};
	enum dmg_status status = take_damage(source, &bounds);
	if (status != DMG_OK) {
		return status;
	}
	struct dmg_boxes boxes = cover_pending(source);
	status = has_size(source->image, bounds)
		? dmg_xcb_grabber_get(&source->grabber, source->image, boxes)
		: fetch_new_image(source, bounds, &boxes);
	if (status != DMG_OK) {
		return status;
	}
	dmg_accumulator_clear(source->pending);
	source->due = false;
	if (boxes.count == 0) {
		return DMG_IDLE;
	}
	*image = source->image;
	*changed = boxes;
	return DMG_OK;
}
