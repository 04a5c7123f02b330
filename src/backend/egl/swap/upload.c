/* Uploads boxes of a pixman image to a texture, converting to RGBA if necessary. */
#include <damage/egl.h>

#include <GLES3/gl3.h>
#include <damage/pixels.h>

#include "backend/egl/extensions.h"
#include "backend/egl/gl_errors.h"
#include "base/box.h"

enum {
	/* Texels converted for one call: 64 KB of stack, which stays in the cache until GL reads it. */
	STAGING_TEXELS = 16384,
};

/* The format whose bytes in memory are red, green, blue and alpha. */
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define TEXEL_FORMAT PIXMAN_a8b8g8r8
#define TEXEL_FROM_ABGR(abgr) (abgr)
#else
#define TEXEL_FORMAT PIXMAN_r8g8b8a8
#define TEXEL_FROM_ABGR(abgr) __builtin_bswap32(abgr)
#endif

/* GL's pixel unpack state. GLES 2 has all but the first only as extensions. */
struct unpack_state {
	GLint alignment, row_length, skip_rows, skip_pixels, buffer;
};

static const struct unpack_state tight_rows = {.alignment = 4};

struct source {
	pixman_image_t *image;
	pixman_format_code_t format;
	const uint32_t *pixels;
	/* In pixels, for formats of 32 bits. */
	ptrdiff_t stride;
	/* It has 8-bit channels in 32 bits. */
	bool is_8888;
};

/* Returns whether the context supports GL_UNPACK_ROW_LENGTH. */
static bool read_unpack_state(const char *version, struct unpack_state *state) {
	const bool is_gles2 = strncmp(version, "OpenGL ES 2.", strlen("OpenGL ES 2.")) == 0;
	const char *list = is_gles2 ? (const char *)glGetString(GL_EXTENSIONS) : NULL;
	const bool has_row_length = !is_gles2 || dmg_has_extension(list, "GL_EXT_unpack_subimage");
	*state = tight_rows;
	glGetIntegerv(GL_UNPACK_ALIGNMENT, &state->alignment);
	if (has_row_length) {
		glGetIntegerv(GL_UNPACK_ROW_LENGTH, &state->row_length);
		glGetIntegerv(GL_UNPACK_SKIP_ROWS, &state->skip_rows);
		glGetIntegerv(GL_UNPACK_SKIP_PIXELS, &state->skip_pixels);
	}
	if (!is_gles2 || dmg_has_extension(list, "GL_NV_pixel_buffer_object")) {
		glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &state->buffer);
	}
	return has_row_length;
}

static void change_setting(GLenum name, GLint from, GLint to) {
	if (from != to) {
		glPixelStorei(name, to);
	}
}

/* Sets only what differs, and therefore nothing that the context lacks. */
static void change_unpack_state(struct unpack_state from, struct unpack_state to) {
	change_setting(GL_UNPACK_ALIGNMENT, from.alignment, to.alignment);
	change_setting(GL_UNPACK_ROW_LENGTH, from.row_length, to.row_length);
	change_setting(GL_UNPACK_SKIP_ROWS, from.skip_rows, to.skip_rows);
	change_setting(GL_UNPACK_SKIP_PIXELS, from.skip_pixels, to.skip_pixels);
	if (from.buffer != to.buffer) {
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)to.buffer);
	}
}

static const uint32_t *pixel_at(const struct source *source, int32_t x, int32_t y) {
	return source->pixels + y * source->stride + x;
}

