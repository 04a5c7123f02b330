/* Follows a window and its ancestors, to know which part of the window can be read. */
#ifndef DMG_BACKEND_XCB_ANCESTRY_H
#define DMG_BACKEND_XCB_ANCESTRY_H

#include <damage/region.h>
#include <xcb/xcb.h>

#include "backend/xcb/selection.h"
#include "base/array.h"

struct dmg_xcb_ancestor {
	xcb_window_t window;
	/* The inside of the window in its parent's space, as last queried or notified. */
	pixman_box32_t box;
	xcb_get_geometry_cookie_t geometry_cookie;
	xcb_query_tree_cookie_t tree_cookie;
};

struct dmg_xcb_ancestry {
	xcb_connection_t *connection;
	xcb_window_t window;
	/* From the window itself up to the root. */
	DMG_ARRAY(struct dmg_xcb_ancestor) path;
	struct dmg_xcb_selection selection;
	/* The path has to be found again. */
	bool is_stale;
};

/* Both are in the window's space. */
struct dmg_xcb_geometry {
	pixman_box32_t bounds;
	/* The part inside every ancestor. Empty unless all of them are mapped. */
	pixman_box32_t readable;
};

enum dmg_xcb_change {
	DMG_XCB_UNRELATED,
	/* The geometry may differ. */
	DMG_XCB_CHANGED,
	/* So may the readable part, even if it is restored before the next query. */
	DMG_XCB_EXPOSED,
};

/* Selects events on the window and each ancestor. Finish it even if this fails. */
enum dmg_status dmg_xcb_ancestry_init(
	struct dmg_xcb_ancestry *ancestry, xcb_connection_t *connection, xcb_window_t window);

void dmg_xcb_ancestry_finish(struct dmg_xcb_ancestry *ancestry);

static inline xcb_window_t dmg_xcb_ancestry_root(const struct dmg_xcb_ancestry *ancestry) {
	return ancestry->path.items[ancestry->path.count - 1].window;
}

/*
 * Asks the server, since events lag. Takes one round trip unless a window has been reparented.
 * DMG_ERROR_SERVER says that one was destroyed, or reparented again meanwhile.
 */
enum dmg_status dmg_xcb_ancestry_query(
	struct dmg_xcb_ancestry *ancestry, struct dmg_xcb_geometry *geometry);

enum dmg_xcb_change dmg_xcb_ancestry_handle_event(
	struct dmg_xcb_ancestry *ancestry, const xcb_generic_event_t *event);

#endif
