/*
 * A window's pixels lie in the pixmap of the screen, or of its nearest ancestor that Composite has
 * redirected. No request says which, so only the part inside every ancestor is known to exist.
 *
 * The path to the root is cached, so that one round trip can ask for the geometry of all its
 * windows. The same round trip asks for their parents, which shows whether the cache still holds.
 */
#include "backend/xcb/ancestry.h"

#include "backend/xcb/server.h"
#include "base/box.h"

/* Each parent is asked for after the selection, so any later reparenting raises an event. */
static enum dmg_status find_path(struct dmg_xcb_ancestry *ancestry) {
	xcb_connection_t *connection = ancestry->connection;
	ancestry->is_stale = true;
	ancestry->path.count = 0;
	for (xcb_window_t window = ancestry->window; window != XCB_NONE;) {
		if (!DMG_RESERVE(&ancestry->path, ancestry->path.count + 1)) {
			return DMG_ERROR_NO_MEMORY;
		}
		ancestry->path.items[ancestry->path.count++] = (struct dmg_xcb_ancestor){.window = window};
		const enum dmg_status status = dmg_xcb_selection_add(
			&ancestry->selection, connection, window, window != ancestry->window);
		if (status != DMG_OK) {
			return status;
		}
		xcb_query_tree_reply_t *tree =
			xcb_query_tree_reply(connection, xcb_query_tree(connection, window), NULL);
		if (tree == NULL) {
			return dmg_xcb_failure(connection);
		}
		window = tree->parent;
		free(tree);
	}
	ancestry->is_stale = false;
	return DMG_OK;
}

enum dmg_status dmg_xcb_ancestry_init(
	struct dmg_xcb_ancestry *ancestry, xcb_connection_t *connection, xcb_window_t window) {
	*ancestry = (struct dmg_xcb_ancestry){.connection = connection, .window = window};
	return window != XCB_NONE ? find_path(ancestry) : DMG_ERROR_SERVER;
}

void dmg_xcb_ancestry_finish(struct dmg_xcb_ancestry *ancestry) {
	dmg_xcb_selection_finish(&ancestry->selection);
	free(ancestry->path.items);
}

/* A window's position is that of the corner of its border. */
static pixman_box32_t inside_of(
	int16_t x, int16_t y, uint16_t width, uint16_t height, uint16_t border) {
	return dmg_box_from_rect(x + border, y + border, width, height);
}

static pixman_box32_t bounds_at(pixman_box32_t box, int32_t x, int32_t y) {
	return dmg_box_from_rect(x, y, box.x2 - box.x1, box.y2 - box.y1);
}

static pixman_box32_t clip_to_ancestors(const struct dmg_xcb_ancestry *ancestry) {
	const struct dmg_xcb_ancestor *path = ancestry->path.items;
	pixman_box32_t clip = bounds_at(path[0].box, 0, 0);
	// The ancestor's corner in the window's space. It is small while anything is left to clip.
	int32_t x = 0, y = 0;
	for (size_t i = 1; i < ancestry->path.count && !dmg_box_is_empty(clip); i++) {
		x -= path[i - 1].box.x1;
		y -= path[i - 1].box.y1;
		clip = dmg_box_intersect(clip, bounds_at(path[i].box, x, y));
	}
	return dmg_box_is_empty(clip) ? DMG_BOX_EMPTY : clip;
}

static bool receive_box(xcb_connection_t *connection, struct dmg_xcb_ancestor *ancestor) {
	xcb_get_geometry_reply_t *reply =
		xcb_get_geometry_reply(connection, ancestor->geometry_cookie, NULL);
	if (reply == NULL) {
		return false;
	}
	ancestor->box = inside_of(reply->x, reply->y, reply->width, reply->height, reply->border_width);
	free(reply);
	return true;
}

static bool receive_parent(
	xcb_connection_t *connection, const struct dmg_xcb_ancestor *ancestor, xcb_window_t expected) {
	xcb_query_tree_reply_t *reply = xcb_query_tree_reply(connection, ancestor->tree_cookie, NULL);
	const bool matches = reply != NULL && reply->parent == expected;
	free(reply);
	return matches;
}

