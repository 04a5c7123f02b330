/* Validates an image, and copies or converts its pixels for GL. */
#include "backend/egl/upload/source.h"

#include <damage/pixels.h>
#include <string.h>

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define TEXEL_FROM_ABGR(abgr) (abgr)
#else
#define TEXEL_FROM_ABGR(abgr) __builtin_bswap32(abgr)
#endif

/* Inlined with a constant `type`, so that each channel order gets its own SIMD loop. */
static inline __attribute__((always_inline)) void swizzle(
	uint32_t *restrict out, const struct dmg_gl_source *source, pixman_box32_t box, int type) {
	const uint32_t opaque = PIXMAN_FORMAT_A(source->format) == 0 ? 0xff000000U : 0;
	const size_t width = (size_t)(box.x2 - box.x1);
	for (int32_t y = box.y1; y < box.y2; y++, out += width) {
		const uint32_t *restrict row = dmg_gl_source_at(source, box.x1, y);
		for (size_t x = 0; x < width; x++) {
			uint32_t pixel = row[x];
			if (type == PIXMAN_TYPE_BGRA || type == PIXMAN_TYPE_RGBA) {
				pixel = pixel >> 8 | pixel << 24;
			}
			if (type == PIXMAN_TYPE_ARGB || type == PIXMAN_TYPE_RGBA) {
				const uint32_t red_blue = pixel & 0x00ff00ffU;
				pixel = (pixel & 0xff00ff00U) | red_blue >> 16 | red_blue << 16;
			}
			out[x] = TEXEL_FROM_ABGR(pixel | opaque);
		}
	}
}

static enum dmg_status convert_by_blit(uint32_t *out, pixman_image_t *image, pixman_box32_t box) {
	const pixman_box32_t all = {0, 0, box.x2 - box.x1, box.y2 - box.y1};
	pixman_image_t *staging =
		pixman_image_create_bits(DMG_GL_RGBA_FORMAT, all.x2, all.y2, out, all.x2 * 4);
	if (staging == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	const enum dmg_status status =
		dmg_image_blit(staging, (struct dmg_boxes){&all, 1}, image, NULL, -box.x1, -box.y1);
	pixman_image_unref(staging);
	return status;
}

/* dmg_image_blit() allocates to change the channel order, so 8888 formats are swizzled here. */
static enum dmg_status convert(
	uint32_t *out, const struct dmg_gl_source *source, pixman_box32_t box) {
	if (!dmg_gl_is_8888(source->format)) {
		return convert_by_blit(out, source->image, box);
	}
	switch (PIXMAN_FORMAT_TYPE(source->format)) {
	case PIXMAN_TYPE_ARGB:
		swizzle(out, source, box, PIXMAN_TYPE_ARGB);
		break;
	case PIXMAN_TYPE_ABGR:
		swizzle(out, source, box, PIXMAN_TYPE_ABGR);
		break;
	case PIXMAN_TYPE_BGRA:
		swizzle(out, source, box, PIXMAN_TYPE_BGRA);
		break;
	default:
		swizzle(out, source, box, PIXMAN_TYPE_RGBA);
		break;
	}
	return DMG_OK;
}

enum dmg_status dmg_gl_source_pack(const struct dmg_gl_source *source,
	const struct dmg_gl_layout *layout, pixman_box32_t box, uint32_t *out) {
	if (!layout->is_verbatim) {
		return convert(out, source, box);
	}
	const size_t width = (size_t)(box.x2 - box.x1);
	for (int32_t y = box.y1; y < box.y2; y++, out += width) {
		memcpy(out, dmg_gl_source_at(source, box.x1, y), width * sizeof(*out));
	}
	return DMG_OK;
}

enum dmg_status dmg_gl_source_init(struct dmg_gl_source *source, pixman_image_t *image) {
	if (image == NULL) {
		return DMG_ERROR_INVALID;
	}
	*source = (struct dmg_gl_source){
		.image = image,
		.format = pixman_image_get_format(image),
		.bounds = {0, 0, pixman_image_get_width(image), pixman_image_get_height(image)},
		.pixels = pixman_image_get_data(image),
		.stride = pixman_image_get_stride(image) / 4,
	};
	// A trial blit validates the image.
	uint32_t texel;
	return dmg_gl_is_8888(source->format)
		? dmg_image_blit(image, (struct dmg_boxes){0}, image, NULL, 0, 0)
		: convert_by_blit(&texel, image, (pixman_box32_t){0, 0, 1, 1});
}

enum dmg_status dmg_gl_source_check_format(pixman_format_code_t format) {
	if (!pixman_format_supported_source(format)) {
		return DMG_ERROR_FORMAT;
	}
	if (dmg_gl_is_8888(format)) {
		return DMG_OK;
	}
	pixman_image_t *trial = pixman_image_create_bits(format, 4, 2, NULL, 0);
	if (trial == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	struct dmg_gl_source source;
	const enum dmg_status status = dmg_gl_source_init(&source, trial);
	pixman_image_unref(trial);
	return status;
}
