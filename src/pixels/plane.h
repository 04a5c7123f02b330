/* The four things that are read from a caller's image, and what its format allows. */
#ifndef DMG_PIXELS_PLANE_H
#define DMG_PIXELS_PLANE_H

#include <damage/pixels.h>

struct dmg_plane {
	uint8_t *pixels;
	ptrdiff_t stride;
	int32_t width, height;
	pixman_format_code_t format;
	/* Bits in a pixel. */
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

/* Whether the memory from the first to the last pixel of one box reaches into that of the other. */
bool dmg_planes_may_overlap(
	const struct dmg_plane *a, pixman_box32_t in_a, const struct dmg_plane *b, pixman_box32_t in_b);

/* Whether a pixel is four bytes: red, green, blue, and alpha or padding, in some order. */
bool dmg_format_is_8888(pixman_format_code_t format);

/* Whether a blit can turn the pixels into those of another format. */
bool dmg_format_is_convertible(pixman_format_code_t format);

/* The lowest bit of the alpha or padding of an 8888 format. */
uint8_t dmg_format_alpha_shift(pixman_format_code_t format);

/* The colour as a pixel of an 8888 format. */
uint32_t dmg_format_pack(pixman_format_code_t format, pixman_color_t color);

#endif