/* Returns false if the path does not hold. */
static bool query_path(struct dmg_xcb_ancestry *ancestry, struct dmg_xcb_geometry *geometry) {
	xcb_connection_t *connection = ancestry->connection;
	struct dmg_xcb_ancestor *path = ancestry->path.items;
	const size_t root = ancestry->path.count - 1;
	for (size_t i = 0; i <= root; i++) {
		path[i].geometry_cookie = xcb_get_geometry(connection, path[i].window);
		if (i < root) {
			path[i].tree_cookie = xcb_query_tree(connection, path[i].window);
		}
	}
	const xcb_get_window_attributes_cookie_t cookie =
		xcb_get_window_attributes(connection, ancestry->window);
	bool holds = true;
	for (size_t i = 0; i <= root; i++) {
		holds &= receive_box(connection, &path[i]);
		holds &= i == root || receive_parent(connection, &path[i], path[i + 1].window);
	}
	xcb_get_window_attributes_reply_t *attributes =
		xcb_get_window_attributes_reply(connection, cookie, NULL);
	holds = holds && attributes != NULL;
	if (holds) {
		geometry->bounds = bounds_at(path[0].box, 0, 0);
		geometry->readable = attributes->map_state == XCB_MAP_STATE_VIEWABLE
			? clip_to_ancestors(ancestry)
			: DMG_BOX_EMPTY;
	}
	free(attributes);
	return holds;
}

enum dmg_status dmg_xcb_ancestry_query(
	struct dmg_xcb_ancestry *ancestry, struct dmg_xcb_geometry *geometry) {
	if (!ancestry->is_stale && query_path(ancestry, geometry)) {
		return DMG_OK;
	}
	const enum dmg_status status = find_path(ancestry);
	if (status != DMG_OK) {
		return status;
	}
	return query_path(ancestry, geometry) ? DMG_OK : dmg_xcb_failure(ancestry->connection);
}

static xcb_window_t window_affected_by(const xcb_generic_event_t *event) {
	switch (event->response_type & ~DMG_XCB_SENT_EVENT) {
	case XCB_CONFIGURE_NOTIFY:
		return ((const xcb_configure_notify_event_t *)event)->window;
	case XCB_GRAVITY_NOTIFY:
		return ((const xcb_gravity_notify_event_t *)event)->window;
	case XCB_MAP_NOTIFY:
		return ((const xcb_map_notify_event_t *)event)->window;
	case XCB_REPARENT_NOTIFY:
		return ((const xcb_reparent_notify_event_t *)event)->window;
	case XCB_VISIBILITY_NOTIFY:
		return ((const xcb_visibility_notify_event_t *)event)->window;
	case XCB_DESTROY_NOTIFY:
		return ((const xcb_destroy_notify_event_t *)event)->window;
	default:
		return XCB_NONE;
	}
}

static enum dmg_xcb_change set_box(
	struct dmg_xcb_ancestry *ancestry, struct dmg_xcb_ancestor *ancestor, pixman_box32_t box) {
	const pixman_box32_t before = clip_to_ancestors(ancestry);
	ancestor->box = box;
	return dmg_box_equal(before, clip_to_ancestors(ancestry)) ? DMG_XCB_CHANGED : DMG_XCB_EXPOSED;
}

static enum dmg_xcb_change apply_event(struct dmg_xcb_ancestry *ancestry,
	struct dmg_xcb_ancestor *ancestor, const xcb_generic_event_t *event) {
	// This leaves out a window manager's ConfigureNotify, which is in the root's space.
	switch (event->response_type) {
	case XCB_CONFIGURE_NOTIFY: {
		const xcb_configure_notify_event_t *to = (const xcb_configure_notify_event_t *)event;
		return set_box(
			ancestry, ancestor, inside_of(to->x, to->y, to->width, to->height, to->border_width));
	}
	case XCB_REPARENT_NOTIFY:
		// The new parent may have taken over the old one's id, but not its selection.
		ancestry->is_stale = true;
		return DMG_XCB_CHANGED;
	case XCB_MAP_NOTIFY:
		return DMG_XCB_EXPOSED;
	default:
		return DMG_XCB_CHANGED;
	}
}

enum dmg_xcb_change dmg_xcb_ancestry_handle_event(
	struct dmg_xcb_ancestry *ancestry, const xcb_generic_event_t *event) {
	const xcb_window_t window = window_affected_by(event);
	for (size_t i = 0; window != XCB_NONE && i < ancestry->path.count; i++) {
		if (ancestry->path.items[i].window == window) {
			return apply_event(ancestry, &ancestry->path.items[i], event);
		}
	}
	return DMG_XCB_UNRELATED;
}
