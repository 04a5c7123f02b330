/* Read-back is a draw that replaces its target. */
#include "read_back.h"

#include "base/box.h"
#include "draw.h"

/* Fills the top left of the target. Such a plain copy needs no tile. */
static enum dmg_status copy(
	pixman_image_t *target, struct dmg_wlr_image *source, pixman_box32_t part) {
	const struct dmg_wlr_draw draw = {
		.box = {0, 0, part.x2 - part.x1, part.y2 - part.y1},
		.source = source,
		.crop = part,
		.alpha = UINT16_MAX,
	};
	return dmg_wlr_draw_is_visible(&draw)
		? dmg_wlr_draw_paint(&draw, target, (struct dmg_boxes){&draw.box, 1}, NULL)
		: DMG_ERROR_TOO_LARGE;
}

/* For rows that do not start on a multiple of four bytes, as a client may ask for. */
static enum dmg_status copy_unaligned(struct dmg_wlr_pixels out, struct dmg_wlr_image *source,
	pixman_box32_t part, struct dmg_wlr_tile *tile) {
	const size_t pixel_bytes = PIXMAN_FORMAT_BPP((uint32_t)out.format) / 8;
	enum dmg_status status = dmg_wlr_tile_set_format(tile, out.format);
	for (int32_t y = 0; y < out.height; y += DMG_WLR_TILE_HEIGHT) {
		const int32_t height = dmg_min(out.height - y, DMG_WLR_TILE_HEIGHT);
		for (int32_t x = 0; x < out.width && status == DMG_OK; x += DMG_WLR_TILE_WIDTH) {
			const int32_t width = dmg_min(out.width - x, DMG_WLR_TILE_WIDTH);
			status = copy(tile->image.pixman, source,
				dmg_box_from_rect(part.x1 + x, part.y1 + y, width, height));
			for (int32_t row = 0; row < height && status == DMG_OK; row++) {
				memcpy(
					(uint8_t *)out.data + (size_t)(y + row) * out.stride + (size_t)x * pixel_bytes,
					tile->rows[row], (size_t)width * pixel_bytes);
			}
		}
	}
	return status;
}

enum dmg_status dmg_wlr_read_back(struct dmg_wlr_pixels out, struct dmg_wlr_image *source,
	int32_t x, int32_t y, struct dmg_wlr_image *wrapper, struct dmg_wlr_tile *tile) {
	enum dmg_status status = dmg_size_check(out.width, out.height);
	if (status != DMG_OK) {
		return status;
	}
	if (out.stride < (size_t)out.width * PIXMAN_FORMAT_BPP((uint32_t)out.format) / 8) {
		return DMG_ERROR_INVALID;
	}
	// Anything further away is as wholly outside, and could overflow.
	const pixman_box32_t part = dmg_box_from_rect(dmg_max(dmg_min(x, DMG_MAX_SIDE), -DMG_MAX_SIDE),
		dmg_max(dmg_min(y, DMG_MAX_SIDE), -DMG_MAX_SIDE), out.width, out.height);
	if (((uintptr_t)out.data | out.stride) % sizeof(uint32_t) != 0) {
		return copy_unaligned(out, source, part, tile);
	}
	status = dmg_wlr_image_wrap(wrapper, out);
	return status == DMG_OK ? copy(wrapper->pixman, source, part) : status;
}
