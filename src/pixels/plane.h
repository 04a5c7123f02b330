/* A view of pixels in memory: data, stride, size and format. */
#ifndef DMG_PIXELS_PLANE_H
#define DMG_PIXELS_PLANE_H

#include <damage/pixels.h>

#include "format.h"

struct dmg_plane {
	uint8_t *pixels;
	ptrdiff_t stride;
	int32_t width, height;
	pixman_format_code_t format;
	/* Bits per pixel. */
	int32_t bits;
};

/* Refuses NULL, an image without pixels in memory, and one that is too large. */
enum dmg_status dmg_plane_from_image(struct dmg_plane *plane, pixman_image_t *image);

/* The same for an image that will be drawn into any format, so it also refuses an indexed one. */
enum dmg_status dmg_plane_from_source(struct dmg_plane *plane, pixman_image_t *image);

/* The byte in which the pixel begins. */
static inline uint8_t *dmg_plane_at(const struct dmg_plane *plane, int32_t x, int32_t y) {
	return plane->pixels + y * plane->stride + x * plane->bits / 8;
}

/* A box of the plane, which must begin on a whole byte. */
static inline struct dmg_plane dmg_plane_view(const struct dmg_plane *plane, pixman_box32_t box) {
	return (struct dmg_plane){dmg_plane_at(plane, box.x1, box.y1), plane->stride, box.x2 - box.x1,
		box.y2 - box.y1, plane->format, plane->bits};
}

/* Whether the address ranges of two boxes, from first to last pixel, overlap. */
bool dmg_planes_may_overlap(
	const struct dmg_plane *a, pixman_box32_t in_a, const struct dmg_plane *b, pixman_box32_t in_b);

#endif
