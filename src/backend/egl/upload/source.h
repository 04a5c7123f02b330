/* An image to upload, and the packing of its boxes into tight rows. Makes no GL calls. */
#ifndef DMG_BACKEND_EGL_UPLOAD_SOURCE_H
#define DMG_BACKEND_EGL_UPLOAD_SOURCE_H

#include "backend/egl/upload/layout.h"

struct dmg_gl_source {
	pixman_image_t *image;
	pixman_format_code_t format;
	pixman_box32_t bounds;
	const uint32_t *pixels;
	/* In pixels, for formats of 32 bits. */
	ptrdiff_t stride;
};

/* Fails as dmg_image_blit() would. */
enum dmg_status dmg_gl_source_init(struct dmg_gl_source *source, pixman_image_t *image);

/* Writes the texels of a box of the image, with no gaps between rows. */
enum dmg_status dmg_gl_source_pack(const struct dmg_gl_source *source,
	const struct dmg_gl_layout *layout, pixman_box32_t box, uint32_t *out);

/* For formats of 32 bits. */
static inline const uint32_t *dmg_gl_source_at(
	const struct dmg_gl_source *source, int32_t x, int32_t y) {
	return source->pixels + y * source->stride + x;
}

/* DMG_ERROR_FORMAT unless images of this format can be uploaded. */
enum dmg_status dmg_gl_source_check_format(pixman_format_code_t format);

#endif
