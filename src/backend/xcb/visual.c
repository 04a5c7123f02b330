/* Finds the pixman format of a window's visual. */
#include "backend/xcb/visual.h"

#include <stdlib.h>

#include "backend/xcb/server.h"

static const struct layout {
	pixman_format_code_t format;
	uint32_t red, green, blue;
} layouts[] = {
	{PIXMAN_x8r8g8b8, 0xff0000, 0xff00, 0xff},
	{PIXMAN_a8r8g8b8, 0xff0000, 0xff00, 0xff},
	{PIXMAN_x8b8g8r8, 0xff, 0xff00, 0xff0000},
	{PIXMAN_a8b8g8r8, 0xff, 0xff00, 0xff0000},
	{PIXMAN_x2r10g10b10, 0x3ff00000, 0xffc00, 0x3ff},
	{PIXMAN_x2b10g10r10, 0x3ff, 0xffc00, 0x3ff00000},
	{PIXMAN_r5g6b5, 0xf800, 0x7e0, 0x1f},
	{PIXMAN_b5g6r5, 0x1f, 0x7e0, 0xf800},
};

static const xcb_visualtype_t *find_visual(
	const xcb_setup_t *setup, xcb_visualid_t id, uint8_t *depth) {
	for (xcb_screen_iterator_t screens = xcb_setup_roots_iterator(setup); screens.rem > 0;
		 xcb_screen_next(&screens)) {
		for (xcb_depth_iterator_t depths = xcb_screen_allowed_depths_iterator(screens.data);
			 depths.rem > 0; xcb_depth_next(&depths)) {
			const xcb_visualtype_t *visuals = xcb_depth_visuals(depths.data);
			for (int i = 0; i < xcb_depth_visuals_length(depths.data); i++) {
				if (visuals[i].visual_id == id) {
					*depth = depths.data->depth;
					return &visuals[i];
				}
			}
		}
	}
	return NULL;
}

/* Whether the server reads images of this depth the way pixman writes this format. */
static bool matches_pixmap_format(
	const xcb_setup_t *setup, uint8_t depth, pixman_format_code_t format) {
	const bool host_is_lsb_first = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
	if (depth != PIXMAN_FORMAT_DEPTH(format) ||
		(setup->image_byte_order == XCB_IMAGE_ORDER_LSB_FIRST) != host_is_lsb_first) {
		return false;
	}
	const xcb_format_t *stored = xcb_setup_pixmap_formats(setup);
	for (int i = 0; i < xcb_setup_pixmap_formats_length(setup); i++) {
		if (stored[i].depth == depth) {
			return stored[i].bits_per_pixel == PIXMAN_FORMAT_BPP(format) &&
				stored[i].scanline_pad == 32;
		}
	}
	return false;
}

enum dmg_status dmg_xcb_window_format(
	xcb_connection_t *connection, xcb_window_t window, pixman_format_code_t *out) {
	xcb_generic_error_t *error = NULL;
	xcb_get_window_attributes_reply_t *attributes = xcb_get_window_attributes_reply(
		connection, xcb_get_window_attributes(connection, window), &error);
	free(error);
	if (attributes == NULL) {
		return dmg_xcb_failure(connection);
	}
	const xcb_setup_t *setup = xcb_get_setup(connection);
	uint8_t depth = 0;
	const xcb_visualtype_t *visual = find_visual(setup, attributes->visual, &depth);
	const bool has_pixels = attributes->_class == XCB_WINDOW_CLASS_INPUT_OUTPUT;
	free(attributes);
	if (visual == NULL || !has_pixels) {
		return DMG_ERROR_FORMAT;
	}
	for (size_t i = 0; i < sizeof(layouts) / sizeof(*layouts); i++) {
		const struct layout *layout = &layouts[i];
		if (visual->red_mask == layout->red && visual->green_mask == layout->green &&
			visual->blue_mask == layout->blue &&
			matches_pixmap_format(setup, depth, layout->format)) {
			*out = layout->format;
			return DMG_OK;
		}
	}
	return DMG_ERROR_FORMAT;
}
