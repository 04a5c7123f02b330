/* Properties of pixman formats. */
#include "format.h"

/* Older headers lack its name. */
#define A16B16G16R16 \
	((pixman_format_code_t)PIXMAN_FORMAT_BYTE(64, PIXMAN_TYPE_ABGR, 16, 16, 16, 16))

/*
 * pixman leaves formats of more than 32 bits out of the supported ones, and crashes on one that it
 * lacks. Only the version that is running tells which it draws.
 */
static bool is_drawn_but_unlisted(pixman_format_code_t format) {
	return format == PIXMAN_rgba_float || format == PIXMAN_rgb_float ||
		(format == A16B16G16R16 && pixman_version() >= PIXMAN_VERSION_ENCODE(0, 46, 0));
}

/* An indexed format needs a palette, which cannot be read from the caller's image. */
static bool is_usable(pixman_format_code_t format, pixman_bool_t supported) {
	const int type = PIXMAN_FORMAT_TYPE(format);
	return supported ? type != PIXMAN_TYPE_COLOR && type != PIXMAN_TYPE_GRAY
					 : is_drawn_but_unlisted(format);
}

bool dmg_format_is_readable(pixman_format_code_t format) {
	return is_usable(format, pixman_format_supported_source(format));
}

bool dmg_format_is_writable(pixman_format_code_t format) {
	return is_usable(format, pixman_format_supported_destination(format));
}

enum dmg_depth dmg_format_depth(pixman_format_code_t format) {
	switch (format) {
	case PIXMAN_a8r8g8b8:
	case PIXMAN_x8r8g8b8:
	case PIXMAN_a8b8g8r8:
	case PIXMAN_x8b8g8r8:
	case PIXMAN_b8g8r8a8:
	case PIXMAN_b8g8r8x8:
	case PIXMAN_r8g8b8a8:
	case PIXMAN_r8g8b8x8:
		return DMG_DEPTH_8888;
	case PIXMAN_r5g6b5:
	case PIXMAN_b5g6r5:
		return DMG_DEPTH_565;
	case PIXMAN_a2r10g10b10:
	case PIXMAN_x2r10g10b10:
	case PIXMAN_a2b10g10r10:
	case PIXMAN_x2b10g10r10:
		return DMG_DEPTH_2101010;
	default:
		return DMG_DEPTH_OTHER;
	}
}

bool dmg_format_is_8888(pixman_format_code_t format) {
	return dmg_format_depth(format) == DMG_DEPTH_8888;
}

uint8_t dmg_format_alpha_shift(pixman_format_code_t format) {
	const int type = PIXMAN_FORMAT_TYPE(format);
	return type == PIXMAN_TYPE_ARGB || type == PIXMAN_TYPE_ABGR ? 24 : 0;
}

bool dmg_format_is_rgb(pixman_format_code_t format) {
	const int type = PIXMAN_FORMAT_TYPE(format);
	return type == PIXMAN_TYPE_ARGB || type == PIXMAN_TYPE_RGBA;
}

uint32_t dmg_format_shuffle(pixman_format_code_t to, pixman_format_code_t from) {
	const bool swaps = dmg_format_is_rgb(to) != dmg_format_is_rgb(from);
	const uint32_t colors =
		(swaps ? 0x000102U : 0x020100U) + (dmg_format_alpha_shift(from) == 0 ? 0x010101U : 0);
	const uint32_t alpha = dmg_format_alpha_shift(from) / 8U;
	return dmg_format_alpha_shift(to) == 0 ? colors << 8 | alpha : alpha << 24 | colors;
}

uint32_t dmg_format_pack(pixman_format_code_t format, pixman_color_t color) {
	const bool red_first = dmg_format_is_rgb(format);
	const uint32_t first = (uint32_t)(red_first ? color.red : color.blue) >> 8;
	const uint32_t last = (uint32_t)(red_first ? color.blue : color.red) >> 8;
	const uint32_t colors = first << 16 | (color.green & 0xff00U) | last;
	const uint32_t alpha = (uint32_t)color.alpha >> 8;
	return dmg_format_alpha_shift(format) == 0 ? colors << 8 | alpha : alpha << 24 | colors;
}

static uint16_t fade_channel(uint16_t channel, uint8_t opacity) {
	return (uint16_t)(((channel >> 8) * opacity + 127) / 255 * 0x101);
}

pixman_color_t dmg_color_fade(pixman_color_t color, uint8_t opacity) {
	if (opacity == UINT8_MAX) {
		return color;
	}
	return (pixman_color_t){fade_channel(color.red, opacity), fade_channel(color.green, opacity),
		fade_channel(color.blue, opacity), fade_channel(color.alpha, opacity)};
}
