/* Reads pixels from an X11 window, through MIT-SHM or GetImage. */
#ifndef DMG_BACKEND_XCB_GRABBER_H
#define DMG_BACKEND_XCB_GRABBER_H

#include <damage/region.h>
#include <xcb/shm.h>

enum {
	DMG_XCB_MAX_GRAB_BOXES = 256,
};

struct dmg_xcb_grabber {
	xcb_connection_t *connection;
	xcb_window_t window, root;

	bool uses_shm;
	xcb_shm_seg_t segment;
	/* Where the server packs one box after another. NULL while the segment is not attached. */
	uint8_t *shared;
	size_t shared_bytes;

	/* Holds the part `staged` of a window that is not the root. All zero without a pixmap. */
	xcb_pixmap_t pixmap;
	xcb_gcontext_t gc;
	pixman_box32_t staged;
};

/* Waits for the server. Returns DMG_ERROR_UNSUPPORTED for a root that has no pixels. */
enum dmg_status dmg_xcb_grabber_init(struct dmg_xcb_grabber *grabber, xcb_connection_t *connection,
	xcb_window_t window, xcb_window_t root, bool try_shm);

void dmg_xcb_grabber_finish(struct dmg_xcb_grabber *grabber);

/* Copies all of the boxes, or none. Takes up to DMG_XCB_MAX_GRAB_BOXES, all inside `readable`. */
enum dmg_status dmg_xcb_grabber_get(struct dmg_xcb_grabber *grabber, pixman_image_t *image,
	pixman_box32_t readable, struct dmg_boxes boxes);

#endif
