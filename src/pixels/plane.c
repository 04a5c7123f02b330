/* Reads and validates a caller's pixman image. */
#include "plane.h"

#include "base/box.h"

enum dmg_status dmg_plane_from_image(struct dmg_plane *plane, pixman_image_t *image) {
	if (image == NULL) {
		return DMG_ERROR_INVALID;
	}
	const pixman_format_code_t format = pixman_image_get_format(image);
	*plane = (struct dmg_plane){
		.pixels = (uint8_t *)pixman_image_get_data(image),
		.stride = pixman_image_get_stride(image),
		.width = pixman_image_get_width(image),
		.height = pixman_image_get_height(image),
		.format = format,
		.bits = (int32_t)PIXMAN_FORMAT_BPP((uint32_t)format),
	};
	// Solid fills and gradients have no format, and YV12 has three planes.
	if (plane->bits == 0 || format == PIXMAN_yv12) {
		return DMG_ERROR_FORMAT;
	}
	const enum dmg_status status = dmg_size_check(plane->width, plane->height);
	if (status != DMG_OK || plane->width == 0 || plane->height == 0) {
		return status;
	}
	if (plane->pixels == NULL) {
		return DMG_ERROR_FORMAT;
	}
	// On a 32-bit processor, the offsets of an image over 2 GB would overflow.
	if ((uint64_t)llabs(plane->stride) * (uint64_t)plane->height > PTRDIFF_MAX) {
		return DMG_ERROR_TOO_LARGE;
	}
	const bool rows_overlap = llabs(plane->stride) * 8 < (long long)plane->width * plane->bits;
	return rows_overlap && plane->height > 1 ? DMG_ERROR_INVALID : DMG_OK;
}

enum dmg_status dmg_plane_from_source(struct dmg_plane *plane, pixman_image_t *image) {
	const enum dmg_status status = dmg_plane_from_image(plane, image);
	if (status != DMG_OK) {
		return status;
	}
	return dmg_format_is_readable(plane->format) ? DMG_OK : DMG_ERROR_FORMAT;
}

static uintptr_t first_byte(const struct dmg_plane *plane, pixman_box32_t box) {
	return (uintptr_t)dmg_plane_at(plane, box.x1, plane->stride < 0 ? box.y2 - 1 : box.y1);
}

static uintptr_t last_byte(const struct dmg_plane *plane, pixman_box32_t box) {
	const uint8_t *row = dmg_plane_at(plane, 0, plane->stride < 0 ? box.y1 : box.y2 - 1);
	return (uintptr_t)(row + (box.x2 * plane->bits - 1) / 8);
}

bool dmg_planes_may_overlap(const struct dmg_plane *a, pixman_box32_t in_a,
	const struct dmg_plane *b, pixman_box32_t in_b) {
	return first_byte(a, in_a) <= last_byte(b, in_b) && first_byte(b, in_b) <= last_byte(a, in_a);
}