/* Inlined with a constant `type`, so that each channel order gets its own SIMD loop. */
static inline __attribute__((always_inline)) void swizzle(
	uint32_t *restrict out, const struct source *source, pixman_box32_t box, int type) {
	const uint32_t opaque = PIXMAN_FORMAT_A(source->format) == 0 ? 0xff000000U : 0;
	const size_t width = (size_t)(box.x2 - box.x1);
	for (int32_t y = box.y1; y < box.y2; y++, out += width) {
		const uint32_t *restrict row = pixel_at(source, box.x1, y);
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
		pixman_image_create_bits(TEXEL_FORMAT, all.x2, all.y2, out, all.x2 * 4);
	if (staging == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	const enum dmg_status status =
		dmg_image_blit(staging, (struct dmg_boxes){&all, 1}, image, NULL, -box.x1, -box.y1);
	pixman_image_unref(staging);
	return status;
}

/* dmg_image_blit() allocates to change the channel order, so 8888 formats are swizzled here. */
static enum dmg_status convert(uint32_t *out, const struct source *source, pixman_box32_t box) {
	if (!source->is_8888) {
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

static void upload_texels(pixman_box32_t box, const uint32_t *texels) {
	glTexSubImage2D(GL_TEXTURE_2D, 0, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1, GL_RGBA,
		GL_UNSIGNED_BYTE, texels);
}

static enum dmg_status upload_converted(const struct source *source, pixman_box32_t box) {
	_Alignas(64) uint32_t staging[STAGING_TEXELS];
	const int32_t columns = dmg_min(box.x2 - box.x1, STAGING_TEXELS),
				  rows = STAGING_TEXELS / columns;
	for (int32_t y = box.y1; y < box.y2; y += rows) {
		for (int32_t x = box.x1; x < box.x2; x += columns) {
			const pixman_box32_t tile =
				dmg_box_intersect(box, (pixman_box32_t){x, y, x + columns, y + rows});
			const enum dmg_status status = convert(staging, source, tile);
			if (status != DMG_OK) {
				return status;
			}
			upload_texels(tile, staging);
		}
	}
	return DMG_OK;
}

static enum dmg_status read_source(struct source *source, pixman_image_t *image) {
	if (image == NULL) {
		return DMG_ERROR_INVALID;
	}
	const pixman_format_code_t format = pixman_image_get_format(image);
	const int type = PIXMAN_FORMAT_TYPE(format);
	*source = (struct source){
		.image = image,
		.format = format,
		.pixels = pixman_image_get_data(image),
		.stride = pixman_image_get_stride(image) / 4,
		.is_8888 = PIXMAN_FORMAT_BPP((uint32_t)format) == 32 && PIXMAN_FORMAT_R(format) == 8 &&
			(type == PIXMAN_TYPE_ARGB || type == PIXMAN_TYPE_ABGR || type == PIXMAN_TYPE_BGRA ||
				type == PIXMAN_TYPE_RGBA),
	};
	// A trial blit validates the image.
	uint32_t texel;
	return source->is_8888 ? dmg_image_blit(image, (struct dmg_boxes){0}, image, NULL, 0, 0)
						   : convert_by_blit(&texel, image, (pixman_box32_t){0, 0, 1, 1});
}

enum dmg_status dmg_egl_upload(pixman_image_t *image, struct dmg_boxes boxes) {
	if (boxes.items == NULL && boxes.count > 0) {
		return DMG_ERROR_INVALID;
	}
	struct source source;
	enum dmg_status status = read_source(&source, image);
	if (status != DMG_OK || boxes.count == 0) {
		return status;
	}
	const char *version = (const char *)glGetString(GL_VERSION);
	if (version == NULL || dmg_gl_drain_errors() == DMG_ERROR_CONTEXT_LOST) {
		return DMG_ERROR_CONTEXT_LOST;
	}
	const pixman_box32_t bounds = {
		0, 0, pixman_image_get_width(image), pixman_image_get_height(image)};
	struct unpack_state saved, ours = tight_rows;
	const bool is_direct = read_unpack_state(version, &saved) && source.format == TEXEL_FORMAT &&
		source.stride >= bounds.x2;
	ours.row_length = is_direct ? (GLint)source.stride : 0;
	change_unpack_state(saved, ours);
	for (size_t i = 0; i < boxes.count && status == DMG_OK; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes.items[i], bounds);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		if (is_direct) {
			upload_texels(box, pixel_at(&source, box.x1, box.y1));
		} else {
			status = upload_converted(&source, box);
		}
	}
	change_unpack_state(ours, saved);
	return status != DMG_OK ? status : dmg_gl_drain_errors();
}
