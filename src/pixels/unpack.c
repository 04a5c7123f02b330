/*
 * A channel of more than eight bits keeps its top eight. A shorter one is repeated to fill them,
 * which is one multiplication. pixman gives the same values, but takes 10 bits through floats.
 */
#include "unpack.h"

#include "base/simd.h"

struct channel {
	uint32_t shift, mask;
	/* Repeats the masked bits over 16. */
	uint16_t factor;
};

struct layout {
	struct channel alpha, red, green, blue;
	/* The alpha of a format that has none. */
	uint32_t opaque;
};

bool dmg_can_unpack(const struct dmg_plane *plane) {
	const int type = PIXMAN_FORMAT_TYPE(plane->format);
	return (plane->bits == 16 || plane->bits == 32) &&
		(type == PIXMAN_TYPE_ARGB || type == PIXMAN_TYPE_ABGR) &&
		dmg_format_is_readable(plane->format);
}

static struct channel channel_at(uint32_t shift, uint32_t bits) {
	if (bits == 0) {
		return (struct channel){0};
	}
	const uint32_t kept = bits < 8 ? bits : 8, mask = (1U << kept) - 1;
	return (struct channel){shift + bits - kept, mask, (uint16_t)(UINT16_MAX / mask)};
}

static struct layout layout_of(uint32_t format) {
	const uint32_t alpha = PIXMAN_FORMAT_A(format), red = PIXMAN_FORMAT_R(format);
	const uint32_t green = PIXMAN_FORMAT_G(format), blue = PIXMAN_FORMAT_B(format);
	const bool is_red_low = PIXMAN_FORMAT_TYPE(format) == PIXMAN_TYPE_ABGR;
	return (struct layout){
		.alpha = channel_at(red + green + blue, alpha),
		.red = channel_at(is_red_low ? 0 : blue + green, red),
		.green = channel_at(is_red_low ? red : blue, green),
		.blue = channel_at(is_red_low ? red + green : 0, blue),
		.opaque = alpha == 0 ? 0xff000000 : 0,
	};
}

DMG_SIMD_INLINE dmg_simd_u32 widen(dmg_simd_u32 pixels, struct channel channel) {
	return (dmg_simd_u32)((dmg_simd_u16)(pixels >> channel.shift & channel.mask) *
			   channel.factor) >>
		8;
}

DMG_SIMD_INLINE dmg_simd_i32 to_argb(dmg_simd_u32 pixels, const struct layout *layout) {
	return (dmg_simd_i32)(widen(pixels, layout->alpha) << 24 | widen(pixels, layout->red) << 16 |
		widen(pixels, layout->green) << 8 | widen(pixels, layout->blue) | layout->opaque);
}

DMG_SIMD_INLINE uint32_t load_pixel(const uint8_t *row, ptrdiff_t x, bool is_short) {
	uint16_t half;
	uint32_t word;
	if (is_short) {
		memcpy(&half, row + x * 2, sizeof(half));
		return half;
	}
	memcpy(&word, row + x * 4, sizeof(word));
	return word;
}

DMG_SIMD_INLINE void unpack_rows(struct dmg_plane argb, struct dmg_plane source, bool is_short) {
	const struct layout layout = layout_of((uint32_t)source.format);
	for (int32_t y = 0; y < source.height; y++) {
		const uint8_t *from = dmg_plane_at(&source, 0, y);
		uint8_t *to = dmg_plane_at(&argb, 0, y);
		ptrdiff_t x = 0;
		for (; x + DMG_SIMD_WIDTH <= source.width; x += DMG_SIMD_WIDTH) {
			const dmg_simd_u32 pixels = {load_pixel(from, x, is_short),
				load_pixel(from, x + 1, is_short), load_pixel(from, x + 2, is_short),
				load_pixel(from, x + 3, is_short)};
			dmg_simd_store(to + x * 4, to_argb(pixels, &layout));
		}
		for (; x < source.width; x++) {
			const int32_t pixel =
				to_argb((dmg_simd_u32){load_pixel(from, x, is_short)}, &layout)[0];
			memcpy(to + x * 4, &pixel, sizeof(pixel));
		}
	}
}

void dmg_unpack(const struct dmg_plane *argb, const struct dmg_plane *source) {
	if (source->bits == 16) {
		unpack_rows(*argb, *source, true);
	} else {
		unpack_rows(*argb, *source, false);
	}
}
